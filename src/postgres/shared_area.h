/* Memory that the backends of one database share. It needs no shared_preload_libraries. */
#pragma once

#include "postgres/bridge.h"

#include <storage/lwlock.h>

/* Finds or makes the area, which then stays mapped. It starts with an LWLock, then zeros. */
void *shared_area(const char *name, size_t size);
