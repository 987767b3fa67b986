/* Spreading independent pieces of work over the cores. Never used inside a PostgreSQL backend. */
#pragma once

#include <stddef.h>

/* The cores that this process may run on. */
size_t parallel_core_count(void);

/* `lane` is below parallel_core_count(), and no two calls at one time share it. */
typedef void GbParallelWork(void *context, size_t index, size_t lane);

/* Calls `work` for each index below `count`, on this thread and others, and waits for all. */
void parallel_for(size_t count, GbParallelWork *work, void *context);
