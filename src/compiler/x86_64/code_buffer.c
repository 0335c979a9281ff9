#include "compiler/x86_64/code_buffer.h"

enum { SHORT_JUMP_SIZE = 2, NEAR_JUMP_SIZE = 5, NEAR_BRANCH_SIZE = 6, SHORT_FRAME_SIZE = 4, LONG_FRAME_SIZE = 7 };
enum { MAX_THREADED_JUMPS = 8 };
#define NOWHERE UINT32_MAX

// `offset` counts the fixed bytes before a place, and `gaps` the gaps.
typedef struct {
    uint32_t offset, gaps;
} Place;

struct LabelPlace {
    Place place;
    bool is_slow, is_pinned;
};

typedef enum { GAP_JUMP, GAP_PADDING, GAP_FRAME, GAP_DROPPED } GapKind;

// Bytes whose number is decided last.
typedef struct Gap {
    uint32_t offset;
    uint32_t total;  // The size of this gap and all before it.
    Label target;
    uint8_t kind, size;
    union {
        uint8_t condition;  // Of a jump.
        uint8_t alignment;  // Of padding, whose size starts as its limit.
        uint8_t operation;  // Of a frame: ALU_ADD or ALU_SUB.
    };
    bool is_fallen_into : 1, is_jumped_to : 1;
} Gap;

struct Fixup {
    Place place;
    Label label;
    Relocation relocation;
};

// Writing.

static Section new_section(Arena *arena, size_t size) {
    uint8_t *start = arena_allocate(arena, size);
    Section section = {start, start, start + size, .gaps.arena = arena, .fixups.arena = arena, .flow_end = NOWHERE};
    VECTOR_RESERVE(&section.gaps, size / 10);
    VECTOR_RESERVE(&section.fixups, size / 48);
    return section;
}

void assembler_initialize(Assembler *assembler, Arena *arena, size_t expected_size, bool has_avx) {
    *assembler = (Assembler){.section = new_section(arena, 96 + expected_size),
                             .other_section = new_section(arena, 64 + expected_size / 2),
                             .has_avx = has_avx,
                             .arena = arena,
                             .labels.arena = arena};
    VECTOR_RESERVE(&assembler->labels, 8 + expected_size / 8);
    assembler->labels.count = 1;  // NO_LABEL.
}

static uint32_t section_size(const Section *section) { return (uint32_t)(section->next - section->start); }

void grow_section(Assembler *assembler, size_t room) {
    Section *section = &assembler->section;
    size_t used = section_size(section), size = 2 * used + room;
    section->start = memcpy(arena_allocate(assembler->arena, size), section->start, used);
    section->next = section->start + used;
    section->end = section->start + size;
}

void switch_section(Assembler *assembler) {
    Section other = assembler->other_section;
    assembler->other_section = assembler->section;
    assembler->section = other;
    assembler->is_in_slow_section = !assembler->is_in_slow_section;
}

static Place current_place(const Assembler *assembler) {
    return (Place){section_size(&assembler->section), assembler->section.gaps.count};
}

Label new_label(Assembler *assembler) {
    VECTOR_PUSH(&assembler->labels, (struct LabelPlace){.place.offset = NOWHERE});
    return assembler->labels.count - 1;
}

void bind_label(Assembler *assembler, Label label) {
    assembler->labels.items[label] =
        (struct LabelPlace){current_place(assembler), assembler->is_in_slow_section, false};
}

Label label_here(Assembler *assembler) {
    VECTOR_PUSH(&assembler->labels, (struct LabelPlace){current_place(assembler), assembler->is_in_slow_section, true});
    return assembler->labels.count - 1;
}

Stretch begin_stretch(const Assembler *assembler) {
    const Section *section = &assembler->section;
    return (Stretch){.offset = section_size(section),
                     .others = assembler->labels.count + section->gaps.count + section->fixups.count};
}

bool end_stretch(const Assembler *assembler, Stretch *stretch) {
    Stretch next = begin_stretch(assembler);
    stretch->size = next.offset - stretch->offset;
    return next.others == stretch->others;
}

void repeat_stretch(Assembler *assembler, Stretch stretch) {
    Section *section = &assembler->section;
    if ((size_t)(section->end - section->next) < stretch.size) grow_section(assembler, stretch.size);
    section->next = mempcpy(section->next, section->start + stretch.offset, stretch.size);
}

void add_fixup(Assembler *assembler, Label label, Relocation relocation) {
    VECTOR_PUSH(&assembler->section.fixups, (struct Fixup){current_place(assembler), label, relocation});
}

void end_flow(Assembler *assembler) { assembler->section.flow_end = section_size(&assembler->section); }

static void add_gap(Assembler *assembler, Gap gap) {
    Section *section = &assembler->section;
    gap.offset = section_size(section);
    gap.is_fallen_into = section->flow_end != gap.offset;
    section->flow_end = NOWHERE;
    VECTOR_PUSH(&section->gaps, gap);
}

void x86_jump(Assembler *assembler, Flags condition, Label target) {
    add_gap(assembler, (Gap){.kind = GAP_JUMP, .target = target, .condition = (uint8_t)condition});
    if (condition == ALWAYS) end_flow(assembler);
}

