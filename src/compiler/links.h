// links.h: sites of compiled code that resolve their reference when they first run.
//
// Such a site loads a cell of its code. While that is 0 it calls link_site, which does what the interpreter would, and
// fills the cell once there is nothing left to do. A kind that gives two values has the second in the next cell.
//
// Most kinds hold for only some references, so that the site can be short. The compiler picks one by what the reference
// is as it compiles. If another process finds something else there, the code gives up and is compiled again.
#pragma once

#include "model/class.h"

typedef enum {
    // A plain field is neither volatile nor a referent.
    LINK_FIELD,  // Its offset.
    LINK_PLAIN_FIELD,
    LINK_STATIC_FIELD,  // The root of its initialized holder's mirror; its offset.
    LINK_PLAIN_STATIC_FIELD,

    LINK_DIRECT_CALL,     // The Method to run, whose holder is initialized if it is static.
    LINK_VTABLE_CALL,     // The offset of its entry in a Class.
    LINK_INTERFACE_CALL,  // The Method of an interface, whose selection proves all that the call must check.
    LINK_VIRTUAL_CALL,    // Any resolved Method; the Class that the instruction names.
    LINK_INVOKER_CALL,    // The static Method of a LinkedCall; the root of its appendix, which may hold null.

    LINK_CONSTANT,     // The root of what an ldc pushes, boxed if it is primitive.
    LINK_NEW,          // An initialized Class that can have instances.
    LINK_ARRAY_CLASS,  // Of what an anewarray makes.
    LINK_CLASS,
    LINK_CLASS_AT_DEPTH,  // Plus the depth of that Class in the display.
    LINK_KIND_COUNT = LINK_CLASS_AT_DEPTH + DISPLAY_SIZE,
} LinkKind;

static inline uint32_t link_cell_count(LinkKind kind) {
    bool has_two = kind == LINK_STATIC_FIELD || kind == LINK_PLAIN_STATIC_FIELD || kind == LINK_VIRTUAL_CALL ||
                   kind == LINK_INVOKER_CALL;
    return has_two ? 2 : 1;
}

// A site tells link_site its kind and its cell in one number.
static inline uint32_t link_request(LinkKind kind, uint32_t cell) { return cell * LINK_KIND_COUNT + kind; }
static inline LinkKind requested_kind(uint32_t request) { return (LinkKind)(request % LINK_KIND_COUNT); }
static inline uint32_t requested_cell(uint32_t request) { return request / LINK_KIND_COUNT; }

bool is_plain_field(const Field *field);
// The shortest that suits a call of the resolved `method` through the class `referenced`.
LinkKind link_kind_of_call(uint8_t opcode, const Class *referenced, const Method *method);

// For the instruction of the thread's top frame. Returns the first value, or 0 if the site throws or is given up.
uint64_t link_site(Thread *thread, uint32_t request);
