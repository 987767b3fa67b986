#include "ingest/formats/otlp/render.h"

#include <assert.h>
#include <inttypes.h>
#include <openssl/evp.h>

#include "common/json_text.h"
#include "event/number.h"
#include "event/scan.h"
#include "ingest/formats/json_scalar.h"

enum {
    TRACE_ID_BYTES = 16,
    SPAN_ID_BYTES = 8,
};

static void render_value(GbOtlpRenderer *renderer, const GbOtlpField *field, uint64_t integer,
                         GbBytes bytes);

void otlp_render_name(GbBuffer *out, const char *name)
{
    buffer_put_u8(out, '"');
    buffer_append(out, name, strlen(name));
    buffer_append(out, "\":", 2);
}

void otlp_render_close(GbBuffer *out, char bracket)
{
    out->length -= out->data[out->length - 1] == ',';
    buffer_put_u8(out, (uint8_t)bracket);
}

static void render_integer(GbBuffer *out, int64_t integer)
{
    char room[GB_NUMBER_TEXT_SIZE];
    buffer_append_bytes(out, number_format(room, integer, 0));
}

static void render_double(GbBuffer *out, uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof(real));
    json_append_real(out, real);
}

static void render_base64(GbBuffer *out, GbBytes bytes)
{
    buffer_put_u8(out, '"');
    unsigned char *room = (unsigned char *)buffer_reserve(out, (bytes.length / 3 * 4) + 5);
    out->length +=
        (size_t)EVP_EncodeBlock(room, (const unsigned char *)bytes.data, (int)bytes.length);
    buffer_put_u8(out, '"');
}

static void render_enum(GbBuffer *out, const char *const *names, uint64_t value)
{
    for (size_t i = 0; names[i]; i++) {
        if (i == value) {
            json_append_string(out, bytes_of(names[i]));
            return;
        }
    }
    render_integer(out, (int64_t)value);
}

static void render_any_value(GbOtlpRenderer *renderer, GbBytes bytes)
{
    GbCursor cursor = cursor_over(bytes);
    GbWireField last = {0};
    for (GbWireField field; otlp_take_field(&cursor, &otlp_any_value, &field);)
        last = field;
    renderer->is_damaged |= cursor.failed;

    const GbOtlpField *field = &otlp_any_value.fields[last.number];
    if (field->kind != GB_OTLP_INLINED) {
        render_value(renderer, field, last.integer, last.bytes);
    } else if (renderer->nesting_room == 0) {
        buffer_append_string(renderer->out, "[]");
    } else {
        renderer->nesting_room--;
        render_value(renderer, &field->message->fields[GB_OTLP_LIST_VALUES], GB_OTLP_LIST_VALUES,
                     last.bytes);
        renderer->nesting_room++;
    }
}

static void render_pair(GbOtlpRenderer *renderer, GbBytes bytes)
{
    GbBytes key = bytes_of("");
    GbBytes value = bytes_of("");
    GbCursor cursor = cursor_over(bytes);
    for (GbWireField field; otlp_take_field(&cursor, &otlp_key_value, &field);)
        *(field.number == GB_OTLP_PAIR_KEY ? &key : &value) = field.bytes;
    renderer->is_damaged |= cursor.failed;

    json_append_string(renderer->out, key);
    buffer_put_u8(renderer->out, ':');
    render_any_value(renderer, value);
}

static void render_message(GbOtlpRenderer *renderer, const GbOtlpMessage *message, GbBytes bytes)
{
    GbOtlpParts parts;
    otlp_take_apart(renderer, message, bytes, &parts);
    otlp_render_members(renderer, &parts);
}

