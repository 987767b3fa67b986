/* SQL of the tenant's, whose results go to standard output. */
#pragma once

#include "cli/command.h"

bool script_run(const GbInvocation *invocation, const char *sql, GbError *error);

/* The same under another login. */
bool script_run_as(const GbInvocation *invocation, const char *login, const char *sql,
                   GbError *error);
