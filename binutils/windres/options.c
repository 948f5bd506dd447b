#include "binutils/windres/options.h"

#include "support/arena.h"
#include "support/diagnostics.h"

#include <strings.h>

enum { US_ENGLISH = 0x409 };

struct options options = {.language = US_ENGLISH};

static struct arena arena;

static const struct option_keyword formats[] = {
    {"rc", FILE_SCRIPT}, {"res", FILE_RES}, {"coff", FILE_COFF}, {0}};

static enum file_format format_named(const char *name) {
  for (const struct option_keyword *row = formats; row->word; row++)
    if (strcasecmp(name, row->word) == 0)
      return (enum file_format)row->value;
  return FILE_UNKNOWN;
}

static void choose_format(const struct option_row *row, const char *name) {
  int format = format_named(name) ? (int)format_named(name) : option_keyword(row, name, formats);
  *(row->code ? &options.output_format : &options.input_format) = format;
}

static void pass_on(const char *option, const char *argument) {
  VECTOR_PUSH(&options.preprocessor_arguments, arena_printf(&arena, "%s%s", option, argument));
}

static void add_folder(const struct option_row *row, const char *folder) {
  (void)row;
  if (format_named(folder)) {
    report_warning("-I %s is taken as the input format: write -J %s, or -I ./%s for the folder",
                   folder, folder, folder);
    options.input_format = format_named(folder);
    return;
  }
  VECTOR_PUSH(&options.include_folders, folder);
  pass_on("-I", *folder ? folder : ".");
}

/* GNU windres hands a definition to a shell, so build scripts quote it once more than for a
   compiler. That level of quotes and backslashes is taken off here, and nothing is expanded. */
static void add_definition(const struct option_row *row, const char *definition) {
  (void)row;
  char *plain = arena_allocate(&arena, strlen(definition) + 1);
  char *end = plain;
  const char *equals = strchr(definition, '='), *last = strrchr(definition, '\'');
  /* An apostrophe is a quote only if a pair of them encloses the whole value. */
  const char *first =
      equals && equals[1] == '\'' && last > equals + 1 && !last[1] ? equals + 1 : NULL;
  for (const char *text = definition; *text; text++) {
    if (text == first) {
      end = mempcpy(end, first + 1, (size_t)(last - first - 1));
      text = last;
    } else if (*text == '\\' && text[1]) {
      *end++ = *++text;
    } else if (*text != '"') {
      *end++ = *text;
    }
  }
  if (end == plain)
    usage_error("-D needs a name");
  pass_on("-D", plain);
  VECTOR_PUSH(&options.defined_names,
              arena_copy_string(&arena, (struct string){plain, strcspn(plain, "=(")}));
}

static void add_undefinition(const struct option_row *row, const char *name) {
  (void)row;
  pass_on("-U", name);
}

static void choose_short_number(const struct option_row *row, const char *argument) {
  uint64_t number = option_number(row, argument, row->code);
  if (number > UINT16_MAX)
    usage_error("--%s takes a number of 16 bits, not %s", row->names, argument);
  *(row->code ? &options.language : &options.code_page) = (uint16_t)number;
}

static const struct option_row rows[] = {
    {"i", "input", "FILE", "Read FILE", .value = &options.input},
    {"o", "output", "FILE", "Write FILE", .value = &options.output},
    {"J", "input-format", "rc|res|coff", "Say what the input is", .handle = choose_format},
    {"O", "output-format", "rc|res|coff", "Say what to write", .handle = choose_format, .code = 1},
    {"F", "target", "TARGET", "Write an object for pe-x86-64, pe-bigobj-x86-64 or pe-i386",
     .value = &options.target},
    {"I", "include-dir", "DIR", "Look in DIR for headers, icons and other files",
     .handle = add_folder},
    {"D", "define", "NAME[=VALUE]", "Define a macro", .handle = add_definition},
    {"U", "undefine", "NAME", "Remove a macro", .handle = add_undefinition},
    {NULL, "preprocessor", "PROGRAM", "Preprocess with PROGRAM, not with MinGW's gcc",
     .value = &options.preprocessor},
    {NULL, "preprocessor-arg", "ARGUMENT", "Pass ARGUMENT to the preprocessor",
     .list = &options.preprocessor_arguments, .set = &options.has_own_arguments},
    {"c", "codepage", "N", "Read strings in code page N, until a #pragma says otherwise",
     .handle = choose_short_number},
    {"l", "language", "HEX", "Use this language, not 409, until a LANGUAGE says otherwise",
     .handle = choose_short_number, .code = 16},
    {"v", "verbose", NULL, "Show the preprocessor's command", .set = &options.is_verbose},
    {"r", "use-temp-file|no-use-temp-file|yydebug", NULL, NULL, .no_effect = true},
    {"hH", "help", NULL, "Show this help and exit", .builtin = OPTION_HELP},
    {"V", "version", NULL, "Show the version and exit", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "windres compiles a resource script, which describes a Windows program's version, icons, "
        "strings, menus and dialogs, into an object for the linker. It also reads the resources of "
        "a .res file, an object or a program, and writes them in any of the three forms.\n"
        "A file's form follows from its contents or its extension. With no OUTPUT, a script is "
        "printed. A script that has macros goes through MinGW's gcc first. It may be in UTF-16, and "
        "may name files with backslashes and in any case.",
    .examples =
        {
            {"Compile a script to an object", "bl-windres app.rc resources.o"},
            {"Write a .res file, for Microsoft's linker", "bl-windres app.rc app.res"},
            {"Show the resources of an object or a program", "bl-windres resources.o"},
        },
    .failure = "The script has a mistake, or a file could not be read or written.",
};

void read_options(int argc, char **argv) {
  const struct command command = {
      .usage = "[OPTION]... [INPUT [OUTPUT]]",
      .summary = "Compile a Windows resource script, or convert between .rc, .res and COFF.",
      .manual = &manual,
      .options = rows,
  };
  struct string_list words = expand_arguments(argc, argv);
  for (size_t i = 0; i < words.count; i++)
    if (starts_with(words.items[i], "-fo")) /* Microsoft's spelling of -o. */
      words.items[i] = arena_printf(&arena, "-%s", words.items[i] + 2);
  struct string_list operands = parse_words(&command, words);
  for (size_t i = 0; i < operands.count; i++) {
    if (options.input && options.output)
      usage_error("there is one input and one output, so `%s' is too many", operands.items[i]);
    *(options.input ? &options.output : &options.input) = operands.items[i];
  }
  if (options.input && same_text(options.input, "-"))
    options.input = NULL;
}
