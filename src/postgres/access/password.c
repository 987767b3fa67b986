/* gobble.scram_verifier: what PostgreSQL keeps of a password. */
#include "postgres/bridge.h"

#include <fmgr.h>
#include <libpq/scram.h>
#include <utils/builtins.h>

PG_FUNCTION_INFO_V1(gobble_scram_verifier);

Datum gobble_scram_verifier(PG_FUNCTION_ARGS)
{
    const char *password = text_to_cstring(PG_GETARG_TEXT_PP(0));
    PG_RETURN_TEXT_P(cstring_to_text(pg_be_scram_build_secret(password)));
}
