#include "ingest/summary.h"

#include <inttypes.h>

void load_summary_accept(GbLoadSummary *summary, const GbRecord *record, unsigned warnings)
{
    summary->accepted++;
    warnings |= record->warnings;
    for (unsigned warning = 0; warnings >> warning; warning++) {
        if ((warnings >> warning & 1) && summary->warnings[warning].count++ == 0)
            summary->warnings[warning].first_line = record->line;
    }
}

static void list_rejection(GbLoadSummary *summary, uint64_t line, uint64_t element,
                           const char *reason)
{
    if (summary->rejections.count == GB_MAX_LISTED_REJECTIONS)
        return;

    GbArena *arena = summary->arena;
    const char *kept = element ? arena_printf(arena, "element %" PRIu64 ": %s", element, reason)
                               : arena_strdup(arena, reason);
    ARRAY_PUSH(arena, &summary->rejections, (GbRejection){line, kept});
}

void load_summary_reject(GbLoadSummary *summary, const GbRecord *record, const char *reason)
{
    summary->rejected++;
    list_rejection(summary, record->line, record->element, reason);
}

void load_summary_merge(GbLoadSummary *summary, const GbLoadSummary *next)
{
    summary->accepted += next->accepted;
    summary->rejected += next->rejected;
    for (size_t i = 0; i < next->rejections.count; i++)
        list_rejection(summary, next->rejections.items[i].line, 0,
                       next->rejections.items[i].reason);

    for (size_t i = 0; i < GB_WARNING_COUNT; i++) {
        if (summary->warnings[i].count == 0)
            summary->warnings[i].first_line = next->warnings[i].first_line;
        summary->warnings[i].count += next->warnings[i].count;
    }

    if (!summary->likely_time_field && next->likely_time_field)
        summary->likely_time_field = arena_strdup(summary->arena, next->likely_time_field);
}

const char *load_summary_warning(GbArena *arena, const GbLoadSummary *summary, GbWarning warning)
{
    uint64_t count = summary->warnings[warning].count;
    uint64_t line = summary->warnings[warning].first_line;
    if (count == 0)
        return NULL;

    const char *text = parse_warning_text(warning);
    if (count == 1)
        return arena_printf(arena, "line %" PRIu64 ": %s", line, text);
    return arena_printf(arena, "%" PRIu64 " events, from line %" PRIu64 ": %s", count, line, text);
}
