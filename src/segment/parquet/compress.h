/* zstd for pages. Each thread keeps its contexts until it ends, since making them is slow. */
#pragma once

#include "common/buffer.h"

/*
 * Which repeats to look for. One that is only chance, as in dictionary codes or random hexadecimal,
 * costs more than coding its bytes by their frequency, and is slower both ways.
 */
typedef enum {
    GB_MATCH_RUNS,       /* long ones in the last few bytes: next to none */
    GB_MATCH_NEIGHBOURS, /* any in the last few bytes, as between sorted values */
    GB_MATCH_PHRASES,    /* long ones anywhere */
    GB_MATCH_ANY,
} GbMatching;

typedef struct {
    GbMatching matching;
    int level; /* zstd's, for the last two */
} GbCompression;

/* Appends one frame. Each part gets its own frequency tables. */
void compress_parts(GbBuffer *out, const GbBytes *parts, size_t count, GbCompression compression);

/* False unless the frame is whole and holds exactly `size` bytes. */
bool decompress_frame(GbArena *arena, GbBytes frame, size_t size, GbBytes *content);
