/* Opening the ports that the settings ask for, and their certificate. */
#pragma once

#include "common/address.h"
#include "gateway/tls.h"
#include "instance/instance.h"

/* One of the gateway's. */
typedef struct {
    int socket;      /* listening; 0 until it is open */
    const char *url; /* by which this machine reaches it */
} GbPort;

/*
 * Returns a listening socket, or -1. For port 0 it prefers `last_port`, which may be NULL, and sets
 * the one that it got.
 */
int ports_listen(GbAddress *address, const char *last_port, GbSetting setting, GbError *error);

/* `last_url` is the one of the last run, or NULL. */
bool ports_open_http(const GbInstance *instance, const char *last_url, GbPort *port,
                     GbError *error);

/* Nobody may be waiting for gRPC, so unless it is set, a port that is taken is no failure. */
bool ports_open_grpc(const GbInstance *instance, const char *last_url, GbPort *port,
                     GbError *error);

void ports_close(GbPort port);

/* Sets *tls to NULL if the settings ask for none. */
bool ports_load_tls(const GbInstance *instance, GbTls **tls, GbError *error);
