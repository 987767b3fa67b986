#include "postgres/settings.h"

#include <limits.h>

#include <utils/guc.h>
#include <utils/plancache.h>

bool setting_pruning = true;
bool setting_pushdown = true;
char *setting_as_of = NULL;
bool setting_query_log = true;
int setting_distribute = GB_DISTRIBUTE_AUTO;
int setting_distribute_rows = 500000;
int setting_worker_timeout = 5000;

static void replan_on_change(bool pushdown, void *unused)
{
    (void)unused;
    if (pushdown != setting_pushdown)
        ResetPlanCache();
}

static void define_distribution(void)
{
    static const struct config_enum_entry modes[] = {
        {"auto", GB_DISTRIBUTE_AUTO, false},
        {"always", GB_DISTRIBUTE_ALWAYS, false},
        {"never", GB_DISTRIBUTE_NEVER, false},
        {NULL, 0, false},
    };
    static const int least_timeout = 1000; /* four of a worker's pulses */

    DefineCustomEnumVariable("gobble.distribute", "Spreads a scan over several workers.", NULL,
                             &setting_distribute, setting_distribute, modes, PGC_USERSET,
                             GUC_EXPLAIN, NULL, NULL, NULL);
    DefineCustomIntVariable("gobble.distribute_rows",
                            "The rows left after pruning above which a scan is worth spreading.",
                            NULL, &setting_distribute_rows, setting_distribute_rows, 1, INT_MAX,
                            PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
    DefineCustomIntVariable("gobble.worker_timeout",
                            "How long a worker may be silent before its task goes to another.",
                            NULL, &setting_worker_timeout, setting_worker_timeout, least_timeout,
                            INT_MAX, PGC_USERSET, GUC_UNIT_MS, NULL, NULL, NULL);
}

void settings_define(void)
{
    define_distribution();
    DefineCustomBoolVariable("gobble.pruning",
                             "Skips the data that synopses prove a query does not need.", NULL,
                             &setting_pruning, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
    DefineCustomBoolVariable(
        "gobble.pushdown", "Has workers filter, group, sort and limit a dataset's rows.", NULL,
        &setting_pushdown, true, PGC_USERSET, GUC_EXPLAIN, NULL, replan_on_change, NULL);
    DefineCustomBoolVariable("gobble.query_log", "Records queries in gobble.query_log.", NULL,
                             &setting_query_log, true, PGC_SUSET, 0, NULL, NULL, NULL);
    DefineCustomStringVariable("gobble.as_of", "Shows datasets as they were at a time or a tag.",
                               NULL, &setting_as_of, "", PGC_USERSET, GUC_EXPLAIN, NULL, NULL,
                               NULL);
}
