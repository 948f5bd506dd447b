/* ELF's relocations in the neutral view: the linker's, by section, and the loader's. */
#include "bfdlite/elf/dynamic.h"
#include "bfdlite/elf/tables.h"
#include "bfdlite/object/elf_view.h"

enum { LONG_TABLE = 1024 };

struct relocation_reader {
  const struct target *target;
  struct object_symbols symbols;
  enum object_relocation_choice choice;
  uint64_t base; /* Taken from each offset. */
  size_t count;
  struct object_relocation *items; /* Null on the pass that only counts. */
};

static const char *name_of_type(const struct target *target, uint32_t number) {
  const char *former = target->former_names ? name_of_value(target->former_names, number) : NULL;
  const struct relocation_type *type = target_relocation(target, number);
  return former ? former : type ? type->name : NULL;
}

static void read_table(struct relocation_reader *reader, const struct elf_relocation_table *table) {
  bool takes_all = reader->choice == OBJECT_ALL_RELOCATIONS;
  if (takes_all && !reader->items) {
    reader->count += table->count;
    return;
  }
  for (size_t i = 0; i < table->count; i++) {
    struct elf_relocation native = elf_relocation_at(table, i);
    if (!takes_all && native.type == reader->target->dynamic.relative)
      continue;
    bool has_symbol = native.symbol && native.symbol <= reader->symbols.count;
    if (reader->items)
      reader->items[reader->count] = (struct object_relocation){
          .offset = native.offset - reader->base,
          .addend = native.addend,
          .symbol = has_symbol ? &reader->symbols.items[native.symbol - 1] : NULL,
          .type_name = name_of_type(reader->target, native.type),
          .type = native.type,
      };
    reader->count++;
  }
}

/* The dynamic section counts the relative relocations that lead its main table, so they can be
   passed over without being read. */
static void skip_leading_relatives(const struct elf_file *file, const struct elf_section *header,
                                   struct elf_relocation_table *table) {
  struct elf_dynamic dynamic;
  if (!elf_open_dynamic(file, &dynamic, NULL) ||
      header->address != elf_dynamic_value(&dynamic, table->has_addends ? DT_RELA : DT_REL))
    return;
  uint64_t count = elf_dynamic_value(&dynamic, table->has_addends ? DT_RELACOUNT : DT_RELCOUNT);
  if (count > table->count)
    return;
  table->entries += count * elf_relocation_entry_size(table->encoding, table->has_addends);
  table->count -= count;
}

static bool read_tables(const struct object *object, const uint32_t *indexes, size_t index_count,
                        struct relocation_reader *reader, struct error *error) {
  reader->count = 0;
  for (size_t i = 0; i < index_count; i++) {
    if (!indexes[i])
      continue;
    struct elf_section header = elf_section_at(object->elf, indexes[i]);
    struct elf_relocation_table table;
    if (!elf_read_relocations(object->elf, &header, object->arena, &table, error))
      return false;
    if (reader->choice == OBJECT_SKIP_RELATIVE && table.count >= LONG_TABLE)
      skip_leading_relatives(object->elf, &header, &table);
    read_table(reader, &table);
    /* Tables that overlap could otherwise ask for memory out of proportion to the file. */
    size_t smallest_entry =
        header.type == SHT_CREL ? 1 : elf_relocation_entry_size(table.encoding, false);
    if (reader->count > object->bytes.size / smallest_entry)
      return FAIL(error, "the relocation sections overlap");
  }
  return true;
}

static bool count_and_read(struct object *object, const uint32_t *indexes, size_t index_count,
                           struct relocation_reader *reader, struct object_relocations *relocations,
                           struct error *error) {
  if (!read_tables(object, indexes, index_count, reader, error))
    return false;
  reader->items = ARENA_ARRAY(object->arena, struct object_relocation, reader->count);
  *relocations = (struct object_relocations){reader->items, reader->count};
  return read_tables(object, indexes, index_count, reader, error);
}

bool elf_view_read_relocations(struct object *object, const struct object_section *section,
                               struct object_relocations *relocations, struct error *error) {
  struct relocation_reader reader = {.target = object->target};
  /* After a link, the offsets that --emit-relocs keeps are addresses. */
  if (object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC))
    reader.base = section->address;
  return object_read_symbols(object, OBJECT_SYMBOL_TABLE, &reader.symbols, error) &&
         count_and_read(object, section->native_relocations, COUNT_OF(section->native_relocations),
                        &reader, relocations, error);
}

static void read_loader_tables(const struct elf_file *file, const struct elf_dynamic *dynamic,
                               struct relocation_reader *reader) {
  reader->count = 0;
  for (size_t i = 0; i < ELF_LOADER_TABLE_COUNT; i++) {
    struct elf_relocation_table table = elf_loader_relocations(file, dynamic, i);
    read_table(reader, &table);
  }
}

/* A file without section headers has only its dynamic segment to say where the tables are. */
static bool read_through_segment(struct object *object, struct relocation_reader *reader,
                                 struct object_relocations *relocations, struct error *error) {
  struct elf_dynamic dynamic;
  if (!elf_open_dynamic(object->elf, &dynamic, error))
    return false;
  read_loader_tables(object->elf, &dynamic, reader);
  reader->items = ARENA_ARRAY(object->arena, struct object_relocation, reader->count);
  *relocations = (struct object_relocations){reader->items, reader->count};
  read_loader_tables(object->elf, &dynamic, reader);
  return true;
}

bool elf_view_read_dynamic_relocations(struct object *object, enum object_relocation_choice choice,
                                       struct object_relocations *relocations,
                                       struct error *error) {
  uint32_t symbol_table = elf_view_of(object)->symbol_tables[OBJECT_DYNAMIC_TABLE];
  struct relocation_reader reader = {.target = object->target, .choice = choice};
  if (!object_read_symbols(object, OBJECT_DYNAMIC_TABLE, &reader.symbols, error))
    return false;
  if (!symbol_table && reader.symbols.items)
    return read_through_segment(object, &reader, relocations, error);
  if (!symbol_table)
    return FAIL(error, "not a dynamic object");
  uint32_t *indexes = ARENA_ARRAY(object->arena, uint32_t, object->section_count);
  for (uint32_t i = 0; i < object->section_count; i++) {
    struct elf_section header = elf_section_at(object->elf, object->sections[i].native_index);
    if ((header.type == SHT_REL || header.type == SHT_RELA) && header.link == symbol_table)
      indexes[i] = object->sections[i].native_index;
  }
  return count_and_read(object, indexes, object->section_count, &reader, relocations, error);
}
