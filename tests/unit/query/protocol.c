#include "../unit.h"

#include "query/protocol.h"
#include "common/clock.h"

static GbBytes encode(GbArena *arena, const GbTask *task)
{
    GbBuffer out = {.arena = arena};
    task_encode(&out, task, "secret", 0);
    return buffer_bytes(&out);
}

static GbBytes task_naming(GbArena *arena, const char *key)
{
    static const GbZonePeriod utc = {0, 0};
    const GbExpr *text = expr_field(arena, (GbField){bytes_of("/a"), GB_READ_TEXT});
    const GbExpr *time = expr_field(arena, (GbField){bytes_of("@event_time"), GB_READ_TIME});
    const GbExpr *day = expr_truncate(arena, time, GB_UNIT_DAY, (GbZone){1, &utc});

    GbPattern pattern = {0};
    pattern_add_any_run(arena, &pattern);
    pattern_add_any_character(arena, &pattern);
    GbDatum set[] = {{.text = bytes_of("x")}, {.is_null = true}};

    GbTask task = {.tenant_id = 7, .pruning = true, .query.limit = 10};
    task.query.filter = expr_binary(arena, GB_OP_OR, GB_TYPE_BOOLEAN,
                                    expr_match(arena, text, pattern), expr_in(arena, text, set, 2));
    ARRAY_PUSH(arena, &task.query.outputs, day);
    ARRAY_PUSH(arena, &task.query.order, (GbSortKey){day, true, false});
    ARRAY_PUSH(arena, &task.segments, (GbSegmentRef){.key = key, .synopsis_key = key});
    ARRAY_PUSH(arena, &task.batches, (GbBatchRef){.first_event_id = 5, .row_count = 2});
    return encode(arena, &task);
}

static GbBytes sample_task(GbArena *arena)
{
    return task_naming(arena, "tenant-7/k");
}

static void a_task_comes_back_whole(void **state)
{
    GbError error;
    GbBytes sent = sample_task(*state);
    const GbTask *task = task_decode(*state, sent, "secret", 0, &error);
    assert_non_null(task);
    assert_int_equal(task->query.limit, 10);
    assert_true(bytes_equal(encode(*state, task), sent));
}

static void a_wrong_secret_is_refused(void **state)
{
    GbError error;
    assert_null(task_decode(*state, sample_task(*state), "secrex", 0, &error));
    assert_int_equal(error.kind, GB_ERROR_UNAVAILABLE);
}

static void a_changed_byte_is_refused(void **state)
{
    GbBytes whole = sample_task(*state);
    for (size_t i = 0; i < whole.length; i++) {
        GbBytes changed = arena_copy(*state, whole);
        ((char *)changed.data)[i] ^= 1;
        GbError error;
        assert_null(task_decode(*state, changed, "secret", 0, &error));
    }
}

static void an_old_task_is_refused(void **state)
{
    GbError error;
    assert_non_null(task_decode(*state, sample_task(*state), "secret", GB_MINUTE, &error));
    assert_null(task_decode(*state, sample_task(*state), "secret", GB_MINUTE + 1, &error));
    assert_non_null(strstr(error.message, "expired"));
}

static void an_object_of_another_tenant_is_refused(void **state)
{
    const char *const keys[] = {"tenant-8/k", "tenant-77/k", "k/tenant-7/k", ""};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        GbError error;
        assert_null(task_decode(*state, task_naming(*state, keys[i]), "secret", 0, &error));
        assert_int_equal(error.kind, GB_ERROR_FORBIDDEN);
    }
}

static void a_task_cut_anywhere_is_refused(void **state)
{
    GbBytes whole = sample_task(*state);
    for (size_t length = 0; length < whole.length; length++) {
        GbError error;
        assert_null(task_decode(*state, (GbBytes){whole.data, length}, "secret", 0, &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_task_comes_back_whole),
        UNIT_TEST(a_wrong_secret_is_refused),
        UNIT_TEST(a_changed_byte_is_refused),
        UNIT_TEST(an_old_task_is_refused),
        UNIT_TEST(an_object_of_another_tenant_is_refused),
        UNIT_TEST(a_task_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
