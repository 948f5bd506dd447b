/* .symtab and its names. The symbols come in blocks, which are chosen and written on all cores:
   the sections' own, each object's locals, the globals that have become local, and the rest. */
#include "ld/elf/output.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/relocate/relocate.h"

#include <inttypes.h>

enum { GLOBALS_PER_BLOCK = 4096, LOOK_AHEAD = 8 };

enum block_kind { BLOCK_MADE, BLOCK_LOCALS, BLOCK_LOCALISED, BLOCK_GLOBALS };

struct listed_symbol {
  struct symbol *symbol;
  uint32_t name_length, version_length;
};

struct block {
  enum block_kind kind;
  struct symbol *const *candidates;
  size_t candidate_count;
  struct listed_symbol *symbols;
  uint32_t count, first_index;
  uint64_t names_size, names_offset;
};

struct listing {
  struct link *link;
  struct VECTOR(struct block) blocks;
  struct symbol_list made;
};

static bool lists_local(const struct link *link, const struct symbol *symbol) {
  const struct settings *settings = link->settings;
  if (symbol->state != SYMBOL_DEFINED || symbol->type == STT_SECTION)
    return false;
  if (symbol->is_retained)
    return true;
  if (settings->discard == DISCARD_LOCALS || settings->retained_symbols_file ||
      (symbol->type == STT_FILE && settings->strip != STRIP_NOTHING))
    return false;
  bool drops_temporaries =
      settings->discard == DISCARD_TEMPORARIES ||
      (settings->discard == DISCARD_MERGED_TEMPORARIES && !is_relocatable(link) &&
       (link->target->relaxes_code || (symbol->section && symbol->section->flags & SHF_MERGE)));
  return !drops_temporaries || !is_temporary_name(symbol->name);
}

static bool lists_global(const struct link *link, const struct symbol *symbol) {
  if (symbol->state == SYMBOL_DISCARDED)
    return false;
  if (link->settings->retained_symbols_file && !keeps_relocations(link) && symbol_is_ours(symbol))
    return symbol->is_retained;
  if (symbol_is_ours(symbol) || symbol->slots)
    return true;
  return symbol->is_referenced && (keeps_relocations(link) || !link->settings->collects_garbage);
}

static bool belongs(const struct link *link, enum block_kind kind, const struct symbol *symbol) {
  if (kind <= BLOCK_LOCALS)
    return kind == BLOCK_MADE || lists_local(link, symbol);
  return symbol->is_forced_local == (kind == BLOCK_LOCALISED) && lists_global(link, symbol);
}

/* A library's symbol shows the version that it is bound to. */
static const char *imported_version(const struct symbol *symbol) {
  if (symbol->state != SYMBOL_SHARED || symbol->has_version_suffix)
    return NULL;
  const struct elf_versions *versions = &symbol->file->library->versions;
  uint16_t index = elf_symbol_version(versions, symbol->index);
  const struct elf_version *version = elf_version_at(versions, index);
  return version && index > VER_NDX_GLOBAL ? version->name : NULL;
}

static uint32_t stored_size(const struct listed_symbol *listed) {
  return listed->name_length ? listed->name_length + listed->version_length + 1 : 0;
}

static void choose_symbols(void *context, size_t index) {
  const struct listing *listing = context;
  struct link *link = listing->link;
  struct block *block = &listing->blocks.items[index];
  for (size_t i = 0; i < block->candidate_count; i++) {
    struct symbol *symbol = block->candidates[i];
    if (!belongs(link, block->kind, symbol))
      continue;
    if (!block->symbols)
      block->symbols =
          ARENA_ARRAY(link_arena(link), struct listed_symbol, block->candidate_count - i);
    const char *version = imported_version(symbol);
    size_t length = symbol->has_version_suffix ? strlen(symbol->name) : symbol_name(symbol).length;
    struct listed_symbol listed = {symbol, (uint32_t)length,
                                   version ? (uint32_t)strlen(version) + 1 : 0};
    block->symbols[block->count++] = listed;
    block->names_size += stored_size(&listed);
    note_gnu_extensions(link, symbol);
  }
}

