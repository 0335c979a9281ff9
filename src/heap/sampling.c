#include "heap/sampling.h"

#include "base/hash.h"

SampleListener sample_listener;
uint32_t sampling_interval;

void sampling_set_listener(SampleListener listener) {
    sample_listener = listener;
    FOR_EACH_THREAD(thread) {
        thread->tlab_end = listener ? thread->tlab_top : thread->tlab_limit;
        thread->sample_interval = 0;
    }
}

static uint64_t point_after(const Thread *thread, uint64_t position) {
    uint64_t random = hash_integer(hash_combine(hash_pointer(thread), position));
    return position + 1 + random % (2 * (uint64_t)thread->sample_interval);
}

static void sample(Thread *thread, const Class *class, Object *object, size_t size) {
    uint64_t position = thread->allocated_bytes + (uint64_t)(thread->tlab_top - thread->tlab_start);
    uint32_t interval = LOAD_RELAXED(&sampling_interval);
    if (thread->sample_interval != interval) {
        thread->sample_interval = interval;
        thread->sample_point = point_after(thread, position - size);
    }
    size_t weight = 0;
    for (; thread->sample_point < position; weight += interval)
        thread->sample_point = point_after(thread, thread->sample_point);
    if (weight) sample_listener(thread, class, object, size, weight);

    if (thread->sample_point - position < (uint64_t)(thread->tlab_limit - thread->tlab_top))
        thread->tlab_end = thread->tlab_top + align_down(thread->sample_point - position, OBJECT_ALIGNMENT);
}

Object *sampling_allocate(Thread *thread, const Class *class, size_t size,
                          Object *(*allocate)(Thread *thread, const Class *class, size_t size)) {
    thread->tlab_end = thread->tlab_limit;
    Object *object = heap_try_allocate(thread, size);
    if (!object) object = allocate(thread, class, size);
    if (object && sample_listener) sample(thread, class, object, size);
    return object;
}
