/* The roles' log: one JSON object a line on standard error, which PolyGobble itself can ingest. */
#pragma once

#include "common/error.h"

/* Names the role in every later line. The string must outlive the process's logging. */
void log_set_role(const char *role);

void log_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says what was being done, with the error's message and hint as fields. */
void log_failure(const GbError *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
