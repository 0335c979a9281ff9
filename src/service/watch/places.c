#include "service/watch/places.h"

#include "base/json.h"
#include "heap/access.h"
#include "model/loader.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"
#include "service/views/class_view.h"
#include "thread/handle.h"
#include "thread/safepoint.h"

bool is_own_class(const Class *class) { return !class->loader->named->trusted; }

ExternalName source_name(const Class *class) {
    return class_is_array(class) ? type_external_name(class->name) : external_name(class);
}

void add_place(Text *json, const char *key, const Method *method, int32_t bci) {
    TEXT_SCOPE(title);
    append_method_title(&title, method);
    json_begin(json, key, '{');
    json_add_integer(json, "method", low_address(method));
    json_add_string(json, "class", external_name(method->holder).text);
    json_add_string(json, "name", method_name(method));
    json_add_string(json, "title", text_string(&title));
    json_add_flag(json, "own", is_own_class(method->holder));
    if (bci >= 0 && method->info) {
        json_add_integer(json, "pc", bci);
        json_add_integer(json, "line", method_info_line_number(method->holder->file, method->info, bci));
    }
    json_end(json, '}');
}

void add_thread_name(Text *json, const char *key, const Object *java_thread) {
    AUTO_FREE char *name = java_thread_name(java_thread);
    json_add_string(json, key, name);
}

typedef struct {
    Thread *thread;
    uintptr_t address;
    Found found;
} Search;

static void search_classes(void *context) {
    Search *search = context;
    FOR_EACH_DEFINED_CLASS(class) {
        size_t index = (search->address - (uintptr_t) class->methods) / sizeof(Method);
        if (search->address != (uintptr_t) class && index >= class->method_count) continue;
        search->found = (Found){class, index < class->method_count ? &class->methods[index] : NULL};
        handle_new(search->thread, class_mirror(class));
        return;
    }
}

Found find_by_address(Session *session, const char *address) {
    Search search = {.thread = session->thread, .address = strtoul(address, NULL, 10)};
    stop_the_world(session->thread, search_classes, &search);
    if (!search.found.class) session_fail(session, "That class is no longer loaded.");
    return search.found;
}
