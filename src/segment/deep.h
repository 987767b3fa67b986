/* Fields below GB_MAX_PATH_DEPTH, which lie inside the text of a leaf. */
#pragma once

#include "event/reading.h"

/* The field to read from storage: this one, or if it is deep, the JSON of the leaf around it. */
GbField deep_stored_field(GbField field);

/* The value at `path` inside canonical text; absent if there is none. */
GbValue deep_find(GbArena *arena, GbBytes json, GbBytes path);
