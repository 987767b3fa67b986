#include "synopsis/key.h"

#include "common/hash.h"

enum {
    /* More keys than this would read a whole filter, and be found in most blocks. */
    MAX_SEARCH_KEYS = 1024,
    NUMERAL_GLANCE = 12,
};

/* Turns nearly all other text away by its first bytes, before it is parsed. */
static bool may_be_numeral(GbBytes text)
{
    static const bool is_numeric[256] = {
        ['0'] = true, ['1'] = true, ['2'] = true, ['3'] = true, ['4'] = true,
        ['5'] = true, ['6'] = true, ['7'] = true, ['8'] = true, ['9'] = true,
        ['-'] = true, ['+'] = true, ['.'] = true, ['e'] = true, ['E'] = true,
    };

    /* No early exit: in hexadecimal ids its place could not be predicted. */
    bool may_be = true;
    for (size_t i = 0; i < GB_MIN(text.length, NUMERAL_GLANCE); i++)
        may_be &= is_numeric[(uint8_t)text.data[i]];
    return may_be;
}

bool value_as_number(GbArena *arena, GbValue value, double *number)
{
    if (value.type == GB_VALUE_INTEGER) {
        *number = (double)value.integer;
        return true;
    }
    if (value.type == GB_VALUE_STRING && !may_be_numeral(value_text(value)))
        return false;

    GbDatum real = value_read(arena, value, GB_READ_DOUBLE);
    *number = real.real;
    return !real.is_null;
}

static uint64_t key_of_number(double number)
{
    /* Adding zero turns -0 into 0. */
    double normal = number + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &normal, sizeof(bits));
    return hash64_mix(~bits);
}

uint64_t key_of_value(GbArena *arena, GbValue value)
{
    if (value.type == GB_VALUE_NULL)
        return hash64(bytes_of("null"));
    if (value.type == GB_VALUE_BOOLEAN)
        return hash64(bytes_of(value.integer ? "true" : "false"));

    double number = 0;
    if (value_as_number(arena, value, &number))
        return key_of_number(number);
    return hash64(value_text(value));
}

bool atom_as_search(const GbExpr *atom, GbSearch *search)
{
    static const GbDatum yes = {.integer = 1};

    switch (atom->op) {
    case GB_OP_FIELD:
        *search = (GbSearch){1, &yes, GB_TRUE};
        return true;
    case GB_OP_IN:
        *search = (GbSearch){atom->set.count, atom->set.values, GB_TRUE};
        return true;
    case GB_OP_EQUAL:
    case GB_OP_NOT_EQUAL:
        *search = (GbSearch){1, &atom->operands[1]->constant,
                             atom->op == GB_OP_EQUAL ? GB_TRUE : GB_FALSE};
        return !search->constants->is_null;
    default:
        return false;
    }
}

static bool key_of_scalar_json(GbArena *arena, GbBytes json, uint64_t *key)
{
    GbValue value = value_from_json(arena, json);
    if (value.type == GB_VALUE_ABSENT || value.type >= GB_VALUE_ARRAY)
        return false;

    /* Beyond a double a number is keyed by its text, in which trailing zeros count. */
    double number = 0;
    if (value_is_number(value) && !value_as_number(arena, value, &number))
        return false;

    *key = key_of_value(arena, value);
    return true;
}

static bool key_of_constant(GbArena *arena, GbDatum constant, GbReading reading, uint64_t *key)
{
    switch (reading) {
    case GB_READ_BIGINT:
        *key = key_of_number((double)constant.integer);
        return true;
    case GB_READ_DOUBLE:
        *key = key_of_number(constant.real);
        return true;
    case GB_READ_BOOLEAN:
        *key =
            key_of_value(arena, (GbValue){.type = GB_VALUE_BOOLEAN, .integer = constant.integer});
        return true;
    case GB_READ_TEXT:
        *key = key_of_value(arena, value_of_text(GB_VALUE_STRING, constant.text));
        return true;
    case GB_READ_PATH_TEXT:
        *key = key_of_value(arena, value_of_text(GB_VALUE_STRING, constant.text));
        return !bytes_start_with(constant.text, bytes_of("{")) &&
               !bytes_start_with(constant.text, bytes_of("["));
    case GB_READ_SCALAR:
        return key_of_scalar_json(arena, constant.text, key);
    default:
        return false;
    }
}

bool search_keys(GbArena *arena, const GbSearch *search, GbReading reading, GbKeyList *keys)
{
    *keys = (GbKeyList){0};
    if (search->count > MAX_SEARCH_KEYS)
        return false;

    for (size_t i = 0; i < search->count; i++) {
        uint64_t key = 0;
        if (!key_of_constant(arena, search->constants[i], reading, &key))
            return false;
        ARRAY_PUSH(arena, keys, key);
    }
    return true;
}

bool atom_as_threshold(const GbExpr *atom, GbThreshold *threshold)
{
    bool is_upper = atom->op == GB_OP_LESS || atom->op == GB_OP_LESS_EQUAL;
    if (!is_upper && atom->op != GB_OP_GREATER && atom->op != GB_OP_GREATER_EQUAL)
        return false;

    const GbExpr *limit = atom->operands[1];
    bool is_real = limit->type == GB_TYPE_DOUBLE;
    if (!is_real && limit->type != GB_TYPE_INTEGER && limit->type != GB_TYPE_TIME)
        return false;

    threshold->limit = is_real ? limit->constant.real : (double)limit->constant.integer;
    threshold->is_upper = is_upper;
    return !limit->constant.is_null;
}
