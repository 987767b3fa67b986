#include "postgres/translate/regex_parse.h"

#include <miscadmin.h>

#include "postgres/translate/regex_class.h"

enum {
    /* Each costs a pass over the text. */
    MAX_ALTERNATIVES = 64,
    MAX_ITEMS = 1024,
    UNBOUNDED = -1,
};

/* A run of items, and whether ^ and $ tie it to the ends of the text. */
typedef struct {
    GbPattern items;
    bool at_start;
    bool at_end;
} Branch;

typedef GB_ARRAY(Branch) Branches;

typedef struct {
    int least;
    int most; /* or UNBOUNDED */
} Repeat;

static Branches read_alternatives(GbRegexReader *reader);

static Branches only(GbArena *arena, Branch branch)
{
    Branches branches = {0};
    ARRAY_PUSH(arena, &branches, branch);
    return branches;
}

static Branches any_run(GbArena *arena)
{
    Branch run = {0};
    pattern_add_any_run(arena, &run.items);
    return only(arena, run);
}

static Branches anything_instead(GbRegexReader *reader)
{
    reader->is_exact = false;
    return any_run(reader->arena);
}

static void append_items(GbArena *arena, GbPattern *pattern, GbPattern more)
{
    for (size_t i = 0; i < more.count; i++) {
        if (more.items[i].range_count == 0)
            pattern_add_any_run(arena, pattern);
        else
            ARRAY_PUSH(arena, pattern, more.items[i]);
    }
}

static void extend(GbRegexReader *reader, Branch *branch, Branch more)
{
    /* An anchor in the middle is for PostgreSQL to puzzle over. */
    reader->gave_up |= (branch->at_end && more.items.count > 0) ||
                       (more.at_start && branch->items.count > 0) ||
                       branch->items.count + more.items.count > MAX_ITEMS;
    if (reader->gave_up)
        return;

    append_items(reader->arena, &branch->items, more.items);
    branch->at_start |= more.at_start;
    branch->at_end |= more.at_end;
}

/* Every way to follow one of `heads`, which are used up, with one of `tails`. */
static Branches concatenate(GbRegexReader *reader, Branches heads, Branches tails)
{
    if (heads.count * tails.count > MAX_ALTERNATIVES)
        tails = anything_instead(reader);

    Branches joined = {0};
    for (size_t head = 0; head < heads.count; head++) {
        for (size_t tail = 0; tail < tails.count; tail++) {
            Branch branch = heads.items[head];
            if (tail + 1 < tails.count) {
                branch.items = (GbPattern){0};
                append_items(reader->arena, &branch.items, heads.items[head].items);
            }
            extend(reader, &branch, tails.items[tail]);
            ARRAY_PUSH(reader->arena, &joined, branch);
        }
    }
    return joined;
}

static int read_count(GbRegexReader *reader)
{
    int count = UNBOUNDED;
    while (regex_peek(reader, 0) >= '0' && regex_peek(reader, 0) <= '9' && count < MAX_ITEMS)
        count = (Max(count, 0) * 10) + (int)(regex_next(reader) - '0');
    return count;
}

static Repeat read_repeat(GbRegexReader *reader)
{
    Repeat repeat = {1, 1};
    if (regex_take(reader, "*")) {
        repeat = (Repeat){0, UNBOUNDED};
    } else if (regex_take(reader, "+")) {
        repeat = (Repeat){1, UNBOUNDED};
    } else if (regex_take(reader, "?")) {
        repeat = (Repeat){0, 1};
    } else if (regex_take(reader, "{")) {
        repeat.least = read_count(reader);
        repeat.most = regex_take(reader, ",") ? read_count(reader) : repeat.least;
        reader->gave_up |= repeat.least == UNBOUNDED || !regex_take(reader, "}");
    } else {
        return repeat;
    }

    /* Greed changes where a match lies, but not whether there is one. */
    regex_take(reader, "?");
    return repeat;
}

