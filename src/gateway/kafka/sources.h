/* Keeps a consumer running for each Kafka source in the catalog, as sources and gateways change. */
#pragma once

#include "gateway/route.h"

/* Returns once shutdown_requested() and every consumer has stopped. Takes a connection string. */
void kafka_run_sources(GbGateway *gateway, const char *catalog);
