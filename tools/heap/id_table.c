#include "heap/id_table.h"

#include "base/hash.h"

// Ids are addresses, and an object mostly refers to its neighbours, so these get neighbouring slots.
static Node *slot_for(const IdTable *table, uint64_t id) {
    uint64_t place = id >> table->alignment_bits;
    for (uint64_t index = hash_integer(place >> 5) + (place & 31);; index++) {
        Node *slot = &table->slots[index & table->mask];
        if (!*slot || table->ids.items[*slot - 1] == id) return slot;
    }
}

bool id_table_index(IdTable *table) {
    uint64_t all_bits = 8;
    VECTOR_FOR_EACH(&table->ids, id) all_bits |= *id;
    table->alignment_bits = __builtin_ctzl(all_bits);
    table->mask = UINT64_MAX >> __builtin_clzl(2UL * table->ids.count + 1);
    uint64_t *ids = new_table(table->ids.capacity = table->ids.count + 1, sizeof *ids);
    if (table->ids.count) memcpy(ids, table->ids.items, table->ids.count * sizeof *ids);
    free(table->ids.items);
    table->ids.items = ids;
    table->slots = new_table(table->mask + 1, sizeof *table->slots);
    for (uint32_t index = 0; index < table->ids.count; index++) {
        Node *slot = slot_for(table, table->ids.items[index]);
        if (*slot) return false;
        *slot = index + 1;
    }
    return true;
}

Node id_table_find(const IdTable *table, uint64_t id) { return id ? *slot_for(table, id) : ROOT_NODE; }

void id_table_free(IdTable *table) {
    VECTOR_FREE(&table->ids);
    free(table->slots);
}
