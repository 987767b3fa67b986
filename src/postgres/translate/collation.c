#include "postgres/translate/collation.h"

#include <access/htup_details.h>
#include <catalog/pg_collation.h>
#include <catalog/pg_database.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/formatting.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>

#include "common/buffer.h"
#include "postgres/translate/rule.h"

enum {
    /* Unicode keeps the planes from here on for ideographs, tags and private use. */
    END_OF_CASED_PLANES = 0x20000,
    FIRST_SURROGATE = 0xd800,
    LAST_SURROGATE = 0xdfff,
};

typedef struct {
    char provider;
    bool deterministic;
    const char *locale; /* for libc and the builtin provider */
} Collation;

typedef struct {
    uint32 from;
    uint32 to;
} CaseChange;

/* All the characters that one direction changes. Made on first use, in a few milliseconds. */
typedef struct CaseTable {
    struct CaseTable *next;
    Oid collation;
    GbCase to;
    GB_ARRAY(CaseChange) changes;
} CaseTable;

static CaseTable *case_tables;

static const char *text_attribute(int cache, HeapTuple tuple, AttrNumber attribute)
{
    bool is_null = false;
    Datum value = SysCacheGetAttr(cache, tuple, attribute, &is_null);
    return is_null ? "" : TextDatumGetCString(value);
}

static HeapTuple look_up(int cache, Oid id)
{
    HeapTuple tuple = SearchSysCache1(cache, ObjectIdGetDatum(id));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for the collation of object %u", id);
    return tuple;
}

static Collation describe_default(void)
{
    HeapTuple tuple = look_up(DATABASEOID, MyDatabaseId);
    Collation result = {((Form_pg_database)GETSTRUCT(tuple))->datlocprovider, true, NULL};
    result.locale =
        text_attribute(DATABASEOID, tuple,
                       result.provider == COLLPROVIDER_LIBC ? Anum_pg_database_datcollate
                                                            : Anum_pg_database_datlocale);
    ReleaseSysCache(tuple);
    return result;
}

static Collation describe(Oid collation)
{
    if (collation == DEFAULT_COLLATION_OID)
        return describe_default();

    HeapTuple tuple = look_up(COLLOID, collation);
    Form_pg_collation row = (Form_pg_collation)GETSTRUCT(tuple);
    Collation result = {row->collprovider, row->collisdeterministic, NULL};
    result.locale =
        text_attribute(COLLOID, tuple,
                       result.provider == COLLPROVIDER_LIBC ? Anum_pg_collation_collcollate
                                                            : Anum_pg_collation_colllocale);
    ReleaseSysCache(tuple);
    return result;
}

bool collation_suits(Oid collation, GbCollationUse use)
{
    if (!OidIsValid(collation))
        return true;

    Collation found = describe(collation);
    if (use == GB_COLLATE_EQUALITY)
        return found.deterministic;

    bool is_c = strcmp(found.locale, "C") == 0 || strcmp(found.locale, "POSIX") == 0;
    if (found.provider == COLLPROVIDER_BUILTIN)
        return use == GB_COLLATE_ORDER || is_c || strcmp(found.locale, "C.UTF-8") == 0;
    return found.provider == COLLPROVIDER_LIBC && (use == GB_COLLATE_CASE || is_c);
}

bool collation_allows(GbTranslator *translator, Oid collation, GbCollationUse use)
{
    static const char *const faults[] = {
        [GB_COLLATE_EQUALITY] = "is not deterministic",
        [GB_COLLATE_ORDER] = "does not sort by bytes",
        [GB_COLLATE_CASE] = "does not change case letter by letter",
    };
    if (collation_suits(collation, use))
        return true;

    refuse(translator, "the collation \"%s\" %s", get_collation_name(collation), faults[use]);
    return false;
}

bool collation_allows_of(GbTranslator *translator, const Expr *operand, Oid collation,
                         GbCollationUse use)
{
    if (!OidIsValid(collation) && type_is_collatable(sql_type_of(operand)))
        return refuse(translator, "its collation is undetermined") != NULL;
    return collation_allows(translator, collation, use);
}

GbCharacters characters_of(GbArena *arena, GbBytes text)
{
    GbCharacters characters = {0};
    ARRAY_RESERVE(arena, &characters, text.length + 1);
    characters.count = pg_mb2wchar_with_len(text.data, characters.items, (int)text.length);
    return characters;
}

static GbBytes change_text(Oid collation, GbCase to, GbBytes text)
{
    return bytes_of(
        (to == GB_CASE_LOWER ? str_tolower : str_toupper)(text.data, text.length, collation));
}

uint32 case_change(Oid collation, GbCase to, uint32 character)
{
    unsigned char encoded[MAX_MULTIBYTE_CHAR_LEN + 1] = {0};
    unicode_to_utf8(character, encoded);
    GbBytes changed = change_text(collation, to, bytes_of((char *)encoded));
    return utf8_to_unicode((const unsigned char *)changed.data);
}

static CaseTable *make_case_table(GbArena *scratch, Oid collation, GbCase to)
{
    GbBuffer all = {.arena = scratch};
    for (uint32 character = 1; character < END_OF_CASED_PLANES; character++) {
        if (character >= FIRST_SURROGATE && character <= LAST_SURROGATE)
            continue;
        unicode_to_utf8(character, (unsigned char *)buffer_reserve(&all, MAX_MULTIBYTE_CHAR_LEN));
        all.length += unicode_utf8len(character);
    }

    GbCharacters before = characters_of(scratch, buffer_bytes(&all));
    GbCharacters after = characters_of(scratch, change_text(collation, to, buffer_bytes(&all)));
    if (before.count != after.count)
        elog(ERROR, "collation %u does not change case letter by letter", collation);

    GbArena *lasting = arena_create();
    CaseTable *table = ARENA_NEW(lasting, CaseTable);
    *table = (CaseTable){.next = case_tables, .collation = collation, .to = to};
    for (size_t i = 0; i < before.count; i++) {
        if (before.items[i] != after.items[i])
            ARRAY_PUSH(lasting, &table->changes, (CaseChange){before.items[i], after.items[i]});
    }
    return table;
}

GbRanges case_sources(GbArena *arena, Oid collation, GbCase to, uint32 character)
{
    const CaseTable *table = case_tables;
    while (table && (table->collation != collation || table->to != to))
        table = table->next;
    if (!table) {
        case_tables = make_case_table(arena, collation, to);
        table = case_tables;
    }

    GbRanges sources = {0};
    bool is_own_source = true;
    for (size_t i = 0; i < table->changes.count; i++) {
        CaseChange change = table->changes.items[i];
        if (change.to == character)
            ARRAY_PUSH(arena, &sources, (GbCodeRange){change.from, change.from});
        is_own_source &= change.from != character;
    }
    if (is_own_source)
        ARRAY_PUSH(arena, &sources, (GbCodeRange){character, character});
    return sources;
}
