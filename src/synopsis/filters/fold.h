/*
 * Folding letter case for n-grams. Stored filters depend on it, so it may never change.
 *
 * It need not agree with Unicode or PostgreSQL: a pattern's character is used only if all its
 * alternatives fold alike, so a letter that is missing here costs pruning and never an answer.
 */
#pragma once

#include "common/buffer.h"

uint32_t fold_character(uint32_t character);

/* Both append UTF-8. */
void fold_append_character(GbBuffer *out, uint32_t character);
void fold_append_text(GbBuffer *out, GbBytes text);
