/*
 * One topic through librdkafka, of which this is the only user. It joins no consumer group: the
 * caller names the partitions and their offsets. A client belongs to one thread.
 *
 * It fetches ahead only so far, so a caller that stops reading pauses the topic.
 */
#pragma once

#include "catalog/kafka.h"

typedef struct GbKafkaClient GbKafkaClient;

typedef enum {
    GB_KAFKA_NOTHING,
    GB_KAFKA_RECORD,
    GB_KAFKA_END,          /* `offset` is the partition's end, and all before it has been given */
    GB_KAFKA_OUT_OF_RANGE, /* the partition lacks the offset that is next, and gives no more */
} GbKafkaItemKind;

typedef struct {
    GbKafkaItemKind kind;
    int32_t partition;
    int64_t offset;
    int64_t time;  /* 0 if the record has none */
    GbBytes value; /* valid until the next item */
} GbKafkaItem;

/* Borrows the topic's name. It connects in the background, and again after any loss. */
GbKafkaClient *kafka_open(const GbKafkaSettings *settings, const char *topic, GbError *error);

/* Accepts NULL. */
void kafka_close(GbKafkaClient *client);

/* Whether a connection has failed since kafka_describe last succeeded. */
bool kafka_is_troubled(GbKafkaClient *client);

/* Asks the brokers. The cluster's id is NULL if they tell none. */
bool kafka_describe(GbKafkaClient *client, GbArena *arena, size_t *partition_count,
                    const char **cluster_id, GbError *error);

/* Starts fetching each partition from its next offset. Only once for each client. */
bool kafka_assign(GbKafkaClient *client, const GbKafkaPartitions *partitions, GbError *error);

/* Waits up to `patience` microseconds. */
bool kafka_next(GbKafkaClient *client, int64_t patience, GbKafkaItem *item, GbError *error);

/* Sets the end offsets, by asking the brokers or from what the latest fetches told. */
bool kafka_ask_ends(GbKafkaClient *client, GbKafkaPartitions *partitions, GbError *error);
void kafka_recall_ends(GbKafkaClient *client, GbKafkaPartitions *partitions);

bool kafka_ask_oldest(GbKafkaClient *client, GbKafkaPartitions *partitions, GbError *error);

/* Has the stored offsets copied to the group now and then, only for Kafka's own tools. */
void kafka_show_offsets(GbKafkaClient *client, const GbKafkaPartitions *partitions);
