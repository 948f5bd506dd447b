/* The dynamic section, which tells the loader what to load and where the other tables are. */
#include "ld/elf/parts.h"
#include "ld/relocate/address.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"
#include "support/writer.h"

enum { GNU_FLAG_UNIQUE = 1 };

static void add(struct link *link, struct dynamic_entry entry) {
  VECTOR_PUSH(&link->dynamic->entries, entry);
}

void add_dynamic_entry(struct link *link, uint64_t tag, uint64_t value) {
  add(link, (struct dynamic_entry){.tag = tag, .number = value});
}

static void add_name(struct link *link, uint64_t tag, const char *name) {
  if (name)
    add_dynamic_entry(link, tag, add_dynamic_name(link, name));
}

static void add_each_name(struct link *link, uint64_t tag, const struct string_list *names) {
  for (size_t i = 0; i < names->count; i++)
    add_name(link, tag, names->items[i]);
}

/* The different items of LIST, between colons. Null if there are none. */
static const char *joined(struct link *link, const struct string_list *list) {
  struct name_map seen = {0};
  const char *text = NULL;
  for (size_t i = 0; i < list->count; i++)
    if (!name_map_insert(&seen, string_of(list->items[i]))->number++)
      text = text ? arena_printf(link_arena(link), "%s:%s", text, list->items[i]) : list->items[i];
  name_map_release(&seen);
  return text;
}

/* CMake changes the run path in place, so it shares its bytes with no other name. */
static void add_run_path(struct link *link) {
  const struct settings *settings = link->settings;
  const char *path =
      settings->run_paths.count ? joined(link, &settings->run_paths) : getenv("LD_RUN_PATH");
  if (path && *path)
    add_dynamic_entry(link, settings->new_tags ? DT_RUNPATH : DT_RPATH,
                      string_table_append(&link->dynamic->names, string_of(path)));
}

static void add_each_field(struct link *link, struct string_list *list, const char *text) {
  struct string rest = string_of(text ? text : "");
  for (struct string field; string_next_field(&rest, ':', &field);)
    if (field.length)
      VECTOR_PUSH(list, arena_copy_string(link_arena(link), field));
}

/* The libraries that audit a linked library audit the output's loading too, each only once. */
static void add_dependency_audits(struct link *link) {
  struct string_list audits = {0};
  for (size_t i = 0; i < link->settings->dependency_audits.count; i++)
    add_each_field(link, &audits, link->settings->dependency_audits.items[i]);
  for (size_t i = 0; i < link->libraries.count; i++)
    add_each_field(link, &audits, link->libraries.items[i]->library->audit);
  add_name(link, DT_DEPAUDIT, joined(link, &audits));
  VECTOR_RELEASE(&audits);
}

static void add_names(struct link *link) {
  const struct settings *settings = link->settings;
  for (size_t i = 0; i < link->libraries.count; i++)
    add_name(link, DT_NEEDED, link->libraries.items[i]->library->soname);
  add_name(link, DT_SONAME, settings->soname);
  add_run_path(link);
  add_each_name(link, DT_FILTER, &settings->filters);
  add_each_name(link, DT_AUXILIARY, &settings->auxiliaries);
  add_name(link, DT_AUDIT, joined(link, &settings->audits));
  add_dependency_audits(link);
}

static void add_function(struct link *link, uint64_t tag, const char *name) {
  const struct symbol *symbol = find_named_symbol(link, name);
  if (symbol && symbol->state == SYMBOL_DEFINED)
    add(link, (struct dynamic_entry){.tag = tag, .symbol = symbol});
}

static void add_array(struct link *link, const char *name, uint64_t tag, uint64_t size_tag) {
  const struct output_section *output = find_output_section(link, name);
  if (!output || !output->has_inputs)
    return;
  if (tag == DT_PREINIT_ARRAY && is_shared(link))
    report_error(".preinit_array section is not allowed in DSO");
  add(link, (struct dynamic_entry){.tag = tag, .address_of = &output->anchor});
  add(link, (struct dynamic_entry){.tag = size_tag, .extent_of = output});
}

bool add_table_entries(struct link *link, const struct input_section *table, uint64_t tag,
                       uint64_t size_tag) {
  if (!section_is_used(table))
    return false;
  add(link, (struct dynamic_entry){.tag = tag, .address_of = table});
  if (size_tag != DT_NULL)
    add(link, (struct dynamic_entry){.tag = size_tag, .size_of = table});
  return true;
}

