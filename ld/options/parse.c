/* The command line as a whole, and the options that name inputs. */
#include "bfdlite/demangle/demangle.h"
#include "ld/options/tables.h"
#include "ld/target/target.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/program.h"

struct settings given = {
    .hash_style = HASH_STYLE_SYSV | HASH_STYLE_GNU,
    .boundary_visibility = STV_PROTECTED,
    .demangling = DEMANGLE_AUTO,
    .init_function = "_init",
    .fini_function = "_fini",
    .spare_dynamic_tags = 5,
    .new_tags = true,
    .relro = true,
    .relaxes = true,
    .plt_frames = true,
    .checks_overflow = true,
    .maps_discarded = true,
};

static struct input_mode mode;
static struct VECTOR(struct input_mode) saved_modes;

void add_request(enum request_kind kind, const char *name) {
  if (kind == REQUEST_FILE && !(name = remapped_input(&given, name)))
    return;
  VECTOR_PUSH(&given.requests, (struct request){kind, name, mode, NULL});
}

static void handle_operand(const char *operand) { add_request(REQUEST_FILE, operand); }

static void handle_request(const struct option_row *row, const char *argument) {
  add_request((enum request_kind)row->code, argument);
}

void handle_paging(const struct option_row *row, const char *argument) {
  (void)argument;
  given.paging = row->code;
  mode.is_static = true;
}

/* A folder need not exist yet, as when a build names where it will be installed. */
static void handle_run_path_or_symbols(const struct option_row *row, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
    VECTOR_PUSH(&given.run_paths, path);
  else
    handle_request(row, path);
}

static void handle_state(const struct option_row *row, const char *argument) {
  (void)argument;
  if (row->code)
    VECTOR_PUSH(&saved_modes, mode);
  else if (saved_modes.count)
    mode = saved_modes.items[--saved_modes.count];
  else
    usage_error("--pop-state without a --push-state before it");
}

static void handle_format(const struct option_row *row, const char *format) {
  (void)row;
  mode.is_binary = same_text(format, "binary");
  if (!mode.is_binary && !same_text(format, "default") && !target_for_format(format))
    usage_error("invalid input format '%s'; it is binary, default or an ELF target", format);
}

static void handle_library_kind(const struct option_row *row, const char *keyword) {
  static const struct option_keyword kinds[] = {{"archive", 1}, {"shared", 0}, {"default", 0}, {0}};
  mode.is_static = option_keyword(row, keyword, kinds);
}

static void handle_plugin(const struct option_row *row, const char *argument) {
  if (row->code)
    VECTOR_PUSH(&given.plugins, (struct plugin_request){.path = argument});
  else if (given.plugins.count)
    VECTOR_PUSH(&VECTOR_LAST(&given.plugins).options, argument);
  else
    usage_error("-plugin-opt without a -plugin before it");
}

#define REQUEST(kind) .handle = handle_request, .code = REQUEST_##kind

