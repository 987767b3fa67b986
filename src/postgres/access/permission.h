/* PostgreSQL checks privileges only when a query starts, but planning already reads synopses. */
#pragma once

#include "postgres/dataset.h"

#include <nodes/pathnodes.h>

/* Raises the same error early, and tells the tenant's audit log. */
void permission_check(PlannerInfo *root, const RelOptInfo *rel, const GbDataset *dataset);

/* Tells the audit log of any other refusal, and raises it. */
void permission_refuse(const GbDataset *dataset, const char *reason) __attribute__((noreturn));
