/* Keeping the needed versions in step with the needed libraries. The loader refuses a file that
   needs a version of a library which it has not loaded. */
#include "binutils/elfedit/linked_file.h"

#include "support/buffer.h"
#include "support/diagnostics.h"

/* A library's record and a version's record have this size in both classes. */
enum { RECORD_SIZE = sizeof(Elf64_Verneed), INDEX_SIZE = sizeof(Elf64_Versym) };

bool read_needed_versions(struct linked_file *file) {
  struct elf_version_chain libraries =
      elf_dynamic_version_chain(&file->elf, &file->dynamic, DT_VERNEED, DT_VERNEEDNUM);
  file->version_table = libraries.section.data;
  file->version_indexes = elf_dynamic_table(&file->elf, &file->dynamic, DT_VERSYM, UINT64_MAX);
  size_t room = libraries.section.size / RECORD_SIZE;
  size_t records = 0;
  bool is_sound = true;
  for (struct elf_version_library library;
       is_sound && elf_next_version_library(&libraries, &library); records++) {
    struct needed_version version = {
        .library = {span_string(file->dynamic.strings, library.name_offset), library.name_offset}};
    for (; records < room && elf_next_version_need(&library.needs, &version.need); records++)
      VECTOR_PUSH(&file->versions, version);
    is_sound = version.library.text && !library.needs.failed && records < room;
  }
  return (is_sound && !libraries.failed) ||
         FAIL(&file->edit->error, "the table of needed versions is damaged");
}

void rename_versioned_library(struct linked_file *file, const char *name, const char *new_name) {
  for (size_t i = 0; i < file->versions.count && !same_text(name, new_name); i++) {
    if (same_text(file->versions.items[i].library.text, name)) {
      file->versions.items[i].library = new_string(new_name);
      file->tables_changed = true;
    }
  }
}

/* A flag for each version index. */
static bool *new_marks(const struct linked_file *file) {
  return ARENA_ARRAY(&file->edit->arena, bool, ELF_VERSION_INDEX_MASK + 1);
}

static uint16_t index_of_need(const struct needed_version *version) {
  return version->need.index & ELF_VERSION_INDEX_MASK;
}

static uint16_t index_of_symbol(const struct linked_file *file, uint32_t symbol) {
  struct elf_versions versions = {file->elf.encoding.big_endian, file->version_indexes, NULL, 0};
  return elf_symbol_version(&versions, symbol) & ELF_VERSION_INDEX_MASK;
}

static void unbind_symbol(struct linked_file *file, uint32_t symbol) {
  if (index_of_symbol(file, symbol) > VER_NDX_GLOBAL)
    edit_number(file->edit, file->version_indexes.data + (size_t)symbol * INDEX_SIZE,
                VER_NDX_GLOBAL, INDEX_SIZE, file->elf.encoding.big_endian);
}

/* Returns whether there were any. */
static bool drop_marked_versions(struct linked_file *file, const bool *is_dropped) {
  size_t count = file->versions.count;
  file->versions.count = 0;
  for (size_t i = 0; i < count; i++)
    if (!is_dropped[index_of_need(&file->versions.items[i])])
      file->versions.items[file->versions.count++] = file->versions.items[i];
  file->tables_changed |= file->versions.count != count;
  return file->versions.count != count;
}

void drop_library_versions(struct linked_file *file, const char *library) {
  bool *is_dropped = new_marks(file);
  for (size_t i = 0; i < file->versions.count; i++)
    if (same_text(file->versions.items[i].library.text, library))
      is_dropped[index_of_need(&file->versions.items[i])] = true;
  for (uint32_t i = 1; i < file->symbols.count; i++)
    if (is_dropped[index_of_symbol(file, i)])
      unbind_symbol(file, i);
  if (drop_marked_versions(file, is_dropped))
    report_warning("%s: the symbols that needed a version of %s now take any version",
                   file->edit->name, library);
}

static bool has_name_in(const struct linked_file *file, uint32_t index, struct string_list names) {
  struct elf_symbol symbol = elf_symbol_at(&file->symbols, index);
  const char *name = elf_symbol_name(&file->symbols, &symbol);
  for (size_t i = 0; name && i < names.count; i++)
    if (same_text(name, names.items[i]))
      return true;
  return false;
}

void drop_symbol_versions(struct linked_file *file, struct string_list names) {
  if (!names.count)
    return;
  bool *is_dropped = new_marks(file);
  for (uint32_t i = 1; i < file->symbols.count; i++) {
    if (has_name_in(file, i, names)) {
      is_dropped[index_of_symbol(file, i)] = true;
      unbind_symbol(file, i);
    }
  }
  for (uint32_t i = 1; i < file->symbols.count; i++)
    is_dropped[index_of_symbol(file, i)] = false;
  drop_marked_versions(file, is_dropped);
}

static void append_library(struct buffer *table, const struct needed_version *versions,
                           size_t count, bool is_last, bool big_endian) {
  buffer_append_uint(table, VER_NEED_CURRENT, 2, big_endian);
  buffer_append_uint(table, count, 2, big_endian);
  buffer_append_uint(table, versions->library.offset, 4, big_endian);
  buffer_append_uint(table, RECORD_SIZE, 4, big_endian);
  buffer_append_uint(table, is_last ? 0 : (count + 1) * RECORD_SIZE, 4, big_endian);
  for (size_t i = 0; i < count; i++) {
    const struct elf_version_need *need = &versions[i].need;
    buffer_append_uint(table, need->hash, 4, big_endian);
    buffer_append_uint(table, need->flags, 2, big_endian);
    buffer_append_uint(table, need->index, 2, big_endian);
    buffer_append_uint(table, need->name_offset, 4, big_endian);
    buffer_append_uint(table, i + 1 < count ? RECORD_SIZE : 0, 4, big_endian);
  }
}

/* glibc's loader crashes on symbols that have version indexes in a file that has no versions. */
static void set_library_count(struct linked_file *file, size_t count) {
  if (count) {
    find_entry(file, DT_VERNEEDNUM)->value = count;
    return;
  }
  remove_entries(file, DT_VERNEED, NULL);
  remove_entries(file, DT_VERNEEDNUM, NULL);
  if (!find_entry(file, DT_VERDEF))
    remove_entries(file, DT_VERSYM, NULL);
}

/* Readers take an empty table of needs for damage, so it is left as plain data. */
static void describe_table(struct linked_file *file, size_t library_count) {
  const struct elf_file *elf = &file->elf;
  uint32_t index = elf_find_section_of_type(elf, SHT_GNU_verneed);
  struct elf_section section = elf_section_at(elf, index);
  section.info = (uint32_t)library_count;
  section.type = library_count ? section.type : SHT_PROGBITS;
  if (index)
    store_section(file, index, &section);
}

void write_needed_versions(struct linked_file *file) {
  if (!find_entry(file, DT_VERNEED))
    return;
  const struct needed_version *versions = file->versions.items;
  size_t count = file->versions.count;
  size_t library_count = 0;
  struct buffer table = {0};
  for (size_t first = 0, end = 0; first < count; first = end, library_count++) {
    while (end < count && versions[end].library.offset == versions[first].library.offset)
      end++;
    append_library(&table, versions + first, end - first, end == count,
                   file->elf.encoding.big_endian);
  }
  edit_bytes(file->edit, file->version_table, table.data, table.size);
  buffer_release(&table);
  set_library_count(file, library_count);
  describe_table(file, library_count);
}
