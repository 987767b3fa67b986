#include "postgres/scan/row.h"

#include <nodes/nodeFuncs.h>
#include <utils/builtins.h>

#include "event/render.h"
#include "postgres/datum.h"

typedef enum {
    PLAIN,
    INTEGER_AVERAGE, /* from a sum and a count */
    NARROW_RAW,      /* from the values at some paths */
} OutputKind;

typedef struct {
    OutputKind kind;
    Oid sql_type;
    int place;    /* in the tuple */
    size_t first; /* of its datums in the row */
} Output;

struct GbRowReader {
    const GbExprList *fetched;
    Output *outputs;
    int output_count;
    size_t raw_path_count;
    GbArena *scratch; /* only for a narrow raw */
};

GbRowReader *row_reader_create(const GbScanSpec *spec, const GbQuery *query)
{
    GbRowReader *reader = palloc_object(GbRowReader);
    *reader = (GbRowReader){
        .fetched = &query->outputs,
        .outputs = palloc_array(Output, list_length(spec->outputs)),
        .raw_path_count = list_length(spec->raw_paths),
        .scratch = spec->raw_paths ? arena_in_current_context() : NULL,
    };

    size_t next = 0;
    foreach_ptr (Expr, expr, spec->outputs) {
        int place = spec->aggregates ? reader->output_count : ((Var *)expr)->varattno - 1;
        Output output = {PLAIN, exprType((Node *)expr), place, next};
        if (spec_narrows(spec, expr)) {
            output.kind = NARROW_RAW;
            next += reader->raw_path_count;
        } else if (is_integer_average(expr)) {
            output.kind = INTEGER_AVERAGE;
            next += 2;
        } else {
            next++;
        }
        reader->outputs[reader->output_count++] = output;
    }
    return reader;
}

static Datum read_narrow_raw(GbRowReader *reader, const GbDatum *row, size_t first)
{
    arena_reset(reader->scratch);
    GbLeaf *leaves = ARENA_UNSET_ARRAY(reader->scratch, GbLeaf, reader->raw_path_count);
    size_t count = 0;
    for (size_t i = first; i < first + reader->raw_path_count; i++) {
        /* Canonical text is rendered as it stands, whatever its type. */
        if (!row[i].is_null) {
            leaves[count++] = (GbLeaf){reader->fetched->items[i]->field.path,
                                       value_of_text(GB_VALUE_OBJECT, row[i].text)};
        }
    }

    GbBuffer json = {.arena = reader->scratch};
    render_object(&json, bytes_of(""), leaves, count);
    return datum_to_sql(GB_TYPE_JSON, (GbDatum){.text = buffer_bytes(&json)}, JSONBOID);
}

static Datum read_output(GbRowReader *reader, const GbDatum *row, const Output *output)
{
    if (output->kind == NARROW_RAW)
        return read_narrow_raw(reader, row, output->first);

    GbType type = reader->fetched->items[output->first]->type;
    Datum value = datum_to_sql(type, row[output->first], output->sql_type);
    if (output->kind == PLAIN)
        return value;

    Datum count = datum_to_sql(GB_TYPE_INTEGER, row[output->first + 1], NUMERICOID);
    return DirectFunctionCall2(numeric_div, value, count);
}

void row_read(GbRowReader *reader, const GbDatum *row, Datum *values, bool *nulls)
{
    for (int i = 0; i < reader->output_count; i++) {
        const Output *output = &reader->outputs[i];
        nulls[output->place] = output->kind != NARROW_RAW && row[output->first].is_null;
        if (!nulls[output->place])
            values[output->place] = read_output(reader, row, output);
    }
}
