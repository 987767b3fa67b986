/* The table function through which DuckDB reads a scan. Booleans and times pass as BIGINT. */
#pragma once

#include <duckdb.h>

#include "executor/scan/scan.h"

bool table_function_register(duckdb_connection connection, GbError *error);

/* The statements that this thread prepares from now on read this scan, or the job's partials. */
void table_function_offer(const GbJob *job, GbScan *scan);
