#include "cli/ingest_report.h"

#include <inttypes.h>
#include <stdio.h>

static void print_rejections(const GbLoadSummary *summary, const char *name)
{
    for (size_t i = 0; i < summary->rejections.count; i++) {
        const GbRejection *rejection = &summary->rejections.items[i];
        fprintf(stderr, "%s: line %" PRIu64 ": rejected: %s\n", name, rejection->line,
                rejection->reason);
    }
    if (summary->rejected > summary->rejections.count)
        fprintf(stderr, "%s: %" PRIu64 " more were rejected\n", name,
                summary->rejected - summary->rejections.count);
}

static void print_warning(const GbLoadSummary *summary, const char *name, GbWarning kind)
{
    static const char *const advice[GB_WARNING_COUNT] = {
        [GB_WARNING_NO_TIME] = "--time-field names the field that holds the time",
        [GB_WARNING_UNREADABLE_TIME] = "--time-format says how the time is written",
        [GB_WARNING_DATE_ALONE] = "--time-format says how both are written, with a space between",
        [GB_WARNING_BAD_CHARACTER] = "--encoding names the encoding, if it is not UTF-8",
    };

    const char *warning = load_summary_warning(summary->arena, summary, kind);
    if (!warning)
        return;

    fprintf(stderr, "%s: warning: %s\n", name, warning);
    if (kind == GB_WARNING_NO_TIME && summary->likely_time_field)
        fprintf(stderr, "%s: --time-field '%s' names a field that looks like the time\n", name,
                summary->likely_time_field);
    else if (advice[kind])
        fprintf(stderr, "%s: %s\n", name, advice[kind]);

    if (advice[kind])
        fprintf(stderr,
                "%s: to correct these events, DELETE them, then load with that and --again\n",
                name);
}

static void print_writer_warnings(GbIngestReport *report)
{
    const GbInternTable *warnings = report->writer_warnings;
    for (; report->told_writer_warnings < warnings->strings.count; report->told_writer_warnings++)
        fprintf(stderr, "%s: warning: %s\n", report->name,
                warnings->strings.items[report->told_writer_warnings].data);
}

static void note(void *context, const char *name, const char *text)
{
    GbIngestReport *report = context;
    progress_clear(&report->progress);
    fprintf(stderr, "%s: %s\n", name, text);
}

static void advance(void *context, const char *name, const GbLoadSummary *chunk, double fraction)
{
    GbIngestReport *report = context;
    if (report->is_live) {
        progress_clear(&report->progress);
        print_rejections(chunk, name);
        for (GbWarning kind = 0; kind < GB_WARNING_COUNT; kind++) {
            if (report->summary.warnings[kind].count == 0)
                print_warning(chunk, name, kind);
        }
        print_writer_warnings(report);
    }

    load_summary_merge(&report->summary, chunk);
    progress_update(&report->progress, report->summary.accepted, fraction);
}

GbFileLoad *ingest_report_start(GbIngestReport *report, GbArena *arena, const char *path,
                                const GbFileSettings *settings, bool is_live)
{
    GbFileLoad *load = file_load_create(arena, settings, (GbFileObserver){note, advance, report});
    const char *name = file_load_name(path);
    *report = (GbIngestReport){
        .name = name,
        .is_live = is_live,
        .summary.arena = arena,
        .progress = progress_start(arena_printf(arena, "Loading %s", name), "events"),
        .writer_warnings = &load->writer.warnings,
    };
    return load;
}

void ingest_report_finish(GbIngestReport *report)
{
    progress_clear(&report->progress);
    if (report->is_live)
        return;

    print_rejections(&report->summary, report->name);
    for (GbWarning kind = 0; kind < GB_WARNING_COUNT; kind++)
        print_warning(&report->summary, report->name, kind);
    print_writer_warnings(report);
}
