/* Where an export goes. A file takes its name only once it is whole, so a failure spoils nothing.
 */
#pragma once

#include <stdio.h>

#include "common/arena.h"
#include "common/error.h"

typedef struct {
    FILE *file;
    const char *name;
    const char *draft; /* the file's name until then; NULL for a pipe or a device */
} GbExportTarget;

/* NULL and "-" are standard output. */
bool target_open(GbArena *arena, const char *path, GbExportTarget *target, GbError *error);

bool target_write(const GbExportTarget *target, GbBytes bytes, GbError *error);

/* Keeps the file if `is_whole`, or else keeps the error. Returns whether all went well. */
bool target_close(const GbExportTarget *target, bool is_whole, GbError *error);
