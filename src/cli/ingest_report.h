/* What `gobble ingest` tells the user of one file, on standard error. */
#pragma once

#include "cli/progress.h"
#include "ingest/files/file_load.h"

typedef struct {
    const char *name;
    bool is_live; /* the load has no end to wait for, so each finding is told at once */
    GbLoadSummary summary;
    GbProgress progress;

    const GbInternTable *writer_warnings;
    size_t told_writer_warnings;
} GbIngestReport;

/* Makes a load that reports here. */
GbFileLoad *ingest_report_start(GbIngestReport *report, GbArena *arena, const char *path,
                                const GbFileSettings *settings, bool is_live);

void ingest_report_finish(GbIngestReport *report);
