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

static size_t size_of(const MethodProfile *profile) {
    return sizeof *profile + profile->cell_count * sizeof(uint32_t) + profile->site_count * sizeof(ProfileSite);
}

// In the arena if there is one, and else in the method's loader.
static MethodProfile *make_profile(Method *method, Arena *arena) {
    MethodProfile counts = {0};
    lay_out(method, &counts);
    MethodProfile *profile =
        arena ? arena_allocate(arena, size_of(&counts)) : loader_allocate(method->holder->loader, size_of(&counts));
    profile->method = method;
    profile->countdown = heat_of_calls(options.full_threshold);
    profile->sites = (ProfileSite *)(profile->cells + counts.cell_count);
    lay_out(method, profile);
    return profile;
}

static MethodProfile *all_profiles;

MethodProfile *profile_of(Method *method) {
    MethodProfile *existing = LOAD_ACQUIRE(&method->profile);
    if (existing) return existing;
    MethodProfile *profile = make_profile(method, NULL);
    if (!COMPARE_AND_SET(&method->profile, &existing, profile)) return existing;
    profile->next = LOAD_RELAXED(&all_profiles);
    while (!COMPARE_AND_SET(&all_profiles, &profile->next, profile)) continue;
    return profile;
}

MethodProfile *next_profile(const MethodProfile *profile) {
    MethodProfile *next = profile ? profile->next : all_profiles;
    while (next && next->method->profile != next) next = next->next;
    return next;
}

MethodProfile *profile_copy(Method *method, Arena *arena) {
    const MethodProfile *live = LOAD_ACQUIRE(&method->profile);
    return live ? arena_copy(arena, live, size_of(live)) : make_profile(method, arena);
}

bool type_profile_add(TypeProfile *profile, LowAddress class, uint32_t count) {
    int row = 0;
    while (row < PROFILED_CLASSES && profile->rows[row].class && profile->rows[row].class != class) row++;
    bool is_known = row < PROFILED_CLASSES && profile->rows[row].class;
    if (row < PROFILED_CLASSES) profile->rows[row].class = class;
    uint32_t *counter = row < PROFILED_CLASSES ? &profile->rows[row].count : &profile->other_count;
    *counter += MINIMUM(count, UINT32_MAX - *counter);
    return is_known;
}

bool profile_next(ProfileCursor *cursor) {
    MethodProfile *profile = cursor->profile;
    if (cursor->next_site == profile->site_count) return false;
    ProfileSite site = profile->sites[cursor->next_site++];
    uint32_t end =
        cursor->next_site < profile->site_count ? profile->sites[cursor->next_site].cell : profile->cell_count;
    const uint8_t *code = method_info_code(profile->method->holder->file, profile->method->info);
    while (cursor->bci < site.bci) cursor->bci += (uint32_t)bytecode_length(code, (int)cursor->bci);

    cursor->are_classes = cursor->bci != site.bci;
    cursor->cells = &profile->cells[site.cell];
    cursor->types = !cursor->are_classes && has_type_profile(code[site.bci]) ? (TypeProfile *)cursor->cells : NULL;
    if (cursor->types) cursor->cells = (uint32_t *)(cursor->types + 1);
    cursor->count = (uint32_t)(&profile->cells[end] - cursor->cells);
    return true;
}

// The busiest branch stands for the loops.
uint32_t profile_heat(MethodProfile *profile) {
    uint64_t most = 0;
    for (ProfileCursor site = profile_cursor(profile); profile_next(&site);) {
        uint64_t total = 0;
        for (uint32_t index = 0; index < site.count && !site.are_classes; index++) total += site.cells[index];
        most = MAXIMUM(most, total);
    }
    uint64_t entries = profile->entry_count, rounds = most - MINIMUM(most, entries);
    return (uint32_t)MINIMUM(entries * ENTRY_COST + rounds * BACK_EDGE_COST, INT32_MAX);
}

void profile_map_classes(MethodProfile *profile, Class *(*map)(Class *class, void *context), void *context) {
    for (ProfileCursor site = profile_cursor(profile); profile_next(&site);) {
        for (int row = 0; site.types && row < PROFILED_CLASSES; row++) {
            __auto_type each = &site.types->rows[row];
            if (each->class && !(each->class = low_address(map(low_pointer(each->class), context)))) each->count = 0;
        }
        for (uint32_t index = 0; index < site.count && site.are_classes; index++)
            if (site.cells[index] > MIXED_CLASSES)
                site.cells[index] = low_address(map(low_pointer(site.cells[index]), context));
    }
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
    *trap = (Trap){LOAD_RELAXED(&profile->traps), (uint16_t)bci, (uint8_t)reason};
    while (!COMPARE_AND_SET(&profile->traps, &trap->next, trap)) continue;
}

bool profile_has_trap(const MethodProfile *profile, uint32_t bci, TrapReason reason) {
    for (const Trap *trap = profile ? LOAD_ACQUIRE(&profile->traps) : NULL; trap; trap = trap->next)
        if (trap->bci == bci && trap->reason == reason) return true;
    return false;
}

uint32_t profile_trap_count(const MethodProfile *profile, TrapReason reason) {
    uint32_t count = 0;
    for (const Trap *trap = profile ? LOAD_ACQUIRE(&profile->traps) : NULL; trap; trap = trap->next)
        count += trap->reason == reason;
    return count;
}

static Class *unless_dying(Class *class, UNUSED void *context) { return loader_survives(class->loader) ? class : NULL; }

void profiles_forget_dying_classes(void) {
    for (MethodProfile **link = &all_profiles, *profile; (profile = *link);) {
        if (!loader_survives(profile->method->holder->loader) || profile->method->profile != profile) {
            *link = profile->next;
            continue;
        }
        profile_map_classes(profile, unless_dying, NULL);
        link = &profile->next;
    }
}