const struct option_row input_options[] = {
    {"l", "library", "NAME", "Search for libNAME, or for FILE if NAME is :FILE", REQUEST(LIBRARY),
     .heading = "Finding inputs and scripts"},
    {"LY", "library-path", "FOLDER", "Search FOLDER for libraries", .list = &given.search_folders},
    {NULL, "nostdlib", NULL, "Search only the folders that are named here",
     .set = &given.only_given_folders},
    {NULL, "sysroot", "FOLDER", "Find the system's files under FOLDER", .value = &given.sysroot},
    {"m", NULL, "EMULATION", "Link for this machine", .value = &given.emulation},
    {"T", "script", "FILE", "Use FILE as the linker script", REQUEST(SCRIPT)},
    {NULL, "default-script|dT", "FILE", "Use FILE if there is no -T",
     .value = &given.default_script},
    {NULL, "symbol-ordering-file", "FILE", "Put the sections of FILE's symbols first, in its order",
     .value = &given.symbol_order_file},
    {NULL, "warn-symbol-ordering", NULL, "Warn of symbols there that cannot be ordered",
     .clear = &given.orders_quietly},
    {NULL, "no-warn-symbol-ordering", NULL, "Pass over those", .set = &given.orders_quietly},
    {NULL, "section-ordering-file", "FILE", "Put FILE's rules first in the script's sections",
     .value = &given.ordering_file},
    {NULL, "just-symbols", "FILE", "Take only the symbols of FILE", REQUEST(SYMBOLS_ONLY)},
    {"R", NULL, "PATH", "The same for a file; anything else is a run path",
     .handle = handle_run_path_or_symbols, .code = REQUEST_SYMBOLS_ONLY},
    {NULL, "remap-inputs", "PATTERN=FILE", "Read FILE in place of the next inputs that match",
     .handle = handle_remapping},
    {NULL, "remap-inputs-file", "FILE", "Take such pairs from FILE",
     .handle = handle_remapping_file},
    {NULL, "defsym", "SYMBOL=VALUE", "Define SYMBOL", REQUEST(ASSIGNMENT)},
    {"b", "format", "FORMAT", "Read the next inputs as binary, or by default",
     .handle = handle_format, .heading = "How the next inputs are taken"},
    {"(", "start-group", NULL, "Search the next archives again and again", REQUEST(GROUP_START)},
    {")", "end-group", NULL, "End a group", REQUEST(GROUP_END)},
    {NULL, "start-lib", NULL, "Treat the next objects as one archive", REQUEST(LAZY_START)},
    {NULL, "end-lib", NULL, "End --start-lib", REQUEST(LAZY_END)},
    {NULL, "Bstatic|static|dn|non_shared", NULL, "Take archives for the next -l options",
     .set = &mode.is_static},
    {NULL, "Bdynamic|dy|call_shared", NULL, "Prefer shared libraries", .clear = &mode.is_static},
    {"a", NULL, "KIND", "Take libraries of this kind: archive, shared or default",
     .handle = handle_library_kind},
    {NULL, "as-needed", NULL, "Depend on the next libraries only if they are used",
     .set = &mode.as_needed},
    {NULL, "no-as-needed", NULL, "Depend on them in any case", .clear = &mode.as_needed},
    {NULL, "whole-archive", NULL, "Take every member of the next archives",
     .set = &mode.whole_archive},
    {NULL, "no-whole-archive", NULL, "Take only the members that are used",
     .clear = &mode.whole_archive},
    {NULL, "copy-dt-needed-entries|add-needed", NULL, "Also use what the next libraries depend on",
     .set = &mode.copies_needed},
    {NULL, "no-copy-dt-needed-entries|no-add-needed", NULL, "Use only the libraries that are named",
     .clear = &mode.copies_needed},
    {NULL, "push-state", NULL, "Save the options that govern inputs", .handle = handle_state,
     .code = 1},
    {NULL, "pop-state", NULL, "Restore them", .handle = handle_state},
    {NULL, "rpath-link", "PATH", "Search PATH for what shared libraries depend on",
     .list = &given.dependency_folders},
    {NULL, "plugin", "FILE", "Use a compiler's plugin for link-time optimisation",
     .handle = handle_plugin, .code = 1, .heading = "Link-time optimisation"},
    {NULL, "plugin-opt", "OPTION", "Pass OPTION to the last plugin", .handle = handle_plugin},
    {NULL, "plugin-save-temps", NULL, "Keep the plugins' temporary files",
     .set = &given.keeps_plugin_files},
    {NULL, "EL", NULL, "Link little-endian objects", .set = &given.is_little_endian,
     .clear = &given.is_big_endian, .heading = "Inputs that differ"},
    {NULL, "EB", NULL, "Link big-endian objects, for 32-bit Arm", .set = &given.is_big_endian,
     .clear = &given.is_little_endian},
    {NULL, "no-warn-mismatch", NULL, "Accept objects whose flags or attributes disagree",
     .set = &given.allows_mismatch},
    {NULL, "no-warn-search-mismatch", NULL, "Skip libraries for other machines silently",
     .set = &given.quiet_search_mismatch},
    {0},
};

static void write_formats(struct writer *out, const struct target *machine) {
  const char *names[] = {machine->format_name, machine->coff.image_format,
                         machine->coff.big_object_format};
  for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++)
    write_format(out, " %s", names[i]);
}

static void write_footer(struct writer *out) {
  write_keyword_help(out);
  write_text(out, "\nld: supported targets:");
  for (size_t i = 0; link_target_at(i); i++)
    write_formats(out, target_for_format(link_target_at(i)->format_name));
  write_text(out, " binary ihex srec\nld: supported emulations:");
  for (size_t i = 0; link_target_at(i); i++)
    for (const char *const *name = link_target_at(i)->emulations; *name; name++)
      write_format(out, " %s", *name);
  write_char(out, '\n');
}

/* The emulation of the program's own triple, if that target has options that no other takes. */
static const char *private_emulation(void) {
  const struct target *machine = target_for_program(program_qualified_name());
  for (size_t i = 0; link_target_at(i); i++)
    if (link_target_at(i)->private_options &&
        same_text(link_target_at(i)->format_name, machine->format_name))
      return link_target_at(i)->emulations[0];
  return NULL;
}

/* Which options exist depends on the emulation, so WORDS are searched for -m before they are
   parsed. Without it, the environment or the program's name decides. */
static const char *foresee_emulation(const struct string_list *words) {
  const char *emulation = getenv("LDEMULATION");
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i];
    if (same_text(word, "-m") && i + 1 < words->count)
      emulation = words->items[++i];
    else if (starts_with(word, "-m") && link_target_for_emulation(word + strlen("-m")))
      emulation = word + strlen("-m");
  }
  return emulation ? emulation : private_emulation();
}

