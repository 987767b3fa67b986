/*
 * The core returns errors; it never jumps or exits. A function that can fail takes a GbError last
 * and returns false or NULL once it has filled it. One table maps each kind to what SQL, HTTP and
 * the shell make of it.
 */
#pragma once

#include <stdbool.h>

typedef enum {
    GB_OK,
    GB_ERROR_INVALID,      /* the input or the request is wrong */
    GB_ERROR_USAGE,        /* the command line is wrong */
    GB_ERROR_LIMIT,        /* past a stated limit */
    GB_ERROR_UNAUTHORIZED, /* no key, or a wrong one */
    GB_ERROR_FORBIDDEN,    /* a known caller without the right */
    GB_ERROR_NOT_FOUND,
    GB_ERROR_CONFLICT,    /* at odds with what is stored, such as a reused idempotency key */
    GB_ERROR_UNAVAILABLE, /* a passing fault or overload: worth trying again */
    GB_ERROR_BUSY,        /* past a quota for the moment: the same */
    GB_ERROR_QUOTA,       /* past a quota that waiting will not mend */
    GB_ERROR_IO,          /* the local disk */
    GB_ERROR_CORRUPT,     /* stored bytes are damaged */
    GB_ERROR_UNSUPPORTED, /* a newer format than this build knows */
    GB_ERROR_CANCELED,
    GB_ERROR_OUT_OF_MEMORY,
    GB_ERROR_DIVISION_BY_ZERO,
    GB_ERROR_OUT_OF_RANGE,
    GB_ERROR_TIME_OUT_OF_RANGE,
    GB_ERROR_BAD_CAST,
    GB_ERROR_INTERNAL,
    GB_ERROR_KIND_COUNT,
} GbErrorKind;

typedef struct {
    GbErrorKind kind;
    char message[512]; /* the cause: lower case, no full stop */
    char hint[256];    /* what to do, as a sentence; may be empty */
} GbError;

/* Lets the macros below stand as statements, while compilers still see that they give false. */
static inline bool error_false(void)
{
    return false;
}

/* Fills the error and returns false, for `return error_set(...)`. Arguments may point into it. */
#define error_set(...) (error_fill(__VA_ARGS__), error_false())
void error_fill(GbError *error, GbErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* As error_set with GB_ERROR_IO, followed by errno's text. */
#define error_from_errno(...) (error_fill_from_errno(__VA_ARGS__), error_false())
void error_fill_from_errno(GbError *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts "context: " before the message, and returns false. */
#define error_context(...) (error_prefix(__VA_ARGS__), error_false())
void error_prefix(GbError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets the hint, and returns false. */
#define error_hint(...) (error_fill_hint(__VA_ARGS__), error_false())
void error_fill_hint(GbError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

const char *error_sqlstate(const GbError *error);
int error_http_status(const GbError *error);
int error_exit_code(const GbError *error);