void x86_align(Assembler *assembler, int alignment, int limit) {
    uint8_t most = (uint8_t)MINIMUM(alignment - 1, limit);
    add_gap(assembler, (Gap){.kind = GAP_PADDING, .size = most, .alignment = (uint8_t)alignment});
}

void x86_push_frame(Assembler *assembler) { add_gap(assembler, (Gap){.kind = GAP_FRAME, .operation = ALU_SUB}); }
void x86_pop_frame(Assembler *assembler) { add_gap(assembler, (Gap){.kind = GAP_FRAME, .operation = ALU_ADD}); }

// Finishing.

static void append_slow_section(Assembler *assembler) {
    Section *main = &assembler->section, *slow = &assembler->other_section;
    Place end = current_place(assembler);
    if ((size_t)(main->end - main->next) < section_size(slow)) grow_section(assembler, section_size(slow));
    main->next = mempcpy(main->next, slow->start, section_size(slow));

    VECTOR_FOR_EACH(&slow->gaps, gap) {
        gap->offset += end.offset;
        VECTOR_PUSH(&main->gaps, *gap);
    }
    VECTOR_FOR_EACH(&slow->fixups, fixup) {
        fixup->place = (Place){end.offset + fixup->place.offset, end.gaps + fixup->place.gaps};
        VECTOR_PUSH(&main->fixups, *fixup);
    }
    VECTOR_FOR_EACH(&assembler->labels, label) {
        if (label->is_slow) label->place = (Place){end.offset + label->place.offset, end.gaps + label->place.gaps};
    }
}

static Place label_place(const Assembler *assembler, Label label) {
    ASSERT(assembler->labels.items[label].place.offset != NOWHERE);
    return assembler->labels.items[label].place;
}

static bool is_plain_jump(const Gap *gap) { return gap->kind == GAP_JUMP && gap->condition == ALWAYS; }

static Gap *plain_jump_at(const Assembler *assembler, Place place) {
    if (place.gaps >= assembler->section.gaps.count) return NULL;
    Gap *gap = &assembler->section.gaps.items[place.gaps];
    return gap->offset == place.offset && is_plain_jump(gap) ? gap : NULL;
}

static void thread_labels(Assembler *assembler) {
    for (Label each = 1; each < assembler->labels.count; each++) {
        struct LabelPlace *label = &assembler->labels.items[each];
        if (label->is_pinned) continue;
        Gap *jump = plain_jump_at(assembler, label->place);
        for (int hops = 0; jump && hops < MAX_THREADED_JUMPS; hops++) {
            label->place = label_place(assembler, jump->target);
            jump = plain_jump_at(assembler, label->place);
        }
        if (jump) jump->is_jumped_to = true;
    }
}

// Whether nothing but padding lies between the gap at `index` and `target`.
static bool falls_to(const Assembler *assembler, uint32_t index, Label target) {
    const Gap *gaps = assembler->section.gaps.items;
    Place place = label_place(assembler, target);
    if (place.offset != gaps[index].offset || place.gaps <= index) return false;
    while (++index < place.gaps)
        if (gaps[index].kind != GAP_DROPPED && gaps[index].kind != GAP_PADDING) return false;
    return true;
}

// Goes backwards, so that dropping a jump lets those before it fall further.
static void drop_needless_jumps(Assembler *assembler) {
    Gap *gaps = assembler->section.gaps.items;
    for (uint32_t index = assembler->section.gaps.count; index-- > 0;) {
        Gap *jump = &gaps[index];
        if (jump->kind != GAP_JUMP) continue;
        bool is_reached = jump->condition != ALWAYS || jump->is_fallen_into || jump->is_jumped_to;
        if (!is_reached || falls_to(assembler, index, jump->target)) {
            jump->kind = GAP_DROPPED;
            continue;
        }
        if (jump->condition != ALWAYS || jump->is_jumped_to || index == 0) continue;
        Gap *branch = jump - 1;
        if (branch->kind == GAP_JUMP && branch->condition != ALWAYS && branch->offset == jump->offset &&
            falls_to(assembler, index, branch->target)) {
            branch->condition = (uint8_t)flags_negated(branch->condition);
            branch->target = jump->target;
            jump->kind = GAP_DROPPED;
        }
    }
}

static uint32_t place_offset(const Assembler *assembler, Place place) {
    return place.offset + (place.gaps ? assembler->section.gaps.items[place.gaps - 1].total : 0);
}

uint32_t label_offset(const Assembler *assembler, Label label) {
    return place_offset(assembler, label_place(assembler, label));
}

static void assume_largest_sizes(Assembler *assembler, uint32_t frame_size) {
    uint32_t total = 0;
    VECTOR_FOR_EACH(&assembler->section.gaps, gap) {
        if (gap->kind == GAP_JUMP) gap->size = gap->condition == ALWAYS ? NEAR_JUMP_SIZE : NEAR_BRANCH_SIZE;
        if (gap->kind == GAP_FRAME && frame_size)
            gap->size = fits_int8(frame_size) ? SHORT_FRAME_SIZE : LONG_FRAME_SIZE;
        gap->total = total += gap->size;
    }
}

