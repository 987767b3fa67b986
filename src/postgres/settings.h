/* The extension's settings. None of them changes a result. */
#pragma once

#include "postgres/bridge.h"

extern bool setting_pruning;  /* gobble.pruning, read when a scan starts */
extern bool setting_pushdown; /* gobble.pushdown, read when a query is planned */

void settings_define(void);
