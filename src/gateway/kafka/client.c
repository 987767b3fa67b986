#include "gateway/kafka/client.h"

#include <librdkafka/rdkafka.h>

#include "common/clock.h"

enum {
    REQUEST_PATIENCE_MS = 2000,
    REASON_SIZE = 400,
};

struct GbKafkaClient {
    GbArena *arena;
    const char *topic;
    rd_kafka_t *handle;
    rd_kafka_topic_t *topic_handle;
    rd_kafka_message_t *message;
    GbError trouble; /* the latest failure of a connection */
};

static const GbKafkaSetting fixed_settings[] = {
    /* The catalog's offsets rule, so the client must never jump to others by itself. */
    {"auto.offset.reset", "error"},
    {"enable.auto.offset.store", "false"},
    {"auto.commit.interval.ms", "2000"},
    /* Moves an offset past the markers of transactions, which are no records. */
    {"enable.partition.eof", "true"},
    {"check.crcs", "true"},
    /* These bound what is fetched ahead. A larger record still comes, on its own. */
    {"queued.max.messages.kbytes", "16384"},
    {"fetch.max.bytes", "4194304"},
    {"fetch.queue.backoff.ms", "20"},
    /* Other requests to a broker wait behind an idle fetch. */
    {"fetch.wait.max.ms", "200"},
    {"socket.keepalive.enable", "true"},
    {"reconnect.backoff.max.ms", "2000"},
    {"log.connection.close", "false"},
    {"enable.metrics.push", "false"},
};

static void note_trouble(rd_kafka_t *handle, int code, const char *reason, void *context)
{
    (void)handle;
    GbKafkaClient *client = context;

    /* That one only follows others that tell why. */
    if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
        error_fill(&client->trouble, GB_ERROR_UNAVAILABLE, "%s", reason);
}

static bool configure(rd_kafka_conf_t *configuration, const GbKafkaSetting *settings, size_t count,
                      char *reason)
{
    for (size_t i = 0; i < count; i++) {
        if (rd_kafka_conf_set(configuration, settings[i].name, settings[i].value, reason,
                              REASON_SIZE) != RD_KAFKA_CONF_OK)
            return false;
    }
    return true;
}

GbKafkaClient *kafka_open(const GbKafkaSettings *settings, const char *topic, GbError *error)
{
    GbArena *arena = arena_create();
    GbKafkaClient *client = ARENA_NEW(arena, GbKafkaClient);
    client->arena = arena;
    client->topic = topic;

    rd_kafka_conf_t *configuration = rd_kafka_conf_new();
    rd_kafka_conf_set_opaque(configuration, client);
    rd_kafka_conf_set_error_cb(configuration, note_trouble);
    rd_kafka_conf_set_log_cb(configuration, NULL);

    char reason[REASON_SIZE];
    if (configure(configuration, settings->items, settings->count, reason) &&
        configure(configuration, fixed_settings, COUNT_OF(fixed_settings), reason))
        client->handle = rd_kafka_new(RD_KAFKA_CONSUMER, configuration, reason, sizeof(reason));

    if (!client->handle) {
        error_fill(error, GB_ERROR_INVALID, "the settings are wrong: %s", reason);
        rd_kafka_conf_destroy(configuration);
        arena_destroy(arena);
        return NULL;
    }
    client->topic_handle = rd_kafka_topic_new(client->handle, topic, NULL);
    return client;
}

static void release_message(GbKafkaClient *client)
{
    if (client->message)
        rd_kafka_message_destroy(client->message);
    client->message = NULL;
}

void kafka_close(GbKafkaClient *client)
{
    if (!client)
        return;

    release_message(client);
    rd_kafka_topic_destroy(client->topic_handle);
    rd_kafka_destroy_flags(client->handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    arena_destroy(client->arena);
}

bool kafka_is_troubled(GbKafkaClient *client)
{
    rd_kafka_poll(client->handle, 0);
    return client->trouble.kind != GB_OK;
}

/* A request that fails says little more than that it timed out. The connection tells why. */
static bool check_request(GbKafkaClient *client, rd_kafka_resp_err_t code, GbError *error)
{
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR)
        return true;

    const char *reason =
        kafka_is_troubled(client) ? client->trouble.message : rd_kafka_err2str(code);
    return error_set(error, GB_ERROR_UNAVAILABLE, "cannot reach Kafka: %s", reason);
}

bool kafka_describe(GbKafkaClient *client, GbArena *arena, size_t *partition_count,
                    const char **cluster_id, GbError *error)
{
    const rd_kafka_metadata_t *metadata = NULL;
    if (!check_request(client,
                       rd_kafka_metadata(client->handle, false, client->topic_handle, &metadata,
                                         REQUEST_PATIENCE_MS),
                       error))
        return false;

    rd_kafka_resp_err_t code =
        metadata->topic_cnt ? metadata->topics->err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    *partition_count = code ? 0 : (size_t)metadata->topics->partition_cnt;
    rd_kafka_metadata_destroy(metadata);
    if (code)
        return error_set(error, GB_ERROR_UNAVAILABLE, "topic \"%s\": %s", client->topic,
                         rd_kafka_err2str(code));

    char *id = rd_kafka_clusterid(client->handle, 0);
    *cluster_id = id ? arena_strdup(arena, id) : NULL;
    rd_kafka_mem_free(client->handle, id);

    rd_kafka_poll(client->handle, 0);
    client->trouble.kind = GB_OK;
    return true;
}

