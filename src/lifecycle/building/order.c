#include "lifecycle/building/order.h"

/* A gap this long always parts two segments. */
#define FAR_GAP (365 * GB_DAY)

enum {
    INSERTION_RUN = 32,
    ROWS_PER_STRAGGLER = 100,
    CUTS_PER_SIDE = (GB_MAX_SEGMENT_CUTS - 1) / 2,
};

static bool is_before(const GbEventRef *a, const GbEventRef *b)
{
    return a->time < b->time || (a->time == b->time && a->id < b->id);
}

static void insertion_sort(GbEventRef *rows, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        GbEventRef row = rows[i];
        size_t place = i;
        for (; place > 0 && is_before(&row, &rows[place - 1]); place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
    }
}

static size_t count_before(const GbEventRef *rows, size_t count, const GbEventRef *row)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + ((count - low) / 2);
        if (is_before(&rows[middle], row))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Merges the sorted rows before `middle` with those after, moving only the ones that overlap. */
static void merge(GbEventRef *rows, size_t middle, size_t end, GbEventRef *spare)
{
    size_t out = count_before(rows, middle, &rows[middle]);
    size_t left_count = middle - out;
    memcpy(spare, rows + out, left_count * sizeof(*rows));

    size_t left = 0;
    size_t right = middle;
    while (left < left_count) {
        bool right_is_first = right < end && is_before(&rows[right], &spare[left]);
        rows[out++] = right_is_first ? rows[right++] : spare[left++];
    }
}

void order_by_time(GbEventRef *rows, size_t count)
{
    for (size_t start = 0; start < count; start += INSERTION_RUN)
        insertion_sort(rows + start, GB_MIN(count - start, INSERTION_RUN));

    /* Only as much of this is ever touched as the runs overlap. */
    GbArena *scratch = arena_create();
    GbEventRef *spare = ARENA_UNSET_ARRAY(scratch, GbEventRef, count);
    for (size_t width = INSERTION_RUN; width < count; width *= 2) {
        for (size_t start = 0; start + width < count; start += 2 * width)
            merge(rows + start, width, GB_MIN(count - start, 2 * width), spare);
    }
    arena_destroy(scratch);
}

/* Whether a segment should end just before this row. */
static bool is_cut(const GbEventRef *rows, size_t count, size_t row)
{
    uint64_t gap = (uint64_t)rows[row].time - (uint64_t)rows[row - 1].time;
    size_t smaller_side = GB_MIN(row, count - row);
    return gap >= FAR_GAP ||
           (gap >= GB_STRAGGLER_GAP && smaller_side * ROWS_PER_STRAGGLER <= count);
}

size_t order_cut_outliers(const GbEventRef *rows, size_t count, GbRowRun runs[GB_MAX_SEGMENT_CUTS])
{
    /* Of many possible cuts, those nearest to the median keep the bulk's range tight. */
    size_t starts[GB_MAX_SEGMENT_CUTS + 1];
    size_t first = CUTS_PER_SIDE + 1;
    size_t end = first;

    for (size_t row = count / 2; row > 0 && first > 1; row--) {
        if (is_cut(rows, count, row))
            starts[--first] = row;
    }
    for (size_t row = (count / 2) + 1; row < count && end < GB_MAX_SEGMENT_CUTS; row++) {
        if (is_cut(rows, count, row))
            starts[end++] = row;
    }
    starts[--first] = 0;
    starts[end] = count;

    for (size_t i = first; i < end; i++)
        runs[i - first] = (GbRowRun){rows + starts[i], starts[i + 1] - starts[i]};
    return end - first;
}

GbParts order_into_segments(GbArena *arena, const GbKeyPolicy *keys, GbEventRef *rows, size_t count)
{
    GbRowRun runs[GB_MAX_SEGMENT_CUTS];
    order_by_time(rows, count);
    size_t run_count = count > 0 ? order_cut_outliers(rows, count, runs) : 0;

    GbParts parts = {0};
    for (size_t i = 0; i < run_count; i++) {
        ARRAY_PUSH(arena, &parts, (GbPart){.rows = rows, .count = runs[i].count});
        rows += runs[i].count;
    }
    return arrange_rows(arena, keys, parts);
}
