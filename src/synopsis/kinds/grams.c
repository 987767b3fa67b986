/*
 * The n-gram filter of free text, for patterns and equality. Grams are bytes of folded text, so any
 * substring in any script has them. Long ones tell ids and numbers apart, of which every block has
 * all the short ones; short ones serve short words. The section lists the tables, longest first.
 */
#include "synopsis/bits.h"
#include "synopsis/filters/fold.h"
#include "synopsis/filters/gram_table.h"

enum {
    LONG_GRAM = 6,
    SHORT_GRAM = 3,
    /* Each gram costs a read. */
    MAX_GRAMS = 32,
    MAX_PHRASES = 8,
    /* A pattern's character with more alternatives than this is no letter in its cases. */
    MAX_ALTERNATIVES = 8,
    BLOCKS_AT_ONCE = 56,
};

typedef struct {
    const GbGramTable *table;
    GbGramPlace place;
    size_t read; /* in the probe */
} Gram;

/* The grams of one text or pattern. A block can match only if it has them all. */
typedef GB_ARRAY(Gram) Phrase;

typedef struct {
    GbGramTable tables[GB_GRAM_TABLES];
    size_t table_count;
    GB_ARRAY(Phrase) phrases; /* any of which may match */
    GbTruths hit;
} Search;

static bool build(const GbFieldBuild *field, GbBuffer *section)
{
    /* Short grams are few, and a word has few of them to test, so they get twice the bits. */
    const GbSynopsisPolicy *policy = field->policy;
    GbGramTarget targets[GB_GRAM_TABLES] = {
        {LONG_GRAM, policy->text_bits_per_gram, policy->text_max_share * 0.75},
        {SHORT_GRAM, policy->text_bits_per_gram * 2, policy->text_max_share * 0.25},
    };
    gram_tables_build(field, targets, section);
    return section->length > 0;
}

/* Adds the grams of a run of folded text, in the longest table that it can use, and empties it. */
static void add_run(GbArena *arena, const Search *search, GbBuffer *run, Phrase *phrase)
{
    const GbGramTable *table = search->tables;
    while (table + 1 < search->tables + search->table_count && run->length < table->gram_length)
        table++;

    memset(buffer_reserve(run, sizeof(uint64_t)), 0, sizeof(uint64_t));
    for (size_t i = 0; i + table->gram_length <= run->length; i++) {
        GbGramPlace place = gram_place(run->data + i, table->gram_length, table->row_count);
        ARRAY_PUSH(arena, phrase, (Gram){.table = table, .place = place});
    }
    run->length = 0;
}

static bool folds_alike(const GbPatternItem *item)
{
    size_t alternatives = 0;
    for (size_t i = 0; i < item->range_count; i++) {
        for (uint32_t code = item->ranges[i].first; code <= item->ranges[i].last; code++) {
            if (++alternatives > MAX_ALTERNATIVES ||
                fold_character(code) != fold_character(item->ranges[0].first))
                return false;
        }
    }
    return alternatives > 0;
}

static Phrase phrase_of_pattern(GbArena *arena, const Search *search, const GbPattern *pattern)
{
    Phrase phrase = {0};
    GbBuffer run = {.arena = arena};
    for (size_t i = 0; i < pattern->count; i++) {
        if (folds_alike(&pattern->items[i]))
            fold_append_character(&run, pattern->items[i].ranges[0].first);
        else
            add_run(arena, search, &run, &phrase);
    }
    add_run(arena, search, &run, &phrase);
    return phrase;
}

static Phrase phrase_of_constant(GbArena *arena, const Search *search, GbBytes text,
                                 GbReading reading)
{
    Phrase phrase = {0};
    if (reading == GB_READ_SCALAR) {
        GbValue value = value_from_json(arena, text);
        if (value.type != GB_VALUE_STRING)
            return phrase;
        text = value_text(value);
    }

    GbBuffer run = {.arena = arena};
    fold_append_text(&run, text);
    add_run(arena, search, &run, &phrase);
    return phrase;
}

