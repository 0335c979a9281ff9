#include "compiler/anticipation.h"

#include "compiler/queue.h"
#include "compiler/warm_up.h"
#include "model/loader.h"

static bool has_begun;
static VECTOR(Class *) classes;  // Guarded by compiler_lock.

void anticipation_begin(void) {
    mutex_lock(&compiler_lock);
    for (Class *class = boot_loader->classes; class; class = class->next_in_loader)
        if (class->method_count) VECTOR_PUSH(&classes, class);
    STORE_RELAXED(&has_begun, true);
    mutex_unlock(&compiler_lock);
    request_anticipation();
}

void anticipate_class(Class *class) {
    if (!LOAD_RELAXED(&has_begun) || !class->method_count) return;
    mutex_lock(&compiler_lock);
    VECTOR_PUSH(&classes, class);
    mutex_unlock(&compiler_lock);
    request_anticipation();
}

bool has_anticipated_classes(void) { return classes.count; }

Class *take_anticipated_class(void) { return classes.count ? VECTOR_POP(&classes) : NULL; }

void anticipation_forget_dead(void) {
    for (uint32_t index = classes.count; index-- > 0;)
        if (!loader_survives(classes.items[index]->loader)) VECTOR_SWAP_REMOVE(&classes, index);
}

// A method that has a profile has been compiled, or has lost a bet.
void prepare_class(Thread *thread, Class *class) {
    if (!class->is_hidden && !LOAD_ACQUIRE(&class->is_published)) return;
    for (Method *method = class->methods; method != class->methods + class->method_count; method++)
        if (!(method->access_flags & (ACC_NATIVE | ACC_ABSTRACT)) && !LOAD_RELAXED(&method->code) &&
            !LOAD_RELAXED(&method->profile))
            report_first_call(thread, method);
}
