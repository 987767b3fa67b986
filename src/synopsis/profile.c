#include "synopsis/profile.h"

#include <inttypes.h>
#include <math.h>

#include "common/hash.h"
#include "common/intern.h"
#include "synopsis/key.h"

enum {
    SAMPLE_SIZE = 256,
    SAMPLED_PREFIX = 256, /* of a string, in bytes */
    SUBSTRING_LENGTH = 6,
    /* So few values make a dictionary even if none repeats. */
    FEW_VALUES = 8,
    /* About what an entry takes in a dictionary beside its text. */
    ENTRY_OVERHEAD = 5,
};

/* Running totals over the strings of a sample. */
typedef struct {
    size_t count;
    size_t bytes;
    size_t spaced;
    size_t dated;
    size_t byte_counts[256];
    size_t substring_count;
    GbInternTable substrings;
    GbInternTable values;
} Strings;

size_t profile_sample_index(size_t count, size_t sample_size, size_t number)
{
    size_t first = count * number / sample_size;
    size_t end = count * (number + 1) / sample_size;
    return first + (hash64_mix(number) % (end - first));
}

static bool starts_with_date(GbBytes text)
{
    static const char shape[] = "0000-00-00";
    if (text.length < strlen(shape))
        return false;

    for (size_t i = 0; shape[i]; i++) {
        bool is_digit = text.data[i] >= '0' && text.data[i] <= '9';
        if (shape[i] == '0' ? !is_digit : text.data[i] != shape[i])
            return false;
    }
    return true;
}

static void observe_string(Strings *strings, GbBytes text)
{
    strings->count++;
    strings->bytes += text.length;
    text.length = GB_MIN(text.length, SAMPLED_PREFIX);
    strings->spaced += text.length > 0 && memchr(text.data, ' ', text.length);
    strings->dated += starts_with_date(text);

    /* A value that merely recurs says nothing of what different values share. */
    size_t known = strings->values.strings.count;
    if (intern_add(&strings->values, text) < known)
        return;

    for (size_t i = 0; i < text.length; i++)
        strings->byte_counts[(uint8_t)text.data[i]]++;
    for (size_t i = 0; i + SUBSTRING_LENGTH <= text.length; i++) {
        intern_add(&strings->substrings, (GbBytes){text.data + i, SUBSTRING_LENGTH});
        strings->substring_count++;
    }
}

static double byte_entropy(const Strings *strings)
{
    double total = 0;
    for (size_t i = 0; i < COUNT_OF(strings->byte_counts); i++)
        total += (double)strings->byte_counts[i];

    double entropy = 0;
    for (size_t i = 0; i < COUNT_OF(strings->byte_counts); i++) {
        double count = (double)strings->byte_counts[i];
        if (count > 0)
            entropy += count / total * log2(total / count);
    }
    return entropy;
}

static void describe_strings(GbProfile *profile, const Strings *strings)
{
    double count = (double)GB_MAX(strings->count, 1);
    profile->width = (double)strings->bytes / count;
    profile->spaced = (double)strings->spaced / count;
    profile->dated = (double)strings->dated / count;
    profile->entropy = byte_entropy(strings);

    size_t repeats = strings->substring_count - strings->substrings.strings.count;
    profile->repetition = (double)repeats / (double)GB_MAX(strings->substring_count, 1);
}

static void measure_sample(GbArena *arena, const GbPivotField *field, GbProfile *profile)
{
    Strings strings = {
        .substrings = {.arena = arena, .borrows = true},
        .values = {.arena = arena, .borrows = true},
    };
    size_t sample_size = GB_MIN(field->count, SAMPLE_SIZE);
    size_t rises = 0;
    double previous = -INFINITY;

    for (size_t i = 0; i < sample_size; i++) {
        GbValue value = field->values[profile_sample_index(field->count, sample_size, i)];
        double number = 0;
        if (value.type == GB_VALUE_STRING) {
            observe_string(&strings, value_text(value));
        } else if (value_as_number(arena, value, &number)) {
            rises += number >= previous;
            previous = number;
        }
    }

    profile->rising = (double)rises / (double)GB_MAX(sample_size, 1);
    describe_strings(profile, &strings);
}

static bool suits_dictionary(const GbTally *tally, size_t occurrences, size_t max_bytes)
{
    size_t bytes = 0;
    for (size_t i = 0; i < tally->count; i++) {
        const GbTallyEntry *entry = &tally->items[i];
        bytes += ENTRY_OVERHEAD;
        bytes += value_has_text(entry->value) ? entry->value.length - entry->shared : 0;
    }
    return bytes <= max_bytes && (tally->count <= FEW_VALUES || tally->count <= occurrences / 2);
}

