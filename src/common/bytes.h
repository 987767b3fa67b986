/* A borrowed run of bytes. It is not NUL-terminated unless its maker says so. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} GbBytes;

/* The two arguments that "%.*s" takes. */
#define BYTES_ARGS(bytes) (int)(bytes).length, (bytes).length ? (bytes).data : ""

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define GB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GB_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, as a comparison function returns. */
#define GB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline GbBytes bytes_of(const char *string)
{
    return (GbBytes){string, strlen(string)};
}

static inline bool bytes_equal(GbBytes a, GbBytes b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* Byte order, which for UTF-8 is code point order. */
static inline int bytes_compare(GbBytes a, GbBytes b)
{
    size_t shared = GB_MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : GB_COMPARE(a.length, b.length);
}

static inline bool bytes_start_with(GbBytes bytes, GbBytes prefix)
{
    return bytes.length >= prefix.length &&
           bytes_equal((GbBytes){bytes.data, prefix.length}, prefix);
}
