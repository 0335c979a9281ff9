// operations.h: every operation of the IR, and what it means.
//
// Inputs are written a, b, c... in order. Arithmetic is typed by the instruction's type and follows Java. The upper
// half of an int's register is undefined. Metadata addresses and raw words are longs. Only the heap holds narrow
// references: loads widen them and stores narrow them, so every reference in the IR is a plain address.
//
// Operations that compare take their operands as a and b, both of one type, and test `condition`.
//
// Operations that access memory do so at a + b * 2^access.scale + access.offset. The base a is a reference or a long.
// The index b is NULL, a long, or an int that is known not to be negative. No derived pointer ever exists as a value.
#pragma once

typedef enum {
    IS_PURE = 1,  // Depends on its inputs only, cannot fail, and may be moved, shared or dropped.
    IS_COMMUTATIVE = 2,
    IS_DROPPABLE = 4,    // Not pure, but may be dropped if nothing uses it.
    IS_ACCESS = 8,       // Has an address and `access`.
    IS_COMPARISON = 16,  // Has `condition`.
    IS_SAFEPOINT = 32,   // Has `state`. The collector may run, and the frame may be deoptimized.
    KILLS_MEMORY = 64,   // Any mutable location may have changed afterwards; no access moves across it.
    IS_TERMINATOR = 128,
} OperationProperty;

