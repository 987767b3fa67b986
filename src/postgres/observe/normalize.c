#include "postgres/observe/normalize.h"

#include <lib/stringinfo.h>
#include <parser/scanner.h>

enum {
    MAX_BYTES = 2000,

    /* The first numbers of PostgreSQL's tokens, which scanner.h promises but does not name. */
    TOKEN_FLOAT = 260,
    TOKEN_HEX_STRING = 264, /* the other strings lie between these two */
    TOKEN_INTEGER = 266,
    TOKEN_PARAMETER = 267,
};

typedef struct {
    StringInfoData text;
    int value_count;
    int list_end; /* where the text ends without a comma that follows a value; or 0 */
    bool follows_value;
} Normal;

static bool is_value(int token)
{
    return (token >= TOKEN_FLOAT && token <= TOKEN_HEX_STRING) || token == TOKEN_INTEGER ||
           token == TOKEN_PARAMETER;
}

static void add_token(Normal *normal, int token, const char *spelling, bool follows_space)
{
    StringInfo text = &normal->text;
    int list_end = normal->list_end;
    normal->list_end = token == ',' && normal->follows_value ? text->len : 0;
    normal->follows_value = is_value(token);

    if (is_value(token) && list_end > 0) {
        text->len = list_end;
        text->data[list_end] = '\0';
        return;
    }
    if (follows_space && text->len > 0)
        appendStringInfoChar(text, ' ');
    if (is_value(token))
        appendStringInfo(text, "$%d", ++normal->value_count);
    else
        appendStringInfoString(text, spelling);
}

/* The source may hold several statements. */
static const char *own_text(const EState *state)
{
    const PlannedStmt *statement = state->es_plannedstmt;
    const char *source = state->es_sourceText ? state->es_sourceText : "";
    if (statement->stmt_location < 0 || (size_t)statement->stmt_location > strlen(source))
        return source;

    source += statement->stmt_location;
    return statement->stmt_len > 0 ? pnstrdup(source, statement->stmt_len) : source;
}

const char *normalize_statement(const EState *state)
{
    core_yy_extra_type extra;
    core_yyscan_t scanner = scanner_init(own_text(state), &extra, &ScanKeywords, ScanKeywordTokens);
    extra.escape_string_warning = false;

    Normal normal = {0};
    initStringInfo(&normal.text);
    core_YYSTYPE value;
    YYLTYPE start = 0;
    for (int end = 0; normal.text.len < MAX_BYTES;) {
        int token = core_yylex(&value, &start, scanner);
        if (token == 0)
            break;

        /* The scanner ends the present token with a NUL. */
        const char *spelling = extra.scanbuf + start;
        if (token != ';')
            add_token(&normal, token, spelling, start > end);
        end = start + (int)strlen(spelling);
    }
    scanner_finish(scanner);
    return normal.text.data;
}
