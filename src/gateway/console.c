/* GET / and GET /console/NAME: the files of the web console, which hold no data and need no key. */
#include <stdio.h>

#include "gateway/routes.h"

enum {
    READ_BYTES = 64 * 1024,
};

/* Only the console's own files can run or load, and no text can be turned into markup. */
static const GbHeader page_headers[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-cache"},
    {0},
};

static const struct {
    const char *extension;
    const char *content_type;
} file_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const char *content_type_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(file_types); i++) {
        if (strcmp(extension, file_types[i].extension) == 0)
            return file_types[i].content_type;
    }
    return NULL;
}

static bool read_file(FILE *file, GbBuffer *out, GbError *error)
{
    size_t size = READ_BYTES;
    while (size == READ_BYTES) {
        size = fread(buffer_reserve(out, READ_BYTES), 1, READ_BYTES, file);
        out->length += size;
    }
    return !ferror(file) || error_from_errno(error, "cannot read a file of the console");
}

/* A wildcard holds no slash, so it cannot lead out of the folder. */
bool route_console(GbRequest *request, GbReply *reply, GbError *error)
{
    const char *name = request->wildcard ? request->wildcard : "index.html";
    const char *path = arena_printf(request->arena, "%s/%s", request->gateway->console, name);
    reply->content_type = content_type_of(name);
    FILE *file = reply->content_type ? fopen(path, "rbe") : NULL;
    if (!file) {
        return error_set(error, GB_ERROR_NOT_FOUND, "%s",
                         request->wildcard ? "the console has no such file"
                                           : "the console is not installed beside the program");
    }

    reply->headers = page_headers;
    bool was_read = read_file(file, &reply->body, error);
    fclose(file);
    return was_read;
}
