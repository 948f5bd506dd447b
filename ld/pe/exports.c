/* What a Windows image exports: what .def files and directives list or, failing that, every global
   symbol of a DLL that is its own. */
#include "bfdlite/coff/import_library.h"
#include "ld/input/inputs.h"
#include "ld/pe/pe.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/symbols/symbols.h"
#include "support/output_file.h"

/* Every image has its own copy of the compiler's run-time code, which must not be passed on. */
static const char *const runtime_libraries[] = {
    "libgcc",      "libgcc_eh",   "libgcc_s",   "libgcov",      "libstdc++",     "libsupc++",
    "libobjc",     "libg2c",      "libgcj",     "libc++",       "libc++abi",     "libunwind",
    "libclang_rt", "libmingw32",  "libmingwex", "libmingwthrd", "libmsvcrt",     "libmsvcrt-os",
    "libucrt",     "libucrtbase", "libucrtapp", "libpthread",   "libwinpthread", "libcygwin",
};

static const char *const runtime_objects[] = {
    "crt0.o",    "crt1.o",  "crt1u.o", "crt2.o",  "crt2u.o",    "dllcrt1.o",
    "dllcrt2.o", "gcrt0.o", "gcrt1.o", "gcrt2.o", "crtbegin.o", "crtend.o",
};

static const char *const runtime_symbols[] = {
    "DllMain",         "DllEntryPoint", "DllMainCRTStartup", "_pei386_runtime_relocator",
    "do_pseudo_reloc", "impure_ptr",    "_impure_ptr",       "_fmode",
    "environ",
};

static const char *const internal_prefixes[] = {
    ".",          IMPORT_PREFIX, "__nm_",    "_head_",    "__rtti_",
    "__builtin_", "__profc_",    "__profd_", "__profvp_",
};

/* A library's name may go on with a version, as in "libgcc_s-1.a". */
static bool is_library_named(const char *name, const char *stem) {
  const char *rest = starts_with(name, stem) ? name + strlen(stem) : "";
  return *rest == '.' || (*rest == '-' && digit_value(rest[1]) < 10);
}

static bool is_runtime_file(const struct input *input) {
  const char *name = path_base_name(input->path);
  for (size_t i = 0; input->member && i < COUNT_OF(runtime_libraries); i++)
    if (is_library_named(name, runtime_libraries[i]))
      return true;
  for (size_t i = 0; !input->member && i < COUNT_OF(runtime_objects); i++)
    if (same_text(name, runtime_objects[i]))
      return true;
  return input->coff && input->coff->has_import_tables;
}

static bool is_internal_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(internal_prefixes); i++)
    if (starts_with(name, internal_prefixes[i]))
      return true;
  return false;
}

static void list_exclusions(const struct link *link, struct name_map *excluded) {
  const struct def_file *def = &link->pe->def;
  for (size_t i = 0; i < COUNT_OF(runtime_symbols); i++)
    name_map_insert(excluded, string_of(runtime_symbols[i]));
  for (size_t i = 0; i < def->excluded_symbols.count; i++)
    name_map_insert(excluded, string_of(def->excluded_symbols.items[i]));
  for (size_t i = 0; i < def->exports.count; i++)
    name_map_insert(excluded, string_of(def->exports.items[i].name));
  for (size_t i = 0; i < pe_settings.excluded_symbols.count; i++) {
    for (const char *at = pe_settings.excluded_symbols.items[i]; *at; at += strspn(at, ",:")) {
      struct string name = {at, strcspn(at, ",:")};
      name_map_insert(excluded, name);
      at += name.length;
    }
  }
}

/* --exclude-libs and version scripts hide symbols here as they do in ELF. */
static void export_object(struct link *link, const struct input *input,
                          const struct name_map *excluded) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol *symbol = input->symbols[i];
    if (symbol->file != input || symbol->index != i || !symbol->section ||
        symbol->section->is_discarded || is_internal_name(symbol->name) ||
        name_map_find(excluded, symbol_name(symbol)) || decide_export(link, symbol).is_forced_local)
      continue;
    VECTOR_PUSH(
        &link->pe->def.exports,
        (struct def_export){symbol->name, .is_data = !(symbol->section->flags & SHF_EXECINSTR)});
  }
}

