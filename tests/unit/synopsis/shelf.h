/* Segments' synopses in a folder store behind a cache, with the events to check them against. */
#pragma once

#include "../event/sample.h"
#include "../store/scratch.h"
#include "synopsis/build.h"
#include "synopsis/prune.h"

typedef struct {
    GbArena *arena;
    const Scratch *scratch;
    GbStore *store;
    GbCache *cache;
    GbSynopsisPolicy policy;
    int64_t next_id;
    GbIo io; /* of the last shelf_prune */
} Shelf;

typedef struct {
    const GbPivot *pivot;
    GbSynopses synopses;
    GbBytes object;
    GbSegmentRef ref;
} Sealed;

/* Lists a test whose *state is a Shelf, with a policy like the catalog's default. */
#define SHELF_TEST(function) cmocka_unit_test_setup_teardown(function, shelf_setup, shelf_teardown)

int shelf_setup(void **state);
int shelf_teardown(void **state);

void shelf_decree(Shelf *shelf, const char *path, GbFieldRole role);

/* Keeps the events in their order. */
Sealed shelf_seal(Shelf *shelf, const GbEvents *events, size_t block_rows);

/* Stores the bytes under a new key, which it returns. */
const char *shelf_put(Shelf *shelf, GbBytes object);

GbBlockVerdicts *shelf_prune(Shelf *shelf, const GbSegmentRef *segments, size_t count,
                             const GbExpr *filter);

/* A letter for each block: - for none, s for some and A for all. Also checks them against the rows.
 */
const char *shelf_verdicts(Shelf *shelf, const Sealed *sealed, const GbExpr *filter);

/* What a scan would read, found without any synopsis. */
GbDatum sealed_read(GbArena *arena, const Sealed *sealed, size_t row, GbField field);
size_t sealed_count_matches(const Sealed *sealed, size_t first, size_t end, const GbExpr *filter);

const GbSynopsisReport *sealed_report(const Sealed *sealed, const char *path);
