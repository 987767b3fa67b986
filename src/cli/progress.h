/* One line on standard error that shows long work advancing. Only a terminal gets it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *label; /* such as "Loading app.ndjson" */
    const char *unit;  /* such as "events" */
    bool on_terminal;
    bool drawn;
    int64_t started_at;
    int64_t drawn_at;
} GbProgress;

GbProgress progress_start(const char *label, const char *unit);

/* Cheap enough to call often. `fraction` is from 0 to 1, or negative if the total is unknown. */
void progress_update(GbProgress *progress, uint64_t count, double fraction);

/* Erases the line: at the end, or before printing something else. */
void progress_clear(GbProgress *progress);
