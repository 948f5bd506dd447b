/* Memory images as formats of the neutral view. Each run of bytes is a section, and there is no
   machine: the user names one. */
#include "bfdlite/object/format.h"
#include "bfdlite/raw/raw.h"

enum { RAW_ADDRESS_BITS = 32 };

static const enum raw_format record_formats[] = {RAW_SREC, RAW_IHEX};

static bool open_image(struct object *object, enum raw_format format, struct error *error) {
  struct raw_memory *memory = ARENA_NEW(object->arena, struct raw_memory);
  if (!raw_read(format, object->bytes, object->arena, memory, error))
    return false;
  object->format_data = memory;
  object->format_name = raw_format_name(format);
  object->target = target_for_machine(EM_NONE, (struct elf_encoding){0});
  object->entry = memory->entry;
  object->address_bits = RAW_ADDRESS_BITS;
  object->section_count = (uint32_t)memory->count;
  object->sections = ARENA_ARRAY(object->arena, struct object_section, memory->count);
  for (uint32_t i = 0; i < object->section_count; i++) {
    const struct raw_block *block = &memory->blocks[i];
    object->sections[i] = (struct object_section){
        .name = block->name,
        .flags = OBJECT_SECTION_CONTENTS | OBJECT_SECTION_ALLOC | OBJECT_SECTION_LOAD |
                 (format == RAW_BINARY ? OBJECT_SECTION_DATA : 0),
        .index = i,
        .address = block->address,
        .load_address = block->address,
        .file_offset = block->file_offset,
        .size = block->bytes.size,
    };
  }
  return true;
}

static bool block_bytes(struct object *object, const struct object_section *section,
                        struct span *bytes, struct error *error) {
  (void)error;
  const struct raw_memory *memory = object->format_data;
  *bytes = memory->blocks[section->index].bytes;
  return true;
}

static const char *binary_name_at(size_t index) {
  return index ? NULL : raw_format_name(RAW_BINARY);
}

static bool open_binary(struct object *object, const char *format_name, struct error *error) {
  (void)format_name;
  return open_image(object, RAW_BINARY, error);
}

const struct object_format object_binary_format = {
    .name_at = binary_name_at,
    .open = open_binary,
    .section_bytes = block_bytes,
};

static bool has_records(struct span bytes) { return raw_recognise(bytes) != RAW_NONE; }

static const char *records_name_at(size_t index) {
  return index < COUNT_OF(record_formats) ? raw_format_name(record_formats[index]) : NULL;
}

static bool open_records(struct object *object, const char *format_name, struct error *error) {
  (void)format_name;
  return open_image(object, raw_recognise(object->bytes), error);
}

const struct object_format object_records_format = {
    .recognises = has_records,
    .name_at = records_name_at,
    .open = open_records,
    .section_bytes = block_bytes,
};
