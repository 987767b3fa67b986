/*
 * The extension's entry points. A query passes through its folders in this order:
 *
 *   access/     privileges, row filters and quotas
 *   translate/  which expressions workers evaluate exactly as PostgreSQL does, and how
 *   plan/       paths and estimates; the outcome is a GbScanSpec in the plan
 *   scan/       the catalog read, the conversations with workers, EXPLAIN and ANALYZE
 *   observe/    its entry in the query log
 *
 * INSERT, COPY and DELETE are in write/.
 */
#include "postgres/bridge.h"

#include <fmgr.h>
#include <foreign/fdwapi.h>

#include "postgres/plan/plan.h"
#include "postgres/scan/scan.h"
#include "postgres/settings.h"
#include "postgres/write/delete.h"
#include "postgres/write/write.h"
#include "postgres/access/row_filter.h"
#include "postgres/observe/watch.h"

PG_MODULE_MAGIC;

PG_FUNCTION_INFO_V1(gobble_wrapper_handler);

void _PG_init(void)
{
    bridge_install();
    settings_define();
    row_filter_install();
    watch_install();
}

Datum gobble_wrapper_handler(PG_FUNCTION_ARGS)
{
    (void)fcinfo;
    FdwRoutine *routine = makeNode(FdwRoutine);

    routine->GetForeignRelSize = plan_size;
    routine->GetForeignPaths = plan_base_paths;
    routine->GetForeignUpperPaths = plan_upper_paths;
    routine->GetForeignPlan = plan_create;

    routine->BeginForeignScan = scan_begin;
    routine->IterateForeignScan = scan_iterate;
    routine->ReScanForeignScan = scan_stop;
    routine->EndForeignScan = scan_end;
    routine->IsForeignPathAsyncCapable = scan_may_overlap;
    routine->ForeignAsyncRequest = scan_request_row;
    routine->ForeignAsyncConfigureWait = scan_await_row;
    routine->ExplainForeignScan = scan_explain;
    routine->AnalyzeForeignTable = scan_analyze;

    routine->IsForeignRelUpdatable = write_commands;
    routine->AddForeignUpdateTargets = delete_add_targets;
    routine->PlanForeignModify = write_plan;
    routine->BeginForeignModify = write_begin;
    routine->BeginForeignInsert = write_begin_copy;
    routine->ExecForeignInsert = write_row;
    routine->ExecForeignDelete = delete_row;
    routine->EndForeignModify = write_end;
    routine->EndForeignInsert = write_end;
    routine->ExecForeignTruncate = write_truncate;

    PG_RETURN_POINTER(routine);
}
