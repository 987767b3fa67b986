#include "scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/random.h"

int scratch_setup(void **state)
{
    GbArena *arena = arena_create();
    Scratch *scratch = ARENA_NEW(arena, Scratch);
    *scratch = (Scratch){arena, mkdtemp(arena_strdup(arena, P_tmpdir "/gobble-store-XXXXXX"))};
    *state = scratch;
    return scratch->folder ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int scratch_teardown(void **state)
{
    Scratch *scratch = *state;
    int removed = nftw(scratch->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_destroy(scratch->arena);
    return removed;
}

const char *scratch_path(const Scratch *scratch, const char *name)
{
    return arena_printf(scratch->arena, "%s/%s", scratch->folder, name);
}

GbBytes scratch_content(const Scratch *scratch, size_t length, uint64_t seed)
{
    GbRandom random = {seed};
    size_t count = (length / sizeof(uint64_t)) + 1;
    uint64_t *words = ARENA_UNSET_ARRAY(scratch->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = random_next(&random);
    return (GbBytes){(const char *)words, length};
}

void assert_done(bool succeeded, const GbError *error)
{
    if (!succeeded)
        fail_msg("%s", error->message);
}

void assert_failed(bool succeeded, const GbError *error, GbErrorKind kind, const char *words)
{
    assert_false(succeeded);
    if (error->kind != kind || !strstr(error->message, words))
        fail_msg("got kind %d \"%s\", expected %d \"%s\"", error->kind, error->message, kind,
                 words);
}
