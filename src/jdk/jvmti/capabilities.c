// capabilities.c: what an environment may ask for.
#include "jdk/jvmti/interface.h"
#include "model/agents.h"

enum { CAPABILITY_WORDS = sizeof(jvmtiCapabilities) / sizeof(uint32_t) };

typedef union {
    jvmtiCapabilities named;
    uint32_t words[CAPABILITY_WORDS];
} Capabilities;

// Code that has been compiled has lost its dead locals, so what needs them must be asked for before there is any.
static jvmtiCapabilities potential_capabilities(void) {
    bool has_locals = jvmti_phase == JVMTI_PHASE_ONLOAD || agent_needs.keeps_locals;
    return (jvmtiCapabilities){
        .can_access_local_variables = has_locals,
        .can_pop_frame = has_locals,
        .can_force_early_return = true,
        .can_generate_breakpoint_events = true,
        .can_generate_exception_events = true,
        .can_generate_field_access_events = true,
        .can_generate_field_modification_events = true,
        .can_generate_frame_pop_events = true,
        .can_generate_garbage_collection_events = true,
        .can_generate_method_entry_events = true,
        .can_generate_method_exit_events = true,
        .can_generate_monitor_events = true,
        .can_generate_native_method_bind_events = true,
        .can_generate_object_free_events = true,
        .can_generate_resource_exhaustion_heap_events = true,
        .can_generate_resource_exhaustion_threads_events = true,
        .can_generate_single_step_events = true,
        .can_generate_all_class_hook_events = true,
        .can_get_bytecodes = true,
        .can_get_constant_pool = true,
        .can_get_current_contended_monitor = true,
        .can_get_current_thread_cpu_time = true,
        .can_get_line_numbers = true,
        .can_get_monitor_info = true,
        .can_get_owned_monitor_info = true,
        .can_get_owned_monitor_stack_depth_info = true,
        .can_get_source_debug_extension = true,
        .can_get_source_file_name = true,
        .can_get_synthetic_attribute = true,
        .can_get_thread_cpu_time = true,
        .can_maintain_original_method_order = true,
        .can_redefine_any_class = true,
        .can_redefine_classes = true,
        .can_retransform_any_class = true,
        .can_retransform_classes = true,
        .can_set_native_method_prefix = true,
        .can_signal_thread = true,
        .can_suspend = true,
        .can_tag_objects = true,
    };
}

JVMTI_FUNCTION(GetPotentialCapabilities, ONLOAD | LIVE, true, NEEDED(jvmtiCapabilities *, result)) {
    *result = potential_capabilities();
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetCapabilities, ANY_PHASE, true, NEEDED(jvmtiCapabilities *, result)) {
    *result = environment->capabilities;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(AddCapabilities, ONLOAD | LIVE, true, NEEDED(const jvmtiCapabilities *, wanted)) {
    Capabilities added = {*wanted}, potential = {potential_capabilities()}, held = {environment->capabilities};
    for (int index = 0; index < CAPABILITY_WORDS; index++) {
        if (added.words[index] & ~potential.words[index]) return JVMTI_ERROR_NOT_AVAILABLE;
        held.words[index] |= added.words[index];
    }
    environment->capabilities = held.named;
    if (wanted->can_access_local_variables || wanted->can_pop_frame) agent_needs.keeps_locals = true;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RelinquishCapabilities, ONLOAD | LIVE, true, NEEDED(const jvmtiCapabilities *, unwanted)) {
    Capabilities removed = {*unwanted}, held = {environment->capabilities};
    for (int index = 0; index < CAPABILITY_WORDS; index++) held.words[index] &= ~removed.words[index];
    environment->capabilities = held.named;
    return JVMTI_ERROR_NONE;
}
