/* A store under a prefix of an S3 bucket: each call of the driver, as S3 requests. */
#include "common/limits.h"
#include "common/log.h"
#include "store/driver.h"
#include "store/s3_client.h"
#include "store/s3_list.h"
#include "store/s3_presign.h"

/* Longer ranges and objects travel in parts of this size, side by side. */
#define PART_SIZE (8 * GB_MIB)

enum {
    S3_PART_LIMIT = 10000,
};

typedef struct {
    GbS3Client *client;
    GbArena *arena;
    GbIo *io;
    const char *key;
    GbBytes content;
    const char *id_query; /* uploadId=... */
} Upload;

static void *s3_open(GbArena *arena, const char *location, GbError *error)
{
    return s3_client_open(arena, location, error);
}

static void s3_close(void *client)
{
    s3_client_close(client);
}

/* For a request whose reply's text is not needed. */
static bool run_one(GbS3Client *client, GbS3Request *request, GbIo *io, GbError *error)
{
    GbArena *arena = arena_create();
    bool done = s3_client_run(client, arena, request, 1, io, error);
    arena_destroy(arena);
    return done;
}

/* Reads one byte, as a reply to HEAD has no body to tell a missing object from a missing bucket. */
static bool s3_size(void *client, const char *key, uint64_t *size, GbIo *io, GbError *error)
{
    char byte;
    GbS3Request request = {.method = "GET", .key = key, .into = &byte, .length = 1};
    bool has_a_byte = run_one(client, &request, io, error);
    *size = has_a_byte ? request.object_size : 0;
    return has_a_byte || error->kind == GB_ERROR_CORRUPT;
}

static const char *upload_query(GbArena *arena, GbBytes id)
{
    GbBuffer query = {.arena = arena};
    buffer_append_string(&query, "uploadId=");
    s3_append_escaped(&query, id);
    return buffer_string(&query);
}

static bool begin_upload(Upload *upload, GbError *error)
{
    GbS3Request request = {
        .method = "POST",
        .key = upload->key,
        .query = "uploads=",
        .body = bytes_of(""),
        .expected_element = "UploadId",
    };
    if (!s3_client_run(upload->client, upload->arena, &request, 1, upload->io, error))
        return false;

    upload->id_query = upload_query(upload->arena, s3_reply_element(&request, "UploadId"));
    return true;
}

static void append_xml_text(GbBuffer *xml, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&", *text))
            buffer_printf(xml, "&#%d;", *text);
        else
            buffer_put_u8(xml, (uint8_t)*text);
    }
}

/* Lists the parts that were sent. An ETag is opaque: it goes back just as it came. */
static bool send_parts(const Upload *upload, GbBuffer *list, GbError *error)
{
    GbBytes content = upload->content;
    size_t part_size = GB_MAX(PART_SIZE, (content.length / S3_PART_LIMIT) + 1);
    size_t count = (content.length + part_size - 1) / part_size;
    GbS3Request *parts = ARENA_ARRAY(upload->arena, GbS3Request, count);
    for (size_t i = 0; i < count; i++) {
        size_t start = i * part_size;
        parts[i] = (GbS3Request){
            .method = "PUT",
            .key = upload->key,
            .query = arena_printf(upload->arena, "partNumber=%zu&%s", i + 1, upload->id_query),
            .body = {content.data + start, GB_MIN(part_size, content.length - start)},
        };
    }
    if (!s3_client_run(upload->client, upload->arena, parts, count, upload->io, error))
        return false;

    buffer_append_string(list, "<CompleteMultipartUpload>");
    for (size_t i = 0; i < count; i++) {
        if (!parts[i].etag)
            return error_set(error, GB_ERROR_IO, "a part of object %s got no ETag", upload->key);
        buffer_printf(list, "<Part><PartNumber>%zu</PartNumber><ETag>", i + 1);
        append_xml_text(list, parts[i].etag);
        buffer_append_string(list, "</ETag></Part>");
    }
    buffer_append_string(list, "</CompleteMultipartUpload>");
    return true;
}

