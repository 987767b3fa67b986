#include "segment/parquet/compress.h"

#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

#include "common/log.h"

enum {
    /* A part smaller than this cannot pay for tables of its own. */
    MIN_SEPARATE_PART = 64,
    SMALLEST_HASH_LOG = 6,
};

static pthread_once_t keys_made = PTHREAD_ONCE_INIT;
static pthread_key_t compressor_key;
static pthread_key_t decompressor_key;

static void free_compressor(void *context)
{
    ZSTD_freeCCtx(context);
}

static void free_decompressor(void *context)
{
    ZSTD_freeDCtx(context);
}

static void make_keys(void)
{
    pthread_key_create(&compressor_key, free_compressor);
    pthread_key_create(&decompressor_key, free_decompressor);
}

/* With room for its output, zstd fails only for want of memory, which arenas treat the same way. */
static void require_memory(bool granted)
{
    if (granted)
        return;
    log_warning("zstd is out of memory");
    abort();
}

static void *keep_for_thread(pthread_key_t key, void *context)
{
    require_memory(context && pthread_setspecific(key, context) == 0);
    return context;
}

static ZSTD_CCtx *thread_compressor(void)
{
    pthread_once(&keys_made, make_keys);
    ZSTD_CCtx *context = pthread_getspecific(compressor_key);
    return context ? context : keep_for_thread(compressor_key, ZSTD_createCCtx());
}

static ZSTD_DCtx *thread_decompressor(void)
{
    pthread_once(&keys_made, make_keys);
    ZSTD_DCtx *context = pthread_getspecific(decompressor_key);
    return context ? context : keep_for_thread(decompressor_key, ZSTD_createDCtx());
}

static void set_parameters(ZSTD_CCtx *context, GbCompression compression)
{
    /* A tiny hash table forgets all but the last few bytes. Zero leaves it to zstd. */
    static const struct {
        int hash_log;
        int min_match;
    } searches[] = {
        [GB_MATCH_RUNS] = {SMALLEST_HASH_LOG, 7},
        [GB_MATCH_NEIGHBOURS] = {SMALLEST_HASH_LOG, 4},
        [GB_MATCH_PHRASES] = {0, 6},
        [GB_MATCH_ANY] = {0, 0},
    };
    int hash_log = searches[compression.matching].hash_log;

    ZSTD_CCtx_reset(context, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, hash_log ? 1 : compression.level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, hash_log);
    ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, searches[compression.matching].min_match);
}

static void compress_part(ZSTD_CCtx *context, GbBuffer *out, GbBytes part, ZSTD_EndDirective end)
{
    ZSTD_inBuffer input = {part.data, part.length, 0};
    size_t unflushed = 0;
    do {
        size_t room = ZSTD_compressBound(part.length) + unflushed;
        ZSTD_outBuffer output = {buffer_reserve(out, room), room, 0};
        unflushed = ZSTD_compressStream2(context, &output, &input, end);
        require_memory(!ZSTD_isError(unflushed));
        out->length += output.pos;
    } while (input.pos < input.size || (end != ZSTD_e_continue && unflushed > 0));
}

void compress_parts(GbBuffer *out, const GbBytes *parts, size_t count, GbCompression compression)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].length;

    ZSTD_CCtx *context = thread_compressor();
    set_parameters(context, compression);
    ZSTD_CCtx_setPledgedSrcSize(context, size);

    for (size_t i = 0; i + 1 < count; i++) {
        bool separate = parts[i].length >= MIN_SEPARATE_PART;
        compress_part(context, out, parts[i], separate ? ZSTD_e_flush : ZSTD_e_continue);
    }
    compress_part(context, out, parts[count - 1], ZSTD_e_end);
}

bool decompress_frame(GbArena *arena, GbBytes frame, size_t size, GbBytes *content)
{
    if (ZSTD_getFrameContentSize(frame.data, frame.length) != size)
        return false;

    char *into = arena_alloc(arena, size, 1);
    *content = (GbBytes){into, size};
    return ZSTD_decompressDCtx(thread_decompressor(), into, size, frame.data, frame.length) == size;
}
