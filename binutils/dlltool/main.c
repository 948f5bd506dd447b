/* dlltool: makes import libraries, export files and .def files for a DLL. */
#include "binutils/dlltool/dlltool.h"

#include "bfdlite/coff/import_library.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/links.h"
#include "support/options.h"
#include "support/output_file.h"
#include "support/program.h"

enum output { IMPORT_LIBRARY, DELAYED_LIBRARY, EXPORT_OBJECT, DEF_FILE, OUTPUT_COUNT };

static struct {
  const char *def_path, *dll_name, *alias_prefix, *identified;
  const char *outputs[OUTPUT_COUNT];
  struct string_list excluded;
  bool exports_all, has_no_default_excludes, is_strict, is_verbose;
  bool kills_at, adds_aliases, adds_underscore, adds_stdcall_underscore;
} options;

static struct arena arena;

static void check_machine(const struct option_row *row, const char *argument) {
  (void)row;
  if (!same_text(argument, pe_x86_64_target.architecture))
    fatal(
        "machine '%s' is not supported: dlltool makes files for %s, not for 32-bit or Arm Windows",
        argument, pe_x86_64_target.architecture);
}

#define FOR_OLD_SYSTEMS "it is for systems older than 64-bit Windows"

static const struct option_row option_rows[] = {
    {"d", "input-def|def", "FILE", "Read the exports from a .def file", .value = &options.def_path},
    {"D", "dllname|dll-name", "NAME", "Name the DLL, whatever the .def file says",
     .value = &options.dll_name},
    {"l", "output-lib", "FILE", "Write an import library",
     .value = &options.outputs[IMPORT_LIBRARY]},
    {"y", "output-delaylib", "FILE", "Write one that loads the DLL at the first call",
     .value = &options.outputs[DELAYED_LIBRARY]},
    {"e", "output-exp", "FILE", "Write an object with the export table",
     .value = &options.outputs[EXPORT_OBJECT]},
    {"z", "output-def", "FILE", "Write a .def file", .value = &options.outputs[DEF_FILE]},
    {NULL, "export-all-symbols", NULL, "Export every global symbol of the objects",
     .set = &options.exports_all},
    {NULL, "no-export-all-symbols", NULL, "Export only those marked dllexport (the default)",
     .clear = &options.exports_all},
    {NULL, "exclude-symbols", "NAME,...", "Leave these out of all symbols",
     .list = &options.excluded},
    {NULL, "no-default-excludes", NULL, "Do not leave out DllMain and its kin",
     .set = &options.has_no_default_excludes},
    {"k", "kill-at", NULL, "The DLL has each name without a suffix such as @8",
     .set = &options.kills_at},
    {"A", "add-stdcall-alias", NULL, "Export each such name without its suffix too",
     .set = &options.adds_aliases},
    {"U", "add-underscore", NULL, "The DLL has an underscore before each name",
     .set = &options.adds_underscore},
    {NULL, "add-stdcall-underscore", NULL, "It has one before each name with such a suffix",
     .set = &options.adds_stdcall_underscore},
    {"p", "ext-prefix-alias", "PREFIX", "Define each import with PREFIX too",
     .value = &options.alias_prefix},
    {"I", "identify", "FILE", "Print the DLLs that an import library is for",
     .value = &options.identified},
    {NULL, "identify-strict", NULL, "Fail if there are several", .set = &options.is_strict},
    {"m", "machine", "MACHINE", "Only i386:x86-64", .handle = check_machine},
    {"v", "verbose", NULL, "Name each file that is written", .set = &options.is_verbose},
    /* There are no temporary files, no assembler, no dates and no prefix on x86-64. */
    {"S", "as", "PROGRAM", NULL, .no_effect = true},
    {"f", "as-flags", "OPTIONS", NULL, .no_effect = true},
    {"n", "no-delete|nodelete", NULL, NULL, .no_effect = true},
    {"t", "temp-prefix", "PREFIX", NULL, .no_effect = true},
    {NULL, "deterministic-libraries|no-leading-underscore", NULL, NULL, .no_effect = true},
    {NULL, "non-deterministic-libraries", NULL,
     .refusal = "a library is the same bytes on every run"},
    {NULL, "leading-underscore", NULL, .refusal = "only 32-bit Windows has one"},
    {"i", "interwork", NULL, .refusal = "it is for Arm"},
    {"b", "base-file", "FILE", .refusal = "ld makes the base relocations by itself"},
    {"a", "add-indirect", NULL,
     .refusal = "link with the import library, which defines __imp_NAME"},
    {"x", "no-idata4", NULL, .refusal = FOR_OLD_SYSTEMS},
    {"c", "no-idata5", NULL, .refusal = FOR_OLD_SYSTEMS},
    {"C", "compat-implib", NULL, .refusal = FOR_OLD_SYSTEMS},
    {NULL, "use-nul-prefixed-import-tables", NULL, .refusal = FOR_OLD_SYSTEMS},
    {"hH", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"V", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "dlltool makes the import library through which a program for 64-bit Windows uses a DLL. "
        "It learns the exports from a module-definition (.def) file, and from the objects that "
        "are to make up the DLL. It needs no assembler and writes no temporary files.\n"
        "The DLL's name is that of -D, or else that of LIBRARY in the .def file.",
    .examples =
        {
            {"Make an import library", "bl-dlltool -d shapes.def -D shapes.dll -l libshapes.dll.a"},
            {"Make one that loads the DLL at the first call; link with -ldelayimp too",
             "bl-dlltool -d shapes.def -D shapes.dll -y libshapes.delayed.a"},
            {"Ask which DLL an import library is for", "bl-dlltool --identify libshapes.dll.a"},
        },
    .failure =
        "An input could not be read or has a mistake, or an output could not be written. Old outputs are as they were.",
};

static const struct command command = {
    .usage = "[OPTION]... [OBJECT]...",
    .summary =
        "Make an import library for the exports in a .def file and in each OBJECT or archive.",
    .manual = &manual,
    .options = option_rows,
};

static void check(bool succeeded, const char *path, const struct error *error) {
  if (!succeeded)
    fatal("%s: %s", path, error->message);
}

static void identify(const char *path) {
  struct input_file file;
  struct string_list names = {0};
  struct error error;
  check(input_open(&file, path, &error) &&
            identify_libraries(path, file.bytes, &names, &arena, &error),
        path, &error);
  if (options.is_strict && names.count > 1)
    fatal("%s: the import library specifies two or more dlls", path);
  for (size_t i = 0; i < names.count; i++)
    write_format(standard_output(), "%s\n", names.items[i]);
}

static void read_def_file(struct def_file *def, const char *path) {
  struct input_file file;
  struct string text;
  struct error error;
  check(text_input_open(&file, path, &text, &error), path, &error);
  if (text.length == 0)
    fatal("%s: the file is empty", path);
  if (!def_parse(def, (struct span){(const uint8_t *)text.data, text.length}, &arena, &error))
    fatal("%s:%s", path, error.message);
}

/* Names are separated by commas or colons. */
static void exclude(struct name_map *excluded, struct string_list lists) {
  for (size_t i = 0; i < lists.count; i++)
    for (struct string rest = string_of(lists.items[i]), part;
         string_next_field(&rest, ',', &part);)
      for (struct string name; string_next_field(&part, ':', &name);)
        name_map_insert(excluded, name);
}

static void read_objects(struct def_file *def, struct string_list paths) {
  struct export_search search = {def, options.exports_all, .arena = &arena};
  if (!options.has_no_default_excludes)
    VECTOR_PUSH(&options.excluded, "DllMain,DllEntryPoint,DllMainCRTStartup,impure_ptr");
  exclude(&search.excluded, options.excluded);
  exclude(&search.excluded, def->excluded_symbols);
  for (size_t i = 0; i < paths.count; i++) {
    struct input_file file;
    struct error error;
    const char *path = paths.items[i];
    check(input_open(&file, path, &error) && find_exports(&search, path, file.bytes, &error), path,
          &error);
    input_close(&file);
  }
}

/* "f" for the stdcall and fastcall names "f@8" and "@f@8", and null for any other. */
static const char *without_at_suffix(const char *name) {
  const char *start = name + (name[0] == '@');
  const char *at = strrchr(start, '@');
  bool has_suffix =
      at && at > start && name[0] != '?' && at[1] && !at[1 + strspn(at + 1, "0123456789")];
  return has_suffix ? arena_copy_string(&arena, string_between(start, at)) : NULL;
}

/* -k and -U change the name that the DLL exports, and not the symbol that programs link with. */
static void redecorate(struct def_export_list *exports) {
  for (size_t i = 0, count = exports->count; i < count; i++) {
    struct def_export *export = &exports->items[i];
    const char *plain = export->table_name ? NULL : without_at_suffix(export->name);
    const char *in_dll = plain && options.kills_at ? plain : export->name;
    if (in_dll[0] != '@' && (options.adds_underscore || (plain && options.adds_stdcall_underscore)))
      in_dll = arena_printf(&arena, "_%s", in_dll);
    if (!export->table_name && in_dll != export->name)
      export->table_name = in_dll;
    if (plain && options.adds_aliases) {
      struct def_export alias = {plain, def_internal_name(export), .is_data = export->is_data,
                                 .is_private = export->is_private};
      VECTOR_PUSH(exports, alias);
    }
  }
}

static void name_library(struct def_file *def) {
  const char *export_object = options.outputs[EXPORT_OBJECT];
  if (options.dll_name)
    def->name = path_base_name(options.dll_name);
  else if (!def->name && export_object)
    def->name = arena_printf(&arena, "%s.dll", path_base_name(export_object));
  if (!def->name && (options.outputs[IMPORT_LIBRARY] || options.outputs[DELAYED_LIBRARY]))
    fatal("the DLL has no name: give it with -D, or with LIBRARY in the .def file");
}

static bool make_output(enum output output, const struct def_file *def, struct piece_list *pieces,
                        struct error *error) {
  if (output == EXPORT_OBJECT)
    return write_export_object(def, &arena, pieces, error);
  if (output == DEF_FILE) {
    struct writer text = {0};
    def_write(def, &text);
    pieces_append(pieces, writer_text(&text).data, writer_text(&text).length);
    return true;
  }
  struct import_library library = {options.outputs[output], def->name, &def->exports,
                                   options.alias_prefix, .is_delayed = output == DELAYED_LIBRARY};
  return import_library_write(&library, &arena, pieces, error);
}

/* Only a .def file may be rewritten from itself: nothing else could be made again. */
static void protect_inputs(void) {
  struct stat def = {0}, old;
  bool has_def = options.def_path && stat(options.def_path, &def) == 0;
  for (enum output output = 0; output < OUTPUT_COUNT; output++) {
    const char *path = options.outputs[output];
    if (path && stat(path, &old) == 0 && S_ISREG(old.st_mode) && input_was_opened(&old) &&
        !(output == DEF_FILE && has_def && is_same_file(&def, &old)))
      fatal("%s: the output would replace an input", path);
  }
}

/* Every output is whole before the first takes its place. */
static void write_outputs(const struct def_file *def) {
  static struct output_file files[OUTPUT_COUNT];
  struct error error;
  for (enum output output = 0; output < OUTPUT_COUNT; output++) {
    const char *path = options.outputs[output];
    struct piece_list pieces = {0};
    struct output_file *file = &files[output];
    check(!path ||
              (make_output(output, def, &pieces, &error) &&
               output_open(file, path, output == DEF_FILE ? OUTPUT_REWRITE : OUTPUT_DATA, &error) &&
               output_write(file, pieces.items, pieces.count, &error) &&
               output_finish(file, &error)),
          path, &error);
    VECTOR_RELEASE(&pieces);
  }
  for (enum output output = 0; output < OUTPUT_COUNT; output++) {
    const char *path = options.outputs[output];
    check(!path || output_commit(&files[output], &error), path, &error);
    if (path && options.is_verbose)
      write_format(standard_output(), "%s: %zu exports\n", path, def->exports.count);
  }
}

static bool has_output(void) {
  for (size_t i = 0; i < OUTPUT_COUNT; i++)
    if (options.outputs[i])
      return true;
  return false;
}

int main(int argc, char **argv) {
  program_start_for_target("dlltool", argv);
  struct string_list objects = parse_command_line(&command, argc, argv);
  if (options.identified)
    identify(options.identified);
  if (!has_output() && !options.identified && !options.def_path)
    usage_error("nothing to do: name an output with -l, -y, -e or -z");

  struct def_file def = {0};
  struct error error;
  if (options.def_path)
    read_def_file(&def, options.def_path);
  read_objects(&def, objects);
  redecorate(&def.exports);
  if (!def_number_exports(&def, &error))
    fatal("%s", error.message);
  name_library(&def);
  protect_inputs();
  write_outputs(&def);
  return program_finish();
}
