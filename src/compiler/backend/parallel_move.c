// parallel_move.c: orders a set of moves that are to happen at once. No two have the same destination.
#include "compiler/backend/allocator.h"

void add_move(Generator *generator, Location to, Instruction *value) {
    Location from = location_of(generator, value);
    bool is_there = to == from || (is_stored(generator, value) && to == lifetime_of(generator, value)->slot);
    if (!is_there)
        VECTOR_PUSH(&generator->moves, (Move){to, from, value});
    else if (is_register(to))
        generator->pinned |= register_bit(to);
}

static bool is_read(const Move *moves, uint32_t count, Location location) {
    for (uint32_t index = 0; index < count; index++)
        if (moves[index].from == location) return true;
    return false;
}

// Only cycles remain. Setting one source aside unblocks the move that overwrites it.
static void break_cycle(Generator *generator, Move *move, RegisterSet spare) {
    Location aside = spare && !is_floating(move->value->type) ? first_register(spare) : SCRATCH_FLOAT_REGISTER;
    machine_move(generator, aside, move->from, move->value);
    move->from = aside;
}

static RegisterSet registers_read(const Move *moves, uint32_t count) {
    RegisterSet registers = 0;
    for (uint32_t index = 0; index < count; index++)
        if (is_register(moves[index].from)) registers |= register_bit(moves[index].from);
    return registers;
}

void emit_moves(Generator *generator, RegisterSet kept) {
    Move *moves = generator->moves.items;
    uint32_t count = generator->moves.count;
    generator->moves.count = 0;
    RegisterSet spare = GENERAL_REGISTERS & ~(kept | generator->pinned);

    while (count > 0) {
        uint32_t count_before = count;
        for (uint32_t index = count; index-- > 0;) {
            Move move = moves[index];
            if (is_read(moves, count, move.to)) continue;
            if (is_slot(move.to) && !is_register(move.from))
                machine_fill_slot(generator, move, spare & ~registers_read(moves, count));
            else
                machine_move(generator, move.to, move.from, move.value);
            if (is_register(move.to)) spare &= ~register_bit(move.to);
            moves[index] = moves[--count];
        }
        if (count == count_before) break_cycle(generator, &moves[0], spare & ~registers_read(moves, count));
    }
}
