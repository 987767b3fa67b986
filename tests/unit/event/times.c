#include "../unit.h"

#include "event/datetime.h"
#include "event/timestamp.h"
#include "sample.h"

typedef const char *const Case[2];

/* The instant in UTC, or why there is none. */
static const char *read_time(GbArena *arena, const GbTimeRules *rules, const char *text)
{
    GbDateTime datetime = {.has_space = true};
    GbTimeVerdict verdict =
        timestamp_read(value_of_text(GB_VALUE_STRING, bytes_of(text)), rules, &datetime.time);
    if (verdict != GB_TIME_READ)
        return verdict == GB_TIME_AMBIGUOUS ? "ambiguous" : "unreadable";

    char room[GB_DATETIME_TEXT_SIZE];
    datetime.fraction_digits = datetime.time % GB_SECOND ? 3 : 0;
    return arena_copy(arena, datetime_format(room, &datetime)).data;
}

static void assert_cases(GbArena *arena, const GbTimeRules *rules, Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *time = read_time(arena, rules, cases[i][0]);
        if (strcmp(time, cases[i][1]) != 0)
            fail_msg("%s gave %s, not %s", cases[i][0], time, cases[i][1]);
    }
}

static void spellings_of_one_instant_agree(void **state)
{
    static const char *const spellings[] = {
        "2025-12-04T16:07:44Z",
        " 2025-12-04t16:07:44z ",
        "2025-12-4 16:7:44",
        "2025.12.04 16:07:44",
        "2025/12/04 - 16:07:44",
        "2025-12-04_16:07:44",
        "2025-Dec-04 16:07:44",
        "2025-12-04 18:07:44 UTC+2",
        "2025-12-04 21:37:44 +5:30",
        "2025-12-04 17:07:44 +0100 CET",
        "2025-12-04T17:07:44+01:00[Europe/Paris]",
        "2025-12-04 4:07:44 PM",
        "2025-12-04 04:07:44 pm",
        "20251204T160744Z",
        "20251204-160744",
        "20251204160744",
        "04/Dec/2025:09:07:44 -0700",
        "Thu, 04 Dec 2025 16:07:44 GMT",
        "4 Dec 2025 17:07:44 +0100 (CET)",
        "Thursday, 04-Dec-25 16:07:44 GMT",
        "Thu Dec 04 16:07:44 2025",
        "Thu Dec  4 11:07:44 EST 2025",
        "Thu Dec 04 2025 17:07:44 GMT+0100 (Central European Standard Time)",
        "Dec  4 16:07:44",
        "4 Dec 16:07:44",
        "I1204 16:07:44",
        "Dec 4, 2025, 4:07:44\xe2\x80\xafPM",
        "December 4th, 2025 at 4:07:44pm",
        "04.12.2025 16:07:44",
        "1764864464",
    };

    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_cases(*state, &(GbTimeRules){.now = SAMPLE_TIME},
                     &(Case){spellings[i], "2025-12-04 16:07:44"}, 1);
}

static void dates_fractions_and_doubts(void **state)
{
    static Case cases[] = {
        {"1990-01-08", "1990-01-08 00:00:00"},
        {"19900108", "1990-01-08 00:00:00"},
        {"8 Jan 1990", "1990-01-08 00:00:00"},
        {"Sept. 8, 1990", "1990-09-08 00:00:00"},
        {"Sun Dec 04 04:47:44.250000 2005", "2005-12-04 04:47:44.250"},
        {"4 Dec 2005 04:47:44,25", "2005-12-04 04:47:44.250"},
        {"1/31/2026 12:30 AM", "2026-01-31 00:30:00"},
        {"31-01-2026 12:30 PM", "2026-01-31 12:30:00"},
        {"1/31/26", "2026-01-31 00:00:00"},
        {"02/02/2026", "2026-02-02 00:00:00"},
        {"01/02/2026", "ambiguous"},
        {"1-2-2026 10:00:00", "ambiguous"},
        {"17/06/09 20:10:40", "ambiguous"},
        {"13/13/2026", "unreadable"},
        {"30 Feb 2026", "unreadable"},
        {"Dec 4", "unreadable"},
        {"12:00:00", "unreadable"},
        {"2026-01-01 25:00", "unreadable"},
        {"2026-01-01 12:00:00 IST", "unreadable"},
        {"2026-01-01 12:00:00 +0100 PM?", "unreadable"},
        {"", "unreadable"},
    };
    assert_cases(*state, &(GbTimeRules){.now = SAMPLE_TIME}, cases, COUNT_OF(cases));
}

static void a_missing_year_is_the_latest_past_or_the_one_given(void **state)
{
    static Case in_january[] = {
        {"Dec 31 23:58:00", "2025-12-31 23:58:00"},
        {"Jan  1 00:02:00", "2026-01-01 00:02:00"},
        {"Jan  1 14:00:00", "2026-01-01 14:00:00"},
        {"Feb 29 00:00:00", "2024-02-29 00:00:00"},
    };
    GbTimeRules rules = {.now = SAMPLE_TIME + (3 * GB_MINUTE)};
    assert_cases(*state, &rules, in_january, COUNT_OF(in_january));

    static Case given[] = {
        {"Dec 31 23:58:00", "2019-12-31 23:58:00"},
        {"31 Dec 2005 23:58:00", "2005-12-31 23:58:00"},
        {"Feb 29 00:00:00", "unreadable"},
    };
    rules.year = 2019;
    assert_cases(*state, &rules, given, COUNT_OF(given));
}

static void the_set_zone_holds_only_where_none_is_written(void **state)
{
    static Case cases[] = {
        {"2026-01-15 12:00:00", "2026-01-15 17:00:00"},
        {"Jul 15, 2026 12:00:00", "2026-07-15 16:00:00"},
        {"2026-07-15", "2026-07-15 04:00:00"},
        {"2018-03-11 02:30:00", "2018-03-11 07:30:00"},
        {"2018-11-04 01:30:00", "2018-11-04 06:30:00"},
        {"2026-01-15 12:00:00Z", "2026-01-15 12:00:00"},
        {"1767225600", "2026-01-01 00:00:00"},
    };
    GbTimeRules rules = {.zone = local_zone_open("America/New_York")};
    assert_cases(*state, &rules, cases, COUNT_OF(cases));
    local_zone_close(rules.zone);

    rules.zone = local_zone_open("+05:30");
    assert_string_equal(read_time(*state, &rules, "2026-01-15 12:00"), "2026-01-15 06:30:00");
    local_zone_close(rules.zone);

    assert_null(local_zone_open("Mars/Olympus"));
    assert_null(local_zone_open(""));
}

static void a_format_settles_the_order(void **state)
{
    static Case cases[] = {
        {"01/02/2026 10:00:00.25 +0100", "2026-02-01 09:00:00.250"},
        {"01/02/2026 10:00:00.25 +0100 and more", "unreadable"},
        {"2026-02-01T10:00:00Z", "unreadable"},
    };
    assert_cases(*state, &(GbTimeRules){.format = "%d/%m/%Y %H:%M:%S.%f %z"}, cases,
                 COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(spellings_of_one_instant_agree),
        UNIT_TEST(dates_fractions_and_doubts),
        UNIT_TEST(a_missing_year_is_the_latest_past_or_the_one_given),
        UNIT_TEST(the_set_zone_holds_only_where_none_is_written),
        UNIT_TEST(a_format_settles_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
