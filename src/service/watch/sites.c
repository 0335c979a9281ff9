// sites.c: sampled allocations, by class and by site.
//
// A site is a class, the instruction that allocates it, and the nearest frame of the program's own code. A tally is
// described when it is first met, so it outlasts the unloading of its classes.
#include "base/hash.h"
#include "base/pointer_map.h"
#include "heap/sampling.h"
#include "runtime/uptime.h"
#include "service/watch/journeys.h"
#include "service/watch/places.h"
#include "service/watch/views.h"
#include "thread/frame_iterator.h"

enum { MOST_TALLIES = 16384, SHOWN_TALLIES = 60, SEARCHED_FRAMES = 32 };

// The interval follows the program's rate of allocation, so that the cost of sampling does not.
enum { SAMPLES_A_SECOND = 500, SAMPLES_A_REVIEW = 128, LEAST_INTERVAL = 256, GREATEST_INTERVAL = 256 * MB };

typedef struct {
    uint32_t number;
    char *description;  // JSON
    char *names;        // What a search looks in.
    uint64_t bytes, samples;
    double objects;
} Tally;

static Mutex lock;

static struct {
    PointerMap classes, sites;  // Tallies, by a hash of what they count.
    const Tally *followed;
    uint64_t bytes, samples;
    int64_t start;
    struct {
        int64_t time;
        uint64_t bytes, samples;
    } review;  // The totals when the interval was last reviewed.
} seen;

typedef struct {
    const Method *method;
    int32_t bci;
} Place;

typedef struct {
    const Class *class;
    Place place, caller;  // Either may have no method.
} Origin;

static Origin origin_of(Thread *thread, const Class *class) {
    Origin origin = {.class = class};
    JavaFrame frame = java_frame_top(thread);
    origin.place = (Place){frame.method, frame.bci};
    for (int depth = 0; frame.method && depth < SEARCHED_FRAMES; depth++, java_frame_next(&frame)) {
        if (!is_own_class(frame.method->holder) || method_is_hidden(frame.method)) continue;
        if (depth) origin.caller = (Place){frame.method, frame.bci};
        break;
    }
    return origin;
}

// With the hashes of the names, since metaspace is reused.
static uint64_t hash_place(uint64_t hash, Place place) {
    if (!place.method) return hash;
    hash = hash_combine(hash, (uint64_t)low_address(place.method) << 32 | (uint32_t)place.bci);
    return hash_combine(hash, (uint64_t)place.method->holder->name_hash << 32 | place.method->hash);
}

static char *describe(const Origin *origin) {
    Text json = {0};
    json_begin(&json, NULL, '{');
    json_add_string(&json, "class", source_name(origin->class).text);
    if (origin->place.method) add_place(&json, "place", origin->place.method, origin->place.bci);
    if (origin->caller.method) add_place(&json, "caller", origin->caller.method, origin->caller.bci);
    json_end(&json, '}');
    return text_take(&json);
}

static char *names_in(const Origin *origin) {
    Text names = {0};
    text_append(&names, source_name(origin->class).text);
    const Method *methods[] = {origin->place.method, origin->caller.method};
    for (size_t index = 0; index < COUNT_OF(methods) && methods[index]; index++)
        text_printf(&names, " %s.%s", external_name(methods[index]->holder).text, method_name(methods[index]));
    return text_take(&names);
}

// Returns NULL if the table is full.
static Tally *count_in(PointerMap *tallies, const Origin *origin, size_t size, size_t weight) {
    uint64_t hash = hash_combine(low_address(origin->class), origin->class->name_hash);
    const void *key = (const void *)(hash_place(hash_place(hash, origin->place), origin->caller) | 1);
    Tally *tally = pointer_map_get(tallies, key);
    if (!tally && tallies->count == MOST_TALLIES) return NULL;
    if (!tally) {
        pointer_map_put(tallies, key, tally = checked_malloc(sizeof *tally));
        *tally = (Tally){.number = tallies->count, .description = describe(origin), .names = names_in(origin)};
    }
    tally->bytes += weight;
    tally->objects += (double)weight / (double)size;
    tally->samples++;
    return tally;
}

