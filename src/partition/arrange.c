#include "partition/arrange.h"

#include <stdlib.h>

/* One of the distinct claims, or lists of claims, that some rows have. */
typedef struct {
    uint32_t number; /* in the table that found it */
    size_t row_count;
    GbClaim claim;
    double real; /* of a claim on a number */
} Distinct;

/* The partitions of a seal. */
typedef struct {
    uint32_t **run_numbers; /* for each run, each row's number in `claims` */
    GbInternTable claims;
    uint32_t *ranks; /* for each of those numbers, its place in `partitions` */
    size_t count;
    GbBytes *partitions;
} Partitioning;

/* A counting sort by ranks[numbers[row]]. Returns where the rows of each rank end. */
static size_t *sort_by_rank(GbArena *scratch, GbPart part, const uint32_t *numbers,
                            const uint32_t *ranks, size_t rank_count)
{
    size_t *places = ARENA_ARRAY(scratch, size_t, rank_count + 1);
    for (size_t row = 0; row < part.count; row++)
        places[ranks[numbers[row]] + 1]++;
    for (size_t rank = 1; rank < rank_count; rank++)
        places[rank] += places[rank - 1];

    GbEventRef *sorted = ARENA_UNSET_ARRAY(scratch, GbEventRef, part.count);
    for (size_t row = 0; row < part.count; row++)
        sorted[places[ranks[numbers[row]]]++] = part.rows[row];
    memcpy(part.rows, sorted, part.count * sizeof(*sorted));
    return places;
}

static int compare_largest_first(const void *left, const void *right)
{
    const Distinct *a = left;
    const Distinct *b = right;
    int order = GB_COMPARE(b->row_count, a->row_count);
    return order ? order : GB_COMPARE(a->number, b->number);
}

static int sorting_type(GbValue value)
{
    return value_is_number(value) ? GB_VALUE_NUMBER : value.type;
}

/* Any total order would cluster. This one also keeps the ranges of blocks narrow. */
static int compare_claims(const void *left, const void *right)
{
    const Distinct *a = left;
    const Distinct *b = right;
    GbValue first = a->claim.value;
    GbValue second = b->claim.value;

    const int orders[] = {
        GB_COMPARE(a->claim.kind, b->claim.kind),
        GB_COMPARE(a->claim.bucket, b->claim.bucket),
        GB_COMPARE(sorting_type(first), sorting_type(second)),
        GB_COMPARE(a->real, b->real),
        GB_COMPARE(first.type, second.type),
        GB_COMPARE(first.scale, second.scale),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i] != 0)
            return orders[i];
    }
    return value_has_text(first) ? bytes_compare(value_text(first), value_text(second))
                                 : GB_COMPARE(first.integer, second.integer);
}

