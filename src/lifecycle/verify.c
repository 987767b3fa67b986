#include "lifecycle/verify.h"

#include <inttypes.h>

#include "lifecycle/journal_object.h"
#include "lifecycle/objects.h"
#include "lifecycle/verify_rows.h"
#include "synopsis/summary.h"

#define REBUILT "The keeper is rebuilding it."
#define SET_ASIDE "Put it back from a backup, or give up its events with gobble.set_aside(object)."
#define DISCARD "Run `gobble seal`, and then see gobble.damaged_batches."

typedef struct {
    GbDutyContext context; /* its arena lasts for one part */
    int64_t dataset_id;
    const GbVerifyListener *listener;
    GbArena *arena;
    GbRuns seen_ids;
} Check;

static void report(const Check *check, const char *object, const char *problem, const char *remedy)
{
    if (problem)
        check->listener->on_finding(check->listener->context,
                                    &(GbFinding){object, problem, remedy});
}

/* Turns a read that failed for damage into a fault. Any other failure stays one. */
static bool note_fault(const Check *check, bool was_read, const char **fault, const GbError *error)
{
    if (was_read)
        return true;
    *fault = arena_strdup(check->context.arena, error->message);
    return error_means_absent(error);
}

/* Returns a fault if any of them has been seen before. */
static const char *add_ids(Check *check, const GbRuns *ids)
{
    bool is_repeat = false;
    for (size_t i = 0; i < ids->count; i++)
        is_repeat |= runs_meet(&check->seen_ids, ids->items[i]);
    for (size_t i = 0; i < ids->count; i++)
        ARRAY_PUSH(check->arena, &check->seen_ids, ids->items[i]);

    runs_settle(&check->seen_ids);
    return is_repeat ? "some of its event ids are also elsewhere" : NULL;
}

static bool check_parquet(Check *check, const GbSourceSegments *source,
                          const GbSegmentClaims *claims, const char **fault, GbError *error)
{
    GbSealedRows sealed;
    GbRuns ids = {0};
    bool was_read = sealed_rows_read(&check->context, source, &sealed, error);
    if (was_read)
        *fault = verify_rows(check->context.arena, &sealed, claims, &ids);
    if (was_read && !*fault)
        *fault = add_ids(check, &ids);

    loaded_rows_release(&sealed.loaded);
    return note_fault(check, was_read, fault, error);
}

static bool check_synopses(const Check *check, const GbCheckedPart *part,
                           const GbSegmentRef *segment, const char **fault, GbError *error)
{
    for (size_t i = 0; i < segment->summary_count; i++) {
        GbBytes path = segment->summaries[i].path;
        if (!summary_is_usable(segment, path))
            *fault = arena_printf(check->context.arena,
                                  "the catalog's summary of %.*s is missing or damaged",
                                  BYTES_ARGS(path));
    }

    bool was_read = object_verify(check->context.store, &part->object, check->context.io, error);
    return note_fault(check, was_read, fault, error);
}

static bool check_entry(const Check *check, const char *key, const char **fault, GbError *error)
{
    GbBytes json;
    return !key ||
           note_fault(check, journal_object_read(&check->context, key, &json, error), fault, error);
}

static bool check_segment(Check *check, const GbCheckedPart *part, GbError *error)
{
    GbCatalog *catalog = check->context.catalog;
    GbArena *arena = check->context.arena;
    int64_t id = part->id;
    GbSourceSegments source = {0};
    if (!catalog_source_segments(catalog, arena, &(GbIdList){&id, 1, 1}, &source, error))
        return false;
    if (source.count == 0)
        return true;

    GbSegmentClaims claims;
    GbSegmentFaults faults = {0};
    bool is_published = false;
    if (!catalog_segment_claims(catalog, arena, part, &claims, error) ||
        !check_parquet(check, &source, &claims, &faults.parquet, error) ||
        !check_synopses(check, part, &claims.segment, &faults.synopses, error) ||
        !check_entry(check, claims.record_key, &faults.record, error) ||
        !catalog_note_verdict(catalog, arena, id, faults, &is_published, error))
        return false;

    if (is_published) {
        report(check, source.items[0].parquet.key, faults.parquet, SET_ASIDE);
        report(check, part->object.key, faults.synopses,
               faults.parquet ? "Mend its Parquet first." : REBUILT);
        report(check, claims.record_key, faults.record, REBUILT);
        check->listener->on_segment(check->listener->context, part->row_count);
    }
    return true;
}

