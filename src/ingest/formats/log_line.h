/* What the formats of text logs share: finding a line's time, and joining stack traces. */
#pragma once

#include "ingest/format.h"

/* The part of the line that is its time, which must be near its start. Empty if there is none. */
GbBytes log_line_time(GbBytes line, const char *time_format);

/* Appends the time as a member of a JSON object, with a comma after it. */
void log_line_append_time(GbBuffer *out, GbBytes time, const GbParseOptions *options);

/* Appends the lines as one JSON string, with \n between them however they ended. */
void log_lines_append_json(GbBuffer *out, GbBytes first, GbBytes rest);

/* Whether a line has the form of the format's events. */
typedef bool GbLineTest(GbBytes line, const GbParseOptions *options);

/*
 * Cuts a line together with those that belong to it. After a line of the format's form, those are
 * all up to the next such; after any other, only those of a stack trace. The state is one bool.
 */
bool log_lines_cut(GbCutter *cutter, GbRecord *record, GbLineTest *starts_event);

/* Refuses a record that is oversized, or UTF-16 that nothing announced. */
bool log_lines_check(GbBytes text, const GbParseOptions *options, GbError *error);
