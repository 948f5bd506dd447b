/* The versions that the output defines, those that it needs, and the one of each symbol. */
#include "bfdlite/elf/lookup.h"
#include "ld/elf/parts.h"
#include "ld/symbols/symbols.h"

/* A glibc that cannot read DT_RELR lacks this version, and so refuses to load the file. */
#define PACKED_RELOCATIONS_VERSION "GLIBC_ABI_DT_RELR"

/* Each version has an absolute symbol of its own name, which packaging tools list. */
void define_version_symbols(struct link *link) {
  for (size_t i = 0; i < link->defined_versions.count; i++) {
    struct symbol *symbol = intern_symbol(link, string_of(link->defined_versions.items[i].name));
    if (symbol_needs(symbol) || !define_in_linker(link, symbol, RANK_PROVIDED, STV_DEFAULT))
      continue;
    symbol->type = STT_OBJECT;
    symbol->is_preemptible = false;
    symbol->version = (uint16_t)(FIRST_NAMED_VERSION + i);
    symbol->is_exported = true;
  }
}

static void append_half(const struct link *link, struct buffer *out, uint64_t value) {
  buffer_append_uint(out, value, sizeof(uint16_t), link->encoding.big_endian);
}

static void append_word(const struct link *link, struct buffer *out, uint64_t value) {
  buffer_append_uint(out, value, sizeof(uint32_t), link->encoding.big_endian);
}

static void append_definition(struct link *link, struct buffer *out,
                              const struct version_node *node, size_t index) {
  size_t name_count = node->parents.count + 1;
  bool is_last = index == link->dynamic->definition_count;
  append_half(link, out, VER_DEF_CURRENT);
  append_half(link, out, index == VER_NDX_GLOBAL ? VER_FLG_BASE : 0);
  append_half(link, out, index);
  append_half(link, out, name_count);
  append_word(link, out, elf_sysv_hash(node->name));
  append_word(link, out, sizeof(Elf64_Verdef));
  append_word(link, out, is_last ? 0 : sizeof(Elf64_Verdef) + name_count * sizeof(Elf64_Verdaux));
  for (size_t i = 0; i < name_count; i++) {
    append_word(link, out, add_dynamic_name(link, i ? node->parents.items[i - 1] : node->name));
    append_word(link, out, i + 1 < name_count ? sizeof(Elf64_Verdaux) : 0);
  }
}

static void write_prepared(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)link;
  memcpy(out, section->subject, section->size);
}

static void prepare_table(struct input_section *table, const struct buffer *bytes) {
  table->write = write_prepared;
  table->subject = bytes->data;
  table->size = bytes->size;
}

static void make_definitions(struct link *link) {
  size_t count = link->defined_versions.count;
  if (!count)
    return;
  struct buffer out = {0};
  link->dynamic->definition_count = (uint32_t)count + 1;
  append_definition(link, &out, &(struct version_node){.name = base_version_name(link)},
                    VER_NDX_GLOBAL);
  for (size_t i = 0; i < count; i++)
    append_definition(link, &out, &link->defined_versions.items[i], FIRST_NAMED_VERSION + i);
  prepare_table(link->synthetic.version_definitions, &out);
}

/* Returns the output's index for the library's version INDEX. */
static uint16_t need_version(struct link *link, struct library *library, uint16_t index) {
  uint16_t *last_index = &link->dynamic->last_version;
  if (index < FIRST_NAMED_VERSION || !elf_version_at(&library->versions, index))
    return VER_NDX_GLOBAL;
  if (!library->output_versions) {
    library->output_versions = ARENA_ARRAY(link_arena(link), uint16_t, library->versions.count);
    link->dynamic->needy_library_count++;
  }
  if (!library->output_versions[index]) {
    if (*last_index == ELF_VERSION_INDEX_MASK)
      fatal("there are more versions than the limit of %d", ELF_VERSION_INDEX_MASK);
    library->output_versions[index] = ++*last_index;
  }
  return library->output_versions[index];
}

static uint16_t find_defined_version(const struct library *library, const char *name) {
  for (uint32_t i = FIRST_NAMED_VERSION; i < library->versions.count; i++) {
    const struct elf_version *version = &library->versions.by_index[i];
    if (version->name && !version->library && starts_with(version->name, name))
      return (uint16_t)i;
  }
  return 0;
}

