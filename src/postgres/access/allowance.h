/*
 * Whose dataset a query reads, and what that tenant's quotas (sql/tenants/quotas.sql) allow the
 * query.
 */
#pragma once

#include "postgres/dataset.h"

typedef struct {
    int64 tenant_id;
    GbTenantIds former_ids;
    bool is_suspended;

    /* 0 is no limit. */
    int64 max_queries;
    int64 max_time;
    int64 max_memory;
    int64 max_bytes;

    bool is_counted; /* among the tenant's concurrent queries */
} GbAllowance;

/* As it is now, whatever the query's snapshot. */
GbAllowance allowance_read(GbArena *arena, const GbDataset *dataset);

/* Refuses a withdrawn key, a suspended tenant, or a query too many; a session's count as one. */
bool allowance_admit(GbAllowance *allowance, GbError *error);

/* Safe while a transaction aborts, and whether or not the query was admitted. */
void allowance_release(GbAllowance *allowance);

void allowance_limit_task(const GbAllowance *allowance, GbTask *task);

GbError allowance_time_refusal(const GbAllowance *allowance);
