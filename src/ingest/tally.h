/* How many values of each kind the fields of some events have. Objects count at their own paths. */
#pragma once

#include "event/events.h"
#include "event/reading.h"

/* Stored in the catalog, where gobble.value_kind lists them too: add only at the end. */
typedef enum {
    GB_KIND_NULL,
    GB_KIND_BOOLEAN,
    GB_KIND_INTEGER,
    GB_KIND_WIDE_INTEGER,  /* a bigint that a double would round */
    GB_KIND_WHOLE_DECIMAL, /* such as 2.0 */
    GB_KIND_FRACTION,
    GB_KIND_LARGE_INTEGER,  /* beyond bigint */
    GB_KIND_EXTREME_NUMBER, /* beyond double precision */
    GB_KIND_STRING,
    GB_KIND_INTEGER_STRING,
    GB_KIND_WIDE_INTEGER_STRING,
    GB_KIND_NUMBER_STRING, /* a double, but no bigint */
    GB_KIND_ARRAY,
    GB_KIND_OBJECT,
    GB_VALUE_KIND_COUNT,
} GbValueKind;

/* A column that a format promises, with the type that a first value of this kind would give it. */
typedef struct {
    const char *path;
    GbValueKind kind;
} GbExpectedColumn;

#define GB_KIND_BIT(kind) (UINT32_C(1) << (kind))

typedef struct {
    uint32_t counts[GB_VALUE_KIND_COUNT];
    GbValueKind first_kind; /* of the first value that is not null, if there is one */
} GbFieldTally;

/* `{.paths.arena = arena}` is empty. Fields are in order of first sight, numbered as in `paths`. */
typedef struct {
    GbInternTable paths;
    GB_ARRAY(GbFieldTally) fields;
    size_t event_count;
} GbKindTally;

GbValueKind value_kind(GbArena *scratch, GbValue value);

/* The path's number. A new one gets a field with no counts. */
uint32_t tally_add_field(GbKindTally *tally, GbBytes path);

/* Neither borrows anything. */
void tally_add_events(GbKindTally *tally, const GbEvents *events);
void tally_add(GbKindTally *tally, const GbKindTally *more);

/* The bit of each kind that occurs. */
uint32_t tally_kinds(const GbFieldTally *field);

/* The values that a column of this type would show as NULL, though they are not. */
uint64_t tally_misfits(const GbFieldTally *field, GbReading type);
