/* POST /v1/datasets/NAME/events. */
#include <inttypes.h>
#include <strings.h>

#include "common/json_text.h"
#include "gateway/routes.h"
#include "gateway/upload.h"
#include "ingest/formats/msgpack/msgpack.h"
#include "ingest/sources/encoding.h"

#define NOT_JSON_HINT                                                                              \
    "The body is not JSON. For a text log add ?format=text to the URL, and for key=value pairs "   \
    "?format=logfmt. Load CSV with `gobble ingest`."

typedef struct {
    const GbLoadSummary *summary;
    bool is_mistaken_for_json;
} Findings;

static void append_warning(GbBuffer *out, const char *warning)
{
    if (out->data[out->length - 1] != '[')
        buffer_append_string(out, ", ");
    json_append_string(out, bytes_of(warning));
}

static GbBytes make_reply(void *context, GbArena *arena, const char *const *warnings,
                          size_t warning_count)
{
    const Findings *findings = context;
    const GbLoadSummary *summary = findings->summary;
    GbBuffer out = {.arena = arena};
    buffer_printf(&out, "{\"accepted\": %" PRIu64 ", \"rejected\": %" PRIu64 ", \"errors\": [",
                  summary->accepted, summary->rejected);

    for (size_t i = 0; i < summary->rejections.count; i++) {
        const GbRejection *rejection = &summary->rejections.items[i];
        buffer_printf(&out, "%s{\"line\": %" PRIu64 ", \"reason\": ", i ? ", " : "",
                      rejection->line);
        json_append_string(&out, bytes_of(rejection->reason));
        buffer_put_u8(&out, '}');
    }

    buffer_append_string(&out, "], \"warnings\": [");
    for (GbWarning kind = 0; kind < GB_WARNING_COUNT; kind++) {
        const char *warning = load_summary_warning(arena, summary, kind);
        if (warning)
            append_warning(&out, warning);
    }
    for (size_t i = 0; i < warning_count; i++)
        append_warning(&out, warnings[i]);

    buffer_put_u8(&out, ']');
    if (findings->is_mistaken_for_json && summary->rejected > 0)
        buffer_append_string(&out, ", \"hint\": \"" NOT_JSON_HINT "\"");
    buffer_append_string(&out, "}\n");
    return buffer_bytes(&out);
}

/* The charset that Content-Type names, or NULL. */
static const char *find_charset(GbRequest *request)
{
    const char *type = request_header(request, "Content-Type");
    const char *parameter = type ? strcasestr(type, "charset=") : NULL;
    if (!parameter)
        return NULL;

    const char *name = parameter + strlen("charset=");
    name += *name == '"';
    return arena_copy(request->arena, (GbBytes){name, strcspn(name, "\"; ")}).data;
}

/* Senders label the shapes of JSON loosely, and the one format reads them all. */
static bool choose_format(GbRequest *request, GbSource *source, GbLoadOptions *options,
                          GbError *error)
{
    const char *name = request_parameter(request, "format");
    const char *type = request_header(request, "Content-Type");
    bool is_text = !name && type && strncasecmp(type, "text/plain", strlen("text/plain")) == 0;

    options->format = is_text
                          ? input_format_detect(request->arena, source, &options->parsing, error)
                          : input_format_find(name, error);
    return options->format;
}

static bool is_mistaken_for_json(GbBytes start, const GbLoadOptions *options)
{
    if (options->format != &json_format && options->format != &ndjson_format)
        return false;

    GbCutter cutter = {.rest = cursor_over(start)};
    cutter_skip_space(&cutter);
    GbBytes line = line_take(&cutter.rest);
    return line.length > 0 && !json_format.recognises(line, &options->parsing);
}

/* Its growth is known only afterwards, so memory is claimed for ever larger tries. */
static bool convert_msgpack(GbRequest *request, GbBytes *body, GbError *error)
{
    const char *type = request_header(request, "Content-Type");
    if (!type || !strcasestr(type, "msgpack"))
        return true;

    size_t limit = request->gateway->limits.request_bytes;
    GbBuffer text = {.arena = request->arena};
    size_t room = 0;
    do {
        size_t more = GB_MIN(2 * (body->length + room), limit - room);
        if (!request_claim_memory(request, more, error))
            return false;

        room += more;
        text.length = 0;
        if (msgpack_to_ndjson(*body, room, &text, error)) {
            *body = (GbBytes){buffer_string(&text), text.length};
            return true;
        }
    } while (error->kind == GB_ERROR_LIMIT && room < limit);
    return false;
}

static bool parse_body(GbUpload *upload, GbBytes text, Findings *findings, GbError *error)
{
    GbRequest *request = upload->request;
    GbLimits limits = request->gateway->limits;

    GbLoadOptions options = {
        .parsing.limits = limits,
        .parsing.time_field = request_parameter(request, "time_field"),
        .parsing.time_format = request_parameter(request, "time_format"),
        .parsing.time_zone = request_parameter(request, "time_zone"),
        .parsing.year = request_parameter(request, "year"),
        .wrapping.key = request_parameter(request, "records"),
        .growth_limit = limits.request_bytes - text.length,
    };

    GbSource *source = source_from_bytes(request->arena, text);
    bool was_parsed =
        parse_options_check(&options.parsing, error) &&
        encoding_decode_source(request->arena, &source, find_charset(request), error) &&
        choose_format(request, source, &options, error);
    findings->is_mistaken_for_json = is_mistaken_for_json(text, &options);

    was_parsed = was_parsed && upload_load(upload, source, &options, error);
    source_close(source);
    return was_parsed;
}

static bool store_body(GbUpload *upload, GbReply *reply, GbError *error)
{
    Findings *findings = ARENA_NEW(upload->request->arena, Findings);
    findings->summary = &upload->summary;
    upload->write.make_reply = make_reply;
    upload->write.reply_context = findings;

    GbBytes text = upload->body;
    if (!convert_msgpack(upload->request, &text, error) ||
        !parse_body(upload, text, findings, error))
        return false;

    if (upload->summary.accepted == 0 && upload->summary.rejected > 0)
        reply->status = 400;
    return upload_commit(upload, &reply->body, error);
}

bool route_events(GbRequest *request, GbReply *reply, GbError *error)
{
    GbUpload upload;
    bool was_stored = upload_open(&upload, request, request->wildcard, error) &&
                      store_body(&upload, reply, error);
    upload_close(&upload);
    return was_stored;
}
