#include "ingest/formats/otlp/transcode.h"

#include <errno.h>
#include <math.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdlib.h>

#include "event/number.h"
#include "event/reading.h"

enum {
    /* A length is written before it is known, so as a varint of this fixed size. */
    LENGTH_BYTES = 5,
    /* The levels of OTLP's JSON down to an attribute, and for each level of its value. */
    ENVELOPE_NESTING = 16,
    NESTING_A_LEVEL = 4,
};

typedef struct {
    GbBuffer *out;
    GbArena *scratch;
    GbError *error;
} Transcoder;

static bool put_members(Transcoder *self, const GbOtlpMessage *message, const GbNode *object);

bool otlp_is_json_name(GbBytes key, const char *name)
{
    for (size_t i = 0; i < key.length; i++, name++) {
        char letter = key.data[i];
        if (letter == '_' && i + 1 < key.length)
            letter = (char)(key.data[++i] & ~' ');
        if (letter != *name || *name == '\0')
            return false;
    }
    return *name == '\0';
}

/* In either alphabet, with or without padding. */
static bool read_base64(GbArena *arena, GbBytes text, GbBytes *bytes)
{
    while (text.length > 0 && text.data[text.length - 1] == '=')
        text.length--;

    size_t padded_length = (text.length + 3) / 4 * 4;
    unsigned char *padded = memset(arena_alloc(arena, padded_length + 1, 1), 'A', padded_length);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char digit = (unsigned char)text.data[i];
        padded[i] = digit == '-' ? '+' : digit;
        padded[i] = digit == '_' ? '/' : padded[i];
    }

    unsigned char *decoded = arena_alloc(arena, padded_length + 1, 1);
    *bytes = (GbBytes){(const char *)decoded, text.length * 3 / 4};
    return text.length % 4 != 1 &&
           EVP_DecodeBlock(decoded, padded, (int)padded_length) == (int)(padded_length / 4 * 3);
}

/* Hexadecimal, or else base64, as protobuf's own JSON writes it. Other text is no id. */
static GbBytes read_id(GbArena *arena, GbBytes text)
{
    GbBytes none = {0};
    GbBytes decoded;
    if (text.length > 0 && text.data[text.length - 1] == '=')
        return read_base64(arena, text, &decoded) ? decoded : none;

    char *id = arena_alloc(arena, (text.length / 2) + 1, 1);
    for (size_t i = 0; i < text.length; i += 2) {
        int high = OPENSSL_hexchar2int((unsigned char)text.data[i]);
        int low = i + 1 < text.length ? OPENSSL_hexchar2int((unsigned char)text.data[i + 1]) : -1;
        if (high < 0 || low < 0)
            return none;
        id[i / 2] = (char)((high * 16) + low);
    }
    return (GbBytes){id, text.length / 2};
}

static bool read_integer(GbArena *arena, GbValue value, uint64_t *integer)
{
    GbDatum datum = value_read(arena, value, GB_READ_BIGINT);
    *integer = datum.is_null ? 0 : (uint64_t)datum.integer;
    return !datum.is_null;
}

/* A time is unsigned, so it may lie beyond a bigint. */
static bool read_time(GbArena *arena, GbValue value, uint64_t *time)
{
    if (read_integer(arena, value, time))
        return *time <= INT64_MAX;
    if (!value_has_text(value))
        return false;

    const char *digits = arena_copy(arena, value_text(value)).data;
    errno = 0;
    *time = strtoull(digits, NULL, 10);
    return errno == 0 && digits[strspn(digits, "0123456789")] == '\0';
}

/* A number, or a name such as SPAN_KIND_SERVER. */
static bool read_enum(GbArena *arena, GbValue value, const char *const *names, uint64_t *number)
{
    if (read_integer(arena, value, number))
        return true;
    if (value.type != GB_VALUE_STRING)
        return false;

    const char *name = arena_copy(arena, value_text(value)).data;
    const char *prefix_end = strrchr(name, '_');
    for (*number = 0; names[*number]; ++*number) {
        if (strcmp(names[*number], prefix_end ? prefix_end + 1 : name) == 0)
            return true;
    }
    return false;
}

static bool read_double(GbArena *arena, GbValue value, uint64_t *bits)
{
    static const struct {
        const char *name;
        double real;
    } words[] = {{"NaN", NAN}, {"Infinity", INFINITY}, {"-Infinity", -INFINITY}};

    GbDatum datum = value_read(arena, value, GB_READ_DOUBLE);
    for (size_t i = 0; value.type == GB_VALUE_STRING && i < COUNT_OF(words); i++) {
        if (bytes_equal(value_text(value), bytes_of(words[i].name)))
            datum = (GbDatum){.real = words[i].real};
    }
    memcpy(bits, &datum.real, sizeof(*bits));
    return !datum.is_null;
}

