#include "code/site.h"

#include "code/site_encoding.h"

static ALWAYS_INLINE uint64_t read_wide_number(const uint8_t **next) {
    uint64_t number = *(*next)++;
    if (LIKELY(number < 0x80)) return number;
    number &= 0x7f;
    for (int shift = 7;; shift += 7) {
        uint64_t byte = *(*next)++;
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

static ALWAYS_INLINE uint32_t read_number(const uint8_t **next) { return (uint32_t)read_wide_number(next); }

static const uint8_t *record_at(const Code *code, uint32_t position) {
    return code->instructions + code->site_data + position;
}

static void *address_at(const Code *code, uint32_t index) {
    return low_pointer(((const LowAddress *)(code->instructions + code->addresses))[index]);
}

static ALWAYS_INLINE uint32_t index_entry(const Code *code, bool is_narrow, uint32_t index) {
    const void *entries = code->instructions + code->sites;
    return is_narrow ? ((const uint16_t *)entries)[index] : ((const uint32_t *)entries)[index];
}

// Returns the position of the record, or 0.
static ALWAYS_INLINE uint32_t search_index(const Code *code, bool is_narrow, uint32_t pc_offset) {
    uint32_t site = 0;
    for (uint32_t count = code->site_count; count > 1; count -= count / 2)
        site += index_entry(code, is_narrow, site + count / 2) <= pc_offset ? count / 2 : 0;
    if (code->site_count == 0 || index_entry(code, is_narrow, site) != pc_offset) return 0;
    return index_entry(code, is_narrow, code->site_count + site);
}

static uint32_t find_site(const Code *code, const void *pc) {
    uint32_t pc_offset = (uint32_t)((const uint8_t *)pc - code->instructions);
    bool is_narrow = code->addresses - code->sites == code->site_count * 2 * sizeof(uint16_t);
    return is_narrow ? search_index(code, true, pc_offset) : search_index(code, false, pc_offset);
}

bool code_has_site(const Code *code, const void *pc) { return find_site(code, pc) != 0; }

Site code_site(const Code *code, const void *pc) {
    uint32_t position = find_site(code, pc);
    CHECK(position);
    const uint8_t *next = record_at(code, position);
    unsigned flags = *next++;
    Site site = {.on_exception = flags & SITE_ACTION_MASK, .reexecutes = flags & SITE_REEXECUTES};
    if (site.on_exception == ON_EXCEPTION_LAND) site.landing_pad = code->instructions + read_number(&next);
    if (flags & SITE_HAS_LOCKS) site.lock_count = read_number(&next);
    if (flags & SITE_HAS_REGISTERS) site.reference_registers = read_number(&next);
    if (flags & SITE_HAS_VIRTUAL_OBJECTS) site.virtual_objects = read_number(&next);
    if (flags & SITE_HAS_REASON) site.trap_reason = *next++;
    site.scope = read_number(&next);
    site.slot_map_size = read_number(&next);
    site.slot_map = next;
    return site;
}

Scope code_scope(const Code *code, ScopeId id) {
    const uint8_t *next = record_at(code, id);
    Scope scope = {.method = address_at(code, read_number(&next))};
    scope.bci = read_number(&next);
    scope.caller = read_number(&next);
    scope.local_count = read_number(&next);
    uint32_t count_and_flag = read_number(&next);
    scope.stack_count = count_and_flag >> 1;
    if (count_and_flag & 1) {
        scope.lock_count = read_number(&next);
        scope.elided_lock_count = read_number(&next);
    }
    scope.values = (LocationReader){code, next};
    return scope;
}

ValueLocation read_location(LocationReader *reader) {
    unsigned tag = *reader->next++;
    uint64_t payload = tag >> LOCATION_PAYLOAD_SHIFT;
    if (payload == LOCATION_PAYLOAD_FOLLOWS) payload = read_wide_number(&reader->next);

    ValueLocation location = {.kind = tag & LOCATION_KIND_MASK, .is_reference = tag & LOCATION_IS_REFERENCE};
    if (location.kind == LOCATION_CONSTANT)
        location.bits = (int64_t)(payload >> 1 ^ -(payload & 1));
    else if (location.kind == LOCATION_ROOT)
        location.root = address_at(reader->code, (uint32_t)payload);
    else
        location.index = (uint32_t)payload;
    return location;
}

uint32_t site_virtual_object_count(const Code *code, const Site *site) {
    if (!site->virtual_objects) return 0;
    const uint8_t *next = record_at(code, site->virtual_objects);
    return read_number(&next);
}

VirtualObject site_virtual_object(const Code *code, const Site *site, uint32_t index) {
    const uint8_t *next = record_at(code, site->virtual_objects);
    for (uint32_t skipped = 0; skipped <= index; skipped++) read_number(&next);
    next = record_at(code, read_number(&next));

    VirtualObject object = {.class = address_at(code, read_number(&next))};
    object.length = (int32_t)read_number(&next);
    object.field_count = read_number(&next);
    object.fields = (LocationReader){code, next};
    return object;
}

VirtualField read_virtual_field(LocationReader *reader) {
    VirtualField field = {.offset = read_number(&reader->next)};
    field.type = *reader->next++;
    field.value = read_location(reader);
    return field;
}

ValueLocation scope_location(const Scope *scope, uint32_t position) {
    LocationReader reader = scope->values;
    ValueLocation location = read_location(&reader);
    while (position-- > 0) location = read_location(&reader);
    return location;
}

void code_replace_methods(Code *code, ScopeId id, struct Method *(*replace)(struct Method *method, void *context),
                          void *context) {
    for (; id != NO_SCOPE; id = code_scope(code, id).caller) {
        const uint8_t *next = record_at(code, id);
        LowAddress *method = (LowAddress *)(code->instructions + code->addresses) + read_number(&next);
        *method = low_address(replace(low_pointer(*method), context));
    }
}
