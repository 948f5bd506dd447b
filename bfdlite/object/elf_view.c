/* ELF as a format of the neutral view: the file as a whole. */
#include "bfdlite/object/elf_view.h"

static const char *format_name_at(size_t index) {
  const struct target *target = target_at(index);
  return target ? target->format_name : NULL;
}

/* The user may name a generic target, such as "elf64-little", to ignore the machine. */
static const struct target *choose_target(const struct elf_file *file, const char *format_name) {
  const struct target *generic = target_for_machine(EM_NONE, file->encoding);
  if (format_name && same_text(format_name, generic->format_name))
    return generic;
  return target_for_machine(file->header.machine, file->encoding);
}

static uint32_t flags_of_type(uint16_t type) {
  return type == ET_EXEC ? OBJECT_EXECUTABLE : type == ET_DYN ? OBJECT_DYNAMIC : 0;
}

/* A core file's section table, if it has one, is of no use and may well be cut off. */
static bool open_file(struct elf_file *file, struct span bytes, struct error *error) {
  return elf_read_header(file, bytes, error) &&
         (elf_locate_sections(file, error) || file->header.type == ET_CORE) &&
         elf_locate_segments(file, error);
}

static bool open_view(struct object *object, const char *format_name, struct error *error) {
  struct elf_view *view = ARENA_NEW(object->arena, struct elf_view);
  struct elf_file *file = &view->file;
  if (!open_file(file, object->bytes, error)) {
    error_add_context(error, OBJECT_NOT_RECOGNIZED);
    return false;
  }
  object->format_data = view;
  object->elf = file;
  object->target = choose_target(file, format_name);
  object->format_name = object->target->format_name;
  object->flags = flags_of_type(file->header.type);
  object->entry = file->header.entry;
  object->address_bits = 8 * elf_word_size(file->encoding);
  object->big_endian = file->encoding.big_endian;
  object->is_core = file->header.type == ET_CORE;
  if (!object->is_core)
    return elf_view_read_sections(object, error);
  elf_view_read_core(object);
  return true;
}

const struct object_format object_elf_format = {
    .recognises = elf_has_magic,
    .name_at = format_name_at,
    .open = open_view,
    .section_bytes = elf_view_section_bytes,
    .unpack_sections = elf_view_unpack_sections,
    .read_symbols = elf_view_read_symbols,
    .synthetic_symbols = elf_view_plt_symbols,
    .symbol_version = elf_view_symbol_version,
    .read_relocations = elf_view_read_relocations,
    .read_dynamic_relocations = elf_view_read_dynamic_relocations,
};
