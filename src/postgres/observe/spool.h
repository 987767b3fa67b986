/*
 * Lines of JSON on their way to the query log and the audit log (sql/monitoring/query_log.sql).
 * Adding one is no part of any transaction, and writes nothing to disk. A restart of the server
 * loses what the keeper has not taken yet.
 */
#pragma once

#include "postgres/bridge.h"

#include "common/buffer.h"

/* Must come before spool_add, which can then be called even while a transaction aborts. */
void spool_attach(void);

/* A full spool drops the line, and counts it. */
void spool_add(int64 tenant_id, GbBytes line);

/* Appends `,"name":"text"`, with a long text cut short. */
void spool_append_text(GbBuffer *line, const char *name, const char *text);

/* For the audit log. */
void spool_refusal(int64 tenant_id, const char *login, const char *reason);

/* The session's login, as both logs name it. */
const char *spool_login(void);