static void review_interval(void) {
    int64_t now = uptime_nanoseconds();
    double seconds = (double)(now - seen.review.time + 1) / NANOSECONDS_PER_SECOND;
    double wanted = (double)(seen.bytes - seen.review.bytes) / seconds / SAMPLES_A_SECOND;
    double present = sampling_interval;
    if (wanted > 2 * present || wanted < present / 2) {
        wanted = MINIMUM(MAXIMUM(wanted, present / 16), present * 16);
        STORE_RELAXED(&sampling_interval, (uint32_t)MINIMUM(MAXIMUM(wanted, LEAST_INTERVAL), GREATEST_INTERVAL));
    }
    seen.review = (__typeof__(seen.review)){now, seen.bytes, seen.samples};
}

static void take_sample(Thread *thread, const Class *class, Object *object, size_t size, size_t weight) {
    Origin origin = origin_of(thread, class);
    MUTEX_SCOPE(&lock);
    count_in(&seen.classes, &(Origin){.class = class}, size, weight);
    const Tally *site = count_in(&seen.sites, &origin, size, weight);
    if (site && site == seen.followed) journey_begin(object, size);
    seen.bytes += weight;
    if (++seen.samples - seen.review.samples >= SAMPLES_A_REVIEW) review_interval();
}

void sites_start(void) {
    seen.start = seen.review.time = uptime_nanoseconds();
    sampling_interval = 16 * LEAST_INTERVAL;
    sampling_set_listener(take_sample);
}

static void free_tallies(PointerMap *tallies) {
    POINTER_MAP_FOR_EACH(tallies, entry) {
        Tally *tally = entry->value;
        free(tally->description);
        free(tally->names);
        free(tally);
    }
    pointer_map_free(tallies);
}

void sites_stop(void) {
    sampling_set_listener(NULL);
    journeys_forget();
    free_tallies(&seen.classes);
    free_tallies(&seen.sites);
    seen = (__typeof__(seen)){0};
}

static void add_tally(Text *json, const char *key, const Tally *tally) {
    json_begin(json, key, '{');
    json_add_integer(json, "number", tally->number);
    json_add_raw(json, "origin", tally->description);
    json_add_integer(json, "bytes", (int64_t)tally->bytes);
    json_add_integer(json, "objects", (int64_t)(tally->objects + 0.5));
    json_add_integer(json, "samples", (int64_t)tally->samples);
    json_end(json, '}');
}

static int by_falling_bytes(const void *left, const void *right) {
    const Tally *first = *(Tally *const *)left, *second = *(Tally *const *)right;
    return (first->bytes < second->bytes) - (first->bytes > second->bytes);
}

static void add_greatest(Text *json, const char *key, const PointerMap *tallies, const char *words) {
    VECTOR(const Tally *) sorted = {0};
    POINTER_MAP_FOR_EACH(tallies, entry) {
        const Tally *tally = entry->value;
        if (matches_search(tally->names, words)) VECTOR_PUSH(&sorted, tally);
    }
    if (sorted.count) qsort(sorted.items, sorted.count, sizeof *sorted.items, by_falling_bytes);
    json_begin(json, key, '[');
    for (uint32_t index = 0; index < MINIMUM(sorted.count, SHOWN_TALLIES); index++)
        add_tally(json, NULL, sorted.items[index]);
    json_end(json, ']');
    VECTOR_FREE(&sorted);
}

bool view_allocations(Session *session, const char *argument) {
    Text *json = session->output;
    MUTEX_SCOPE(&lock);
    // A program that has calmed down may bring no more samples.
    if (sample_listener && uptime_nanoseconds() - seen.review.time > NANOSECONDS_PER_SECOND / 2) review_interval();
    json_add_integer(json, "nanoseconds", uptime_nanoseconds() - seen.start);
    json_add_integer(json, "bytes", (int64_t)seen.bytes);
    json_add_integer(json, "samples", (int64_t)seen.samples);
    json_add_integer(json, "interval", sampling_interval);
    add_greatest(json, "classes", &seen.classes, argument);
    add_greatest(json, "sites", &seen.sites, argument);
    if (seen.followed) add_tally(json, "followed", seen.followed);
    add_journeys(json);
    return true;
}

bool view_follow(Session *session, const char *argument) {
    unsigned long number = strtoul(argument, NULL, 10);
    MUTEX_SCOPE(&lock);
    POINTER_MAP_FOR_EACH(&seen.sites, entry) {
        if (((Tally *)entry->value)->number != number) continue;
        journeys_forget();
        seen.followed = entry->value;
        return true;
    }
    return session_fail(session, "There is no such site.");
}
