#include "catalog/login.h"

#include <libpq-fe.h>

#include "common/buffer.h"

bool login_check(const char *login, GbError *error)
{
    PQconninfoOption *options = PQconninfoParse(login, NULL);
    if (!options) {
        error_set(error, GB_ERROR_USAGE, "it is not a PostgreSQL URL");
        return error_hint(error, "Write it like postgresql://USER:PASSWORD@HOST:5432/DATABASE.");
    }
    PQconninfoFree(options);
    return true;
}

const char *login_part(GbArena *arena, const char *login, const char *keyword)
{
    const char *value = NULL;
    PQconninfoOption *options = PQconninfoParse(login, NULL);
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        if (option->val && strcmp(option->keyword, keyword) == 0)
            value = arena_strdup(arena, option->val);
    }
    PQconninfoFree(options);
    return value;
}

static void append_part(GbBuffer *out, const char *keyword, const char *value)
{
    buffer_printf(out, "%s%s='", out->length ? " " : "", keyword);
    for (; *value; value++) {
        if (*value == '\'' || *value == '\\')
            buffer_put_u8(out, '\\');
        buffer_put_u8(out, (uint8_t)*value);
    }
    buffer_put_u8(out, '\'');
}

const char *login_server(GbArena *arena, const char *login)
{
    GbBuffer server = {.arena = arena};
    PQconninfoOption *options = PQconninfoParse(login, NULL);
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        const char *keyword = option->keyword;
        if (option->val && strcmp(keyword, "user") != 0 && strcmp(keyword, "password") != 0)
            append_part(&server, keyword, option->val);
    }
    PQconninfoFree(options);

    /* The database is named after the user by default, and must not change with the user. */
    const char *user = login_part(arena, login, "user");
    if (user && !login_part(arena, login, "dbname"))
        append_part(&server, "dbname", user);
    return buffer_string(&server);
}

const char *login_as_user(GbArena *arena, const char *server, const char *user,
                          const char *password)
{
    GbBuffer login = {.arena = arena};
    buffer_append_string(&login, server);
    append_part(&login, "user", user);
    append_part(&login, "password", password);
    return buffer_string(&login);
}

static const char *with_part(GbArena *arena, const char *login, const char *keyword,
                             const char *value)
{
    GbBuffer changed = {.arena = arena};
    PQconninfoOption *options = PQconninfoParse(login, NULL);
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        if (option->val && strcmp(option->keyword, keyword) != 0)
            append_part(&changed, option->keyword, option->val);
    }
    PQconninfoFree(options);

    append_part(&changed, keyword, value);
    return buffer_string(&changed);
}

const char *login_in_database(GbArena *arena, const char *login, const char *database)
{
    return database ? with_part(arena, login, "dbname", database) : login;
}

const char *login_taking_role(GbArena *arena, const char *login, const char *role)
{
    if (!role[0])
        return login;

    const char *others = login_part(arena, login, "options");
    return with_part(arena, login, "options",
                     arena_printf(arena, "%s -c role=%s", others ? others : "", role));
}
