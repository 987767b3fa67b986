#include "postgres/observe/spool.h"

#include <fmgr.h>
#include <funcapi.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <utils/builtins.h>

#include "common/json_text.h"
#include "common/limits.h"
#include "postgres/shared_area.h"

/* One tenant's part is about 6,000 queries. The rest is for those that have sent little. */
#define CAPACITY (8 * GB_MIB)
#define OPEN_PART (6 * GB_MIB)
#define LITTLE (128 * GB_KIB)

enum {
    MAX_TEXT_BYTES = 2000,
    ACCOUNT_COUNT = 1024,
};

typedef struct {
    LWLock lock;
    uint64 dropped;
    uint32 sent[ACCOUNT_COUNT]; /* bytes, by tenant, and for refusals apart */
    size_t length;
    char lines[CAPACITY]; /* each ends with a NUL */
} Spool;

static Spool *spool;

PG_FUNCTION_INFO_V1(gobble_spool_refusal);
PG_FUNCTION_INFO_V1(gobble_take_spooled);

void spool_attach(void)
{
    if (!spool)
        spool = shared_area("gobble spool", sizeof(Spool));
}

static void add_line(uint64 account, GbBytes line)
{
    LWLockAcquire(&spool->lock, LW_EXCLUSIVE);
    uint32 *sent = &spool->sent[account % ACCOUNT_COUNT];
    if (spool->length + line.length < (*sent < LITTLE ? CAPACITY : OPEN_PART)) {
        *sent += (uint32)line.length;
        memcpy(spool->lines + spool->length, line.data, line.length);
        spool->length += line.length;
        spool->lines[spool->length++] = '\0';
    } else {
        spool->dropped++;
    }
    LWLockRelease(&spool->lock);
}

void spool_add(int64 tenant_id, GbBytes line)
{
    add_line((uint64)tenant_id * 2, line);
}

void spool_append_text(GbBuffer *line, const char *name, const char *text)
{
    buffer_printf(line, ",\"%s\":", name);
    int length = pg_mbcliplen(text, (int)strlen(text), MAX_TEXT_BYTES);
    json_append_string(line, (GbBytes){text, (size_t)length});
}

void spool_refusal(int64 tenant_id, const char *login, const char *reason)
{
    spool_attach();
    GbBuffer line = {.arena = arena_create()};
    buffer_printf(&line, "{\"tenant_id\":%lld", (long long)tenant_id);
    spool_append_text(&line, "login", login);
    spool_append_text(&line, "refusal", reason);
    buffer_put_u8(&line, '}');

    add_line(((uint64)tenant_id * 2) + 1, buffer_bytes(&line));
    arena_destroy(line.arena);
}

const char *spool_login(void)
{
    const char *name = GetUserNameFromId(GetSessionUserId(), true);
    return name ? name : "a dropped role";
}

Datum gobble_spool_refusal(PG_FUNCTION_ARGS)
{
    spool_refusal(PG_GETARG_INT64(0), text_to_cstring(PG_GETARG_TEXT_PP(1)),
                  text_to_cstring(PG_GETARG_TEXT_PP(2)));
    PG_RETURN_VOID();
}

static void return_line(const ReturnSetInfo *result, const char *line)
{
    /* One bad line would fail the keeper's whole round. */
    if (pg_verifymbstr(line, (int)strlen(line), true)) {
        Datum text = CStringGetTextDatum(line);
        tuplestore_putvalues(result->setResult, result->setDesc, &text, &(bool){false});
    }
}

Datum gobble_take_spooled(PG_FUNCTION_ARGS)
{
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    const ReturnSetInfo *result = (ReturnSetInfo *)fcinfo->resultinfo;
    spool_attach();

    LWLockAcquire(&spool->lock, LW_EXCLUSIVE);
    size_t length = spool->length;
    uint64 dropped = spool->dropped;
    const char *lines = memcpy(palloc(length), spool->lines, length);
    spool->length = 0;
    spool->dropped = 0;
    memset(spool->sent, 0, sizeof(spool->sent));
    LWLockRelease(&spool->lock);

    for (const char *line = lines; line < lines + length; line += strlen(line) + 1)
        return_line(result, line);
    if (dropped > 0)
        return_line(result, psprintf("{\"dropped\":%llu}", (unsigned long long)dropped));
    return (Datum)0;
}
