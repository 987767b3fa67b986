#include "partition/partition.h"

#include "common/json_text.h"

enum {
    FORMAT_VERSION = 1,
};

typedef struct {
    GbArena *arena;
    GbLayoutKeys keys;
    GbClaim claims[GB_MAX_LAYOUT_KEYS];
} Partition;

void partition_append_claims(GbBuffer *out, const GbLayoutKeys *keys, const GbEventRef *event)
{
    for (size_t i = 0; i < keys->count; i++) {
        GbClaim claim = claim_of_event(out->arena, keys->items[i], event);
        if (value_has_text(claim.value) && claim.value.length > GB_MAX_KEY_BYTES)
            claim = (GbClaim){.kind = GB_CLAIM_LONG};
        claim_encode(out, claim);
    }
}

GbBytes partition_encode(GbArena *arena, const GbLayoutKeys *keys, GbBytes claims)
{
    GbBuffer out = {.arena = arena};
    buffer_put_u8(&out, FORMAT_VERSION);
    buffer_put_varint(&out, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        buffer_put_sized(&out, keys->items[i].path);
        buffer_put_varint(&out, keys->items[i].buckets);
    }
    buffer_append_bytes(&out, claims);

    buffer_put_u32(&out, (uint32_t)hash64(buffer_bytes(&out)));
    return buffer_bytes(&out);
}

/* What cannot be read has no keys. */
static Partition decode(GbArena *arena, GbBytes bytes)
{
    const Partition unknown = {.arena = arena};
    GbCursor whole = cursor_over(bytes);
    GbBytes body = cursor_take(&whole, bytes.length - GB_MIN(bytes.length, sizeof(uint32_t)));
    GbCursor cursor = cursor_over(body);
    if (cursor_u32(&whole) != (uint32_t)hash64(body) || cursor_u8(&cursor) != FORMAT_VERSION)
        return unknown;

    Partition partition = unknown;
    GbLayoutKeys *keys = &partition.keys;
    keys->count = cursor_below(&cursor, GB_MAX_LAYOUT_KEYS + 1);
    for (size_t i = 0; i < keys->count; i++) {
        keys->items[i].path = cursor_sized(&cursor);
        keys->items[i].buckets = (uint32_t)cursor_below(&cursor, UINT32_MAX);
    }
    for (size_t i = 0; i < keys->count; i++)
        partition.claims[i] = claim_decode(&cursor, keys->items[i]);
    return cursor_finished(&cursor) ? partition : unknown;
}

const char *partition_json(GbArena *arena, GbBytes partition)
{
    Partition decoded = decode(arena, partition);
    if (decoded.keys.count == 0)
        return NULL;

    GbBuffer out = {.arena = arena};
    for (size_t i = 0; i < decoded.keys.count; i++) {
        buffer_append_string(&out, i == 0 ? "{" : ", ");
        json_append_string(&out, decoded.keys.items[i].path);
        buffer_append_string(&out, ": ");
        claim_append_json(&out, decoded.keys.items[i], decoded.claims[i]);
    }
    buffer_put_u8(&out, '}');
    return buffer_string(&out);
}

static GbTruths judge_atom(void *context, const GbExpr *atom)
{
    const Partition *partition = context;
    for (size_t i = 0; i < partition->keys.count; i++) {
        GbLayoutKey key = partition->keys.items[i];
        if (bytes_equal(key.path, atom_field(atom)->path))
            return claim_truths(partition->arena, key, partition->claims[i], atom);
    }
    return GB_ANY_TRUTH;
}

GbTruths partition_truths(GbArena *arena, GbBytes partition, const GbExpr *filter)
{
    Partition decoded = decode(arena, partition);
    return decoded.keys.count > 0 ? predicate_truths(filter, judge_atom, &decoded) : GB_ANY_TRUTH;
}

size_t partitions_prune(GbArena *arena, GbSegmentRef *segments, size_t count, const GbExpr *filter)
{
    /* Many segments share a partition, so each distinct one is judged once. */
    GbInternTable seen = {.arena = arena, .borrows = true};
    GbTruths *truths = ARENA_ARRAY(arena, GbTruths, count);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        GbBytes partition = segments[i].partition;
        uint32_t number = intern_add(&seen, partition);
        if (truths[number] == 0)
            truths[number] = partition_truths(arena, partition, filter);
        if (truths[number] & GB_TRUE)
            segments[kept++] = segments[i];
    }
    return kept;
}
