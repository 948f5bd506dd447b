/* The COFF symbol table of an image, which debuggers and nm read. The symbols come in blocks, which
   are chosen and written on all cores: each object's locals, and then the globals. */
#include "bfdlite/coff/encode.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/pe/pe.h"
#include "ld/relocate/address.h"

enum { GLOBALS_PER_BLOCK = 4096 };

struct block {
  struct symbol *const *candidates;
  size_t candidate_count;
  bool is_local;
  const struct symbol **symbols;
  uint32_t count;
  uint64_t names_size, names_offset;
};

struct listing {
  struct link *link;
  struct VECTOR(struct block) blocks;
};

/* A symbol outside the listed sections goes with the last that starts at or below it. */
static const struct output_section *section_for(const struct link *link,
                                                const struct symbol *symbol) {
  const struct output_list *sections = &link->pe->sections;
  if (!symbol->section || !symbol->section->output)
    return NULL;
  if (symbol->section->output->index)
    return symbol->section->output;
  size_t count = sections->count;
  while (count && sections->items[count - 1]->address > symbol_address(symbol))
    count--;
  return count ? sections->items[count - 1] : NULL;
}

static bool is_listed(const struct link *link, const struct symbol *symbol, bool is_local) {
  const struct settings *settings = link->settings;
  if (symbol->state != SYMBOL_DEFINED || symbol->type == STT_SECTION ||
      symbol->other & SYMBOL_AUTO_IMPORTED)
    return false;
  if (!section_for(link, symbol) && (is_local || symbol_address(symbol) > UINT32_MAX))
    return false;
  if (settings->retained_symbols_file)
    return symbol->is_retained;
  return !is_local || settings->discard == DISCARD_NOTHING || symbol->name[0] != '.';
}

/* What it takes in the string table. */
static size_t long_name_size(const struct symbol *symbol) {
  size_t length = symbol_name(symbol).length;
  return length > COFF_SHORT_NAME_SIZE ? length + 1 : 0;
}

static void choose_symbols(void *context, size_t index) {
  const struct listing *listing = context;
  struct block *block = &listing->blocks.items[index];
  for (size_t i = 0; i < block->candidate_count; i++) {
    const struct symbol *symbol = block->candidates[i];
    if (!is_listed(listing->link, symbol, block->is_local))
      continue;
    if (!block->symbols)
      block->symbols =
          ARENA_ARRAY(link_arena(listing->link), const struct symbol *, block->candidate_count - i);
    block->symbols[block->count++] = symbol;
    block->names_size += long_name_size(symbol);
  }
}

static void write_entries(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct block *block = section->subject;
  uint64_t name_offset = block->names_offset;
  for (size_t i = 0; i < block->count; i++, out += COFF_SYMBOL_SIZE) {
    const struct symbol *symbol = block->symbols[i];
    const struct output_section *output = section_for(link, symbol);
    size_t name_size = long_name_size(symbol);
    struct coff_symbol entry = {
        .name = name_size ? string_of("") : symbol_name(symbol),
        .value = (uint32_t)(symbol_address(symbol) - (output ? output->address : 0)),
        .section = output ? (int32_t)output->index : COFF_SYMBOL_ABSOLUTE,
        .type = symbol->type == STT_FUNC ? COFF_TYPE_FUNCTION : 0,
        .storage_class = block->is_local ? COFF_CLASS_STATIC : COFF_CLASS_EXTERNAL,
    };
    coff_encode_symbol(&entry, COFF_IMAGE, NULL, out);
    if (name_size)
      coff_encode_long_symbol_name((uint32_t)name_offset, out);
    name_offset += name_size;
  }
}

static void write_names(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)link;
  const struct block *block = section->subject;
  for (size_t i = 0; i < block->count; i++) {
    size_t size = long_name_size(block->symbols[i]);
    memcpy(out, block->symbols[i]->name, size);
    out += size;
  }
}

static void list_blocks(struct listing *listing) {
  const struct link *link = listing->link;
  for (size_t i = 0; link->settings->discard != DISCARD_LOCALS && i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (input->first_global > 1)
      VECTOR_PUSH(&listing->blocks,
                  (struct block){input->symbols + 1, input->first_global - 1, .is_local = true});
  }
  for (size_t i = 0; i < link->symbols.count; i += GLOBALS_PER_BLOCK)
    VECTOR_PUSH(&listing->blocks,
                (struct block){link->symbols.items + i,
                               min_u64(link->symbols.count - i, GLOBALS_PER_BLOCK),
                               .is_local = false});
  parallel_for(listing->blocks.count, choose_symbols, listing);
}

uint32_t plan_coff_symbols(struct link *link, struct buffer *strings) {
  struct listing *listing = ARENA_NEW(link_arena(link), struct listing);
  listing->link = link;
  if (link->settings->strip != STRIP_ALL)
    list_blocks(listing);
  struct block *first = listing->blocks.items;
  const struct block *end = VECTOR_END(&listing->blocks);
  struct output_section *table = new_table(link, "", SHT_PROGBITS, 0);
  for (const struct block *block = first; block < end; block++)
    if (block->count)
      append_member(table, new_generated_section(link, write_entries, block,
                                                 (uint64_t)block->count * COFF_SYMBOL_SIZE));
  uint64_t strings_start = table->size;
  if (!table->size && !strings->size)
    return 0;

  coff_start_strings(strings);
  struct input_section *section_names = new_generated_section(link, NULL, NULL, 0);
  set_contents(section_names, buffer_span(strings));
  append_member(table, section_names);
  for (struct block *block = first; block < end; block++) {
    block->names_offset = table->size - strings_start;
    if (block->names_size)
      append_member(table, new_generated_section(link, write_names, block, block->names_size));
  }
  store_le32(strings->data, (uint32_t)(table->size - strings_start));
  table->file_offset = link->file.size;
  link->file.size += table->size;
  VECTOR_PUSH(&link->file.loose_parts, table);
  return (uint32_t)(strings_start / COFF_SYMBOL_SIZE);
}