static uint32_t *rank_claims(GbArena *scratch, GbLayoutKey key, const GbInternTable *claims)
{
    size_t count = claims->strings.count;
    Distinct *distinct = ARENA_ARRAY(scratch, Distinct, count);
    for (uint32_t i = 0; i < count; i++) {
        GbCursor cursor = cursor_over(claims->strings.items[i]);
        distinct[i] = (Distinct){.number = i, .claim = claim_decode(&cursor, key)};
        if (value_is_number(distinct[i].claim.value))
            distinct[i].real = value_read(scratch, distinct[i].claim.value, GB_READ_DOUBLE).real;
    }
    qsort(distinct, count, sizeof(*distinct), compare_claims);

    uint32_t *ranks = ARENA_UNSET_ARRAY(scratch, uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[distinct[rank].number] = rank;
    return ranks;
}

static bool is_set_apart(GbArena *scratch, const GbLayoutKey *key, GbClaim claim)
{
    GbDatum text = value_read(scratch, claim.value, GB_READ_TEXT);
    for (size_t i = 0; !text.is_null && i < key->values.count; i++) {
        if (bytes_equal(key->values.items[i], text.text))
            return true;
    }
    return key->values.count == 0;
}

static void sort_by_key(GbArena *scratch, GbLayoutKey key, GbPart part)
{
    GbInternTable claims = {.arena = scratch};
    GbBuffer encoded = {.arena = scratch};
    uint32_t *numbers = ARENA_UNSET_ARRAY(scratch, uint32_t, part.count);
    for (size_t row = 0; row < part.count; row++) {
        GbClaim claim = claim_of_event(scratch, key, &part.rows[row]);
        if (!is_set_apart(scratch, &key, claim))
            claim = (GbClaim){.kind = GB_CLAIM_ABSENT};
        claim.value.length = GB_MIN(claim.value.length, GB_MAX_KEY_BYTES);

        encoded.length = 0;
        claim_encode(&encoded, claim);
        numbers[row] = intern_add(&claims, buffer_bytes(&encoded));
    }
    sort_by_rank(scratch, part, numbers, rank_claims(scratch, key, &claims), claims.strings.count);
}

static uint32_t *number_rows(GbArena *scratch, const GbLayoutKeys *keys, GbPart run,
                             GbInternTable *claims)
{
    GbBuffer encoded = {.arena = scratch};
    uint32_t *numbers = ARENA_UNSET_ARRAY(scratch, uint32_t, run.count);
    for (size_t row = 0; row < run.count; row++) {
        encoded.length = 0;
        partition_append_claims(&encoded, keys, &run.rows[row]);
        numbers[row] = intern_add(claims, buffer_bytes(&encoded));
    }
    return numbers;
}

static const Distinct *largest_first(GbArena *scratch, const Partitioning *found, GbParts runs)
{
    size_t count = found->claims.strings.count;
    Distinct *distinct = ARENA_ARRAY(scratch, Distinct, count);
    for (uint32_t i = 0; i < count; i++)
        distinct[i].number = i;

    for (size_t run = 0; run < runs.count; run++) {
        for (size_t row = 0; row < runs.items[run].count; row++)
            distinct[found->run_numbers[run][row]].row_count++;
    }
    qsort(distinct, count, sizeof(*distinct), compare_largest_first);
    return distinct;
}

static Partitioning find_partitions(GbArena *arena, GbArena *scratch, const GbKeyPolicy *policy,
                                    GbParts runs)
{
    const GbLayoutKeys *keys = &policy->partition_by;
    Partitioning found = {
        .run_numbers = ARENA_ARRAY(scratch, uint32_t *, runs.count),
        .claims = {.arena = scratch},
    };
    for (size_t run = 0; run < runs.count; run++)
        found.run_numbers[run] = number_rows(scratch, keys, runs.items[run], &found.claims);

    size_t distinct_count = found.claims.strings.count;
    found.count = GB_MIN(distinct_count, policy->max_partitions);
    found.partitions = ARENA_ARRAY(scratch, GbBytes, found.count);
    found.ranks = ARENA_UNSET_ARRAY(scratch, uint32_t, distinct_count);

    size_t named_count = found.count - (distinct_count > found.count);
    const Distinct *distinct = largest_first(scratch, &found, runs);
    for (size_t rank = 0; rank < distinct_count; rank++) {
        uint32_t number = distinct[rank].number;
        found.ranks[number] = (uint32_t)GB_MIN(rank, named_count);
        if (rank < named_count)
            found.partitions[rank] =
                partition_encode(arena, keys, found.claims.strings.items[number]);
    }
    return found;
}

static GbParts split_runs(GbArena *arena, GbArena *scratch, const GbKeyPolicy *policy, GbParts runs)
{
    Partitioning found = find_partitions(arena, scratch, policy, runs);

    GbParts parts = {0};
    for (size_t i = 0; i < runs.count; i++) {
        GbPart run = runs.items[i];
        size_t *ends = sort_by_rank(scratch, run, found.run_numbers[i], found.ranks, found.count);

        for (size_t rank = 0; rank < found.count; rank++) {
            size_t start = rank > 0 ? ends[rank - 1] : 0;
            GbPart part = {run.rows + start, ends[rank] - start, found.partitions[rank]};
            if (part.count > 0)
                ARRAY_PUSH(arena, &parts, part);
        }
    }
    return parts;
}

GbParts arrange_rows(GbArena *arena, const GbKeyPolicy *policy, GbParts runs)
{
    GbArena *scratch = arena_create();
    GbParts parts =
        policy->partition_by.count > 0 ? split_runs(arena, scratch, policy, runs) : runs;

    /* The key that is sorted by last decides first. */
    for (size_t i = 0; i < parts.count; i++) {
        for (size_t key = policy->cluster_by.count; key > 0; key--) {
            arena_reset(scratch);
            sort_by_key(scratch, policy->cluster_by.items[key - 1], parts.items[i]);
        }
    }
    arena_destroy(scratch);
    return parts;
}
