/* The part of written_time.h that reads by a format. */
#pragma once

#include "event/written_time.h"

size_t time_format_read(GbBytes text, const char *format, GbWrittenTime *time);
