#include "executor/scan/opener.h"

#include "common/log.h"
#include "executor/scan/rolled.h"
#include "query/assign.h"
#include "synopsis/kind.h"
#include "synopsis/prune.h"

/* A segment that has to be opened. */
typedef struct {
    const GbSegmentRef *segment;
    bool all_match;
    const GbVerdict *blocks; /* or NULL, if they are all as the segment is */
    GbLruEntry *index;
    const GbRolledSegment *rolled;
} Candidate;

typedef GB_ARRAY(Candidate) CandidateList;

GbFieldList unit_fields(GbArena *arena, const GbPlan *plan, bool all_match)
{
    GbFieldList fields = {0};
    if (!all_match)
        expr_collect_fields(arena, plan->query->filter, &fields);
    for (size_t i = 0; i < plan->columns.count; i++)
        expr_collect_fields(arena, plan->columns.items[i], &fields);
    return fields;
}

/* Of the workers that share a segment, this one counts it, and settles it if summaries can. */
static bool speaks_for(const GbSegmentRef *segment)
{
    return segment->slice.first == 0;
}

/* The log names only a query's first, as a lost group makes one of each member. */
static void report_unusable(const GbJob *job, const GbSegmentRef *segment, GbTaskStats *stats)
{
    if (speaks_for(segment) && stats->unusable_synopses++ == 0) {
        log_warning("a query is slower, as a synopsis of %s is missing, damaged or too new",
                    segment->key);
        job->caches->suspect->tenant_id = job->task->tenant_id;
        job->caches->suspect->segment_id = segment->id;
    }
}

static bool may_hide(const GbJob *job, int64_t min_time, int64_t max_time)
{
    return runs_meet(&job->task->hidden.times, (GbRun){min_time, max_time});
}

/*
 * Whether the query needs no more of the segment than how often each value of one field occurs.
 * Workers that share the segment must agree on this, whatever else their tasks hold.
 */
static bool counts_suffice(GbArena *arena, const GbJob *job, const GbSegmentRef *segment,
                           bool all_match, GbTaskStats *stats)
{
    if (!job->task->pruning || !job->plan->weighted || job->plan->has_totals)
        return false;

    /* Summaries count hidden events too. */
    if (may_hide(job, segment->min_time, segment->max_time))
        return false;

    GbFieldList fields = unit_fields(arena, job->plan, all_match);
    if (fields.count != 1)
        return fields.count == 0;

    /* Otherwise the field is the filter's, which pruning reports on. */
    if (all_match && !summary_is_usable(segment, fields.items[0].path))
        report_unusable(job, segment, stats);

    GbValueCounts counts;
    return summary_value_counts(arena, segment, fields.items[0], &counts);
}

static bool any_block_may_match(const Candidate *candidate)
{
    for (size_t i = 0; candidate->blocks && i < candidate->segment->block_count; i++) {
        if (candidate->blocks[i] != GB_MATCH_NONE)
            return true;
    }
    return !candidate->blocks;
}

static void add_effects(GbTaskStats *stats, const GbBlockVerdicts *verdicts)
{
    for (size_t kind = 0; kind < GB_MAX_SYNOPSIS_KINDS; kind++) {
        stats->effects[kind].blocks_probed += verdicts->effects[kind].blocks_probed;
        stats->effects[kind].blocks_removed += verdicts->effects[kind].blocks_removed;
    }
}

/* Judges the blocks of the candidates, and drops those that have none left. */
static bool prune_candidates(GbArena *arena, const GbJob *job, CandidateList *candidates,
                             GbTaskStats *stats, GbError *error)
{
    GB_ARRAY(GbSegmentRef) undecided = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        if (!candidates->items[i].all_match)
            ARRAY_PUSH(arena, &undecided, *candidates->items[i].segment);
    }
    if (undecided.count == 0)
        return true;

    GbBlockVerdicts *verdicts = ARENA_ARRAY(arena, GbBlockVerdicts, undecided.count);
    if (!prune_blocks(arena, job->caches->ranges, undecided.items, undecided.count,
                      job->task->query.filter, verdicts, job->io, error))
        return false;

    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate candidate = candidates->items[i];
        if (!candidate.all_match) {
            candidate.blocks = verdicts->blocks;
            if (verdicts->unusable)
                report_unusable(job, candidate.segment, stats);
            if (speaks_for(candidate.segment))
                add_effects(stats, verdicts);
            verdicts++;
        }
        if (any_block_may_match(&candidate))
            candidates->items[kept++] = candidate;
        else
            stats->segments_pruned += speaks_for(candidate.segment);
    }
    candidates->count = kept;
    return true;
}

static GbLruEntry *decode_index(const GbJob *job, const GbCacheRead *read, GbError *error)
{
    GbArena *arena = arena_create();
    const GbSegmentIndex *index = segment_index_decode(arena, read->key, read->bytes, error);
    if (!index) {
        arena_destroy(arena);
        return NULL;
    }
    return lru_insert(job->caches->indexes, bytes_of(read->key), arena, index);
}

