#include "postgres/access/permission.h"

#include <executor/executor.h>
#include <parser/parse_relation.h>
#include <parser/parsetree.h>
#include <utils/acl.h>
#include <utils/lsyscache.h>

#include "postgres/access/allowance.h"
#include "postgres/observe/spool.h"

void permission_refuse(const GbDataset *dataset, const char *reason)
{
    spool_refusal(allowance_read(arena_in_current_context(), dataset).tenant_id, spool_login(),
                  reason);
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("%s", reason));
}

void permission_check(PlannerInfo *root, const RelOptInfo *rel, const GbDataset *dataset)
{
    /* A child by inheritance needs no privileges of its own. */
    RangeTblEntry *entry = planner_rt_fetch(rel->relid, root);
    if (entry->perminfoindex == 0 ||
        ExecCheckOneRelPerms(getRTEPermissionInfo(root->parse->rteperminfos, entry)))
        return;

    const char *name = get_rel_name(entry->relid);
    spool_refusal(allowance_read(arena_in_current_context(), dataset).tenant_id, spool_login(),
                  psprintf("permission denied for the dataset %s", name));
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, name);
}
