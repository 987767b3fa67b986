#pragma once

#include "cli/command.h"

/* The console's address with the tenant's key, so that opening it signs in. */
const char *console_link(const GbInvocation *invocation, GbError *error);