static Branches read_atom(GbRegexReader *reader)
{
    GbArena *arena = reader->arena;
    if (regex_take(reader, "^"))
        return only(arena, (Branch){.at_start = true});
    if (regex_take(reader, "$"))
        return only(arena, (Branch){.at_end = true});

    if (regex_take(reader, "\\m") || regex_take(reader, "\\M") || regex_take(reader, "\\y") ||
        regex_take(reader, "\\Y")) {
        reader->is_exact = false;
        return only(arena, (Branch){0});
    }

    if (regex_take(reader, "(?:") || regex_take(reader, "(")) {
        reader->gave_up |= regex_peek(reader, 0) == '?';
        Branches group = read_alternatives(reader);
        reader->gave_up |= !regex_take(reader, ")");
        return group;
    }

    reader->gave_up |= regex_peek(reader, 0) == '{';
    GbRanges ranges = regex_read_class(reader);
    Branch branch = {0};
    pattern_add_one_of(arena, &branch.items, ranges.items, ranges.count);
    return only(arena, branch);
}

static Branches append_piece(GbRegexReader *reader, Branches branches)
{
    bool is_dot = regex_peek(reader, 0) == '.';
    Branches atom = read_atom(reader);
    Repeat repeat = read_repeat(reader);

    for (int i = 0; i < repeat.least && !reader->gave_up; i++)
        branches = concatenate(reader, branches, atom);
    if (repeat.most == repeat.least)
        return branches;

    if (repeat.most == repeat.least + 1) {
        ARRAY_PUSH(reader->arena, &atom, (Branch){0});
        return concatenate(reader, branches, atom);
    }
    bool is_any_run = is_dot && repeat.most == UNBOUNDED;
    return concatenate(reader, branches,
                       is_any_run ? any_run(reader->arena) : anything_instead(reader));
}

static bool ends_branch(uint32 character)
{
    return character == 0 || character == '|' || character == ')';
}

static Branches read_alternatives(GbRegexReader *reader)
{
    check_stack_depth();

    Branches all = {0};
    do {
        Branches branches = only(reader->arena, (Branch){0});
        while (!reader->gave_up && !ends_branch(regex_peek(reader, 0)))
            branches = append_piece(reader, branches);

        for (size_t i = 0; i < branches.count; i++)
            ARRAY_PUSH(reader->arena, &all, branches.items[i]);
    } while (!reader->gave_up && regex_take(reader, "|"));

    return all.count > MAX_ALTERNATIVES ? anything_instead(reader) : all;
}

/* In Turkish, regular expressions and lower() can disagree on the letter I. */
static bool has_plain_case(Oid collation)
{
    return collation_suits(collation, GB_COLLATE_CASE) &&
           case_change(collation, GB_CASE_LOWER, 'I') == 'i';
}

bool regex_parse(GbArena *arena, GbBytes source, Oid collation, bool ignores_case, GbRegex *regex)
{
    GbRegexReader reader = {
        .arena = arena,
        .source = characters_of(arena, source),
        .collation = collation,
        .is_exact = true,
    };
    reader.ignores_case = regex_take(&reader, "(?i)") || ignores_case;
    if (regex_take(&reader, "***") || (reader.ignores_case && !has_plain_case(collation)))
        return false;

    Branches branches = read_alternatives(&reader);
    *regex = (GbRegex){.is_exact = reader.is_exact};
    for (size_t i = 0; i < branches.count; i++) {
        GbPattern pattern = {0};
        if (!branches.items[i].at_start)
            pattern_add_any_run(arena, &pattern);
        append_items(arena, &pattern, branches.items[i].items);
        if (!branches.items[i].at_end)
            pattern_add_any_run(arena, &pattern);
        ARRAY_PUSH(arena, &regex->alternatives, pattern);
    }
    return !reader.gave_up && reader.position == reader.source.count;
}
