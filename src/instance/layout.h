/*
 * Where the program finds the rest of PolyGobble. Installed, it is PREFIX/bin/gobble, and
 * PREFIX/lib/gobble holds PostgreSQL, the extension and the libraries. In a checkout the extension
 * is beside the program, and the others are among the build's dependencies.
 */
#pragma once

#include "common/arena.h"
#include "common/error.h"

typedef struct {
    const char *programs;  /* the folder of initdb and postgres */
    const char *extension; /* its share/ and lib/ hold the extension; NULL if the server has it */
} GbServerFiles;

/* For the private PostgreSQL. GOBBLE_POSTGRES_BIN and GOBBLE_EXTENSION_DIR overrule the layout. */
bool layout_find_server(GbArena *arena, GbServerFiles *files, GbError *error);

/*
 * An installed OpenSSL cannot know where its certificate authorities are, so this names them in
 * SSL_CERT_FILE, unless that is set. To be called before any thread starts.
 */
void layout_name_authorities(GbArena *arena);
