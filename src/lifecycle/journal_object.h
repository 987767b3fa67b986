/* An entry of the journal in the store: JSON in one zstd frame, with its size and a checksum. */
#pragma once

#include "lifecycle/duty.h"

bool journal_object_put(const GbDutyContext *context, const char *key, GbBytes json,
                        GbError *error);

/* A damaged one is GB_ERROR_CORRUPT. The JSON lies in the context's arena. */
bool journal_object_read(const GbDutyContext *context, const char *key, GbBytes *json,
                         GbError *error);
