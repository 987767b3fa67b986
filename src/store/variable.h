/* Environment variables as the AWS tools read them: an empty one counts as unset. */
#pragma once

#include <stdlib.h>

static inline const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && value[0] != '\0' ? value : otherwise;
}
