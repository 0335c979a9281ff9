#include "compiler/ir/value_table.h"

#include "base/hash.h"

typedef struct ValueEntry {
    struct ValueEntry *next;
    const Instruction *key;
    Instruction *value;
    const Block *block;
    uint32_t hash;
} ValueEntry;

// A guard's reason says nothing about what it proves.
static int64_t immediate_of(const Instruction *instruction) {
    return instruction->operation == IR_GUARD ? 0 : instruction->bits;
}

static uint32_t hash_of(const Instruction *instruction) {
    uint64_t hash = (uint64_t)immediate_of(instruction) * 1021 + instruction->operation * 16u + instruction->condition;
    for (uint32_t index = 0; index < instruction->input_count; index++)
        hash = hash * 8191 + (instruction->inputs[index] ? instruction->inputs[index]->id : 0);
    return (uint32_t)hash_integer(hash);
}

static bool are_equal(const Instruction *left, const Instruction *right) {
    if (left->operation != right->operation || left->type != right->type || left->condition != right->condition ||
        immediate_of(left) != immediate_of(right) || ((left->flags ^ right->flags) & HOLDS_IF_UNORDERED) ||
        left->input_count != right->input_count)
        return false;
    for (uint32_t index = 0; index < left->input_count; index++)
        if (left->inputs[index] != right->inputs[index]) return false;
    return true;
}

void value_table_initialize(ValueTable *table, Arena *arena, uint32_t expected_count) {
    uint32_t capacity = 32;
    while (capacity < expected_count) capacity *= 2;
    *table = (ValueTable){arena, ARENA_ARRAY(arena, ValueEntry *, capacity), 0, capacity - 1};
}

static void link_entry(ValueTable *table, ValueEntry *entry) {
    entry->next = table->buckets[entry->hash & table->mask];
    table->buckets[entry->hash & table->mask] = entry;
}

static void grow(ValueTable *table) {
    ValueTable old = *table;
    value_table_initialize(table, old.arena, 4 * old.count);
    table->count = old.count;
    for (uint32_t index = 0; index <= old.mask; index++) {
        // Reversing the chain first keeps newer entries ahead of older ones.
        ValueEntry *reversed = NULL;
        for (ValueEntry *entry = old.buckets[index], *next; entry; reversed = entry, entry = next) {
            next = entry->next;
            entry->next = reversed;
        }
        for (ValueEntry *entry = reversed, *next; entry; entry = next) {
            next = entry->next;
            link_entry(table, entry);
        }
    }
}

void value_table_add(ValueTable *table, const Instruction *key, Instruction *value, const Block *block) {
    if (table->count > table->mask) grow(table);
    ValueEntry *entry = ARENA_NEW(table->arena, ValueEntry);
    *entry = (ValueEntry){.key = key, .value = value, .block = block, .hash = hash_of(key)};
    link_entry(table, entry);
    table->count++;
}

Instruction *value_table_find(const ValueTable *table, const Instruction *key, const Block *block) {
    uint32_t hash = hash_of(key);
    for (const ValueEntry *entry = table->buckets[hash & table->mask]; entry; entry = entry->next)
        if (entry->hash == hash && are_equal(entry->key, key) && block_dominates(entry->block, block))
            return entry->value;
    return NULL;
}
