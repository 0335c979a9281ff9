// branches.h: handlers for branches and switches. A target is the address of its cell.
#pragma once

#include "interpreter/machine.h"

// Every loop has a backward branch, so that is where loops are counted and threads poll.
static ALWAYS_INLINE Outcome jump(Machine *machine, const Cell *target) {
    bool is_backward = target <= machine->pc;
    machine->pc = target;
    if (!is_backward) return NEXT;
    if (UNLIKELY(--frame_method(running_frame(machine))->hotness < 0)) return SLOW_LOOP;
    return UNLIKELY(LOAD_RELAXED(&machine->thread->stack_limit) == STACK_LIMIT_POLL) ? SLOW_LOOP : NEXT;
}

// `order` is 0, 1 or 2 for less, equal or greater. One handler for all six conditions leaves opcodes for fusing.
static ALWAYS_INLINE Outcome branch(Machine *machine, int popped, unsigned order) {
    pop(machine, popped);
    if ((byte_operand(machine->pc) >> order) & 1) return jump(machine, address_operand(machine->pc, 0));
    return advance(machine, 3);
}

static ALWAYS_INLINE unsigned order_of(int32_t left, int32_t right) { return (left >= right) + (left > right); }

HANDLER(IF) { return branch(machine, 1, order_of(as_int(machine->top), 0)); }
HANDLER(IF_ICMP) { return branch(machine, 2, order_of(as_int(peek(machine, 1)), as_int(machine->top))); }
HANDLER(IF_NULL) { return branch(machine, 1, 1 + (machine->top != 0)); }
HANDLER(IF_ACMP) { return branch(machine, 2, 1 + (machine->top != peek(machine, 1))); }
HANDLER(GOTO) { return jump(machine, address_operand(machine->pc, 0)); }

HANDLER(TABLESWITCH) {
    const Cell *pc = machine->pc;
    uint32_t index = (uint32_t)machine->top - word_operand(pc, SWITCH_LOW);
    pop(machine, 1);
    return jump(machine,
                address_operand(pc, index < word_operand(pc, SWITCH_COUNT) ? SWITCH_CASES + index : SWITCH_DEFAULT));
}

HANDLER(LOOKUPSWITCH) {
    const Cell *pc = machine->pc;
    int32_t key = as_int(machine->top);
    pop(machine, 1);
    for (size_t low = 0, high = word_operand(pc, SWITCH_COUNT); low < high;) {
        size_t middle = (low + high) / 2;
        int32_t found = (int32_t)word_operand(pc, SWITCH_CASES + 2 * middle);
        if (found == key) return jump(machine, address_operand(pc, SWITCH_CASES + 2 * middle + 1));
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return jump(machine, address_operand(pc, SWITCH_DEFAULT));
}
