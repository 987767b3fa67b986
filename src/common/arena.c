#include "common/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CHUNK_SIZE = 4 * 1024,
    LARGEST_CHUNK_SIZE = 4 * 1024 * 1024,
    /* From this size an allocation has a chunk to itself, so that growing it wastes nothing. */
    OWN_CHUNK_SIZE = 512 * 1024,
};

typedef struct Chunk {
    struct Chunk *next;
    size_t size;
    alignas(max_align_t) char memory[];
} Chunk;

struct GbArena {
    Chunk *shared; /* newest first; allocations come from the first */
    Chunk *spare;  /* shared chunks that a reset gave back */
    Chunk *own;    /* one large allocation each */
    size_t used;   /* of the first shared chunk */
    size_t size;
};

static void abort_on_exhaustion(size_t size)
{
    fprintf(stderr, "gobble: out of memory asking for %zu bytes\n", size);
}

static void (*exhaustion_handler)(size_t size) = abort_on_exhaustion;

void arena_on_exhaustion(void (*handler)(size_t size))
{
    exhaustion_handler = handler;
}

_Noreturn void arena_exhausted(size_t size)
{
    exhaustion_handler(size);
    abort();
}

static size_t checked_product(size_t count, size_t size)
{
    size_t product = 0;
    if (__builtin_mul_overflow(count, size, &product) || product > SIZE_MAX / 4)
        arena_exhausted(SIZE_MAX);
    return product;
}

/* Faulting in small pages would take a fifth of a seal's time. It is only advice, and may fail. */
static void ask_for_huge_pages(void *memory, size_t size)
{
    size_t into_page = (uintptr_t)memory % (size_t)getpagesize();
    madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
}

static Chunk *resize_chunk(GbArena *arena, Chunk *chunk, size_t size)
{
    size_t old_size = chunk ? chunk->size : 0;
    Chunk *resized = realloc(chunk, sizeof(Chunk) + size);
    if (!resized)
        arena_exhausted(size);
    if (size >= LARGEST_CHUNK_SIZE)
        ask_for_huge_pages(resized, sizeof(Chunk) + size);

    arena->size += size - old_size;
    resized->size = size;
    return resized;
}

static void free_chunks(GbArena *arena, Chunk *chunk)
{
    while (chunk) {
        Chunk *next = chunk->next;
        arena->size -= chunk->size;
        free(chunk);
        chunk = next;
    }
}

GbArena *arena_create(void)
{
    GbArena *arena = calloc(1, sizeof(GbArena));
    if (!arena)
        arena_exhausted(sizeof(GbArena));
    return arena;
}

void arena_destroy(GbArena *arena)
{
    if (!arena)
        return;

    free_chunks(arena, arena->shared);
    free_chunks(arena, arena->spare);
    free_chunks(arena, arena->own);
    free(arena);
}

void arena_reset(GbArena *arena)
{
    free_chunks(arena, arena->own);
    arena->own = NULL;

    while (arena->shared) {
        Chunk *chunk = arena->shared;
        arena->shared = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk->memory, chunk->size);
    }
}

size_t arena_size(const GbArena *arena)
{
    return arena->size;
}

static Chunk *take_spare_chunk(GbArena *arena, size_t size)
{
    for (Chunk **link = &arena->spare; *link; link = &(*link)->next) {
        Chunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

static void start_shared_chunk(GbArena *arena, size_t size)
{
    Chunk *chunk = take_spare_chunk(arena, size);
    if (!chunk) {
        size_t doubled = arena->shared ? arena->shared->size * 2 : FIRST_CHUNK_SIZE;
        chunk = resize_chunk(arena, NULL, GB_MAX(size, GB_MIN(doubled, LARGEST_CHUNK_SIZE)));
        ASAN_POISON_MEMORY_REGION(chunk->memory, chunk->size);
    }

    chunk->next = arena->shared;
    arena->shared = chunk;
    arena->used = 0;
}

void *arena_alloc(GbArena *arena, size_t count, size_t size)
{
    size_t bytes = checked_product(count, size);
    if (bytes >= OWN_CHUNK_SIZE) {
        Chunk *chunk = resize_chunk(arena, NULL, bytes);
        chunk->next = arena->own;
        arena->own = chunk;
        return chunk->memory;
    }

    size_t padded = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->shared || arena->shared->size - arena->used < padded)
        start_shared_chunk(arena, padded);

    char *memory = arena->shared->memory + arena->used;
    arena->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *arena_zalloc(GbArena *arena, size_t count, size_t size)
{
    return memset(arena_alloc(arena, count, size), 0, count * size);
}

/* Enlarges an allocation, or makes one from NULL. The old pointer must not be used again. */
static void *arena_grow(GbArena *arena, void *memory, size_t old_size, size_t new_size)
{
    if (old_size >= OWN_CHUNK_SIZE) {
        for (Chunk **link = &arena->own; *link; link = &(*link)->next) {
            if ((*link)->memory == memory) {
                *link = resize_chunk(arena, *link, checked_product(new_size, 1));
                return (*link)->memory;
            }
        }
    }

    void *grown = arena_alloc(arena, new_size, 1);
    return old_size ? memcpy(grown, memory, old_size) : grown;
}

void *arena_grow_array(GbArena *arena, void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t grown = GB_MAX(needed, GB_MAX(*capacity * 2, 8));
    items = arena_grow(arena, items, *capacity * size, checked_product(grown, size));
    *capacity = grown;
    return items;
}

GbBytes arena_copy(GbArena *arena, GbBytes bytes)
{
    char *copy = arena_alloc(arena, bytes.length + 1, 1);
    if (bytes.length)
        memcpy(copy, bytes.data, bytes.length);
    copy[bytes.length] = '\0';
    return (GbBytes){copy, bytes.length};
}

char *arena_strdup(GbArena *arena, const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(arena_alloc(arena, size, 1), string, size);
}

char *arena_printf(GbArena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_alloc(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
