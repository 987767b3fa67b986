/* From profiles to roles and kinds. */
#include <inttypes.h>

#include "shelf.h"

enum {
    ROWS = 40000,
};

static Sealed seal_requests(Shelf *shelf)
{
    GbRandom random = {1};
    GbBuffer lines = {.arena = shelf->arena};
    for (int row = 0; row < ROWS; row++) {
        uint64_t noise = random_next(&random);
        int small = (int)(noise % 1500);
        buffer_printf(&lines, "{\"at\":\"2026-01-01T00:00:00.%06dZ\",\"serial\":%d,", row, row * 3);
        buffer_printf(&lines, "\"token\":\"%016" PRIx64 "\",\"account\":%" PRIu64 ",", noise,
                      noise);
        buffer_printf(&lines, "\"zone\":\"z%d\",\"size\":%d,\"delay\":%d.25,", row % 5, small,
                      small);
        buffer_printf(&lines, "\"said\":\"try %d failed\",\"list\":[%d],", small, small);
        buffer_printf(&lines, "\"link\":\"/shop/catalogue/items/%d/reviews\",",
                      (int)(noise % 99999));
        buffer_printf(&lines, "\"more\":{\"k%d\":1,\"usual\":true}}\n", row % 50);
    }
    return shelf_seal(shelf, sample_events(shelf->arena, buffer_string(&lines)), 4096);
}

static void assert_role(const Sealed *sealed, const char *path, const char *role, const char *kinds)
{
    const GbSynopsisReport *report = sealed_report(sealed, path);
    assert_non_null(report);
    assert_string_equal(field_role_name(report->role), role);
    assert_string_equal(report->kinds, kinds);
}

static void profiles_suggest_roles(void **state)
{
    Sealed sealed = seal_requests(*state);

    assert_role(&sealed, "/at", "timestamp", "distinct sketch, min/max");
    assert_role(&sealed, "/serial", "timestamp", "histogram, distinct sketch, min/max");
    assert_role(&sealed, "/token", "identifier", "equality filter, distinct sketch, min/max");
    assert_role(&sealed, "/account", "identifier",
                "equality filter, histogram, distinct sketch, min/max");
    assert_role(&sealed, "/zone", "dimension", "dictionary");
    assert_role(&sealed, "/more/usual", "dimension", "dictionary");
    assert_role(&sealed, "/size", "metric", "histogram, distinct sketch, min/max");
    assert_role(&sealed, "/delay", "metric", "histogram, distinct sketch, min/max");
    assert_role(&sealed, "/said", "text", "n-gram filter, distinct sketch, min/max");
    assert_role(&sealed, "/link", "text", "n-gram filter, distinct sketch, min/max");
    assert_role(&sealed, "/list", "payload", "min/max");
    assert_null(sealed_report(&sealed, "/more/k1"));
    assert_string_equal(sealed_report(&sealed, "/zone")->reason, "only 5 distinct values");
}

static void decrees_overrule_profiles(void **state)
{
    Shelf *shelf = *state;
    shelf->policy.max_fields = 3;
    shelf_decree(shelf, "/token", GB_FIELD_NONE);
    shelf_decree(shelf, "/zone", GB_FIELD_SPARSE);
    shelf_decree(shelf, "/more/k1", GB_FIELD_METRIC);
    shelf_decree(shelf, "/size", GB_FIELD_IDENTIFIER);
    Sealed sealed = seal_requests(shelf);

    assert_role(&sealed, "/token", "none", "");
    assert_role(&sealed, "/more/k1", "metric", "histogram, distinct sketch, min/max");
    assert_string_equal(sealed_report(&sealed, "/size")->reason, "the policy says so");
    assert_null(sealed_report(&sealed, "/zone"));
    assert_null(sealed_report(&sealed, "/said"));
}

static void endless_keys_leave_the_summaries_bounded(void **state)
{
    Shelf *shelf = *state;
    GbBuffer lines = {.arena = shelf->arena};
    for (int row = 0; row < 20000; row++)
        buffer_printf(&lines, "{\"top%d\":1,\"cart\":{\"sku%d\":1}}\n", row, row);
    Sealed sealed = shelf_seal(shelf, sample_events(shelf->arena, buffer_string(&lines)), 4096);

    size_t bytes = 0;
    for (size_t i = 0; i < sealed.synopses.summary_count; i++)
        bytes += sealed.synopses.summaries[i].summary.length;
    assert_int_equal(sealed.synopses.summary_count, shelf->policy.max_fields + 4);
    assert_uint_in_range(bytes, 1, 8192);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(profiles_suggest_roles),
        SHELF_TEST(decrees_overrule_profiles),
        SHELF_TEST(endless_keys_leave_the_summaries_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
