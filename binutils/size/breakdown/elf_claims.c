/* What a symbol costs in ELF beyond its own bytes: its entries in the symbol tables, its name, its
   relocations and its records in .eh_frame and .debug_frame. */
#include "bfdlite/elf/compression.h"
#include "bfdlite/elf/tables.h"
#include "binutils/size/breakdown/ledger.h"
#include "support/bits.h"
#include "support/cursor.h"

/* An FDE starts with its length, a link to its CIE, and then the address of its function. */
enum { FRAME_FIELD_SIZE = 4, FRAME_ADDRESS_OFFSET = 2 * FRAME_FIELD_SIZE };

static const struct region *native_region(const struct ledger *ledger, uint32_t index) {
  static const struct region nowhere;
  return index && index < ledger->object->elf->section_count
             ? &ledger->regions.items[ledger->native_regions[index]]
             : &nowhere;
}

void claim_symbol_entries(struct ledger *ledger, enum object_table table, struct owner *owners) {
  const struct elf_file *file = ledger->object->elf;
  uint32_t index =
      elf_find_section_of_type(file, table == OBJECT_DYNAMIC_TABLE ? SHT_DYNSYM : SHT_SYMTAB);
  struct elf_symbol_table symbols;
  elf_open_symbols(file, index, &symbols, NULL);
  const struct region *entries = native_region(ledger, index);
  const struct region *names = native_region(ledger, elf_section_at(file, index).link);
  size_t entry_size = elf_symbol_entry_size(file->encoding);
  for (uint32_t i = 1; i < symbols.count; i++) {
    struct owner *owner = &owners[i - 1];
    if (!owner->symbol)
      continue;
    add_claim(ledger, entries, i * entry_size, entry_size, owner);
    add_claim(ledger, names, elf_symbol_at(&symbols, i).name_offset,
              strlen(owner->symbol->name) + 1, owner);
  }
}

static void claim_relocations(struct ledger *ledger, uint32_t index) {
  const struct elf_file *file = ledger->object->elf;
  struct elf_section section = elf_section_at(file, index);
  struct elf_relocation_table table;
  elf_open_relocations(file, &section, &table, NULL);
  size_t entry_size = elf_relocation_entry_size(file->encoding, table.has_addends);
  const struct region *subject = native_region(ledger, section.info);
  bool has_addresses =
      is_linked(ledger->object) && (section.flags & SHF_ALLOC || subject->cost.memory);
  for (size_t i = 0; i < table.count; i++) {
    uint64_t offset = elf_relocation_at(&table, i).offset;
    uint64_t position;
    bool is_placed = has_addresses ? position_of_address(ledger, offset, &position)
                                   : position_in(subject, offset, &position);
    struct owner *owner = is_placed ? owner_at(ledger, position) : NULL;
    if (owner)
      add_claim(ledger, native_region(ledger, index), i * entry_size, entry_size, owner);
  }
}

/* Before a link, a relocation says what the field at OFFSET will point to. */
static bool position_by_relocation(const struct ledger *ledger,
                                   struct object_relocations relocations, uint64_t offset,
                                   uint64_t stored, uint64_t *position) {
  size_t at = object_first_relocation_from(relocations, offset);
  if (at == relocations.count || relocations.items[at].offset != offset ||
      !relocations.items[at].symbol)
    return false;
  struct object_symbol target = *relocations.items[at].symbol;
  target.address += (uint64_t)relocations.items[at].addend + stored;
  return position_of_symbol(ledger, &target, position);
}

/* Reads an FDE's initial location from what follows its length, or returns false for a CIE. In
   .eh_frame this assumes the encoding that compilers use, DW_EH_PE_pcrel with four bytes. An FDE
   with another matches no function, so its bytes stay with the section. */
static bool read_initial_location(const struct object *object, struct cursor *record,
                                  bool is_eh_frame, uint64_t *stored) {
  bool is_cie = cursor_u32(record) == (is_eh_frame ? 0 : UINT32_MAX);
  *stored = is_eh_frame ? (uint64_t)sign_extend(cursor_u32(record), 32)
                        : cursor_uint(record, object->address_bits / 8);
  return !is_cie && !record->failed;
}

static void claim_frames(struct ledger *ledger, const char *section_name, bool is_eh_frame) {
  struct object *object = ledger->object;
  const struct object_section *section = object_find_section(object, section_name);
  if (!section)
    return;
  struct elf_section native = elf_section_at(object->elf, section->native_index);
  struct span bytes;
  struct object_relocations relocations;
  if (!elf_section_contents(object->elf, &native, object->arena, &bytes, NULL) ||
      !object_read_relocations(object, section, &relocations, NULL))
    return;
  object_sort_relocations(object, &relocations);
  for (struct cursor records = cursor_over(bytes, object->big_endian); !cursor_at_end(&records);) {
    uint64_t start = bytes.size - cursor_remaining(&records);
    uint64_t length = cursor_u32(&records);
    struct cursor record = cursor_split(&records, length);
    uint64_t field = start + FRAME_ADDRESS_OFFSET;
    uint64_t base = is_eh_frame ? section->address + field : 0;
    uint64_t stored;
    uint64_t position;
    if (!read_initial_location(object, &record, is_eh_frame, &stored) ||
        !(is_linked(object)
              ? position_of_address(ledger, base + stored, &position)
              : position_by_relocation(ledger, relocations, field, stored, &position)))
      continue;
    struct owner *owner = owner_at(ledger, position);
    if (owner)
      add_claim(ledger, &ledger->regions.items[section->index], start, FRAME_FIELD_SIZE + length,
                owner);
  }
}

void claim_relocations_and_frames(struct ledger *ledger) {
  const struct elf_file *file = ledger->object->elf;
  claim_frames(ledger, ".eh_frame", true);
  claim_frames(ledger, ".debug_frame", false);
  for (uint32_t i = 1; i < file->section_count; i++)
    if (elf_section_type_at(file, i) == SHT_REL || elf_section_type_at(file, i) == SHT_RELA)
      claim_relocations(ledger, i);
}