static bool complete_upload(const Upload *upload, GbBytes list, GbError *error)
{
    GbS3Request request = {
        .method = "POST",
        .key = upload->key,
        .query = upload->id_query,
        .body = list,
        .expected_element = "ETag",
        .is_slow = true,
    };
    if (run_one(upload->client, &request, upload->io, error))
        return true;

    /* If a reply was lost, the retry finds the upload closed because it has succeeded. */
    uint64_t size;
    GbError ignored;
    return error->kind == GB_ERROR_CONFLICT &&
           s3_size(upload->client, upload->key, &size, upload->io, &ignored) &&
           size == upload->content.length;
}

/* Parts that are left behind are billed, so even canceled work takes a moment for this. */
static void abort_upload(const Upload *upload)
{
    GbS3Request request = {
        .method = "DELETE",
        .key = upload->key,
        .query = upload->id_query,
        .is_hurried = upload->io->canceled,
    };
    GbIo io = {0};
    GbError error;
    if (!run_one(upload->client, &request, &io, &error) && error.kind != GB_ERROR_CONFLICT)
        log_failure(&error, "leaving an unfinished upload in the bucket");
    upload->io->requests += io.requests;
}

static bool upload_in_parts(Upload *upload, GbError *error)
{
    if (!begin_upload(upload, error))
        return false;

    GbBuffer list = {.arena = upload->arena};
    if (send_parts(upload, &list, error) && complete_upload(upload, buffer_bytes(&list), error))
        return true;

    abort_upload(upload);
    return false;
}

static bool s3_put(void *client, const char *key, GbBytes content, GbIo *io, GbError *error)
{
    if (content.length <= PART_SIZE) {
        GbS3Request request = {"PUT", key, .body = content.length ? content : bytes_of("")};
        return run_one(client, &request, io, error);
    }

    Upload upload = {client, arena_create(), io, key, content, NULL};
    bool done = upload_in_parts(&upload, error);
    arena_destroy(upload.arena);
    return done;
}

static bool s3_read(void *client, const GbStoreRead *reads, size_t count, bool *absent, GbIo *io,
                    GbError *error)
{
    GbArena *arena = arena_create();
    GB_ARRAY(GbS3Request) parts = {0};
    GB_ARRAY(size_t) owners = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t start = 0; start < reads[i].length; start += PART_SIZE) {
            GbS3Request part = {
                .method = "GET",
                .key = reads[i].key,
                .into = reads[i].into + start,
                .offset = reads[i].offset + start,
                .length = GB_MIN(PART_SIZE, reads[i].length - start),
                .may_be_absent = absent != NULL,
            };
            ARRAY_PUSH(arena, &parts, part);
            ARRAY_PUSH(arena, &owners, i);
        }
    }

    bool done = s3_client_run(client, arena, parts.items, parts.count, io, error);
    for (size_t i = 0; absent && i < parts.count; i++)
        absent[owners.items[i]] |= parts.items[i].absent;
    arena_destroy(arena);
    return done;
}

static bool s3_remove(void *client, const char *key, GbIo *io, GbError *error)
{
    GbS3Request request = {.method = "DELETE", .key = key, .may_be_absent = true};
    return run_one(client, &request, io, error);
}

static bool s3_abandon(void *client, const GbListed *upload, GbIo *io, GbError *error)
{
    GbArena *arena = arena_create();
    GbS3Request request = {
        .method = "DELETE",
        .key = upload->key,
        .query = upload_query(arena, bytes_of(upload->upload_id)),
        .may_be_absent = true,
    };
    bool is_gone = run_one(client, &request, io, error) || error->kind == GB_ERROR_CONFLICT;
    arena_destroy(arena);
    return is_gone;
}

const GbStoreDriver s3_driver = {
    .scheme = "s3://",
    .open = s3_open,
    .close = s3_close,
    .put = s3_put,
    .size = s3_size,
    .read = s3_read,
    .remove = s3_remove,
    .list = s3_list,
    .abandon = s3_abandon,
    .presign = s3_presign,
};
