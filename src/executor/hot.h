/* Hot batches in the worker. They are cached by their content's hash, so a backend sends each once.
 */
#pragma once

#include "event/events.h"
#include "executor/channel.h"
#include "executor/job.h"

/* Fills job->blobs, asking the backend for what is not cached. Release them even if it fails. */
bool hot_gather(GbJob *job, GbChannel *channel, GbError *error);
void hot_release(GbJob *job);

/* Whether hot_events would find the batch decoded, for now. */
bool hot_is_decoded(const GbJob *job, size_t batch);

/* Holds the GbEvents of one of the task's batches. Any thread may call it. */
GbLruEntry *hot_events(const GbJob *job, size_t batch, GbError *error);
