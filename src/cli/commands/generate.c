#include <stdio.h>

#include "cli/commands.h"
#include "cli/progress.h"
#include "common/limits.h"
#include "common/quantity.h"
#include "generator/generator.h"

enum {
    DEFAULT_SEED = 1,
    DEFAULT_DAYS = 30,
    MOST_DAYS = 20000, /* keeps every event after 1970 */
};

static bool write_events(const GbGenerator *generator, uint64_t count, GbBuffer *out,
                         GbError *error)
{
    /* A terminal or the reader of a pipe has its own use for the screen. */
    GbProgress progress = progress_start("Generating", "events");
    progress.on_terminal = progress.on_terminal && ftell(stdout) >= 0;

    bool written = true;
    for (uint64_t index = 0; written && index < count;) {
        out->length = 0;
        while (index < count && out->length < 256 * GB_KIB)
            generator_append(generator, index++, out);

        written =
            (fwrite(out->data, 1, out->length, stdout) == out->length && fflush(stdout) == 0) ||
            error_from_errno(error, "cannot write the events");
        progress_update(&progress, index, (double)index / (double)count);
    }

    progress_clear(&progress);
    return written;
}

static bool run(const GbInvocation *invocation, GbError *error)
{
    uint64_t count;
    uint64_t seed = DEFAULT_SEED;
    uint64_t days = DEFAULT_DAYS;
    if (!quantity_parse_count(invocation->operands.items[0], &count, error) ||
        !invocation_count(invocation, "seed", &seed, error) ||
        !invocation_count(invocation, "days", &days, error))
        return false;
    if (days < 1 || days > MOST_DAYS)
        return error_set(error, GB_ERROR_USAGE, "--days must be from 1 to %d", MOST_DAYS);

    GbBuffer out = {.arena = invocation->arena};
    return write_events(generator_create(invocation->arena, count, seed, days), count, &out, error);
}

const GbCommand generate_command = {
    .name = "generate",
    .summary = "Write made-up service logs to standard output",
    .operands = "COUNT",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const GbOption[]){
            {"seed", "N", "The same seed gives the same events (default: 1)"},
            {"days", "N", "Spread them over this many days before 2026-12-25 (default: 30)"},
            {0},
        },
    .example = "gobble generate 1000000 | gobble ingest logs",
    .run = run,
};