/* The loader that runs the output may be newer than the libc that it is linked with. */
static uint16_t pretend_version(struct link *link, struct library *library, const char *name) {
  struct elf_versions *versions = &library->versions;
  struct elf_version *all = ARENA_ARRAY(link_arena(link), struct elf_version, versions->count + 1);
  memcpy(all, versions->by_index, versions->count * sizeof *all);
  all[versions->count] = (struct elf_version){.name = name};
  versions->by_index = all;
  return (uint16_t)versions->count++;
}

bool need_glibc_version(struct link *link, const char *name, bool insists) {
  bool is_needed = false;
  for (size_t i = 0; i < link->libraries.count; i++) {
    struct library *library = link->libraries.items[i]->library;
    if (!starts_with(library->soname, "libc.so.") || !find_defined_version(library, "GLIBC_2."))
      continue;
    uint16_t index = find_defined_version(library, name);
    if (index || insists)
      need_version(link, library, index ? index : pretend_version(link, library, name));
    is_needed |= index || insists;
  }
  return is_needed;
}

static void choose_needs(struct link *link) {
  struct dynamic_tables *tables = link->dynamic;
  tables->last_version = (uint16_t)max_u64(tables->definition_count, VER_NDX_GLOBAL);
  /* glibc's loader refuses a file with DT_RELR that needs libc's other versions but not this. */
  if (link->synthetic.packed_relocations->size)
    need_glibc_version(link, PACKED_RELOCATIONS_VERSION, true);
  if (link->target->need_versions)
    link->target->need_versions(link);
  for (size_t i = 0; i < tables->symbols.count; i++) {
    struct symbol *symbol = tables->symbols.items[i].symbol;
    if (symbol->state != SYMBOL_SHARED)
      continue;
    struct library *library = symbol->file->library;
    uint16_t index = elf_symbol_version(&library->versions, symbol->index);
    symbol->version = need_version(link, library, index & ELF_VERSION_INDEX_MASK);
  }
}

static void append_needs(struct link *link, struct buffer *out, const struct library *library,
                         bool is_last) {
  size_t count = 0;
  for (uint32_t i = 0; i < library->versions.count; i++)
    count += library->output_versions[i] != 0;
  append_half(link, out, VER_NEED_CURRENT);
  append_half(link, out, count);
  append_word(link, out, add_dynamic_name(link, library->soname));
  append_word(link, out, sizeof(Elf64_Verneed));
  append_word(link, out, is_last ? 0 : sizeof(Elf64_Verneed) + count * sizeof(Elf64_Vernaux));
  for (uint32_t i = 0; i < library->versions.count; i++) {
    if (!library->output_versions[i])
      continue;
    const char *name = library->versions.by_index[i].name;
    append_word(link, out, elf_sysv_hash(name));
    append_half(link, out, 0);
    append_half(link, out, library->output_versions[i]);
    append_word(link, out, add_dynamic_name(link, name));
    append_word(link, out, --count ? sizeof(Elf64_Vernaux) : 0);
  }
}

void make_version_tables(struct link *link) {
  const struct dynamic_tables *tables = link->dynamic;
  make_definitions(link);
  choose_needs(link);
  struct buffer needs = {0};
  uint32_t remaining = tables->needy_library_count;
  for (size_t i = 0; i < link->libraries.count; i++)
    if (link->libraries.items[i]->library->output_versions)
      append_needs(link, &needs, link->libraries.items[i]->library, --remaining == 0);
  prepare_table(link->synthetic.version_needs, &needs);
  if (tables->definition_count || tables->needy_library_count)
    link->synthetic.symbol_versions->size = (tables->symbols.count + 1) * sizeof(uint16_t);
}

void write_symbol_versions(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct dynamic_tables *tables = link->dynamic;
  for (size_t i = 0; i < tables->symbols.count; i++) {
    uint16_t version = tables->symbols.items[i].symbol->version;
    store_uint(out + (i + 1) * section->entry_size, version ? version : VER_NDX_GLOBAL,
               sizeof version, link->encoding.big_endian);
  }
}