static void measure_tally(GbArena *arena, GbProfile *profile)
{
    for (size_t i = 0; i < profile->tally.count; i++) {
        const GbTallyEntry *entry = &profile->tally.items[i];
        bounds_add(arena, &profile->bounds, entry->value, entry->rows);
        profile->distinct += entry->value.type != GB_VALUE_ABSENT;
    }
}

static void measure_leaves(GbArena *arena, const GbPivot *pivot, const GbPivotField *field,
                           GbProfile *profile)
{
    profile->block_bounds = ARENA_ARRAY(arena, GbBounds, pivot->block_count);
    profile->keys = ARENA_UNSET_ARRAY(arena, uint64_t, field->count);

    uint64_t *key = profile->keys;
    for (size_t block = 0; block < pivot->block_count; block++) {
        GbPivotField slice = pivot_block_slice(pivot, field, block);
        GbBounds *bounds = &profile->block_bounds[block];
        bounds->counts[GB_CLASS_ABSENT] =
            pivot->block_starts[block + 1] - pivot->block_starts[block] - slice.count;

        for (size_t i = 0; i < slice.count; i++, key++) {
            bounds_add(arena, bounds, slice.values[i], 1);
            *key = key_of_value(arena, slice.values[i]);
            sketch_add(&profile->sketch, *key);
        }
        bounds_merge(&profile->bounds, bounds);
    }

    profile->distinct = fmin(sketch_estimate(&profile->sketch), (double)field->count);
}

GbProfile *profile_field(GbArena *arena, const GbPivot *pivot, const GbPivotField *field,
                         GbDictionaryLimits limits)
{
    GbProfile *profile = ARENA_NEW(arena, GbProfile);
    profile->occurrences = field->count;
    measure_sample(arena, field, profile);

    GbTally tally;
    if (tally_field(arena, pivot, field, limits.values, &tally) &&
        suits_dictionary(&tally, field->count, limits.bytes)) {
        profile->tally = tally;
        measure_tally(arena, profile);
    } else {
        measure_leaves(arena, pivot, field, profile);
    }
    return profile;
}

static void append_types(GbBuffer *out, const GbBounds *bounds)
{
    const uint64_t *counts = bounds->counts;
    const struct {
        const char *name;
        uint64_t count;
    } types[] = {
        {"absent", counts[GB_CLASS_ABSENT]},
        {"null", counts[GB_CLASS_NULL]},
        {"boolean", counts[GB_CLASS_FALSE] + counts[GB_CLASS_TRUE]},
        {"integer", counts[GB_CLASS_INTEGER]},
        {"decimal", counts[GB_CLASS_FRACTION] + counts[GB_CLASS_EXTREME]},
        {"string", bounds_text_count(bounds)},
        {"array", counts[GB_CLASS_ARRAY]},
        {"object", counts[GB_CLASS_OBJECT]},
    };

    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].count > 0) {
            buffer_printf(out, "%s\"%s\": %" PRIu64, separator, types[i].name, types[i].count);
            separator = ", ";
        }
    }
}

static void append_range(GbBuffer *out, const GbBounds *bounds)
{
    bool has_integers = bounds->counts[GB_CLASS_INTEGER] > 0;
    if (bounds_real_count(bounds) > 0) {
        double min = fmin(bounds->min_real, has_integers ? (double)bounds->min_integer : INFINITY);
        double max = fmax(bounds->max_real, has_integers ? (double)bounds->max_integer : -INFINITY);
        buffer_printf(out, ", \"min\": %.15g, \"max\": %.15g", min, max);
    } else if (has_integers) {
        buffer_printf(out, ", \"min\": %" PRId64 ", \"max\": %" PRId64, bounds->min_integer,
                      bounds->max_integer);
    }
}

const char *profile_as_json(GbArena *arena, const GbProfile *profile)
{
    GbBuffer out = {.arena = arena};
    buffer_append_string(&out, "{\"rows\": {");
    append_types(&out, &profile->bounds);
    buffer_printf(&out, "}, \"distinct\": %.0f", profile->distinct);

    if (profile->bounds.counts[GB_CLASS_STRING] == 0) {
        append_range(&out, &profile->bounds);
    } else {
        buffer_printf(&out, ", \"width\": %.1f, \"entropy\": %.2f, \"repetition\": %.2f",
                      profile->width, profile->entropy, profile->repetition);
    }
    buffer_append_string(&out, "}");
    return buffer_string(&out);
}
