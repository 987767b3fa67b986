#include "../unit.h"

#include "event/parse.h"
#include "sample.h"

#define REPLACEMENT "\xef\xbf\xbd"

typedef struct {
    GbEvents *events;
    GbParseOutcome outcome;
    GbError error;
} Parsed;

static const GbParseOptions defaults = {.limits = {.event_bytes = 200000, .nesting = 128}};

static Parsed parse(GbArena *arena, const GbParseOptions *options, const char *text)
{
    Parsed parsed = {.events = events_create(arena)};
    GbParser *parser = parser_create(options);
    parser_start(parser, parsed.events, SAMPLE_TIME);
    bool was_added = parser_add(parser, bytes_of(text), NULL, &parsed.outcome, &parsed.error);
    parser_destroy(parser);

    assert_int_equal(events_count(parsed.events), was_added);
    assert_int_equal(parsed.events->leaf_paths.count, parsed.events->leaf_starts.items[was_added]);
    return parsed;
}

static const char *repeated(GbArena *arena, const char *text, size_t count)
{
    GbBuffer out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        buffer_append_string(&out, text);
    return buffer_string(&out);
}

static void events_render_as_jsonb_prints_them(void **state)
{
    static const char *const cases[][2] = {
        {" { } ", "{}"},
        {"{\"bb\" : 1 ,\t\"c\" : \"x \" , \"a\":null}", "{\"a\": null, \"c\": \"x \", \"bb\": 1}"},
        {"{\"v\":[-0,-0.0,1.50,1e3,1.5E+1,12e-1,1.0e-3,0e5,0.00e1]}",
         "{\"v\": [0, 0.0, 1.50, 1000, 15, 1.2, 0.0010, 0, 0.0]}"},
        {"{\"a\":18446744073709551615,\"b\":-9223372036854775808,\"c\":-1e-20,\"d\":1e20}",
         "{\"a\": 18446744073709551615, \"b\": -9223372036854775808, "
         "\"c\": -0.00000000000000000001, \"d\": 100000000000000000000}"},
        {"{\"a\":1,\"a\":{\"b\":2}}", "{\"a\": {\"b\": 2}}"},
        {"{\"a\":{\"b\":2},\"\\u0061\":1}", "{\"a\": 1}"},
        {"{\"a\":{\"b\":1},\"a\":{\"c\":2,\"c\":3}}", "{\"a\": {\"c\": 3}}"},
        {"{\"a\":[{\"zz\":1,\"y\":2,\"zz\":[]}]}", "{\"a\": [{\"y\": 2, \"zz\": []}]}"},
        {"{\"~\":1,\"/\":2,\"\":{\"\":3},\"ab\":{}}",
         "{\"\": {\"\": 3}, \"/\": 2, \"~\": 1, \"ab\": {}}"},
        {"{\"s\":\"\\/\\u00e9\\ud83d\\ude00\\u001F\\t\\\\\"}", "{\"s\": \"/é😀\\u001f\\t\\\\\"}"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Parsed parsed = parse(*state, &defaults, cases[i][0]);
        assert_int_equal(parsed.outcome.warnings, 1U << GB_WARNING_NO_TIME);
        assert_string_equal(sample_render(*state, parsed.events, 0), cases[i][1]);
    }
}

static void canonical_text_parses_to_itself(void **state)
{
    GbEvents *events = sample_random_events(*state, &(GbRandom){1}, 2000);
    for (size_t i = 0; i < events_count(events); i++) {
        const char *text = sample_render(*state, events, i);
        GbEvents *again = sample_events(*state, text);
        assert_string_equal(sample_render(*state, again, 0), text);
        assert_int_equal(again->times.items[0], events->times.items[i]);

        /* Inside an array it is printed from the tree, not from leaves. */
        assert_bytes_equal(value_text(sample_value(*state, text)), text);
    }
}

static void what_jsonb_refuses_is_mended_with_a_warning(void **state)
{
    static const struct {
        const char *sent;
        const char *kept;
        GbWarning warning;
    } cases[] = {
        {"\"n\xe9 \xff\"", "\"n" REPLACEMENT " " REPLACEMENT "\"", GB_WARNING_BAD_CHARACTER},
        {"\"\\ud800\\u0041\\udc00\"", "\"" REPLACEMENT "A" REPLACEMENT "\"",
         GB_WARNING_BAD_CHARACTER},
        {"{\"a\\u0000\":1}", "{\"a" REPLACEMENT "\": 1}", GB_WARNING_BAD_CHARACTER},
        {"[NaN,Infinity ,-Infinity]", "[\"NaN\", \"Infinity\", \"-Infinity\"]",
         GB_WARNING_NOT_FINITE},
        {"1e131072", "\"1e131072\"", GB_WARNING_HUGE_NUMBER},
        {"0e-16384", "\"0e-16384\"", GB_WARNING_HUGE_NUMBER},
        {"0e99999999999999999999", "\"0e99999999999999999999\"", GB_WARNING_HUGE_NUMBER},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Parsed parsed =
            parse(*state, &defaults, arena_printf(*state, "{\"ts\":1,\"v\":%s}", cases[i].sent));
        assert_int_equal(parsed.outcome.warnings, 1U << cases[i].warning);
        assert_string_equal(sample_render(*state, parsed.events, 0),
                            arena_printf(*state, "{\"v\": %s, \"ts\": 1}", cases[i].kept));
    }
}

static void broken_json_is_rejected(void **state)
{
    static const char *const cases[] = {
        "",
        "1",
        "[{}]",
        "\"a\"",
        "{",
        "{\"a\":",
        "{\"a\":}",
        "{\"a\"}",
        "{a:1}",
        "{\"a\":1,}",
        "{\"a\":[1,]}",
        "{\"a\":[,1]}",
        "{\"a\":[1}}",
        "{\"a\":{\"b\":1}",
        "{\"a\":1}}",
        "{}{}",
        "{} x",
        "{\"a\":\"b\":\"c\"}",
        "{\"a\":1 2}",
        "{\"a\":01}",
        "{\"a\":1.}",
        "{\"a\":.5}",
        "{\"a\":+1}",
        "{\"a\":1e}",
        "{\"a\":-}",
        "{\"a\":1.2.3}",
        "{\"a\":tru}",
        "{\"a\":True}",
        "{\"a\":x,\"a\":1}",
        "{\"a\":\"\\x\"}",
        "{\"a\":\"\\u12\"}",
        "{\"a\":\"\t\"}",
        "{\"a\":\"b}",
        "{\"a\":\"b\"c}",
        "{\"a\":1\"b\"}",
        "{\"a\":[1:2]}",
        "{\"a\":\xff}",
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (parse(*state, &defaults, cases[i]).error.kind != GB_ERROR_INVALID)
            fail_msg("accepted %s", cases[i]);
    }
}

static GbErrorKind parse_member(GbArena *arena, const char *key, const char *value)
{
    return parse(arena, &defaults, arena_printf(arena, "{\"%s\":%s}", key, value)).error.kind;
}

static void limits_hold_to_the_byte_and_the_level(void **state)
{
    for (size_t excess = 0; excess < 2; excess++) {
        GbErrorKind expected = excess ? GB_ERROR_LIMIT : GB_OK;
        const char *nested = arena_printf(*state, "%s%s", repeated(*state, "[", 127 + excess),
                                          repeated(*state, "]", 127 + excess));
        assert_int_equal(parse_member(*state, "a", nested), expected);
        assert_int_equal(parse_member(*state, repeated(*state, "k", 199994 + excess), "1"),
                         expected);
        assert_int_equal(parse_member(*state, repeated(*state, "k", 99994 + excess), "1e100000"),
                         expected);
    }
}

static void many_keys_under_a_long_one_count_as_growth(void **state)
{
    GbBuffer object = {.arena = *state};
    for (int i = 0; i < 100; i++)
        buffer_printf(&object, "%c\"%d\":1", i ? ',' : '{', i);
    buffer_put_u8(&object, '}');

    const char *value = buffer_string(&object);
    assert_int_equal(parse_member(*state, repeated(*state, "k", 1000), value), GB_OK);
    assert_int_equal(parse_member(*state, repeated(*state, "k", 10000), value), GB_ERROR_LIMIT);
}

static void the_best_readable_field_gives_the_time(void **state)
{
    static const struct {
        const char *field;
        const char *text;
        int64_t seconds;
        unsigned warnings;
    } cases[] = {
        {NULL, "{\"time\":1,\"TimeStamp\":2,\"ts\":3}", 2, 0},
        {NULL, "{\"timestamp\":\"soon\",\"@timestamp\":4}", 4, 0},
        {NULL, "{\"ts\":1,\"ts\":2}", 2, 0},
        {NULL, "{\"ts\":1,\"ts\":\"soon\"}", 0, 1U << GB_WARNING_UNREADABLE_TIME},
        {NULL, "{\"a\":{\"ts\":1}}", 0, 1U << GB_WARNING_NO_TIME},
        {"a.at", "{\"ts\":1,\"a\":{\"at\":5}}", 5, 0},
        {"a.at", "{\"a\":{\"at\":5},\"a.at\":6}", 6, 0},
        {"at", "{\"AT\":1,\"at\":7}", 7, 0},
        {"at", "{\"ts\":1}", 0, 1U << GB_WARNING_NO_TIME},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GbParseOptions options = {.limits = GB_DEFAULT_LIMITS, .time_field = cases[i].field};
        Parsed parsed = parse(*state, &options, cases[i].text);
        assert_int_equal(parsed.outcome.warnings, cases[i].warnings);
        assert_int_equal(parsed.events->times.items[0],
                         cases[i].warnings ? SAMPLE_TIME : cases[i].seconds * GB_SECOND);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(events_render_as_jsonb_prints_them),
        UNIT_TEST(canonical_text_parses_to_itself),
        UNIT_TEST(what_jsonb_refuses_is_mended_with_a_warning),
        UNIT_TEST(broken_json_is_rejected),
        UNIT_TEST(limits_hold_to_the_byte_and_the_level),
        UNIT_TEST(many_keys_under_a_long_one_count_as_growth),
        UNIT_TEST(the_best_readable_field_gives_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
