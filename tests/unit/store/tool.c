/*
 * Opens the store named by its argument and makes one call for each line of input, answering
 * "ok VALUE" or "error SQLSTATE MESSAGE HINT". Fields are split by tabs. SIGUSR1 cancels a call.
 *
 *   put KEY FILE      read KEY FILE (OFFSET LENGTH)...
 *   size KEY          optional KEY FILE (OFFSET LENGTH)...
 *   delete KEY        list, or list KEY to discard what has that key
 */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/buffer.h"
#include "store/store.h"

static GbIo io;

static void cancel(int signal_number)
{
    (void)signal_number;
    io.canceled = true;
}

static bool put(GbStore *store, const char *key, const char *path, GbArena *arena, GbError *error)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!file)
        return error_from_errno(error, "%s", path);

    char *data = arena_alloc(arena, (size_t)status.st_size, 1);
    GbBytes content = {data, fread(data, 1, (size_t)status.st_size, file)};
    fclose(file);
    return store_put(store, key, content, &io, error);
}

/* Writes the ranges one after another. The value has a digit for each: 1 if it is absent. */
static bool read_ranges(GbStore *store, const char *key, char *rest, bool optional, GbBuffer *value,
                        GbError *error)
{
    const char *path = strsep(&rest, "\t");
    GB_ARRAY(GbStoreRead) reads = {0};
    while (rest && *rest) {
        GbStoreRead read = {.key = key, .offset = strtoull(rest, &rest, 10)};
        read.length = strtoull(rest, &rest, 10);
        read.into = arena_zalloc(value->arena, read.length, 1);
        ARRAY_PUSH(value->arena, &reads, read);
    }

    bool *absent = ARENA_ARRAY(value->arena, bool, reads.count);
    if (optional ? !store_read_optional(store, reads.items, reads.count, absent, &io, error)
                 : !store_read(store, reads.items, reads.count, &io, error))
        return false;

    FILE *file = fopen(path, "wb");
    if (!file)
        return error_from_errno(error, "%s", path);
    for (size_t i = 0; i < reads.count; i++) {
        fwrite(reads.items[i].into, 1, reads.items[i].length, file);
        buffer_printf(value, "%d", absent[i]);
    }
    return fclose(file) == 0;
}

typedef struct {
    GbStore *store;
    const char *doomed_key;
    GbBuffer *value;
} Lister;

/* The value has "object KEY SIZE" or "upload KEY SIZE" for each, between semicolons. */
static bool list_page(void *context, const GbListing *page, GbError *error)
{
    const Lister *lister = context;
    for (const GbListed *listed = page->items; listed < page->items + page->count; listed++) {
        buffer_printf(lister->value, "%s %s %" PRIu64 ";", listed->upload_id ? "upload" : "object",
                      listed->key, listed->bytes);
        if (lister->doomed_key && strcmp(listed->key, lister->doomed_key) == 0 &&
            !store_discard(lister->store, listed, &io, error))
            return false;
    }
    return true;
}

static bool call(GbStore *store, char *line, GbBuffer *value, GbError *error)
{
    const char *verb = strsep(&line, "\t");
    const char *key = strsep(&line, "\t");
    if (strcmp(verb, "put") == 0)
        return put(store, key, line, value->arena, error);
    if (strcmp(verb, "list") == 0)
        return store_list(store, list_page, &(Lister){store, key, value}, &io, error);
    if (strcmp(verb, "delete") == 0)
        return store_delete(store, key, &io, error);
    if (strcmp(verb, "size") != 0)
        return read_ranges(store, key, line, strcmp(verb, "optional") == 0, value, error);

    uint64_t size = 0;
    bool found = store_size(store, key, &size, &io, error);
    buffer_printf(value, "%" PRIu64, size);
    return found;
}

int main(int count, char **arguments)
{
    if (count != 2)
        return 2;
    signal(SIGUSR1, cancel);

    GbError error = {0};
    GbStore *store = store_open(arguments[1], &error);
    GbArena *arena = arena_create();
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        io.canceled = false;

        GbBuffer value = {.arena = arena};
        if (store && call(store, line, &value, &error))
            printf("ok\t%s\n", buffer_string(&value));
        else
            printf("error\t%s\t%s %s\n", error_sqlstate(&error), error.message, error.hint);
        fflush(stdout);
        arena_reset(arena);
    }

    free(line);
    arena_destroy(arena);
    store_close(store);
    return 0;
}
