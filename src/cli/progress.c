#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"

#define REDRAW_INTERVAL (200 * GB_MILLISECOND)
#define ERASE_LINE "\r\033[K"

GbProgress progress_start(const char *label, const char *unit)
{
    int64_t now = clock_monotonic();
    return (GbProgress){
        .label = label,
        .unit = unit,
        .on_terminal = isatty(STDERR_FILENO),
        .started_at = now,
        .drawn_at = now,
    };
}

void progress_update(GbProgress *progress, uint64_t count, double fraction)
{
    if (!progress->on_terminal)
        return;
    int64_t now = clock_monotonic();
    if (now - progress->drawn_at < REDRAW_INTERVAL)
        return;

    double seconds = (double)(now - progress->started_at) / GB_SECOND;
    fprintf(stderr, ERASE_LINE "%.30s: %" PRIu64 " %s, %.0f/s", progress->label, count,
            progress->unit, (double)count / seconds);
    if (fraction > 0 && fraction <= 1)
        fprintf(stderr, ", %.0f%%, %.0fs left", fraction * 100, (seconds / fraction) - seconds);

    progress->drawn = true;
    progress->drawn_at = now;
}

void progress_clear(GbProgress *progress)
{
    if (progress->drawn)
        fputs(ERASE_LINE, stderr);
    progress->drawn = false;
}
