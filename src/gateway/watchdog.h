/*
 * Cuts off HTTP clients that send too slowly. The idle timeout sees only silence, so without this a
 * byte now and then would hold a connection, and a body's memory, for ever.
 *
 * A client that is expected to send has an allowance of time. Bytes of a body earn time back.
 */
#pragma once

#include <microhttpd.h>

#include "common/arena.h"

typedef struct GbWatchdog GbWatchdog;

/* The allowance is in microseconds. */
GbWatchdog *watchdog_start(GbArena *arena, int64_t allowance);

/* Every connection must have closed. */
void watchdog_stop(GbWatchdog *watchdog);

/* For MHD_OPTION_NOTIFY_CONNECTION. A new connection is expected to send. */
void watchdog_follow(void *watchdog, struct MHD_Connection *connection, void **state,
                     enum MHD_ConnectionNotificationCode change);

/* Gives the client a full allowance, or stops its clock while the gateway is the one at work. */
void watchdog_expect(struct MHD_Connection *connection);
void watchdog_excuse(struct MHD_Connection *connection);

void watchdog_credit(struct MHD_Connection *connection, size_t bytes);
