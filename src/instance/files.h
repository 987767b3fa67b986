/* The small files of an instance's folder. Only their owner can read what is made here. */
#pragma once

#include "common/arena.h"
#include "common/error.h"

const char *files_absolute(GbArena *arena, const char *path);

bool files_exist(const char *path);

/* Makes the folder and those above it, as far as they are missing. */
bool files_make_folder(GbArena *arena, const char *path, GbError *error);

/* The text without its last newline. A missing file is GB_ERROR_NOT_FOUND. */
const char *files_read(GbArena *arena, const char *path, GbError *error);

/* Replaces the file durably, whole or not at all. */
bool files_write(GbArena *arena, const char *path, const char *text, GbError *error);

/* Renames, and makes that durable. */
bool files_rename(GbArena *arena, const char *from, const char *to, GbError *error);

/* Removes a file or a folder with all that it holds, if it exists. */
bool files_remove(const char *path, GbError *error);
