/* What the segment's tests share: events sealed into a folder store, ready to be read. */
#pragma once

#include "../store/scratch.h"

#include "segment/block.h"
#include "segment/writer.h"

enum {
    SEALED_FIRST_ID = 1000,
    SEALED_INGEST_TIME = 1234567,
};

typedef struct {
    GbArena *arena;
    GbStore *store;
    GbCache *cache;
    GbIo io;
    size_t object_count;

    /* Of the latest segment. */
    const GbPivot *pivot;
    GbWrittenSegment written;
    const GbSegmentIndex *index;
} Sealed;

/* Lists a test whose *state is a Sealed. */
#define SEALED_TEST(function)                                                                      \
    cmocka_unit_test_setup_teardown(function, sealed_setup, sealed_teardown)

int sealed_setup(void **state);
int sealed_teardown(void **state);

/* Writes and stores the events in their own order, with up to 16 columns. */
void sealed_write(Sealed *sealed, const GbEvents *events, size_t block_rows, double column_share);

/* Stores the bytes under a new key, which it returns. */
const char *sealed_store(Sealed *sealed, GbBytes object);

GbBlock *sealed_open(Sealed *sealed, GbArena *arena, size_t block);

/* A vector's value for one of its rows. */
GbDatum vector_datum(const GbVector *vector, GbReading reading, size_t position);
