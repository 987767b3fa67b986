#include "instance/account.h"

#include <ftw.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <pwd.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    OVERFLOW_ID = 65534,
    /* Linux 4.3 added these, and the portable sysroot's headers are older. */
    PRCTL_AMBIENT = 47,
    PRCTL_AMBIENT_RAISE = 2,
};

GbAccount account_choose(const char *folder)
{
    if (geteuid() != 0)
        return (GbAccount){false, geteuid(), getegid()};

    struct stat status;
    if (stat(folder, &status) == 0 && status.st_uid != 0)
        return (GbAccount){true, status.st_uid, status.st_gid};

    const struct passwd *nobody = getpwnam("nobody");
    if (!nobody)
        return (GbAccount){true, OVERFLOW_ID, OVERFLOW_ID};
    return (GbAccount){true, nobody->pw_uid, nobody->pw_gid};
}

/* nftw passes its callback no context. */
static _Thread_local GbAccount new_owner;

static int give_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return lchown(path, new_owner.user, new_owner.group);
}

bool account_give(const GbAccount *account, const char *folder, GbError *error)
{
    struct stat status;
    if (!account->differs || (stat(folder, &status) == 0 && status.st_uid == account->user))
        return true;

    /* A folder changes hands after its contents, so an interrupted walk is taken up again. */
    new_owner = *account;
    return nftw(folder, give_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 ||
           error_from_errno(error, "cannot change the owner of %s", folder);
}

/* access() judges by the real user, whatever the effective one may do. */
static bool real_user_can_read(const char *const *paths)
{
    for (; *paths; paths++) {
        if (access(*paths, R_OK | X_OK) != 0)
            return false;
    }
    return true;
}

static bool become_with_passage(uid_t user)
{
    /* Containers commonly grant only the second, which is the stronger. */
    int capability =
        prctl(PR_CAPBSET_READ, CAP_DAC_READ_SEARCH) == 1 ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE;
    uint32_t mask = CAP_TO_MASK(capability);
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{mask, mask, mask}};

    /* Without the secure bit, changing user would drop it, and access() would ignore it. */
    return prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0 &&
           setresuid(user, user, user) == 0 && syscall(SYS_capset, &header, sets) == 0 &&
           prctl(PRCTL_AMBIENT, PRCTL_AMBIENT_RAISE, capability, 0, 0) == 0;
}

bool account_assume(const GbAccount *account, const char *const *paths, GbError *error)
{
    if (!account->differs)
        return true;

    uid_t user = account->user;
    bool assumed = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && setgroups(0, NULL) == 0 &&
                   setgid(account->group) == 0 && setresuid(user, 0, 0) == 0 &&
                   (real_user_can_read(paths) ? setuid(user) == 0 : become_with_passage(user));
    return assumed || error_from_errno(error, "cannot become user %u", user);
}
