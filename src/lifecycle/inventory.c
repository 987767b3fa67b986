#include "lifecycle/inventory.h"

#include <stdlib.h>

#include "common/intern.h"
#include "event/datetime.h"
#include "lifecycle/objects.h"

typedef struct {
    GbArena *arena;
    const char *own_epoch;
    GbInventory all;
} Survey;

static bool parse_key(GbArena *arena, const GbListed *listed, GbStoredEntry *entry)
{
    char *name = arena_strdup(arena, listed->key);
    const char *tenant = strsep(&name, "/");
    const char *epoch = strsep(&name, "/");
    const char *dataset = strsep(&name, "/");
    if (!name || strchr(name, '/') || !bytes_start_with(bytes_of(tenant), bytes_of("tenant-")) ||
        !bytes_start_with(bytes_of(dataset), bytes_of("dataset-")))
        return false;

    *entry = (GbStoredEntry){
        .key = arena_strdup(arena, listed->key),
        .epoch = epoch,
        .dataset_id = strtoll(dataset + strlen("dataset-"), NULL, 10),
        .number = strtoll(name, NULL, 10),
        .written_at = listed->written_at,
    };
    return true;
}

static bool survey_page(void *context, const GbListing *page, GbError *error)
{
    (void)error;
    Survey *survey = context;
    for (const GbListed *listed = page->items; listed < page->items + page->count; listed++) {
        const char *extension = strrchr(listed->key, '.');
        bool is_state = extension && strcmp(extension, ".state") == 0;
        bool is_segment = extension && strcmp(extension, ".parquet") == 0;

        GbStoredEntry entry;
        if ((is_state || is_segment) && !listed->upload_id && object_key_is_plain(listed->key) &&
            parse_key(survey->arena, listed, &entry) && strcmp(entry.epoch, survey->own_epoch) != 0)
            ARRAY_PUSH(survey->arena, is_state ? &survey->all.states : &survey->all.segments,
                       entry);
    }
    return true;
}

static int latest_first(const void *left, const void *right)
{
    return GB_COMPARE(((const GbStoredEntry *)right)->written_at,
                      ((const GbStoredEntry *)left)->written_at);
}

static bool find_only_epoch(GbArena *arena, GbStoredEntries states, const char **epoch,
                            GbError *error)
{
    qsort(states.items, states.count, sizeof(GbStoredEntry), latest_first);
    GbInternTable epochs = {.arena = arena};
    GbBuffer list = {.arena = arena};
    for (const GbStoredEntry *state = states.items; state < states.items + states.count; state++) {
        size_t known = epochs.strings.count;
        if (intern_add(&epochs, bytes_of(state->epoch)) < known)
            continue;

        char room[GB_DATETIME_TEXT_SIZE];
        GbBytes time = datetime_format(
            room, &(GbDateTime){.time = state->written_at - (state->written_at % GB_SECOND),
                                .has_space = true});
        buffer_printf(&list, "%s%s (%.*s UTC)", known ? ", " : "", state->epoch, BYTES_ARGS(time));
    }

    *epoch = states.items[0].epoch;
    if (epochs.strings.count == 1)
        return true;

    error_fill(error, GB_ERROR_INVALID, "several catalogs have a journal in the store: %s",
               buffer_string(&list));
    return error_hint(error, "Name one with --epoch. The one that wrote last comes first.");
}

static GbStoredEntries of_epoch(GbArena *arena, GbStoredEntries entries, const char *epoch)
{
    GbStoredEntries kept = {0};
    for (size_t i = 0; i < entries.count; i++) {
        if (strcmp(entries.items[i].epoch, epoch) == 0)
            ARRAY_PUSH(arena, &kept, entries.items[i]);
    }
    return kept;
}

static int by_highest_dataset_and_number(const void *left, const void *right)
{
    const GbStoredEntry *a = left;
    const GbStoredEntry *b = right;
    return a->dataset_id != b->dataset_id ? GB_COMPARE(b->dataset_id, a->dataset_id)
                                          : GB_COMPARE(b->number, a->number);
}

static void keep_latest_states(GbStoredEntries *states)
{
    qsort(states->items, states->count, sizeof(GbStoredEntry), by_highest_dataset_and_number);
    size_t kept = 1;
    for (size_t i = 1; i < states->count; i++) {
        if (states->items[i].dataset_id != states->items[kept - 1].dataset_id)
            states->items[kept++] = states->items[i];
    }
    states->count = kept;
}

bool inventory_take(const GbDutyContext *context, const char *own, const char *wanted,
                    GbInventory *inventory, GbError *error)
{
    GbArena *arena = context->arena;
    Survey survey = {.arena = arena, .own_epoch = own};
    if (!store_list(context->store, survey_page, &survey, context->io, error))
        return false;
    if (survey.all.states.count == 0) {
        error_fill(error, GB_ERROR_NOT_FOUND, "the store holds no journal of another catalog");
        return error_hint(error, "Give --store the place that the lost instance used.");
    }
    if (!wanted && !find_only_epoch(arena, survey.all.states, &wanted, error))
        return false;

    inventory->states = of_epoch(arena, survey.all.states, wanted);
    inventory->segments = of_epoch(arena, survey.all.segments, wanted);
    if (inventory->states.count == 0)
        return error_set(error, GB_ERROR_NOT_FOUND,
                         "the store holds no journal of the epoch \"%s\"", wanted);

    keep_latest_states(&inventory->states);
    return true;
}
