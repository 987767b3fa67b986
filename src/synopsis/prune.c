#include "synopsis/prune.h"

#include "common/limits.h"
#include "synopsis/kind.h"

/* A round's reads are made in one call, unless they would hold more memory than this. */
#define MAX_PENDING_BYTES (32 * GB_MIB)

/* What is known of one atom of the filter in one segment. */
typedef struct {
    GbSummary summary;
    GbTruths truths; /* in the whole segment */
    uint8_t *blocks; /* in each block, once a probe was planned */
    bool is_served;
} Finding;

typedef struct {
    const GbSegmentRef *ref;
    GbBlockVerdicts *verdicts;
    Finding *findings; /* one for each atom */
    bool is_open;      /* some block's verdict is some */
    bool has_news;     /* a probe was applied since the verdicts were made */
} Segment;

typedef struct {
    GbProbe probe;
    const GbSynopsisKind *kind;
    GbSynopsisEffect *effect;
    Segment *segment;
    Finding *finding;
} Pending;

typedef struct {
    GbArena *arena;
    GbCache *cache;
    GbIo *io;
    const GbExpr *filter;
    GbExprList atoms; /* in the order in which predicate_truths meets them */

    GbArena *scratch; /* holds all that follows */
    GbProbeCommons commons;
    GB_ARRAY(Pending *) pending;
    size_t pending_bytes;
} Pruner;

/* A walk of predicate_truths over one block of a segment, or over all of it. */
typedef struct {
    const GbExprList *atoms;
    Finding *findings;
    size_t block;
    size_t next_atom;
} Walk;

#define WHOLE_SEGMENT SIZE_MAX

static bool is_decided(GbTruths truths)
{
    return (truths & (truths - 1)) == 0;
}

static void collect_atoms(GbArena *arena, const GbExpr *expr, GbExprList *atoms)
{
    if (atom_field(expr)) {
        ARRAY_PUSH(arena, atoms, expr);
        return;
    }
    for (size_t i = 0; op_is_connective(expr->op) && i < expr->operand_count; i++)
        collect_atoms(arena, expr->operands[i], atoms);
}

/* A walk may pass over atoms, but never goes back. */
static Finding *walk_to(Walk *walk, const GbExpr *atom)
{
    while (walk->atoms->items[walk->next_atom] != atom)
        walk->next_atom++;
    return &walk->findings[walk->next_atom++];
}

static GbTruths look_up_truths(void *context, const GbExpr *atom)
{
    Walk *walk = context;
    const Finding *finding = walk_to(walk, atom);
    bool by_block = walk->block != WHOLE_SEGMENT && finding->blocks;
    return by_block ? finding->blocks[walk->block] : finding->truths;
}

static GbVerdict judge(const Pruner *pruner, const Segment *segment, size_t block)
{
    Walk walk = {&pruner->atoms, segment->findings, block, 0};
    return verdict_of(predicate_truths(pruner->filter, look_up_truths, &walk));
}

static void make_verdicts(const Pruner *pruner, Segment *segment)
{
    GbVerdict whole = judge(pruner, segment, WHOLE_SEGMENT);
    bool by_block = whole == GB_MATCH_SOME && segment->has_news;

    segment->is_open = false;
    for (size_t block = 0; block < segment->ref->block_count; block++) {
        GbVerdict verdict = by_block ? judge(pruner, segment, block) : whole;
        segment->verdicts->blocks[block] = verdict;
        segment->is_open |= verdict == GB_MATCH_SOME;
    }
    segment->has_news = false;
}

static Segment start_segment(Pruner *pruner, const GbSegmentRef *ref, GbBlockVerdicts *verdicts)
{
    *verdicts =
        (GbBlockVerdicts){.blocks = ARENA_ARRAY(pruner->arena, GbVerdict, ref->block_count)};
    Segment segment = {
        .ref = ref,
        .verdicts = verdicts,
        .findings = ARENA_ARRAY(pruner->arena, Finding, pruner->atoms.count),
    };

    for (size_t i = 0; i < pruner->atoms.count; i++) {
        const GbExpr *atom = pruner->atoms.items[i];
        Finding *finding = &segment.findings[i];
        verdicts->unusable |= !summary_open(ref, atom_field(atom)->path, &finding->summary);
        finding->truths = summary_judge(pruner->scratch, &finding->summary, atom, NULL);
    }
    arena_reset(pruner->scratch);

    make_verdicts(pruner, &segment);
    return segment;
}

static bool plan_probe(Pruner *pruner, Pending *pending)
{
    Finding *finding = pending->finding;
    size_t block_count = pending->segment->ref->block_count;
    if (!pending->kind->plan(&pending->probe))
        return false;

    if (!finding->blocks) {
        finding->blocks = ARENA_UNSET_ARRAY(pruner->arena, uint8_t, block_count);
        memset(finding->blocks, (int)finding->truths, block_count);
    }
    pending->probe.truths = finding->blocks;

    for (size_t i = 0; i < pending->probe.reads.count; i++)
        pruner->pending_bytes += pending->probe.reads.items[i].extent.length;
    ARRAY_PUSH(pruner->scratch, &pruner->pending, pending);
    return true;
}