// clang-format off
#define IR_OPERATIONS(OPERATION)                                                                                       \
    /* These four are in no block; the back end makes the first three anew wherever they are needed. */                \
    /* `bits`: an int sign-extended, a long, the bits of a float (zero-extended) or double, or the null reference. */  \
    OPERATION(CONSTANT, "constant", IS_PURE)                                                                           \
    /* The address `symbol.target`, a long and a relocation. Below 2 GB unless its kind is TARGET_SYMBOL. */           \
    OPERATION(SYMBOL, "symbol", IS_PURE)                                                                               \
    /* The constant object `object`, never null; loaded from a root slot. */                                           \
    OPERATION(OBJECT, "object", IS_PURE)                                                                               \
    /* Only in frame states and in others of its kind: an object that was never allocated. Inputs are its fields. */   \
    OPERATION(VIRTUAL_OBJECT, "virtual_object", 0)                                                                     \
                                                                                                                       \
    /* Argument number `index`, counting a long as one. All parameters, used or not, lead the entry block in order. */ \
    /* OSR code has one, a long: the address of the interpreted frame's locals, with local i at byte 8 * i. */         \
    OPERATION(PARAMETER, "parameter", 0)                                                                               \
    /* Input i is the value along predecessor i. Phis lead their block. */                                             \
    OPERATION(PHI, "phi", IS_DROPPABLE)                                                                                \
    /* The address of the running Thread, a long. */                                                                   \
    OPERATION(THREAD, "thread", IS_PURE)                                                                               \
    /* The exception, as the first instruction of a landing pad. */                                                    \
    OPERATION(CAUGHT_EXCEPTION, "caught_exception", 0)                                                                 \
                                                                                                                       \
    /* Of all four numeric types. If one input of a commutative operation is constant, it is b. */                     \
    OPERATION(ADD, "add", IS_PURE | IS_COMMUTATIVE)                                                                    \
    OPERATION(SUBTRACT, "subtract", IS_PURE)                                                                           \
    OPERATION(MULTIPLY, "multiply", IS_PURE | IS_COMMUTATIVE)                                                          \
    OPERATION(NEGATE, "negate", IS_PURE)                                                                               \
    /* Of ints and longs. An earlier test has shown that b is not 0. MIN_VALUE / -1 is the back end's to handle. */    \
    OPERATION(DIVIDE, "divide", IS_DROPPABLE)                                                                          \
    OPERATION(REMAINDER, "remainder", IS_DROPPABLE)                                                                    \
    /* The upper half of the signed 128-bit product of two longs. */                                                   \
    OPERATION(MULTIPLY_HIGH, "multiply_high", IS_PURE | IS_COMMUTATIVE)                                                \
    OPERATION(AND, "and", IS_PURE | IS_COMMUTATIVE)                                                                    \
    OPERATION(OR, "or", IS_PURE | IS_COMMUTATIVE)                                                                      \
    OPERATION(XOR, "xor", IS_PURE | IS_COMMUTATIVE)                                                                    \
    /* The distance b is an int, taken modulo the width of a. */                                                       \
    OPERATION(SHIFT_LEFT, "shift_left", IS_PURE)                                                                       \
    OPERATION(SHIFT_RIGHT, "shift_right", IS_PURE)                                                                     \
    OPERATION(SHIFT_RIGHT_UNSIGNED, "shift_right_unsigned", IS_PURE)                                                   \
    OPERATION(ROTATE_LEFT, "rotate_left", IS_PURE)                                                                     \
    OPERATION(REVERSE_BYTES, "reverse_bytes", IS_PURE)                                                                 \
    /* An int from an int or a long. Used only if machine_supports() them, as are ROUND and FUSED_MULTIPLY_ADD. */     \
    OPERATION(COUNT_ONES, "count_ones", IS_PURE)                                                                       \
    OPERATION(COUNT_LEADING_ZEROS, "count_leading_zeros", IS_PURE)                                                     \
    OPERATION(COUNT_TRAILING_ZEROS, "count_trailing_zeros", IS_PURE)                                                   \
    /* Of floats and doubles. ROUND gives a whole number of the same type, rounding as `index`, a Rounding, says. */   \
    OPERATION(FLOAT_DIVIDE, "float_divide", IS_PURE)                                                                   \
    OPERATION(FLOAT_MINIMUM, "float_minimum", IS_PURE | IS_COMMUTATIVE) /* As in Math, but giving any NaN. */           \
    OPERATION(FLOAT_MAXIMUM, "float_maximum", IS_PURE | IS_COMMUTATIVE)                                                \
    OPERATION(ABSOLUTE, "absolute", IS_PURE)                                                                           \
    OPERATION(SQUARE_ROOT, "square_root", IS_PURE)                                                                     \
    OPERATION(ROUND, "round", IS_PURE)                                                                                 \
    OPERATION(FUSED_MULTIPLY_ADD, "fused_multiply_add", IS_PURE) /* a * b + c */                                       \
                                                                                                                       \
    /* Java's cast from the numeric type of a to the instruction's: i2l, l2i, d2i with saturation, and so on. */       \
    OPERATION(CONVERT, "convert", IS_PURE)                                                                             \
    /* The same bits: between int and float, or between long and double. */                                            \
    OPERATION(REINTERPRET, "reinterpret", IS_PURE)                                                                     \
    /* i2b and i2s. (i2c is an AND.) */                                                                                \
    OPERATION(EXTEND_BYTE, "extend_byte", IS_PURE)                                                                     \
    OPERATION(EXTEND_SHORT, "extend_short", IS_PURE)                                                                   \
    /* The long whose low half is the int a and whose upper half is 0. */                                              \
    OPERATION(ZERO_EXTEND, "zero_extend", IS_PURE)                                                                     \
    /* c if the comparison holds, else d. The type of c and d, which may be any, is independent of that of a and b. */ \
    OPERATION(SELECT, "select", IS_PURE | IS_COMPARISON)                                                               \
                                                                                                                       \
    /* A load is safe only below the tests that dominate it. Volatile ones are followed by a FENCE. */                 \
    OPERATION(LOAD, "load", IS_ACCESS | IS_DROPPABLE)                                                                  \
    /* Stores c, truncated. MEMORY_REFERENCE brings the collector's barriers, unless NEEDS_NO_BARRIER is set. */       \
    OPERATION(STORE, "store", IS_ACCESS)                                                                               \
    /* The same for a primitive, if the int d is not 0. Otherwise the address need not be valid. */ \
    OPERATION(STORE_IF, "store_if", IS_ACCESS) \
    /* System.arraycopy(a, b, c, d, e), with every check passed, for elements that are laid out as `access` says. */   \
    /* It has no barrier, so the builder makes it only for primitives. */                                              \
    OPERATION(COPY, "copy", 0)                                                                                         \
    /* These are atomic and full fences, on MEMORY_INT, MEMORY_LONG or MEMORY_REFERENCE (with the card mark). */       \
    /* Stores d if the location holds c. The first gives 1 if it did, else 0; the second gives what was found. */      \
    OPERATION(COMPARE_AND_SET, "compare_and_set", IS_ACCESS | KILLS_MEMORY)                                            \
    OPERATION(COMPARE_AND_EXCHANGE, "compare_and_exchange", IS_ACCESS | KILLS_MEMORY)                                  \
    /* Store c, or add it, and give the old value. */                                                                  \
    OPERATION(EXCHANGE, "exchange", IS_ACCESS | KILLS_MEMORY)                                                          \
    OPERATION(FETCH_AND_ADD, "fetch_and_add", IS_ACCESS | KILLS_MEMORY)                                                \
    /* Orders accesses as `index`, a Fence, says. On x86-64 only FENCE_FULL emits anything. */                         \
    OPERATION(FENCE, "fence", KILLS_MEMORY)                                                                            \
    /* Emits nothing, but a must be in some frame or register up to here. */                                           \
    OPERATION(KEEP_ALIVE, "keep_alive", 0)                                                                             \
    /* The snapshot barrier for a, which was read from a weak place or replaced atomically just before. */             \
    OPERATION(LOG_REFERENCE, "log_reference", 0)                                                                       \
    /* Tells the processor that this is a spin loop. */                                                                \
    OPERATION(SPIN_WAIT, "spin_wait", KILLS_MEMORY)                                                                    \
                                                                                                                       \
    /* A zeroed instance of the initialized class a, a SYMBOL, of `index` bytes. Never a finalizer's business. */      \
    /* Below the full level, a may be any value, and then tells the size. */                                           \
    OPERATION(NEW_INSTANCE, "new_instance", IS_SAFEPOINT | IS_DROPPABLE)                                               \
    /* A zeroed array of class a, which need not be constant, and of length b, which is known not to be negative. */   \
    /* Its elements start at byte access.offset and take 2^access.scale bytes each. */                                 \
    OPERATION(NEW_ARRAY, "new_array", IS_SAFEPOINT | IS_DROPPABLE)                                                     \
    /* The same in the frame, for constant a and b, reusing its slots each time. References in it are MEMORY_ROOT. */  \
    /* The collector never sees the value; passes/stack_allocation.c says what may use it. */                          \
    OPERATION(STACK_ARRAY, "stack_array", IS_DROPPABLE)                                                                \
    /* What valueOf(b) gives for the box class a, whose value field is `access`: a new box, or element b + 128 of */   \
    /* the constant array c, whose length is d. Only in full code, and expanded before the back end. */                \
    OPERATION(BOX, "box", IS_SAFEPOINT | IS_DROPPABLE)                                                                 \
    /* a is not null. The state of an entry is the one after it, so that deoptimization does not lock twice. */        \
    OPERATION(MONITOR_ENTER, "monitor_enter", IS_SAFEPOINT | KILLS_MEMORY)                                             \
    /* a is the top of the thread's lock stack. Its slow path is a leaf call. */                                       \
    OPERATION(MONITOR_EXIT, "monitor_exit", KILLS_MEMORY)                                                              \
    /* 1 if class a is class b or a subtype of it, else 0. Either may be a SYMBOL. The builder does constant */        \
    /* superclasses within the display itself, so a constant b is an interface, a deep class or an array class. */     \
    OPERATION(IS_SUBTYPE, "is_subtype", IS_PURE)                                                                       \
    /* The Method that class a selects for b, a Method declared by an interface. Its slow path may throw. */           \
    OPERATION(FIND_INTERFACE_METHOD, "find_interface_method", IS_SAFEPOINT)                                            \
    /* What the site of the constant request a is linked to (compiler/links.h). Its slow path may run Java. */         \
    OPERATION(LINK, "link", IS_SAFEPOINT | KILLS_MEMORY)                                                               \
    /* A safepoint poll in a loop's header. The prologue, with its poll and stack check, is the back end's. */         \
    OPERATION(POLL, "poll", IS_SAFEPOINT)                                                                              \
    /* Continues if the comparison holds. Otherwise deoptimizes, giving `trap` as the reason. */                       \
    OPERATION(GUARD, "guard", IS_COMPARISON)                                                                           \
                                                                                                                       \
    /* Quick code's profiling. In all three, a is the SYMBOL of a profile, b is NULL, and no update is atomic. */      \
    /* Adds 1 to the 32-bit counter at the address. */                                                                 \
    OPERATION(COUNT, "count", IS_ACCESS)                                                                               \
    /* Subtracts the constant c from the 32-bit counter at the address; if that makes it negative, tells tiering. */   \
    /* `state` is at the method's start, or at a loop header if IS_BACK_EDGE is set. */                                \
    OPERATION(COUNT_DOWN, "count_down", IS_ACCESS | IS_SAFEPOINT)                                                      \
    /* Does type_profile_add(address, c, 1) for a class c; for a reference c, updates an ArgumentProfile. */                                                        \
    OPERATION(PROFILE_CLASS, "profile_class", IS_ACCESS)                                                               \
                                                                                                                       \
    /* Calls Method a, which need not be constant, with the other inputs as arguments. Its state is the only kind */   \
    /* that does not re-execute: the arguments are popped, and the result is to be pushed. */                          \
    /* This and the next one may end a block. Then successor 0 is the normal path, where alone the result exists, */   \
    /* and successor 1 is the landing pad; each has no other predecessor. */                                           \
    OPERATION(CALL, "call", IS_SAFEPOINT | KILLS_MEMORY)                                                               \
    /* Calls the C `function` with the Thread and up to four ints, longs or references. It may stop for a */           \
    /* safepoint, and it throws by leaving an exception pending. The result, if any, is what it returns. */            \
    OPERATION(CALL_RUNTIME, "call_runtime", IS_SAFEPOINT | KILLS_MEMORY)                                               \
    /* Calls the C `function` with the inputs, of any type, all of which fit in registers. It neither stops nor */     \
    /* throws. It writes any memory, unless WRITES_NOTHING or WRITES_ONLY_PRIMITIVES is set. */                        \
    OPERATION(CALL_LEAF, "call_leaf", 0)                                                                               \
    /* Runs `vector_loop` (ir/vector_loop.h) over a elements, a multiple of its lanes, with the other inputs. */       \
    /* Used only if machine_supports() it. */                                                                          \
    OPERATION(VECTOR_LOOP, "vector_loop", KILLS_MEMORY)                                                                \
                                                                                                                       \
    OPERATION(JUMP, "jump", IS_TERMINATOR)                                                                             \
    /* Goes to successor 0 if the comparison holds, else to successor 1. */                                            \
    OPERATION(BRANCH, "branch", IS_TERMINATOR | IS_COMPARISON)                                                         \
    /* Goes to successor table.targets[a]; the int a is known to lie in [0, table.length). */                          \
    OPERATION(SWITCH, "switch", IS_TERMINATOR)                                                                         \
    /* Returns a, if there is an input. All locks have been released. */                                               \
    OPERATION(RETURN, "return", IS_TERMINATOR)                                                                         \
    /* A GUARD that always fails. */                                                                                   \
    OPERATION(DEOPTIMIZE, "deoptimize", IS_TERMINATOR)                                                                 \
    /* Follows a runtime call that always throws. */                                                                   \
    OPERATION(UNREACHABLE, "unreachable", IS_TERMINATOR)
