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