static void write_entries(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct block *block = section->subject;
  uint64_t name_offset = block->names_offset;
  for (const struct listed_symbol *at = block->symbols; at < block->symbols + block->count; at++) {
    if (block->symbols + block->count - at > 2 * LOOK_AHEAD) {
      PREFETCH(at[2 * LOOK_AHEAD].symbol);
      PREFETCH(at[LOOK_AHEAD].symbol->section);
    }
    struct elf_symbol entry = output_symbol(link, at->symbol);
    entry.name_offset = at->name_length ? (uint32_t)name_offset : 0;
    name_offset += stored_size(at);
    elf_encode_symbol(link->encoding, &entry, out);
    out += elf_symbol_entry_size(link->encoding);
  }
}

static void write_names(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)link;
  const struct block *block = section->subject;
  for (const struct listed_symbol *at = block->symbols; at < block->symbols + block->count; at++) {
    memcpy(out, at->symbol->name, at->name_length);
    if (at->name_length && at->version_length) {
      out[at->name_length] = '@';
      memcpy(out + at->name_length + 1, imported_version(at->symbol), at->version_length);
    }
    out += stored_size(at);
  }
}

static void write_large_indexes(struct link *link, const struct input_section *section,
                                uint8_t *out) {
  const struct block *block = section->subject;
  for (size_t i = 0; i < block->count; i++) {
    uint32_t index = output_section_index(block->symbols[i].symbol);
    store_u32(link, out + i * sizeof index, index >= SHN_LORESERVE ? index : 0);
  }
}

static struct symbol *make_symbol(struct link *link, uint8_t type, struct input_section *section) {
  struct symbol *symbol = ARENA_NEW(link_arena(link), struct symbol);
  symbol->name = "";
  symbol->state = SYMBOL_DEFINED;
  symbol->type = type;
  symbol->section = section;
  return symbol;
}

static void add_block(struct listing *listing, enum block_kind kind,
                      struct symbol *const *candidates, size_t count) {
  VECTOR_PUSH(&listing->blocks,
              (struct block){.kind = kind, .candidates = candidates, .candidate_count = count});
}

static void add_section_symbols(struct listing *listing) {
  struct link *link = listing->link;
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (!output->anchor.output || output->type == SHT_GROUP)
      continue;
    VECTOR_PUSH(&listing->made, make_symbol(link, STT_SECTION, &output->anchor));
    output->symbol_index = (uint32_t)listing->made.count;
  }
  add_block(listing, BLOCK_MADE, listing->made.items, listing->made.count);
}

static void add_global_blocks(struct listing *listing, enum block_kind kind) {
  const struct symbol_list *all = &listing->link->symbols;
  for (size_t first = 0; first < all->count; first += GLOBALS_PER_BLOCK)
    add_block(listing, kind, all->items + first, min_u64(GLOBALS_PER_BLOCK, all->count - first));
}

/* A file symbol with no name says that what follows belongs to no one source file. */
static void add_blocks(struct listing *listing) {
  struct link *link = listing->link;
  const struct settings *settings = link->settings;
  if (keeps_relocations(link))
    add_section_symbols(listing);
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (input->local_count && !input->is_symbols_only)
      add_block(listing, BLOCK_LOCALS, input->locals, input->local_count);
  }
  if (!is_relocatable(link) && settings->strip == STRIP_NOTHING &&
      settings->discard != DISCARD_LOCALS && !settings->retained_symbols_file) {
    struct symbol *separator = make_symbol(link, STT_FILE, NULL);
    add_block(listing, BLOCK_MADE, arena_copy(link_arena(link), &separator, sizeof separator), 1);
  }
  add_block(listing, BLOCK_LOCALS, link->labels.items, link->labels.count);
  add_global_blocks(listing, BLOCK_LOCALISED);
  add_global_blocks(listing, BLOCK_GLOBALS);
}

