#include "optimizer/choose.h"

/* A query is helped if its bytes or its time fall to this share, and harmed if its time rises so.
 */
#define HELPED_SHARE 0.5
#define HARMED_FACTOR 1.15
#define LEAST_SAVED_BYTES 32768

/* By how much the others that are chosen may change what one predicts. */
#define INTERFERENCE_FACTOR 1.4

#define LEAST_SAVED_SHARE 0.01
#define LONGEST_PAYBACK_DAYS 365

typedef struct {
    const GbStudy *study;
    GbArena *arena;
    GbProspects prospects;
    bool *is_taken;   /* for each pattern: it is the target of one that is chosen */
    GbBuffer changes; /* of those, each followed by a comma */
} Chooser;

static bool is_helped(GbWork before, GbWork after)
{
    double share = work_milliseconds(after) / work_milliseconds(before);
    bool reads_far_less = after.bytes <= before.bytes * HELPED_SHARE &&
                          after.bytes + LEAST_SAVED_BYTES <= before.bytes;
    return share <= HELPED_SHARE || (share < 1 && reads_far_less);
}

/* Why the outcome will not do, or NULL. */
static const char *find_fault(const Chooser *chooser, const GbOutcome *outcome)
{
    const GbStudy *study = chooser->study;
    for (size_t i = 0; i < study->workload.patterns.count; i++) {
        double factor =
            work_milliseconds(outcome->work[i]) / work_milliseconds(study->present.work[i]);
        if (factor > HARMED_FACTOR) {
            return arena_printf(chooser->arena, "the pattern %s would take %.1f times as long",
                                study->workload.patterns.items[i].key, factor);
        }
    }
    return NULL;
}

static const char *find_excess(const Chooser *chooser, const GbOutcome *outcome)
{
    double allowance = GB_MAX(chooser->study->workload.storage_allowance, 0);
    if (outcome->storage_share <= allowance)
        return NULL;
    return arena_printf(chooser->arena,
                        "it would add %.1f%% to storage, and storage_allowance leaves %.1f%%",
                        outcome->storage_share * 100, allowance * 100);
}

/* Finds its targets among the patterns that are left, and returns how many there are. */
static size_t appraise(const Chooser *chooser, GbProspect *prospect)
{
    const GbStudy *study = chooser->study;
    const GbWorkload *workload = &study->workload;
    prospect->dollars_a_day =
        -storage_dollars_a_day(prospect->outcome.storage_share * (double)workload->stored_bytes);

    size_t count = 0;
    for (size_t i = 0; i < workload->patterns.count; i++) {
        const GbQueryPattern *pattern = &workload->patterns.items[i];
        GbWork before = study->present.work[i];
        GbWork after = prospect->outcome.work[i];
        prospect->is_target[i] = prospect->candidate->aim == GB_AIM_SPEED && pattern->is_frequent &&
                                 !chooser->is_taken[i] && is_helped(before, after);
        if (prospect->is_target[i]) {
            prospect->dollars_a_day +=
                pattern->daily_runs * (work_dollars(before) - work_dollars(after));
            count++;
        }
    }
    return count;
}

static bool shares_slot(const Chooser *chooser, const GbCandidate *candidate)
{
    for (size_t i = 0; i < chooser->prospects.count; i++) {
        const GbProspect *other = &chooser->prospects.items[i];
        for (size_t slot = 0; other->is_chosen && slot < candidate->slots.count; slot++) {
            if (paths_include(&other->candidate->slots, candidate->slots.items[slot]))
                return true;
        }
    }
    return false;
}

/* Why it is not worth choosing next, or NULL. */
static const char *find_lack(const Chooser *chooser, GbProspect *prospect)
{
    GbAim aim = prospect->candidate->aim;
    size_t target_count = appraise(chooser, prospect);
    if (shares_slot(chooser, prospect->candidate))
        return "a better change sets the same";
    if (aim == GB_AIM_TIDINESS)
        return NULL;

    if (aim == GB_AIM_SPEED && target_count == 0)
        return "it would halve the work of no frequent query that is left";
    if (aim == GB_AIM_SPACE && prospect->outcome.storage_share > -LEAST_SAVED_SHARE)
        return "it would save under 1% of storage";
    if (prospect->dollars_a_day * LONGEST_PAYBACK_DAYS < prospect->rewriting_dollars)
        return "it would not pay for itself within a year";
    return NULL;
}

