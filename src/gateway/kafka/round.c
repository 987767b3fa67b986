#include "gateway/kafka/round.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/failpoint.h"

#define ROUND_BYTES (4 * GB_MIB)
/* What parsing that much takes, with room for one large record more. */
#define ROUND_MEMORY (8 * ROUND_BYTES)
/* How long a record waits for company. It keeps a slow topic from making a batch of each. */
#define ROUND_TIME (200 * GB_MILLISECOND)

void round_start(GbKafkaRound *round, const GbKafkaHost *host, const GbKafkaSource *source,
                 GbKafkaPartitions *partitions)
{
    *round = (GbKafkaRound){
        .host = host,
        .source = source,
        .partitions = partitions,
        .reader = message_reader_create(&source->parsing, &round->chunk),
        .chunk.arena = arena_create(),
    };
}

void round_finish(GbKafkaRound *round)
{
    message_reader_destroy(round->reader);
    arena_destroy(round->chunk.arena);
}

static void clear(GbKafkaRound *round)
{
    arena_reset(round->chunk.arena);
    round->chunk = (GbLoadedChunk){.arena = round->chunk.arena};
    round->rejections = (GbKafkaRejections){0};
    round->bytes = 0;
    round->has_progress = false;
    round->warning = NULL;
}

static int compare_partition(const void *number, const void *partition)
{
    return *(const int32_t *)number - ((const GbKafkaPartition *)partition)->number;
}

static void advance(GbKafkaRound *round, GbKafkaPartition *partition, int64_t offset)
{
    if (offset > partition->next_offset) {
        partition->next_offset = offset;
        round->has_progress = true;
    }
}

static void reject(GbKafkaRound *round, GbKafkaRejection rejection)
{
    rejection.value = arena_copy(round->chunk.arena, rejection.value);
    ARRAY_PUSH(round->chunk.arena, &round->rejections, rejection);
    round->bytes += sizeof(rejection) + strlen(rejection.reason) + rejection.value.length;
}

static void add_record(GbKafkaRound *round, GbKafkaPartition *partition, const GbKafkaItem *item)
{
    int64_t time = item->time ? item->time : round->chunk.ingest_time;
    GbMessageOutcome outcome = message_reader_add(round->reader, item->value, time);
    round->bytes += outcome.bytes;
    partition->event_count += outcome.event_count;
    advance(round, partition, item->offset + 1);

    if (outcome.fault) {
        reject(round, (GbKafkaRejection){item->partition, item->offset, outcome.event_count,
                                         outcome.fault, item->value});
    }

    if (outcome.warnings && !round->warning) {
        round->warning = arena_printf(
            round->chunk.arena, "partition %d, offset %" PRId64 ": %s", item->partition,
            item->offset, parse_warning_text((GbWarning)__builtin_ctz(outcome.warnings)));
    }
}

/* Goes on from the oldest record if Kafka has deleted some that were due. It ends the client. */
static bool skip_deleted(GbKafkaRound *round, GbKafkaClient *client, GbKafkaPartition *partition,
                         GbError *error)
{
    if (!kafka_ask_oldest(client, &(GbKafkaPartitions){.items = partition, .count = 1}, error))
        return false;

    int64_t due = partition->next_offset;
    int64_t oldest = partition->oldest_offset;
    if (due >= oldest) {
        error_set(error, GB_ERROR_INVALID,
                  "partition %d no longer reaches offset %" PRId64
                  ": the topic was truncated or made anew",
                  partition->number, due);
        return error_hint(error, "Drop the source and add it again, with the start that you want.");
    }

    if (due != GB_KAFKA_NO_OFFSET) {
        round->warning = arena_printf(round->chunk.arena,
                                      "Kafka deleted offsets %" PRId64 " to %" PRId64
                                      " of partition %d before they were read",
                                      due, oldest - 1, partition->number);
        reject(round, (GbKafkaRejection){partition->number, due, 0, round->warning, bytes_of("")});
    }
    advance(round, partition, oldest);
    return error_set(error, GB_ERROR_CANCELED, "the offset has jumped");
}

