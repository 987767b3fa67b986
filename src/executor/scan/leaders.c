#include "executor/scan/leaders.h"

#include <math.h>
#include <pthread.h>

enum {
    MAX_LEADERS = 1 << 20,
};

struct GbLeaders {
    const GbExpr *key;
    GbPlanOrder order;
    bool key_is_event_time;

    pthread_mutex_t lock;
    size_t count;
    int64_t *heap; /* worst first; places not taken yet hold INT64_MIN */
    _Atomic int64_t threshold;
};

GbLeaders *leaders_create(GbArena *arena, const GbPlan *plan)
{
    if (plan->query->aggregates || plan->order.count == 0 || plan->results_needed < 1 ||
        plan->results_needed > MAX_LEADERS)
        return NULL;

    GbLeaders *leaders = ARENA_NEW(arena, GbLeaders);
    leaders->order = plan->order.items[0];
    leaders->key = plan->columns.items[plan->results.items[leaders->order.result].column];
    leaders->key_is_event_time = expr_is_event_time(leaders->key);

    pthread_mutex_init(&leaders->lock, NULL);
    leaders->count = (size_t)plan->results_needed;
    leaders->heap = ARENA_UNSET_ARRAY(arena, int64_t, leaders->count);
    for (size_t i = 0; i < leaders->count; i++)
        leaders->heap[i] = INT64_MIN;
    leaders->threshold = INT64_MIN;
    return leaders;
}

/* An integer that never falls as the value rises. */
static int64_t ascending_rank(GbType type, GbDatum value)
{
    if (type == GB_TYPE_TEXT) {
        uint64_t prefix = 0;
        if (value.text.length > 0)
            memcpy(&prefix, value.text.data, GB_MIN(value.text.length, sizeof(prefix)));
        return (int64_t)(__builtin_bswap64(prefix) >> 1);
    }
    if (type != GB_TYPE_DOUBLE)
        return value.integer;
    if (isnan(value.real))
        return INT64_MAX;

    int64_t magnitude = value.integer & INT64_MAX;
    return value.integer < 0 ? -magnitude : magnitude;
}

static int64_t rank_of(const GbLeaders *leaders, GbDatum value)
{
    if (value.is_null)
        return leaders->order.nulls_first ? INT64_MAX : INT64_MIN;

    int64_t rank = ascending_rank(leaders->key->type, value);
    return leaders->order.descending ? rank : ~rank;
}

int64_t leaders_best_rank(const GbLeaders *leaders, int64_t min_time, int64_t max_time)
{
    if (!leaders || !leaders->key_is_event_time)
        return INT64_MAX;
    return rank_of(leaders, (GbDatum){.integer = leaders->order.descending ? max_time : min_time});
}

int64_t leaders_threshold(const GbLeaders *leaders)
{
    return leaders ? leaders->threshold : INT64_MIN;
}

static void replace_worst(GbLeaders *leaders, int64_t rank)
{
    int64_t *heap = leaders->heap;
    size_t place = 0;
    for (size_t child = 1; child < leaders->count; child = (place * 2) + 1) {
        if (child + 1 < leaders->count && heap[child + 1] < heap[child])
            child++;
        if (heap[child] >= rank)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = rank;
}

bool leaders_enter(GbLeaders *leaders, const GbExprInput *source, GbRows *rows, GbError *error)
{
    GbVector keys;
    if (!evaluate(source, leaders->key, *rows, &keys, error))
        return false;

    int64_t *ranks = ARENA_UNSET_ARRAY(source->arena, int64_t, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        ranks[i] = rank_of(leaders, vector_row(&keys, leaders->key->type, i));

    /* Starting from the likelier end lets most rows fail the first comparison. */
    pthread_mutex_lock(&leaders->lock);
    for (size_t i = 0; i < rows->count; i++) {
        int64_t rank = ranks[leaders->order.descending ? rows->count - 1 - i : i];
        if (rank > leaders->heap[0])
            replace_worst(leaders, rank);
    }
    int64_t threshold = leaders->heap[0];
    leaders->threshold = threshold;
    pthread_mutex_unlock(&leaders->lock);

    uint32_t *kept = ARENA_UNSET_ARRAY(source->arena, uint32_t, rows->count);
    size_t kept_count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (ranks[i] >= threshold)
            kept[kept_count++] = rows_at(*rows, i);
    }
    *rows = (GbRows){kept_count, kept};
    return true;
}
