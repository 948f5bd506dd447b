/* Imports that do not come as objects: from a DLL itself, from the short members of Microsoft's
   import libraries, and from the IMPORTS of a .def file. Each source takes part in resolution as a
   stand-in with weak definitions. What is used of them then becomes an import library in memory,
   which is linked like any other. */
#include "bfdlite/coff/import.h"
#include "bfdlite/coff/import_library.h"
#include "ld/input/loader.h"
#include "ld/pe/view.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

void add_import(struct view *view, const char *library, struct def_export export) {
  struct import_list *imports = &view->input->coff->imports;
  struct view_symbol symbol = {
      .stored = {.name_offset = add_view_name(view, &view->symbol_names, IMPORT_PREFIX,
                                              string_of(export.name)),
                 .binding = STB_WEAK,
                 .section_field = SHN_ABS,
                 .value = imports->count}};
  VECTOR_PUSH(imports, (struct import){library, export});
  VECTOR_PUSH(&view->globals, symbol);
  symbol.stored.name_offset += strlen(IMPORT_PREFIX);
  if (!export.is_data || view->link->import_prefix)
    VECTOR_PUSH(&view->globals, symbol);
}

void describe_short_import(struct link *link, struct input *input) {
  struct coff_import import;
  struct error error;
  if (!coff_read_import(&import, input->elf.bytes, &error))
    bad_input(link, input, "%s", error.message);
  struct view view = start_view(link, input);
  bool is_nameless = !import.exported_name.data;
  add_import(&view, import.library,
             (struct def_export){
                 .name = import.symbol,
                 .table_name =
                     is_nameless ? NULL : arena_copy_string(link_arena(link), import.exported_name),
                 .ordinal = import.ordinal,
                 .hint = import.ordinal,
                 .is_nameless = is_nameless,
                 .is_data = !import.is_code,
             });
  finish_view(&view);
}

void offer_def_imports(struct link *link, const char *path, size_t first) {
  const struct def_import_list *imports = &link->pe->def.imports;
  struct input *input = new_input(link, INPUT_OBJECT, path, (struct span){0});
  struct view view = start_view(link, input);
  for (const struct def_import *at = imports->items + first; at < VECTOR_END(imports); at++)
    add_import(&view,
               strchr(at->library, '.') ? at->library
                                        : arena_printf(link_arena(link), "%s.dll", at->library),
               (struct def_export){at->symbol, .table_name = at->table_name, .ordinal = at->ordinal,
                                   .is_nameless = !at->table_name});
  finish_view(&view);
  queue_whole_archives(link);
  queue_object(link, input);
}

/* What the link imports from one DLL. */
struct needed_library {
  const char *name, *source;
  struct def_export_list exports;
};

struct needs {
  struct VECTOR(struct needed_library) libraries;
  struct name_map indexes; /* By the DLL's name: one more than its index. */
};

static void add_need(struct link *link, struct needs *needs, const struct input *stand_in,
                     const struct import *import) {
  struct name_entry *entry = name_map_insert(&needs->indexes, string_of(import->library));
  if (!entry->number) {
    VECTOR_PUSH(&needs->libraries,
                (struct needed_library){import->library, .source = stand_in->path});
    entry->number = needs->libraries.count;
  }
  /* If something else defines the plain name, only the slot is wanted, and no stub. */
  struct def_export export = import->export;
  const struct symbol *plain = find_symbol(link, string_of(export.name));
  export.is_data |= plain->state != SYMBOL_UNDEFINED && plain->file != stand_in;
  VECTOR_PUSH(&needs->libraries.items[entry->number - 1].exports, export);
}

static void withdraw_stand_in(struct link *link, struct needs *needs, const struct input *input) {
  const struct import *last = NULL;
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    struct symbol *symbol = input->symbols[i];
    if (symbol->state != SYMBOL_DEFINED || symbol->file != input || symbol->index != i)
      continue;
    withdraw_definition(symbol);
    symbol->is_strongly_referenced |= symbol->is_referenced;
    const struct import *import = &input->coff->imports.items[stored_symbol(input, i).value];
    if (symbol->is_strongly_referenced && import != last)
      add_need(link, needs, input, last = import);
  }
}

