/* One event's text as a checked tree of values, before it is taken apart into leaves. */
#pragma once

#include "event/parse.h"
#include "event/scan.h"

typedef struct {
    GbScanner *scanner;
    const GbLimits *limits;
    GbArena *arena; /* for text that the event does not hold as it is */
    GbParseOutcome *outcome;
    size_t room; /* how much more the event may grow */
} GbTreeReader;

static inline GbBytes node_key(const GbNode *node)
{
    return (GbBytes){node->key, node->key_length};
}

/* Gives the root, with keys unescaped and scalars read. The text must be padded. */
GbNode *tree_read(GbTreeReader *reader, GbBytes text, GbError *error);

/* Counts bytes that the event takes beyond its text; false once it is past its limit. */
bool tree_grow(GbTreeReader *reader, size_t bytes, GbError *error);

/* Makes absent, at any depth, each member whose key comes again later in its object. */
void tree_drop_overridden(GbArena *scratch, GbNode *root);

/* Appends the canonical text of a node. */
void tree_append_json(GbBuffer *out, GbNode *node);