static bool asks_for_help(const struct string_list *words) {
  for (size_t i = 0; i < words->count; i++)
    if (starts_with(words->items[i], "--help") || same_text(words->items[i], "--target-help"))
      return true;
  return false;
}

struct table_list VECTOR(struct option_row);

/* TABLE may be null. Neighbouring targets may share one. */
static void include_table(struct table_list *tables, const struct option_row *table) {
  if (table && !(tables->count && VECTOR_LAST(tables).include == table))
    VECTOR_PUSH(tables, (struct option_row){.include = table});
}

static const struct option_row *all_options(const struct string_list *words) {
  static const struct option_row *const generic[] = {
      input_options,  output_options, symbol_options, dynamic_options,
      layout_options, report_options, inert_options};
  static struct table_list tables;
  const struct link_target *chosen =
      given.emulation ? link_target_for_emulation(given.emulation) : NULL;
  bool shows_all = asks_for_help(words);
  include_table(&tables, chosen ? chosen->overriding_options : NULL);
  for (size_t i = 0; i < COUNT_OF(generic); i++)
    include_table(&tables, generic[i]);
  for (size_t i = 0; link_target_at(i); i++) {
    include_table(&tables, link_target_at(i)->options);
    if (shows_all || link_target_at(i) == chosen)
      include_table(&tables, link_target_at(i)->private_options);
  }
  VECTOR_PUSH(&tables, (struct option_row){0});
  return tables.items;
}

static void check_combinations(void) {
  bool relocatable = given.type == TYPE_RELOCATABLE;
  if (relocatable && given.folding != FOLD_NOTHING)
    usage_error("-r and --icf may not be used together");
  if (relocatable && (given.gdb_index || given.merges_debug_names))
    usage_error("-r may not be used with --gdb-index or --debug-names");
  if (given.debug_file && (relocatable || given.emits_relocations || given.omits_section_table ||
                           given.forces_exe_suffix))
    usage_error(
        "--separate-debug-file may not be used with -r, --emit-relocs, --force-exe-suffix or -z nosectionheader");
  if (given.type != TYPE_SHARED && (given.filters.count || given.auxiliaries.count))
    usage_error("-F and -f may not be used without -shared");
  if (given.omits_section_table && (relocatable || given.emits_relocations))
    usage_error("-z nosectionheader may not be used with -r or --emit-relocs");
  if (given.map_file && strchr(given.map_file, '%') != strrchr(given.map_file, '%'))
    usage_error("the name of the map file may have only one %%");
  if (given.retained_symbols_file)
    given.strip = STRIP_NOTHING;
  if (given.omits_section_table)
    given.strip = STRIP_ALL;
  if (relocatable && given.strip == STRIP_ALL) {
    given.strip = STRIP_DEBUG;
    given.discard = DISCARD_LOCALS;
  }
  if (given.emits_relocations && given.strip == STRIP_ALL)
    usage_error("--emit-relocs needs the symbols that -s removes");
}

static const struct manual manual = {
    .description =
        "ld joins objects, archives and shared libraries into a program, a library or a larger "
        "object. It is mostly run by a compiler, which adds the start files and the C library: "
        "give gcc or clang the option -B with binlite's folder, and pass ld's own options "
        "through -Wl.\n"
        "Order matters. An archive gives only the members that define what is undefined at its "
        "place on the command line, so a library comes after the files that use it. A failed "
        "link says what to move or add. The manual's scripts.md is the reference for linker "
        "scripts.",
    .examples =
        {
            {"Link a program that needs no C library", "bl-ld start.o -o tiny"},
            {"Make a shared library",
             "bl-ld -shared -soname libshapes.so.1 area.o -o libshapes.so.1"},
            {"Leave out what is not used, and write a map of the rest",
             "bl-ld --gc-sections -Map=tiny.map start.o area.o -o tiny"},
            {"Say why a symbol is kept",
             "bl-ld --gc-sections --why-live=area -u area start.o libshapes.a -o tiny"},
            {"Print the built-in script, to start one of your own from", "bl-ld --verbose"},
        },
    .failure =
        "The link has failed, or there was a warning under --fatal-warnings. No output is left.",
};

const struct settings *parse_settings(int argc, char **argv) {
  if (getenv("COLLECT_NO_DEMANGLE"))
    given.demangling = DEMANGLE_NONE;
  given.statistics_file = getenv("LD_STATS");
  struct string_list words = expand_arguments(argc, argv);
  given.emulation = foresee_emulation(&words);
  struct command command = {
      .usage = "[OPTION | FILE]...",
      .summary = "Link objects, archives and shared libraries into a program or a library.",
      .manual = &manual,
      .options = all_options(&words),
      .style = OPTION_STYLE_LONG_ONLY,
      .handle_operand = handle_operand,
      .write_help_footer = write_footer,
  };
  struct string_list operands = parse_words(&command, words);
  VECTOR_RELEASE(&operands);
  VECTOR_RELEASE(&words);
  check_combinations();
  return &given;
}