/* Each at its stored offset. */
static rd_kafka_topic_partition_list_t *list_partitions(const GbKafkaClient *client,
                                                        const GbKafkaPartitions *partitions)
{
    rd_kafka_topic_partition_list_t *list =
        rd_kafka_topic_partition_list_new((int)partitions->count);
    for (size_t i = 0; i < partitions->count; i++) {
        const GbKafkaPartition *partition = &partitions->items[i];
        rd_kafka_topic_partition_list_add(list, client->topic, partition->number)->offset =
            partition->stored_offset == GB_KAFKA_NO_OFFSET ? RD_KAFKA_OFFSET_BEGINNING
                                                           : partition->stored_offset;
    }
    return list;
}

bool kafka_assign(GbKafkaClient *client, const GbKafkaPartitions *partitions, GbError *error)
{
    rd_kafka_topic_partition_list_t *list = list_partitions(client, partitions);
    rd_kafka_resp_err_t code = rd_kafka_assign(client->handle, list);
    rd_kafka_topic_partition_list_destroy(list);
    return check_request(client, code, error);
}

static int64_t record_time(const rd_kafka_message_t *message)
{
    /* The producer chooses it, so it may lie past the year 9999. */
    const int64_t latest = date_to_days((GbDate){10000, 1, 1}) * (GB_DAY / GB_MILLISECOND);
    int64_t milliseconds = rd_kafka_message_timestamp(message, NULL);
    return milliseconds > 0 && milliseconds < latest ? milliseconds * GB_MILLISECOND : 0;
}

bool kafka_next(GbKafkaClient *client, int64_t patience, GbKafkaItem *item, GbError *error)
{
    release_message(client);
    rd_kafka_message_t *message = client->message =
        rd_kafka_consumer_poll(client->handle, (int)(patience / GB_MILLISECOND));
    *item = (GbKafkaItem){.kind = GB_KAFKA_NOTHING};
    if (!message)
        return true;

    item->partition = message->partition;
    item->offset = message->offset;
    switch (message->err) {
    case RD_KAFKA_RESP_ERR_NO_ERROR:
        item->kind = GB_KAFKA_RECORD;
        item->time = record_time(message);
        item->value = message->len ? (GbBytes){message->payload, message->len} : bytes_of("");
        return true;
    case RD_KAFKA_RESP_ERR__PARTITION_EOF:
        item->kind = GB_KAFKA_END;
        return true;
    case RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET:
        item->kind = GB_KAFKA_OUT_OF_RANGE;
        return true;
    case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
        /* The group is only for show. */
        return true;
    default:
        return error_set(error, GB_ERROR_UNAVAILABLE, "cannot read from Kafka: %s",
                         rd_kafka_message_errstr(message));
    }
}

/* `bound` is RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END. */
static bool ask_offsets(GbKafkaClient *client, GbKafkaPartitions *partitions, int64_t bound,
                        GbError *error)
{
    rd_kafka_topic_partition_list_t *list = list_partitions(client, partitions);
    for (int i = 0; i < list->cnt; i++)
        list->elems[i].offset = bound;

    rd_kafka_resp_err_t code =
        rd_kafka_offsets_for_times(client->handle, list, REQUEST_PATIENCE_MS);
    for (int i = 0; !code && i < list->cnt; i++)
        code = list->elems[i].err;

    for (size_t i = 0; !code && i < partitions->count; i++) {
        GbKafkaPartition *partition = &partitions->items[i];
        if (bound == RD_KAFKA_OFFSET_END)
            partition->end_offset = list->elems[i].offset;
        else
            partition->oldest_offset = list->elems[i].offset;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return check_request(client, code, error);
}

bool kafka_ask_oldest(GbKafkaClient *client, GbKafkaPartitions *partitions, GbError *error)
{
    return ask_offsets(client, partitions, RD_KAFKA_OFFSET_BEGINNING, error);
}

bool kafka_ask_ends(GbKafkaClient *client, GbKafkaPartitions *partitions, GbError *error)
{
    return ask_offsets(client, partitions, RD_KAFKA_OFFSET_END, error);
}

void kafka_recall_ends(GbKafkaClient *client, GbKafkaPartitions *partitions)
{
    for (size_t i = 0; i < partitions->count; i++) {
        GbKafkaPartition *partition = &partitions->items[i];
        int64_t start = GB_KAFKA_NO_OFFSET;
        int64_t end = GB_KAFKA_NO_OFFSET;
        rd_kafka_get_watermark_offsets(client->handle, client->topic, partition->number, &start,
                                       &end);
        partition->end_offset = GB_MAX(partition->end_offset, end);
    }
}

void kafka_show_offsets(GbKafkaClient *client, const GbKafkaPartitions *partitions)
{
    rd_kafka_topic_partition_list_t *list = list_partitions(client, partitions);
    rd_kafka_offsets_store(client->handle, list);
    rd_kafka_topic_partition_list_destroy(list);
}
