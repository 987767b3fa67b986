#include "sample.h"

#include <inttypes.h>

#include "../unit.h"
#include "event/parse.h"
#include "event/render.h"

#define PICK(random, choices) ((choices)[random_below(random, COUNT_OF(choices))])

static const char *const keys[] = {
    "a", "b", "c", "A", "ab", "", "a.b", "a/b", "~", "~1", "/", "é", "raw", "q\\\"\\n", "0",
};

static const char *const scalars[] = {
    "null",
    "true",
    "false",
    "0",
    "-0",
    "-0.0",
    "1",
    "-1",
    "1.0",
    "1.50",
    "1.5",
    "200",
    "2e2",
    "0.1",
    "-0.001",
    "1e-7",
    "1.0e-20",
    "1e300",
    "1e400",
    "1e-400",
    "9007199254740992",
    "9007199254740993",
    "9223372036854775807",
    "-9223372036854775808",
    "9223372036854775808",
    "18446744073709551615",
    "0.30000000000000004",
    "922337203685477580.7",
    "3.14159265358979323846264338327950288",
    "\"\"",
    "\"a\"",
    "\"A\"",
    "\"200\"",
    "\"1.50\"",
    "\"1e2\"",
    "\"007\"",
    "\"true\"",
    "\"null\"",
    "\"{}\"",
    "\"né ÉCHEC \\ud83d\\ude00\"",
    "\"100% it's \\\\ \\\"so\\\"\\n\\u0001\"",
    "\"disk full on job_1\"",
    "\"2026-01-01T00:00:00Z\"",
    "{}",
    "[]",
};

GbEvents *sample_events(GbArena *arena, const char *ndjson)
{
    GbEvents *events = events_create(arena);
    GbParser *parser = parser_create(&(GbParseOptions){.limits = GB_DEFAULT_LIMITS});
    parser_start(parser, events, SAMPLE_TIME);

    for (const char *next = ndjson; *next;) {
        GbBytes line = {next, (size_t)(strchrnul(next, '\n') - next)};
        next += line.length + (next[line.length] == '\n');

        GbParseOutcome outcome;
        GbError error;
        if (line.length > 0 && !parser_add(parser, line, NULL, &outcome, &error))
            fail_msg("%s: %.*s", error.message, BYTES_ARGS(line));
    }

    parser_destroy(parser);
    return events;
}

GbValue sample_value(GbArena *arena, const char *json)
{
    /* Inside an array, even an object stays one value. */
    GbEvents *events = sample_events(arena, arena_printf(arena, "{\"v\":[%s]}", json));
    GbBytes array = value_text(events->leaf_values.items[0]);
    return value_from_json(arena, (GbBytes){array.data + 1, array.length - 2});
}

static void append_value(GbBuffer *out, GbRandom *random, int depth);

static void append_members(GbBuffer *out, GbRandom *random, int depth)
{
    for (uint64_t left = 1 + random_below(random, 3); left > 0; left--) {
        buffer_printf(out, "\"%s\":", PICK(random, keys));
        append_value(out, random, depth + 1);
        buffer_append_string(out, left > 1 ? "," : "");
    }
}

static void append_value(GbBuffer *out, GbRandom *random, int depth)
{
    uint64_t kind = depth > 3 ? 0 : random_below(random, 40);
    if (kind < 28) {
        buffer_append_string(out, PICK(random, scalars));
    } else if (kind < 36) {
        buffer_put_u8(out, '{');
        append_members(out, random, depth);
        buffer_put_u8(out, '}');
    } else if (kind < 39) {
        buffer_put_u8(out, '[');
        append_value(out, random, depth + 1);
        buffer_put_u8(out, ',');
        append_value(out, random, depth + 1);
        buffer_put_u8(out, ']');
    } else {
        buffer_append_string(out, "{\"a\":{\"b\":{\"c\":{\"d\":{\"e\":{\"f\":{\"g\":");
        append_value(out, random, depth + 1);
        buffer_append_string(out, "}}}}}}}");
    }
}

static void append_time(GbBuffer *out, GbRandom *random)
{
    static const char *const fractions[] = {"", ".5", ".250", ".087341", ".123456789"};
    static const char *const zones[] = {"Z", "Z", "", "+02", "-00:00", "+0530", " CEST"};

    uint64_t seconds = random_below(random, UINT64_C(28) * 86400);
    uint64_t epoch = (SAMPLE_TIME / GB_SECOND) + seconds;
    const char *fraction = PICK(random, fractions);
    const char *zone = PICK(random, zones);

    switch (random_below(random, 12)) {
    case 0:
        return;
    case 1:
        buffer_append_string(out, "\"timestamp\":\"soon\",");
        return;
    case 2:
        buffer_printf(out, "\"timestamp\":%" PRIu64 "%s,", epoch, fraction);
        return;
    case 3:
        buffer_printf(out, "\"ts\":\"%" PRIu64 "250\",", epoch);
        return;
    default:
        buffer_printf(out, "\"timestamp\":\"2026-01-%02d%c%02d:%02d:%02d%s%s\",",
                      (int)(seconds / 86400) + 1, random_below(random, 4) ? 'T' : ' ',
                      (int)(seconds / 3600 % 24), (int)(seconds / 60 % 60), (int)(seconds % 60),
                      fraction, zone);
    }
}

static void append_event(GbBuffer *out, GbRandom *random)
{
    static const char *const levels[] = {"info", "info", "warn", "error"};

    buffer_put_u8(out, '{');
    if (random_below(random, 50) > 0) {
        append_time(out, random);
        buffer_printf(out, "\"level\":\"%s\",", PICK(random, levels));
        buffer_printf(out, "\"id\":\"%016" PRIx64 "\",", random_next(random));
        buffer_printf(out, "\"count\":%d,", (int)random_below(random, 1000) - 100);
        if (random_below(random, 10) > 0)
            buffer_printf(out, "\"share\":%.2f,", random_fraction(random) * 100);
        if (random_below(random, 3) == 0)
            buffer_printf(out, "\"tags\":{\"k%d\":true},", (int)random_below(random, 200));
        buffer_printf(out, "\"mixed\":%s,", PICK(random, scalars));
        append_members(out, random, 0);
    }
    buffer_append_string(out, "}\n");
}

const char *sample_random_ndjson(GbArena *arena, GbRandom *random, size_t count)
{
    GbBuffer out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        append_event(&out, random);
    return buffer_string(&out);
}

GbEvents *sample_random_events(GbArena *arena, GbRandom *random, size_t count)
{
    return sample_events(arena, sample_random_ndjson(arena, random, count));
}

const char *sample_render(GbArena *arena, const GbEvents *events, size_t index)
{
    GbBuffer out = {.arena = arena};
    render_event(&out, events, index);
    return buffer_string(&out);
}
