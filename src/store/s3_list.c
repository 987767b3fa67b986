#include "store/s3_list.h"

#include <stdlib.h>

#include "event/datetime.h"
#include "store/driver.h"
#include "store/s3_client.h"
#include "store/xml.h"

/* What differs between the two listings: their queries, and the names in their replies. */
typedef struct {
    const char *query;
    bool sends_prefix;
    const char *entry;
    const char *time;
    struct {
        const char *element;
        const char *parameter;
    } markers[2];
} Listing;

static const Listing objects = {
    .query = "list-type=2",
    .sends_prefix = true,
    .entry = "Contents",
    .time = "LastModified",
    .markers = {{"NextContinuationToken", "continuation-token"}},
};

/* MinIO takes the prefix of this one for a whole key, so we ask for the bucket's and filter. */
static const Listing uploads = {
    .query = "uploads=",
    .entry = "Upload",
    .time = "Initiated",
    .markers = {{"NextKeyMarker", "key-marker"}, {"NextUploadIdMarker", "upload-id-marker"}},
};

typedef struct {
    GbS3Client *client;
    GbListVisitor *visit;
    void *context;
    GbIo *io;
    const Listing *listing;
    GbBuffer markers; /* the end of the next page's query */
    bool has_more;
} Pager;

static GbListing read_entries(const Pager *pager, GbArena *arena, GbBytes xml)
{
    GbBytes prefix = bytes_of(s3_client_settings(pager->client)->prefix);
    GbListing page = {0};
    for (GbBytes entry; (entry = xml_take_element(&xml, pager->listing->entry)).data;) {
        const char *key = xml_text(arena, entry, "Key");
        if (!bytes_start_with(bytes_of(key), prefix) || !store_key_is_valid(key + prefix.length))
            continue;

        /* SeaweedFS does not say when an upload began. */
        GbDateTime written;
        bool is_dated =
            datetime_parse(bytes_of(xml_text(arena, entry, pager->listing->time)), &written);
        GbListed listed = {
            .key = key + prefix.length,
            .bytes = strtoull(xml_text(arena, entry, "Size"), NULL, 10),
            .written_at = is_dated ? written.time : 0,
            .upload_id = pager->listing == &uploads ? xml_text(arena, entry, "UploadId") : NULL,
        };
        ARRAY_PUSH(arena, &page, listed);
    }
    return page;
}

static bool read_markers(Pager *pager, GbArena *arena, GbBytes xml, GbError *error)
{
    const Listing *listing = pager->listing;
    GbBuffer markers = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(listing->markers) && listing->markers[i].element; i++) {
        const char *marker = xml_text(arena, xml, listing->markers[i].element);
        if (marker[0] != '\0') {
            buffer_printf(&markers, "&%s=", listing->markers[i].parameter);
            s3_append_escaped(&markers, bytes_of(marker));
        }
    }

    pager->has_more = strcmp(xml_text(arena, xml, "IsTruncated"), "true") == 0;
    if (pager->has_more &&
        (markers.length == 0 || bytes_equal(buffer_bytes(&markers), buffer_bytes(&pager->markers))))
        return error_set(error, GB_ERROR_IO, "the store's listing does not say how to go on");

    pager->markers.length = 0;
    buffer_append_bytes(&pager->markers, buffer_bytes(&markers));
    return true;
}

static bool list_page(Pager *pager, GbArena *arena, GbError *error)
{
    GbBuffer query = {.arena = arena};
    buffer_printf(&query, "%s%s", pager->listing->query, buffer_string(&pager->markers));
    if (pager->listing->sends_prefix) {
        buffer_append_string(&query, "&prefix=");
        s3_append_escaped(&query, bytes_of(s3_client_settings(pager->client)->prefix));
    }

    GbS3Request request = {
        .method = "GET",
        .query = buffer_string(&query),
        .expected_element = "IsTruncated",
    };
    if (!s3_client_run(pager->client, arena, &request, 1, pager->io, error))
        return false;

    GbBytes xml = buffer_bytes(&request.reply);
    GbListing page = read_entries(pager, arena, xml);
    return read_markers(pager, arena, xml, error) &&
           (page.count == 0 || pager->visit(pager->context, &page, error));
}

static bool list_pages(Pager pager, const Listing *listing, GbError *error)
{
    GbArena *scratch = arena_create();
    pager.listing = listing;
    pager.markers.arena = arena_create();
    pager.has_more = true;

    bool listed = true;
    while (listed && pager.has_more) {
        listed = list_page(&pager, scratch, error);
        arena_reset(scratch);
    }

    arena_destroy(pager.markers.arena);
    arena_destroy(scratch);
    return listed;
}

bool s3_list(void *client, GbListVisitor *visit, void *context, GbIo *io, GbError *error)
{
    Pager pager = {.client = client, .visit = visit, .context = context, .io = io};
    return list_pages(pager, &objects, error) && list_pages(pager, &uploads, error);
}
