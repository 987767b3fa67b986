/* What the commands that run a role have in common. */
#pragma once

#include "instance/instance.h"

/* Makes this process the role, as far as logs and signals go, and returns the role's login. */
const char *role_begin(const GbInstance *instance, GbRole role, GbError *error);
