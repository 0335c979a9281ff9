// id_table.h: from the ids of a dump's objects to their nodes, which are numbered in the order of the file.
#pragma once

#include "service/analysis/object_graph.h"

typedef struct {
    VECTOR(uint64_t) ids;  // By node, from ROOT_NODE + 1.
    Node *slots;
    uint64_t mask;
    int alignment_bits;  // None if the ids are compressed references.
} IdTable;

// Call it once all the ids are there. Returns false if one is repeated.
bool id_table_index(IdTable *table);
// ROOT_NODE for null, and for an object that the dump leaves out.
Node id_table_find(const IdTable *table, uint64_t id);
void id_table_free(IdTable *table);
