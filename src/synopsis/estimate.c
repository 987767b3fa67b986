/* The estimates of summary.h. Unlike verdicts they may be wrong. */
#include <math.h>

#include "event/path.h"
#include "synopsis/kinds/dictionary.h"

/* Guesses where the summaries say nothing, after PostgreSQL's own. */
#define SEARCH_SHARE 0.005
#define UNKNOWN_SHARE (1.0 / 3)
#define SPARSE_PRESENT_SHARE 0.02

/* The shares of rows for which an expression is true and false. For the rest it is NULL. */
typedef struct {
    double yes;
    double no;
} Shares;

static void add_share(Shares *shares, GbTruths truths, double weight, double true_share)
{
    if (!(truths & (GB_TRUE | GB_FALSE)))
        return;

    double yes = true_share;
    if (!(truths & GB_TRUE))
        yes = 0;
    else if (truths == GB_TRUE)
        yes = 1;
    shares->yes += weight * yes;
    shares->no += weight * (1 - yes);
}

static double guess_true_share(const GbSegmentRef *segment, const GbExpr *atom)
{
    GbSearch search;
    GbThreshold threshold;

    if (bytes_equal(atom_field(atom)->path, bytes_of(GB_PATH_EVENT_TIME)) &&
        atom_as_threshold(atom, &threshold)) {
        double span = (double)segment->max_time - (double)segment->min_time + 1;
        double below = fmin(fmax((threshold.limit - (double)segment->min_time) / span, 0), 1);
        return threshold.is_upper ? below : 1 - below;
    }
    if (atom->op == GB_OP_FIELD || atom->op == GB_OP_IS_NULL)
        return atom->op == GB_OP_FIELD;
    if (!atom_as_search(atom, &search))
        return atom->op == GB_OP_MATCH ? SEARCH_SHARE : UNKNOWN_SHARE;

    double hits = fmin(SEARCH_SHARE * (double)search.count, UNKNOWN_SHARE);
    return search.hit == GB_TRUE ? hits : 1 - hits;
}

static double estimate_true_share(GbArena *arena, const GbSummary *summary, const GbExpr *atom)
{
    for (GbKindNumber kind = 0; kind < GB_KIND_COUNT; kind++) {
        double share = 0;
        if (summary_has(summary, kind) && synopsis_kinds[kind]->estimate &&
            synopsis_kinds[kind]->estimate(arena, summary, atom, &share))
            return share;
    }
    return guess_true_share(summary->segment, atom);
}

static Shares atom_shares(GbArena *arena, const GbSegmentRef *segment, const GbExpr *atom)
{
    const GbField *field = atom_field(atom);
    double rows = (double)segment->row_count;
    GbSummary summary;
    summary_open(segment, field->path, &summary);

    GbTruthCounts counts;
    if (dictionary_count(arena, &summary, atom, &counts))
        return (Shares){(double)counts.rows[GB_TRUE] / rows, (double)counts.rows[GB_FALSE] / rows};

    Shares shares = {0};
    double true_share = estimate_true_share(arena, &summary, atom);
    if (summary_has(&summary, GB_KIND_RANGES)) {
        GbCursor section = summary_section(&summary, GB_KIND_RANGES);
        GbBounds bounds = bounds_decode(&section);
        for (GbValueClass class = 0; class < GB_CLASS_COUNT; class++) {
            if (bounds.counts[class] > 0) {
                add_share(&shares, bounds_class_truths(arena, &bounds, class, atom),
                          (double)bounds.counts[class] / rows, true_share);
            }
        }
        return shares;
    }

    double present = summary_has(&summary, GB_KIND_SPARSE) ? SPARSE_PRESENT_SHARE : 1;
    GbDatum absent = value_read(arena, (GbValue){0}, field->reading);
    add_share(&shares, atom_test(atom, absent), 1 - present, 0);
    add_share(&shares, summary_judge(arena, &summary, atom, NULL), present, true_share);
    return shares;
}

static Shares expr_shares(GbArena *arena, const GbSegmentRef *segment, const GbExpr *expr);

