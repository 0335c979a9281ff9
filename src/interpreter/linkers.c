#include "interpreter/linkers.h"

#include "runtime/exceptions.h"
#include "runtime/lookup.h"
#include "runtime/member_names.h"

static Method *last_argument_method(const Method *linker, const Value *arguments) {
    return member_name_target((arguments - (linker->argument_slots - 1))->ref);
}

Method *try_linker_target(const Method *linker, const Value *arguments) {
    if (linker->linker == LINKER_TO_STATIC) return last_argument_method(linker, arguments);
    const Object *receiver = arguments->ref;
    if (!receiver) return NULL;
    if (linker->linker == LINKER_INVOKE_BASIC) {
        const Object *form = load_reference(receiver, OFFSET_OF(method_handle, form));
        return member_name_target(load_reference(form, OFFSET_OF(lambda_form, vmentry)));
    }
    Method *method = last_argument_method(linker, arguments);
    return linker->linker == LINKER_TO_SPECIAL ? method : try_select_method(class_of(receiver), method);
}

Method *linker_target(Thread *thread, const Method *linker, const Value *arguments) {
    Method *target = try_linker_target(linker, arguments);
    if (target) return target;
    if (!arguments->ref) return throw_null_pointer(thread);
    return select_method(thread, class_of(arguments->ref), last_argument_method(linker, arguments));
}
