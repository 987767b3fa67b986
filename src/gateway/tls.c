#include "gateway/tls.h"

static gnutls_datum_t datum_of(const char *text)
{
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

GbTls *tls_create(GbArena *arena, const char *certificate, const char *key, GbError *error)
{
    GbTls *tls = ARENA_NEW(arena, GbTls);
    *tls = (GbTls){.certificate = certificate, .key = key};
    if (gnutls_certificate_allocate_credentials(&tls->credentials) < 0)
        arena_exhausted(sizeof(GbTls));

    gnutls_datum_t certificate_datum = datum_of(certificate);
    gnutls_datum_t key_datum = datum_of(key);
    int status = gnutls_certificate_set_x509_key_mem(tls->credentials, &certificate_datum,
                                                     &key_datum, GNUTLS_X509_FMT_PEM);
    if (status >= 0)
        return tls;

    tls_destroy(tls);
    error_set(error, GB_ERROR_INVALID, "cannot use the TLS certificate and key: %s",
              gnutls_strerror(status));
    error_hint(error, "Both must be PEM and belong together, and the key must have no passphrase.");
    return NULL;
}

void tls_destroy(GbTls *tls)
{
    if (tls)
        gnutls_certificate_free_credentials(tls->credentials);
}
