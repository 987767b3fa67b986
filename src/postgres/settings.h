/* The extension's settings. Only gobble.as_of changes a result. */
#pragma once

#include "postgres/bridge.h"

extern bool setting_pruning;   /* gobble.pruning, read when a scan starts */
extern bool setting_pushdown;  /* gobble.pushdown, read when a query is planned */
extern char *setting_as_of;    /* gobble.as_of, read when a query starts; empty for the present */
extern bool setting_query_log; /* gobble.query_log, which only a superuser can turn off */

typedef enum {
    GB_DISTRIBUTE_AUTO,
    GB_DISTRIBUTE_ALWAYS,
    GB_DISTRIBUTE_NEVER,
} GbDistribution;

/* These are read while a scan runs. */
extern int setting_distribute;      /* gobble.distribute, a GbDistribution */
extern int setting_distribute_rows; /* gobble.distribute_rows */
extern int setting_worker_timeout;  /* gobble.worker_timeout, in milliseconds */

void settings_define(void);
