/* A round is the records that one transaction stores, along with the offsets that follow them. */
#pragma once

#include "gateway/kafka/client.h"
#include "gateway/route.h"
#include "ingest/messages.h"

/* What the sources of one catalog share. */
typedef struct {
    GbGateway *gateway;
    GbWriter *writer;
    GbCatalogPool *pool; /* for settings and reports */
} GbKafkaHost;

typedef struct {
    const GbKafkaHost *host;
    const GbKafkaSource *source;
    GbKafkaPartitions *partitions; /* this gateway's share, in order */
    GbMessageReader *reader;

    GbLoadedChunk chunk;
    GbKafkaRejections rejections;
    size_t bytes;
    bool has_progress;   /* some offset is to move */
    const char *warning; /* the latest, or NULL */
} GbKafkaRound;

/* Borrows all three. The round must not move. */
void round_start(GbKafkaRound *round, const GbKafkaHost *host, const GbKafkaSource *source,
                 GbKafkaPartitions *partitions);
void round_finish(GbKafkaRound *round);

/*
 * Forgets the last round, and reads records for a moment or until there are enough. On failure the
 * client is of no more use, but what was read can be stored. GB_ERROR_CANCELED is then no fault.
 */
bool round_read(GbKafkaRound *round, GbKafkaClient *client, GbError *error);

/*
 * May be tried again after GB_ERROR_UNAVAILABLE. GB_ERROR_CONFLICT means that the offsets have
 * moved already, by another gateway or by a try whose outcome was unknown.
 */
bool round_store(GbKafkaRound *round, GbError *error);