static bool check_group(const Check *check, const GbCheckedPart *part, GbError *error)
{
    const GbDutyContext *context = &check->context;
    const char *fault = NULL;
    bool is_published = false;
    if (!note_fault(check, object_verify(context->store, &part->object, context->io, error), &fault,
                    error) ||
        (fault && !catalog_note_damaged_group(context->catalog, context->arena, part->id,
                                              &is_published, error)))
        return false;

    if (is_published)
        report(check, part->object.key, fault, REBUILT);
    return true;
}

/* One that has been sealed meanwhile passes. */
static bool read_batch(const Check *check, const GbCheckedPart *part, GbError *error)
{
    GbArena *arena = check->context.arena;
    GbStoredBatches found = {0};
    if (!catalog_read_batches(check->context.catalog, arena, check->dataset_id, &part->id, 1,
                              &found, error))
        return false;
    if (found.count == 0)
        return true;

    GbSha256 sha256 = hash_sha256(found.items[0].blob);
    if (memcmp(&sha256, &part->object.sha256, sizeof(sha256)) != 0)
        return error_set(error, GB_ERROR_CORRUPT, "it does not match its SHA-256");

    const GbEvents *events = batch_decode(arena, found.items[0].blob, error);
    return events && (events_count(events) == part->row_count ||
                      error_set(error, GB_ERROR_CORRUPT,
                                "it has another number of events than the catalog says"));
}

static bool check_batch(Check *check, const GbCheckedPart *part, GbError *error)
{
    GbRun ids = {part->id, part->id + (int64_t)part->row_count - 1};
    const char *fault = add_ids(check, &(GbRuns){&ids, 1, 1});
    if (!note_fault(check, read_batch(check, part, error), &fault, error))
        return false;

    report(check, arena_printf(check->context.arena, "hot batch from event %" PRId64, part->id),
           fault, DISCARD);
    return true;
}

static bool check_part(Check *check, const GbCheckedPart *part, GbError *error)
{
    arena_reset(check->context.arena);
    if (part->kind == GB_PART_SEGMENT)
        return check_segment(check, part, error);
    return part->kind == GB_PART_GROUP ? check_group(check, part, error)
                                       : check_batch(check, part, error);
}

static bool check_state(const Check *check, GbError *error)
{
    GbCatalog *catalog = check->context.catalog;
    GbArena *arena = check->context.arena;
    const char *key = NULL;
    const char *key_now = NULL;
    const char *fault = NULL;
    if (!catalog_state_to_verify(catalog, arena, check->dataset_id, false, &key, error) ||
        !check_entry(check, key, &fault, error) ||
        (fault &&
         !catalog_state_to_verify(catalog, arena, check->dataset_id, true, &key_now, error)))
        return false;

    if (key && key_now && strcmp(key, key_now) == 0)
        report(check, key, fault, REBUILT);
    return true;
}

bool verify_dataset(const GbDutyContext *context, const GbCheckedDataset *dataset,
                    const GbVerifyListener *listener, GbError *error)
{
    Check check = {.context = *context,
                   .dataset_id = dataset->id,
                   .listener = listener,
                   .arena = arena_create()};
    check.context.arena = arena_create();
    if (!dataset->sums_hold)
        report(&check, "gobble.dataset_total", "it differs from the sums over the segments",
               "Restore the catalog, or recover it.");

    GbCheckedParts parts = {0};
    bool checked =
        catalog_parts_to_verify(context->catalog, check.arena, dataset->id, &parts, error);
    for (size_t i = 0; checked && i < parts.count; i++)
        checked = check_part(&check, &parts.items[i], error);
    checked = checked && check_state(&check, error);

    arena_destroy(check.context.arena);
    arena_destroy(check.arena);
    return checked;
}
