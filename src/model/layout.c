// Fields are placed from the widest to the narrowest, so the only holes are where a class's fields meet its
// superclass's; narrow fields fill those. References stay together, so that the collector sees few runs.
#include "model/layout.h"

#include "base/options.h"
#include "base/vector.h"
#include "model/field.h"
#include "model/library.h"
#include "model/loader.h"

enum { NO_GROUP = -1 };

typedef struct {
    uint32_t end, gap_start, gap_end;
    VECTOR(ReferenceRun) runs;
} Layout;

// A field that awaits its place.
typedef struct {
    uint32_t *offset;
    BasicType type;
    bool is_static, is_traced;
    int group;  // Of @Contended fields that may share a cache line: the index of the first. Else NO_GROUP.
} Request;

typedef VECTOR(Request) Requests;

static uint32_t size_of(BasicType type) { return type == TYPE_REFERENCE ? reference_size : basic_type_size(type); }

static uint32_t place(Layout *layout, uint32_t size) {
    if (layout->gap_end - layout->gap_start >= size && layout->gap_end % size == 0) return layout->gap_end -= size;
    uint32_t offset = align_up(layout->end, size);
    if (offset - layout->end > layout->gap_end - layout->gap_start) {
        layout->gap_start = layout->end;
        layout->gap_end = offset;
    }
    layout->end = offset + size;
    return offset;
}

static void add_to_runs(Layout *layout, uint32_t offset) {
    ReferenceRun *last = layout->runs.count ? &VECTOR_LAST(&layout->runs) : NULL;
    if (last && last->offset + last->count * reference_size == offset)
        last->count++;
    else
        VECTOR_PUSH(&layout->runs, (ReferenceRun){offset, 1});
}

// Fields are placed in the order of their ranks. Static references come first, as the mirror's map requires.
static int rank_of(const Request *request) {
    if (request->type == TYPE_REFERENCE) return request->is_static ? 0 : 2;
    int log_size = basic_type_log_size(request->type);
    return log_size == 3 ? 1 : 5 - log_size;
}

static void place_group(Layout *layout, const Requests *requests, bool is_static, int group) {
    for (int rank = 0; rank <= 5; rank++) {
        VECTOR_FOR_EACH(requests, request) {
            if (request->is_static != is_static || request->group != group || rank_of(request) != rank) continue;
            *request->offset = place(layout, size_of(request->type));
            if (request->is_traced) add_to_runs(layout, *request->offset);
        }
    }
}

static void pad(Layout *layout) {
    layout->end = align_up(layout->end + (uint32_t)options.contended_padding_width, OBJECT_ALIGNMENT);
    layout->gap_start = layout->gap_end = 0;
}

static const char *contention_group(const ClassFile *file, uint16_t flags, AttributeList attributes) {
    bool is_honoured = options.enable_contended && ((flags & ANNOTATED_CONTENDED) || !options.restrict_contended);
    return is_honoured ? attribute_contention_group(file, attributes) : NULL;
}

// A field that names no group is in one of its own.
static int group_of(const ClassFile *file, int index) {
    const FieldInfo *fields = class_file_fields(file);
    const char *name = contention_group(file, fields[index].flags, fields[index].attributes);
    if (!name || (fields[index].access_flags & ACC_STATIC)) return NO_GROUP;
    for (int earlier = 0; *name && earlier < index; earlier++) {
        const char *other = contention_group(file, fields[earlier].flags, fields[earlier].attributes);
        if (other && !(fields[earlier].access_flags & ACC_STATIC) && !strcmp(name, other)) return earlier;
    }
    return index;
}

// The collector deals with these two fields of Reference itself.
static bool is_weak_field(Class **library_entry, const Field *field) {
    return library_entry == &library.reference &&
           (!strcmp(field_name(field), "referent") || !strcmp(field_name(field), "discovered"));
}

