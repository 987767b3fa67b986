/* How the instance is doing, as far as the catalog knows. */
#pragma once

#include "catalog/connection.h"
#include "common/address.h"

/* The cells of a dataset's row, all as text. */
enum {
    GB_STATUS_DATASET,
    GB_STATUS_HOT_ROWS,
    GB_STATUS_HOT_BYTES,
    GB_STATUS_SEALED_ROWS,
    GB_STATUS_SEGMENTS,
    GB_STATUS_BYTES,
    GB_STATUS_SYNOPSIS_BYTES,
    GB_STATUS_SEAL_ERROR,
    GB_STATUS_UPKEEP_ERROR,
    GB_STATUS_CELL_COUNT,
};

typedef GB_ARRAY(GbAddress) GbAddressList;

/* As a tenant: a row for each of its datasets. */
bool catalog_dataset_status(GbCatalog *catalog, GbArena *arena, GbResult *datasets, GbError *error);

/* As the gateway: fails if nothing can be written, as on a standby. */
bool catalog_check_writable(GbCatalog *catalog, GbArena *arena, GbError *error);

/* As the gateway: the workers whose leases still run, freshest first. */
bool catalog_worker_addresses(GbCatalog *catalog, GbArena *arena, GbAddressList *addresses,
                              GbError *error);

/* As a tenant: its dataset or NULL, what is wrong, and what to do. */
bool catalog_problems(GbCatalog *catalog, GbArena *arena, GbResult *problems, GbError *error);

/* As the gateway: for each metric, its heading and its samples. A NULL login sees every tenant. */
bool catalog_metrics(GbCatalog *catalog, GbArena *arena, const char *key_login, GbResult *metrics,
                     GbError *error);

/* As the keeper. The first gives how many entries were lost, as the spool was full. */
bool catalog_drain_spool(GbCatalog *catalog, GbArena *arena, int64_t *dropped, GbError *error);
bool catalog_end_lapsed_sessions(GbCatalog *catalog, GbError *error);
