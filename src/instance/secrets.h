/* The passwords and keys that an instance keeps, one to an owner-only file under secrets/. */
#pragma once

#include "instance/instance.h"

#define GB_ADMIN_USER "gobble_admin"

/* The PostgreSQL user that a role logs in as. */
const char *secrets_role_user(const GbInstance *instance, GbRole role);

const char *secrets_password_path(const GbInstance *instance, const char *user);
const char *secrets_key_path(const GbInstance *instance, const char *tenant);
const char *secrets_database_path(const GbInstance *instance, const char *tenant);

/* The tenant's own database, or NULL. */
const char *secrets_database(const GbInstance *instance, const char *tenant);

/* A PostgreSQL user's password, and a tenant's API key. GB_ERROR_NOT_FOUND if there is none. */
const char *secrets_password(const GbInstance *instance, const char *user, GbError *error);
const char *secrets_key(const GbInstance *instance, const char *tenant, GbError *error);

/* The user's password, which is generated and kept if there is none yet. */
const char *secrets_ensure_password(const GbInstance *instance, const char *user, GbError *error);

/* Hints at the tenant that was meant, among those whose keys are kept. Returns false. */
bool secrets_suggest_tenant(const GbInstance *instance, const char *typed, GbError *error);
