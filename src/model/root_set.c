#include "model/root_set.h"

#include "model/metaspace.h"

enum { BLOCK_SIZE = METASPACE_MIN_BLOCK, SLOT_COUNT = 28, ALL_SLOTS = (1 << SLOT_COUNT) - 1 };

// Aligned to its size, so that a slot's address leads to it. A free slot is null.
struct RootBlock {
    RootSet *set;
    LowAddress next, next_with_room, next_recent;
    uint32_t used;  // A bit for each slot. The block is on the with_room list exactly while one is clear.
    bool is_recent;
    Object *slots[SLOT_COUNT];
};
_Static_assert(sizeof(RootBlock) == BLOCK_SIZE, "a root block fills its memory");

static RootBlock *block_of(Object *const *slot) { return (RootBlock *)align_down((uintptr_t)slot, BLOCK_SIZE); }

static void add_to_recent(RootBlock *block) {
    if (block->is_recent) return;
    block->next_recent = low_address(block->set->recent);
    block->set->recent = block;
    STORE_RELAXED(&block->is_recent, true);
}

Object **root_new(RootSet *set, Object *object) {
    MUTEX_SCOPE(&set->lock);
    RootBlock *block = set->with_room;
    if (!block) {
        block = metaspace_allocate_block(BLOCK_SIZE);
        block->set = set;
        block->next = low_address(set->blocks);
        set->blocks = set->with_room = block;
    }
    int index = __builtin_ctz(~block->used);
    block->used |= 1U << index;
    if (block->used == ALL_SLOTS) set->with_room = low_pointer(block->next_with_room);
    STORE_RELEASE(&block->slots[index], object);
    add_to_recent(block);
    return &block->slots[index];
}

void (*root_overwritten)(Object *object);

static void announce_overwriting(Object **slot) {
    void (*listener)(Object * object) = LOAD_RELAXED(&root_overwritten);
    if (UNLIKELY(listener) && *slot) listener(*slot);
}

void root_store(Object **slot, Object *object) {
    announce_overwriting(slot);
    STORE_RELEASE(slot, object);
    RootBlock *block = block_of(slot);
    if (LOAD_RELAXED(&block->is_recent)) return;
    MUTEX_SCOPE(&block->set->lock);
    add_to_recent(block);
}

void root_release(Object **slot) {
    announce_overwriting(slot);
    RootBlock *block = block_of(slot);
    RootSet *set = block->set;
    MUTEX_SCOPE(&set->lock);
    *slot = NULL;
    if (block->used == ALL_SLOTS) {
        block->next_with_room = low_address(set->with_room);
        set->with_room = block;
    }
    block->used &= ~(1U << (slot - block->slots));
}

bool root_set_contains(RootSet *set, Object *const *slot) {
    MUTEX_SCOPE(&set->lock);
    for (RootBlock *block = set->blocks; block; block = low_pointer(block->next))
        if (block == block_of(slot)) return slot >= block->slots && block->used >> (slot - block->slots) & 1;
    return false;
}

void root_set_destroy(RootSet *set) {
    for (RootBlock *block = set->blocks, *next; block; block = next) {
        next = low_pointer(block->next);
        metaspace_free_block(block, BLOCK_SIZE);
    }
    *set = (RootSet){0};
}

static void visit_block(RootBlock *block, RootVisitor visit, void *context) {
    for (uint32_t rest = block->used; rest; rest &= rest - 1) {
        Object **slot = &block->slots[__builtin_ctz(rest)];
        if (*slot) visit(slot, context);
    }
}

void root_set_visit(RootSet *set, RootVisitor visit, void *context) {
    for (RootBlock *block = set->blocks; block; block = low_pointer(block->next)) visit_block(block, visit, context);
}

static bool refers_to_young(const RootBlock *block, bool (*is_young)(const Object *object)) {
    for (int index = 0; index < SLOT_COUNT; index++)
        if (block->slots[index] && is_young(block->slots[index])) return true;
    return false;
}

void root_set_visit_recent(RootSet *set, RootVisitor visit, void *context, bool (*is_young)(const Object *object)) {
    RootBlock *block = set->recent;
    set->recent = NULL;
    for (RootBlock *next; block; block = next) {
        next = low_pointer(block->next_recent);
        block->is_recent = false;
        visit_block(block, visit, context);
        if (refers_to_young(block, is_young)) add_to_recent(block);
    }
}

void root_set_make_recent(RootSet *set) {
    for (RootBlock *block = set->blocks; block; block = low_pointer(block->next)) add_to_recent(block);
}
