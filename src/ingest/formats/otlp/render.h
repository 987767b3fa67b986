/*
 * OTLP's protobuf written out as plain JSON, by the tables of messages.h.
 *
 * Text is copied unchecked, and repeated keys stay, as the event parser mends both. Every member
 * and element is written with a comma after it, which closing a bracket takes back.
 */
#pragma once

#include "ingest/formats/otlp/messages.h"

typedef struct {
    GbBuffer *out;
    size_t nesting_room; /* past it, a value is cut short but still too deep for the parser */
    bool is_damaged;
} GbOtlpRenderer;

/* A message taken apart. A field that is absent is zero. */
typedef struct {
    const GbOtlpMessage *message;
    struct {
        uint64_t integer;
        GbBytes bytes; /* of a repeated field: the message from its first item to its last */
    } fields[GB_OTLP_FIELD_LIMIT];
} GbOtlpParts;

void otlp_take_apart(GbOtlpRenderer *renderer, const GbOtlpMessage *message, GbBytes bytes,
                     GbOtlpParts *parts);

/* Writes each field that has a value and a name for events. */
void otlp_render_members(GbOtlpRenderer *renderer, const GbOtlpParts *parts);

/* Writes one field under the given name, if it has a value. */
void otlp_render_member(GbOtlpRenderer *renderer, const char *name, const GbOtlpField *field,
                        uint64_t integer, GbBytes bytes);

/* For a member that the mapping makes up. The name needs no escapes. */
void otlp_render_name(GbBuffer *out, const char *name);

void otlp_render_close(GbBuffer *out, char bracket);
