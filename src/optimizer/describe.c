#include "optimizer/describe.h"

#include <inttypes.h>
#include <math.h>

#include "common/quantity.h"

#define DAYS_A_MONTH 30

/* One run of each of a prospect's targets. */
typedef struct {
    size_t count;
    uint64_t runs;
    GbWork before;
    GbWork after;
    double milliseconds_before;
    double milliseconds;
} Targets;

static Targets sum_targets(const GbStudy *study, const GbProspect *prospect)
{
    Targets targets = {0};
    for (size_t i = 0; i < study->workload.patterns.count; i++) {
        if (!prospect->is_target[i])
            continue;

        targets.count++;
        targets.runs += study->workload.patterns.items[i].runs;
        work_add(&targets.before, study->present.work[i], 1);
        work_add(&targets.after, prospect->outcome.work[i], 1);
        targets.milliseconds_before += work_milliseconds(study->present.work[i]);
        targets.milliseconds += work_milliseconds(prospect->outcome.work[i]);
    }
    return targets;
}

static const char *size_text(GbArena *arena, double bytes)
{
    return quantity_format_size(arena, (uint64_t)llround(fabs(bytes)));
}

static uint64_t rewritten_bytes(const GbStudy *study, const GbProspect *prospect)
{
    return prospect->candidate->keeps_segments ? 0 : study->workload.stored_bytes;
}

static void append_benefit(GbBuffer *text, const GbProspect *prospect, const Targets *targets)
{
    const char *runs = quantity_format_count(text->arena, targets->runs, "time");
    if (targets->count == 1)
        buffer_printf(text, ", so that a query that ran %s would ", runs);
    else
        buffer_printf(text, ", so that %zu queries that ran %s would ", targets->count, runs);

    if (prospect->candidate->keeps_segments)
        buffer_printf(text, "not wait for %s to the store",
                      quantity_format_count(
                          text->arena, (uint64_t)llround(targets->before.requests), "request"));
    else
        buffer_printf(text, "read %s instead of %s", size_text(text->arena, targets->after.bytes),
                      size_text(text->arena, targets->before.bytes));
    buffer_printf(text, " and be about %.1f times as fast",
                  targets->milliseconds_before / targets->milliseconds);
}

static const char *summary(const GbStudy *study, const GbProspect *prospect, const Targets *targets)
{
    GbArena *arena = study->context->arena;
    GbBuffer text = {.arena = arena};
    buffer_append_string(&text, prospect->candidate->what);
    if (targets->count > 0)
        append_benefit(&text, prospect, targets);

    double share = prospect->outcome.storage_share;
    if (prospect->candidate->keeps_segments)
        buffer_append_string(&text, "; it rewrites nothing.");
    else
        buffer_printf(&text, "; it rewrites %s and %s %.1f%% %s storage.",
                      size_text(arena, (double)rewritten_bytes(study, prospect)),
                      share < 0 ? "saves" : "adds", fabs(share) * 100, share < 0 ? "of" : "to");
    return buffer_string(&text);
}

static void append_work(GbBuffer *json, const char *suffix, GbWork work, double milliseconds)
{
    buffer_printf(json,
                  "\"segments%s\":%.1f,\"row_groups%s\":%.1f,\"requests%s\":%.1f,"
                  "\"milliseconds%s\":%.2f,",
                  suffix, work.segments, suffix, work.blocks, suffix, work.requests, suffix,
                  milliseconds);
}

static const char *expectation(const GbStudy *study, const GbProspect *prospect,
                               const Targets *targets)
{
    GbBuffer json = {.arena = study->context->arena};
    buffer_put_u8(&json, '{');
    if (targets->count > 0) {
        buffer_printf(&json, "\"bytes_read\":%.0f,\"bytes_before\":%.0f,", targets->after.bytes,
                      targets->before.bytes);
        append_work(&json, "", targets->after, targets->milliseconds);
        append_work(&json, "_before", targets->before, targets->milliseconds_before);
    }

    double share = prospect->outcome.storage_share;
    buffer_printf(&json,
                  "\"storage_share\":%.4f,\"storage_bytes\":%.0f,\"rewritten_bytes\":%" PRIu64
                  ",\"rewriting_dollars\":%.3g,\"dollars_saved_a_month\":%.3g}",
                  share, share * (double)study->workload.stored_bytes,
                  rewritten_bytes(study, prospect), prospect->rewriting_dollars,
                  prospect->dollars_a_day * DAYS_A_MONTH);
    return buffer_string(&json);
}

static const char *patterns_tried(const GbStudy *study, const GbProspect *prospect)
{
    GbBuffer json = {.arena = study->context->arena};
    buffer_put_u8(&json, '[');
    for (size_t i = 0; i < study->workload.patterns.count; i++) {
        buffer_printf(&json, "%s{\"pattern\":\"%s\",\"is_target\":%s,\"predicted_bytes\":%.0f}",
                      i > 0 ? "," : "", study->workload.patterns.items[i].key,
                      prospect->is_target[i] ? "true" : "false", prospect->outcome.work[i].bytes);
    }
    buffer_put_u8(&json, ']');
    return buffer_string(&json);
}

static GbRecommendation recommend(const GbStudy *study, const GbProspect *prospect)
{
    Targets targets = sum_targets(study, prospect);
    return (GbRecommendation){
        .kind = prospect->candidate->kind,
        .summary = summary(study, prospect, &targets),
        .withdraws = prospect->candidate->withdraws,
        .change = prospect->candidate->change,
        .expected = expectation(study, prospect, &targets),
        .tried = patterns_tried(study, prospect),
    };
}

GbAdvice describe(const GbStudy *study, GbProspects prospects)
{
    GbArena *arena = study->context->arena;
    GbAdvice advice = {0};
    GbBuffer refusals = {.arena = arena};
    for (size_t i = 0; i < prospects.count; i++) {
        const GbProspect *prospect = &prospects.items[i];
        if (prospect->is_chosen)
            ARRAY_PUSH(arena, &advice.recommendations, recommend(study, prospect));
        else
            buffer_printf(&refusals, "\n%s? No: %s.", prospect->candidate->what, prospect->refusal);
    }

    size_t chosen = advice.recommendations.count;
    advice.verdict =
        arena_printf(arena, "%s: %zu of %s tried on %s %s worth it.%s",
                     chosen > 0 ? "There is advice" : "Do nothing", chosen,
                     quantity_format_count(arena, prospects.count, "change"),
                     quantity_format_count(arena, sample_size(&study->sample), "event"),
                     chosen == 1 ? "is" : "are", buffer_string(&refusals));
    return advice;
}
