#include "query/assign.h"

#include <math.h>

#include "common/hash.h"

typedef struct {
    GbArena *arena;
    const GbAssignee *workers;
    size_t count;
    double *room; /* in rows */
    GbTask *parts;
} Division;

uint64_t assign_preference(uint64_t key, GbAssignee worker)
{
    return hash64_mix(hash64_mix(key) ^ worker.cache_id);
}

static size_t favourite(const Division *division, uint64_t key, bool needs_room)
{
    size_t best = 0;
    bool best_fits = false;
    uint64_t best_preference = 0;
    for (size_t i = 0; i < division->count; i++) {
        bool fits = !needs_room || division->room[i] > 0;
        uint64_t preference = assign_preference(key, division->workers[i]);
        if (fits != best_fits ? fits : preference > best_preference) {
            best = i;
            best_fits = fits;
            best_preference = preference;
        }
    }
    return best;
}

/* Gives the worker as many of the blocks from place *given on as it has room for, or else all. */
static void give_blocks(Division *division, size_t worker, GbSegmentRef segment, uint64_t *given)
{
    double block_rows = (double)segment.row_count / (double)segment.block_count;
    uint64_t count = segment.block_count - *given;
    if (division->room[worker] > 0)
        count = (uint64_t)fmin((double)count, ceil(division->room[worker] / block_rows));

    if (count < segment.block_count)
        segment.slice = (GbBlockSlice){*given, count};
    ARRAY_PUSH(division->arena, &division->parts[worker].segments, segment);
    division->room[worker] -= (double)count * block_rows;
    *given += count;
}

/* All first choices come before any overflow, which would otherwise displace them. */
static void give_segments(Division *division, const GbTask *task)
{
    uint64_t *given = ARENA_ARRAY(division->arena, uint64_t, task->segments.count);
    for (size_t i = 0; i < task->segments.count; i++) {
        const GbSegmentRef *segment = &task->segments.items[i];
        size_t worker = favourite(division, (uint64_t)segment->id, false);
        if (division->room[worker] > 0 && segment->block_count > 0)
            give_blocks(division, worker, *segment, &given[i]);
    }

    for (size_t i = 0; i < task->segments.count; i++) {
        const GbSegmentRef *segment = &task->segments.items[i];
        while (given[i] < segment->block_count) {
            size_t worker = favourite(division, (uint64_t)segment->id, true);
            give_blocks(division, worker, *segment, &given[i]);
        }
    }
}

static void give_batches(Division *division, const GbTask *task)
{
    for (size_t i = 0; i < task->batches.count; i++) {
        const GbBatchRef *batch = &task->batches.items[i];
        size_t worker = favourite(division, (uint64_t)batch->first_event_id, true);
        ARRAY_PUSH(division->arena, &division->parts[worker].batches, *batch);
        division->room[worker] -= (double)batch->row_count;
    }
}

GbTask *assign_sources(GbArena *arena, const GbTask *task, const GbAssignee *workers, size_t count,
                       uint64_t least_rows)
{
    size_t threads = 0;
    for (size_t i = 0; i < count; i++)
        threads += workers[i].threads;
    double thread_rows = (double)task_row_count(task) / (double)threads;

    Division division = {arena, workers, count, ARENA_ARRAY(arena, double, count),
                         ARENA_ARRAY(arena, GbTask, count)};
    for (size_t i = 0; i < count; i++) {
        division.room[i] = fmax(thread_rows * (double)workers[i].threads, (double)least_rows);
        division.parts[i] = task_without_sources(task);
    }

    /* Batches go first, as they cannot be cut to fit the room that is left. */
    give_batches(&division, task);
    give_segments(&division, task);
    return division.parts;
}

static bool are_coprime(uint64_t a, uint64_t b)
{
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/*
 * A block's place is its number times a stride near the golden section. So a slice is spread evenly
 * over the segment, and a span of time within the segment evenly over the workers.
 */
const bool *assign_sliced_blocks(GbArena *arena, const GbSegmentRef *segment)
{
    static const double golden_section = 0.618034;
    GbBlockSlice slice = segment->slice;
    if (slice.count == 0)
        return NULL;

    uint64_t stride = (uint64_t)ceil(golden_section * (double)segment->block_count);
    while (!are_coprime(stride, segment->block_count))
        stride++;

    bool *is_in_slice = ARENA_ARRAY(arena, bool, segment->block_count);
    uint64_t place = 0;
    for (uint64_t block = 0; block < segment->block_count; block++) {
        is_in_slice[block] = place >= slice.first && place - slice.first < slice.count;
        place = (place + stride) % segment->block_count;
    }
    return is_in_slice;
}
