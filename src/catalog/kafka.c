#include "catalog/kafka.h"

/* For text from outside, which need not be UTF-8. */
static GbParam param_foreign_text(const char *text)
{
    return text ? param_bytea(text, strlen(text)) : (GbParam){0};
}

bool catalog_set_kafka_source(GbCatalog *catalog, const char *dataset, const char *name,
                              GbBytes changes, GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.set_kafka_source($1, $2, $3::jsonb)",
                           PARAMS(param_string(dataset), param_string(name), param_text(changes)),
                           error);
}

bool catalog_drop_kafka_source(GbCatalog *catalog, const char *dataset, const char *name,
                               GbError *error)
{
    return catalog_execute(catalog, "SELECT gobble.drop_kafka_source($1, $2)",
                           PARAMS(param_string(dataset), param_string(name)), error);
}

bool catalog_join_kafka_gateways(GbCatalog *catalog, GbArena *arena, GbKafkaSources *sources,
                                 GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.join_kafka_gateways()", NO_PARAMS,
                       &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbKafkaSource source = {
            .id = result_integer(&result, row, 0),
            .version = (int32_t)result_integer(&result, row, 1),
            .gateway_rank = (int32_t)result_integer(&result, row, 2),
            .gateway_count = (int32_t)result_integer(&result, row, 3),
            .tenant_id = result_integer(&result, row, 4),
            .dataset_id = result_integer(&result, row, 5),
            .dataset = result_string(&result, row, 6),
            .name = result_string(&result, row, 7),
            .topic = result_string(&result, row, 8),
            .starts_at_end = result_integer(&result, row, 9),
            .parsing.time_field = result_string(&result, row, 10),
            .parsing.time_format = result_string(&result, row, 11),
            .parsing.time_zone = result_string(&result, row, 12),
        };
        ARRAY_PUSH(arena, sources, source);
    }
    return true;
}

bool catalog_kafka_settings(GbCatalog *catalog, GbArena *arena, int64_t source_id,
                            GbKafkaSettings *settings, GbError *error)
{
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.kafka_client_settings($1)",
                       PARAMS(param_bigint(source_id)), &result, error))
        return false;

    for (size_t row = 0; row < result.row_count; row++) {
        GbKafkaSetting setting = {result_string(&result, row, 0), result_string(&result, row, 1)};
        ARRAY_PUSH(arena, settings, setting);
    }
    return result.row_count > 0 || error_set(error, GB_ERROR_CANCELED, "the source was dropped");
}

bool catalog_open_kafka_partitions(GbCatalog *catalog, GbArena *arena, const GbKafkaSource *source,
                                   const char *cluster_id, GbKafkaPartitions *partitions,
                                   GbError *error)
{
    GbParamArray starts = param_array_start(arena, GB_SQL_BIGINT);
    for (size_t i = 0; i < partitions->count; i++) {
        const GbKafkaPartition *partition = &partitions->items[i];
        param_array_add(&starts, param_bigint(source->starts_at_end ? partition->end_offset
                                                                    : partition->oldest_offset));
    }

    GbParams params = PARAMS(param_bigint(source->id), param_foreign_text(cluster_id),
                             param_integer((int32_t)partitions->count), param_array(&starts));
    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT * FROM gobble.open_kafka_partitions($1, $2, $3, $4)",
                       params, &result, error))
        return false;
    if (result.row_count != partitions->count)
        return error_set(error, GB_ERROR_CANCELED, "the source was dropped");

    for (size_t row = 0; row < result.row_count; row++) {
        GbKafkaPartition *partition = &partitions->items[result_integer(&result, row, 0)];
        partition->stored_offset = result_integer(&result, row, 1);
        partition->next_offset = partition->stored_offset;
    }
    return true;
}

static bool keep_rejections(GbCatalog *catalog, GbArena *arena, int64_t source_id,
                            const GbKafkaRejections *rejections, GbError *error)
{
    GbParamArray partitions = param_array_start(arena, GB_SQL_INTEGER);
    GbParamArray offsets = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray counts = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray reasons = param_array_start(arena, GB_SQL_BYTEA);
    GbParamArray values = param_array_start(arena, GB_SQL_BYTEA);
    for (size_t i = 0; i < rejections->count; i++) {
        const GbKafkaRejection *rejection = &rejections->items[i];
        param_array_add(&partitions, param_integer(rejection->partition));
        param_array_add(&offsets, param_bigint(rejection->offset));
        param_array_add(&counts, param_bigint(rejection->event_count));
        param_array_add(&reasons, param_foreign_text(rejection->reason));
        param_array_add(&values, param_bytea(rejection->value.data, rejection->value.length));
    }

    return catalog_execute(catalog, "SELECT gobble.keep_kafka_rejections($1, $2, $3, $4, $5, $6)",
                           PARAMS(param_bigint(source_id), param_array(&partitions),
                                  param_array(&offsets), param_array(&counts),
                                  param_array(&reasons), param_array(&values)),
                           error);
}

bool catalog_move_kafka_offsets(GbCatalog *catalog, GbArena *arena, int64_t source_id,
                                const GbKafkaPartitions *partitions,
                                const GbKafkaRejections *rejections, bool *has_moved,
                                GbError *error)
{
    GbParamArray numbers = param_array_start(arena, GB_SQL_INTEGER);
    GbParamArray starts = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray ends = param_array_start(arena, GB_SQL_BIGINT);
    GbParamArray counts = param_array_start(arena, GB_SQL_BIGINT);
    for (size_t i = 0; i < partitions->count; i++) {
        const GbKafkaPartition *partition = &partitions->items[i];
        if (partition->next_offset == partition->stored_offset)
            continue;

        param_array_add(&numbers, param_integer(partition->number));
        param_array_add(&starts, param_bigint(partition->stored_offset));
        param_array_add(&ends, param_bigint(partition->next_offset));
        param_array_add(&counts, param_bigint(partition->event_count));
    }

    GbResult result;
    if (!catalog_query(catalog, arena, "SELECT gobble.move_kafka_offsets($1, $2, $3, $4, $5)",
                       PARAMS(param_bigint(source_id), param_array(&numbers), param_array(&starts),
                              param_array(&ends), param_array(&counts)),
                       &result, error))
        return false;

    *has_moved = result_integer(&result, 0, 0);
    return !*has_moved || rejections->count == 0 ||
           keep_rejections(catalog, arena, source_id, rejections, error);
}

bool catalog_report_kafka_source(GbCatalog *catalog, GbArena *arena, const GbKafkaSource *source,
                                 const GbKafkaReport *report, const GbKafkaPartitions *partitions,
                                 GbError *error)
{
    GbParamArray numbers = param_array_start(arena, GB_SQL_INTEGER);
    GbParamArray ends = param_array_start(arena, GB_SQL_BIGINT);
    for (size_t i = 0; i < partitions->count; i++) {
        param_array_add(&numbers, param_integer(partitions->items[i].number));
        param_array_add(&ends, param_bigint(partitions->items[i].end_offset));
    }

    return catalog_execute(
        catalog, "SELECT gobble.report_kafka_source($1, $2, $3, $4, $5, $6, $7, $8)",
        PARAMS(param_bigint(source->id), param_integer(source->version),
               param_integer(source->gateway_rank), param_string(report->state),
               param_foreign_text(report->error), param_foreign_text(report->warning),
               param_array(&numbers), param_array(&ends)),
        error);
}
