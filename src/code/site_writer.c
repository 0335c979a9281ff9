#include "code/site_writer.h"

#include "base/hash.h"
#include "code/site_encoding.h"

struct WrittenRecord {
    uint32_t position, size;
};

enum { MAX_NUMBER_SIZE = 10 };

SiteWriter site_writer_new(Arena *arena, uint32_t site_count) {
    uint32_t record_capacity = 16;
    while (record_capacity < site_count * 4) record_capacity *= 2;
    SiteWriter writer = {.arena = arena,
                         .sites.arena = arena,
                         .addresses.arena = arena,
                         .data.arena = arena,
                         .records = ARENA_ARRAY(arena, struct WrittenRecord, record_capacity),
                         .record_mask = record_capacity - 1};
    VECTOR_RESERVE(&writer.sites, site_count);
    VECTOR_RESERVE(&writer.data, 32 + site_count * 16);
    writer.record_start = writer.data.count = 1;  // Position 0 means none.
    return writer;
}

static ALWAYS_INLINE void write_number(SiteWriter *writer, uint64_t number) {
    VECTOR_RESERVE(&writer->data, writer->data.count + MAX_NUMBER_SIZE);
    for (; number >= 0x80; number >>= 7) writer->data.items[writer->data.count++] = (uint8_t)(number | 0x80);
    writer->data.items[writer->data.count++] = (uint8_t)number;
}

static void write_byte(SiteWriter *writer, unsigned byte) { VECTOR_PUSH(&writer->data, (uint8_t)byte); }

// Searches backwards, since neighboring sites name the same few methods.
static uint32_t address_index(SiteWriter *writer, RelocationTarget kind, const void *target) {
    for (uint32_t index = writer->addresses.count; index-- > 0;)
        if (writer->addresses.items[index].target == target) return index;
    VECTOR_PUSH(&writer->addresses, (AddressEntry){target, kind});
    return writer->addresses.count - 1;
}

uint32_t site_writer_end_record(SiteWriter *writer) {
    const uint8_t *bytes = writer->data.items + writer->record_start;
    uint32_t size = writer->data.count - writer->record_start;
    struct WrittenRecord *record = &writer->records[hash_bytes(bytes, size) & writer->record_mask];
    if (record->size == size && memcmp(writer->data.items + record->position, bytes, size) == 0)
        writer->data.count = writer->record_start;
    else
        *record = (struct WrittenRecord){writer->record_start, size};
    writer->record_start = writer->data.count;
    return record->position;
}

void site_writer_begin_scope(SiteWriter *writer, const Scope *scope) {
    write_number(writer, address_index(writer, TARGET_METHOD, scope->method));
    write_number(writer, scope->bci);
    write_number(writer, scope->caller);
    write_number(writer, scope->local_count);
    write_number(writer, scope->stack_count << 1 | (scope->lock_count > 0));
    if (scope->lock_count == 0) return;
    write_number(writer, scope->lock_count);
    write_number(writer, scope->elided_lock_count);
}

void site_writer_add_location(SiteWriter *writer, ValueLocation location) {
    uint64_t payload = location.index;
    if (location.kind == LOCATION_CONSTANT) payload = (uint64_t)location.bits << 1 ^ (uint64_t)(location.bits >> 63);
    if (location.kind == LOCATION_ROOT) payload = address_index(writer, TARGET_OBJECT, location.root);

    unsigned small = (unsigned)MINIMUM(payload, LOCATION_PAYLOAD_FOLLOWS);
    write_byte(writer,
               location.kind | (location.is_reference ? LOCATION_IS_REFERENCE : 0) | small << LOCATION_PAYLOAD_SHIFT);
    if (small == LOCATION_PAYLOAD_FOLLOWS) write_number(writer, payload);
}

void site_writer_begin_virtual_object(SiteWriter *writer, const VirtualObject *object) {
    write_number(writer, address_index(writer, TARGET_CLASS, object->class));
    write_number(writer, (uint32_t)object->length);
    write_number(writer, object->field_count);
}

