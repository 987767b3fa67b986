#include "ingest/formats/otlp/mapping.h"

#include "common/json_text.h"
#include "event/datetime.h"
#include "event/number.h"

enum {
    NANOSECONDS_A_MICROSECOND = 1000,
    MILLISECOND_DIGITS = 6, /* of a time in nanoseconds */
    STATUS_ERROR = 2,
};

#define COMMON_COLUMNS                                                                             \
    {"/service_name", GB_KIND_STRING}, {"/severity", GB_KIND_STRING},                              \
        {"/message", GB_KIND_STRING}, {"/trace_id", GB_KIND_STRING}, {"/span_id", GB_KIND_STRING}, \
        {"/attributes", GB_KIND_OBJECT},                                                           \
    {                                                                                              \
        "/resource", GB_KIND_OBJECT                                                                \
    }

const GbExpectedColumn *otlp_columns(GbOtlpSignal signal)
{
    static const GbExpectedColumn of_logs[] = {COMMON_COLUMNS, {0}};
    static const GbExpectedColumn of_traces[] = {
        COMMON_COLUMNS,
        {"/parent_span_id", GB_KIND_STRING},
        {"/name", GB_KIND_STRING},
        {"/kind", GB_KIND_STRING},
        {"/status", GB_KIND_STRING},
        {"/duration_ms", GB_KIND_FRACTION},
        {0},
    };
    return signal == GB_OTLP_LOGS ? of_logs : of_traces;
}

/* The AnyValue of the last attribute with this key; empty if there is none. */
static GbBytes find_attribute(GbOtlpRenderer *renderer, const GbOtlpParts *resource,
                              const char *key)
{
    GbBytes value = {0};
    GbCursor cursor = cursor_over(resource->fields[GB_OTLP_RESOURCE_ATTRIBUTES].bytes);
    for (GbWireField field; wire_take_field(&cursor, &field);) {
        if (field.number != GB_OTLP_RESOURCE_ATTRIBUTES)
            continue;

        GbOtlpParts pair;
        otlp_take_apart(renderer, &otlp_key_value, field.bytes, &pair);
        if (bytes_equal(pair.fields[GB_OTLP_PAIR_KEY].bytes, bytes_of(key)))
            value = pair.fields[GB_OTLP_PAIR_VALUE].bytes;
    }
    return value;
}

static void take_field_apart(GbOtlpRenderer *renderer, const GbOtlpParts *outer, size_t number,
                             GbOtlpParts *inner)
{
    otlp_take_apart(renderer, outer->message->fields[number].message, outer->fields[number].bytes,
                    inner);
}

void otlp_map_resource(GbOtlpRenderer *renderer, const GbOtlpParts *group)
{
    GbOtlpParts resource;
    take_field_apart(renderer, group, GB_OTLP_GROUP_OWNER, &resource);
    otlp_render_member(renderer, "service_name", &otlp_key_value.fields[GB_OTLP_PAIR_VALUE], 0,
                       find_attribute(renderer, &resource, "service.name"));
    otlp_render_members(renderer, group);
}

static void map_timestamp(GbBuffer *out, uint64_t nanoseconds)
{
    GbDateTime datetime = {
        .time = (int64_t)(nanoseconds / NANOSECONDS_A_MICROSECOND),
        .nanoseconds = nanoseconds % NANOSECONDS_A_MICROSECOND,
        .fraction_digits = GB_NANOSECOND_DIGITS,
        .zone.form = GB_ZONE_FORM_NAME,
    };
    char room[GB_DATETIME_TEXT_SIZE];
    otlp_render_name(out, "timestamp");
    buffer_put_u8(out, '"');
    buffer_append_bytes(out, datetime_format(room, &datetime));
    buffer_append(out, "\",", 2);
}

static void map_severity(GbOtlpRenderer *renderer, const GbOtlpParts *log)
{
    static const GbOtlpField as_integer = {.kind = GB_OTLP_INTEGER};
    uint64_t number = log->fields[GB_OTLP_LOG_SEVERITY_NUMBER].integer;

    otlp_render_member(renderer, "severity_number", &as_integer, number, (GbBytes){0});
    if (log->fields[GB_OTLP_LOG_SEVERITY_TEXT].bytes.length == 0)
        otlp_render_member(renderer, "severity",
                           &otlp_log_record.fields[GB_OTLP_LOG_SEVERITY_NUMBER], number,
                           (GbBytes){0});
}

/* Exact, so that the end follows from it. A span whose clock went back has a negative one. */
static void map_duration(GbBuffer *out, uint64_t start, uint64_t end)
{
    char room[GB_NUMBER_TEXT_SIZE];
    GbBytes text = number_format(room, (int64_t)(end - start), MILLISECOND_DIGITS);
    while (text.data[text.length - 1] == '0' && text.data[text.length - 2] != '.')
        text.length--;

    otlp_render_name(out, "duration_ms");
    buffer_append_bytes(out, text);
    buffer_put_u8(out, ',');
}

static void map_span_outcome(GbOtlpRenderer *renderer, const GbOtlpParts *span)
{
    uint64_t start = span->fields[GB_OTLP_SPAN_START_TIME].integer;
    uint64_t end = span->fields[GB_OTLP_SPAN_END_TIME].integer;
    if (start && end)
        map_duration(renderer->out, start, end);

    GbOtlpParts status;
    take_field_apart(renderer, span, GB_OTLP_SPAN_STATUS, &status);
    if (status.fields[GB_OTLP_STATUS_CODE].integer == STATUS_ERROR)
        buffer_append_string(renderer->out, "\"severity\":\"ERROR\",");
}

bool otlp_map_record(GbOtlpRenderer *renderer, GbOtlpSignal signal, GbBytes record,
                     GbBytes inherited, int64_t *time)
{
    bool is_log = signal == GB_OTLP_LOGS;
    GbOtlpParts parts;
    otlp_take_apart(renderer, is_log ? &otlp_log_record : &otlp_span, record, &parts);

    uint64_t best = parts.fields[is_log ? GB_OTLP_LOG_TIME : GB_OTLP_SPAN_START_TIME].integer;
    uint64_t second =
        parts.fields[is_log ? GB_OTLP_LOG_OBSERVED_TIME : GB_OTLP_SPAN_END_TIME].integer;
    uint64_t nanoseconds = best ? best : second;

    buffer_put_u8(renderer->out, '{');
    if (nanoseconds)
        map_timestamp(renderer->out, nanoseconds);
    buffer_append_bytes(renderer->out, inherited);
    if (is_log)
        map_severity(renderer, &parts);
    else
        map_span_outcome(renderer, &parts);
    otlp_render_members(renderer, &parts);
    otlp_render_close(renderer->out, '}');

    *time = (int64_t)(nanoseconds / NANOSECONDS_A_MICROSECOND);
    return nanoseconds != 0;
}
