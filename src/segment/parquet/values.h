/* Values written out in full, in any encoding but a dictionary's. */
#pragma once

#include "common/buffer.h"
#include "common/cursor.h"
#include "segment/parquet/format.h"

/* The encoding must suit the type. What comes before the values goes to `head`, which may be `out`.
 */
void parquet_values_encode(GbBuffer *head, GbBuffer *out, GbParquetValues values,
                           GbParquetEncoding encoding);

/* Fills `values`, whose texts then borrow from the cursor. */
void parquet_values_decode(GbArena *arena, GbCursor *cursor, GbParquetValues values,
                           GbParquetEncoding encoding);

/* The bytes of the values themselves, without lengths. */
size_t parquet_values_size(GbParquetValues values);
