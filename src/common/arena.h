/*
 * Memory with a named lifetime: a request, a batch, a query. Everything taken from an arena is
 * freed with it. An arena belongs to one thread at a time.
 *
 * Allocation never returns NULL. Inputs are bounded by limits.h, so exhaustion is not an error to
 * handle in place: it goes to one handler, which by default aborts so that the role is restarted.
 */
#pragma once

#include <stddef.h>

#include "common/bytes.h"

typedef struct GbArena GbArena;

GbArena *arena_create(void);

/* Accepts NULL. */
void arena_destroy(GbArena *arena);

/* Frees everything taken so far, but keeps the memory for reuse by the next round of work. */
void arena_reset(GbArena *arena);

/* The bytes that the arena holds from the system. */
size_t arena_size(const GbArena *arena);

/* Aligned for any type. The first is uninitialised, the second zeroed. */
void *arena_alloc(GbArena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_zalloc(GbArena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* These three NUL-terminate what they return. */
GbBytes arena_copy(GbArena *arena, GbBytes bytes);
char *arena_strdup(GbArena *arena, const char *string);
char *arena_printf(GbArena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Replaces the handler for exhaustion, which must not return. */
void arena_on_exhaustion(void (*handler)(size_t size));

/* Calls that handler, for a library that could not allocate. */
void arena_exhausted(size_t size) __attribute__((noreturn));

#define ARENA_NEW(arena, Type) ((Type *)arena_zalloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zalloc(arena, count, sizeof(Type)))
#define ARENA_UNSET_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* A growable array; zeroed, it is empty. Pushing moves the items. */
#define GB_ARRAY(Type)                                                                             \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `extra` more items. */
#define ARRAY_RESERVE(arena, array, extra)                                                         \
    ((array)->capacity - (array)->count < (size_t)(extra)                                          \
         ? (void)((array)->items =                                                                 \
                      arena_grow_array(arena, (array)->items, &(array)->capacity,                  \
                                       (array)->count + (extra), sizeof(*(array)->items)))         \
         : (void)0)

#define ARRAY_PUSH(arena, array, ...)                                                              \
    do {                                                                                           \
        ARRAY_RESERVE(arena, array, 1);                                                            \
        (array)->items[(array)->count] = (__VA_ARGS__);                                            \
        (array)->count++;                                                                          \
    } while (0)

/* Behind ARRAY_RESERVE: at least doubles *capacity, to hold `needed` items. */
void *arena_grow_array(GbArena *arena, void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
