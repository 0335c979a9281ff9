#include "code/code_image.h"

#include "code/code_cache.h"
#include "code/link_cells.h"
#include "model/method.h"

#include <string.h>

static void relocate(Code *code, const Relocation *relocation) {
    uint8_t *field = code->instructions + relocation->offset;
    const void *target = relocation->kind == TARGET_SELF    ? code->instructions
                         : relocation->kind == TARGET_LINKS ? low_pointer(code->links)
                                                            : relocation->target;
    intptr_t value = (intptr_t)target + relocation->addend;
    if (relocation->field == FIELD_ABSOLUTE_64) {
        memcpy(field, &value, sizeof value);
        return;
    }
    if (relocation->field == FIELD_RELATIVE_32) value -= (intptr_t)field + (intptr_t)sizeof(int32_t);
    int32_t narrow = (int32_t)value;
    CHECK(narrow == value);
    memcpy(field, &narrow, sizeof narrow);
}

static bool has_plain_arguments(const Method *method) {
    for (DescriptorIterator each = descriptor_iterate(method_descriptor(method)); descriptor_next(&each);)
        if (each.type == TYPE_LONG || basic_type_is_floating(each.type)) return false;
    return true;
}

Code *code_from_image(const CodeImage *image, uint32_t root_count, uint32_t loader_count) {
    CHECK(image->link_count <= UINT16_MAX && root_count <= UINT16_MAX && loader_count <= UINT16_MAX);
    uint32_t holdings = (uint32_t)align_up(image->size, sizeof(LowAddress));
    Code *code = code_cache_allocate(holdings + (root_count + loader_count) * sizeof(LowAddress));
    if (!code) return NULL;

    code->method = image->method;
    code->level = (uint8_t)image->level;
    code->has_plain_arguments = has_plain_arguments(image->method);
    code->osr_bci = image->osr_bci;
    code->frame_size = image->frame_size;
    code->site_count = image->site_count;
    code->sites = image->sites;
    code->addresses = image->addresses;
    code->site_data = image->site_data;
    code->holdings = holdings;
    code->links = image->link_count ? low_address(link_cells_allocate(image->link_count)) : 0;
    code->link_count = (uint16_t)image->link_count;
    code->root_count = (uint16_t)root_count;
    code->loader_count = (uint16_t)loader_count;

    memcpy(code->instructions, image->bytes, image->size);
    for (uint32_t index = 0; index < image->relocation_count; index++) relocate(code, &image->relocations[index]);
    return code;
}
