#include "gateway/kafka/consumer.h"

#include "common/clock.h"
#include "common/log.h"
#include "common/priority.h"

#define REPORT_INTERVAL GB_SECOND
#define RETRY_INTERVAL GB_SECOND
/* How soon new partitions are noticed. */
#define DESCRIBE_INTERVAL (10 * GB_SECOND)

struct GbKafkaConsumer {
    GbArena *arena;
    const GbKafkaHost *host;
    GbKafkaSource source;
    pthread_t thread;
    atomic_bool should_stop;
    atomic_bool has_stopped;
    const char *state; /* as last reported */
};

/* One client's life. */
typedef struct {
    GbKafkaConsumer *consumer;
    GbArena *arena;
    GbArena *scratch;
    GbKafkaClient *client;
    size_t partition_count; /* of the whole topic; 0 until it has been described */
    GbKafkaPartitions partitions;
    GbKafkaRound round;
    int64_t describe_at;
    int64_t report_at;
    GbError outage; /* why the topic could not be described, the last time */
} Run;

static void rest(const GbKafkaConsumer *consumer, int64_t duration)
{
    int64_t deadline = clock_monotonic() + duration;
    while (!consumer->should_stop && clock_monotonic() < deadline)
        clock_sleep(50 * GB_MILLISECOND);
}

static void log_change(GbKafkaConsumer *consumer, const char *state, const GbError *fault)
{
    if (strcmp(state, consumer->state) == 0)
        return;

    const GbKafkaSource *source = &consumer->source;
    consumer->state = state;
    if (fault)
        log_failure(fault, "Kafka source %s of \"%s\" is %s", source->name, source->dataset, state);
    else
        log_info("Kafka source %s of \"%s\" is %s", source->name, source->dataset, state);
}

/* A report that fails is soon followed by another. */
static void report(Run *run, const char *state, const GbError *fault)
{
    GbKafkaConsumer *consumer = run->consumer;
    log_change(consumer, state, fault);

    GbKafkaReport news = {.state = state, .warning = run->round.warning};
    if (fault) {
        news.error = arena_printf(run->scratch, "%s%s%s", fault->message,
                                  fault->hint[0] ? ". " : "", fault->hint);
    }

    GbError ignored;
    GbCatalog *catalog = catalog_pool_take(consumer->host->pool);
    catalog_report_kafka_source(catalog, run->scratch, &consumer->source, &news, &run->partitions,
                                &ignored);
    catalog_pool_give_back(consumer->host->pool, catalog);

    run->report_at = clock_monotonic() + REPORT_INTERVAL;
    arena_reset(run->scratch);
}

static bool open_client(Run *run, GbError *error)
{
    GbKafkaConsumer *consumer = run->consumer;
    GbKafkaSettings settings = {0};
    GbCatalog *catalog = catalog_pool_take(consumer->host->pool);
    bool is_known =
        catalog_kafka_settings(catalog, run->arena, consumer->source.id, &settings, error);
    catalog_pool_give_back(consumer->host->pool, catalog);

    run->client = is_known ? kafka_open(&settings, consumer->source.topic, error) : NULL;
    return run->client;
}

static bool take_share(Run *run, const char *cluster_id, GbError *error)
{
    GbKafkaConsumer *consumer = run->consumer;
    GbKafkaSource *source = &consumer->source;
    GbKafkaPartitions all = {0};
    for (size_t i = 0; i < run->partition_count; i++) {
        GbKafkaPartition partition = {
            .number = (int32_t)i,
            .oldest_offset = GB_KAFKA_NO_OFFSET,
            .end_offset = GB_KAFKA_NO_OFFSET,
        };
        ARRAY_PUSH(run->arena, &all, partition);
    }

    /* The oldest only make the lag known sooner, so a leaderless partition holds up no other. */
    if (!source->starts_at_end)
        kafka_ask_oldest(run->client, &all, error);
    else if (!kafka_ask_ends(run->client, &all, error))
        return false;

    GbCatalog *catalog = catalog_pool_take(consumer->host->pool);
    bool is_open =
        catalog_open_kafka_partitions(catalog, run->arena, source, cluster_id, &all, error);
    catalog_pool_give_back(consumer->host->pool, catalog);
    if (!is_open)
        return false;
    source->starts_at_end = false;

    /* Adding the id spreads topics of one partition over the gateways too. */
    for (size_t i = 0; i < all.count; i++) {
        if ((source->id + all.items[i].number) % source->gateway_count == source->gateway_rank)
            ARRAY_PUSH(run->arena, &run->partitions, all.items[i]);
    }
    return kafka_assign(run->client, &run->partitions, error);
}

