#include "postgres/settings.h"

#include <utils/guc.h>
#include <utils/plancache.h>

bool setting_pruning = true;
bool setting_pushdown = true;
char *setting_as_of = NULL;
bool setting_query_log = true;

static void replan_on_change(bool pushdown, void *unused)
{
    (void)unused;
    if (pushdown != setting_pushdown)
        ResetPlanCache();
}

void settings_define(void)
{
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
