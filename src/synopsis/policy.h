/* The synopsis policy: from a field's profile to its role, and from that to its synopses. */
#pragma once

#include "synopsis/profile.h"

typedef enum {
    GB_ROLE_TIMESTAMP, /* a time, or any number that rises with it */
    GB_ROLE_IDENTIFIER,
    GB_ROLE_DIMENSION,
    GB_ROLE_METRIC,
    GB_ROLE_TEXT,
    GB_ROLE_PAYLOAD,
    GB_ROLE_SPARSE, /* described together with all other such fields */
    GB_ROLE_NONE,   /* only by decree */
    GB_ROLE_COUNT,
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
} GbSynopsisPolicy;

typedef struct {
    GbFieldRole role;
    const char *reason;
} GbRoleChoice;

const char *role_name(GbFieldRole role);

/* GB_ROLE_COUNT if no role has that name. */
GbFieldRole role_named(GbBytes name);

/* GB_ROLE_COUNT if the policy leaves the path's role to its profile. */
GbFieldRole policy_decree(const GbSynopsisPolicy *policy, GbBytes path);

/* The limits to profile a path with: none fit if its decreed role has no use for a dictionary. */
GbDictionaryLimits policy_dictionary_limits(const GbSynopsisPolicy *policy, GbBytes path);

GbRoleChoice policy_choose_role(GbArena *arena, const GbSynopsisPolicy *policy, GbBytes path,
                                const GbProfile *profile);

/* The kinds that a role calls for: a bit for each GbKindNumber. */
unsigned role_kinds(GbFieldRole role);
