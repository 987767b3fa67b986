/*
 * simdjson, seen from C: the text of one object becomes a flat list of nodes in the order written.
 * It checks structure and UTF-8, and leaves escapes, numbers and bare words to its caller.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/arena.h"
#include "event/value.h"

enum {
    /* A scan reads, and ignores, up to this many bytes past its text. */
    GB_PARSE_PADDING = 64,
};

/*
 * As scanned, a key and a GB_VALUE_STRING are what stands between their quotes, anything bare is a
 * GB_VALUE_NUMBER with its text, and arrays and objects have only their type.
 */
typedef struct {
    const char *key; /* empty outside an object */
    uint32_t key_length;
    uint32_t span; /* this node and all inside it, which follow it */
    GbValue value;
} GbNode;

typedef enum {
    GB_SCAN_OK,
    GB_SCAN_EMPTY,
    GB_SCAN_NOT_OBJECT,
    GB_SCAN_NOT_UTF8,
    GB_SCAN_OPEN_STRING,
    GB_SCAN_CONTROL_CHARACTER,
    GB_SCAN_UNFINISHED,
    GB_SCAN_SYNTAX,
    GB_SCAN_TRAILING_TEXT,
    GB_SCAN_TOO_DEEP,
} GbScanStatus;

typedef struct {
    GbScanStatus status;
    GbNode *nodes; /* valid until the next scan */
    size_t offset; /* about where GB_SCAN_SYNTAX was found */
} GbJsonScan;

typedef struct GbScanner GbScanner;

/* Its nodes are kept in the arena. */
GbScanner *scanner_create(GbArena *arena, size_t nesting_limit);
void scanner_destroy(GbScanner *scanner);

GbJsonScan scanner_scan(GbScanner *scanner, GbBytes text);

enum {
    GB_DOUBLE_TEXT_SIZE = 32,
};

/* The shortest JSON number that reads back as this finite double. Only C++ has a call for it. */
GbBytes double_format(char room[GB_DOUBLE_TEXT_SIZE], double real);
