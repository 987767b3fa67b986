#include "gateway/kafka/sources.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/shutdown.h"
#include "gateway/kafka/consumer.h"

#define POLL_INTERVAL (250 * GB_MILLISECOND)

enum {
    /* For settings and reports. Records go through the writer's connections. */
    CONNECTION_COUNT = 2,
};

typedef struct {
    GbGateway *gateway;
    GbArena *arena;
    GbCatalogPool *pool;
    GB_ARRAY(GbKafkaConsumer *) consumers;
} Manager;

static bool is_current(const GbKafkaSource *running, const GbKafkaSources *wanted)
{
    for (size_t i = 0; i < wanted->count; i++) {
        const GbKafkaSource *source = &wanted->items[i];
        if (source->id == running->id)
            return source->version == running->version &&
                   source->gateway_rank == running->gateway_rank &&
                   source->gateway_count == running->gateway_count;
    }
    return false;
}

/* It waits for none, so that one source's trouble holds up no other. */
static void retire_consumers(Manager *manager, const GbKafkaSources *wanted)
{
    size_t kept = 0;
    for (size_t i = 0; i < manager->consumers.count; i++) {
        GbKafkaConsumer *consumer = manager->consumers.items[i];
        if (!is_current(consumer_source(consumer), wanted))
            consumer_stop(consumer);

        if (consumer_has_stopped(consumer))
            consumer_destroy(consumer);
        else
            manager->consumers.items[kept++] = consumer;
    }
    manager->consumers.count = kept;
}

static bool ensure_consumer(Manager *manager, const GbKafkaSource *source, GbError *error)
{
    for (size_t i = 0; i < manager->consumers.count; i++) {
        if (consumer_source(manager->consumers.items[i])->id == source->id)
            return true;
    }

    GbKafkaConsumer *consumer = consumer_start(manager->gateway, manager->pool, source, error);
    if (consumer)
        ARRAY_PUSH(manager->arena, &manager->consumers, consumer);
    return consumer;
}

static bool follow_catalog(Manager *manager, GbCatalog *catalog, GbError *error)
{
    GbArena *arena = arena_create();
    GbKafkaSources wanted = {0};
    bool succeeded = catalog_join_kafka_gateways(catalog, arena, &wanted, error);
    if (succeeded)
        retire_consumers(manager, &wanted);

    for (size_t i = 0; succeeded && i < wanted.count; i++)
        succeeded = ensure_consumer(manager, &wanted.items[i], error);
    arena_destroy(arena);
    return succeeded;
}

void kafka_run_sources(GbGateway *gateway, const char *catalog)
{
    Manager manager = {
        .gateway = gateway,
        .arena = arena_create(),
        .pool = catalog_pool_create(catalog, "gobble kafka", CONNECTION_COUNT),
    };

    /* This session is the gateway's place among the others, so it is not from the pool. */
    GbCatalog *membership = catalog_open(catalog, "gobble kafka");
    bool was_following = true;
    do {
        GbError error;
        bool is_following = follow_catalog(&manager, membership, &error);
        if (was_following && !is_following)
            log_failure(&error, "cannot follow the Kafka sources");
        was_following = is_following;
    } while (!shutdown_wait(POLL_INTERVAL));

    catalog_close(membership);
    retire_consumers(&manager, &(GbKafkaSources){0});
    for (size_t i = 0; i < manager.consumers.count; i++)
        consumer_destroy(manager.consumers.items[i]);

    catalog_pool_destroy(manager.pool);
    arena_destroy(manager.arena);
}
