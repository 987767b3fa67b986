/* The worker's end of a connection from a backend. Its calls block. */
#pragma once

#include "query/protocol.h"

typedef struct {
    int socket;
    bool broken; /* closed, or out of step: good for nothing more */
} GbChannel;

/* Reads the next message, which must be of this kind, into the arena. */
bool channel_receive(GbChannel *channel, GbArena *arena, GbMessageKind kind, GbBytes *body,
                     GbError *error);

/* Sends whole messages. */
bool channel_send(GbChannel *channel, GbBytes messages, GbError *error);
