/* Logins, which are libpq connection strings or URLs. */
#pragma once

#include "common/arena.h"
#include "common/error.h"

/* Fails if the text is neither. The error never repeats it, as it may hold a password. */
bool login_check(const char *login, GbError *error);

/* One part, by libpq's keyword, such as "host". NULL if the login does not name it. */
const char *login_part(GbArena *arena, const char *login, const char *keyword);

/* The same server and database, without the user and the password. */
const char *login_server(GbArena *arena, const char *login);

/* The login to what login_server gave, as this user. */
const char *login_as_user(GbArena *arena, const char *server, const char *user,
                          const char *password);

/* The same login to another database. NULL leaves it as it is. */
const char *login_in_database(GbArena *arena, const char *login, const char *database);

/* The same login, taking a role as it begins. An empty name leaves it as it is. */
const char *login_taking_role(GbArena *arena, const char *login, const char *role);
