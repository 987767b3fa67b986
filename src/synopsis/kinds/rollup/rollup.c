#include "synopsis/kinds/rollup/rollup.h"

#include "synopsis/kind.h"
#include "synopsis/kinds/rollup/rewrite.h"

void rollup_encode(GbBuffer *section, const GbStoredRollup *stored)
{
    const GbRollup *rollup = &stored->rollup;
    buffer_put_sized(section, rollup->name);
    buffer_put_varint(section, (uint64_t)rollup->grain);

    buffer_put_varint(section, rollup->dimensions.count);
    for (size_t i = 0; i < rollup->dimensions.count; i++)
        buffer_put_sized(section, rollup->dimensions.items[i]);

    buffer_put_varint(section, rollup->measures.count);
    for (size_t i = 0; i < rollup->measures.count; i++) {
        buffer_put_sized(section, rollup->measures.items[i].path);
        buffer_put_u8(section, rollup->measures.items[i].reading == GB_READ_DOUBLE);
    }

    buffer_put_varint(section, stored->cell_count);
    extent_encode(section, stored->cells);
}

static GbStoredRollup decode(GbArena *arena, GbCursor *section, const GbSummary *summary)
{
    GbStoredRollup stored = {0};
    GbRollup *rollup = &stored.rollup;
    rollup->name = cursor_sized(section);
    rollup->grain = (int64_t)cursor_below(section, INT64_MAX);

    for (size_t left = cursor_below(section, GB_MAX_ROLLUP_FIELDS + 1); left > 0; left--)
        ARRAY_PUSH(arena, &rollup->dimensions, cursor_sized(section));

    for (size_t left = cursor_below(section, GB_MAX_ROLLUP_FIELDS + 1); left > 0; left--) {
        GbField measure = {.path = cursor_sized(section)};
        measure.reading = cursor_u8(section) ? GB_READ_DOUBLE : GB_READ_BIGINT;
        ARRAY_PUSH(arena, &rollup->measures, measure);
    }

    stored.cell_count = cursor_below(section, summary->segment->row_count + 1);
    stored.cells = extent_decode(section);
    stored.cells.offset += summary->base;
    return stored;
}

bool rollup_choose(GbArena *arena, const GbSegmentRef *segment, const GbQuery *query,
                   GbStoredRollup *chosen)
{
    GbSummary summary;
    summary_open(segment, bytes_of(GB_PATH_ROLLUPS), &summary);

    bool found = false;
    GbCursor section = summary_section(&summary, GB_KIND_ROLLUP);
    while (section.left > 0) {
        GbStoredRollup stored = decode(arena, &section, &summary);
        bool is_smaller = !found || stored.cells.length < chosen->cells.length;
        if (!section.failed && is_smaller && rollup_serves(arena, &stored.rollup, query)) {
            *chosen = stored;
            found = true;
        }
    }
    return found;
}
