/* NDJSON to the letter: every line that is not blank is one event. */
#include "ingest/format.h"

static bool cut(GbCutter *cutter, GbRecord *record)
{
    bool *is_skipping = cutter->state;
    if (*is_skipping)
        cutter_take_line(cutter, record, is_skipping);

    cutter_skip_space(cutter);
    return cutter->rest.left > 0 && cutter_take_line(cutter, record, is_skipping);
}

const GbInputFormat ndjson_format = {
    .name = "ndjson",
    .state_size = sizeof(bool),
    .cut = cut,
    .parse = parser_add_in_place,
};
