// classes.c: the class browser.
#include "model/loader.h"
#include "service/views/class_view.h"
#include "service/watch/places.h"
#include "service/watch/views.h"
#include "thread/handle.h"
#include "thread/safepoint.h"

enum { SHOWN_CLASSES = 300 };

typedef VECTOR(Class *) Classes;

static void list_classes(void *context) { FOR_EACH_DEFINED_CLASS(class) VECTOR_PUSH((Classes *)context, class); }

// The program's own first, and hidden ones last.
static int by_interest(const void *left, const void *right) {
    const Class *first = *(Class *const *)left, *second = *(Class *const *)right;
    if (first->is_hidden != second->is_hidden) return first->is_hidden - second->is_hidden;
    if (is_own_class(first) != is_own_class(second)) return is_own_class(second) - is_own_class(first);
    return strcmp(first->name, second->name);
}

// The list is valid until the next safepoint.
bool view_classes(Session *session, const char *argument) {
    Text *json = session->output;
    Classes classes = {0};
    stop_the_world(session->thread, list_classes, &classes);
    uint32_t count = 0;
    VECTOR_FOR_EACH(&classes, class) {
        if (matches_search(external_name(*class).text, argument)) classes.items[count++] = *class;
    }
    qsort(classes.items, count, sizeof *classes.items, by_interest);
    json_add_integer(json, "count", count);
    json_begin(json, "classes", '[');
    for (uint32_t index = 0; index < MINIMUM(count, SHOWN_CLASSES); index++) {
        json_begin(json, NULL, '{');
        json_add_integer(json, "address", low_address(classes.items[index]));
        json_add_string(json, "name", external_name(classes.items[index]).text);
        json_add_flag(json, "own", is_own_class(classes.items[index]));
        json_end(json, '}');
    }
    json_end(json, ']');
    VECTOR_FREE(&classes);
    return true;
}

bool view_class(Session *session, const char *argument) {
    HANDLE_SCOPE(session->thread);
    Text *json = session->output;
    const Class *class = find_by_address(session, argument).class;
    if (!class) return false;
    json_add_integer(json, "address", low_address(class));
    add_class_view(json, "view", class);
    add_class_progress(json, class);
    json_begin(json, "methods", '[');
    for (int index = 0; index < class->method_count; index++)
        json_add_integer(json, NULL, low_address(&class->methods[index]));
    json_end(json, ']');
    return true;
}
