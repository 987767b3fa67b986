/*
 * The range cache's folder: a sparse copy of each object, bounded in bytes by evicting the least
 * recently used. Threads may share it, and none waits for another's disk.
 *
 * A copy may hold anything, so whoever reads it checks the bytes. For the same reason a failing
 * disk is not an error here: the read or the write just does not happen.
 */
#pragma once

#include "common/error.h"
#include "common/extent.h"

typedef struct GbCopies GbCopies;
typedef struct GbCopy GbCopy;

/* Takes up the copies that are in the folder, and evicts those past the capacity. */
GbCopies *copies_open(const char *folder, uint64_t capacity_bytes, GbError *error);

/* Nothing may still be held. */
void copies_close(GbCopies *copies);

/* Evicts the copy of every object but these. */
void copies_keep_only(GbCopies *copies, const GbBytes *keys, size_t count);

/* Holds the object's copy, which stays readable even if it is evicted. NULL if there is none. */
GbCopy *copies_hold(GbCopies *copies, const char *key);

/* Makes room, writes the bytes, and holds the copy that has them. NULL if they were not kept. */
GbCopy *copies_write(GbCopies *copies, const char *key, GbBytes bytes, uint64_t offset);

/* Accepts NULL. */
void copy_release(GbCopy *copy);

bool copy_read(const GbCopy *copy, char *into, GbExtent extent);

/* A memory of the extents that matched their checksums lately. It may forget. */
void copy_remember(GbCopy *copy, GbExtent extent);
bool copy_remembers(GbCopy *copy, GbExtent extent);
