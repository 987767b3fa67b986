/*
 * A thread that stores one gateway's share of one source, and reports how that goes.
 *
 * It keeps nothing that it cannot lose. Whenever it is in doubt, as when its offsets prove stale,
 * it drops what it has read and starts again from the catalog's offsets.
 */
#pragma once

#include "catalog/kafka.h"
#include "gateway/kafka/round.h"

typedef struct GbKafkaConsumer GbKafkaConsumer;

/* Borrows the host, and copies the source. */
GbKafkaConsumer *consumer_start(const GbKafkaHost *host, const GbKafkaSource *source,
                                GbError *error);

const GbKafkaSource *consumer_source(const GbKafkaConsumer *consumer);

/* Asks it to stop, which can take seconds if Kafka is out of reach. */
void consumer_stop(GbKafkaConsumer *consumer);
bool consumer_has_stopped(const GbKafkaConsumer *consumer);

/* Waits until it has stopped. */
void consumer_destroy(GbKafkaConsumer *consumer);