/* Gives NULL, or what the value should have been. */
static const char *read_scalar(GbArena *arena, const GbOtlpField *field, GbValue value,
                               GbWireField *wire)
{
    bool is_string = value.type == GB_VALUE_STRING;
    switch (field->kind) {
    case GB_OTLP_STRING:
        wire->bytes = value_text(value);
        return is_string ? NULL : "a string";
    case GB_OTLP_BYTES:
        return is_string && read_base64(arena, value_text(value), &wire->bytes) ? NULL : "base64";
    case GB_OTLP_TRACE_ID:
    case GB_OTLP_SPAN_ID:
        wire->bytes = is_string ? read_id(arena, value_text(value)) : wire->bytes;
        return is_string ? NULL : "a string of hexadecimal digits";
    case GB_OTLP_BOOLEAN:
        wire->integer = (uint64_t)value.integer;
        return value.type == GB_VALUE_BOOLEAN ? NULL : "true or false";
    case GB_OTLP_ENUM:
        return read_enum(arena, value, field->names, &wire->integer) ? NULL : "an integer";
    case GB_OTLP_TIME:
        return read_time(arena, value, &wire->integer) ? NULL : "nanoseconds since 1970";
    case GB_OTLP_DOUBLE:
        return read_double(arena, value, &wire->integer) ? NULL : "a double";
    default:
        return read_integer(arena, value, &wire->integer) ? NULL : "a 64-bit integer";
    }
}

static bool refuse(const Transcoder *self, const GbOtlpField *field, const char *expected)
{
    return error_set(self->error, GB_ERROR_INVALID, "invalid OTLP: \"%s\" must be %s",
                     field->json_name, expected);
}

static bool put_scalar(Transcoder *self, const GbOtlpField *field, GbWireType type, GbValue value)
{
    if (value.type == GB_VALUE_ARRAY || value.type == GB_VALUE_OBJECT)
        value = (GbValue){.type = GB_VALUE_NULL};

    GbWireField wire = {0};
    const char *expected = read_scalar(self->scratch, field, value, &wire);
    if (expected)
        return refuse(self, field, expected);

    if (type == GB_WIRE_SIZED)
        buffer_put_sized(self->out, wire.bytes);
    else if (type == GB_WIRE_VARINT)
        buffer_put_varint(self->out, wire.integer);
    else if (type == GB_WIRE_FIXED32)
        buffer_put_u32(self->out, (uint32_t)wire.integer);
    else
        buffer_put_u64(self->out, wire.integer);
    arena_reset(self->scratch);
    return true;
}

static bool put_message(Transcoder *self, const GbOtlpField *field, const GbNode *node)
{
    if (node->value.type != GB_VALUE_OBJECT && node->value.type != GB_VALUE_NULL)
        return refuse(self, field, field->is_repeated ? "an array of objects" : "an object");

    GbBuffer *out = self->out;
    size_t start = out->length;
    buffer_append(out, (char[LENGTH_BYTES]){0}, LENGTH_BYTES);
    if (!put_members(self, field->message, node))
        return false;

    size_t length = out->length - start - LENGTH_BYTES;
    for (size_t i = 0; i < LENGTH_BYTES; i++, length >>= 7)
        out->data[start + i] = (char)((length & 0x7f) | (i + 1 < LENGTH_BYTES ? 0x80 : 0));
    return true;
}

static bool put_item(Transcoder *self, const GbOtlpField *field, size_t number, const GbNode *node)
{
    GbWireType type = otlp_wire_type(field->kind);
    wire_put_tag(self->out, number, type);
    return field->message ? put_message(self, field, node)
                          : put_scalar(self, field, type, node->value);
}

static bool put_field(Transcoder *self, const GbOtlpField *field, size_t number, const GbNode *node)
{
    if (node->value.type == GB_VALUE_NULL)
        return true;
    if (!field->is_repeated)
        return put_item(self, field, number, node);
    if (node->value.type != GB_VALUE_ARRAY)
        return refuse(self, field, "an array");

    for (const GbNode *item = node + 1; item < node + node->span; item += item->span) {
        if (!put_item(self, field, number, item))
            return false;
    }
    return true;
}

static bool put_members(Transcoder *self, const GbOtlpMessage *message, const GbNode *object)
{
    for (const GbNode *node = object + 1; node < object + object->span; node += node->span) {
        for (size_t number = 1; number < GB_OTLP_FIELD_LIMIT; number++) {
            const GbOtlpField *field = &message->fields[number];
            if (!field->json_name || !otlp_is_json_name(node_key(node), field->json_name))
                continue;
            if (!put_field(self, field, number, node))
                return false;
            break;
        }
    }
    return true;
}

bool otlp_transcode(GbBuffer *out, GbOtlpSignal signal, GbBytes text, const GbLimits *limits,
                    bool *was_mended, GbError *error)
{
    GbLimits of_request = {
        .event_bytes = limits->request_bytes,
        .nesting = ENVELOPE_NESTING + (NESTING_A_LEVEL * limits->nesting),
    };
    GbArena *arena = arena_create();
    GbParseOutcome outcome = {0};
    GbTreeReader reader = {
        .scanner = scanner_create(arena, of_request.nesting),
        .limits = &of_request,
        .arena = arena,
        .outcome = &outcome,
        .room = limits->request_bytes,
    };

    const GbNode *root = tree_read(&reader, text, error);
    scanner_destroy(reader.scanner);

    Transcoder self = {.out = out, .scratch = arena_create(), .error = error};
    bool was_read = root && put_members(&self, &otlp_requests[signal], root);
    *was_mended = outcome.warnings & (1U << GB_WARNING_BAD_CHARACTER);

    arena_destroy(self.scratch);
    arena_destroy(arena);
    return was_read;
}