// Gaps only shrink, so a jump that is short enough now stays so. A backward jump sees the savings made before it, and a
// forward one none, since the totals after it have not been lowered yet.
static void shorten_jumps(Assembler *assembler) {
    uint32_t total = 0;
    for (uint32_t index = 0; index < assembler->section.gaps.count; index++) {
        Gap *gap = &assembler->section.gaps.items[index];
        if (gap->kind == GAP_JUMP) {
            bool is_forward = label_place(assembler, gap->target).gaps > index;
            uint32_t end = gap->offset + (is_forward ? gap->total : total + SHORT_JUMP_SIZE);
            if (fits_int8((int64_t)label_offset(assembler, gap->target) - end)) gap->size = SHORT_JUMP_SIZE;
        }
        gap->total = total += gap->size;
    }
}

static void settle_padding(Assembler *assembler) {
    uint32_t total = 0;
    VECTOR_FOR_EACH(&assembler->section.gaps, gap) {
        if (gap->kind == GAP_PADDING) {
            uint32_t padding = -(gap->offset + total) & (gap->alignment - 1u);
            gap->size = padding <= gap->size ? (uint8_t)padding : 0;
        }
        gap->total = total += gap->size;
    }
}

static void write_padding(uint8_t *next, uint32_t size) {
    static const char no_operations[][10] = {
        "\x90",
        "\x66\x90",
        "\x0f\x1f\x00",
        "\x0f\x1f\x40\x00",
        "\x0f\x1f\x44\x00\x00",
        "\x66\x0f\x1f\x44\x00\x00",
        "\x0f\x1f\x80\x00\x00\x00\x00",
        "\x0f\x1f\x84\x00\x00\x00\x00\x00",
        "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
    };
    for (uint32_t part; size > 0; next += part, size -= part) {
        part = (uint32_t)MINIMUM(size, COUNT_OF(no_operations));
        memcpy(next, no_operations[part - 1], part);
    }
}

static void write_jump(const Assembler *assembler, const Gap *gap, uint8_t *next) {
    int32_t distance = (int32_t)(label_offset(assembler, gap->target) - (gap->offset + gap->total));
    if (gap->size == SHORT_JUMP_SIZE) {
        ASSERT(fits_int8(distance));
        *next++ = gap->condition == ALWAYS ? 0xeb : 0x70 | gap->condition;
        *next = (uint8_t)distance;
        return;
    }
    if (gap->condition != ALWAYS) *next++ = 0x0f;
    *next++ = gap->condition == ALWAYS ? 0xe9 : 0x80 | gap->condition;
    memcpy(next, &distance, sizeof distance);
}

static void write_frame_change(const Gap *gap, uint8_t *next, uint32_t frame_size) {
    const uint8_t start[] = {0x48, gap->size == SHORT_FRAME_SIZE ? 0x83 : 0x81, (uint8_t)(0xc4 | gap->operation << 3)};
    memcpy(mempcpy(next, start, sizeof start), &frame_size, gap->size - sizeof start);
}

static void resolve_fixups(const Assembler *assembler, CodeImage *image) {
    image->relocations = ARENA_ARRAY(assembler->arena, Relocation, assembler->section.fixups.count);
    image->relocation_count = 0;
    VECTOR_FOR_EACH(&assembler->section.fixups, fixup) {
        Relocation relocation = fixup->relocation;
        relocation.offset = place_offset(assembler, fixup->place);
        if (fixup->label) relocation.addend = (int32_t)label_offset(assembler, fixup->label);
        if (fixup->label && relocation.field == FIELD_RELATIVE_32) {
            int32_t distance = relocation.addend - (int32_t)(relocation.offset + sizeof distance);
            memcpy(image->bytes + relocation.offset, &distance, sizeof distance);
        } else {
            image->relocations[image->relocation_count++] = relocation;
        }
    }
}

void assembler_finish(Assembler *assembler, CodeImage *image) {
    append_slow_section(assembler);
    thread_labels(assembler);
    drop_needless_jumps(assembler);
    assume_largest_sizes(assembler, image->frame_size);
    shorten_jumps(assembler);
    settle_padding(assembler);

    const Section *section = &assembler->section;
    image->size = image->instruction_size = place_offset(assembler, current_place(assembler));
    uint8_t *next = image->bytes = arena_allocate(assembler->arena, image->size);
    uint32_t copied = 0;
    VECTOR_FOR_EACH(&section->gaps, gap) {
        if (gap->size == 0) continue;
        next = mempcpy(next, section->start + copied, gap->offset - copied);
        copied = gap->offset;
        if (gap->kind == GAP_JUMP) write_jump(assembler, gap, next);
        if (gap->kind == GAP_PADDING) write_padding(next, gap->size);
        if (gap->kind == GAP_FRAME) write_frame_change(gap, next, image->frame_size);
        next += gap->size;
    }
    memcpy(next, section->start + copied, section_size(section) - copied);
    resolve_fixups(assembler, image);
}
