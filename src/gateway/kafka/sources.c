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

/* Of one catalog's sources. */
typedef struct {
    GbKafkaHost host;
    GbArena *arena;
    GbCatalog *membership; /* this session is the gateway's place among the others */
    bool is_failing;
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

    GbKafkaConsumer *consumer = consumer_start(&manager->host, source, error);
    if (consumer)
        ARRAY_PUSH(manager->arena, &manager->consumers, consumer);
    return consumer;
}

static bool follow_catalog(Manager *manager, GbError *error)
{
    GbArena *arena = arena_create();
    GbKafkaSources wanted = {0};
    bool succeeded = catalog_join_kafka_gateways(manager->membership, arena, &wanted, error);
    if (succeeded)
        retire_consumers(manager, &wanted);

    for (size_t i = 0; succeeded && i < wanted.count; i++)
        succeeded = ensure_consumer(manager, &wanted.items[i], error);
    arena_destroy(arena);
    return succeeded;
}

static void *start_manager(void *context, const GbServedCatalog *served)
{
    GbGateway *gateway = context;
    Manager *manager = ARENA_NEW(served->arena, Manager);
    *manager = (Manager){
        .host.gateway = gateway,
        .host.writer = catalogs_get(gateway->catalogs, served->database)->writer,
        .host.pool = catalog_pool_create(served->login, "gobble kafka", CONNECTION_COUNT),
        .arena = served->arena,
        .membership = catalog_open(served->login, "gobble kafka"),
    };
    return manager;
}

static void stop_manager(void *work)
{
    Manager *manager = work;
    catalog_close(manager->membership);
    retire_consumers(manager, &(GbKafkaSources){0});
    for (size_t i = 0; i < manager->consumers.count; i++)
        consumer_destroy(manager->consumers.items[i]);
    catalog_pool_destroy(manager->host.pool);
}

static void tend(Manager *manager)
{
    GbError error;
    bool was_failing = manager->is_failing;
    manager->is_failing = !follow_catalog(manager, &error);
    if (manager->is_failing && !was_failing)
        log_failure(&error, "cannot follow the Kafka sources");
}

void kafka_run_sources(GbGateway *gateway, const char *catalog)
{
    GbCatalogSet managers = {
        .login = catalog, .start = start_manager, .stop = stop_manager, .context = gateway};
    catalog_set_open(&managers);
    const Manager *first = managers.served.items[0].work;

    do {
        GbError reported_below;
        catalog_set_follow(&managers, first->membership, &reported_below);
        for (size_t i = 0; i < managers.served.count; i++)
            tend(managers.served.items[i].work);
    } while (!shutdown_wait(POLL_INTERVAL));

    catalog_set_close(&managers);
}
