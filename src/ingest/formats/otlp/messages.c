#include "ingest/formats/otlp/messages.h"

#define LIST_OF(type) GB_OTLP_MESSAGE, .is_repeated = true, .message = &(type)
#define PAIRS GB_OTLP_ATTRIBUTES, .is_repeated = true, .message = &otlp_key_value
#define ANY_VALUE GB_OTLP_VALUE, .message = &otlp_any_value
#define SCALAR(kind) kind, .message = NULL

#define FOUR_LEVELS(name) name, name "2", name "3", name "4"

static const char *const severities[] = {
    "UNSPECIFIED",       FOUR_LEVELS("TRACE"), FOUR_LEVELS("DEBUG"), FOUR_LEVELS("INFO"),
    FOUR_LEVELS("WARN"), FOUR_LEVELS("ERROR"), FOUR_LEVELS("FATAL"), NULL,
};
static const char *const span_kinds[] = {
    "UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER", NULL,
};
static const char *const status_codes[] = {"UNSET", "OK", "ERROR", NULL};

static const GbOtlpMessage array_value = {{
    [GB_OTLP_LIST_VALUES] = {"values", NULL, ANY_VALUE, .is_repeated = true},
}};

static const GbOtlpMessage key_value_list = {{
    [GB_OTLP_LIST_VALUES] = {"values", NULL, PAIRS},
}};

const GbOtlpMessage otlp_any_value = {{
    [1] = {"stringValue", NULL, SCALAR(GB_OTLP_STRING)},
    [2] = {"boolValue", NULL, SCALAR(GB_OTLP_BOOLEAN)},
    [3] = {"intValue", NULL, SCALAR(GB_OTLP_INTEGER)},
    [4] = {"doubleValue", NULL, SCALAR(GB_OTLP_DOUBLE)},
    [5] = {"arrayValue", NULL, GB_OTLP_INLINED, .message = &array_value},
    [6] = {"kvlistValue", NULL, GB_OTLP_INLINED, .message = &key_value_list},
    [7] = {"bytesValue", NULL, SCALAR(GB_OTLP_BYTES)},
}};

const GbOtlpMessage otlp_key_value = {{
    [GB_OTLP_PAIR_KEY] = {"key", NULL, SCALAR(GB_OTLP_STRING)},
    [GB_OTLP_PAIR_VALUE] = {"value", NULL, ANY_VALUE},
}};

static const GbOtlpMessage entity_reference = {{
    [1] = {"schemaUrl", "schema_url", SCALAR(GB_OTLP_STRING)},
    [2] = {"type", "type", SCALAR(GB_OTLP_STRING)},
    [3] = {"idKeys", "id_keys", GB_OTLP_STRING, .is_repeated = true},
    [4] = {"descriptionKeys", "description_keys", GB_OTLP_STRING, .is_repeated = true},
}};

static const GbOtlpMessage resource = {{
    [GB_OTLP_RESOURCE_ATTRIBUTES] = {"attributes", "resource", PAIRS},
    [2] = {"droppedAttributesCount", "resource_dropped_attributes_count", SCALAR(GB_OTLP_INTEGER)},
    [3] = {"entityRefs", "resource_entity_refs", LIST_OF(entity_reference)},
}};

static const GbOtlpMessage scope = {{
    [1] = {"name", "name", SCALAR(GB_OTLP_STRING)},
    [2] = {"version", "version", SCALAR(GB_OTLP_STRING)},
    [3] = {"attributes", "attributes", PAIRS},
    [4] = {"droppedAttributesCount", "dropped_attributes_count", SCALAR(GB_OTLP_INTEGER)},
}};

const GbOtlpMessage otlp_log_record = {{
    [GB_OTLP_LOG_TIME] = {"timeUnixNano", NULL, SCALAR(GB_OTLP_TIME)},
    [GB_OTLP_LOG_SEVERITY_NUMBER] = {"severityNumber", NULL, GB_OTLP_ENUM, .names = severities},
    [GB_OTLP_LOG_SEVERITY_TEXT] = {"severityText", "severity", SCALAR(GB_OTLP_STRING)},
    [5] = {"body", "message", ANY_VALUE},
    [6] = {"attributes", "attributes", PAIRS},
    [7] = {"droppedAttributesCount", "dropped_attributes_count", SCALAR(GB_OTLP_INTEGER)},
    [8] = {"flags", "flags", SCALAR(GB_OTLP_FLAGS)},
    [9] = {"traceId", "trace_id", SCALAR(GB_OTLP_TRACE_ID)},
    [10] = {"spanId", "span_id", SCALAR(GB_OTLP_SPAN_ID)},
    [GB_OTLP_LOG_OBSERVED_TIME] = {"observedTimeUnixNano", "observed_time_unix_nano",
                                   SCALAR(GB_OTLP_TIME)},
    [12] = {"eventName", "event_name", SCALAR(GB_OTLP_STRING)},
}};