/* A field that is not repeated, or one item of one that is. */
static void render_item(GbOtlpRenderer *renderer, const GbOtlpField *field, uint64_t integer,
                        GbBytes bytes)
{
    GbBuffer *out = renderer->out;
    switch (field->kind) {
    case GB_OTLP_STRING:
        json_append_string(out, bytes);
        break;
    case GB_OTLP_BYTES:
        render_base64(out, bytes);
        break;
    case GB_OTLP_TRACE_ID:
    case GB_OTLP_SPAN_ID:
        json_append_hex(out, bytes);
        break;
    case GB_OTLP_BOOLEAN:
        buffer_append_string(out, integer ? "true" : "false");
        break;
    case GB_OTLP_INTEGER:
    case GB_OTLP_FLAGS:
        render_integer(out, (int64_t)integer);
        break;
    case GB_OTLP_TIME:
        if (integer > INT64_MAX)
            buffer_printf(out, "%" PRIu64, integer);
        else
            render_integer(out, (int64_t)integer);
        break;
    case GB_OTLP_ENUM:
        render_enum(out, field->names, integer);
        break;
    case GB_OTLP_DOUBLE:
        render_double(out, integer);
        break;
    case GB_OTLP_MESSAGE:
        buffer_put_u8(out, '{');
        render_message(renderer, field->message, bytes);
        otlp_render_close(out, '}');
        break;
    case GB_OTLP_VALUE:
        render_any_value(renderer, bytes);
        break;
    case GB_OTLP_ATTRIBUTES:
        render_pair(renderer, bytes);
        break;
    default:
        buffer_append_string(out, "null");
    }
}

/* For a repeated field, `integer` is the number that its items have among `bytes`. */
static void render_value(GbOtlpRenderer *renderer, const GbOtlpField *field, uint64_t integer,
                         GbBytes bytes)
{
    if (!field->is_repeated) {
        render_item(renderer, field, integer, bytes);
        return;
    }

    const char *brackets = field->kind == GB_OTLP_ATTRIBUTES ? "{}" : "[]";
    buffer_put_u8(renderer->out, (uint8_t)brackets[0]);

    GbCursor cursor = cursor_over(bytes);
    for (GbWireField item; wire_take_field(&cursor, &item);) {
        if (item.number != integer)
            continue;
        renderer->is_damaged |= item.type != GB_WIRE_SIZED;
        render_item(renderer, field, 0, item.bytes);
        buffer_put_u8(renderer->out, ',');
    }

    renderer->is_damaged |= cursor.failed;
    otlp_render_close(renderer->out, brackets[1]);
}

/* An id of zeros means that there is none. One of the wrong size is kept under another name. */
static const char *name_for_id(GbArena *arena, const char *name, GbOtlpKind kind, GbBytes id)
{
    size_t zeros = 0;
    while (zeros < id.length && id.data[zeros] == 0)
        zeros++;
    if (zeros == id.length)
        return NULL;

    size_t size = kind == GB_OTLP_TRACE_ID ? TRACE_ID_BYTES : SPAN_ID_BYTES;
    return id.length == size ? name : arena_printf(arena, "invalid_%s", name);
}

void otlp_render_member(GbOtlpRenderer *renderer, const char *name, const GbOtlpField *field,
                        uint64_t integer, GbBytes bytes)
{
    if (field->kind == GB_OTLP_TRACE_ID || field->kind == GB_OTLP_SPAN_ID)
        name = name_for_id(renderer->out->arena, name, field->kind, bytes);
    if (!name || (integer == 0 && bytes.length == 0))
        return;

    if (field->kind == GB_OTLP_INLINED) {
        render_message(renderer, field->message, bytes);
        return;
    }
    otlp_render_name(renderer->out, name);
    render_value(renderer, field, integer, bytes);
    buffer_put_u8(renderer->out, ',');
}

void otlp_render_members(GbOtlpRenderer *renderer, const GbOtlpParts *parts)
{
    for (size_t number = 1; number < GB_OTLP_FIELD_LIMIT; number++) {
        const GbOtlpField *field = &parts->message->fields[number];
        if (field->event_name)
            otlp_render_member(renderer, field->event_name, field, parts->fields[number].integer,
                               parts->fields[number].bytes);
    }
}

void otlp_take_apart(GbOtlpRenderer *renderer, const GbOtlpMessage *message, GbBytes bytes,
                     GbOtlpParts *parts)
{
    *parts = (GbOtlpParts){.message = message};
    GbCursor cursor = cursor_over(bytes);
    const char *start = cursor.next;

    for (GbWireField field; otlp_take_field(&cursor, message, &field); start = cursor.next) {
        if (message->fields[field.number].is_repeated) {
            const char *first = parts->fields[field.number].bytes.data;
            first = first ? first : start;
            assert(first);
            field.integer = field.number;
            field.bytes = (GbBytes){first, (size_t)(cursor.next - first)};
        }
        parts->fields[field.number].integer = field.integer;
        parts->fields[field.number].bytes = field.bytes;
    }
    renderer->is_damaged |= cursor.failed;
}
