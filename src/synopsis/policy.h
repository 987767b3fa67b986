/* The synopsis policy: from a field's profile to its role, and from that to its synopses. */
#pragma once

#include "synopsis/kinds/rollup/rollup.h"
#include "synopsis/profile.h"

typedef enum {
    GB_FIELD_TIMESTAMP, /* a time, or any number that rises with it */
    GB_FIELD_IDENTIFIER,
    GB_FIELD_DIMENSION,
    GB_FIELD_METRIC,
    GB_FIELD_TEXT,
    GB_FIELD_PAYLOAD,
    GB_FIELD_SPARSE, /* described together with all other such fields */
    GB_FIELD_NONE,   /* only by decree */
    GB_FIELD_ROLLUP, /* of GB_PATH_ROLLUPS alone */
    GB_FIELD_ROLE_COUNT,
} GbFieldRole;

/* A role that the policy decrees for a path, whatever its profile. */
typedef struct {
    GbBytes path;
    GbFieldRole role;
} GbRoleDecree;

/* docs/synopses.md explains each setting. */
typedef struct {
    size_t max_fields;
    double nested_min_share;
    GbDictionaryLimits dictionary;
    double identifier_min_distinct;
    unsigned identifier_bits;
    unsigned sparse_bits;
    double text_bits_per_gram;
    double text_max_share;
    GB_ARRAY(GbRoleDecree) decrees;
    GbRollups rollups;
} GbSynopsisPolicy;

typedef struct {
    GbFieldRole role;
    const char *reason;
} GbRoleChoice;

const char *field_role_name(GbFieldRole role);

/* GB_FIELD_ROLE_COUNT if no role has that name. */
GbFieldRole field_role_named(GbBytes name);

/* GB_FIELD_ROLE_COUNT if the policy leaves the path's role to its profile. */
GbFieldRole policy_decree(const GbSynopsisPolicy *policy, GbBytes path);

/* The limits to profile a path with: none fit if its decreed role has no use for a dictionary. */
GbDictionaryLimits policy_dictionary_limits(const GbSynopsisPolicy *policy, GbBytes path);

GbRoleChoice policy_choose_role(GbArena *arena, const GbSynopsisPolicy *policy, GbBytes path,
                                const GbProfile *profile);

/* The kinds that a role calls for: a bit for each GbKindNumber. */
unsigned field_role_kinds(GbFieldRole role);
