/* gobble_search.nearest, so that SQL suggests a name just as the program does. */
#include "postgres/bridge.h"

#include <fmgr.h>
#include <miscadmin.h>
#include <utils/array.h>
#include <utils/builtins.h>

#include "common/suggest.h"

PG_FUNCTION_INFO_V1(gobble_nearest);

Datum gobble_nearest(PG_FUNCTION_ARGS)
{
    GbSuggestion suggestion = {.typed = text_to_cstring(PG_GETARG_TEXT_PP(0))};
    ArrayIterator candidates = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
    Datum candidate;
    bool is_null;
    while (array_iterate(candidates, &candidate, &is_null)) {
        CHECK_FOR_INTERRUPTS();
        if (!is_null)
            suggestion_offer(&suggestion, TextDatumGetCString(candidate));
    }

    if (!suggestion.best)
        PG_RETURN_NULL();
    PG_RETURN_TEXT_P(cstring_to_text(suggestion.best));
}