static bool is_delayed(const char *library) {
  const struct string_list *delayed = &pe_settings.delayed_libraries;
  for (size_t i = 0; i < delayed->count; i++)
    if (strcasecmp(delayed->items[i], library) == 0)
      return true;
  return false;
}

static void link_library(struct link *link, const struct needed_library *needed) {
  struct arena *arena = link_arena(link);
  struct import_library library = {.path =
                                       arena_printf(arena, "%s[%s]", needed->source, needed->name),
                                   .library = needed->name,
                                   .exports = &needed->exports,
                                   .is_delayed = is_delayed(needed->name)};
  for (size_t i = 0; library.is_delayed && i < needed->exports.count; i++)
    if (needed->exports.items[i].is_data)
      report_error("cannot delay the loading of %s, since its variable `%s' is used", needed->name,
                   demangled(link, string_of(needed->exports.items[i].name)));
  struct piece_list pieces = {0};
  struct error error;
  if (!import_library_write(&library, arena, &pieces, &error))
    fatal("%s: %s", needed->source, error.message);
  load_archive(link, library.path, pieces_join(&pieces, arena));
  VECTOR_RELEASE(&pieces);
}

static void check_delayed(struct link *link, const struct needs *needs, const char *name) {
  for (size_t i = 0; i < needs->libraries.count; i++)
    if (strcasecmp(needs->libraries.items[i].name, name) == 0)
      return;
  link_warning(link,
               "--delayload=%s has no effect: nothing is imported from the DLL itself or from "
               "a short import library; `dlltool -y' makes a library that delays it",
               name);
}

void make_import_libraries(struct link *link) {
  struct needs needs = {0};
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->coff && link->objects.items[i]->coff->imports.count)
      withdraw_stand_in(link, &needs, link->objects.items[i]);
  for (size_t i = 0; i < pe_settings.delayed_libraries.count; i++)
    check_delayed(link, &needs, pe_settings.delayed_libraries.items[i]);
  size_t known = link->resolution.demanded.count;
  for (size_t i = 0; i < needs.libraries.count; i++) {
    link_library(link, &needs.libraries.items[i]);
    VECTOR_RELEASE(&needs.libraries.items[i].exports);
  }
  answer_demands_since(link, known);
  VECTOR_RELEASE(&needs.libraries);
  name_map_release(&needs.indexes);
}

static void write_local_imports(struct link *link, const struct input_section *section,
                                uint8_t *out) {
  (void)section;
  const struct symbol_list *targets = &link->pe->local_imports;
  for (size_t i = 0; i < targets->count; i++)
    store_le64(out + i * sizeof(uint64_t), symbol_address(targets->items[i]));
}

void define_local_imports(struct link *link) {
  const struct symbol_list *demanded = &link->resolution.demanded;
  struct input_section *table = link->pe->made.local_imports;
  table->write = write_local_imports;
  for (size_t i = 0; i < demanded->count; i++) {
    struct symbol *pointer = demanded->items[i];
    if (pointer->state != SYMBOL_UNDEFINED || pointer->is_alias ||
        !starts_with(pointer->name, IMPORT_PREFIX))
      continue;
    struct symbol *target = find_symbol(link, string_of(pointer->name + strlen(IMPORT_PREFIX)));
    if (!target || target->state != SYMBOL_DEFINED || target->other & SYMBOL_AUTO_IMPORTED)
      continue;
    link_warning(link, "%s imports `%s', which the link itself defines in %s",
                 input_name(link, pointer->file ? pointer->file : link->internal),
                 shown_name(link, target), input_name(link, target->file));
    provide_symbol(link, pointer->name, table, table->size);
    VECTOR_PUSH(&link->internal->relative_relocations,
                (struct dynamic_relocation){table, table->size, target, .type = sizeof(uint64_t)});
    VECTOR_PUSH(&link->pe->local_imports, target);
    VECTOR_PUSH(&link->roots, target);
    table->size += sizeof(uint64_t);
  }
}
