/*
 * The section lists the paths with their own summary and, if they are few, the others that occur,
 * all by hash. Then come postings to the blocks, from three sorts of key: a path holds an object,
 * it holds anything else, it holds this scalar.
 */
#include "synopsis/kinds/sparse.h"

#include "synopsis/filters/postings.h"

enum {
    MAX_LISTED_PATHS = 64,
};

typedef struct {
    GbBytes own_paths;
    bool lists_others;
    GbBytes other_paths;
} Lists;

typedef struct {
    const GbFieldBuild *field;
    unsigned bits;
    GbInternTable paths; /* until they are too many to list */
    GbPostingList list;
    GbSketch sketch;
} Builder;

static uint64_t value_key(uint64_t path_key, uint64_t key)
{
    return hash64_mix(path_key ^ key);
}

static uint64_t presence_key(uint64_t path_key, bool is_object)
{
    return is_object ? ~path_key : path_key;
}

static void add_key(Builder *builder, uint64_t key, uint32_t block)
{
    sketch_add(&builder->sketch, key);
    ARRAY_PUSH(builder->field->arena, &builder->list,
               (GbPosting){key_fingerprint(key, builder->bits), block});
}

/* `path` is that of the leaves, or of an object around them. */
static void add_path(Builder *builder, GbBytes path, const GbPivotField *leaves)
{
    if (builder->paths.strings.count <= MAX_LISTED_PATHS)
        intern_add(&builder->paths, path);
    if (builder->bits == 0)
        return;

    const GbPivot *pivot = builder->field->pivot;
    uint64_t path_key = hash64(path);
    bool is_around = path.length < leaves->path.length;
    uint32_t block = 0;
    uint32_t last_added[2] = {UINT32_MAX, UINT32_MAX}; /* the block, by is_object */

    for (size_t i = 0; i < leaves->count; i++) {
        while (leaves->rows[i] >= pivot->block_starts[block + 1])
            block++;

        bool is_object = is_around || leaves->values[i].type == GB_VALUE_OBJECT;
        if (last_added[is_object] != block)
            add_key(builder, presence_key(path_key, is_object), block);
        last_added[is_object] = block;

        if (!is_object && leaves->values[i].type != GB_VALUE_ARRAY) {
            uint64_t key = key_of_value(builder->field->arena, leaves->values[i]);
            add_key(builder, value_key(path_key, key), block);
        }
    }
}

static void add_field(Builder *builder, const GbPivotField *leaves, bool has_summary)
{
    if (!has_summary)
        add_path(builder, leaves->path, leaves);

    for (size_t end = 1; end < leaves->path.length; end++) {
        if (leaves->path.data[end] == '/')
            add_path(builder, (GbBytes){leaves->path.data, end}, leaves);
    }
}

static void encode_lists(GbBuffer *section, const Builder *builder)
{
    const GbFieldBuild *field = builder->field;
    GbBuffer own = {.arena = field->arena};
    for (size_t i = 0; i < field->pivot->field_count; i++) {
        if (field->has_summary[i])
            buffer_put_u32(&own, (uint32_t)hash64(field->pivot->fields[i].path));
    }
    buffer_put_sized(section, buffer_bytes(&own));

    bool lists_others = builder->paths.strings.count <= MAX_LISTED_PATHS;
    GbBuffer others = {.arena = field->arena};
    for (size_t i = 0; lists_others && i < builder->paths.strings.count; i++)
        buffer_put_u32(&others, (uint32_t)hash64(builder->paths.strings.items[i]));
    buffer_put_u8(section, lists_others);
    buffer_put_sized(section, buffer_bytes(&others));
}

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    const GbPivot *pivot = field->pivot;
    Builder builder = {
        .field = field,
        .bits = field->policy->sparse_bits,
        .paths = {.arena = field->arena, .borrows = true},
    };
    for (size_t i = 0; i < pivot->field_count; i++)
        add_field(&builder, &pivot->fields[i], field->has_summary[i]);

    encode_lists(section, &builder);
    if (builder.list.count == 0)
        return true;

    GbPostingsShape shape = {builder.bits, pivot->block_count, field->salt};
    GbPostingsWriter *writer =
        postings_begin(field->arena, field->object, shape, sketch_estimate(&builder.sketch));
    postings_add(writer, &builder.list);
    postings_finish(writer, section);
    return true;
}

static Lists decode_lists(GbCursor *section)
{
    Lists lists;
    lists.own_paths = cursor_sized(section);
    lists.lists_others = cursor_u8(section);
    lists.other_paths = cursor_sized(section);
    return lists;
}

static bool is_listed(GbBytes list, GbBytes path)
{
    uint32_t hash = (uint32_t)hash64(path);
    for (GbCursor cursor = cursor_over(list); cursor.left > 0;) {
        if (cursor_u32(&cursor) == hash)
            return true;
    }
    return false;
}

bool sparse_covers(const GbSummary *summary, GbBytes path)
{
    GbCursor section = summary_section(summary, GB_KIND_SPARSE);
    Lists lists = decode_lists(&section);
    return !section.failed && bytes_start_with(path, bytes_of("/")) &&
           !is_listed(lists.own_paths, path);
}

bool sparse_lacks(const GbSummary *summary, GbBytes path)
{
    GbCursor section = summary_section(summary, GB_KIND_SPARSE);
    Lists lists = decode_lists(&section);
    return !section.failed && lists.lists_others && !is_listed(lists.other_paths, path);
}

static GbTruths truths_if(GbArena *arena, GbValueClass class, const GbExpr *atom)
{
    return bounds_class_truths(arena, &(GbBounds){0}, class, atom);
}

static GbTruths judge(GbArena *arena, const GbSummary *summary, const GbExpr *atom)
{
    bool is_absent = sparse_lacks(summary, atom_field(atom)->path);
    return is_absent ? truths_if(arena, GB_CLASS_ABSENT, atom) : GB_ANY_TRUTH;
}

/* Looks for the values if the atom names them, and else for the path. */
static bool plan(GbProbe *probe)
{
    const GbField *field = atom_field(probe->atom);
    uint64_t path_key = hash64(field->path);
    GbCursor section = summary_section(probe->summary, GB_KIND_SPARSE);
    decode_lists(&section);

    GbSearch search;
    GbKeyList keys = {0};
    if (atom_as_search(probe->atom, &search) && search.hit == GB_TRUE &&
        search_keys(probe->arena, &search, field->reading, &keys)) {
        for (size_t i = 0; i < keys.count; i++)
            keys.items[i] = value_key(path_key, keys.items[i]);
        return lookup_plan_blocks(probe, &section, keys, GB_TRUE);
    }

    /* Objects, such as the one around all sparse keys, matter only if the atom can be true of them.
     */
    GbTruths anywhere = truths_if(probe->arena, GB_CLASS_ABSENT, probe->atom);
    GbTruths of_objects = truths_if(probe->arena, GB_CLASS_OBJECT, probe->atom);
    keys.count = 0;
    ARRAY_PUSH(probe->arena, &keys, presence_key(path_key, false));
    if (of_objects & ~anywhere & GB_TRUE)
        ARRAY_PUSH(probe->arena, &keys, presence_key(path_key, true));
    else
        anywhere |= of_objects;
    return lookup_plan_blocks(probe, &section, keys, GB_ANY_TRUTH & ~anywhere);
}

const GbSynopsisKind sparse_kind = {
    .name = "shared key and value filter",
    .tag = 'k',
    .build = build,
    .judge = judge,
    .plan = plan,
    .round = GB_ROUND_LOOKUPS,
    .apply = lookup_apply_blocks,
};
