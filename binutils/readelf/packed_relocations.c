/* The listing of a RELR table, in which each address is named after the nearest symbol or section.
 */
#include "bfdlite/elf/relr.h"
#include "binutils/readelf/relocations.h"
#include "support/bits.h"
#include "support/sort.h"

enum {
  FARTHEST_LANDMARK = 1 << 20,
  INDEX_DIGITS = 4,
  NAME_WIDTH = 38,
  NAME_WIDTH_BEFORE_OFFSET = 28,
};

/* The symbols and sections that can name an address. Each key is an address, each item is an index
   in the file's table, and both lists are sorted. */
struct landmarks {
  struct elf_symbol_table table;
  struct sort_key *symbols, *sections;
  size_t symbol_count, section_count;
};

struct landmark {
  const char *name; /* Null for none. */
  uint64_t distance;
};

static const char *symbol_name_at(const struct landmarks *landmarks, uint64_t index) {
  struct elf_symbol symbol = elf_symbol_at(&landmarks->table, (uint32_t)index);
  return elf_symbol_name(&landmarks->table, &symbol);
}

static bool is_landmark(const struct view *view, const struct elf_symbol *symbol,
                        const char *name) {
  if (!name || !name[0] || !symbol->value || symbol->type == STT_TLS ||
      symbol->section_field == SHN_UNDEF)
    return false;
  return !view->machine->skips_mapping_symbols || !view->target->symbol_mapping ||
         view->target->symbol_mapping(name) == MAPPING_NONE;
}

/* Of the symbols at one address, only the first in the alphabet is kept. */
static void find_symbols(const struct view *view, struct landmarks *landmarks) {
  struct sort_key *keys = ARENA_ARRAY(view->arena, struct sort_key, landmarks->table.count);
  size_t count = 0;
  for (uint32_t index = 1; index < landmarks->table.count; index++) {
    struct elf_symbol symbol = elf_symbol_at(&landmarks->table, index);
    if (is_landmark(view, &symbol, elf_symbol_name(&landmarks->table, &symbol)))
      keys[count++] = (struct sort_key){symbol.value, index};
  }
  sort_keys(keys, count);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (!kept || keys[kept - 1].key != keys[i].key)
      keys[kept++] = keys[i];
    else if (strcmp(symbol_name_at(landmarks, keys[i].item),
                    symbol_name_at(landmarks, keys[kept - 1].item)) < 0)
      keys[kept - 1] = keys[i];
  }
  landmarks->symbols = keys;
  landmarks->symbol_count = kept;
}

/* Where sections overlap, as .tbss does with what follows it, the earlier one has the addresses. */
static void find_sections(const struct view *view, struct landmarks *landmarks) {
  struct sort_key *keys = ARENA_ARRAY(view->arena, struct sort_key, view->elf.section_count);
  size_t count = 0;
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    if (section.flags & SHF_ALLOC && section.size)
      keys[count++] = (struct sort_key){section.address, index};
  }
  sort_keys(keys, count);
  uint64_t covered = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t start = keys[i].key;
    uint64_t end = start + elf_section_at(&view->elf, (uint32_t)keys[i].item).size;
    if (end <= covered)
      continue;
    keys[landmarks->section_count++] = (struct sort_key){max_u64(start, covered), keys[i].item};
    covered = end;
  }
  landmarks->sections = keys;
}

static const struct landmarks *landmarks_of(const struct view *view) {
  if (view->cache->landmarks)
    return view->cache->landmarks;
  struct landmarks *landmarks = ARENA_NEW(view->arena, struct landmarks);
  landmarks->table =
      options.use_dynamic
          ? symbols_in_image(view).table
          : symbols_in_section(view, elf_find_section_of_type(&view->elf, SHT_SYMTAB)).table;
  find_symbols(view, landmarks);
  find_sections(view, landmarks);
  return view->cache->landmarks = landmarks;
}

/* The nearer of the last symbol at or before ADDRESS and the section that holds it. */
static struct landmark landmark_for(const struct view *view, const struct landmarks *landmarks,
                                    uint64_t address) {
  struct landmark best = {NULL, FARTHEST_LANDMARK};
  size_t after = count_keys_below(landmarks->symbols, landmarks->symbol_count, address + 1);
  if (after && address - landmarks->symbols[after - 1].key < best.distance)
    best = (struct landmark){symbol_name_at(landmarks, landmarks->symbols[after - 1].item),
                             address - landmarks->symbols[after - 1].key};
  after = count_keys_below(landmarks->sections, landmarks->section_count, address + 1);
  if (!after)
    return best;
  struct elf_section section =
      elf_section_at(&view->elf, (uint32_t)landmarks->sections[after - 1].item);
  uint64_t distance = address - section.address;
  if (distance < section.size && distance < best.distance)
    best = (struct landmark){section_name(view, &section), distance};
  return best;
}

static void write_location(const struct view *view, const struct landmarks *landmarks,
                           uint64_t address) {
  struct writer *out = view->out;
  struct landmark landmark = landmark_for(view, landmarks, address);
  write_hex_zeros(out, address, 2 * elf_word_size(view->elf.encoding));
  write_text(out, "  ");
  if (!landmark.name) {
    write_text(out, "<no sym>");
  } else if (!landmark.distance) {
    write_clipped(out, landmark.name, NAME_WIDTH);
  } else {
    write_clipped(out, landmark.name, NAME_WIDTH_BEFORE_OFFSET);
    write_text(out, " + 0x");
    write_hex(out, landmark.distance);
  }
  write_char(out, '\n');
}

static void write_table_text(const struct view *view, struct elf_relr_reader *reader) {
  struct writer *out = view->out;
  const struct landmarks *landmarks = landmarks_of(view);
  unsigned digits = 2 * reader->word_size;
  write_format(out, "Index: %-*s %-*s  Symbolic Address\n", (int)digits, "Entry", (int)digits,
               "Address");
  for (size_t index = 0; elf_relr_next_entry(reader); index++) {
    write_padded(out, index, 10, INDEX_DIGITS, '0');
    write_text(out, ":  ");
    write_hex_zeros(out, reader->entry, digits);
    size_t indent = 1;
    for (uint64_t address; elf_relr_next_address(reader, &address);) {
      write_spaces(out, indent);
      write_location(view, landmarks, address);
      indent = strlen("Index: ") + digits + 1;
    }
    /* A bitmap with no bit set only pads the table. */
    if (indent == 1)
      write_char(out, ' ');
  }
}

void show_packed_relocations(const struct view *view, struct span bytes) {
  struct elf_relr_reader reader = elf_relr_open(view->elf.encoding, bytes);
  if (!view->json) {
    write_table_text(view, &reader);
    return;
  }
  json_begin_array(view->json, "addresses");
  while (elf_relr_next_entry(&reader))
    for (uint64_t address; elf_relr_next_address(&reader, &address);)
      json_hex(view->json, NULL, address);
  json_end_array(view->json);
}