/* An outage is no failure here, as the client keeps its place and connects again by itself. */
static bool watch_topic(Run *run, GbError *error)
{
    int64_t now = clock_monotonic();
    if (kafka_is_troubled(run->client) || run->outage.kind != GB_OK)
        run->describe_at = GB_MIN(run->describe_at, run->report_at);
    if (now < run->describe_at)
        return true;

    size_t count = 0;
    const char *cluster_id = NULL;
    run->describe_at = now + DESCRIBE_INTERVAL;
    run->outage.kind = GB_OK;
    if (!kafka_describe(run->client, run->scratch, &count, &cluster_id, &run->outage) ||
        count == run->partition_count)
        return true;
    if (run->partition_count > 0)
        return error_set(error, GB_ERROR_CANCELED, "the topic's partitions have changed");

    run->partition_count = count;
    return take_share(run, cluster_id, error);
}

/* While the hot tail is full or the catalog is down, it reads no further. */
static bool store_round(Run *run, GbError *error)
{
    while (!round_store(&run->round, error)) {
        if (error->kind == GB_ERROR_CONFLICT || run->consumer->should_stop)
            error->kind = GB_ERROR_CANCELED;
        if (error->kind != GB_ERROR_UNAVAILABLE)
            return false;

        /* No fetch tells the ends now, and a growing lag is what shows the trouble. */
        GbError ignored;
        kafka_ask_ends(run->client, &run->partitions, &ignored);
        report(run, "blocked", error);
        rest(run->consumer, RETRY_INTERVAL);
    }

    kafka_show_offsets(run->client, &run->partitions);
    return true;
}

static bool consume_round(Run *run, GbError *error)
{
    GbKafkaRound *round = &run->round;
    bool was_read = round_read(round, run->client, error);
    kafka_recall_ends(run->client, &run->partitions);

    GbError store_error;
    if (round->has_progress && !store_round(run, &store_error)) {
        *error = store_error;
        return false;
    }

    bool is_due = round->warning || (was_read && clock_monotonic() >= run->report_at);
    if (is_due && run->outage.kind != GB_OK)
        report(run, "failing", &run->outage);
    else if (is_due)
        report(run, "running", NULL);
    return was_read;
}

/* Returns whether it ended in a fault, rather than to start afresh or to stop. */
static bool run_client(GbKafkaConsumer *consumer)
{
    Run run = {.consumer = consumer, .arena = arena_create(), .scratch = arena_create()};
    round_start(&run.round, consumer->host, &consumer->source, &run.partitions);

    GbError error;
    bool is_well =
        parse_options_check(&consumer->source.parsing, &error) && open_client(&run, &error);
    while (is_well && !consumer->should_stop)
        is_well = watch_topic(&run, &error) && consume_round(&run, &error);

    bool has_failed = !is_well && error.kind != GB_ERROR_CANCELED;
    if (has_failed)
        report(&run, "failing", &error);

    kafka_close(run.client);
    round_finish(&run.round);
    arena_destroy(run.scratch);
    arena_destroy(run.arena);
    return has_failed;
}

static void *run_consumer(void *context)
{
    GbKafkaConsumer *consumer = context;
    priority_lower();
    while (!consumer->should_stop)
        rest(consumer, run_client(consumer) ? RETRY_INTERVAL : RETRY_INTERVAL / 10);

    consumer->has_stopped = true;
    return NULL;
}

GbKafkaConsumer *consumer_start(const GbKafkaHost *host, const GbKafkaSource *source,
                                GbError *error)
{
    GbArena *arena = arena_create();
    GbKafkaConsumer *consumer = ARENA_NEW(arena, GbKafkaConsumer);
    *consumer =
        (GbKafkaConsumer){.arena = arena, .host = host, .source = *source, .state = "waiting"};

    GbKafkaSource *copy = &consumer->source;
    copy->parsing.limits = host->gateway->limits;
    const char **strings[] = {
        &copy->dataset,
        &copy->name,
        &copy->topic,
        &copy->parsing.time_field,
        &copy->parsing.time_format,
        &copy->parsing.time_zone,
    };
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = *strings[i] ? arena_strdup(arena, *strings[i]) : NULL;

    if (pthread_create(&consumer->thread, NULL, run_consumer, consumer) == 0)
        return consumer;

    arena_destroy(arena);
    error_fill(error, GB_ERROR_UNAVAILABLE, "cannot start a thread");
    return NULL;
}

const GbKafkaSource *consumer_source(const GbKafkaConsumer *consumer)
{
    return &consumer->source;
}

void consumer_stop(GbKafkaConsumer *consumer)
{
    consumer->should_stop = true;
}

bool consumer_has_stopped(const GbKafkaConsumer *consumer)
{
    return consumer->has_stopped;
}

void consumer_destroy(GbKafkaConsumer *consumer)
{
    pthread_join(consumer->thread, NULL);
    arena_destroy(consumer->arena);
}
