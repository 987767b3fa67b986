/* The files that rotation has made of a log, such as app.log.1, app.log-20260101.gz or app.1.log.
 */
#pragma once

#include <time.h>

#include "common/arena.h"

typedef struct {
    const char *path;
    struct timespec modified;
    bool ends_in_number; /* app.log.1, rather than app.1.log */
} GbRotatedFile;

typedef GB_ARRAY(GbRotatedFile) GbRotatedFiles;

/* Those beside it, newest first. */
GbRotatedFiles rotated_files_find(GbArena *arena, const char *path);
