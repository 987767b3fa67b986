#include "ingest/formats/otlp/response.h"

#include <inttypes.h>

#include "common/json_text.h"

enum {
    MAX_QUOTED_REJECTIONS = 3,

    /* Field numbers. */
    RESPONSE_PARTIAL_SUCCESS = 1,
    PARTIAL_REJECTED = 1,
    PARTIAL_MESSAGE = 2,
    STATUS_CODE = 1,
    STATUS_MESSAGE = 2,
};

enum {
    CODE_INVALID_ARGUMENT = 3,
    CODE_PERMISSION_DENIED = 7,
    CODE_RESOURCE_EXHAUSTED = 8, /* not retried, as we send no RetryInfo with it */
    CODE_UNIMPLEMENTED = 12,
    CODE_INTERNAL = 13,
    CODE_UNAVAILABLE = 14,
    CODE_UNAUTHENTICATED = 16,
};

static void add_remark(GbBuffer *remarks, const char *remark)
{
    buffer_printf(remarks, "%s%s", remarks->length ? "; " : "", remark);
}

static GbBytes gather_remarks(GbArena *arena, const GbLoadSummary *summary,
                              const char *const *warnings, size_t warning_count)
{
    GbBuffer remarks = {.arena = arena};
    for (size_t i = 0; i < GB_MIN(summary->rejections.count, MAX_QUOTED_REJECTIONS); i++)
        add_remark(&remarks, summary->rejections.items[i].reason);

    for (GbWarning kind = 0; kind < GB_WARNING_COUNT; kind++) {
        if (summary->warnings[kind].count > 0)
            add_remark(&remarks, parse_warning_text(kind));
    }
    for (size_t i = 0; i < warning_count; i++)
        add_remark(&remarks, warnings[i]);
    return buffer_bytes(&remarks);
}

GbBytes otlp_response(GbArena *arena, GbOtlpSignal signal, bool is_json,
                      const GbLoadSummary *summary, const char *const *warnings,
                      size_t warning_count)
{
    GbBytes remarks = gather_remarks(arena, summary, warnings, warning_count);
    if (remarks.length == 0)
        return bytes_of(is_json ? "{}" : "");

    GbBuffer out = {.arena = arena};
    if (is_json) {
        buffer_printf(&out, "{\"partialSuccess\":{\"%s\":\"%" PRIu64 "\",\"errorMessage\":",
                      signal == GB_OTLP_LOGS ? "rejectedLogRecords" : "rejectedSpans",
                      summary->rejected);
        json_append_string(&out, remarks);
        buffer_append_string(&out, "}}");
    } else {
        GbBuffer partial = {.arena = arena};
        wire_put_varint(&partial, PARTIAL_REJECTED, summary->rejected);
        wire_put_sized(&partial, PARTIAL_MESSAGE, remarks);
        wire_put_sized(&out, RESPONSE_PARTIAL_SUCCESS, buffer_bytes(&partial));
    }
    return buffer_bytes(&out);
}

int otlp_status_code(const GbError *error)
{
    switch (error_http_status(error)) {
    case 401:
        return CODE_UNAUTHENTICATED;
    case 403:
        return CODE_PERMISSION_DENIED;
    case 404:
        return CODE_UNIMPLEMENTED;
    case 413:
        return CODE_RESOURCE_EXHAUSTED;
    case 500:
        return CODE_INTERNAL;
    case 503:
        return CODE_UNAVAILABLE;
    default:
        return error->kind == GB_ERROR_UNSUPPORTED ? CODE_UNIMPLEMENTED : CODE_INVALID_ARGUMENT;
    }
}

const char *otlp_status_message(GbArena *arena, const GbError *error)
{
    return arena_printf(arena, "%s%s%s", error->message, error->hint[0] ? ". " : "", error->hint);
}

void otlp_append_status(GbBuffer *out, bool is_json, const GbError *error)
{
    GbBytes message = bytes_of(otlp_status_message(out->arena, error));
    if (is_json) {
        buffer_printf(out, "{\"code\":%d,\"message\":", otlp_status_code(error));
        json_append_string(out, message);
        buffer_put_u8(out, '}');
    } else {
        wire_put_varint(out, STATUS_CODE, (uint64_t)otlp_status_code(error));
        wire_put_sized(out, STATUS_MESSAGE, message);
    }
}
