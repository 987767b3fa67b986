/*
 * The account that the private PostgreSQL runs as. That is the caller's own, unless the caller is
 * root, which PostgreSQL refuses.
 *
 * Root's checkout and data often lie under a home folder that nobody else may enter. Rather than
 * loosen its permissions, the server then keeps the one capability that lets it pass.
 */
#pragma once

#include <sys/types.h>

#include "common/error.h"

typedef struct {
    bool differs; /* from the caller's */
    uid_t user;
    gid_t group;
} GbAccount;

/* For root: the owner of `folder` if that is an ordinary user, and otherwise `nobody`. */
GbAccount account_choose(const char *folder);

/* Makes the account the owner of the folder and all in it, unless it owns the folder already. */
bool account_give(const GbAccount *account, const char *folder, GbError *error);

/* Becomes the account, in a child about to execute a program that must read the NULL-ended paths.
 */
bool account_assume(const GbAccount *account, const char *const *paths, GbError *error);
