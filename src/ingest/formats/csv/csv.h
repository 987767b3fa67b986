/* CSV and TSV as spreadsheets save them. Each row becomes the JSON object of its cells. */
#pragma once

#include "ingest/formats/csv/layout.h"
#include "ingest/load.h"

typedef struct GbCsvTable GbCsvTable;

/* Studies the start of a table, and sets the options to load all of it. It borrows that start. */
GbCsvTable *csv_open(GbArena *arena, GbCsvReader *reader, GbCsvSample sample,
                     GbLoadOptions *options, GbNotes *notes, GbError *error);

/* For the writer: the columns that are to be numeric even if their first cell is a word. */
const GbExpectedColumn *csv_expected_columns(GbArena *arena, const GbCsvTable *table);
