/*
 * Loading a log as it is written. Whenever the file at its path is not the one that was being read,
 * whether that is seen at once or on a later run, the rest is sought in the rotated files beside
 * it.
 */
#pragma once

#include "ingest/files/file_load.h"

/* Goes on until a shutdown is asked for, which is no failure. */
bool follow_file(GbFileLoad *load, const char *path, GbError *error);
