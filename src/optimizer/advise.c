#include "optimizer/advise.h"

#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>

#include "catalog/status.h"
#include "common/failpoint.h"
#include "optimizer/describe.h"

static bool has_evidence(const GbWorkload *workload)
{
    for (size_t i = 0; i < workload->patterns.count; i++) {
        if (workload->patterns.items[i].is_frequent)
            return true;
    }
    return workload->unused.count > 0;
}

static bool try_and_choose(GbStudy *study, GbCandidates candidates, GbAdvice *advice,
                           GbError *error)
{
    /* Across all catalogs, so that the keeper holds one sample at most. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);

    GbProspects prospects = {0};
    bool chosen = study_begin(study, error) && choose(study, candidates, &prospects, error);
    if (chosen)
        *advice = describe(study, prospects);

    study_end(study);
    malloc_trim(0);
    pthread_mutex_unlock(&turn);
    return chosen;
}

static bool find_advice(GbStudy *study, GbAdvice *advice, GbError *error)
{
    const GbDutyContext *context = study->context;
    const GbWorkload *workload = &study->workload;
    *advice = (GbAdvice){.verdict = "Do nothing: no events are sealed yet."};
    if (workload->segment_count == 0)
        return true;

    advice->verdict =
        arena_printf(context->arena, "Do nothing: no query has run %" PRIu64 " times lately.",
                     workload->advice_runs);
    if (!has_evidence(workload))
        return true;
    if (!catalog_layout(context->catalog, context->arena, workload->dataset_id,
                        workload->policy_version, GB_NO_CHANGES, &study->layout, error))
        return false;

    advice->verdict = "Do nothing: no change would suit the queries better.";
    GbCandidates candidates = actions_propose(context->arena, workload, &study->layout);
    return candidates.count == 0 || try_and_choose(study, candidates, advice, error);
}

static bool advise(const GbDutyContext *context, int64_t dataset_id, GbError *error)
{
    GbStudy study = {.context = context};
    GbAdvice advice;
    int64_t dropped = 0;

    /* Whoever asks expects the queries that they have just run to count. */
    return catalog_drain_spool(context->catalog, context->arena, &dropped, error) &&
           catalog_workload(context->catalog, context->arena, dataset_id, &study.workload, error) &&
           find_advice(&study, &advice, error) && failpoint("advice-found", error) &&
           catalog_give_advice(context->catalog, context->arena, &study.workload, &advice, error);
}

bool advise_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    int64_t dataset_id = 0;
    bool is_claimed = false;
    if (!catalog_claim_advice(context->catalog, context->arena, &dataset_id, &is_claimed, error))
        return false;

    *has_more = dataset_id != 0;
    if (!is_claimed || advise(context, dataset_id, error))
        return true;

    /* A request outlasts a keeper that stops, and what merely got in the way. */
    GbError ignored;
    *has_more = false;
    if (error->kind != GB_ERROR_CANCELED && error->kind != GB_ERROR_CONFLICT)
        catalog_fail_advice(context->catalog, dataset_id, error->message, &ignored);
    return false;
}
