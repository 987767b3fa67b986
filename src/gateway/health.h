/* Whether ingest and queries both work. Threads may share it. */
#pragma once

#include "common/arena.h"
#include "common/error.h"

typedef struct GbHealth GbHealth;

GbHealth *health_create(GbArena *arena, const char *catalog);
void health_destroy(GbHealth *health);
