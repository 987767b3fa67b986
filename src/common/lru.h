/*
 * A cache of immutable things in memory, bounded in bytes and shared between threads.
 *
 * Each thing lives in an arena of its own, which the cache takes over. A thing in use is held, and
 * is freed only once it has been both evicted and released.
 */
#pragma once

#include "common/arena.h"

typedef struct GbLru GbLru;
typedef struct GbLruEntry GbLruEntry;

GbLru *lru_create(size_t capacity_bytes);

/* Nothing may still be held. */
void lru_destroy(GbLru *lru);

/* Evicts everything. */
void lru_clear(GbLru *lru);

/* Holds and returns the key's entry, or NULL. */
GbLruEntry *lru_find(GbLru *lru, GbBytes key);

/* Takes over `arena`, in which `value` lives, and holds the key's entry: the earlier one if any. */
GbLruEntry *lru_insert(GbLru *lru, GbBytes key, GbArena *arena, const void *value);

/* Holds once more an entry that is held. */
GbLruEntry *lru_hold(GbLruEntry *entry);

const void *lru_value(const GbLruEntry *entry);

/* Accepts NULL. */
void lru_release(GbLruEntry *entry);
