#include "cache/objects/prelinking.h"

#include "base/memory.h"
#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/quicken.h"
#include "runtime/access_control.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/method_handles.h"

bool load_planned_classes(Thread *thread, const CorePlan *plan) {
    for (PlannedClass *planned = plan->classes; planned != plan->classes + plan->count; planned++)
        if (!try_load_boot_class(thread, planned->name, &planned->class) ||
            (planned->class && !link_class(thread, planned->class)))
            return false;
    return true;
}

// Makes an array class if need be, but loads nothing.
MAY_THROW static bool resolve_loaded_class(Thread *thread, Class *current, uint16_t index) {
    const char *name = constant_class_name(current->file, index), *element = name + strspn(name, "[");
    if (element != name && *element == 'L') {
        AUTO_FREE char *element_name = checked_strndup(element + 1, strlen(element) - 2);
        if (!find_loaded_class(boot_loader, element_name)) return true;
    } else if (element == name && !find_loaded_class(boot_loader, name)) {
        return true;
    }
    return resolve_class(thread, current, index);
}

MAY_THROW static bool resolve_constants(Thread *thread, const PlannedClass *planned) {
    Class *class = planned->class;
    for (uint16_t index = 1; index < class->file->constant_count; index++) {
        if (!planned_bit(planned->resolved, index)) continue;
        ConstantTag tag = constant_tag(class->file, index);
        if (tag == CONSTANT_STRING && !resolve_constant(thread, class, index)) return false;
        if (tag == CONSTANT_CLASS && !resolve_loaded_class(thread, class, index)) return false;
    }
    int host = class_file_nest_host_index(class->file);
    return !host || !resolved_entry(class, (uint16_t)host) || class_nest_host(thread, class);
}

static void prelink_call(Frame *frame, Opcode opcode, uint16_t index) {
    Class *current = frame_method(frame)->holder;
    Class *named = resolved_entry(current, (uint16_t)constant_member_class_index(current->file, index));
    LinkedCall call;
    if (named && !is_signature_polymorphic(named, constant_member_name(current->file, index)) &&
        peek_call(current, index, opcode, &call))
        quicken_call(frame, opcode, index, &call, opcode == OP_INVOKEINTERFACE ? named : NULL);
}

static void prelink_instruction(Frame *frame, Opcode opcode, uint16_t index) {
    Method *method = frame_method(frame);
    void *entry = resolved_entry(method->holder, index);
    if (opcode_has(opcode, OPCODE_ACCESSES)) {
        const Field *field = peek_field(method, index, opcode);
        if (field) quicken_field(frame, opcode, field);
    } else if (opcode_has(opcode, OPCODE_INVOKES)) {
        prelink_call(frame, opcode, index);
    } else if (!entry) {
        return;
    } else if (opcode == OP_LDC || opcode == OP_LDC_W) {
        quicken_constant(frame, opcode, index);
    } else if (opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF) {
        quicken_with_class(frame, opcode == OP_CHECKCAST ? DO_CHECKCAST : DO_INSTANCEOF, entry);
    } else if (opcode == OP_NEW && !class_is_abstract(entry)) {
        quicken_with_class(frame, DO_NEW, entry);
    } else if (opcode == OP_ANEWARRAY && ((Class *)entry)->array_class) {
        quicken_with_class(frame, DO_ANEWARRAY, ((Class *)entry)->array_class);
    }
}

static bool names_constant(Opcode opcode) {
    return opcode == OP_LDC || opcode == OP_LDC_W || (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEINTERFACE) ||
           opcode == OP_NEW || opcode == OP_ANEWARRAY || opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF;
}

static void prelink_method(const PlannedClass *planned, Method *method) {
    InterpretedBody *body = method_body(method);
    const uint8_t *code = method_bytecode(method);
    for (int bci = 0; !method_is_native(method) && bci < method->info->code_length; bci += bytecode_length(code, bci)) {
        if (!names_constant(code[bci])) continue;
        uint16_t index = (uint16_t)bytecode_constant_index(code, bci);
        // Quickening reads no more of a frame than this.
        Frame frame = {.method = low_address(method), .pc = low_address(body->cells + bci)};
        if (planned_bit(planned->resolved, index)) prelink_instruction(&frame, code[bci], index);
    }
}

static void prelink_methods(const PlannedClass *planned) {
    Class *class = planned->class;
    for (uint16_t index = 0; index < class->method_count; index++) {
        Method *method = &class->methods[index];
        bool has_run_for_good = class_is_initialized(class) && !strcmp(method_name(method), "<clinit>");
        if (planned_bit(planned->executed, index) && !method_is_abstract(method) && !has_run_for_good)
            prelink_method(planned, method);
    }
}

MAY_THROW static bool select_methods(Thread *thread, const CorePlan *plan, const PlannedClass *planned) {
    for (uint32_t index = 0; index < planned->selection_count; index++) {
        PlannedSelection selection = planned->selections[index];
        const Class *interface = plan->classes[selection.interface].class;
        Method *method = interface ? &interface->methods[selection.method] : NULL;
        if (method && peek_selected_method(planned->class, method) && !select_method(thread, planned->class, method))
            return false;
    }
    return true;
}

#define FOR_EACH_LOADED(plan, planned)                                                                         \
    for (const PlannedClass *planned = (plan)->classes; planned != (plan)->classes + (plan)->count; planned++) \
        if (planned->class)

bool prelink_planned_classes(Thread *thread, const CorePlan *plan) {
    FOR_EACH_LOADED(plan, planned) {
        if (!resolve_constants(thread, planned) || !select_methods(thread, plan, planned)) return false;
    }
    // A call of a getter is quickened only once the getter's own field is resolved.
    for (int round = 0; round < 2; round++) FOR_EACH_LOADED(plan, planned) prelink_methods(planned);
    return true;
}
