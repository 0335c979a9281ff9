// description.c: what the generations show to tools, the verifier and the log.
#include "base/log.h"
#include "heap/card_table.h"
#include "heap/generational/generational.h"
#include "heap/generational/generations.h"
#include "heap/generational/sizing.h"
#include "heap/verify.h"

static Usage space_usage(const Space *space) {
    return (Usage){space_used(space), space_capacity(space), space_max_size(space)};
}

// Without the survivor space that is nearly always empty.
static Usage young_usage(const HeapUsage *usage) {
    return (Usage){.used = usage->eden.used + usage->from.used + usage->to.used,
                   .capacity = usage->eden.capacity + usage->from.capacity + usage->to.used};
}

HeapUsage generational_usage(void) {
    HeapUsage usage = {
        .eden = space_usage(eden_space()),
        .from = space_usage(generations.from),
        .to = space_usage(generations.to),
        .old = space_usage(old_space()),
        .eden_limit = space_working_size(eden_space()),
        .from_index = generations.from != &generations.spaces[SPACE_SURVIVOR_0],
    };
    Usage young = young_usage(&usage);
    size_t used = young.used + usage.old.used, maximum = sizing_max_capacity();
    usage.whole = (Usage){used, MINIMUM(young.capacity + usage.old.capacity, MAXIMUM(maximum, used)), maximum};
    usage.available = sizing_available();
    usage.old.maximum = generations.old_reservation;
    return usage;
}

bool generational_is_young(const Object *object) { return is_young(object); }

void generational_for_each_object(ObjectVisitor visit, void *context) {
    FOR_EACH_SPACE(space) { SPACE_FOR_EACH_OBJECT(space, object) visit(object, context); }
}

const char *generational_check_object(Object *object) {
    return is_young(object) ? NULL : verify_start_table(old_space(), object);
}

const char *generational_check_slot(const void *slot, const Object *target) {
    return is_young(target) && !is_young(slot) && !card_is_dirty(slot) ? "is young, on a clean card" : NULL;
}

#define CHANGE "%zuK(%zuK)->%zuK(%zuK)"
#define CHANGE_OF(before, after) (before).used / KB, (before).capacity / KB, (after).used / KB, (after).capacity / KB

void generational_log_spaces(const Pause *pause, const HeapUsage *after) {
    const HeapUsage *before = &pause->before;
    log_line(LOG_GC_HEAP, "GC(%u) %s: " CHANGE " Eden: " CHANGE " From: " CHANGE, pause->number,
             generational_style->young_name, CHANGE_OF(young_usage(before), young_usage(after)),
             CHANGE_OF(before->eden, after->eden), CHANGE_OF(before->from, after->from));
    log_line(LOG_GC_HEAP, "GC(%u) %s: " CHANGE, pause->number, generational_style->old_name,
             CHANGE_OF(before->old, after->old));
}

static void describe_generation(Text *text, const char *title, Usage usage) {
    text_printf(text, " %-20s total %zuK, used %zuK\n", title, usage.capacity / KB, usage.used / KB);
}

static void describe_space(Text *text, const char *name, const Space *space) {
    size_t capacity = space_capacity(space);
    text_printf(text, "  %s space %zuK, %3zu%% used [%#018zx, %#018zx, %#018zx)\n", name, capacity / KB,
                space_used(space) * 100 / capacity, (uintptr_t)space->start, (uintptr_t)space->top,
                (uintptr_t)space->start + capacity);
}

void generational_describe(Text *text) {
    HeapUsage usage = generational_usage();
    describe_generation(text, generational_style->young_title, young_usage(&usage));
    describe_space(text, "eden", eden_space());
    describe_space(text, "from", generations.from);
    describe_space(text, "to  ", generations.to);
    describe_generation(text, generational_style->old_title, usage.old);
    describe_space(text, " the", old_space());
}
