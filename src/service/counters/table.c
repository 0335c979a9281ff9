#include "service/counters/table.h"

#include "base/memory.h"
#include "os/mutex.h"
#include "runtime/uptime.h"

#include <string.h>

typedef struct Prologue {
    uint8_t magic[4];
    uint8_t is_little_endian, major_version, minor_version, is_ready;
    uint32_t used, overflow;  // In bytes.
    int64_t last_addition;
    uint32_t first_entry, entry_count;
} Prologue;

// Offsets are from the start of the entry.
typedef struct Entry {
    uint32_t size, name_offset;
    uint32_t text_size;  // 0 for a number.
    uint8_t type, is_supported, units, variability;
    uint32_t value_offset;
    char name[];
} Entry;

typedef uint64_t Word;

static Mutex lock;
static union {
    Prologue prologue;
    Word words[COUNTER_TABLE_SIZE / sizeof(Word)];
} table;

// Written at first use, so that the table takes no room in the library's file.
static Prologue *locked_prologue(void) {
    if (!table.prologue.is_ready)
        table.prologue = (Prologue){.magic = {0xca, 0xfe, 0xc0, 0xc0},
                                    .is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                                    .major_version = 2,
                                    .is_ready = true,
                                    .used = sizeof(Prologue),
                                    .first_entry = sizeof(Prologue)};
    return &table.prologue;
}

static void *add(const char *name, const Entry *header, const void *value, size_t value_length) {
    size_t name_size = strlen(name) + 1, value_offset = align_up(sizeof(Entry) + name_size, sizeof(Word));
    size_t size = value_offset + align_up(MAXIMUM(header->text_size, sizeof(int64_t)), sizeof(Word));
    MUTEX_SCOPE(&lock);
    Prologue *prologue = locked_prologue();
    if (size > COUNTER_TABLE_SIZE - prologue->used) {
        prologue->overflow += (uint32_t)size;
        return memcpy(checked_calloc(size - value_offset, 1), value, value_length);
    }
    Entry *entry = (Entry *)((char *)&table + prologue->used);
    *entry = *header;
    entry->size = (uint32_t)size;
    entry->name_offset = sizeof(Entry);
    entry->value_offset = (uint32_t)value_offset;
    entry->is_supported = !strncmp(name, "java.", strlen("java.")) || !strncmp(name, "com.sun.", strlen("com.sun."));
    memcpy(entry->name, name, name_size);
    prologue->used += (uint32_t)size;
    prologue->entry_count++;
    prologue->last_addition = uptime_nanoseconds();
    return memcpy((char *)entry + value_offset, value, value_length);
}

int64_t *counter_add_number(const char *name, CounterUnits units, Variability variability, int64_t value) {
    return add(name, &(Entry){.type = 'J', .units = units, .variability = variability}, &value, sizeof value);
}

char *counter_add_text(const char *name, Variability variability, const char *text, size_t length, size_t capacity) {
    Entry header = {.type = 'B', .units = UNITS_TEXT, .variability = variability, .text_size = (uint32_t)capacity + 1};
    return add(name, &header, text, MINIMUM(length, capacity));
}

const void *counter_table(void) {
    MUTEX_SCOPE(&lock);
    return locked_prologue();
}

// Backwards, since readers stop at the first entry whose size is still zero.
static void copy_changed_words(Word *copy, const Word *original, size_t start, size_t end) {
    for (size_t index = end / sizeof(Word); index-- > start / sizeof(Word);) {
        Word word = LOAD_RELAXED(&original[index]);
        if (copy[index] != word) STORE_RELEASE(&copy[index], word);
    }
}

void counter_table_update_copy(void *copy) {
    mutex_lock(&lock);
    Prologue prologue = *locked_prologue();
    mutex_unlock(&lock);
    copy_changed_words(copy, table.words, sizeof prologue, prologue.used);
    copy_changed_words(copy, (const Word *)&prologue, 0, sizeof prologue);
}
