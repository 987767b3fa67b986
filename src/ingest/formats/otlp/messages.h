/*
 * OTLP's messages as tables: each field's number, its name in OTLP's JSON, its kind, and the name
 * that it gets in an event. Both encodings are read by these, so a new field is one line.
 */
#pragma once

#include "ingest/formats/otlp/wire.h"

typedef enum {
    GB_OTLP_UNKNOWN,
    GB_OTLP_STRING,
    GB_OTLP_BYTES,
    GB_OTLP_TRACE_ID,
    GB_OTLP_SPAN_ID,
    GB_OTLP_BOOLEAN,
    GB_OTLP_INTEGER,
    GB_OTLP_ENUM,
    GB_OTLP_FLAGS,
    GB_OTLP_TIME, /* nanoseconds since 1970 */
    GB_OTLP_DOUBLE,
    GB_OTLP_MESSAGE,    /* becomes an object */
    GB_OTLP_INLINED,    /* a message whose fields go beside its neighbours */
    GB_OTLP_VALUE,      /* AnyValue, which becomes the JSON value that it stands for */
    GB_OTLP_ATTRIBUTES, /* KeyValues, which together become one object */
} GbOtlpKind;

typedef struct GbOtlpMessage GbOtlpMessage;

typedef struct {
    const char *json_name;
    const char *event_name; /* NULL if the mapping gives it a place of its own */
    GbOtlpKind kind;
    bool is_repeated;
    const GbOtlpMessage *message;
    const char *const *names; /* of an enum's values, ending with NULL */
} GbOtlpField;

enum {
    GB_OTLP_FIELD_LIMIT = 17, /* above every field's number */
};

struct GbOtlpMessage {
    GbOtlpField fields[GB_OTLP_FIELD_LIMIT]; /* by number */
};

/* The numbers of the fields that the mapping treats specially. */
enum {
    GB_OTLP_REQUEST_GROUPS = 1,
    /* A group is a resource with its scopes' groups, or a scope with its records. */
    GB_OTLP_GROUP_OWNER = 1,
    GB_OTLP_GROUP_MEMBERS = 2,
    GB_OTLP_GROUP_SCHEMA_URL = 3,
    GB_OTLP_RESOURCE_ATTRIBUTES = 1,
    GB_OTLP_PAIR_KEY = 1,
    GB_OTLP_PAIR_VALUE = 2,
    GB_OTLP_LIST_VALUES = 1,
    GB_OTLP_LOG_TIME = 1,
    GB_OTLP_LOG_SEVERITY_NUMBER = 2,
    GB_OTLP_LOG_SEVERITY_TEXT = 3,
    GB_OTLP_LOG_OBSERVED_TIME = 11,
    GB_OTLP_SPAN_START_TIME = 7,
    GB_OTLP_SPAN_END_TIME = 8,
    GB_OTLP_SPAN_STATUS = 15,
    GB_OTLP_STATUS_CODE = 3,
};

typedef enum {
    GB_OTLP_LOGS,
    GB_OTLP_TRACES,
    GB_OTLP_SIGNAL_COUNT,
} GbOtlpSignal;

extern const GbOtlpMessage otlp_requests[GB_OTLP_SIGNAL_COUNT];
extern const GbOtlpMessage otlp_log_record;
extern const GbOtlpMessage otlp_span;
extern const GbOtlpMessage otlp_any_value;
extern const GbOtlpMessage otlp_key_value;

static inline GbWireType otlp_wire_type(GbOtlpKind kind)
{
    switch (kind) {
    case GB_OTLP_BOOLEAN:
    case GB_OTLP_INTEGER:
    case GB_OTLP_ENUM:
        return GB_WIRE_VARINT;
    case GB_OTLP_FLAGS:
        return GB_WIRE_FIXED32;
    case GB_OTLP_TIME:
    case GB_OTLP_DOUBLE:
        return GB_WIRE_FIXED64;
    default:
        return GB_WIRE_SIZED;
    }
}

/* As wire_take_field, but passes over unknown fields, and fails on one of the wrong type. */
static inline bool otlp_take_field(GbCursor *cursor, const GbOtlpMessage *message,
                                   GbWireField *field)
{
    while (wire_take_field(cursor, field)) {
        if (field->number >= GB_OTLP_FIELD_LIMIT)
            continue;
        GbOtlpKind kind = message->fields[field->number].kind;
        if (kind == GB_OTLP_UNKNOWN)
            continue;

        if (field->type == otlp_wire_type(kind))
            return true;
        cursor_fail(cursor);
    }
    return false;
}
