/* A place in the event that a jsonb expression stands for. */
#pragma once

#include "postgres/translate/rule.h"

typedef struct {
    GbBytes path;
    bool is_column; /* a jsonb column by itself, which shows a JSON null as NULL */
    bool is_null;   /* one of its keys is NULL, or unknown as yet */
} GbJsonPlace;

/* For a jsonb column, or steps by key from one. */
bool json_resolve(GbTranslator *translator, Expr *expr, GbJsonPlace *place);

GbJsonPlace json_place_inside(GbArena *arena, GbJsonPlace place, GbBytes key);

/* What lies there, read in one way. */
const GbExpr *json_place_read(GbArena *arena, GbJsonPlace place, GbReading reading);