static void export_automatically(struct link *link) {
  struct name_map excluded = {0};
  list_exclusions(link, &excluded);
  for (size_t i = 0; i < link->objects.count; i++)
    if (!is_runtime_file(link->objects.items[i]))
      export_object(link, link->objects.items[i], &excluded);
  name_map_release(&excluded);
}

/* dlltool -e makes an object with a whole export table. */
static const struct input *find_given_table(const struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->coff && link->objects.items[i]->coff->has_export_table)
      return link->objects.items[i];
  return NULL;
}

static void warn_of_duplicates(struct link *link) {
  const struct def_export_list *exports = &link->pe->def.exports;
  struct name_map counts = {0};
  for (size_t i = 0; i < exports->count; i++)
    if (name_map_insert(&counts, string_of(exports->items[i].name))->number++ == 1)
      link_warning(link, "duplicate EXPORT: %s", exports->items[i].name);
  name_map_release(&counts);
}

/* Null for a forwarder, and after an error. */
static struct symbol *find_exported(struct link *link, const struct def_export *export) {
  if (def_is_forwarder(export))
    return NULL;
  struct symbol *symbol = find_symbol(link, string_of(def_internal_name(export)));
  const char *problem = symbol->state != SYMBOL_DEFINED        ? "symbol not defined"
                        : symbol->other & SYMBOL_AUTO_IMPORTED ? "it is a variable of another DLL"
                        : !symbol->section && symbol->file != link->internal
                            ? "it is a number, and not an address"
                            : NULL;
  if (problem) {
    report_error("cannot export %s: %s", demangled(link, string_of(export->name)), problem);
    return NULL;
  }
  symbol->is_exported = true;
  return symbol;
}

static const char *library_name(const struct link *link) {
  return link->pe->def.name ? link->pe->def.name : path_base_name(link->output_path);
}

void choose_pe_exports(struct link *link) {
  struct pe_link *pe = link->pe;
  const struct def_export_list *exports = &pe->def.exports;
  const struct input *given_table = find_given_table(link);
  bool wants_all = pe_settings.exports_all || (is_shared(link) && !exports->count && !given_table);
  if (link->settings->exports_all)
    link_warning(link,
                 "--export-dynamic has no effect for Windows; did you mean --export-all-symbols?");
  if (pe_settings.warns_of_duplicate_exports)
    warn_of_duplicates(link);
  if (wants_all && !pe_settings.excludes_all)
    export_automatically(link);
  if (!exports->count)
    return;
  struct error error;
  if (!def_number_exports(&pe->def, &error))
    fatal("%s", error.message);
  for (size_t i = 0; i < exports->count; i++) {
    struct symbol *symbol = find_exported(link, &exports->items[i]);
    VECTOR_PUSH(&pe->exported, symbol);
  }
  if (given_table)
    return;
  pe->export_table = export_table_build(library_name(link), exports, link_arena(link));
  pe->made.exports->size = pe->export_table.size;
}

void write_export_table(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct export_table *table = &link->pe->export_table;
  memcpy(out, table->bytes, table->size);
  add_section_address(link, section, out, table->own_fields, table->own_field_count);
  for (size_t i = 0; i < link->pe->exported.count; i++) {
    const struct symbol *symbol = link->pe->exported.items[i];
    if (symbol && symbol->state == SYMBOL_DISCARDED)
      report_error("cannot export %s: its section is discarded", shown_name(link, symbol));
    else if (symbol)
      store_le32(out + table->address_fields[i], relative_address(link, symbol_address(symbol)));
  }
}

void write_pe_import_library(struct link *link) {
  const char *path = link->settings->import_library;
  const struct def_export_list *exports = &link->pe->def.exports;
  if (!is_shared(link) && !exports->count)
    return;
  struct import_library library = {path, library_name(link), exports, .names_data = true};
  struct piece_list pieces = {0};
  struct error error;
  if (!import_library_write(&library, link_arena(link), &pieces, &error) ||
      !output_save(path, OUTPUT_DATA, pieces.items, pieces.count, &error))
    fatal("cannot write %s: %s", path, error.message);
  VECTOR_RELEASE(&pieces);
}

static void write_def(struct link *link, struct writer *out) { def_write(&link->pe->def, out); }

void write_def_output(struct link *link) { write_report(link, pe_settings.def_output, write_def); }
