#include "partition/claim.h"

#include <inttypes.h>

#include "common/hash.h"
#include "event/path.h"
#include "synopsis/key.h"

/* Mixed again, so that one bucket's keys still spread over the whole of an equality filter. */
static uint32_t bucket_of(GbLayoutKey key, uint64_t value_key)
{
    return (uint32_t)(hash64_mix(value_key) % key.buckets);
}

static GbClaim claim_of_leaf(GbArena *arena, GbLayoutKey key, GbValue value)
{
    if (value.type == GB_VALUE_ARRAY || value.type == GB_VALUE_OBJECT)
        return (GbClaim){.kind = GB_CLAIM_CONTAINER};
    if (key.buckets == 0 || value.type == GB_VALUE_NULL)
        return (GbClaim){.kind = GB_CLAIM_VALUE, .value = value};
    return (GbClaim){.kind = GB_CLAIM_BUCKET, .bucket = bucket_of(key, key_of_value(arena, value))};
}

GbClaim claim_of_event(GbArena *arena, GbLayoutKey key, const GbEventRef *event)
{
    const GbEvents *events = event->events;
    const uint32_t *starts = &events->leaf_starts.items[event->index];

    for (uint32_t leaf = starts[0]; leaf < starts[1]; leaf++) {
        GbBytes path = events->paths.strings.items[events->leaf_paths.items[leaf]];
        if (bytes_equal(path, key.path))
            return claim_of_leaf(arena, key, events->leaf_values.items[leaf]);
        if (path_is_inside(path, key.path))
            return (GbClaim){.kind = GB_CLAIM_CONTAINER};
    }
    return (GbClaim){.kind = GB_CLAIM_ABSENT};
}

static void encode_scalar(GbBuffer *out, GbValue value)
{
    buffer_put_u8(out, value.type);
    if (value.type == GB_VALUE_DECIMAL)
        buffer_put_u8(out, value.scale);

    if (value_has_text(value))
        buffer_put_sized(out, value_text(value));
    else if (value.type != GB_VALUE_NULL)
        buffer_put_signed(out, value.integer);
}

static GbValue decode_scalar(GbCursor *cursor)
{
    GbValue value = {.type = (uint8_t)cursor_below(cursor, GB_VALUE_ARRAY)};
    if (value.type == GB_VALUE_DECIMAL)
        value.scale = (uint8_t)cursor_below(cursor, GB_MAX_DECIMAL_SCALE + 1);

    if (value_has_text(value))
        return value_of_text(value.type, cursor_sized(cursor));
    if (value.type != GB_VALUE_NULL)
        value.integer = cursor_signed(cursor);
    return value;
}

void claim_encode(GbBuffer *out, GbClaim claim)
{
    buffer_put_u8(out, (uint8_t)claim.kind);
    if (claim.kind == GB_CLAIM_VALUE)
        encode_scalar(out, claim.value);
    else if (claim.kind == GB_CLAIM_BUCKET)
        buffer_put_varint(out, claim.bucket);
}

GbClaim claim_decode(GbCursor *cursor, GbLayoutKey key)
{
    GbClaim claim = {.kind = (GbClaimKind)cursor_below(cursor, GB_CLAIM_KIND_COUNT)};
    if (claim.kind == GB_CLAIM_VALUE)
        claim.value = decode_scalar(cursor);
    else if (claim.kind == GB_CLAIM_BUCKET)
        claim.bucket = (uint32_t)cursor_below(cursor, key.buckets);
    return claim;
}

void claim_append_json(GbBuffer *out, GbLayoutKey key, GbClaim claim)
{
    static const char *const names[GB_CLAIM_KIND_COUNT] = {
        [GB_CLAIM_ABSENT] = "absent",
        [GB_CLAIM_LONG] = "long",
        [GB_CLAIM_CONTAINER] = "container",
    };

    if (claim.kind == GB_CLAIM_VALUE)
        value_append_json(out, claim.value);
    else if (claim.kind == GB_CLAIM_BUCKET)
        buffer_printf(out, "{\"bucket\": %" PRIu32 ", \"buckets\": %" PRIu32 "}", claim.bucket,
                      key.buckets);
    else
        buffer_printf(out, "{\"is\": \"%s\"}", names[claim.kind]);
}

/* For values that are all NULL, or all not, as `example` is, but otherwise unknown. */
static GbTruths truths_like(GbArena *arena, const GbExpr *atom, GbValue example)
{
    GbReading reading = atom_field(atom)->reading;
    GbDatum datum = value_read(arena, example, reading);
    bool is_decided = datum.is_null || reading == GB_READ_EXISTS || atom->op == GB_OP_IS_NULL;
    return is_decided ? atom_test(atom, datum) : GB_ANY_TRUTH;
}

/* For scalars other than null. The readings that a string does not fit take some, but not all. */
static GbTruths scalar_truths(GbArena *arena, const GbExpr *atom)
{
    GbValue word = value_of_text(GB_VALUE_STRING, bytes_of("word"));
    bool fits_all = !value_read(arena, word, atom_field(atom)->reading).is_null;
    return fits_all ? truths_like(arena, atom, word) : GB_ANY_TRUTH;
}

/* The truths that no value of the bucket can give. */
static GbTruths ruled_out_by_bucket(GbArena *arena, GbLayoutKey key, uint32_t bucket,
                                    const GbExpr *atom)
{
    GbSearch search;
    GbKeyList sought;
    if (!atom_as_search(atom, &search) ||
        !search_keys(arena, &search, atom_field(atom)->reading, &sought))
        return 0;

    for (size_t i = 0; i < sought.count; i++) {
        if (bucket_of(key, sought.items[i]) == bucket)
            return 0;
    }
    return search.hit;
}

GbTruths claim_truths(GbArena *arena, GbLayoutKey key, GbClaim claim, const GbExpr *atom)
{
    switch (claim.kind) {
    case GB_CLAIM_ABSENT:
    case GB_CLAIM_VALUE:
        return atom_test(atom, value_read(arena, claim.value, atom_field(atom)->reading));
    case GB_CLAIM_BUCKET:
        return scalar_truths(arena, atom) & ~ruled_out_by_bucket(arena, key, claim.bucket, atom);
    case GB_CLAIM_LONG:
        return scalar_truths(arena, atom);
    default:
        return truths_like(arena, atom, value_of_text(GB_VALUE_ARRAY, bytes_of("[]")));
    }
}
