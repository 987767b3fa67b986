/* A worker's part in a read plan: pruning blocks as a scan would, and saying where the rest lie. */
#pragma once

#include "executor/channel.h"
#include "executor/job.h"

/* For a query whose `locating` is wanted. It reads synopses and indexes, and no chunk. */
bool locate_run(const GbJob *job, GbChannel *channel, GbTaskStats *stats, GbError *error);