// clang-format on

#define AS_OPERATION(operation, name, properties) IR_##operation,
typedef enum { IR_OPERATIONS(AS_OPERATION) IR_OPERATION_COUNT } Operation;
#undef AS_OPERATION

typedef struct {
    const char *name;
    unsigned properties;
} OperationInfo;

extern const OperationInfo operation_table[IR_OPERATION_COUNT];

typedef enum { IR_VOID, IR_INT, IR_LONG, IR_FLOAT, IR_DOUBLE, IR_REFERENCE } IrType;

// A condition and its negation differ in the lowest bit. References take the first two only. Floats and doubles take
// the first six, and if either operand is a NaN the comparison holds exactly when HOLDS_IF_UNORDERED is set.
typedef enum {
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_LESS,
    IF_GREATER_OR_EQUAL,
    IF_GREATER,
    IF_LESS_OR_EQUAL,
    IF_BELOW,  // These four are unsigned.
    IF_ABOVE_OR_EQUAL,
    IF_ABOVE,
    IF_BELOW_OR_EQUAL,
    IF_NO_BITS,  // (a & b) == 0
    IF_ANY_BITS,
} Relation;

static inline Relation condition_negated(Relation condition) { return (Relation)(condition ^ 1); }

// The condition that holds of (b, a) when `condition` holds of (a, b).
static inline Relation condition_swapped(Relation condition) {
    if (condition <= IF_NOT_EQUAL || condition >= IF_NO_BITS) return condition;
    return (Relation)(condition ^ (condition < IF_BELOW ? IF_LESS ^ IF_GREATER : IF_BELOW ^ IF_ABOVE));
}

typedef enum {
    MEMORY_BYTE,  // The first five load as ints.
    MEMORY_UNSIGNED_BYTE,
    MEMORY_SHORT,
    MEMORY_CHAR,
    MEMORY_INT,
    MEMORY_LONG,
    MEMORY_FLOAT,
    MEMORY_DOUBLE,
    MEMORY_REFERENCE,    // As the heap holds it, narrow or wide.
    MEMORY_LOW_ADDRESS,  // 32 bits, which load as a long, zero-extended.
    MEMORY_ROOT,         // A full-width reference outside the heap. Has no barrier.
} MemoryType;

typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;
typedef enum { FENCE_ACQUIRE, FENCE_RELEASE, FENCE_FULL } Fence;