static bool find_phrases(GbArena *arena, const GbExpr *atom, Search *search)
{
    GbReading reading = atom_field(atom)->reading;
    if (reading_type(reading) != GB_TYPE_TEXT)
        return false;

    if (atom->op == GB_OP_MATCH) {
        search->hit = GB_TRUE;
        ARRAY_PUSH(arena, &search->phrases, phrase_of_pattern(arena, search, &atom->pattern));
        return reading != GB_READ_SCALAR;
    }

    GbSearch constants;
    if (!atom_as_search(atom, &constants) || constants.count > MAX_PHRASES)
        return false;

    search->hit = constants.hit;
    for (size_t i = 0; i < constants.count; i++) {
        ARRAY_PUSH(arena, &search->phrases,
                   phrase_of_constant(arena, search, constants.constants[i].text, reading));
    }
    return true;
}

/* Keeps grams from all along the phrase, since any part of it may be the rare one. */
static void thin_out(Phrase *phrase)
{
    if (phrase->count <= MAX_GRAMS)
        return;

    for (size_t i = 0; i < MAX_GRAMS; i++)
        phrase->items[i] = phrase->items[i * (phrase->count - 1) / (MAX_GRAMS - 1)];
    phrase->count = MAX_GRAMS;
}

static size_t read_page_once(GbProbe *probe, const Gram *gram)
{
    GbCacheRead read =
        pages_read(&gram->table->pages, probe->summary->segment->synopsis_key,
                   (size_t)gram->place.band * GB_GRAM_BAND_ROWS / gram->table->rows_per_page);
    for (size_t i = 0; i < probe->reads.count; i++) {
        if (probe->reads.items[i].extent.offset == read.extent.offset)
            return i;
    }
    ARRAY_PUSH(probe->arena, &probe->reads, read);
    return probe->reads.count - 1;
}

static bool plan(GbProbe *probe)
{
    Search *search = ARENA_NEW(probe->arena, Search);
    GbCursor section = summary_section(probe->summary, GB_KIND_GRAMS);
    while (section.left > 0 && search->table_count < GB_GRAM_TABLES)
        search->tables[search->table_count++] = gram_table_decode(&section, probe->summary->base);
    if (section.failed || search->table_count == 0 ||
        !find_phrases(probe->arena, probe->atom, search))
        return false;

    for (size_t i = 0; i < search->phrases.count; i++) {
        Phrase *phrase = &search->phrases.items[i];
        if (phrase->count == 0)
            return false;

        thin_out(phrase);
        for (size_t gram = 0; gram < phrase->count; gram++)
            phrase->items[gram].read = read_page_once(probe, &phrase->items[gram]);
    }
    probe->state = search;
    return true;
}

/* Which of `count` blocks from `first` have the gram. */
static uint64_t test_gram(const GbProbe *probe, const Gram *gram, size_t first, unsigned count)
{
    size_t block_count = probe->summary->segment->block_count;
    size_t band_row = (size_t)gram->place.band * GB_GRAM_BAND_ROWS % gram->table->rows_per_page;

    uint64_t blocks = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(gram->place.rows); i++) {
        GbBitReader row = {
            .bytes = page_content(probe->reads.items[gram->read].bytes),
            .position = ((band_row + gram->place.rows[i]) * block_count) + first,
        };
        blocks &= bits_get(&row, count);
    }
    return blocks;
}

/* Adds the blocks that have every gram of the phrase. */
static void find_blocks(const GbProbe *probe, const Phrase *phrase, uint8_t *found)
{
    size_t block_count = probe->summary->segment->block_count;
    for (size_t first = 0; first < block_count; first += BLOCKS_AT_ONCE) {
        unsigned count = (unsigned)GB_MIN(BLOCKS_AT_ONCE, block_count - first);
        uint64_t blocks = UINT64_MAX;
        for (size_t i = 0; i < phrase->count; i++)
            blocks &= test_gram(probe, &phrase->items[i], first, count);

        for (; blocks != 0; blocks &= blocks - 1)
            bitmap_set(found, first + (size_t)__builtin_ctzll(blocks));
    }
}

static bool apply(GbProbe *probe)
{
    const Search *search = probe->state;
    uint8_t *found = bitmap_create(probe->arena, probe->summary->segment->block_count);
    for (size_t i = 0; i < search->phrases.count; i++)
        find_blocks(probe, &search->phrases.items[i], found);

    probe_rule_out(probe, found, search->hit);
    return true;
}

const GbSynopsisKind grams_kind = {
    .name = "n-gram filter",
    .tag = 'n',
    .build = build,
    .plan = plan,
    .round = GB_ROUND_BLOCKS,
    .apply = apply,
};
