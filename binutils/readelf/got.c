/* --got-contents: each slot of the global offset table, with the relocation that fills it. */
#include "bfdlite/elf/relr.h"
#include "binutils/readelf/relocations.h"
#include "support/bits.h"
#include "support/sort.h"

enum { NARROW_INDEX_WIDTH = 6, WIDE_INDEX_WIDTH = 8 };

struct slot_relocation {
  struct elf_relocation relocation;
  bool has_addend; /* If not, the slot holds it. */
};

/* The dynamic relocations between the start of the first GOT section and the end of the last. */
struct slot_relocations {
  uint64_t start, end;
  struct symbol_list symbols;
  struct VECTOR(struct slot_relocation) all;
  struct VECTOR(struct sort_key) by_address; /* Each item is an index into `all`. */
};

struct got {
  const struct view *view;
  const struct slot_relocations *relocations;
  uint64_t address;
  struct span bytes;
  unsigned slot_size;
};

struct slot {
  uint64_t address, value;
  const struct slot_relocation *filled_by; /* Null if the linker has left the final value. */
};

static bool is_got(const struct view *view, const struct elf_section *section) {
  return section->type == SHT_PROGBITS && section->size &&
         starts_with(section_name(view, section), ".got");
}

static ALWAYS_INLINE void note_relocation(struct slot_relocations *found,
                                          struct elf_relocation relocation, bool has_addend) {
  if (relocation.offset < found->start || relocation.offset >= found->end)
    return;
  VECTOR_PUSH(&found->by_address, (struct sort_key){relocation.offset, found->all.count});
  VECTOR_PUSH(&found->all, (struct slot_relocation){relocation, has_addend});
}

static void note_relr_table(const struct view *view, struct span bytes,
                            struct slot_relocations *found) {
  struct elf_relr_reader reader = elf_relr_open(view->elf.encoding, bytes);
  struct elf_relocation relocation = {.type = view->target->dynamic.relative};
  while (elf_relr_next_entry(&reader))
    while (elf_relr_next_address(&reader, &relocation.offset))
      note_relocation(found, relocation, false);
}

/* Few of a large library's relocations fill a slot, so the search reads only their addresses. */
static void note_plain_table(struct elf_relocation_table table, struct slot_relocations *found) {
  size_t entry_size = elf_relocation_entry_size(table.encoding, table.has_addends);
  unsigned word_size = elf_word_size(table.encoding);
  uint64_t start = found->start, size = found->end - found->start;
  for (size_t i = 0; i < table.count; i++)
    if (load_uint(table.entries + i * entry_size, word_size, table.encoding.big_endian) - start <
        size)
      note_relocation(found, elf_relocation_at(&table, i), table.has_addends);
}

static void find_relocations(const struct view *view, struct slot_relocations *found) {
  uint64_t unread = view->elf.bytes.size; /* Keeps overlapping tables from being read again. */
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    struct span bytes;
    if ((section.type != SHT_RELA && section.type != SHT_REL && section.type != SHT_RELR) ||
        !(section.flags & SHF_ALLOC) || section.size > unread ||
        !elf_section_bytes(&view->elf, &section, &bytes, NULL))
      continue;
    unread -= bytes.size;
    if (section.type == SHT_RELR) {
      note_relr_table(view, bytes, found);
      continue;
    }
    struct elf_relocation_table table =
        elf_relocations_in(view->elf.encoding, bytes, section.type == SHT_RELA);
    note_plain_table(table, found);
  }
  sort_keys(found->by_address.items, found->by_address.count);
  found->symbols = symbols_in_image(view);
}

static struct slot slot_at(const struct got *table, size_t index) {
  const struct slot_relocations *relocations = table->relocations;
  size_t offset = index * table->slot_size;
  struct slot slot = {
      table->address + offset,
      load_uint(table->bytes.data + offset, table->slot_size, table->view->elf.encoding.big_endian),
      NULL};
  const struct sort_key *keys = relocations->by_address.items;
  size_t at = count_keys_below(keys, relocations->by_address.count, slot.address);
  if (at < relocations->by_address.count && keys[at].key == slot.address)
    slot.filled_by = &relocations->all.items[keys[at].item];
  return slot;
}

