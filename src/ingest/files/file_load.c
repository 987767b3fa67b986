#include "ingest/files/file_load.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES (4 * GB_MIB)

typedef struct {
    GbFileLoad *load;
    const char *name;
} Reading;

GbFileLoad *file_load_create(GbArena *arena, const GbFileSettings *settings,
                             GbFileObserver observer)
{
    GbFileLoad *load = ARENA_NEW(arena, GbFileLoad);
    *load = (GbFileLoad){
        .arena = arena,
        .settings = settings,
        .observer = observer,
        .writer = {.target = &settings->target,
                   .encoding = settings->hints.encoding,
                   .warnings.arena = arena},
    };
    return load;
}

const char *file_load_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static void note(const GbFileLoad *load, const char *name, const char *text)
{
    load->observer.note(load->observer.context, name, text);
}

static bool take_chunk(void *context, const GbLoadedChunk *chunk, GbError *error)
{
    const Reading *reading = context;
    reading->load->is_under_way = true;
    return file_writer_commit(&reading->load->writer, chunk, error);
}

static void observe_chunk(void *context, const GbLoadSummary *chunk, double fraction)
{
    const Reading *reading = context;
    const GbFileObserver *observer = &reading->load->observer;
    observer->advance(observer->context, reading->name, chunk, fraction);
}

static GbBookmark bookmark_of(const GbFileLoad *load)
{
    return (GbBookmark){load->writer.position.length, load->writer.position.hash};
}

static GbInputFile input_file(const GbFileLoad *load, GbArena *arena, GbSource *source)
{
    return (GbInputFile){
        .arena = arena,
        .hints = &load->settings->hints,
        .source = source,
        .options.parsing = load->settings->parsing,
        .options.wrapping = load->settings->wrapping,
        .options.chunk_bytes = CHUNK_BYTES,
        .options.growth_limit = SIZE_MAX,
    };
}

bool file_load_resume(GbFileLoad *load, const char *path, GbError *error)
{
    if (!file_writer_resume(&load->writer, load->arena, path, error))
        return false;
    if (load->settings->starts_over)
        file_load_rewind(load);
    load->is_under_way = load->writer.position.length > 0;
    return true;
}

static bool match_as(const GbFileLoad *load, int descriptor, const char *encoding,
                     GbBookmarkMatch *match, GbError *error)
{
    GbFileHints hints = load->settings->hints;
    hints.encoding = encoding;

    GbArena *arena = arena_create();
    GbInputFile file = input_file(load, arena, source_from_descriptor(arena, descriptor));
    file.hints = &hints;
    bool was_read = input_file_decode(&file, descriptor, error) &&
                    bookmark_match(bookmark_of(load), file.source, match, error);
    input_file_close(&file);
    arena_destroy(arena);

    return was_read &&
           (lseek(descriptor, 0, SEEK_SET) == 0 || error_from_errno(error, "cannot seek"));
}

static const char *encoding_name(const char *encoding)
{
    return encoding ? encoding : "UTF-8";
}

bool file_load_match(GbFileLoad *load, int descriptor, GbBookmarkMatch *match, GbError *error)
{
    *match = GB_TEXT_GOES_ON;
    if (load->writer.position.length == 0)
        return true;

    const char *encoding = encoding_name(load->writer.encoding);
    const char *earlier = encoding_name(load->writer.position.encoding);
    if (!match_as(load, descriptor, encoding, match, error))
        return false;
    if (*match != GB_TEXT_DIFFERS || strcmp(encoding, earlier) == 0)
        return true;

    /* The bookmark is of decoded text, so the same bytes may only seem to have changed. */
    if (!match_as(load, descriptor, earlier, match, error))
        return false;
    if (*match == GB_TEXT_DIFFERS)
        return true;

    error_set(error, GB_ERROR_CONFLICT, "it was loaded as %s, and reads differently as %s", earlier,
              encoding);
    return error_hint(error,
                      "To correct its events, DELETE them and load it with --again. To keep "
                      "them and go on, use --encoding %s.",
                      earlier);
}

void file_load_rewind(GbFileLoad *load)
{
    load->writer.position.length = 0;
}

bool file_load_source(GbFileLoad *load, const char *name, GbSource *source, int descriptor,
                      GbError *error)
{
    GbArena *arena = arena_create();
    Reading reading = {load, name};
    GbInputFile file = input_file(load, arena, source);
    file.name = name;
    file.options.marker = load->writer.path ? bookmarker_create(arena) : NULL;
    file.options.loaded_length = load->writer.position.length;
    file.options.guesses_time_field = true;
    file.options.needs_time_field = !load->is_under_way;
    file.options.take = take_chunk;
    file.options.observe = observe_chunk;
    file.options.context = &reading;

    bool was_loaded =
        input_file_decode(&file, descriptor, error) && input_file_choose_format(&file, error);
    for (size_t i = 0; i < file.notes.count; i++)
        note(load, name, file.notes.items[i]);

    load->writer.columns = file.table ? csv_expected_columns(arena, file.table) : file.columns;

    GbLoadSummary summary = {.arena = arena_create()};
    was_loaded = was_loaded && load_source(file.source, &file.options, &summary, error);
    input_file_close(&file);
    arena_destroy(summary.arena);
    arena_destroy(arena);
    return was_loaded;
}

static bool is_regular(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_load_descriptor(GbFileLoad *load, const char *name, int descriptor, GbError *error)
{
    GbArena *arena = arena_create();
    bool is_whole_file = is_regular(descriptor) && lseek(descriptor, 0, SEEK_CUR) == 0;
    bool was_loaded = file_load_source(load, name, source_from_descriptor(arena, descriptor),
                                       is_whole_file ? descriptor : -1, error);
    arena_destroy(arena);
    return was_loaded;
}

static bool load_rest(GbFileLoad *load, const char *path, int descriptor, GbError *error)
{
    GbBookmarkMatch match = GB_TEXT_GOES_ON;
    if (!file_load_resume(load, path, error) || !file_load_match(load, descriptor, &match, error))
        return false;

    if (match == GB_TEXT_ENDS_THERE) {
        note(load, path, "all of it was loaded before; --again stores it once more");
        return true;
    }

    if (match == GB_TEXT_DIFFERS) {
        note(load, path, "it has changed since it was loaded, so all of it is loaded anew");
        load->is_under_way = false;
        file_load_rewind(load);
    } else if (load->writer.position.length > 0) {
        note(load, path, "going on from where the last load ended; --again starts over");
    }
    return file_load_descriptor(load, path, descriptor, error);
}

bool file_load_path(GbFileLoad *load, const char *path, GbError *error)
{
    const char *name = file_load_name(path);
    if (strcmp(path, "-") == 0)
        return file_load_descriptor(load, name, STDIN_FILENO, error) ||
               error_context(error, "%s", name);

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(error, "cannot open %s", path);

    bool was_loaded = is_regular(descriptor) ? load_rest(load, path, descriptor, error)
                                             : file_load_descriptor(load, path, descriptor, error);
    close(descriptor);
    return was_loaded || error_context(error, "%s", path);
}
