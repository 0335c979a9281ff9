#include "service/watch/journeys.h"

#include "base/json.h"
#include "runtime/uptime.h"
#include "service/views/object_view.h"

enum { MOST_UNDER_WAY = 48, EXAMPLES_OF_A_FATE = 2, MOST_STOPS = 24 };

typedef enum { FATE_OPEN, FATE_DIED_IN_EDEN, FATE_DIED_AS_SURVIVOR, FATE_REACHED_OLD, FATE_COUNT } Fate;

static const char fate_names[][12] = {"open", "eden", "survivor", "old"};

typedef struct {
    int64_t time, collection;  // The collection that brought it here, or -1.
    const char *space;         // NULL once it has been freed.
    const void *address;
    uint32_t age;
} Stop;

typedef struct {
    uint32_t number;
    Fate fate;
    Object **root;  // NULL once it has been freed.
    size_t size;
    VECTOR(Stop) stops;
} Journey;

static RootSet roots;
static bool are_roots_known;
static VECTOR(Journey) journeys;
static uint32_t begun_count, fate_counts[FATE_COUNT];

static Stop stop_of(const Object *object, int64_t collection) {
    if (!object) return (Stop){.time = uptime_nanoseconds(), .collection = collection};
    return (Stop){uptime_nanoseconds(), collection, object_space_name(object), object, object_age(object)};
}

void journey_begin(Object *object, size_t size) {
    if (fate_counts[FATE_OPEN] == MOST_UNDER_WAY) return;
    if (!are_roots_known) heap_add_weak_roots(&roots);
    are_roots_known = true;
    fate_counts[FATE_OPEN]++;
    VECTOR_PUSH(&journeys, (Journey){++begun_count, FATE_OPEN, root_new(&roots, object), .size = size});
    VECTOR_PUSH(&VECTOR_LAST(&journeys).stops, stop_of(object, -1));
}

static void release_root(Journey *journey) {
    if (journey->root) root_release(journey->root);
    journey->root = NULL;
}

static void end_journey(Journey *journey) {
    release_root(journey);
    VECTOR_FREE(&journey->stops);
}

static Fate fate_between(const Stop *last, const Stop *next) {
    const char *space = next->space ? next->space : last->space;
    if (!strcmp(space, "old")) return FATE_REACHED_OLD;
    return next->space ? FATE_OPEN : !strcmp(space, "eden") ? FATE_DIED_IN_EDEN : FATE_DIED_AS_SURVIVOR;
}

// Returns whether the journey is still of interest.
static bool advance(Journey *journey, uint32_t collection) {
    Stop last = VECTOR_LAST(&journey->stops), next = stop_of(*journey->root, collection);
    if (next.address != last.address || next.space != last.space) {
        journey->stops.count = MINIMUM(journey->stops.count, MOST_STOPS - 1);
        VECTOR_PUSH(&journey->stops, next);
    }
    if (!next.space) release_root(journey);
    if (journey->fate != FATE_OPEN || (journey->fate = fate_between(&last, &next)) == FATE_OPEN) return true;
    fate_counts[FATE_OPEN]--;
    return ++fate_counts[journey->fate] <= EXAMPLES_OF_A_FATE;
}

void journeys_advance(const Pause *pause) {
    uint32_t kept = 0;
    VECTOR_FOR_EACH(&journeys, journey) {
        if (!journey->root || advance(journey, pause->number))
            journeys.items[kept++] = *journey;
        else
            end_journey(journey);
    }
    journeys.count = kept;
}

void journeys_forget(void) {
    VECTOR_FOR_EACH(&journeys, journey) end_journey(journey);
    VECTOR_FREE(&journeys);
    begun_count = 0;
    memset(fate_counts, 0, sizeof fate_counts);
}

static void add_journey(Text *json, const Journey *journey) {
    json_begin(json, NULL, '{');
    json_add_integer(json, "number", journey->number);
    json_add_string(json, "fate", fate_names[journey->fate]);
    json_add_integer(json, "size", (int64_t)journey->size);
    json_begin(json, "stops", '[');
    VECTOR_FOR_EACH(&journey->stops, stop) {
        json_begin(json, NULL, '{');
        json_add_integer(json, "time", stop->time);
        json_add_integer(json, "collection", stop->collection);
        json_add_string(json, "space", stop->space ? stop->space : "freed");
        json_add_format(json, "address", "%p", stop->address);
        json_add_integer(json, "age", stop->age);
        json_end(json, '}');
    }
    json_end(json, ']');
    json_end(json, '}');
}

void add_journeys(Text *json) {
    json_begin(json, "fates", '{');
    for (Fate fate = 0; fate < FATE_COUNT; fate++) json_add_integer(json, fate_names[fate], fate_counts[fate]);
    json_end(json, '}');
    json_begin(json, "journeys", '[');
    VECTOR_FOR_EACH(&journeys, journey) add_journey(json, journey);
    json_end(json, ']');
}
