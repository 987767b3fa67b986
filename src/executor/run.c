#include "executor/run.h"

#include "common/failpoint.h"
#include "common/parallel.h"
#include "common/priority.h"
#include "executor/hot.h"
#include "executor/scan/rolled.h"
#include "executor/locate.h"

typedef struct {
    const GbJob *job;
    GbEngineSession *engine;
    GbScan *scan;
    GbOutput *output;
} Stream;

static void stream_rows(void *context, size_t index, size_t lane)
{
    (void)index;
    (void)lane;
    const Stream *stream = context;
    GbScanReader *reader = scan_reader_create(stream->scan);
    GbArena *scratch = arena_create();

    GbChunk chunk;
    while (scan_read(reader, &chunk)) {
        GbError error;
        arena_reset(scratch);
        if (!output_write(stream->output, scratch, chunk, scan_reader_origin(reader), &error))
            scan_fail(stream->scan, &error);
    }

    arena_destroy(scratch);
    scan_reader_destroy(reader);
}

/* A scan finds nothing wanting but the objects of its segments, which the message names. */
static bool name_the_way_out(GbError *error)
{
    if (!error_means_absent(error))
        return false;

    error->kind = GB_ERROR_CORRUPT;
    return error_hint(error,
                      "Run `gobble verify`. Put the object back from a backup, or give up its "
                      "events with SELECT gobble.set_aside('OBJECT').");
}

static bool run_stream(void *context, GbError *error)
{
    Stream *stream = context;
    const GbJob *job = stream->job;
    bool succeeded = true;

    meter_tick(job->meter);
    if (job->plan->uses_duckdb)
        succeeded = engine_run(stream->engine, job, stream->scan, stream->output, error);
    else
        parallel_for(scan_threads(stream->scan), stream_rows, stream);
    meter_tick(job->meter);
    return succeeded;
}

static bool run_plan(GbJob *job, GbEngineSession *engine, GbChannel *channel, GbTaskStats *stats,
                     GbError *error)
{
    GbScan *scan = scan_open(job, error);
    if (!scan)
        return false;

    job->is_declined = job->task->most_rows > 0 && scan_rows_ahead(scan) > job->task->most_rows;
    Stream stream = {job, engine, scan, output_create(job->arena, job->plan, scan, channel)};
    if (!job->is_declined && !priority_run(scan_is_long(scan), run_stream, &stream, error))
        scan_fail(scan, error);

    bool succeeded = scan_succeeded(scan, error);
    *stats = scan_stats(scan);
    scan_close(scan);
    return succeeded;
}

static bool run_merge(GbJob *job, GbEngineSession *engine, GbChannel *channel, GbTaskStats *stats,
                      GbError *error)
{
    job->partials = ARENA_NEW(job->arena, GbPartials);
    *job->partials = (GbPartials){.split = split_plan(job->arena, job->plan), .channel = channel};
    if (!partials_request(job->partials, job->arena, error))
        return false;

    bool succeeded =
        failpoint("worker.merge", error) && run_plan(job, engine, channel, stats, error);
    partials_skip_rest(job->partials);
    return succeeded;
}

/* From here on it is an ordinary task, of the partial query. */
static bool take_part(GbJob *job, GbError *error)
{
    GbTask *part = ARENA_NEW(job->arena, GbTask);
    *part = *job->task;
    part->query = split_plan(job->arena, job->plan).partial;

    job->task = part;
    job->plan = plan_query(job->arena, &part->query, rollups_may_serve(job), error);
    return job->plan != NULL;
}

bool run_job(GbJob *job, GbEngineSession *engine, GbChannel *channel, GbTaskStats *stats,
             GbError *error)
{
    GbTaskStage stage = job->task->stage;
    bool for_rollups = stage == GB_STAGE_WHOLE && rollups_may_serve(job);
    job->plan = plan_query(job->arena, &job->task->query, for_rollups, error);
    if (!job->plan || (stage == GB_STAGE_PART && !take_part(job, error)))
        return false;
    if (stage == GB_STAGE_MERGE)
        return run_merge(job, engine, channel, stats, error);
    if (job->task->query.locating.is_wanted)
        return locate_run(job, channel, stats, error) || name_the_way_out(error);

    bool succeeded = hot_gather(job, channel, error) && failpoint("worker.task", error) &&
                     (run_plan(job, engine, channel, stats, error) || name_the_way_out(error)) &&
                     failpoint("worker.scanned", error);
    hot_release(job);
    return succeeded;
}
