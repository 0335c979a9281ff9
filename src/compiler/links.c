#include "compiler/links.h"

#include "classfile/bytecode.h"
#include "compiler/tiering.h"
#include "model/library.h"
#include "runtime/allocation.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"
#include "thread/frame_iterator.h"

#include <pthread.h>

typedef struct {
    Thread *thread;
    LinkKind kind;
    Method *user;
    uint32_t bci;
    uint8_t opcode;
    uint16_t index;

    uintptr_t first, second;  // The first stays 0 if the reference does not suit the kind.
    Class *initialized;       // The class that the instruction initializes, or NULL.
} Linking;

bool is_plain_field(const Field *field) {
    return !field_is_volatile(field) &&
           (field_holder(field) != library.reference || field->offset != OFFSET_OF(reference, referent));
}

MAY_THROW static bool link_to_field(Linking *linking) {
    const Field *field = resolve_field(linking->thread, linking->user, linking->index, linking->opcode);
    if (!field) return false;
    if ((linking->kind == LINK_PLAIN_FIELD || linking->kind == LINK_PLAIN_STATIC_FIELD) && !is_plain_field(field))
        return true;
    linking->first = field_is_static(field) ? (uintptr_t)field_holder(field)->mirror : field->offset;
    linking->second = field->offset;
    linking->initialized = field_is_static(field) ? field_holder(field) : NULL;
    return true;
}

LinkKind link_kind_of_call(uint8_t opcode, const Class *referenced, const Method *method) {
    if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKESPECIAL) return LINK_DIRECT_CALL;
    if (opcode == OP_INVOKEDYNAMIC || method_is_static(method)) return LINK_INVOKER_CALL;
    if (method->vtable_index == DISPATCH_INTERFACE && (opcode == OP_INVOKEVIRTUAL || method->holder == referenced))
        return LINK_INTERFACE_CALL;
    if (opcode == OP_INVOKEINTERFACE) return LINK_VIRTUAL_CALL;
    return method_is_statically_bound(method) ? LINK_DIRECT_CALL : LINK_VTABLE_CALL;
}

static Object **null_root;

static void make_null_root(void) { null_root = root_new(&boot_loader->roots, NULL); }

static void link_to_invoker(Linking *linking, const LinkedCall *call) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (linking->kind != LINK_INVOKER_CALL) return;
    pthread_once(&once, make_null_root);
    linking->first = (uintptr_t)call->method;
    linking->second = (uintptr_t)(call->appendix ? call->appendix : null_root);
    linking->initialized = call->method->holder;
}

MAY_THROW static bool link_to_call(Linking *linking) {
    Class *holder = linking->user->holder;
    const ClassFile *file = holder->file;
    LinkedCall call;
    if (linking->opcode == OP_INVOKEDYNAMIC) {
        if (!resolve_dynamic_call(linking->thread, linking->user, linking->bci, linking->index, &call)) return false;
        link_to_invoker(linking, &call);
        return true;
    }
    if (!resolve_call(linking->thread, holder, linking->index, linking->opcode, &call)) return false;
    Class *referenced =
        resolved_entry(class_version(holder, file), (uint16_t)constant_member_class_index(file, linking->index));
    LinkKind shortest = link_kind_of_call(linking->opcode, referenced, call.method);
    if (shortest == LINK_INVOKER_CALL) {
        link_to_invoker(linking, &call);
    } else if (linking->kind == shortest || linking->kind == LINK_VIRTUAL_CALL) {
        linking->first = linking->kind == LINK_VTABLE_CALL
                             ? offsetof(Class, vtable) + (size_t)call.method->vtable_index * sizeof(LowAddress)
                             : (uintptr_t)call.method;
        linking->second = (uintptr_t)referenced;
        linking->initialized = linking->opcode == OP_INVOKESTATIC ? call.method->holder : NULL;
    }
    return true;
}

MAY_THROW static bool link_to_class(Linking *linking) {
    Class *class = resolve_class(linking->thread, linking->user->holder, linking->index);
    if (!class) return false;
    if (linking->kind == LINK_ARRAY_CLASS && !(class = array_class_of(linking->thread, class))) return false;
    if (linking->kind == LINK_NEW && !prepare_instantiation(linking->thread, linking->initialized = class))
        return false;
    if (linking->kind < LINK_CLASS_AT_DEPTH || linking->kind == LINK_CLASS_AT_DEPTH + (LinkKind) class->depth)
        linking->first = (uintptr_t) class;
    return true;
}

MAY_THROW static bool resolve_site(Linking *linking) {
    switch (linking->kind) {
    case LINK_FIELD ... LINK_PLAIN_STATIC_FIELD: return link_to_field(linking);
    case LINK_DIRECT_CALL ... LINK_INVOKER_CALL: return link_to_call(linking);
    case LINK_CONSTANT:
        return (linking->first = (uintptr_t)resolve_constant(linking->thread, linking->user->holder, linking->index));
    default: return link_to_class(linking);
    }
}

uint64_t link_site(Thread *thread, uint32_t request) {
    JavaFrame frame = java_frame_top(thread);
    const uint8_t *bytecode = method_info_code(frame.method->holder->file, frame.method->info);
    Linking linking = {.thread = thread,
                       .kind = requested_kind(request),
                       .user = frame.method,
                       .bci = (uint32_t)frame.bci,
                       .opcode = bytecode[frame.bci],
                       .index = (uint16_t)bytecode_constant_index(bytecode, frame.bci)};
    if (!resolve_site(&linking) || (linking.initialized && !initialize_class(thread, linking.initialized))) return 0;

    Code *code = frame.physical.code;
    if (!linking.first) {
        tiering_trap(code, linking.user, linking.bci, TRAP_UNRESOLVED);
        PhysicalFrame top = physical_frame_top(thread);
        compiled_frame_invalidate(&top);
        return 0;
    }
    LowAddress *cell = (LowAddress *)low_pointer(code->links) + requested_cell(request);
    if (link_cell_count(linking.kind) > 1) STORE_RELAXED(&cell[1], (LowAddress)linking.second);
    if (!linking.initialized || class_is_initialized(linking.initialized))
        STORE_RELEASE(cell, (LowAddress)linking.first);
    return linking.first;
}
