/* The local disk's calls, made whole. Each returns false with errno set, for error_from_errno. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/bytes.h"

/* Fills all of `into`. A file that ends too soon gives ENODATA. */
bool disk_read_at(int descriptor, char *into, size_t length, uint64_t offset);

bool disk_write_at(int descriptor, GbBytes bytes, uint64_t offset);

/* Makes the creation, renaming or removal of `path` durable. */
bool disk_sync_parent(const char *path);

/* Durably creates the folder and whatever is missing above it. */
bool disk_make_folders(const char *path, mode_t mode);