/* -z unique-symbol: each local name gets the count of its earlier uses. */
static void number_locals(struct link *link) {
  struct name_map counts = {0};
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    for (uint32_t j = 1; j < input->first_global; j++) {
      struct symbol *symbol = input->symbols[j];
      if (symbol->type != STT_FILE && *symbol->name && lists_local(link, symbol))
        symbol->name = arena_printf(link_arena(link), "%s.%" PRIx64, symbol->name,
                                    name_map_insert(&counts, string_of(symbol->name))->number++);
    }
  }
  name_map_release(&counts);
}

/* Each of these tables starts with an entry of zeros. */
static struct output_section *add_table(struct link *link, const char *name, uint32_t type,
                                        uint64_t entry_size) {
  struct output_section *table = new_table(link, name, type, entry_size);
  table->size = max_u64(entry_size, 1);
  append_output(link, table);
  return table;
}

static void fill_tables(struct listing *listing) {
  struct link *link = listing->link;
  bool has_many_sections = link->outputs.count >= SHN_LORESERVE;
  size_t entry_size = elf_symbol_entry_size(link->encoding);
  struct output_section *table = add_table(link, ".symtab", SHT_SYMTAB, entry_size);
  struct output_section *indexes =
      has_many_sections ? add_table(link, ".symtab_shndx", SHT_SYMTAB_SHNDX, sizeof(uint32_t))
                        : NULL;
  struct output_section *names = add_table(link, ".strtab", SHT_STRTAB, 0);
  link->file.symbol_table = table;
  table->linked_to = names;
  table->info = 1;
  for (size_t i = 0; i < listing->blocks.count; i++) {
    struct block *block = &listing->blocks.items[i];
    if (!block->count)
      continue;
    block->first_index = (uint32_t)(table->size / entry_size);
    block->names_offset = names->size;
    append_member(table,
                  new_generated_section(link, write_entries, block, block->count * entry_size));
    append_member(names, new_generated_section(link, write_names, block, block->names_size));
    if (indexes)
      append_member(indexes, new_generated_section(link, write_large_indexes, block,
                                                   block->count * sizeof(uint32_t)));
    table->info += block->kind == BLOCK_GLOBALS ? 0 : block->count;
  }
  if (indexes)
    indexes->linked_to = table;
  if (names->size > UINT32_MAX)
    fatal("the symbols' names take more than the limit of 4 GiB");
}

static void publish_indexes(const struct listing *listing) {
  const struct link *link = listing->link;
  for (size_t i = 0; i < link->symbols.count; i++)
    if (!link->symbols.items[i]->is_alias) /* Its `target` is in the same union. */
      link->symbols.items[i]->output_index = 0;
  for (size_t i = 0; i < listing->blocks.count; i++) {
    const struct block *block = &listing->blocks.items[i];
    for (uint32_t j = 0; j < block->count; j++)
      block->symbols[j].symbol->output_index = block->first_index + j;
  }
  for (size_t i = 0; i < link->outputs.count && link->outputs.items[i]->type == SHT_GROUP; i++) {
    const struct symbol *signature = group_signature(link->outputs.items[i]);
    link->outputs.items[i]->info = signature->type == STT_SECTION && signature->section
                                       ? signature->section->output->symbol_index
                                       : signature->output_index;
  }
}

void plan_symbol_table(struct link *link) {
  if (link->settings->strip == STRIP_ALL || link->raw_format)
    return;
  if (keeps_relocations(link))
    for_each_object(link, mark_relocated_locals);
  if (link->settings->unique_local_names)
    number_locals(link);
  struct listing listing = {.link = link};
  add_blocks(&listing);
  parallel_for(listing.blocks.count, choose_symbols, &listing);
  fill_tables(&listing);
  if (keeps_relocations(link))
    publish_indexes(&listing);
}
