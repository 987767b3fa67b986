#include "instance/endpoints.h"

#include <curl/curl.h>
#include <unistd.h>

#include "catalog/login.h"
#include "common/address.h"
#include "instance/cluster.h"
#include "instance/files.h"

#define URL_FILE "run/url"
#define GRPC_URL_FILE "run/grpc-url"
#define SERVER_FILE "run/server"

enum {
    HEALTH_TIMEOUT_SECONDS = 5,
};

const char *endpoints_url(const GbInstance *instance, GbError *error)
{
    return files_read(instance->arena, instance_path(instance, URL_FILE), error);
}

const char *endpoints_grpc_url(const GbInstance *instance, GbError *error)
{
    return files_read(instance->arena, instance_path(instance, GRPC_URL_FILE), error);
}

const char *endpoints_server(const GbInstance *instance, GbError *error)
{
    return files_read(instance->arena, instance_path(instance, SERVER_FILE), error);
}

const char *endpoints_server_address(const GbInstance *instance, GbError *error)
{
    const char *server = endpoints_server(instance, error);
    if (!server)
        return NULL;

    const char *host = login_part(instance->arena, server, "host");
    const char *port = login_part(instance->arena, server, "port");
    return arena_printf(instance->arena, "%s:%s", host ? host : "localhost", port ? port : "5432");
}

static bool write_down(const GbInstance *instance, const char *file, const char *text,
                       GbError *error)
{
    return files_write(instance->arena, instance_path(instance, file),
                       arena_printf(instance->arena, "%s\n", text), error);
}

/* A bad certificate is found here, before the settings are saved. */
static bool open_gateway(const GbInstance *instance, GbEndpoints *endpoints, GbError *error)
{
    GbTls *tls = NULL;
    if (!ports_load_tls(instance, &tls, error))
        return false;
    tls_destroy(tls);

    return ports_open_http(instance, endpoints_url(instance, error), &endpoints->http, error) &&
           ports_open_grpc(instance, endpoints_grpc_url(instance, error), &endpoints->grpc,
                           error) &&
           write_down(instance, URL_FILE, endpoints->http.url, error) &&
           write_down(instance, GRPC_URL_FILE, endpoints->grpc.url, error);
}

/* PostgreSQL would only warn of an address that it cannot listen on. */
static bool check_pg_listen(const GbInstance *instance, uint16_t port, GbError *error)
{
    GbAddress address = {settings_text(&instance->settings, GB_SETTING_PG_LISTEN), port};
    int trial = address_listen(&address, error);
    if (trial < 0)
        return error_hint(error, "Give --pg-listen an address of this machine, or 0.0.0.0.");

    close(trial);
    return true;
}

static bool choose_server(const GbInstance *instance, GbEndpoints *endpoints, GbError *error)
{
    GbArena *arena = instance->arena;
    const char *existing = settings_text(&instance->settings, GB_SETTING_POSTGRES);
    if (existing)
        return write_down(instance, SERVER_FILE, login_server(arena, existing), error);

    const char *last_server = endpoints_server(instance, error);
    const char *last_port = last_server ? login_part(arena, last_server, "port") : NULL;
    GbAddress address = {GB_CLUSTER_HOST,
                         (uint16_t)settings_number(&instance->settings, GB_SETTING_PG_PORT)};
    int trial = ports_listen(&address, last_port, GB_SETTING_PG_PORT, error);
    if (trial < 0)
        return false;
    close(trial);
    if (!check_pg_listen(instance, address.port, error))
        return false;

    int reservation = address_reserve(address);
    endpoints->reservation = GB_MAX(reservation, 0);
    endpoints->postgres_port = address.port;
    const char *server =
        arena_printf(arena, "host=%s port=%d dbname=%s sslmode=disable gssencmode=disable",
                     address.host, address.port, GB_CLUSTER_DATABASE);
    return write_down(instance, SERVER_FILE, server, error);
}

bool endpoints_open(const GbInstance *instance, GbEndpoints *endpoints, GbError *error)
{
    return open_gateway(instance, endpoints, error) && choose_server(instance, endpoints, error);
}

void endpoints_close(const GbEndpoints *endpoints)
{
    ports_close(endpoints->http);
    ports_close(endpoints->grpc);
    if (endpoints->reservation)
        close(endpoints->reservation);
}

static size_t collect(const char *data, size_t size, size_t count, void *body)
{
    buffer_append(body, data, size * count);
    return size * count;
}

bool endpoints_check_health(const GbInstance *instance, GbError *error)
{
    const char *url = endpoints_url(instance, error);
    if (!url)
        return false;

    GbBuffer body = {.arena = instance->arena};
    CURL *request = curl_easy_init();
    curl_easy_setopt(request, CURLOPT_URL, arena_printf(instance->arena, "%s/healthz", url));
    curl_easy_setopt(request, CURLOPT_PROXY, "");
    curl_easy_setopt(request, CURLOPT_TIMEOUT, (long)HEALTH_TIMEOUT_SECONDS);
    curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(request, CURLOPT_WRITEDATA, &body);

    /* Nothing secret is sent, and a certificate seldom names the address that we know it by. */
    curl_easy_setopt(request, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(request, CURLOPT_SSL_VERIFYHOST, 0L);

    long status = 0;
    CURLcode code = curl_easy_perform(request);
    curl_easy_getinfo(request, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(request);
    if (status == 200)
        return true;

    const char *cause = code == CURLE_OK ? buffer_string(&body) : curl_easy_strerror(code);
    error_set(error, GB_ERROR_UNAVAILABLE, "the instance is not healthy: %.*s",
              (int)strcspn(cause, "\n"), cause);
    return error_hint(error, "See the logs in %s/logs.", instance->folder);
}