static bool add_item(GbKafkaRound *round, GbKafkaClient *client, const GbKafkaItem *item,
                     GbError *error)
{
    GbKafkaPartition *partition =
        bsearch(&item->partition, round->partitions->items, round->partitions->count,
                sizeof(GbKafkaPartition), compare_partition);
    if (!partition)
        return error_set(error, GB_ERROR_INTERNAL, "partition %d is not ours", item->partition);

    if (item->kind == GB_KAFKA_OUT_OF_RANGE)
        return skip_deleted(round, client, partition, error);
    if (item->kind == GB_KAFKA_END)
        advance(round, partition, item->offset);
    else if (item->offset >= partition->next_offset)
        add_record(round, partition, item);
    return true;
}

static bool add_items(GbKafkaRound *round, GbKafkaClient *client, GbKafkaItem *item, GbError *error)
{
    int64_t deadline = clock_monotonic() + ROUND_TIME;
    while (item->kind != GB_KAFKA_NOTHING) {
        if (!add_item(round, client, item, error))
            return false;

        int64_t left = deadline - clock_monotonic();
        if (round->bytes >= ROUND_BYTES || left <= 0)
            break;
        if (!kafka_next(client, left, item, error))
            return false;
    }
    return true;
}

bool round_read(GbKafkaRound *round, GbKafkaClient *client, GbError *error)
{
    clear(round);
    GbKafkaItem item;
    if (!kafka_next(client, ROUND_TIME, &item, error))
        return false;
    if (item.kind == GB_KAFKA_NOTHING)
        return true;

    GbBudget *memory = &round->host->gateway->work_memory;
    GbHolding held = {.tenant_id = round->source->tenant_id, .has_neighbours = true};
    if (!budget_take(memory, &held, ROUND_MEMORY, 2 * GB_SECOND))
        return error_set(error, GB_ERROR_UNAVAILABLE, "the gateway has no memory for more records");

    round->chunk.ingest_time = clock_now();
    bool was_read = add_items(round, client, &item, error);
    message_reader_flush(round->reader);
    budget_release(memory, &held);
    return was_read;
}

static GbBytes keep_warning(void *context, GbArena *arena, const char *const *warnings,
                            size_t warning_count)
{
    (void)arena;
    GbKafkaRound *round = context;
    if (warning_count > 0 && !round->warning)
        round->warning = arena_strdup(round->chunk.arena, warnings[0]);
    return bytes_of("");
}

static bool move_offsets(void *context, GbCatalog *catalog, int64_t dataset_id, bool *has_moved,
                         GbError *error)
{
    const GbKafkaRound *round = context;

    /* The writer has made the dataset anew, and failing undoes that. */
    if (dataset_id != round->source->dataset_id)
        return error_set(error, GB_ERROR_UNAVAILABLE, "the dataset was dropped a moment ago");

    GbArena *arena = arena_create();
    bool succeeded = catalog_move_kafka_offsets(
        catalog, arena, round->source->id, round->partitions, &round->rejections, has_moved, error);
    arena_destroy(arena);
    return succeeded;
}

bool round_store(GbKafkaRound *round, GbError *error)
{
    GbWriteRequest request = {
        .tenant_id = round->source->tenant_id,
        .dataset = round->source->dataset,
        .ingest_time = round->chunk.ingest_time,
        .batches = round->chunk.batches.items,
        .batch_count = round->chunk.batches.count,
        .make_reply = keep_warning,
        .reply_context = round,
        .move_position = move_offsets,
        .position_context = round,
    };

    /* Not the round's arena, which would grow with every try. */
    GbArena *arena = arena_create();
    GbBytes reply;
    bool was_stored = failpoint("kafka-storing", error) &&
                      writer_commit(round->host->writer, arena, &request, &reply, error);
    arena_destroy(arena);

    for (size_t i = 0; was_stored && i < round->partitions->count; i++) {
        GbKafkaPartition *partition = &round->partitions->items[i];
        partition->stored_offset = partition->next_offset;
        partition->event_count = 0;
    }
    return was_stored;
}
