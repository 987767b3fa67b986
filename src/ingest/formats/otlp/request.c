#include "ingest/formats/otlp/request.h"

#include "common/quantity.h"
#include "ingest/formats/otlp/mapping.h"
#include "ingest/formats/otlp/transcode.h"

enum {
    /* Every event repeats its resource and scope, so events may be this much larger in sum. */
    MAX_EXPANSION = 4,
    /* What even an empty record costs. */
    RECORD_OVERHEAD = 128,
    ROOM_STEP = 1 << 20,
};

static bool refuse_damaged(GbError *error)
{
    return error_set(error, GB_ERROR_INVALID, "invalid OTLP: the protobuf is damaged or cut short");
}

/* Gives the members in *inherited, or NULL if they leave no room for a record. */
static bool inherit(GbOtlpRequest *request, const GbOtlpParts *group, const GbBytes *outer,
                    const GbBytes **inherited)
{
    size_t limit = request->limits.event_bytes;
    *inherited = NULL;
    if (group->fields[GB_OTLP_GROUP_OWNER].bytes.length > limit ||
        group->fields[GB_OTLP_GROUP_SCHEMA_URL].bytes.length > limit)
        return true;

    GbBuffer members = {.arena = request->arena};
    GbOtlpRenderer renderer = {.out = &members, .nesting_room = request->limits.nesting};
    if (outer) {
        buffer_append_bytes(&members, *outer);
        otlp_render_members(&renderer, group);
    } else {
        otlp_map_resource(&renderer, group);
    }

    request->expanded_bytes += members.length + RECORD_OVERHEAD;
    if (members.length <= limit) {
        GbBytes *kept = ARENA_NEW(request->arena, GbBytes);
        *kept = buffer_bytes(&members);
        *inherited = kept;
    }
    return !renderer.is_damaged;
}

static bool make_room(GbOtlpRequest *request, GbError *error)
{
    if (!request->make_room || request->expanded_bytes < request->room + ROOM_STEP)
        return true;

    request->room = request->expanded_bytes;
    return request->make_room(request->context, request->room, error);
}

static bool check_expansion(GbOtlpRequest *request, GbError *error)
{
    size_t limit = MAX_EXPANSION * request->limits.request_bytes;
    if (request->expanded_bytes <= limit)
        return make_room(request, error);

    error_set(error, GB_ERROR_LIMIT,
              "with its resource and scope written out for each record, the request is larger "
              "than the limit of %s",
              quantity_format_size(request->arena, limit));
    return error_hint(error, "Send smaller requests, or raise --max-request-size.");
}

static void add_record(GbOtlpRequest *request, GbBytes bytes, const GbBytes *inherited)
{
    size_t size = bytes.length + (inherited ? inherited->length : 0);
    if (size > request->limits.event_bytes)
        inherited = NULL;

    request->expanded_bytes += RECORD_OVERHEAD + (inherited ? size : 0);
    ARRAY_PUSH(request->arena, &request->records, (GbOtlpRecord){bytes, inherited});
}

typedef enum {
    LEVEL_RESOURCE,
    LEVEL_SCOPE,
} Level;

/* `outer` is what a scope inherits from its resource. */
static bool read_group(GbOtlpRequest *request, Level level, const GbOtlpMessage *message,
                       GbBytes bytes, const GbBytes *outer, GbError *error)
{
    if (bytes.length == 0)
        return true;

    GbOtlpRenderer checker = {0};
    GbOtlpParts group;
    otlp_take_apart(&checker, message, bytes, &group);
    GbCursor members = cursor_over(group.fields[GB_OTLP_GROUP_MEMBERS].bytes);

    const GbBytes *inherited = NULL;
    bool needs_members = members.left > 0 && (level == LEVEL_RESOURCE || outer);
    if (checker.is_damaged || (needs_members && !inherit(request, &group, outer, &inherited)))
        return refuse_damaged(error);

    for (GbWireField member; wire_take_field(&members, &member);) {
        if (member.number != GB_OTLP_GROUP_MEMBERS)
            continue;

        if (level == LEVEL_SCOPE)
            add_record(request, member.bytes, inherited);
        else if (!read_group(request, LEVEL_SCOPE, message->fields[member.number].message,
                             member.bytes, inherited, error))
            return false;
        if (!check_expansion(request, error))
            return false;
    }
    return true;
}

bool otlp_request_read(GbOtlpRequest *request, GbBytes protobuf, GbError *error)
{
    const GbOtlpMessage *message = &otlp_requests[request->signal];
    GbCursor cursor = cursor_over(protobuf);
    for (GbWireField group; otlp_take_field(&cursor, message, &group);) {
        if (!read_group(request, LEVEL_RESOURCE, message->fields[group.number].message, group.bytes,
                        NULL, error))
            return false;
    }
    return !cursor.failed || refuse_damaged(error);
}

bool otlp_request_read_json(GbOtlpRequest *request, GbBytes text, GbError *error)
{
    GbBuffer protobuf = {.arena = request->arena};
    return otlp_transcode(&protobuf, request->signal, text, &request->limits, &request->was_mended,
                          error) &&
           otlp_request_read(request, buffer_bytes(&protobuf), error);
}
