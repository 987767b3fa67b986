/* The keeper's part in the query log and the audit log, and in ending lapsed sessions. */
#include <inttypes.h>

#include "catalog/status.h"
#include "common/log.h"
#include "lifecycle/duty.h"

bool logs_round(const GbDutyContext *context, bool *has_more, GbError *error)
{
    *has_more = false;
    int64_t dropped = 0;
    if (!catalog_end_lapsed_sessions(context->catalog, error) ||
        !catalog_drain_spool(context->catalog, context->arena, &dropped, error))
        return false;

    if (dropped > 0)
        log_warning("the query log and the audit log have missed %" PRId64 " entries", dropped);
    return true;
}
