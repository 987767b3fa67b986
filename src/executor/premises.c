#include "executor/premises.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/disk.h"
#include "common/random.h"

enum {
    ID_SIZE = 16,
};

static int open_id_file(GbArena *arena, const char *folder)
{
    if (!disk_make_folders(folder, 0700))
        return -1;
    return open(arena_printf(arena, "%s/id", folder), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

/* On a full disk the id lasts only for this run, which costs the next a colder cache. */
static uint64_t read_or_draw_id(GbArena *arena, int file)
{
    char *text = random_secret(arena, ID_SIZE / 2);
    if (!disk_read_at(file, text, ID_SIZE, 0))
        disk_write_at(file, (GbBytes){text, ID_SIZE}, 0);
    return hash64((GbBytes){text, ID_SIZE});
}

bool premises_claim(GbArena *arena, const char *folder, GbPremises *premises, GbError *error)
{
    for (int number = 1;; number++) {
        const char *tried =
            number == 1 ? folder : arena_printf(arena, "%s/worker-%d", folder, number);
        int file = open_id_file(arena, tried);
        if (file < 0)
            return error_from_errno(error, "cannot use %s for the cache", tried);

        if (flock(file, LOCK_EX | LOCK_NB) == 0) {
            *premises = (GbPremises){tried, read_or_draw_id(arena, file), file};
            return true;
        }

        bool is_taken = errno == EWOULDBLOCK;
        if (!is_taken)
            error_fill_from_errno(error, "cannot lock the cache in %s", tried);
        close(file);
        if (!is_taken)
            return false;
    }
}
