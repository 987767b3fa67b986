/* Kafka sources: what a tenant sets, and what a gateway reads and records as it consumes them. */
#pragma once

#include "catalog/connection.h"
#include "event/parse.h"

enum {
    /* In place of an offset: the earliest, as a start, and otherwise unknown. */
    GB_KAFKA_NO_OFFSET = -1,
};

/* A source, and this gateway's share of it. */
typedef struct {
    int64_t id;
    int32_t version;
    int32_t gateway_rank;
    int32_t gateway_count;
    int64_t tenant_id;
    int64_t dataset_id;
    const char *dataset;
    const char *name;
    const char *topic;
    bool starts_at_end;
    GbParseOptions parsing; /* but for its limits */
} GbKafkaSource;

typedef struct {
    const char *name;
    const char *value;
} GbKafkaSetting;

typedef struct {
    int32_t number;
    int64_t stored_offset; /* where the catalog is believed to be */
    int64_t next_offset;   /* after the last record read */
    int64_t event_count;   /* between those two */
    int64_t oldest_offset;
    int64_t end_offset;
} GbKafkaPartition;

typedef struct {
    int32_t partition;
    int64_t offset;
    int64_t event_count; /* stored from the rest of the record */
    const char *reason;
    GbBytes value;
} GbKafkaRejection;

typedef struct {
    const char *state;   /* running, blocked or failing */
    const char *error;   /* or NULL */
    const char *warning; /* or NULL */
} GbKafkaReport;

typedef GB_ARRAY(GbKafkaSource) GbKafkaSources;
typedef GB_ARRAY(GbKafkaSetting) GbKafkaSettings;
typedef GB_ARRAY(GbKafkaPartition) GbKafkaPartitions;
typedef GB_ARRAY(GbKafkaRejection) GbKafkaRejections;

/* For a tenant. `changes` is a JSON object. */
bool catalog_set_kafka_source(GbCatalog *catalog, const char *dataset, const char *name,
                              GbBytes changes, GbError *error);
bool catalog_drop_kafka_source(GbCatalog *catalog, const char *dataset, const char *name,
                               GbError *error);

/* Appends the sources to consume. The connection counts as a gateway while it keeps calling. */
bool catalog_join_kafka_gateways(GbCatalog *catalog, GbArena *arena, GbKafkaSources *sources,
                                 GbError *error);

/* Appends what librdkafka is to be told, secrets included. */
bool catalog_kafka_settings(GbCatalog *catalog, GbArena *arena, int64_t source_id,
                            GbKafkaSettings *settings, GbError *error);

/*
 * Sets the stored and next offsets of `partitions`, which are all of the topic's, in order. A new
 * source starts at their oldest or end offsets. `cluster_id` may be NULL.
 */
bool catalog_open_kafka_partitions(GbCatalog *catalog, GbArena *arena, const GbKafkaSource *source,
                                   const char *cluster_id, GbKafkaPartitions *partitions,
                                   GbError *error);

/* Moves each partition from its stored offset to its next and keeps the rejections, or neither. */
bool catalog_move_kafka_offsets(GbCatalog *catalog, GbArena *arena, int64_t source_id,
                                const GbKafkaPartitions *partitions,
                                const GbKafkaRejections *rejections, bool *has_moved,
                                GbError *error);

/* Also records the partitions' end offsets. */
bool catalog_report_kafka_source(GbCatalog *catalog, GbArena *arena, const GbKafkaSource *source,
                                 const GbKafkaReport *report, const GbKafkaPartitions *partitions,
                                 GbError *error);