static void add_symbol_tables(struct link *link) {
  const struct synthetic_sections *made = &link->synthetic;
  add_table_entries(link, made->sysv_hash, DT_HASH, DT_NULL);
  add_table_entries(link, made->gnu_hash, DT_GNU_HASH, DT_NULL);
  add_table_entries(link, made->dynamic_names, DT_STRTAB, DT_STRSZ);
  add_table_entries(link, made->dynamic_symbols, DT_SYMTAB, DT_NULL);
  add_dynamic_entry(link, DT_SYMENT, made->dynamic_symbols->entry_size);
  if (add_table_entries(link, made->version_definitions, DT_VERDEF, DT_NULL))
    add_dynamic_entry(link, DT_VERDEFNUM, link->dynamic->definition_count);
  if (add_table_entries(link, made->version_needs, DT_VERNEED, DT_NULL))
    add_dynamic_entry(link, DT_VERNEEDNUM, link->dynamic->needy_library_count);
  add_table_entries(link, made->symbol_versions, DT_VERSYM, DT_NULL);
}

static void add_relocation_tables(struct link *link) {
  const struct synthetic_sections *made = &link->synthetic;
  bool has_addends = link->machine->uses_addends;
  uint64_t kind = has_addends ? DT_RELA : DT_REL;
  add_table_entries(link, made->plt_got, DT_PLTGOT, DT_NULL);
  if (add_table_entries(link, made->plt_relocations, DT_JMPREL, DT_PLTRELSZ))
    add_dynamic_entry(link, DT_PLTREL, kind);
  if (add_table_entries(link, made->dynamic_relocations, kind, has_addends ? DT_RELASZ : DT_RELSZ))
    add_dynamic_entry(link, has_addends ? DT_RELAENT : DT_RELENT, dynamic_relocation_size(link));
  if (link->tables.relative_count)
    add_dynamic_entry(link, has_addends ? DT_RELACOUNT : DT_RELCOUNT, link->tables.relative_count);
  if (add_table_entries(link, made->packed_relocations, DT_RELR, DT_RELRSZ))
    add_dynamic_entry(link, DT_RELRENT, link->word_size);
}

static void add_flags(struct link *link) {
  const struct settings *settings = link->settings;
  bool is_symbolic = binds_all_symbolically(link);
  uint64_t flags = settings->flags | (is_symbolic ? DF_SYMBOLIC : 0) |
                   (link->scan.has_text_relocations ? DF_TEXTREL : 0) |
                   (settings->binds_now ? DF_BIND_NOW : 0) |
                   (is_shared(link) && link->scan.uses_static_tls ? DF_STATIC_TLS : 0);
  uint64_t flags_1 = settings->flags_1 | (settings->binds_now ? DF_1_NOW : 0) |
                     (settings->type == TYPE_PIE ? DF_1_PIE : 0);
  if (is_executable(link))
    flags_1 &= ~(uint64_t)(DF_1_INITFIRST | DF_1_NODELETE | DF_1_NOOPEN);
  if (is_symbolic)
    add_dynamic_entry(link, DT_SYMBOLIC, 0);
  if (link->scan.has_text_relocations)
    add_dynamic_entry(link, DT_TEXTREL, 0);
  if (settings->binds_now && !settings->new_tags)
    add_dynamic_entry(link, DT_BIND_NOW, 0);
  if (flags && (settings->new_tags || flags & DF_STATIC_TLS))
    add_dynamic_entry(link, DT_FLAGS, flags);
  if (flags_1)
    add_dynamic_entry(link, DT_FLAGS_1, flags_1);
  if (settings->loads_once)
    add_dynamic_entry(link, DT_GNU_FLAGS_1, GNU_FLAG_UNIQUE);
}

void make_dynamic_section(struct link *link) {
  const struct settings *settings = link->settings;
  struct synthetic_sections *made = &link->synthetic;
  add_names(link);
  made->dynamic_names->size =
      string_table_bytes(&link->dynamic->names).size + link->dynamic->symbol_names_size;
  add_function(link, DT_INIT, settings->init_function);
  add_function(link, DT_FINI, settings->fini_function);
  add_array(link, ".preinit_array", DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
  add_array(link, ".init_array", DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
  add_array(link, ".fini_array", DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
  add_symbol_tables(link);
  if (is_executable(link))
    add_dynamic_entry(link, DT_DEBUG, 0);
  add_relocation_tables(link);
  add_flags(link);
  if (link->target->add_dynamic_entries)
    link->target->add_dynamic_entries(link);
  uint64_t null_count = max_u64(min_u64(settings->spare_dynamic_tags, UINT16_MAX), 1);
  made->dynamic->size = (link->dynamic->entries.count + null_count) * made->dynamic->entry_size;
}

static uint64_t value_of(const struct dynamic_entry *entry) {
  return entry->number + table_address(entry->address_of) +
         (entry->size_of ? entry->size_of->size : 0) +
         (entry->extent_of ? entry->extent_of->size : 0) +
         (entry->symbol ? symbol_address(entry->symbol) : 0);
}

void write_dynamic_section(struct link *link, const struct input_section *section, uint8_t *out) {
  for (size_t i = 0; i < link->dynamic->entries.count; i++) {
    const struct dynamic_entry *entry = &link->dynamic->entries.items[i];
    elf_encode_dynamic_entry(link->encoding,
                             (struct elf_dynamic_entry){entry->tag, value_of(entry)},
                             out + i * section->entry_size);
  }
}
