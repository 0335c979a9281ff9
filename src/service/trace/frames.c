#include "service/trace/frames.h"

#include "base/json.h"
#include "base/pointer_map.h"
#include "classfile/slot_types.h"
#include "service/trace/objects.h"
#include "service/trace/scene.h"
#include "service/views/class_view.h"

#include <stdio.h>

enum { MAX_FRAMES_SHOWN = 40 };

static void skip_hidden(JavaFrame *frame) {
    while (frame->method && method_is_hidden(frame->method)) java_frame_next(frame);
}

JavaFrame top_shown_frame(Thread *thread) {
    JavaFrame frame = java_frame_top(thread);
    skip_hidden(&frame);
    return frame;
}

void next_shown_frame(JavaFrame *frame) {
    java_frame_next(frame);
    skip_hidden(frame);
}

static const SlotTypes *types_for(const Method *method) {
    static PointerMap by_method;
    SlotTypes *types = pointer_map_get(&by_method, method->info);
    if (!types) pointer_map_put(&by_method, method->info, types = slot_types_of(method->holder->file, method->info));
    return types;
}

static const LocalVariable *variable_in(const JavaFrame *frame, uint32_t slot) {
    Attribute table =
        attribute_find(frame->method->holder->file, frame->method->info->attributes, ATTRIBUTE_LOCAL_VARIABLES);
    for (int index = 0; index < ATTRIBUTE_COUNT(table, LocalVariable); index++) {
        const LocalVariable *variable = (const LocalVariable *)table.data + index;
        if (variable->local == slot && frame->bci >= variable->start_bci &&
            frame->bci < variable->start_bci + variable->length)
            return variable;
    }
    return NULL;
}

// A long or a double is held in the second of its slots.
static void add_slot(Text *json, const JavaFrame *frame, Slot (*read)(const JavaFrame *, uint32_t), uint32_t index,
                     BasicType type, const char *name) {
    Slot slot = type ? read(frame, index + (uint32_t)basic_type_slots(type) - 1) : (Slot){SLOT_UNAVAILABLE, {0}};
    bool is_known = slot.kind == (type == TYPE_REFERENCE ? SLOT_REFERENCE : SLOT_PRIMITIVE);
    add_value(json, name, is_known ? type : TYPE_NONE, slot.value);
}

static void add_locals(Text *json, const JavaFrame *frame, const BasicType *types) {
    const ClassFile *file = frame->method->holder->file;
    json_begin(json, "locals", '[');
    for (uint32_t slot = 0; slot < frame->method->info->max_locals;
         slot += basic_type_slots(types[slot]) == 2 ? 2 : 1) {
        const LocalVariable *variable = variable_in(frame, slot);
        BasicType declared = variable ? basic_type_of(*constant_utf8(file, variable->descriptor_index)) : TYPE_NONE;
        const char *name = variable ? constant_utf8(file, variable->name_index) : NULL;
        add_slot(json, frame, java_frame_local, slot,
                 basic_type_computational(declared) == types[slot] ? declared : types[slot], name);
    }
    json_end(json, ']');
}

static void add_slots(Text *json, const JavaFrame *frame) {
    const MethodInfo *info = frame->method->info;
    AUTO_FREE BasicType *types = checked_calloc(info->max_locals + info->max_stack + 1U, sizeof *types);
    slot_types_at(types_for(frame->method), frame->bci, types);
    add_locals(json, frame, types);
    json_begin(json, "stack", '[');
    for (uint32_t slot = 0; slot < java_frame_operand_count(frame); slot++)
        if (types[info->max_locals + slot])
            add_slot(json, frame, java_frame_operand, slot, types[info->max_locals + slot], NULL);
    json_end(json, ']');
}

static void add_frame(Text *json, const JavaFrame *frame) {
    TEXT_SCOPE(title);
    append_method_title(&title, frame->method);
    json_begin(json, NULL, '{');
    json_add_string(json, "title", text_string(&title));
    json_add_integer(json, "pc", frame->bci);
    if (is_program_class(frame->method->holder)) {
        json_add_integer(json, "class", scene_show_class(frame->method->holder));
        json_add_integer(json, "method", method_index(frame->method));
        if (frame->bci != NATIVE_BCI) add_slots(json, frame);
        json_begin(json, "locks", '[');
        for (uint32_t index = 0; index < frame->lock_count; index++)
            add_value(json, NULL, TYPE_REFERENCE, (Value){.ref = java_frame_lock(frame, index)});
        json_end(json, ']');
    }
    json_end(json, '}');
}

FrameRange show_frames(Thread *thread, uint32_t thread_number) {
    FrameRange range = {0};
    for (JavaFrame frame = top_shown_frame(thread); frame.method; next_shown_frame(&frame)) range.depth++;
    range.first = range.depth;
    for (JavaFrame frame = top_shown_frame(thread); frame.method && range.depth - range.first < MAX_FRAMES_SHOWN;
         next_shown_frame(&frame)) {
        TEXT_SCOPE(value);
        add_frame(&value, &frame);
        char key[32];
        snprintf(key, sizeof key, "frame%u.%u", thread_number, --range.first);
        scene_set(&value, key);
    }
    return range;
}
