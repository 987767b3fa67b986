/*
 * One gRPC call, apart from HTTP/2. It passes the same checks and budgets as a request over HTTP,
 * and ends in the same route.
 */
#pragma once

#include "gateway/routes.h"

typedef struct {
    GbRequest request;
    const GbRoute *route;
    GbBuffer response; /* a framed message */
    GbError error;     /* of kind GB_OK unless the call has failed */
} GbGrpcCall;

/* The arena is for the response. */
void call_open(GbGrpcCall *call, GbGateway *gateway, GbArena *arena);

/* Frees the request and its claims, but not the response. It may be called again. */
void call_close(GbGrpcCall *call);

void call_add_header(GbGrpcCall *call, GbBytes name, GbBytes value);

/* These two fill the call's error if they fail. The first comes after the headers. */
bool call_admit(GbGrpcCall *call);
bool call_receive(GbGrpcCall *call, GbBytes piece);

/* After all the data: fills the response or the error. It may block. */
void call_run(GbGrpcCall *call);
