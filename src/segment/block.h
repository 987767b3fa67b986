/*
 * Reading fields from a block of rows: a row group of a segment, or a hot batch. The caller cannot
 * tell which, nor whether a field has a Parquet column, lies in the residual, or both.
 *
 * A block belongs to one thread. It lives in the arena that it was opened in.
 */
#pragma once

#include "event/events.h"
#include "segment/index.h"

typedef struct GbBlock GbBlock;

/* Some of a block's rows. */
typedef struct {
    size_t count;
    const uint32_t *numbers; /* rising; NULL for all of them */
} GbRows;

static inline uint32_t rows_at(GbRows rows, size_t position)
{
    return rows.numbers ? rows.numbers[position] : (uint32_t)position;
}

/* A field's values for the rows asked for, in their order. Rows may share an entry. */
typedef struct {
    size_t entry_count;
    const uint32_t *codes; /* each row's entry; NULL if row i has entry i */
    const bool *nulls;     /* for each entry; NULL if none is */
    union {                /* for each entry, by the reading's type; zero or empty where NULL */
        const int64_t *integers;
        const double *reals;
        const GbBytes *texts;
    };
} GbVector;

/* Neither reads anything yet. Both borrow their arguments. */
GbBlock *block_open_sealed(GbArena *arena, const GbSegmentIndex *index, size_t number,
                           GbCache *cache, GbIo *io);
GbBlock *block_open_hot(GbArena *arena, const GbEvents *events, int64_t first_event_id,
                        int64_t ingest_time);

/* Gets the chunks for all these fields in one go, which block_read would get one by one. */
bool block_fetch(GbBlock *block, const GbField *fields, size_t count, GbError *error);

/*
 * Fetches and decompresses each chunk once a block, and builds values only for `rows`. They are
 * made in `arena`, or borrowed from the block.
 */
bool block_read(GbArena *arena, GbBlock *block, GbField field, GbRows rows, GbVector *vector,
                GbError *error);
