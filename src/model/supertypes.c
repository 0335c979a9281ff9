#include "model/supertypes.h"

#include "base/hash.h"
#include "base/memory.h"
#include "model/loader.h"

typedef struct {
    LowAddress *entries;
    uint32_t mask, count;
} Table;

// At most half full, so that most tests end at their first probe.
static uint32_t mask_for(size_t count) { return UINT32_MAX >> __builtin_clz((uint32_t)(2 * count - 1) | 1); }

static void add(Table *table, const Class *class) {
    for (uint32_t index = class->name_hash;; index++) {
        LowAddress *entry = &table->entries[index & table->mask];
        if (*entry == low_address(class)) return;
        if (*entry) continue;
        *entry = low_address(class);
        table->count++;
        return;
    }
}

static uint32_t add_secondaries_of(Table *table, const Class *class) {
    FOR_EACH_SECONDARY_SUPER(class, super) add(table, super);
    return table->count;
}

static void set_secondaries(Class *class, const Class *parent, Class *const *others, size_t other_count) {
    size_t most = parent->secondary_mask + 2;
    for (size_t index = 0; index < other_count; index++) most += others[index]->secondary_mask;
    AUTO_FREE LowAddress *scratch = checked_calloc((size_t)mask_for(most) + 1, sizeof *scratch);
    Table all = {scratch, mask_for(most), 0};
    uint32_t inherited = add_secondaries_of(&all, parent);
    for (size_t index = 0; index < other_count; index++) add_secondaries_of(&all, others[index]);
    if (class->depth == NOT_IN_DISPLAY) add(&all, class);
    if (all.count == inherited) return;

    uint32_t mask = mask_for(all.count);
    Table kept = {loader_allocate(class->loader, ((size_t)mask + 1) * sizeof(LowAddress)), mask, 0};
    for (uint32_t index = 0; index <= all.mask; index++)
        if (scratch[index]) add(&kept, low_pointer(scratch[index]));
    class->secondary_supers = kept.entries;
    class->secondary_mask = mask;
}

void set_supertypes(Class *class, const Class *parent, bool is_secondary, Class *const *others, size_t other_count) {
    // A hidden class's name ends in its address, which differs between runs.
    class->name_hash = (uint32_t)hash_bytes(class->name, strcspn(class->name, "+"));
    if (!parent) {
        class->display[0] = low_address(class);
        class->secondary_supers = loader_allocate(class->loader, sizeof(LowAddress));
        return;
    }
    memcpy(class->display, parent->display, sizeof class->display);
    class->depth = is_secondary ? NOT_IN_DISPLAY : MINIMUM(parent->depth + 1, NOT_IN_DISPLAY);
    if (class->depth < DISPLAY_SIZE) class->display[class->depth] = low_address(class);
    class->secondary_supers = parent->secondary_supers;
    class->secondary_mask = parent->secondary_mask;
    if (other_count || class->depth == NOT_IN_DISPLAY) set_secondaries(class, parent, others, other_count);
}
