#include "postgres/read_plan/wording.h"

#include <miscadmin.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/json.h>
#include <utils/lsyscache.h>
#include <utils/timestamp.h>

#include "common/json_text.h"
#include "postgres/statement.h"
#include "query/predicate_json.h"

const char *wording_predicate(const GbSelection *selection, bool with_tested)
{
    GbBuffer sql = {.arena = selection->translator.arena};
    for (size_t i = 0; i < selection->conditions.count; i++) {
        const GbPlanCondition *condition = &selection->conditions.items[i];
        if (with_tested || !condition->test)
            buffer_printf(&sql, "%s%s", sql.length > 0 ? " AND " : "", condition->sql);
    }
    return sql.length > 0 ? buffer_string(&sql) : NULL;
}

static bool may_read_time(Oid table)
{
    AttrNumber column = get_attnum(table, "event_time");
    return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
           pg_attribute_aclcheck(table, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

static const char *time_text(int64 time)
{
    return JsonEncodeDateTime(NULL, time_argument(time), TIMESTAMPTZOID, &(int){0});
}

/* In a form that JSON carries exactly, whatever the session's settings. */
static const char *output_sql(const GbPlanColumn *column)
{
    GbType type = reading_type(column->field.reading);
    if (type == GB_TYPE_TIME)
        return psprintf("(extract(epoch FROM %s) * 1000000)::bigint", column->sql);
    return type == GB_TYPE_JSON ? psprintf("%s::text", column->sql) : column->sql;
}

const char *wording_statement(const GbSelection *selection, GbTimeSpan span)
{
    GbBuffer sql = {.arena = selection->translator.arena};
    buffer_append_string(&sql, "SELECT");
    for (size_t i = 0; i < selection->columns.count; i++) {
        buffer_printf(&sql, "%s %s AS \"%zu\"", i > 0 ? "," : "",
                      output_sql(&selection->columns.items[i]), i);
    }

    Oid table = selection->table;
    const char *schema = get_namespace_name(get_rel_namespace(table));
    const char *predicate = wording_predicate(selection, true);
    buffer_printf(&sql, " FROM %s WHERE %s",
                  quote_qualified_identifier(schema, get_rel_name(table)),
                  predicate ? predicate : "true");

    /* This only spares the catalog a look at every segment. */
    if (span.first <= span.last && may_read_time(table)) {
        buffer_printf(&sql, " AND event_time BETWEEN '%s' AND '%s'", time_text(span.first),
                      time_text(span.last));
    }
    return buffer_string(&sql);
}

static void append_column(GbBuffer *out, const GbPlanColumn *column)
{
    buffer_append_string(out, "{\"name\":");
    json_append_string(out, bytes_of(column->name));
    buffer_append_string(out, ",\"sql\":");
    json_append_string(out, bytes_of(column->sql));
    buffer_put_u8(out, ',');
    field_append_json(out, column->field);
    buffer_put_u8(out, '}');
}

static void append_condition(GbBuffer *out, const GbPlanCondition *condition)
{
    buffer_append_string(out, "{\"sql\":");
    json_append_string(out, bytes_of(condition->sql));
    buffer_printf(out, ",\"prunes\":%s", json_boolean(condition->prunes));

    if (condition->test) {
        buffer_append_string(out, ",\"test\":");
        predicate_append_json(out, condition->test);
    } else {
        buffer_append_string(out, ",\"unsupported\":");
        json_append_string(out, bytes_of(condition->reason));
    }
    buffer_put_u8(out, '}');
}

void wording_append_json(GbBuffer *out, const GbSelection *selection)
{
    buffer_append_string(out, "\"columns\":[");
    for (size_t i = 0; i < selection->columns.count; i++) {
        json_begin_item(out);
        append_column(out, &selection->columns.items[i]);
    }

    buffer_append_string(out, "],\"conditions\":[");
    for (size_t i = 0; i < selection->conditions.count; i++) {
        json_begin_item(out);
        append_condition(out, &selection->conditions.items[i]);
    }
    buffer_put_u8(out, ']');
}
