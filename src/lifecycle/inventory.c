#include "lifecycle/inventory.h"

#include <stdlib.h>

#include "common/intern.h"
#include "event/datetime.h"
#include "lifecycle/objects.h"

typedef struct {
    GbArena *arena;
    const GbEpochChoice *epochs;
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
        .catalog = strstr(epoch, "own") ? strtoll(tenant + strlen("tenant-"), NULL, 10) : 0,
        .dataset_id = strtoll(dataset + strlen("dataset-"), NULL, 10),
        .number = strtoll(name, NULL, 10),
        .written_at = listed->written_at,
    };
    return true;
}

static bool is_chosen(const GbEpochChoice *epochs, const char *epoch)
{
    for (size_t i = 0; i < epochs->own.count; i++) {
        if (strcmp(epochs->own.items[i], epoch) == 0)
            return false;
    }
    return !epochs->wanted || strcmp(epochs->wanted, epoch) == 0;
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
            parse_key(survey->arena, listed, &entry) && is_chosen(survey->epochs, entry.epoch))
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

/* Whether some catalog's states are of more than one epoch. */
static bool has_copies(GbArena *arena, GbStoredEntries states)
{
    GbInternTable catalogs = {.arena = arena};
    GbInternTable epochs = {.arena = arena};
    for (const GbStoredEntry *state = states.items; state < states.items + states.count; state++) {
        intern_add(&catalogs, (GbBytes){(const char *)&state->catalog, sizeof(state->catalog)});
        intern_add(&epochs, bytes_of(state->epoch));
    }
    return epochs.strings.count > catalogs.strings.count;
}

static bool ask_for_epoch(GbArena *arena, GbStoredEntries states, GbError *error)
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

    error_fill(error, GB_ERROR_INVALID, "several catalogs have a journal in the store: %s",
               buffer_string(&list));
    return error_hint(error, "Name one with --epoch. The one that wrote last comes first.");
}

static int compare_datasets(const GbStoredEntry *a, const GbStoredEntry *b)
{
    return a->catalog != b->catalog ? GB_COMPARE(a->catalog, b->catalog)
                                    : GB_COMPARE(b->dataset_id, a->dataset_id);
}

static int by_dataset_and_highest_number(const void *left, const void *right)
{
    const GbStoredEntry *a = left;
    const GbStoredEntry *b = right;
    int order = compare_datasets(a, b);
    return order ? order : GB_COMPARE(b->number, a->number);
}

static void keep_latest_states(GbStoredEntries *states)
{
    qsort(states->items, states->count, sizeof(GbStoredEntry), by_dataset_and_highest_number);
    size_t kept = 1;
    for (size_t i = 1; i < states->count; i++) {
        if (compare_datasets(&states->items[i], &states->items[kept - 1]) != 0)
            states->items[kept++] = states->items[i];
    }
    states->count = kept;
}

/* Those of an epoch with no journal are none of the recovered catalogs'. */
static GbStoredEntries journaled_segments(GbArena *arena, const GbInventory *all)
{
    GbInternTable epochs = {.arena = arena};
    for (size_t i = 0; i < all->states.count; i++)
        intern_add(&epochs, bytes_of(all->states.items[i].epoch));

    GbStoredEntries kept = {0};
    for (size_t i = 0; i < all->segments.count; i++) {
        if (intern_find(&epochs, bytes_of(all->segments.items[i].epoch)) != GB_NOT_INTERNED)
            ARRAY_PUSH(arena, &kept, all->segments.items[i]);
    }
    return kept;
}

bool inventory_take(const GbDutyContext *context, const GbEpochChoice *epochs,
                    GbInventory *inventory, GbError *error)
{
    GbArena *arena = context->arena;
    Survey survey = {.arena = arena, .epochs = epochs};
    if (!store_list(context->store, survey_page, &survey, context->io, error))
        return false;

    if (survey.all.states.count == 0 && epochs->wanted)
        return error_set(error, GB_ERROR_NOT_FOUND,
                         "the store holds no journal of the epoch \"%s\"", epochs->wanted);
    if (survey.all.states.count == 0) {
        error_fill(error, GB_ERROR_NOT_FOUND, "the store holds no journal of another catalog");
        return error_hint(error, "Give --store the place that the lost instance used.");
    }
    if (has_copies(arena, survey.all.states))
        return ask_for_epoch(arena, survey.all.states, error);

    *inventory = (GbInventory){survey.all.states, journaled_segments(arena, &survey.all)};
    keep_latest_states(&inventory->states);
    return true;
}