static bool load_indexes(GbArena *arena, const GbJob *job, CandidateList *candidates,
                         GbError *error)
{
    GbCacheReadList reads = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate *candidate = &candidates->items[i];
        const GbSegmentRef *segment = candidate->segment;
        candidate->index = lru_find(job->caches->indexes, bytes_of(segment->key));
        if (candidate->index)
            job->io->bytes_read += segment->index.length;
        else
            ARRAY_PUSH(arena, &reads, (GbCacheRead){.key = segment->key, .extent = segment->index});
    }
    if (reads.count == 0)
        return true;
    if (!cache_read(job->caches->ranges, arena, reads.items, reads.count, job->io, error))
        return false;

    const GbCacheRead *read = reads.items;
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate *candidate = &candidates->items[i];
        if (!candidate->index)
            candidate->index = decode_index(job, read++, error);
        if (!candidate->index)
            return false;
    }
    return true;
}

static bool load_rollups(GbArena *arena, const GbJob *job, CandidateList *candidates,
                         GbTaskStats *stats, GbError *error)
{
    GbRolledSegment *rolled = ARENA_ARRAY(arena, GbRolledSegment, candidates->count);
    for (size_t i = 0; i < candidates->count; i++) {
        rolled[i].segment = candidates->items[i].segment;
        candidates->items[i].rolled = &rolled[i];
    }

    bool loaded = rolled_open(arena, job, rolled, candidates->count, error);
    for (size_t i = 0; i < candidates->count; i++) {
        if (rolled[i].is_unusable)
            report_unusable(job, rolled[i].segment, stats);
    }
    return loaded;
}

/* The unit of cells that ends just before the block, or NULL. */
static GbWorkUnit *last_cells(const GbWorkList *units, const GbWorkUnit *block)
{
    if (units->count == 0)
        return NULL;

    GbWorkUnit *last = &units->items[units->count - 1];
    bool adjoins = last->kind == GB_UNIT_OF_CELLS && last->segment == block->segment &&
                   last->number + last->block_count == block->number;
    return adjoins ? last : NULL;
}

/* Lets the rollup answer the block if it can, in one unit with the block before if that fits. */
static bool list_cells(GbArena *arena, const GbRolledSegment *rolled, const GbWorkUnit *block,
                       GbWorkList *units, GbSynopsisEffect *effect)
{
    effect->blocks_probed += rolled->cells != NULL;
    if (block->may_hide || !rolled_covers(rolled, block->number))
        return false;

    effect->blocks_removed++;
    GbWorkUnit *last = last_cells(units, block);
    if (last) {
        last->block_count++;
        return true;
    }

    GbWorkUnit unit = *block;
    unit.kind = GB_UNIT_OF_CELLS;
    unit.block_count = 1;
    unit.index = lru_hold(rolled->cells);
    ARRAY_PUSH(arena, units, unit);
    return true;
}

static bool list_blocks(GbArena *arena, const GbJob *job, const Candidate *candidate,
                        GbWorkList *units, GbTaskStats *stats, GbError *error)
{
    const GbSegmentIndex *index = lru_value(candidate->index);
    size_t count = segment_block_count(index);
    if (count != candidate->segment->block_count) {
        return error_set(error, GB_ERROR_CORRUPT, "%s has other blocks than the catalog says",
                         candidate->segment->key);
    }

    if (speaks_for(candidate->segment)) {
        stats->segments_opened++;
        stats->blocks_total += count;
    }

    const bool *is_in_slice = assign_sliced_blocks(arena, candidate->segment);
    for (size_t block = 0; block < count; block++) {
        GbVerdict verdict = candidate->blocks ? candidate->blocks[block] : GB_MATCH_SOME;
        if (verdict == GB_MATCH_NONE || (is_in_slice && !is_in_slice[block]))
            continue;

        GbWorkUnit unit = {
            .kind = GB_UNIT_OF_BLOCK,
            .rows = segment_block_info(index, block),
            .all_match = candidate->all_match || verdict == GB_MATCH_ALL,
            .number = block,
            .segment = candidate->segment,
        };
        unit.may_hide = may_hide(job, unit.rows.min_time, unit.rows.max_time);
        if (!list_cells(arena, candidate->rolled, &unit, units, &stats->effects[GB_KIND_ROLLUP])) {
            unit.index = lru_hold(candidate->index);
            ARRAY_PUSH(arena, units, unit);
        }
    }
    return true;
}

bool open_segments(GbArena *arena, const GbJob *job, const GbSegmentRef *const *segments,
                   size_t count, GbWorkList *units, GbTaskStats *stats, GbError *error)
{
    const GbExpr *filter = job->task->query.filter;
    CandidateList candidates = {0};
    for (size_t i = 0; i < count; i++) {
        const GbSegmentRef *segment = segments[i];
        bool all_match = !filter || (job->task->pruning &&
                                     summary_verdict(arena, segment, filter) == GB_MATCH_ALL);

        if (!counts_suffice(arena, job, segment, all_match, stats)) {
            ARRAY_PUSH(arena, &candidates, (Candidate){.segment = segment, .all_match = all_match});
        } else if (speaks_for(segment)) {
            GbWorkUnit unit = {
                .kind = GB_UNIT_OF_COUNTS, .all_match = all_match, .segment = segment};
            ARRAY_PUSH(arena, units, unit);
            stats->segments_settled++;
        }
    }

    if (job->task->pruning && !prune_candidates(arena, job, &candidates, stats, error))
        return false;

    bool opened = load_rollups(arena, job, &candidates, stats, error) &&
                  load_indexes(arena, job, &candidates, error);
    for (size_t i = 0; i < candidates.count; i++) {
        opened = opened && list_blocks(arena, job, &candidates.items[i], units, stats, error);
        lru_release(candidates.items[i].index);
        lru_release(candidates.items[i].rolled->cells);
    }
    return opened;
}