void site_writer_add_field(SiteWriter *writer, VirtualField field) {
    write_number(writer, field.offset);
    write_byte(writer, field.type);
    site_writer_add_location(writer, field.value);
}

uint32_t site_writer_add_virtual_objects(SiteWriter *writer, const uint32_t *positions, uint32_t count) {
    if (count == 0) return 0;
    write_number(writer, count);
    for (uint32_t index = 0; index < count; index++) write_number(writer, positions[index]);
    return site_writer_end_record(writer);
}

void site_writer_add_site(SiteWriter *writer, uint32_t pc_offset, const Site *site, uint32_t landing_offset) {
    ASSERT(writer->sites.count == 0 || VECTOR_LAST(&writer->sites).pc_offset < pc_offset);
    write_byte(writer,
               site->on_exception | (site->reexecutes ? SITE_REEXECUTES : 0) | (site->lock_count ? SITE_HAS_LOCKS : 0) |
                   (site->reference_registers ? SITE_HAS_REGISTERS : 0) |
                   (site->virtual_objects ? SITE_HAS_VIRTUAL_OBJECTS : 0) | (site->trap_reason ? SITE_HAS_REASON : 0));
    if (site->on_exception == ON_EXCEPTION_LAND) write_number(writer, landing_offset);
    if (site->lock_count) write_number(writer, site->lock_count);
    if (site->reference_registers) write_number(writer, site->reference_registers);
    if (site->virtual_objects) write_number(writer, site->virtual_objects);
    if (site->trap_reason) write_byte(writer, site->trap_reason);
    write_number(writer, site->scope);

    uint32_t map_size = site->slot_map_size;
    while (map_size > 0 && site->slot_map[map_size - 1] == 0) map_size--;
    write_number(writer, map_size);
    for (uint32_t index = 0; index < map_size; index++) write_byte(writer, site->slot_map[index]);

    uint32_t position = site_writer_end_record(writer);
    VECTOR_PUSH(&writer->sites, (SiteIndex){pc_offset, position});
}

// Relies on the processor being little-endian.
static void write_index(const SiteWriter *writer, uint8_t *entries, uint32_t entry_size) {
    VECTOR_FOR_EACH(&writer->sites, site) entries = mempcpy(entries, &site->pc_offset, entry_size);
    VECTOR_FOR_EACH(&writer->sites, site) entries = mempcpy(entries, &site->position, entry_size);
}

void site_writer_finish(SiteWriter *writer, CodeImage *image) {
    uint32_t entry_size = MAXIMUM(image->size, writer->data.count) <= UINT16_MAX ? sizeof(uint16_t) : sizeof(uint32_t);
    image->site_count = writer->sites.count;
    image->sites = (uint32_t)align_up(image->size, sizeof(uint32_t));
    image->addresses = image->sites + 2 * writer->sites.count * entry_size;
    image->site_data = image->addresses + writer->addresses.count * (uint32_t)sizeof(LowAddress);

    uint8_t *bytes = arena_allocate(writer->arena, image->site_data + writer->data.count);
    memcpy(bytes, image->bytes, image->size);
    write_index(writer, bytes + image->sites, entry_size);
    memcpy(bytes + image->site_data, writer->data.items, writer->data.count);
    image->bytes = bytes;
    image->size = image->site_data + writer->data.count;

    Relocation *relocations = ARENA_ARRAY(writer->arena, Relocation, image->relocation_count + writer->addresses.count);
    if (image->relocation_count) memcpy(relocations, image->relocations, image->relocation_count * sizeof(Relocation));
    image->relocations = relocations;
    uint32_t offset = image->addresses;
    VECTOR_FOR_EACH(&writer->addresses, entry) {
        relocations[image->relocation_count++] =
            (Relocation){.offset = offset, .kind = entry->kind, .field = FIELD_ABSOLUTE_32, .target = entry->target};
        offset += sizeof(LowAddress);
    }
}
