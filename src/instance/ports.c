#include "instance/ports.h"

#include <stdlib.h>
#include <unistd.h>

#include "instance/files.h"

#define LOOPBACK "127.0.0.1"

enum {
    USUAL_GRPC_PORT = 4317,
};

int ports_listen(GbAddress *address, const char *last_port, GbSetting setting, GbError *error)
{
    if (address->port == 0 && last_port) {
        GbAddress as_before = {address->host, (uint16_t)strtol(last_port, NULL, 10)};
        int listener = address_listen(&as_before, error);
        if (listener >= 0) {
            *address = as_before;
            return listener;
        }
    }

    int listener = address_listen(address, error);
    if (listener < 0) {
        error_hint(error, "Choose another with --%s; port 0 picks a free one.",
                   setting_table[setting].name);
    }
    return listener;
}

static bool open_port(const GbInstance *instance, GbSetting setting, GbAddress address,
                      const char *last_url, GbPort *port, GbError *error)
{
    const char *colon = last_url ? strrchr(last_url, ':') : NULL;
    int listener = ports_listen(&address, colon ? colon + 1 : NULL, setting, error);
    if (listener < 0)
        return false;

    if (strcmp(address.host, "0.0.0.0") == 0)
        address.host = LOOPBACK;
    else if (strcmp(address.host, "::") == 0)
        address.host = "::1";

    bool has_tls = settings_text(&instance->settings, GB_SETTING_TLS_CERTIFICATE);
    port->socket = listener;
    port->url = arena_printf(instance->arena, "%s://%s", has_tls ? "https" : "http",
                             address_format(instance->arena, address));
    return true;
}

static bool read_address(const GbInstance *instance, GbSetting setting, GbAddress *address,
                         GbError *error)
{
    return address_parse(instance->arena, settings_text(&instance->settings, setting), address,
                         error);
}

bool ports_open_http(const GbInstance *instance, const char *last_url, GbPort *port, GbError *error)
{
    GbAddress address;
    return read_address(instance, GB_SETTING_HTTP, &address, error) &&
           open_port(instance, GB_SETTING_HTTP, address, last_url, port, error);
}

bool ports_open_grpc(const GbInstance *instance, const char *last_url, GbPort *port, GbError *error)
{
    GbAddress address;
    if (settings_text(&instance->settings, GB_SETTING_GRPC))
        return read_address(instance, GB_SETTING_GRPC, &address, error) &&
               open_port(instance, GB_SETTING_GRPC, address, last_url, port, error);

    /* An instance that takes any port for HTTP should not take the usual one from another. */
    if (!read_address(instance, GB_SETTING_HTTP, &address, error))
        return false;
    GbAddress usual = {LOOPBACK, USUAL_GRPC_PORT};
    return (address.port != 0 && open_port(instance, GB_SETTING_GRPC, usual, NULL, port, error)) ||
           open_port(instance, GB_SETTING_GRPC, (GbAddress){LOOPBACK, 0}, last_url, port, error);
}

void ports_close(GbPort port)
{
    if (port.socket)
        close(port.socket);
}

bool ports_load_tls(const GbInstance *instance, GbTls **tls, GbError *error)
{
    const char *certificate_path = settings_text(&instance->settings, GB_SETTING_TLS_CERTIFICATE);
    const char *key_path = settings_text(&instance->settings, GB_SETTING_TLS_KEY);
    *tls = NULL;
    if (!certificate_path && !key_path)
        return true;
    if (!certificate_path || !key_path)
        return error_set(error, GB_ERROR_USAGE, "TLS needs both --tls-certificate and --tls-key");

    const char *certificate = files_read(instance->arena, certificate_path, error);
    const char *key = certificate ? files_read(instance->arena, key_path, error) : NULL;
    *tls = key ? tls_create(instance->arena, certificate, key, error) : NULL;
    return *tls;
}
