#include "segment/parquet/statistics.h"

static GbParquetBounds make_bounds(GbBytes min, GbBytes max)
{
    if (min.length > GB_MAX_BOUND_BYTES || max.length > GB_MAX_BOUND_BYTES)
        return (GbParquetBounds){.is_known = false};

    GbParquetBounds bounds = {
        .is_known = true,
        .min.length = (uint8_t)min.length,
        .max.length = (uint8_t)max.length,
    };
    if (min.length)
        memcpy(bounds.min.bytes, min.data, min.length);
    if (max.length)
        memcpy(bounds.max.bytes, max.data, max.length);
    return bounds;
}

static GbParquetBounds integer_bounds(GbParquetValues values, size_t size)
{
    int64_t min = INT64_MAX;
    int64_t max = INT64_MIN;
    for (size_t i = 0; i < values.count; i++) {
        min = GB_MIN(min, values.numbers[i]);
        max = GB_MAX(max, values.numbers[i]);
    }
    return make_bounds((GbBytes){(char *)&min, size}, (GbBytes){(char *)&max, size});
}

static GbParquetBounds double_bounds(GbParquetValues values)
{
    double min = parquet_double_from_bits(values.numbers[0]);
    double max = min;
    for (size_t i = 1; i < values.count; i++) {
        double real = parquet_double_from_bits(values.numbers[i]);
        min = GB_MIN(min, real);
        max = GB_MAX(max, real);
    }

    /* The format asks for bounds that cover both zeros. */
    if (min == 0)
        min = -0.0;
    if (max == 0)
        max = 0.0;
    return make_bounds((GbBytes){(char *)&min, sizeof(min)}, (GbBytes){(char *)&max, sizeof(max)});
}

/* The first byte settles most comparisons, without a call. */
static inline bool text_is_less(GbBytes a, GbBytes b)
{
    if (a.length && b.length && a.data[0] != b.data[0])
        return (uint8_t)a.data[0] < (uint8_t)b.data[0];
    return bytes_compare(a, b) < 0;
}

static GbParquetBounds text_bounds(GbParquetValues values)
{
    GbBytes min = values.texts[0];
    GbBytes max = min;
    for (size_t i = 1; i < values.count; i++) {
        if (text_is_less(values.texts[i], min))
            min = values.texts[i];
        else if (text_is_less(max, values.texts[i]))
            max = values.texts[i];
    }
    return make_bounds(min, max);
}

GbParquetBounds statistics_bounds(GbParquetValues values)
{
    if (values.count == 0)
        return (GbParquetBounds){.is_known = false};
    if (values.type == GB_PARQUET_BYTE_ARRAY)
        return text_bounds(values);
    if (values.type == GB_PARQUET_DOUBLE)
        return double_bounds(values);
    return integer_bounds(values, values.type == GB_PARQUET_BOOLEAN ? 1 : sizeof(int64_t));
}
