/* What a table's time column shows as a whole, that no one of its cells can. */
#pragma once

#include "ingest/formats/csv/layout.h"

/*
 * Sets the options' date order, if a date such as 31/01/2026 shows it. Unless they have a time
 * format, it fails for times that would be misread: 01/02/2026 with no such date, or 46023.5.
 */
bool csv_time_judge(GbCsvReader *reader, const GbCsvLayout *layout, GbRecord *rows, size_t count,
                    GbParseOptions *options, GbError *error);
