#include "generator/generator.h"

#include <math.h>

#include "common/clock.h"
#include "generator/vocabulary.h"
#include "generator/zipf.h"

#define END_DATE ((GbDate){2026, 12, 25})
#define JITTER (2 * GB_SECOND)
#define LONGEST_DELAY (10 * GB_MINUTE)
#define INCIDENT_LENGTH (30 * GB_MINUTE)
#define DURATION_MU 3.0
#define DURATION_SIGMA 0.8

enum {
    LATE_ONE_IN = 1000,
    INCIDENT_ONE_IN = 50,
    INCIDENT_FAILS_ONE_IN = 5,
    INCIDENT_SLOWDOWN = 9,
    UNUSUAL_STATUS_ONE_IN = 10,
    RARE_MESSAGE_ONE_IN = 200000,
    EVENTS_PER_TRACE = 4,
    TRACE_SPREAD = 16, /* the events among which one trace's lie */
    HOSTS_PER_SERVICE = 25,
    USER_COUNT = 1000000,
    VERSION_COUNT = 10,
    KEYS_PER_SERVICE = 100,
    MOST_KEYS_PER_EVENT = 4,
};

struct GbGenerator {
    uint64_t count;
    int64_t start;
    int64_t span;
    int64_t last_incident; /* in half hours since 1970 */

    /* Separate streams of randomness. */
    uint64_t event_seed;
    uint64_t trace_seed;
    uint64_t incident_seed;
};

/* An event being written. */
typedef struct {
    const GbGenerator *generator;
    GbBuffer *out;
    GbRandom random;
    uint64_t index;
    const char *service;
    uint32_t user;
    unsigned status;
    bool in_incident;
} Event;

#define PICK(event, list) ((list)[random_below(&(event)->random, COUNT_OF(list))])

GbGenerator *generator_create(GbArena *arena, uint64_t count, uint64_t seed, uint64_t days)
{
    int64_t end = date_to_days(END_DATE) * GB_DAY;
    GbGenerator *generator = ARENA_NEW(arena, GbGenerator);
    *generator = (GbGenerator){
        .count = count,
        .start = end - ((int64_t)days * GB_DAY),
        .span = (int64_t)days * GB_DAY,
    };

    GbRandom random = {seed};
    generator->event_seed = random_next(&random);
    generator->trace_seed = random_next(&random);
    generator->incident_seed = random_next(&random);
    generator->last_incident =
        (end / INCIDENT_LENGTH) - 1 - (int64_t)random_below(&random, GB_DAY / INCIDENT_LENGTH);
    return generator;
}

static uint64_t below(Event *event, uint64_t limit)
{
    return random_below(&event->random, limit);
}

static bool one_in(Event *event, uint64_t count)
{
    return below(event, count) == 0;
}

static inline void put(Event *event, const char *text)
{
    buffer_append(event->out, text, strlen(text));
}

/* By hand, as printf would take most of the time. Pads with zeros to `width`. */
static inline void put_digits(Event *event, uint64_t value, unsigned base, size_t width)
{
    char digits[20];
    size_t first = sizeof(digits);
    do {
        digits[--first] = "0123456789abcdef"[value % base];
        value /= base;
    } while (value > 0 || sizeof(digits) - first < width);
    buffer_append(event->out, digits + first, sizeof(digits) - first);
}

static inline void put_number(Event *event, const char *before, uint64_t value, size_t width)
{
    put(event, before);
    put_digits(event, value, 10, width);
}

static void put_hex(Event *event, uint64_t value, size_t width)
{
    put_digits(event, value, 16, width);
}

static int64_t draw_time(Event *event)
{
    const GbGenerator *generator = event->generator;
    int64_t elapsed = (int64_t)((__int128)generator->span * event->index / generator->count);
    elapsed += (int64_t)below(event, JITTER);
    if (one_in(event, LATE_ONE_IN))
        elapsed -= (int64_t)below(event, LONGEST_DELAY);
    return generator->start + GB_MIN(GB_MAX(elapsed, 0), generator->span - 1);
}

static void put_timestamp(Event *event, int64_t time)
{
    GbDate date = date_from_days(time / GB_DAY);
    put_number(event, "{\"timestamp\":\"", (uint64_t)date.year, 4);
    put_number(event, "-", (uint64_t)date.month, 2);
    put_number(event, "-", (uint64_t)date.day, 2);
    put_number(event, "T", (uint64_t)(time % GB_DAY / GB_HOUR), 2);
    put_number(event, ":", (uint64_t)(time % GB_HOUR / GB_MINUTE), 2);
    put_number(event, ":", (uint64_t)(time % GB_MINUTE / GB_SECOND), 2);
    put_number(event, ".", (uint64_t)(time % GB_SECOND), 6);
    put(event, "Z\"");
}

static bool is_in_incident(const GbGenerator *generator, int64_t time)
{
    int64_t half_hour = time / INCIDENT_LENGTH;
    return half_hour == generator->last_incident ||
           hash64_mix(generator->incident_seed + (uint64_t)half_hour) % INCIDENT_ONE_IN == 0;
}

static unsigned draw_status(Event *event)
{
    static const unsigned failures[] = {500, 502, 503};
    static const unsigned unusual[] = {201, 204, 304, 400, 404};

    if (event->in_incident && one_in(event, INCIDENT_FAILS_ONE_IN))
        return PICK(event, failures);
    return one_in(event, UNUSUAL_STATUS_ONE_IN) ? PICK(event, unusual) : 200;
}

