/* SQL of the tenant's, whose results go to standard output. */
#pragma once

#include "cli/command.h"

/* The first operand, or standard input if that is "-". */
const char *script_read(const GbInvocation *invocation, GbError *error);

bool script_run(const GbInvocation *invocation, const char *sql, GbError *error);

/* The same under another login. */
bool script_run_as(const GbInvocation *invocation, const char *login, const char *sql,
                   GbError *error);

/* The same, counting the rows. */
bool script_run_counting_rows(const GbInvocation *invocation, const char *login, const char *sql,
                              uint64_t *row_count, GbError *error);

/* The same for rows that go on with one report, which the first row starts if it is NULL. */
bool script_continue(const GbInvocation *invocation, const char *login, const char *sql,
                     GbReport **report, GbError *error);

/* If the error is about a missing table, hints at the dataset that was meant. Returns false. */
bool script_suggest_dataset(const GbInvocation *invocation, const char *login, GbError *error);
