/*
 * The streams of one HTTP/2 session, each a gRPC call. A call that has arrived runs on a thread of
 * its own, so a connection's calls share commits and cores. All else is the connection's thread's.
 */
#pragma once

#include <nghttp2/nghttp2.h>

#include "gateway/route.h"

typedef struct GbStream GbStream;

typedef struct {
    GbGateway *gateway;
    nghttp2_session *session;
    int bell; /* an eventfd, rung when a call has run */
    GbStream *first;
    size_t count;
    int64_t active_at; /* when a call with a valid key last showed life */
} GbStreams;

/* Starts a server's session, which then calls back. False if no descriptor is left. */
bool streams_open(GbStreams *streams, GbGateway *gateway);

/* Waits for the calls that are running. */
void streams_close(GbStreams *streams);

/* Answers the calls that have run or are overdue. Gives the time by which to call it again. */
int64_t streams_tend(GbStreams *streams);

/* Frees the streams that are over. */
void streams_sweep(GbStreams *streams);
