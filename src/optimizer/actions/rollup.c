/* A rollup for each recurring aggregate. One that serves several queries has the stake of all. */
#include "optimizer/actions/action.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/clock.h"
#include "synopsis/kinds/rollup/rewrite.h"

enum {
    MAX_ROLLUPS = 16, /* in a policy */
    MAX_NAME_STEM = 48,
    MAX_SECONDS = 999999999,
    /* In a block. So few cost next to nothing, whatever a query needs of them. */
    FEW_CELLS = 128,
    UNKNOWN_VALUES = 64,
};

typedef struct {
    GbRollup rollup;
    double stake;
    double fewest_cells; /* that any of its patterns needs */
} Draft;

typedef GB_ARRAY(Draft) Drafts;

static bool extend_for(GbArena *arena, GbRollup *rollup, const GbQueryPattern *pattern)
{
    GbRollup extended = *rollup;
    for (size_t i = 0; i < pattern->examples.count; i++) {
        if (!rollup_extend(arena, &extended, &pattern->examples.items[i]))
            return false;
    }
    if (extended.grain / GB_SECOND > MAX_SECONDS)
        return false;

    *rollup = extended;
    return true;
}

/* In a block, at most: fields are rarely independent. */
static double cell_count(const GbProposer *proposer, const GbRollup *rollup)
{
    const GbWorkload *workload = proposer->workload;
    double block_share = (double)proposer->layout->block_rows / (double)workload->row_count;
    double block_time = block_share * (double)(workload->span.last - workload->span.first);

    double product = rollup->grain > 0 ? 1 + (block_time / (double)rollup->grain) : 1;
    for (size_t i = 0; i < rollup->dimensions.count; i++) {
        double distinct = stored_field(workload, rollup->dimensions.items[i]).distinct;
        product *= distinct > 0 ? distinct : UNKNOWN_VALUES;
    }
    return product;
}

static bool has_identifier(const GbWorkload *workload, const GbRollup *rollup)
{
    for (size_t i = 0; i < rollup->dimensions.count; i++) {
        GbFieldRole role = stored_field(workload, rollup->dimensions.items[i]).role;
        if (role == GB_FIELD_IDENTIFIER || role == GB_FIELD_TEXT || role == GB_FIELD_TIMESTAMP)
            return true;
    }
    return false;
}

static bool is_served(const GbProposer *proposer, const GbQueryPattern *pattern)
{
    const GbRollups *rollups = &proposer->layout->synopses.rollups;
    for (size_t i = 0; i < rollups->count; i++) {
        size_t served = 0;
        while (served < pattern->examples.count &&
               rollup_serves(proposer->arena, &rollups->items[i], &pattern->examples.items[served]))
            served++;
        if (served == pattern->examples.count)
            return true;
    }
    return false;
}

/* Patterns share a rollup as long as none would read much more than from its own. */
static void add_pattern(const GbProposer *proposer, Drafts *drafts, const GbQueryPattern *pattern)
{
    const GbWorkload *workload = proposer->workload;
    GbRollup own = {0};
    if (!extend_for(proposer->arena, &own, pattern) || has_identifier(workload, &own))
        return;

    double cells = cell_count(proposer, &own);
    for (size_t i = 0; i < drafts->count; i++) {
        Draft *draft = &drafts->items[i];
        GbRollup shared = draft->rollup;
        double fewest = GB_MIN(draft->fewest_cells, cells);
        if (extend_for(proposer->arena, &shared, pattern) &&
            cell_count(proposer, &shared) <= GB_MAX(2 * fewest, FEW_CELLS)) {
            *draft = (Draft){shared, draft->stake + stake_of(pattern), fewest};
            return;
        }
    }
    ARRAY_PUSH(proposer->arena, drafts, (Draft){own, stake_of(pattern), cells});
}

static GbPathList measures_read_as(GbArena *arena, const GbRollup *rollup, GbReading reading)
{
    GbPathList paths = {0};
    for (size_t i = 0; i < rollup->measures.count; i++) {
        if (rollup->measures.items[i].reading == reading)
            ARRAY_PUSH(arena, &paths, rollup->measures.items[i].path);
    }
    return paths_sorted(paths);
}

static const char *definition(GbArena *arena, const GbRollup *rollup)
{
    return arena_printf(arena, "{\"by\":%s,\"bigints\":%s,\"doubles\":%s,\"seconds\":%" PRId64 "}",
                        paths_as_json(arena, paths_sorted(rollup->dimensions)),
                        paths_as_json(arena, measures_read_as(arena, rollup, GB_READ_BIGINT)),
                        paths_as_json(arena, measures_read_as(arena, rollup, GB_READ_DOUBLE)),
                        rollup->grain / GB_SECOND);
}

/* Such as "by_region_status_3f2a". The same rollup always gets the same. */
static const char *name_for(GbArena *arena, const GbRollup *rollup, const char *json)
{
    GbBuffer name = {.arena = arena};
    buffer_append_string(&name, rollup->dimensions.count > 0 ? "by" : "totals");
    for (size_t i = 0; i < rollup->dimensions.count; i++) {
        GbBytes path = rollup->dimensions.items[i];
        for (size_t place = 0; place < path.length && name.length < MAX_NAME_STEM; place++) {
            uint8_t letter = (uint8_t)path.data[place];
            buffer_put_u8(&name, isascii(letter) && isalnum(letter) ? letter : '_');
        }
    }
    buffer_printf(&name, "_%04x", (unsigned)(hash64(bytes_of(json)) & UINT16_MAX));
    return buffer_string(&name);
}

static const char *in_words(GbArena *arena, const GbRollup *rollup, const char *name)
{
    GbBuffer text = {.arena = arena};
    buffer_printf(&text, "Build the rollup %s, of counts", name);
    for (size_t i = 0; i < rollup->measures.count; i++)
        buffer_printf(&text, " and %.*s", BYTES_ARGS(rollup->measures.items[i].path));
    if (rollup->dimensions.count > 0)
        buffer_printf(&text, " by %s", paths_in_words(arena, rollup->dimensions));
    if (rollup->grain > 0)
        buffer_printf(&text, " for every %" PRId64 " seconds", rollup->grain / GB_SECOND);
    return buffer_string(&text);
}

void propose_rollups(GbProposer *proposer)
{
    GbArena *arena = proposer->arena;
    Drafts drafts = {0};
    for (size_t i = 0; i < proposer->frequent.count; i++) {
        const GbQueryPattern *pattern = proposer->frequent.items[i];
        if (pattern->bytes_read > 0 && !is_served(proposer, pattern))
            add_pattern(proposer, &drafts, pattern);
    }

    size_t room = MAX_ROLLUPS - GB_MIN(proposer->layout->synopses.rollups.count, MAX_ROLLUPS);
    for (size_t i = 0; i < GB_MIN(drafts.count, room); i++) {
        const GbRollup *rollup = &drafts.items[i].rollup;
        const char *json = definition(arena, rollup);
        const char *name = name_for(arena, rollup, json);
        GbCandidate candidate = {
            .kind = "rollup",
            .what = in_words(arena, rollup, name),
            .change = arena_printf(arena, "{\"rollups\":{\"%s\":%s}}", name, json),
            .stake = drafts.items[i].stake,
        };
        ARRAY_PUSH(arena, &candidate.slots, bytes_of(arena_printf(arena, "rollups %s", name)));
        propose(proposer, candidate);
    }
}
