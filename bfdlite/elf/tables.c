#include "bfdlite/elf/tables.h"

#include "bfdlite/elf/crel.h"
#include "support/bits.h"

/* The SHT_SYMTAB_SHNDX table, which a file needs if it has more sections than st_shndx can name. */
static struct span find_large_indexes(const struct elf_file *file, uint32_t symbols_index) {
  struct span indexes = {0};
  for (uint32_t index = file->section_count; index-- > 1 && !indexes.data;) {
    if (elf_section_type_at(file, index) != SHT_SYMTAB_SHNDX)
      continue;
    struct elf_section section = elf_section_at(file, index);
    if (section.link == symbols_index)
      elf_section_bytes(file, &section, &indexes, NULL);
  }
  return indexes;
}

bool elf_open_symbols(const struct elf_file *file, uint32_t index, struct elf_symbol_table *table,
                      struct error *error) {
  *table = (struct elf_symbol_table){.encoding = file->encoding};
  if (index == 0)
    return true;
  struct elf_section section = elf_section_at(file, index);
  if (section.type != SHT_SYMTAB && section.type != SHT_DYNSYM)
    return FAIL(error, "section %u is not a symbol table", index);
  struct elf_section names = elf_section_at(file, section.link);
  struct span entries;
  if (!elf_section_bytes(file, &section, &entries, error) ||
      !elf_section_bytes(file, &names, &table->names, error))
    return false;

  table->entries = entries.data;
  table->count =
      (uint32_t)min_u64(entries.size / elf_symbol_entry_size(file->encoding), UINT32_MAX);
  table->first_global = (uint32_t)min_u64(section.info, table->count);
  if (file->has_large_indexes)
    table->large_indexes = find_large_indexes(file, index);
  return true;
}

struct elf_relocation_table elf_relocations_in(struct elf_encoding encoding, struct span bytes,
                                               bool has_addends) {
  size_t count = bytes.size / elf_relocation_entry_size(encoding, has_addends);
  return (struct elf_relocation_table){encoding, has_addends, count, bytes.data};
}

bool elf_open_relocations(const struct elf_file *file, const struct elf_section *section,
                          struct elf_relocation_table *table, struct error *error) {
  struct span bytes;
  bool inside = elf_section_bytes(file, section, &bytes, error);
  *table = elf_relocations_in(file->encoding, bytes, section->type == SHT_RELA);
  return inside;
}

bool elf_read_relocations(const struct elf_file *file, const struct elf_section *section,
                          struct arena *arena, struct elf_relocation_table *table,
                          struct error *error) {
  if (section->type != SHT_CREL)
    return elf_open_relocations(file, section, table, error);
  struct span bytes;
  bool inside = elf_section_bytes(file, section, &bytes, error);
  if (elf_expand_crel(file->encoding, bytes, arena, table))
    return inside;
  const char *name = elf_section_name(file, section);
  return FAIL(error, "the compact relocations in section '%s' are damaged", name ? name : "");
}

bool elf_open_group(const struct elf_file *file, const struct elf_section *section,
                    struct elf_group *group, struct error *error) {
  *group = (struct elf_group){.big_endian = file->encoding.big_endian};
  struct span words;
  if (!elf_section_bytes(file, section, &words, error))
    return false;
  if (words.size < 4)
    return FAIL(error, "a section group is too short to hold its flags");
  group->flags = (uint32_t)load_uint(words.data, 4, group->big_endian);
  group->member_count = (uint32_t)(words.size / 4 - 1);
  group->members = words.data + 4;
  return true;
}

const char *elf_group_signature(const struct elf_file *file, const struct elf_symbol_table *symbols,
                                const struct elf_section *section) {
  if (section->info >= symbols->count)
    return NULL;
  struct elf_symbol symbol = elf_symbol_at(symbols, section->info);
  if (symbol.type != STT_SECTION || symbol.name_offset)
    return elf_symbol_name(symbols, &symbol);
  struct elf_section named =
      elf_section_at(file, elf_symbol_section(symbols, section->info, &symbol));
  return elf_section_name(file, &named);
}
