/* As much of XML as S3's replies use: elements without attributes, and never inside their like. */
#pragma once

#include "common/arena.h"

/* What the first such element holds, moving `rest` past it. `data` is NULL if there is none. */
GbBytes xml_take_element(GbBytes *rest, const char *name);

/* The text of the first such element, with ASCII's entities replaced. Empty if there is none. */
const char *xml_text(GbArena *arena, GbBytes xml, const char *name);
