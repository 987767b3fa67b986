/* An export request as a list of its records. Finding them is quick; frames.h maps them. */
#pragma once

#include "common/error.h"
#include "common/limits.h"
#include "ingest/formats/otlp/messages.h"

typedef struct {
    GbBytes bytes;
    const GbBytes *inherited; /* JSON members of its resource and scope; NULL if it is oversized */
} GbOtlpRecord;

typedef struct {
    GbArena *arena;
    GbOtlpSignal signal;
    GbLimits limits;

    /* May be NULL. Told now and then how large the events have grown, and may refuse that. */
    bool (*make_room)(void *context, size_t expanded_bytes, GbError *error);
    void *context;

    /* What reading fills in. */
    GB_ARRAY(GbOtlpRecord) records;
    size_t expanded_bytes; /* about the size of its events */
    size_t room;           /* as last asked for */
    bool was_mended;       /* a character was replaced */
} GbOtlpRequest;

/* Borrows the bytes. */
bool otlp_request_read(GbOtlpRequest *request, GbBytes protobuf, GbError *error);

/* The text must have GB_PARSE_PADDING after it. */
bool otlp_request_read_json(GbOtlpRequest *request, GbBytes text, GbError *error);
