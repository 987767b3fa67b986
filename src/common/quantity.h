/* Counts, sizes and durations as people type and read them. */
#pragma once

#include <stdint.h>

#include "common/arena.h"
#include "common/error.h"

/* A whole number, such as 1000000, 1_000_000 or 1,000,000. */
bool quantity_parse_count(const char *text, uint64_t *count, GbError *error);

/* Bytes, such as 4096, 64MiB, 1.5 GB or 512k. As in PostgreSQL, every unit is a power of 1,024. */
bool quantity_parse_size(const char *text, uint64_t *bytes, GbError *error);

/* Microseconds, from such as 500ms, 10m, 1.5h, 7 days or 1y (365 days). Only 0 needs no unit. */
bool quantity_parse_duration(const char *text, int64_t *duration, GbError *error);

/* Such as "312 B" or "1.5 GiB". */
const char *quantity_format_size(GbArena *arena, uint64_t bytes);

/* Such as "1 request" or "2 requests". */
const char *quantity_format_count(GbArena *arena, uint64_t count, const char *noun);
