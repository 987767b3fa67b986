/*
 * A command is one file in commands/ that defines a GbCommand, and one line in commands.h.
 *
 * The framework parses the command line, answers --help, opens the instance and reports errors.
 * Options may come before or after operands, as `--name value` or `--name=value`.
 */
#pragma once

#include "cli/report.h"
#include "instance/instance.h"

#define GB_ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name;       /* without the dashes; NULL ends a list */
    const char *value_name; /* NULL for a switch */
    const char *help;
} GbOption;

typedef struct {
    const char *name;
    const char *value;
} GbGivenOption;

/* One run of a command. */
typedef struct {
    GbArena *arena;
    GB_ARRAY(const char *) operands;
    GB_ARRAY(GbGivenOption) options;
    GbInstance *instance; /* from --dir, with the settings given as flags */
    const char *tenant;
    GbFormat format;
} GbInvocation;

typedef struct {
    const char *name;
    const char *summary;  /* one line, without a full stop */
    const char *operands; /* for the usage line, such as "DATASET [FILE...]"; may be NULL */
    size_t min_operands;
    size_t max_operands;
    bool operands_may_be_dashed; /* so that -word is an operand, and not an unknown option */
    const GbOption *options;     /* may be NULL */
    unsigned settings;           /* takes these settings as flags too, such as GB_FOR_INGEST */
    bool reports;                /* takes --format */
    const char *example;
    bool (*run)(const GbInvocation *invocation, GbError *error);
} GbCommand;

/* The option's value, "" for a switch, or NULL if it was not given. */
const char *invocation_option(const GbInvocation *invocation, const char *name);

typedef GB_ARRAY(const char *) GbNames;

/* The names between the option's commas. None if it was not given. */
GbNames invocation_names(const GbInvocation *invocation, const char *name);

/* These leave the result as it is if the option was not given. See common/quantity.h. */
bool invocation_count(const GbInvocation *invocation, const char *name, uint64_t *count,
                      GbError *error);
bool invocation_duration(const GbInvocation *invocation, const char *name, int64_t *duration,
                         GbError *error);
