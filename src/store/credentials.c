#include "store/credentials.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "common/plain_text.h"
#include "store/variable.h"

static void read_setting(GbArena *arena, char *line, GbCredentials *credentials)
{
    const char *name = plain_text_trim(strsep(&line, "="));
    if (!line)
        return;

    /* No key holds a space, so what follows one is a comment. */
    char *value = plain_text_trim(line);
    value[strcspn(value, " \t")] = '\0';
    if (value[0] == '\0')
        return;

    if (strcasecmp(name, "aws_access_key_id") == 0)
        credentials->access_key_id = arena_strdup(arena, value);
    else if (strcasecmp(name, "aws_secret_access_key") == 0)
        credentials->secret_access_key = arena_strdup(arena, value);
    else if (strcasecmp(name, "aws_session_token") == 0)
        credentials->session_token = arena_strdup(arena, value);
}

static void read_profile(GbArena *arena, FILE *file, const char *profile, GbCredentials *found)
{
    char *buffer = NULL;
    size_t capacity = 0;
    bool inside = false;
    while (getline(&buffer, &capacity, file) >= 0) {
        bool is_marked = bytes_start_with(bytes_of(buffer), bytes_of(GB_BYTE_ORDER_MARK));
        char *line = plain_text_trim(is_marked ? buffer + strlen(GB_BYTE_ORDER_MARK) : buffer);
        if (line[0] == '[') {
            line[strcspn(line, "]")] = '\0';
            inside = strcmp(plain_text_trim(line + 1), profile) == 0;
        } else if (inside) {
            read_setting(arena, line, found);
        }
    }
    free(buffer);
}

static bool load_from_file(GbArena *arena, GbCredentials *credentials, GbError *error)
{
    const char *usual = arena_printf(arena, "%s/.aws/credentials", variable_or("HOME", ""));
    const char *path = variable_or("AWS_SHARED_CREDENTIALS_FILE", usual);
    const char *profile = variable_or("AWS_PROFILE", "default");

    FILE *file = fopen(path, "re");
    if (!file && errno != ENOENT)
        return error_from_errno(error, "cannot read AWS credentials from %s", path);
    if (file) {
        read_profile(arena, file, profile, credentials);
        fclose(file);
    }
    if (credentials->access_key_id && credentials->secret_access_key)
        return true;

    error_fill(error, GB_ERROR_IO, "no AWS credentials in the environment or under [%s] in %s",
               profile, path);
    return error_hint(error, "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
}

/* They go into request headers. */
static bool is_one_word(const char *value)
{
    for (; value && *value; value++) {
        if (!isgraph((unsigned char)*value))
            return false;
    }
    return true;
}

bool credentials_load(GbArena *arena, GbCredentials *credentials, GbError *error)
{
    *credentials = (GbCredentials){
        .access_key_id = variable_or("AWS_ACCESS_KEY_ID", NULL),
        .secret_access_key = variable_or("AWS_SECRET_ACCESS_KEY", NULL),
    };
    if (!credentials->access_key_id != !credentials->secret_access_key) {
        return error_set(error, GB_ERROR_INVALID,
                         "only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set");
    }

    if (credentials->access_key_id)
        credentials->session_token = variable_or("AWS_SESSION_TOKEN", NULL);
    else if (!load_from_file(arena, credentials, error))
        return false;

    if (!is_one_word(credentials->access_key_id) || !is_one_word(credentials->session_token)) {
        return error_set(error, GB_ERROR_INVALID,
                         "the AWS access key id or session token holds a space or a line break");
    }
    return true;
}
