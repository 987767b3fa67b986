/* Putting leaves back together as JSON. */
#pragma once

#include "event/events.h"

typedef struct {
    GbBytes path;
    GbValue value;
} GbLeaf;

/*
 * Appends the canonical text of the object at `path`, given the leaves of one event that lie inside
 * it. Sorts the leaves, which is cheapest when they are nearly in path_compare order.
 */
void render_object(GbBuffer *out, GbBytes path, GbLeaf *leaves, size_t count);

/* Appends the canonical text of a whole event. */
void render_event(GbBuffer *out, const GbEvents *events, size_t index);
