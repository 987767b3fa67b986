#include "lifecycle/journal_object.h"

#include <zstd.h>

#include "common/limits.h"
#include "lifecycle/objects.h"

/* PostgreSQL gives no longer text. */
#define JSON_LIMIT (1024 * GB_MIB)

bool journal_object_put(const GbDutyContext *context, const char *key, GbBytes json, GbError *error)
{
    size_t room = ZSTD_compressBound(json.length);
    char *frame = arena_alloc(context->arena, room, 1);
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (!compressor)
        arena_exhausted(0);

    ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1);
    size_t length = ZSTD_compress2(compressor, frame, room, json.data, json.length);
    ZSTD_freeCCtx(compressor);
    if (ZSTD_isError(length))
        return error_set(error, GB_ERROR_INTERNAL, "zstd: %s", ZSTD_getErrorName(length));
    return store_put(context->store, key, (GbBytes){frame, length}, context->io, error);
}

bool journal_object_read(const GbDutyContext *context, const char *key, GbBytes *json,
                         GbError *error)
{
    GbBytes frame;
    if (!object_read(context->store, context->arena, key, &frame, context->io, error))
        return false;

    unsigned long long length = ZSTD_getFrameContentSize(frame.data, frame.length);
    char *text = length <= JSON_LIMIT ? arena_alloc(context->arena, length, 1) : NULL;
    if (!text || ZSTD_decompress(text, length, frame.data, frame.length) != length)
        return error_set(error, GB_ERROR_CORRUPT, "object %s is damaged", key);

    *json = (GbBytes){text, length};
    return true;
}
