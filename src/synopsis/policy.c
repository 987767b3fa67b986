#include "synopsis/policy.h"

#include "synopsis/kind.h"

#define KIND(name) (1U << GB_KIND_##name)

/* What tells the roles apart in a profile. */
#define ORDERED_SHARE 0.98 /* rising, or dated */
#define PROSE_SPACED_SHARE 0.2
#define TEMPLATE_REPETITION 0.4
#define TEMPLATE_MIN_WIDTH 24
#define IDENTIFIER_MAX_WIDTH 256

static const struct {
    const char *name;
    unsigned kinds;
} roles[GB_FIELD_ROLE_COUNT] = {
    [GB_FIELD_TIMESTAMP] = {"timestamp", KIND(RANGES) | KIND(HISTOGRAM) | KIND(SKETCH)},
    [GB_FIELD_IDENTIFIER] = {"identifier",
                             KIND(RANGES) | KIND(HISTOGRAM) | KIND(SKETCH) | KIND(EQUALITY)},
    [GB_FIELD_DIMENSION] = {"dimension", KIND(DICTIONARY)},
    [GB_FIELD_METRIC] = {"metric", KIND(RANGES) | KIND(HISTOGRAM) | KIND(SKETCH)},
    [GB_FIELD_TEXT] = {"text", KIND(RANGES) | KIND(SKETCH) | KIND(GRAMS)},
    [GB_FIELD_PAYLOAD] = {"payload", KIND(RANGES)},
    [GB_FIELD_SPARSE] = {"sparse", KIND(SPARSE)},
    [GB_FIELD_NONE] = {"none", 0},
    [GB_FIELD_ROLLUP] = {"rollup", KIND(ROLLUP)},
};

const char *field_role_name(GbFieldRole role)
{
    return roles[role].name;
}

GbFieldRole field_role_named(GbBytes name)
{
    GbFieldRole role = 0;
    while (role < GB_FIELD_ROLE_COUNT && !bytes_equal(name, bytes_of(roles[role].name)))
        role++;
    return role;
}

unsigned field_role_kinds(GbFieldRole role)
{
    return roles[role].kinds;
}

GbFieldRole policy_decree(const GbSynopsisPolicy *policy, GbBytes path)
{
    for (size_t i = 0; i < policy->decrees.count; i++) {
        if (bytes_equal(policy->decrees.items[i].path, path))
            return policy->decrees.items[i].role;
    }
    return GB_FIELD_ROLE_COUNT;
}

GbDictionaryLimits policy_dictionary_limits(const GbSynopsisPolicy *policy, GbBytes path)
{
    GbFieldRole decree = policy_decree(policy, path);
    bool is_free = decree == GB_FIELD_ROLE_COUNT || decree == GB_FIELD_DIMENSION;
    return is_free ? policy->dictionary : (GbDictionaryLimits){0};
}

static GbRoleChoice choose_for_strings(GbArena *arena, const GbProfile *profile)
{
    if (profile->dated >= ORDERED_SHARE && profile->spaced < PROSE_SPACED_SHARE)
        return (GbRoleChoice){GB_FIELD_TIMESTAMP, "its values are dates, which min/max serves"};

    if (profile->spaced >= PROSE_SPACED_SHARE) {
        return (GbRoleChoice){
            GB_FIELD_TEXT,
            arena_printf(arena, "%.0f%% of its values have several words", profile->spaced * 100)};
    }
    if (profile->width >= TEMPLATE_MIN_WIDTH && profile->repetition >= TEMPLATE_REPETITION) {
        return (GbRoleChoice){GB_FIELD_TEXT,
                              arena_printf(arena, "its values share %.0f%% of their substrings",
                                           profile->repetition * 100)};
    }
    if (profile->width > IDENTIFIER_MAX_WIDTH) {
        return (GbRoleChoice){GB_FIELD_PAYLOAD,
                              arena_printf(arena,
                                           "values of about %.0f bytes with nothing in common",
                                           profile->width)};
    }
    return (GbRoleChoice){
        GB_FIELD_IDENTIFIER,
        arena_printf(arena, "about %.0f distinct single words", profile->distinct)};
}

static GbRoleChoice choose_for_numbers(GbArena *arena, const GbSynopsisPolicy *policy,
                                       const GbProfile *profile)
{
    if (profile->rising >= ORDERED_SHARE)
        return (GbRoleChoice){GB_FIELD_TIMESTAMP, "it rises with time, so min/max finds any value"};

    /* Unsigned 64-bit ids pass the integers, but no measurement comes near them. */
    const GbBounds *bounds = &profile->bounds;
    bool has_fractions = bounds->counts[GB_CLASS_FRACTION] > profile->occurrences / 100;
    if (has_fractions && bounds->min_real < 0x1p63)
        return (GbRoleChoice){GB_FIELD_METRIC, "fractions are compared, not looked up"};

    if (profile->distinct < policy->identifier_min_distinct * (double)profile->occurrences) {
        return (GbRoleChoice){
            GB_FIELD_METRIC,
            arena_printf(arena, "its about %.0f integers recur in most blocks", profile->distinct)};
    }
    return (GbRoleChoice){GB_FIELD_IDENTIFIER,
                          arena_printf(arena, "about %.0f distinct integers", profile->distinct)};
}

GbRoleChoice policy_choose_role(GbArena *arena, const GbSynopsisPolicy *policy, GbBytes path,
                                const GbProfile *profile)
{
    if (profile->tally.count > 0) {
        return (GbRoleChoice){GB_FIELD_DIMENSION,
                              arena_printf(arena, "only %.0f distinct value%s", profile->distinct,
                                           profile->distinct == 1 ? "" : "s")};
    }

    /* No decree can make a dictionary of more values than one holds. */
    GbFieldRole decree = policy_decree(policy, path);
    if (decree != GB_FIELD_ROLE_COUNT && decree != GB_FIELD_DIMENSION)
        return (GbRoleChoice){decree, "the policy says so"};
    if (bytes_start_with(path, bytes_of("@")))
        return (GbRoleChoice){GB_FIELD_TIMESTAMP, "it rises with time"};

    const uint64_t *counts = profile->bounds.counts;
    uint64_t strings = bounds_text_count(&profile->bounds);
    uint64_t numbers = counts[GB_CLASS_INTEGER] + counts[GB_CLASS_FRACTION];
    if (counts[GB_CLASS_ARRAY] + counts[GB_CLASS_OBJECT] >= strings + numbers)
        return (GbRoleChoice){GB_FIELD_PAYLOAD, "its values are mostly arrays or objects"};
    if (strings >= numbers)
        return choose_for_strings(arena, profile);
    return choose_for_numbers(arena, policy, profile);
}
