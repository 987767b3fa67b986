#include "executor/meter.h"

#include "common/clock.h"

GbMeter *meter_create(GbArena *arena)
{
    static _Atomic uint64_t last_serial;
    GbMeter *meter = ARENA_NEW(arena, GbMeter);
    meter->serial = ++last_serial;
    meter->started_at = clock_monotonic();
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
    return task_check_bytes(task, sealed_bytes + meter->hot_bytes, error);
}
