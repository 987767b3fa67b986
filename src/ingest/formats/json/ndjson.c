/* NDJSON to the letter: every line that is not blank is one event. */
#include "ingest/format.h"
#include "ingest/formats/json/stated_time.h"

static bool cut(GbCutter *cutter, GbRecord *record)
{
    return cutter_take_next_line(cutter, record, cutter->state);
}

const GbInputFormat ndjson_format = {
    .name = "ndjson",
    .state_size = sizeof(bool),
    .cut = cut,
    .parse = stated_time_parse,
};