static const GbOtlpMessage span_event = {{
    [1] = {"timeUnixNano", "time_unix_nano", SCALAR(GB_OTLP_TIME)},
    [2] = {"name", "name", SCALAR(GB_OTLP_STRING)},
    [3] = {"attributes", "attributes", PAIRS},
    [4] = {"droppedAttributesCount", "dropped_attributes_count", SCALAR(GB_OTLP_INTEGER)},
}};

static const GbOtlpMessage span_link = {{
    [1] = {"traceId", "trace_id", SCALAR(GB_OTLP_TRACE_ID)},
    [2] = {"spanId", "span_id", SCALAR(GB_OTLP_SPAN_ID)},
    [3] = {"traceState", "trace_state", SCALAR(GB_OTLP_STRING)},
    [4] = {"attributes", "attributes", PAIRS},
    [5] = {"droppedAttributesCount", "dropped_attributes_count", SCALAR(GB_OTLP_INTEGER)},
    [6] = {"flags", "flags", SCALAR(GB_OTLP_FLAGS)},
}};

static const GbOtlpMessage span_status = {{
    [2] = {"message", "message", SCALAR(GB_OTLP_STRING)},
    [GB_OTLP_STATUS_CODE] = {"code", "status", GB_OTLP_ENUM, .names = status_codes},
}};

const GbOtlpMessage otlp_span = {{
    [1] = {"traceId", "trace_id", SCALAR(GB_OTLP_TRACE_ID)},
    [2] = {"spanId", "span_id", SCALAR(GB_OTLP_SPAN_ID)},
    [3] = {"traceState", "trace_state", SCALAR(GB_OTLP_STRING)},
    [4] = {"parentSpanId", "parent_span_id", SCALAR(GB_OTLP_SPAN_ID)},
    [5] = {"name", "name", SCALAR(GB_OTLP_STRING)},
    [6] = {"kind", "kind", GB_OTLP_ENUM, .names = span_kinds},
    [GB_OTLP_SPAN_START_TIME] = {"startTimeUnixNano", NULL, SCALAR(GB_OTLP_TIME)},
    [GB_OTLP_SPAN_END_TIME] = {"endTimeUnixNano", NULL, SCALAR(GB_OTLP_TIME)},
    [9] = {"attributes", "attributes", PAIRS},
    [10] = {"droppedAttributesCount", "dropped_attributes_count", SCALAR(GB_OTLP_INTEGER)},
    [11] = {"events", "events", LIST_OF(span_event)},
    [12] = {"droppedEventsCount", "dropped_events_count", SCALAR(GB_OTLP_INTEGER)},
    [13] = {"links", "links", LIST_OF(span_link)},
    [14] = {"droppedLinksCount", "dropped_links_count", SCALAR(GB_OTLP_INTEGER)},
    [GB_OTLP_SPAN_STATUS] = {"status", "status", GB_OTLP_INLINED, .message = &span_status},
    [16] = {"flags", "flags", SCALAR(GB_OTLP_FLAGS)},
}};

/* The signals' groups differ only in their members. */
#define SCOPE_GROUP(members, type)                                                                 \
    {                                                                                              \
        {                                                                                          \
            [GB_OTLP_GROUP_OWNER] = {"scope", "scope", GB_OTLP_MESSAGE, .message = &scope},        \
            [GB_OTLP_GROUP_MEMBERS] = {members, NULL, LIST_OF(type)},                              \
            [3] = {"schemaUrl", "scope_schema_url", SCALAR(GB_OTLP_STRING)},                       \
        }                                                                                          \
    }

#define RESOURCE_GROUP(members, type)                                                              \
    {                                                                                              \
        {                                                                                          \
            [GB_OTLP_GROUP_OWNER] = {"resource", "resource", GB_OTLP_INLINED,                      \
                                     .message = &resource},                                        \
            [GB_OTLP_GROUP_MEMBERS] = {members, NULL, LIST_OF(type)},                              \
            [3] = {"schemaUrl", "resource_schema_url", SCALAR(GB_OTLP_STRING)},                    \
        }                                                                                          \
    }

static const GbOtlpMessage scope_logs = SCOPE_GROUP("logRecords", otlp_log_record);
static const GbOtlpMessage scope_spans = SCOPE_GROUP("spans", otlp_span);
static const GbOtlpMessage resource_logs = RESOURCE_GROUP("scopeLogs", scope_logs);
static const GbOtlpMessage resource_spans = RESOURCE_GROUP("scopeSpans", scope_spans);

const GbOtlpMessage otlp_requests[GB_OTLP_SIGNAL_COUNT] = {
    [GB_OTLP_LOGS] = {{[GB_OTLP_REQUEST_GROUPS] = {"resourceLogs", NULL, LIST_OF(resource_logs)}}},
    [GB_OTLP_TRACES] = {{[GB_OTLP_REQUEST_GROUPS] = {"resourceSpans", NULL,
                                                     LIST_OF(resource_spans)}}},
};