static void write_slot_relocation(const struct got *table, const struct slot *slot,
                                  struct writer *out) {
  const struct symbol_list *symbols = &table->relocations->symbols;
  const struct elf_relocation *relocation = &slot->filled_by->relocation;
  write_relocation_type(out, table->view, relocation->type);
  write_char(out, ' ');
  bool has_symbol = has_sound_symbol(symbols, relocation);
  if (has_symbol) {
    struct elf_symbol symbol = elf_symbol_at(&symbols->table, relocation->symbol);
    struct label label;
    write_visible_name(out, relocation_symbol_name(symbols, relocation->symbol, &symbol, &label));
    write_symbol_version(out, version_of_symbol(symbols, relocation->symbol, &symbol));
  }
  write_addend(out, slot->filled_by->has_addend ? relocation->addend : (int64_t)slot->value,
               has_symbol);
}

static void write_slot_text(const void *context, size_t index, struct writer *out) {
  const struct got *table = context;
  struct slot slot = slot_at(table, index);
  write_padded(out, index, 10, options.wide ? WIDE_INDEX_WIDTH : NARROW_INDEX_WIDTH, ' ');
  write_text(out, ": ");
  write_hex_zeros(out, slot.address, address_column_digits(table->view));
  write_char(out, ' ');
  if (slot.filled_by) {
    write_slot_relocation(table, &slot, out);
  } else {
    write_spaces(out, relocation_type_width() + 1);
    write_hex(out, slot.value);
  }
  write_char(out, '\n');
}

static void write_slot_json(const void *context, size_t index, struct json *json) {
  const struct got *table = context;
  struct slot slot = slot_at(table, index);
  json_number(json, "index", index);
  if (slot.filled_by)
    write_relocation_fields(json, &table->relocations->symbols, &slot.filled_by->relocation,
                            slot.filled_by->has_addend);
  else
    json_hex(json, "address", slot.address);
  json_hex(json, "value", slot.value);
}

static const char *column_titles(const struct view *view) {
  if (view->elf.encoding.is_64)
    return options.wide ? "   Index:      Address          Reloc             "
                        : " Index:    Address       Reloc         ";
  return options.wide ? "   Index:  Address      Reloc             "
                      : " Index:  Address      Reloc        ";
}

static void start_table(const struct view *view, const struct elf_section *section, size_t count) {
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "section", section_name(view, section));
    return;
  }
  write_text(view->out, "\nGlobal Offset Table ");
  write_quoted_section_name(view, section);
  write_text(view->out, " contains ");
  write_entry_count(view->out, count);
  write_format(view->out, ":\n%sSym. Name + Addend/Value\n", column_titles(view));
}

static void show_table(const struct view *view, const struct elf_section *section,
                       const struct slot_relocations *relocations) {
  struct got table = {view, relocations, .address = section->address};
  struct error error;
  if (!elf_section_bytes(&view->elf, section, &table.bytes, &error)) {
    complain(view, "%s", error.message);
    return;
  }
  /* x32 has slots of eight bytes in a 32-bit file. */
  table.slot_size = section->entry_size == 8 ? 8 : elf_word_size(view->elf.encoding);
  size_t count = table.bytes.size / table.slot_size;
  start_table(view, section, count);
  write_rows(view, &(struct rows){"slots", count, &table, write_slot_text, write_slot_json, NULL});
  end_item(view);
}

void show_got(const struct view *view) {
  if (!options.got && (!options.all || (view->machine->all_omits_got && !view->json)))
    return;
  struct slot_relocations relocations = {.start = UINT64_MAX};
  for (uint32_t index = 1; view->elf.header.type != ET_REL && index < view->elf.section_count;
       index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    if (is_got(view, &section)) {
      relocations.start = min_u64(relocations.start, section.address);
      relocations.end = max_u64(relocations.end, section.address + section.size);
    }
  }
  if (relocations.end)
    find_relocations(view, &relocations);
  else
    write_absence(view, "There is no GOT section");
  begin_list(view, "offset_tables");
  for (uint32_t index = 1; relocations.end && index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    if (is_got(view, &section))
      show_table(view, &section, &relocations);
  }
  end_list(view);
  VECTOR_RELEASE(&relocations.all);
  VECTOR_RELEASE(&relocations.by_address);
}
