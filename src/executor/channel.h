/* The worker's end of a connection from a backend. Its calls block, and threads may share it. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "query/protocol.h"
#include "query/wire.h"

typedef struct {
    GbWire wire;
    pthread_mutex_t lock;
    atomic_bool broken; /* closed, or out of step: good for nothing more */
} GbChannel;

/* Reads the next message, which must be of this kind, into the arena. */
bool channel_receive(GbChannel *channel, GbArena *arena, GbMessageKind kind, GbBytes *body,
                     GbError *error);

/* Sends whole messages. */
bool channel_send(GbChannel *channel, GbBytes messages, GbError *error);

/* Sends a pulse, unless that would have to wait. */
void channel_pulse(GbChannel *channel);