static const char *severity_of(unsigned status)
{
    if (status >= 500)
        return "ERROR";
    return status >= 400 ? "WARN" : "INFO";
}

static void put_ids(Event *event)
{
    uint64_t trace = (event->index + below(event, TRACE_SPREAD)) / EVENTS_PER_TRACE;
    GbRandom of_trace = {hash64_mix(event->generator->trace_seed + trace)};
    put(event, ",\"trace_id\":\"");
    put_hex(event, random_next(&of_trace), 16);
    put_hex(event, random_next(&of_trace), 16);

    put(event, "\",\"span_id\":\"");
    put_hex(event, random_next(&event->random), 16);
    put(event, "\"");
}

static void put_duration(Event *event)
{
    /* Box and Muller's way to a normal variable. */
    double radius = sqrt(-2 * log(1 - random_fraction(&event->random)));
    double normal = radius * cos(2 * M_PI * random_fraction(&event->random));
    double duration = exp(DURATION_MU + (DURATION_SIGMA * normal));
    if (event->in_incident)
        duration *= INCIDENT_SLOWDOWN;

    uint64_t hundredths = (uint64_t)llround(duration * 100);
    put_number(event, ",\"duration_ms\":", hundredths / 100, 1);
    put_number(event, ".", hundredths / 10 % 10, 1);
    if (hundredths % 10 != 0)
        put_number(event, "", hundredths % 10, 1);
}

static void put_request(Event *event)
{
    uint32_t endpoint = zipf_draw(&event->random, COUNT_OF(resources) * COUNT_OF(actions));
    put(event, ",\"endpoint\":\"/api/v1/");
    put(event, resources[endpoint % COUNT_OF(resources)]);
    put(event, "/");
    put(event, actions[endpoint / COUNT_OF(resources)]);

    put(event, "\",\"host\":\"");
    put(event, event->service);
    put_number(event, "-", below(event, HOSTS_PER_SERVICE), 2);
    put_number(event, "\",\"user_id\":", event->user, 1);
}

static void put_placeholder(Event *event, char letter)
{
    switch (letter) {
    case 'd':
        put_number(event, "", 1 + below(event, 12), 1);
        break;
    case 'n':
        put_number(event, "", below(event, 100), 1);
        break;
    case 'N':
        put_number(event, "", below(event, 10000), 1);
        break;
    case 'a':
        put_number(event, "10.0.", below(event, 256), 1);
        put_number(event, ".", below(event, 256), 1);
        break;
    case 'j':
        put_hex(event, (uint32_t)random_next(&event->random), 8);
        break;
    case 'o':
        put_number(event, "ORD-", below(event, 100000000), 8);
        break;
    case 'r':
        put(event, PICK(event, resources));
        break;
    default:
        put_number(event, "", event->user, 1);
    }
}

static void put_message(Event *event)
{
    const char *text = messages[zipf_draw(&event->random, COUNT_OF(messages))];
    if (event->status >= 500)
        text = timeout_message;
    if (one_in(event, RARE_MESSAGE_ONE_IN))
        text = rare_message;

    put(event, ",\"message\":\"");
    for (const char *mark = strchr(text, '%'); mark; mark = strchr(text, '%')) {
        buffer_append(event->out, text, (size_t)(mark - text));
        put_placeholder(event, mark[1]);
        text = mark + 2;
    }
    put(event, text);
    put(event, "\"");
}

/* The key's number settles its type. */
static void put_attribute(Event *event, uint32_t key)
{
    put(event, ",\"");
    put(event, event->service);
    put_number(event, "_", key, 1);
    put(event, "\":");

    if (key % 3 == 0) {
        put_number(event, "", below(event, 100), 1);
    } else if (key % 3 == 1) {
        put(event, "\"");
        put(event, PICK(event, resources));
        put_number(event, "-", below(event, 100), 1);
        put(event, "\"");
    } else {
        put(event, one_in(event, 2) ? "true" : "false");
    }
}

static void put_attributes(Event *event)
{
    put(event, ",\"attributes\":{\"region\":\"");
    put(event, PICK(event, regions));
    put_number(event, "\",\"version\":\"1.", event->index * VERSION_COUNT / event->generator->count,
               1);
    put(event, ".0\"");

    bool used[KEYS_PER_SERVICE] = {0};
    for (uint64_t left = below(event, MOST_KEYS_PER_EVENT + 1); left > 0;) {
        uint32_t key = zipf_draw(&event->random, KEYS_PER_SERVICE);
        if (!used[key]) {
            used[key] = true;
            put_attribute(event, key);
            left--;
        }
    }
    put(event, "}");
}

void generator_append(const GbGenerator *generator, uint64_t index, GbBuffer *out)
{
    Event event = {generator, out, {hash64_mix(generator->event_seed + index)}, .index = index};
    int64_t time = draw_time(&event);
    event.in_incident = is_in_incident(generator, time);
    event.service = services[zipf_draw(&event.random, COUNT_OF(services))];
    event.user = 1 + zipf_draw(&event.random, USER_COUNT);
    event.status = draw_status(&event);

    put_timestamp(&event, time);
    put(&event, ",\"service_name\":\"");
    put(&event, event.service);
    put(&event, "\",\"severity\":\"");
    put(&event, severity_of(event.status));
    put_number(&event, "\",\"status_code\":", event.status, 1);
    put_ids(&event);
    put_duration(&event);
    put_request(&event);
    put_message(&event);
    put_attributes(&event);
    put(&event, "}\n");
}