/* Whether two operands of an AND limit one field from opposite sides. */
static bool form_a_range(const GbExpr *a, const GbExpr *b)
{
    GbThreshold first;
    GbThreshold second;
    return atom_field(a) && atom_field(b) && fields_equal(*atom_field(a), *atom_field(b)) &&
           atom_as_threshold(a, &first) && atom_as_threshold(b, &second) &&
           first.is_upper != second.is_upper;
}

/* Takes operands to be independent, but for the two ends of a range side by side. */
static Shares and_shares(GbArena *arena, const GbSegmentRef *segment, const GbExpr *expr)
{
    double all_true = 1;
    double none_false = 1;
    for (size_t i = 0; i < expr->operand_count; i++) {
        Shares part = expr_shares(arena, segment, expr->operands[i]);
        if (i + 1 < expr->operand_count && form_a_range(expr->operands[i], expr->operands[i + 1])) {
            double cut = fmin(expr_shares(arena, segment, expr->operands[++i]).no, part.yes);
            part = (Shares){part.yes - cut, part.no + cut};
        }
        all_true *= part.yes;
        none_false *= 1 - part.no;
    }
    return (Shares){all_true, 1 - none_false};
}

static Shares or_shares(GbArena *arena, const GbSegmentRef *segment, const GbExpr *expr)
{
    double none_true = 1;
    double all_false = 1;
    for (size_t i = 0; i < expr->operand_count; i++) {
        Shares part = expr_shares(arena, segment, expr->operands[i]);
        none_true *= 1 - part.yes;
        all_false *= part.no;
    }
    return (Shares){1 - none_true, all_false};
}

static Shares expr_shares(GbArena *arena, const GbSegmentRef *segment, const GbExpr *expr)
{
    if (atom_field(expr))
        return atom_shares(arena, segment, expr);

    switch (expr->op) {
    case GB_OP_AND:
        return and_shares(arena, segment, expr);
    case GB_OP_OR:
        return or_shares(arena, segment, expr);
    case GB_OP_NOT: {
        Shares operand = expr_shares(arena, segment, expr->operands[0]);
        return (Shares){operand.no, operand.yes};
    }
    case GB_OP_IS_TRUE: {
        Shares operand = expr_shares(arena, segment, expr->operands[0]);
        return (Shares){operand.yes, 1 - operand.yes};
    }
    case GB_OP_CONSTANT:
        if (expr->constant.is_null)
            return (Shares){0, 0};
        return expr->constant.integer ? (Shares){1, 0} : (Shares){0, 1};
    default:
        return (Shares){UNKNOWN_SHARE, 1 - UNKNOWN_SHARE};
    }
}

double summary_selectivity(GbArena *arena, const GbSegmentRef *segment, const GbExpr *filter)
{
    return filter ? fmin(fmax(expr_shares(arena, segment, filter).yes, 0), 1) : 1;
}

/* Adds a dictionary's values to the sketch, and their keys to `seen`. */
static bool add_dictionary(GbArena *arena, const GbSummary *summary, GbSketch *sketch,
                           GbInternTable *seen)
{
    GbValueCounts counts;
    if (!dictionary_read(arena, summary, GB_READ_PATH_TEXT, &counts))
        return false;

    for (size_t i = 0; i < counts.count; i++) {
        if (counts.values[i].is_null)
            continue;

        uint64_t key = key_of_value(arena, value_of_text(GB_VALUE_STRING, counts.values[i].text));
        sketch_add(sketch, key);
        intern_add(seen, (GbBytes){(const char *)&key, sizeof(key)});
    }
    return true;
}

double summary_distinct(GbArena *arena, const GbSegmentRef *segments, size_t count, GbField field)
{
    if (reading_type(field.reading) == GB_TYPE_BOOLEAN)
        return 2;

    GbSketch sketch = {0};
    GbInternTable seen = {.arena = arena};
    GbArena *scratch = arena_create();
    bool is_exact = true;
    for (size_t i = 0; i < count; i++) {
        GbSummary summary;
        summary_open(&segments[i], field.path, &summary);
        if (!add_dictionary(scratch, &summary, &sketch, &seen) &&
            sketch_merge(&sketch, summary.sections[GB_KIND_SKETCH]))
            is_exact = false;
        arena_reset(scratch);
    }

    arena_destroy(scratch);
    return is_exact ? (double)seen.strings.count : round(sketch_estimate(&sketch));
}
