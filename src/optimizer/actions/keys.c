/*
 * Partitioning or clustering by a field of which queries want a value that is in most blocks.
 *
 * Sorting by it parts events that compress well together and are read together, such as a trace's.
 * So there are milder forms: setting apart only the values that are asked for, or a few buckets.
 */
#include "optimizer/actions/action.h"

#include <inttypes.h>

#include "common/json_text.h"

/* A query that wants more of the rows than this could not skip much. */
#define SELECTIVE_SHARE 0.3

/* Of each example, on average, for its values to count as the ones that are wanted. */
#define LEAST_REPEATS 1.75

enum {
    /* Each seal makes as many objects, so a field with more values is only clustered by. */
    MAX_PARTITION_VALUES = 16,
    /* A query that finds its rows in fewer has nothing to gain. */
    SCATTERED_BLOCKS = 4,
    MOST_BUCKETS = 8,
    FEWEST_BUCKETS = 4,
    MAX_VALUES = 16, /* of a key */
};

/* The frequent queries that want some values of one field. */
typedef struct {
    GbBytes path;
    double stake;
    GbPathList values; /* as text */
    bool values_vary;
} Demand;

typedef GB_ARRAY(Demand) Demands;

static GbBytes as_text(GbArena *arena, GbType type, GbDatum value)
{
    if (type == GB_TYPE_TEXT)
        return value.text;
    if (type == GB_TYPE_BOOLEAN)
        return bytes_of(value.integer ? "true" : "false");
    return bytes_of(arena_printf(arena, "%" PRId64, value.integer));
}

static void add_values(GbArena *arena, Demand *demand, const GbExpr *test)
{
    GbSet set = {1, &(GbDatum){.integer = true}, false};
    if (test->op == GB_OP_IN)
        set = test->set;
    else if (test->op == GB_OP_EQUAL)
        set.values = &test->operands[1]->constant;

    GbReading reading = atom_field(test)->reading;
    GbType type = reading_type(reading);
    demand->values_vary |= type == GB_TYPE_DOUBLE || type == GB_TYPE_JSON ||
                           reading == GB_READ_SCALAR || reading == GB_READ_EXISTS;

    for (size_t i = 0; i < set.count && !demand->values_vary && !set.values[i].is_null; i++) {
        GbBytes text = as_text(arena, type, set.values[i]);
        if (!paths_include(&demand->values, text))
            ARRAY_PUSH(arena, &demand->values, text);
        demand->values_vary = demand->values.count > MAX_VALUES || text.length > GB_MAX_KEY_BYTES;
    }
}

static Demand *demand_for(GbArena *arena, Demands *demands, GbBytes path)
{
    for (size_t i = 0; i < demands->count; i++) {
        if (bytes_equal(demands->items[i].path, path))
            return &demands->items[i];
    }
    ARRAY_PUSH(arena, demands, (Demand){.path = path});
    return &demands->items[demands->count - 1];
}

static void add_pattern(GbArena *arena, Demands *demands, const GbQueryPattern *pattern)
{
    /* With as many examples as are kept, there may have been any number more. */
    bool repeats_itself = pattern->examples.count < GB_MAX_EXAMPLES &&
                          (double)pattern->examples.count * LEAST_REPEATS <= pattern->sampled_runs;
    for (size_t example = 0; example < pattern->examples.count; example++) {
        GbExprList tests = query_tests(arena, &pattern->examples.items[example]);
        for (size_t i = 0; i < tests.count; i++) {
            const GbExpr *test = tests.items[i];
            if (test->op != GB_OP_EQUAL && test->op != GB_OP_IN && test->op != GB_OP_FIELD)
                continue;

            Demand *demand = demand_for(arena, demands, atom_field(test)->path);
            size_t known = demand->values.count;
            add_values(arena, demand, test);
            demand->values_vary |= example > 0 && demand->values.count > known && !repeats_itself;
            demand->stake += stake_of(pattern) / (double)pattern->examples.count;
        }
    }
}

/* `form` is more members of the key, and `what` is followed by its path. */
static void propose_key(GbProposer *proposer, const Demand *demand, const char *setting,
                        const char *form, const char *what)
{
    GbArena *arena = proposer->arena;
    GbBuffer keys = {.arena = arena};
    buffer_append_string(&keys, "[{\"field\":");
    json_append_string(&keys, demand->path);
    buffer_printf(&keys, "%s}]", form);

    GbCandidate candidate = {
        .kind = arena_printf(arena, "%s key", setting),
        .what = arena_printf(arena, "%s %.*s", what, BYTES_ARGS(demand->path)),
        .stake = demand->stake,
    };
    change_key(arena, &candidate, arena_printf(arena, "%s_by", setting), buffer_string(&keys));
    propose(proposer, candidate);
}

static void propose_for_field(GbProposer *proposer, const Demand *demand)
{
    GbArena *arena = proposer->arena;
    if (!demand->values_vary && demand->values.count > 0) {
        GbPathList values = paths_sorted(demand->values);
        propose_key(proposer, demand, "cluster",
                    arena_printf(arena, ",\"values\":%s", paths_as_json(arena, values)),
                    arena_printf(arena, "Set apart in each segment the events with %s in",
                                 paths_in_words(arena, values)));
        return;
    }

    double distinct = stored_field(proposer->workload, demand->path).distinct;
    size_t most_partitions = GB_MIN(MAX_PARTITION_VALUES, proposer->layout->keys.max_partitions);
    propose_key(proposer, demand, "cluster", "", "Sort each segment by");
    if (distinct > 1 && distinct <= (double)most_partitions)
        propose_key(proposer, demand, "partition", "", "Partition segments by");

    for (int buckets = MOST_BUCKETS; buckets >= FEWEST_BUCKETS; buckets /= 2) {
        if (distinct == 0 || distinct > buckets) {
            propose_key(proposer, demand, "cluster",
                        arena_printf(arena, ",\"buckets\":%d", buckets),
                        arena_printf(arena, "Sort each segment into %d buckets of", buckets));
        }
    }
}

static bool leads(const GbLayoutKeys *keys, GbBytes path)
{
    return keys->count > 0 && bytes_equal(keys->items[0].path, path) &&
           keys->items[0].values.count == 0;
}

void propose_keys(GbProposer *proposer)
{
    Demands demands = {0};
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        if (pattern->blocks_matched >= SCATTERED_BLOCKS &&
            pattern->rows_matched <= SELECTIVE_SHARE * (double)proposer->workload->row_count)
            add_pattern(proposer->arena, &demands, pattern);
    }

    const GbKeyPolicy *keys = &proposer->layout->keys;
    for (size_t i = 0; i < demands.count; i++) {
        GbBytes path = demands.items[i].path;
        if (!leads(&keys->partition_by, path) && !leads(&keys->cluster_by, path))
            propose_for_field(proposer, &demands.items[i]);
    }
}
