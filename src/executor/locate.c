#include "executor/locate.h"

#include "common/json_text.h"
#include "executor/scan/opener.h"
#include "segment/location.h"

enum {
    SEGMENTS_AT_ONCE = 64,
};

typedef struct {
    const GbJob *job;
    GbChannel *channel;
    GbTaskStats *stats;
    GbFieldList wanted;
    GbFieldList with_filter; /* for a block whose rows have yet to be tested */
} Locator;

static bool append_url(const GbJob *job, const GbSegmentRef *segment, GbBuffer *json,
                       GbError *error)
{
    int64_t seconds = job->task->query.locating.url_seconds;
    if (seconds == 0)
        return true;

    const char *url =
        store_presign(cache_store(job->caches->ranges), json->arena, segment->key, seconds, error);
    if (!url)
        return false;

    buffer_append_string(json, ",\"url\":");
    json_append_string(json, bytes_of(url));
    return true;
}

static bool send_row(const Locator *locator, GbArena *arena, int64_t segment_id, bool all_match,
                     GbBytes description, GbError *error)
{
    GbBuffer message = {.arena = arena};
    size_t start = message_start(&message, GB_MESSAGE_ROWS);
    stats_encode(&message, locator->stats);
    buffer_put_varint(&message, (uint64_t)segment_id); /* the origin, so that a retry can skip it */
    buffer_put_varint(&message, 1);
    datum_encode(&message, GB_TYPE_INTEGER, (GbDatum){.integer = segment_id});
    datum_encode(&message, GB_TYPE_BOOLEAN, (GbDatum){.integer = all_match});
    datum_encode(&message, GB_TYPE_TEXT, (GbDatum){.text = description});
    message_finish(&message, start);
    return channel_send(locator->channel, buffer_bytes(&message), error);
}

/* The units are all of one segment. */
static bool send_segment(const Locator *locator, GbArena *arena, const GbWorkUnit *units,
                         size_t count, GbError *error)
{
    GbLocatedBlock *blocks = ARENA_ARRAY(arena, GbLocatedBlock, count);
    bool all_match = true;
    for (size_t i = 0; i < count; i++) {
        const GbWorkUnit *unit = &units[i];
        const GbFieldList *fields = unit->all_match ? &locator->wanted : &locator->with_filter;
        blocks[i] = (GbLocatedBlock){unit->number, unit->all_match, unit->may_hide, fields->items,
                                     fields->count};
        all_match &= unit->all_match;
    }

    GbBuffer json = {.arena = arena};
    location_append_json(&json, lru_value(units->index), blocks, count);
    return append_url(locator->job, units->segment, &json, error) &&
           send_row(locator, arena, units->segment->id, all_match, buffer_bytes(&json), error);
}

static bool send_units(const Locator *locator, GbArena *arena, const GbWorkList *units,
                       GbError *error)
{
    for (size_t first = 0, end = 0; first < units->count; first = end) {
        while (end < units->count && units->items[end].segment == units->items[first].segment)
            end++;
        if (!send_segment(locator, arena, &units->items[first], end - first, error))
            return false;
    }
    return true;
}

static bool locate_segments(const Locator *locator, const GbSegmentRef *first, size_t count,
                            GbError *error)
{
    const GbSegmentRef *segments[SEGMENTS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        segments[i] = &first[i];

    const GbJob *job = locator->job;
    GbArena *arena = arena_create();
    GbWorkList units = {0};
    bool opened = open_segments(arena, job, segments, count, &units, locator->stats, error);
    locator->stats->blocks_opened += units.count;
    locator->stats->bytes_read = job->io->bytes_read;
    locator->stats->object_requests = job->io->requests;
    bool sent = opened && send_units(locator, arena, &units, error);

    for (size_t i = 0; i < units.count; i++)
        lru_release(units.items[i].index);
    arena_destroy(arena);
    return sent;
}

bool locate_run(const GbJob *job, GbChannel *channel, GbTaskStats *stats, GbError *error)
{
    const GbTask *task = job->task;
    const GbExprList *fields = &task->query.locating.fields;
    Locator locator = {job, channel, stats, .with_filter = query_fields(job->arena, &task->query)};
    for (size_t i = 0; i < fields->count; i++)
        expr_collect_fields(job->arena, fields->items[i], &locator.wanted);

    *stats = (GbTaskStats){0};
    for (size_t first = 0; first < task->segments.count; first += SEGMENTS_AT_ONCE) {
        size_t count = GB_MIN(task->segments.count - first, SEGMENTS_AT_ONCE);
        if (!locate_segments(&locator, &task->segments.items[first], count, error))
            return false;
    }
    return true;
}
