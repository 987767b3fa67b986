/* The extension's settings. Only gobble.as_of changes a result. */
#pragma once

#include "postgres/bridge.h"

extern bool setting_pruning;   /* gobble.pruning, read when a scan starts */
extern bool setting_pushdown;  /* gobble.pushdown, read when a query is planned */
extern char *setting_as_of;    /* gobble.as_of, read when a query starts; empty for the present */
extern bool setting_query_log; /* gobble.query_log, which only a superuser can turn off */

void settings_define(void);
