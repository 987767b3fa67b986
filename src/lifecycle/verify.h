/* Checking a dataset's objects and hot batches against the catalog, while it is in use. */
#pragma once

#include "catalog/verification.h"
#include "lifecycle/duty.h"

typedef struct {
    const char *object; /* its key, or what else is wrong */
    const char *problem;
    const char *remedy;
} GbFinding;

typedef struct {
    void (*on_finding)(void *context, const GbFinding *finding);
    void (*on_segment)(void *context, uint64_t row_count); /* once one has been checked */
    void *context;
} GbVerifyListener;

/* Findings are no failure. The keeper is asked to rebuild what it can. */
bool verify_dataset(const GbDutyContext *context, const GbCheckedDataset *dataset,
                    const GbVerifyListener *listener, GbError *error);
