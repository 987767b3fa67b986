/* What the catalog's functions need to know of logins, and SQL cannot tell them. */
#include "postgres/bridge.h"

#include <fmgr.h>
#include <libpq/scram.h>
#include <miscadmin.h>
#include <utils/builtins.h>

PG_FUNCTION_INFO_V1(gobble_scram_verifier);
PG_FUNCTION_INFO_V1(gobble_is_running_for_owner);

Datum gobble_scram_verifier(PG_FUNCTION_ARGS)
{
    const char *password = text_to_cstring(PG_GETARG_TEXT_PP(0));
    PG_RETURN_TEXT_P(cstring_to_text(pg_be_scram_build_secret(password)));
}

Datum gobble_is_running_for_owner(PG_FUNCTION_ARGS)
{
    (void)fcinfo;
    PG_RETURN_BOOL(InSecurityRestrictedOperation());
}
