/*
 * The batch writer, in which every input format ends: it makes events durable and visible, and
 * gives their fields columns. Threads share one writer for each catalog.
 */
#pragma once

#include "catalog/connection.h"
#include "common/error.h"
#include "common/hash.h"
#include "event/events.h"
#include "ingest/tally.h"

typedef struct GbWriter GbWriter;

/* Events encoded as a batch, with a tally of their fields. */
typedef struct GbPreparedBatch GbPreparedBatch;

/* Makes a request's reply, given the writer's warnings, such as of misfits. */
typedef GbBytes GbReplyMaker(void *context, GbArena *arena, const char *const *warnings,
                             size_t warning_count);

/*
 * Moves a source's position, such as an offset, in the transaction that stores the batches. It
 * moves it only from where the batches start; if it is elsewhere, another reader has stored them,
 * so it changes nothing and leaves *has_moved false. Failing rolls the transaction back.
 */
typedef bool GbPositionMover(void *context, GbCatalog *catalog, int64_t dataset_id, bool *has_moved,
                             GbError *error);

typedef struct {
    int64_t tenant_id;
    const char *dataset; /* created if it is new */
    int64_t ingest_time;
    const GbPreparedBatch *const *batches; /* their events get rising ids in this order */
    size_t batch_count;
    const GbExpectedColumn *columns; /* made unless they exist; NULL, or ending with zeros */

    const char *idempotency_key; /* or NULL */
    GbSha256 body_hash;          /* with a key: what tells one body from another */

    /* Called before the commit, so that the reply is stored with the key; maybe on another thread,
     * while the caller waits. */
    GbReplyMaker *make_reply;
    void *reply_context;

    /* Or NULL. Called after make_reply, in the same way. With it, there need be no batch, and
     * there must be no key, which a refusal would use up. */
    GbPositionMover *move_position;
    void *position_context;
} GbWriteRequest;

/* Takes a libpq connection string for the gateway's role. Connects only when it has to. */
GbWriter *writer_create(const char *catalog);

/* No commit may be under way. Accepts NULL. */
void writer_destroy(GbWriter *writer);

/* Needs no catalog and borrows nothing from the events, of which there must be at least one. */
const GbPreparedBatch *writer_prepare(GbArena *arena, const GbEvents *events);

/*
 * Stores all of the request's batches or none, and gives the reply in the arena. If the key has
 * been used for the same body, it stores nothing and gives the reply of that time.
 *
 * A key used for another body, and a position that did not move, are GB_ERROR_CONFLICT. A full hot
 * tail and a catalog that is down are GB_ERROR_UNAVAILABLE.
 */
bool writer_commit(GbWriter *writer, GbArena *arena, const GbWriteRequest *request, GbBytes *reply,
                   GbError *error);