static void plan_atom(Pruner *pruner, GbProbeRound round, Segment *segment, size_t atom)
{
    Finding *finding = &segment->findings[atom];
    if (finding->is_served || is_decided(finding->truths))
        return;

    for (GbKindNumber number = 0; number < GB_KIND_COUNT; number++) {
        const GbSynopsisKind *kind = synopsis_kinds[number];
        if (!kind->plan || kind->round != round || !summary_has(&finding->summary, number))
            continue;

        Pending *pending = ARENA_NEW(pruner->scratch, Pending);
        *pending = (Pending){
            .probe = {.arena = pruner->scratch,
                      .commons = &pruner->commons,
                      .summary = &finding->summary,
                      .atom = pruner->atoms.items[atom]},
            .kind = kind,
            .effect = &segment->verdicts->effects[number],
            .segment = segment,
            .finding = finding,
        };
        if (plan_probe(pruner, pending))
            return;
    }
}

static uint64_t count_possible(const Pending *pending)
{
    uint64_t count = 0;
    for (size_t block = 0; block < pending->segment->ref->block_count; block++)
        count += (pending->finding->blocks[block] & GB_TRUE) != 0;
    return count;
}

static void apply_probe(Pending *pending, const GbCacheRead *results)
{
    uint64_t possible = count_possible(pending);
    GbProbe *probe = &pending->probe;
    bool is_usable = true;
    for (size_t i = 0; i < probe->reads.count; i++) {
        probe->reads.items[i] = results[i];
        is_usable &= !results[i].failed;
    }
    if (!is_usable || !pending->kind->apply(probe)) {
        pending->segment->verdicts->unusable = true;
        return;
    }

    pending->effect->blocks_probed += possible;
    pending->effect->blocks_removed += possible - count_possible(pending);

    Finding *finding = pending->finding;
    finding->is_served = pending->kind->round != GB_ROUND_GROUPS;
    finding->truths = 0;
    for (size_t block = 0; block < pending->segment->ref->block_count; block++)
        finding->truths |= finding->blocks[block];
    pending->segment->has_news = true;
}

static void forget_pending(Pruner *pruner)
{
    arena_reset(pruner->scratch);
    pruner->commons = (GbProbeCommons){.names = {.arena = pruner->scratch}};
    memset(&pruner->pending, 0, sizeof(pruner->pending));
    pruner->pending_bytes = 0;
}

static bool run_pending(Pruner *pruner, GbError *error)
{
    Pending **pending = pruner->pending.items;
    size_t read_count = 0;
    for (size_t i = 0; i < pruner->pending.count; i++)
        read_count += pending[i]->probe.reads.count;

    GbCacheRead *reads = ARENA_UNSET_ARRAY(pruner->scratch, GbCacheRead, read_count);
    GbCacheRead *next = reads;
    for (size_t i = 0; i < pruner->pending.count; i++) {
        for (size_t read = 0; read < pending[i]->probe.reads.count; read++)
            *next++ = pending[i]->probe.reads.items[read];
    }
    if (read_count > 0 &&
        !cache_read_optional(pruner->cache, pruner->scratch, reads, read_count, pruner->io, error))
        return false;

    for (size_t i = 0; i < pruner->pending.count; i++) {
        apply_probe(pending[i], reads);
        reads += pending[i]->probe.reads.count;
    }
    forget_pending(pruner);
    return true;
}

static bool run_round(Pruner *pruner, GbProbeRound round, Segment *segments, size_t count,
                      GbError *error)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t atom = 0; segments[i].is_open && atom < pruner->atoms.count; atom++) {
            plan_atom(pruner, round, &segments[i], atom);
            if (pruner->pending_bytes > MAX_PENDING_BYTES && !run_pending(pruner, error))
                return false;
        }
    }
    if (!run_pending(pruner, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (segments[i].has_news)
            make_verdicts(pruner, &segments[i]);
    }
    return true;
}

bool prune_blocks(GbArena *arena, GbCache *cache, const GbSegmentRef *segments, size_t count,
                  const GbExpr *filter, GbBlockVerdicts *verdicts, GbIo *io, GbError *error)
{
    Pruner pruner = {
        .arena = arena,
        .cache = cache,
        .io = io,
        .filter = filter,
        .scratch = arena_create(),
    };
    if (filter)
        collect_atoms(arena, filter, &pruner.atoms);

    Segment *states = ARENA_UNSET_ARRAY(arena, Segment, count);
    for (size_t i = 0; i < count; i++)
        states[i] = start_segment(&pruner, &segments[i], &verdicts[i]);

    forget_pending(&pruner);
    bool done = true;
    for (GbProbeRound round = 0; done && round < GB_ROUND_COUNT; round++)
        done = run_round(&pruner, round, states, count, error);

    arena_destroy(pruner.scratch);
    return done;
}
