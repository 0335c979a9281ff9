#include "model/profile.h"

#include "base/options.h"
#include "classfile/bytecode.h"
#include "classfile/descriptor.h"
#include "model/loader.h"
#include "model/method.h"

#define AS_TEXT(name, text) text,
static const char *const trap_reason_texts[] = {TRAP_REASONS(AS_TEXT)};

const char *trap_reason_text(TrapReason reason) { return trap_reason_texts[reason]; }

static bool has_type_profile(Opcode opcode) {
    return opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE || opcode == OP_CHECKCAST ||
           opcode == OP_INSTANCEOF || opcode == OP_AASTORE;
}

static size_t data_size(const uint8_t *code, int bci) {
    Opcode opcode = code[bci];
    if (has_type_profile(opcode))
        return opcode_has(opcode, OPCODE_INVOKES) ? sizeof(TypeProfile) : sizeof(CheckProfile);
    if (opcode_has(opcode, OPCODE_SWITCHES)) return (bytecode_switch(code, bci).case_count + 1u) * sizeof(uint32_t);
    return opcode_has(opcode, OPCODE_BRANCHES) && !opcode_has(opcode, OPCODE_ENDS) ? sizeof(BranchProfile) : 0;
}

// The first few parameters that are neither primitives, arrays nor strings.
static ProfiledArguments choose_arguments(const ClassFile *file, const uint8_t *code, int bci) {
    static const char string[] = "Ljava/lang/String;";
    ProfiledArguments chosen = {0};
    if (!opcode_has(code[bci], OPCODE_INVOKES) || code[bci] == OP_INVOKEDYNAMIC) return chosen;
    DescriptorIterator each = descriptor_iterate(constant_member_descriptor(file, bytecode_constant_index(code, bci)));
    for (uint8_t position = 0; chosen.count < PROFILED_ARGUMENTS && descriptor_next(&each); position++)
        if (*each.start == 'L' && strncmp(each.start, string, sizeof string - 1) != 0)
            chosen.parameters[chosen.count++] = position;
    return chosen;
}

// Sites whose cells could not be numbered go without.
static void add_site(MethodProfile *profile, int bci, size_t size) {
    size_t cells = size / sizeof(uint32_t);
    if (!cells || profile->cell_count + cells > UINT16_MAX) return;
    if (profile->sites) profile->sites[profile->site_count] = (ProfileSite){(uint16_t)bci, profile->cell_count};
    profile->site_count++;
    profile->cell_count += cells;
}

// Counts the sites and cells, and lists the former if there is room for them.
static void lay_out(const Method *method, MethodProfile *profile) {
    const ClassFile *file = method->holder->file;
    const uint8_t *code = method_info_code(file, method->info);
    for (int bci = 0; bci < method->info->code_length; bci += bytecode_length(code, bci)) {
        add_site(profile, bci, data_size(code, bci));
        add_site(profile, bci + 1, (size_t)choose_arguments(file, code, bci).count * sizeof(ArgumentProfile));
    }
}

MethodProfile *profile_of(Method *method) {
    MethodProfile *existing = LOAD_ACQUIRE(&method->profile);
    if (existing) return existing;

    MethodProfile counts = {0};
    lay_out(method, &counts);
    size_t size = sizeof counts + counts.cell_count * sizeof(uint32_t) + counts.site_count * sizeof(ProfileSite);
    MethodProfile *profile = loader_allocate(method->holder->loader, size);
    profile->method = method;
    profile->countdown = (int32_t)MINIMUM((int64_t)options.full_threshold * ENTRY_COST, INT32_MAX);
    profile->sites = (ProfileSite *)(profile->cells + counts.cell_count);
    lay_out(method, profile);
    return COMPARE_AND_SET(&method->profile, &existing, profile) ? profile : existing;
}

void *profile_data(MethodProfile *profile, uint32_t bci) {
    for (uint32_t low = 0, high = profile->site_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        ProfileSite site = profile->sites[middle];
        if (site.bci == bci) return &profile->cells[site.cell];
        if (site.bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

ProfiledArguments profile_arguments(MethodProfile *profile, uint32_t bci) {
    const ClassFile *file = profile->method->holder->file;
    ProfiledArguments arguments = choose_arguments(file, method_info_code(file, profile->method->info), (int)bci);
    arguments.classes = arguments.count ? profile_data(profile, bci + 1) : NULL;
    return arguments.classes ? arguments : (ProfiledArguments){0};
}

void profile_record_trap(Method *method, uint32_t bci, TrapReason reason) {
    MethodProfile *profile = profile_of(method);
    if (reason == TRAP_NONE || profile_has_trap(profile, bci, reason)) return;
    Trap *trap = loader_allocate(method->holder->loader, sizeof *trap);
    *trap = (Trap){LOAD_RELAXED(&profile->traps), (uint16_t)bci, (uint16_t)(1u << reason)};
    while (!COMPARE_AND_SET(&profile->traps, &trap->next, trap)) continue;
}

bool profile_has_trap(const MethodProfile *profile, uint32_t bci, TrapReason reason) {
    for (const Trap *trap = profile ? LOAD_ACQUIRE(&profile->traps) : NULL; trap; trap = trap->next)
        if (trap->bci == bci && (trap->reasons >> reason & 1)) return true;
    return false;
}

uint32_t profile_trap_count(const MethodProfile *profile, TrapReason reason) {
    uint32_t count = 0;
    for (const Trap *trap = profile ? LOAD_ACQUIRE(&profile->traps) : NULL; trap; trap = trap->next)
        count += trap->reasons >> reason & 1;
    return count;
}

static bool is_dying(LowAddress class) {
    return class > MIXED_CLASSES && !loader_survives(((const Class *)low_pointer(class))->loader);
}

static void forget_dying_classes(MethodProfile *profile) {
    const MethodInfo *info = profile->method->info;
    const uint8_t *code = method_info_code(profile->method->holder->file, info);
    for (int bci = 0; bci < info->code_length; bci += bytecode_length(code, bci)) {
        TypeProfile *types = has_type_profile(code[bci]) ? profile_data(profile, (uint32_t)bci) : NULL;
        for (int row = 0; types && row < PROFILED_CLASSES; row++)
            if (is_dying(types->rows[row].class)) types->rows[row].class = types->rows[row].count = 0;
        ProfiledArguments arguments = profile_arguments(profile, (uint32_t)bci);
        for (int index = 0; index < arguments.count; index++)
            if (is_dying(arguments.classes[index])) arguments.classes[index] = 0;
    }
}

void profiles_forget_dying_classes(void) {
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        if (!loader_survives(loader)) continue;
        for (Class *class = loader->classes; class; class = class->next_in_loader)
            for (Method *method = class->methods; method < class->methods + class->method_count; method++)
                if (!method_is_native(method) && method->profile) forget_dying_classes(method->profile);
    }
}
