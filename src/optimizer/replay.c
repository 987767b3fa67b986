#include "optimizer/replay.h"

#include <math.h>

/* An infinite time stays where it is. */
static int64_t shifted(int64_t time, int64_t shift)
{
    int64_t sum = 0;
    bool stays =
        time == INT64_MIN || time == INT64_MAX || __builtin_add_overflow(time, shift, &sum);
    return stays ? time : sum;
}

static const GbExpr *shift_times(GbArena *arena, const GbExpr *filter, int64_t shift)
{
    if (op_is_comparison(filter->op) && atom_field(filter) &&
        expr_is_event_time(filter->operands[0])) {
        GbDatum bound = filter->operands[1]->constant;
        bound.integer = shifted(bound.integer, shift);
        return expr_binary(arena, filter->op, GB_TYPE_BOOLEAN, filter->operands[0],
                           expr_constant(arena, GB_TYPE_TIME, bound));
    }
    if (!op_is_connective(filter->op))
        return filter;

    const GbExpr **operands = ARENA_ARRAY(arena, const GbExpr *, filter->operand_count);
    for (size_t i = 0; i < filter->operand_count; i++)
        operands[i] = shift_times(arena, filter->operands[i], shift);
    return expr_apply(arena, filter->op, GB_TYPE_BOOLEAN, operands, filter->operand_count);
}

static bool contains(GbTimeSpan outer, GbTimeSpan inner)
{
    return outer.first <= inner.first && inner.last <= outer.last;
}

bool replay_prepare(const GbDutyContext *context, const GbWorkload *workload,
                    const GbSample *sample, GbReplay *replay, GbError *error)
{
    GbQuery *query = &replay->query;
    GbTimeSpan span = filter_time_span(query->filter);
    int64_t rows = (int64_t)workload->row_count;
    if (!contains(span, (GbTimeSpan){INT64_MIN, INT64_MAX}) &&
        !catalog_rows_between(context->catalog, context->arena, workload->dataset_id, span, &rows,
                              error))
        return false;

    if (rows > 0 && !contains(span, sample->span) && !contains(sample->span, span)) {
        int64_t shift = sample->span.last - GB_MIN(span.last, workload->span.last);
        query->filter = shift_times(context->arena, query->filter, shift);
    }

    size_t sampled = sample_rows_between(sample, filter_time_span(query->filter));
    replay->scale = (double)rows / (double)GB_MAX(sampled, 1);
    return true;
}

/* A limit that time or nothing orders ends the scan once it is met. */
static double scale_of(const GbReplay *replay)
{
    const GbQuery *query = &replay->query;
    bool stops_early = query->limit != GB_NO_LIMIT && !query->aggregates &&
                       (query->order.count == 0 || expr_is_event_time(query->order.items[0].value));
    if (!stops_early || replay->base.stats.rows_matched == 0)
        return replay->scale;

    double wanted = (double)query->limit + (double)query->offset;
    return fmin(replay->scale, fmax(wanted / (double)replay->base.stats.rows_matched, 1));
}

/* The blocks with a match, for a query whose few matches the sample may or may not hold. */
static double needle_blocks(const GbReplay *replay, const GbTrialRun *run)
{
    const GbQueryPattern *pattern = replay->pattern;
    uint64_t sampled = replay->base.stats.blocks_matched;
    if (sampled > 0)
        return pattern->blocks_matched * (double)run->stats.blocks_matched / (double)sampled;

    /* Rows that share a block now are neighbours in time, and other keys may part them. */
    double parted = fmax(1 - (run->cohesion / replay->base.cohesion), 0);
    return pattern->blocks_matched + (parted * (pattern->rows_matched - pattern->blocks_matched));
}

GbWork replay_work(const GbReplay *replay, const GbTrialRun *run)
{
    const GbTaskStats *stats = &run->stats;
    double scale = scale_of(replay);
    GbWork work = {
        .segments = scale * (double)run->segment_count,
        .blocks = scale * (double)stats->blocks_opened,
        .bytes = scale * (double)stats->bytes_read,
        .requests = scale * (double)stats->object_requests,
    };

    double matched = replay->pattern->blocks_matched;
    if (matched == 0 || matched >= scale / 2 + 1 || scale <= 1)
        return work;

    /* The search grows with the dataset, but what it finds does not. */
    double surplus = (scale * (double)stats->blocks_matched) - needle_blocks(replay, run);
    uint64_t block_bytes = run->block_bytes;
    if (stats->blocks_matched > 0)
        block_bytes = GB_MIN(block_bytes, stats->bytes_read / stats->blocks_matched);

    work.blocks -= surplus;
    work.requests = fmax(work.requests - surplus, 0);
    work.bytes -= surplus * (double)block_bytes;
    return work;
}
