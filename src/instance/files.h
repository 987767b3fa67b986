/* The small files of an instance's folder. Only their owner can read those written here. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "common/arena.h"
#include "common/error.h"

const char *files_absolute(GbArena *arena, const char *path);

bool files_exist(const char *path);

/* Makes the folder and those above it, as far as they are missing. */
bool files_make_folder(const char *path, mode_t mode, GbError *error);

/* The text without its last newline. A missing file is GB_ERROR_NOT_FOUND. */
const char *files_read(GbArena *arena, const char *path, GbError *error);
const char *files_read_rest(GbArena *arena, FILE *file, const char *name, GbError *error);

/* Replaces the file durably, whole or not at all. */
bool files_write(GbArena *arena, const char *path, const char *text, GbError *error);

/* Renames, and makes that durable. */
bool files_rename(const char *from, const char *to, GbError *error);

/* Removes a file or a folder with all that it holds, if it exists. */
bool files_remove(const char *path, GbError *error);
