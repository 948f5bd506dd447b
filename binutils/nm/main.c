/* nm's walk over its files: reading each one's symbols, and choosing which to list. */
#include "bfdlite/plugin/symbols.h"
#include "binutils/nm/nm.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/program.h"

/* GNU nm prints a plugin's symbols, which have no addresses, in the narrow columns. */
enum { PLUGIN_ADDRESS_BITS = 32 };

static bool is_external(const struct object_symbol *symbol) {
  return symbol->flags & (OBJECT_SYMBOL_GLOBAL | OBJECT_SYMBOL_WEAK | OBJECT_SYMBOL_UNIQUE) ||
         symbol->section->flags & (OBJECT_SECTION_UNDEFINED | OBJECT_SECTION_COMMON);
}

static bool is_wanted(const struct object_symbol *symbol) {
  bool is_undefined = object_symbol_is_undefined(symbol);
  if ((symbol->flags & OBJECT_SYMBOL_DEBUGGING && !options.debugging) ||
      (symbol->flags & OBJECT_SYMBOL_SPECIAL && !options.special) ||
      (is_undefined && options.defined_only))
    return false;
  if (options.order == ORDER_BY_SIZE &&
      symbol->section->flags & (OBJECT_SECTION_UNDEFINED | OBJECT_SECTION_ABSOLUTE))
    return false;
  if (options.undefined_only)
    return is_undefined;
  if (options.external_only)
    return is_external(symbol);
  return !(options.no_weak && symbol->flags & OBJECT_SYMBOL_WEAK);
}

static uint64_t size_of(const struct object_symbol *symbol) {
  if (symbol->flags & OBJECT_SYMBOL_SECTION)
    return 0;
  return object_symbol_is_common(symbol) ? symbol->address : symbol->size;
}

/* A name that an object needs or shares is most likely in its neighbours too. */
static bool recurs(const struct listing *listing, const struct object_symbol *symbol) {
  return (listing->file->archive || options.file_name_per_file) &&
         !(symbol->flags & (OBJECT_SYMBOL_LOCAL | OBJECT_SYMBOL_GLOBAL));
}

static void add_wanted(struct listing *listing, struct object_symbols symbols) {
  for (size_t i = 0; i < symbols.count; i++) {
    const struct object_symbol *symbol = &symbols.items[i];
    if (!is_wanted(symbol))
      continue;
    struct string name = string_of(symbol->name);
    uint64_t hash =
        recurs(listing, symbol)
            ? recurring_name_hash(&options.names,
                                  without_symbol_prefix(&options.names, listing->object, name))
            : 0;
    listing->symbols[listing->count++] =
        (struct listed_symbol){symbol, name, size_of(symbol), hash};
  }
}

static void list_symbols(struct writer *out, struct listing *listing,
                         struct object_symbols symbols) {
  if (!symbols.count) {
    write_listing(out, listing);
    if (!options.quiet)
      report_note("%s: no symbols", listing->file->name);
    return;
  }
  struct object_symbols synthetic = {0};
  if (options.synthetic && listing->object)
    synthetic = object_synthetic_symbols(listing->object);
  listing->symbols =
      ARENA_ARRAY(listing->file->arena, struct listed_symbol, symbols.count + synthetic.count);
  add_wanted(listing, symbols);
  add_wanted(listing, synthetic);
  sort_listing(listing);
  if (options.line_numbers && listing->object)
    listing->lines = symbol_lines_open(listing);
  write_listing(out, listing);
  if (listing->lines)
    symbol_lines_close(listing->lines);
}

static bool list_through_plugin(struct writer *out, const struct inspected_file *file) {
  struct object_symbols symbols;
  struct error error;
  if (!plugin_read_symbols(options.plugin, file->bytes, file->arena, &symbols, &error)) {
    report_warning("%s: plugin needed to handle lto object: %s", file->name, error.message);
    return false;
  }
  struct listing listing = {.file = file, .address_bits = PLUGIN_ADDRESS_BITS};
  list_symbols(out, &listing, options.dynamic ? (struct object_symbols){0} : symbols);
  return true;
}

/* Archives often hold other things beside objects, so such a member is no failure. */
static bool refuse(const struct inspected_file *file, const char *cause) {
  if (file->archive)
    report_note("%s: %s", file->name, cause);
  else
    report_error("%s: %s", file->name, cause);
  return file->archive;
}

static bool visit(void *context, const struct inspected_file *file, struct writer *out) {
  (void)context;
  struct object object;
  struct error error;
  bool opened = object_open_as(&object, file->bytes, options.target, file->arena, &error);
  bool is_intermediate = opened ? plugin_is_needed_for(&object) : plugin_is_needed(file->bytes);
  if (is_intermediate && list_through_plugin(out, file))
    return true;
  if (!opened || object.is_core)
    return refuse(file, opened ? "file format not recognized: it is a core file" : error.message);

  struct listing listing = {.file = file, .object = &object, .address_bits = object.address_bits};
  struct object_symbols symbols;
  enum object_table table = options.dynamic ? OBJECT_DYNAMIC_TABLE : OBJECT_SYMBOL_TABLE;
  if (!object_read_symbols(&object, table, &symbols, &error)) {
    report_error("%s: %s", file->name, error.message);
    return false;
  }
  list_symbols(out, &listing, symbols);
  return true;
}

static void start_archive(void *context, const struct archive *archive, struct writer *out) {
  (void)context;
  write_archive_heading(out, archive);
}

int main(int argc, char **argv) {
  program_start("nm", argv);
  struct string_list paths = parse_options(argc, argv);
  if (options.diff) {
    bool is_compatible = diff_libraries(paths.items[0], paths.items[1]);
    return program_finish() || !is_compatible;
  }
  if (options.order == ORDER_BY_SIZE && options.undefined_only) {
    report_note("--size-sort with --undefined-only lists nothing: undefined symbols have no size");
    return program_finish();
  }
  struct inspector inspector = {.start_archive = start_archive, .visit = visit};
  struct inspection_failures failures = inspect_files(&inspector, paths);
  /* The status counts the files that failed, and must not wrap round to zero. */
  return (int)max_u64((uint64_t)program_finish(), min_u64(failures.file_count, UINT8_MAX));
}
