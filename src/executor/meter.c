#include "executor/meter.h"

#include "common/clock.h"
#include "common/quantity.h"

GbMeter *meter_create(GbArena *arena)
{
    static _Atomic uint64_t last_serial;
    GbMeter *meter = ARENA_NEW(arena, GbMeter);
    meter->serial = ++last_serial;
    return meter;
}

void meter_tick(GbMeter *meter)
{
    static _Thread_local uint64_t last_serial;
    static _Thread_local int64_t last_time;

    int64_t time = clock_thread_cpu();
    if (last_serial == meter->serial)
        meter->cpu_time += (uint64_t)(time - last_time);
    last_serial = meter->serial;
    last_time = time;
}

bool meter_check_bytes(const GbMeter *meter, const GbTask *task, uint64_t sealed_bytes,
                       GbError *error)
{
    if (task->max_bytes == 0 ||
        task->spent_bytes + sealed_bytes + meter->hot_bytes <= task->max_bytes)
        return true;

    GbArena *arena = arena_create();
    error_fill(error, GB_ERROR_QUOTA, "the query has reached the tenant's quota query_bytes, of %s",
               quantity_format_size(arena, task->max_bytes));
    arena_destroy(arena);
    return error_hint(error, "Narrow it by event_time, or ask for fewer columns.");
}
