/*
 * Made-up service logs for demos and benchmarks; docs/benchmarks.md gives their shape. Nothing in
 * the engine may use this folder.
 */
#pragma once

#include "common/buffer.h"

typedef struct GbGenerator GbGenerator;

/* For `count` events, spread over the `days` before 2026-12-25. */
GbGenerator *generator_create(GbArena *arena, uint64_t count, uint64_t seed, uint64_t days);

/* Appends one line of NDJSON, which depends only on the index and the generator's arguments. */
void generator_append(const GbGenerator *generator, uint64_t index, GbBuffer *out);