static void make_fields(Class *class, Class **library_entry, Requests *requests) {
    const ClassFile *file = class->file;
    class->field_count = file->field_count;
    class->fields = loader_allocate(class->loader, file->field_count * sizeof(Field));
    for (int index = 0; index < file->field_count; index++) {
        const FieldInfo *info = &class_file_fields(file)[index];
        Field *field = &class->fields[index];
        *field = (Field){.holder_address = low_address(class),
                         .access_flags = info->access_flags,
                         .type = info->type,
                         .is_stable = info->flags & ANNOTATED_STABLE};
        bool is_static = field_is_static(field), is_reference = info->type == TYPE_REFERENCE;
        class->static_reference_count += is_static && is_reference;
        VECTOR_PUSH(requests,
                    (Request){.offset = &field->offset,
                              .type = info->type,
                              .is_static = is_static,
                              .group = group_of(file, index),
                              .is_traced = !is_static && is_reference && !is_weak_field(library_entry, field)});
    }
    for (size_t index = 0; library_entry && index < library_added_field_count; index++) {
        const AddedField *added = &library_added_fields[index];
        if (added->class == library_entry)
            VECTOR_PUSH(requests, (Request){added->offset, added->type, .is_traced = added->type == TYPE_REFERENCE,
                                            .group = NO_GROUP});
    }
}

static uint32_t plain_slots_of(const Class *class, Class **library_entry) {
    bool is_special = library_entry == &library.reference || library_entry == &library.class ||
                      library_entry == &library.class_loader;
    if (is_special || (class->super && !class->super->plain_slots)) return 0;
    uint32_t slots = UINT32_C(1) << 31;
    for (const ReferenceRun *run = class->reference_runs; run < class->reference_runs + class->reference_run_count;
         run++) {
        uint32_t first = run->offset / reference_size;
        if (first + run->count > 32) return 0;
        slots |= ((UINT32_C(1) << run->count) - 1) << (32 - first - run->count);
    }
    return slots;
}

static void lay_out_instance(Class *class, const Requests *requests) {
    const Class *super = class->super;
    Layout layout = {.end = OBJECT_HEADER_SIZE};
    if (super) {
        layout = (Layout){super->fields_end, super->gap_start, super->gap_end, {0}};
        for (int run = 0; run < super->reference_run_count; run++)
            VECTOR_PUSH(&layout.runs, super->reference_runs[run]);
    }
    bool is_padded = contention_group(class->file, class->file->flags, class->file->attributes);
    if (is_padded) pad(&layout);
    place_group(&layout, requests, false, NO_GROUP);

    bool adds_references = false;
    for (int index = 0; index < (int)requests->count; index++) {
        adds_references |= requests->items[index].is_traced;
        if (requests->items[index].group != index) continue;
        pad(&layout);
        place_group(&layout, requests, false, index);
        is_padded = true;
    }
    if (is_padded) pad(&layout);

    class->fields_end = layout.end;
    class->gap_start = layout.gap_start;
    class->gap_end = layout.gap_end;
    class->instance_size = align_up(layout.end, OBJECT_ALIGNMENT);
    class->reference_run_count = (uint16_t)layout.runs.count;
    if (adds_references) {
        size_t size = layout.runs.count * sizeof(ReferenceRun);
        class->reference_runs = memcpy(loader_allocate(class->loader, size), layout.runs.items, size);
    } else if (super) {
        class->reference_runs = super->reference_runs;
    }
    VECTOR_FREE(&layout.runs);
}

uint32_t lay_out_fields(Class *class, Class **library_entry) {
    Requests requests = {0};
    make_fields(class, library_entry, &requests);
    lay_out_instance(class, &requests);
    class->plain_slots = plain_slots_of(class, library_entry);

    // Class's supertypes are laid out before its size is known, but have no static fields.
    uint32_t start = library_entry == &library.class ? class->instance_size
                     : library.class                 ? mirror_statics_offset()
                                                     : 0;
    Layout statics = {.end = start};
    place_group(&statics, &requests, true, NO_GROUP);
    CHECK(start || !statics.end);
    VECTOR_FREE(&requests);
    return align_up(statics.end - start, OBJECT_ALIGNMENT);
}