/* Going back to the default comes before saving the same space by one more setting. */
static bool is_better(const GbProspect *a, const GbProspect *b)
{
    bool are_frugal = a->candidate->aim != GB_AIM_SPEED && b->candidate->aim != GB_AIM_SPEED;
    if (are_frugal && a->candidate->aim != b->candidate->aim)
        return a->candidate->aim == GB_AIM_TIDINESS;
    return a->dollars_a_day > b->dollars_a_day;
}

static GbProspect *best_open(Chooser *chooser)
{
    GbProspect *best = NULL;
    for (size_t i = 0; i < chooser->prospects.count; i++) {
        GbProspect *prospect = &chooser->prospects.items[i];
        if (prospect->is_chosen || prospect->refusal)
            continue;

        prospect->refusal = find_lack(chooser, prospect);
        if (!prospect->refusal && (!best || is_better(prospect, best)))
            best = prospect;
    }
    return best;
}

static bool prediction_holds(const GbStudy *study, const GbProspect *prospect,
                             const GbOutcome *together)
{
    double alone = 1;
    double joint = 1;
    for (size_t i = 0; i < study->workload.patterns.count; i++) {
        alone += prospect->is_target[i] ? prospect->outcome.work[i].bytes : 0;
        joint += prospect->is_target[i] ? together->work[i].bytes : 0;
    }
    return GB_MAX(alone, joint) <= GB_MIN(alone, joint) * INTERFERENCE_FACTOR;
}

static bool fits_together(const Chooser *chooser, const GbProspect *next, const GbOutcome *together)
{
    for (size_t i = 0; i < chooser->prospects.count; i++) {
        const GbProspect *prospect = &chooser->prospects.items[i];
        if ((prospect->is_chosen || prospect == next) &&
            !prediction_holds(chooser->study, prospect, together))
            return false;
    }
    return !find_fault(chooser, together) && !find_excess(chooser, together);
}

static bool take_if_it_fits(Chooser *chooser, GbProspect *next, GbError *error)
{
    if (chooser->changes.length > 0) {
        GbOutcome together;
        const char *changes = arena_printf(
            chooser->arena, "[%s%s]", buffer_string(&chooser->changes), next->candidate->change);
        if (!study_try(chooser->study, changes, &together, error))
            return false;
        if (!fits_together(chooser, next, &together)) {
            next->refusal = "it would not go well with the better changes";
            return true;
        }
    }

    next->is_chosen = true;
    buffer_printf(&chooser->changes, "%s,", next->candidate->change);
    for (size_t i = 0; i < chooser->study->workload.patterns.count; i++)
        chooser->is_taken[i] |= next->is_target[i];
    return true;
}

static bool try_alone(Chooser *chooser, const GbCandidate *candidate, GbError *error)
{
    const GbWorkload *workload = &chooser->study->workload;
    GbProspect prospect = {
        .candidate = candidate,
        .is_target = ARENA_ARRAY(chooser->arena, bool, workload->patterns.count),
    };
    if (!study_try(chooser->study, candidate->change, &prospect.outcome, error))
        return false;

    if (!candidate->keeps_segments)
        prospect.rewriting_dollars =
            rewriting_dollars(workload->row_count, workload->segment_count);
    prospect.refusal = find_fault(chooser, &prospect.outcome);
    if (!prospect.refusal && candidate->aim != GB_AIM_TIDINESS)
        prospect.refusal = find_excess(chooser, &prospect.outcome);

    ARRAY_PUSH(chooser->arena, &chooser->prospects, prospect);
    return true;
}

bool choose(const GbStudy *study, GbCandidates candidates, GbProspects *prospects, GbError *error)
{
    GbArena *arena = study->context->arena;
    Chooser chooser = {
        .study = study,
        .arena = arena,
        .is_taken = ARENA_ARRAY(arena, bool, study->workload.patterns.count),
        .changes.arena = arena,
    };

    for (size_t i = 0; i < candidates.count; i++) {
        if (!try_alone(&chooser, &candidates.items[i], error))
            return false;
    }
    for (GbProspect *next = best_open(&chooser); next; next = best_open(&chooser)) {
        if (!take_if_it_fits(&chooser, next, error))
            return false;
    }

    *prospects = chooser.prospects;
    return true;
}
