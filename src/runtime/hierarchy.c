#include "runtime/hierarchy.h"

#include "model/loader.h"
#include "runtime/hooks.h"
#include "thread/safepoint.h"

static Mutex lock;

void hierarchy_lock(Thread *thread) { mutex_lock_blocked(thread, &lock); }
void hierarchy_unlock(void) { mutex_unlock(&lock); }

static void mark_overridden_methods(const Class *class) {
    for (uint32_t index = 0; index < class->super->vtable_length; index++)
        if (class->vtable[index] != class->super->vtable[index])
            ((Method *)low_pointer(class->super->vtable[index]))->is_overridden = true;
}

void hierarchy_add(Thread *thread, Class *class) {
    Class *super = class->super;
    if (super && !class_is_interface(class)) {
        class->next_sibling = super->first_subclass;
        super->first_subclass = class;
        mark_overridden_methods(class);
        FOR_EACH_SECONDARY_SUPER(class, interface) {
            if (class_is_interface(interface) && !is_subtype(super, interface))
                interface->implementor = interface->implementor ? interface : class;
        }
    }
    if (runtime_hooks.class_added) runtime_hooks.class_added(thread, class);
}

static void forget_dead_relatives(Class *class) {
    if (class->implementor && !loader_survives(class->implementor->loader)) class->implementor = NULL;
    for (Class **link = &class->first_subclass; *link;) {
        if (loader_survives((*link)->loader))
            link = &(*link)->next_sibling;
        else
            *link = (*link)->next_sibling;
    }
}

void hierarchy_forget_dead(void) {
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        if (loader_survives(loader))
            for (Class *class = loader->classes; class; class = class->next_in_loader) forget_dead_relatives(class);
}
