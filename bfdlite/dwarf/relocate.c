/* Applying an ELF object's relocations to a copy of one of its sections. */
#include "bfdlite/dwarf/relocate.h"

#include "bfdlite/elf/tables.h"
#include "bfdlite/target/foreign.h"
#include "support/bits.h"

#include <inttypes.h>

struct relocator {
  const struct elf_file *file;
  const struct target *target;
  const struct section_copy *copy;
  struct elf_symbol_table symbols;
  struct elf_relocation_table table;
};

static uint64_t symbol_address(const struct relocator *relocator, uint32_t index) {
  struct elf_symbol symbol = elf_symbol_at(&relocator->symbols, index);
  uint32_t section = elf_symbol_section(&relocator->symbols, index, &symbol);
  if (relocator->copy->placement && section < relocator->file->section_count)
    return relocator->copy->placement[section] + symbol.value;
  return symbol.value;
}

static bool apply(const struct relocator *relocator, const struct elf_relocation *relocation) {
  const struct section_copy *copy = relocator->copy;
  const struct relocation_type *type = target_relocation(relocator->target, relocation->type);
  struct relocation_type foreign;
  if (!type && foreign_find_relocation(foreign_machine_for(relocator->file->header.machine),
                                       relocation->type, &foreign))
    type = &foreign;
  if (!type || type->size > sizeof(uint64_t) || relocation->symbol >= relocator->symbols.count ||
      !span_holds((struct span){copy->bytes, copy->size}, relocation->offset, type->size))
    return false;

  bool big_endian = relocator->file->encoding.big_endian;
  uint8_t *place = copy->bytes + relocation->offset;
  uint64_t field = load_uint(place, type->size, big_endian);
  uint64_t value = symbol_address(relocator, relocation->symbol) +
                   (relocator->table.has_addends ? (uint64_t)relocation->addend : field);
  if (type->kind == RELOCATION_PC_RELATIVE)
    value -= relocation->offset;
  else if (type->kind == RELOCATION_ADD)
    value = field + value;
  else if (type->kind == RELOCATION_SUBTRACT)
    value = field - value;
  else if (type->kind != RELOCATION_ABSOLUTE)
    return true;
  value = (value & ~(uint64_t)type->kept_bits) | (field & type->kept_bits);
  store_uint(place, value, type->size, big_endian);
  return true;
}

static bool apply_table(const struct relocator *relocator, struct error *error) {
  bool sound = true;
  for (size_t i = 0; i < relocator->table.count; i++) {
    struct elf_relocation relocation = elf_relocation_at(&relocator->table, i);
    if (!apply(relocator, &relocation) && sound)
      sound = FAIL(error, "cannot apply the relocation of type %" PRIu32 " at offset %#" PRIx64,
                   relocation.type, relocation.offset);
    if (relocator->copy->relocated)
      VECTOR_PUSH(relocator->copy->relocated, relocation.offset);
  }
  return sound;
}

bool elf_relocate_copy(const struct elf_file *file, uint32_t table, const struct section_copy *copy,
                       struct error *error) {
  struct relocator relocator = {.file = file,
                                .target = target_for_machine(file->header.machine, file->encoding),
                                .copy = copy};
  struct elf_section header = elf_section_at(file, table);
  struct arena scratch = {0};
  bool sound = elf_read_relocations(file, &header, &scratch, &relocator.table, error) &&
               elf_open_symbols(file, header.link, &relocator.symbols, error) &&
               apply_table(&relocator, error);
  arena_release(&scratch);
  return sound;
}
