/* The options of the driver itself and of the link. */
#include "cc/driver/options.h"

#include "cc/driver/toolchain.h"
#include "support/diagnostics.h"
#include "support/program.h"

struct request parsed = {
    .last_stage = STAGE_LINK,
    .sysroot = "",
    .settings = {.standard = STANDARD_C17, .keeps_variables_in_memory = true},
};

static const struct language *forced_language; /* By the last -x. */

void stop_after(enum stage stage) {
  if (stage < parsed.last_stage)
    parsed.last_stage = stage;
}

void split_into(struct string_list *list, const char *text, char separator) {
  struct string rest = string_of(text);
  for (struct string part; string_next_field(&rest, separator, &part);)
    VECTOR_PUSH(list, arena_copy_string(&parsed.arena, part));
}

static void choose_stage(const struct option_row *row, const char *argument) {
  (void)argument;
  stop_after((enum stage)row->code);
}

static void choose_language(const struct option_row *row, const char *name) {
  (void)row;
  forced_language = language_named(name);
  if (!forced_language && !same_text(name, "none"))
    fatal("language %s not recognized", name);
}

static void add_file(const char *path) {
  const struct language *language = forced_language ? forced_language : language_of_file(path);
  if (!language && (same_text(path, "-") || ends_with(program_invoked_name(), "cpp")))
    language = language_named("c");
  VECTOR_PUSH(&parsed.inputs, (struct input){.word = path, .language = language});
}

static void add_linker_word(const char *word) {
  VECTOR_PUSH(&parsed.inputs, (struct input){.word = word, .is_option = true});
}

/* For the options that ld spells as cc does. */
static void pass_letter(const struct option_row *row, const char *argument) {
  bool is_joined = row->letters[0] == 'l';
  add_linker_word(arena_printf(&parsed.arena, "-%s%s", row->letters, is_joined ? argument : ""));
  if (argument && !is_joined)
    add_linker_word(argument);
}

static void pass_word(const struct option_row *row, const char *word) {
  (void)row;
  add_linker_word(word ? word : "--export-dynamic");
}

static void pass_linker_words(const struct option_row *row, const char *text) {
  (void)row;
  struct string_list words = {0};
  split_into(&words, text, ',');
  for (size_t i = 0; i < words.count; i++)
    add_linker_word(words.items[i]);
  VECTOR_RELEASE(&words);
}

static void pass_assembler_words(const struct option_row *row, const char *text) {
  (void)row;
  split_into(&parsed.assembler_options, text, ',');
}

static void omit_start_files(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  parsed.omits_start_files = true;
}

static void show_commands(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  parsed.is_verbose = true;
}

static void place_temporaries(const struct option_row *row, const char *place) {
  static const struct option_keyword places[] = {{"cwd", false}, {"obj", true}, {0}};
  parsed.temporaries_go_beside_output = !place || option_keyword(row, place, places);
}

static const char *repeat(struct request *request, const char *argument) {
  (void)request;
  return argument;
}

static const char *list_search_folders(struct request *request, const char *argument) {
  (void)argument;
  const struct string_list *folders = system_library_folders(request);
  struct writer text = {0};
  const char *own = program_folder(&request->arena);
  write_format(&text, "install: %s\nprograms: =%s\nlibraries: ", own, own);
  for (size_t i = 0; i < folders->count; i++)
    write_format(&text, "%c%s/", i ? ':' : '=', folders->items[i]);
  return writer_c_string(&text);
}

enum query { ASK_MACHINE, ASK_VERSION, ASK_MULTILIB, ASK_PROGRAM, ASK_FILE, ASK_LIBGCC, ASK_PATH };

static void ask(const struct option_row *row, const char *argument) {
  static const struct {
    const char *(*answer)(struct request *request, const char *argument);
    const char *argument;
  } queries[] = {
      [ASK_MACHINE] = {repeat, TARGET_TRIPLE},  [ASK_VERSION] = {repeat, "4.2.1"},
      [ASK_MULTILIB] = {repeat, "."},           [ASK_PROGRAM] = {find_program, NULL},
      [ASK_FILE] = {find_library_file, NULL},   [ASK_LIBGCC] = {find_library_file, "libgcc.a"},
      [ASK_PATH] = {list_search_folders, NULL},
  };
  parsed.answer = queries[row->code].answer;
  parsed.question = argument ? argument : queries[row->code].argument;
}

/* Not the other programs' line, from which build systems would take cc for GCC. */
static void show_version(const struct option_row *row, const char *argument) {
  (void)row;
  (void)argument;
  write_format(standard_output(), "cc (binlite) %s\n", binlite_version());
  program_exit(EXIT_SUCCESS);
}

static const struct option_row linker_options[] = {
    {"l", NULL, "NAME", "Link with the library NAME", .handle = pass_letter},
    {"L", NULL, "DIR", "Search DIR for libraries", .list = &parsed.library_folders},
    {NULL, "shared", NULL, "Make a shared library", .set = &parsed.is_shared},
    {NULL, "static", NULL, "Use no shared library", .set = &parsed.is_static},
    {NULL, "static-pie", NULL, "The same, at any address", .set = &parsed.is_static_pie},
    {NULL, "pie", NULL, "Make a program that runs at any address (the default)",
     .clear = &parsed.has_fixed_address},
    {NULL, "no-pie", NULL, "Make a program with a fixed address", .set = &parsed.has_fixed_address},
    {"r", NULL, NULL, "Join the inputs into one object", .set = &parsed.is_relocatable},
    {NULL, "rdynamic", NULL, "Export all of the program's symbols", .handle = pass_word},
    {"s", NULL, NULL, "Leave out the symbol table", .handle = pass_letter},
    {"e", NULL, "SYMBOL", "Start the program at SYMBOL", .handle = pass_letter},
    {"u", NULL, "SYMBOL", "Link as if SYMBOL were used", .handle = pass_letter},
    {"T", NULL, "SCRIPT", "Use a linker script", .handle = pass_letter},
    {"z", NULL, "KEYWORD", "Pass -z KEYWORD to the linker", .handle = pass_letter},
    {NULL, "Wl,", "OPTIONS", "Pass OPTIONS, split at commas, to the linker",
     .handle = pass_linker_words},
    {NULL, "Xlinker", "OPTION", "Pass OPTION to the linker", .handle = pass_word},
    {NULL, "nostartfiles", NULL, "Leave out the start files", .handle = omit_start_files},
    {NULL, "nodefaultlibs", NULL, "Leave out libc and libgcc", .set = &parsed.omits_libraries},
    {NULL, "nostdlib", NULL, "Leave out both", .set = &parsed.omits_libraries,
     .handle = omit_start_files},
    {NULL, "static-libgcc", NULL, "Link libgcc statically", .set = &parsed.has_static_libgcc},
    {NULL, "shared-libgcc", NULL, NULL, .clear = &parsed.has_static_libgcc},
    {NULL, "fuse-ld=bfd", NULL, NULL, .no_effect = true},
    {NULL, "fuse-ld=", "NAME", NULL, .refusal = "name another linker's folder with -B"},
    {0},
};

static const struct option_row driver_options[] = {
    {"o", NULL, "FILE", "Write to FILE", .value = &parsed.output},
    {"E", NULL, NULL, "Only preprocess", .handle = choose_stage, .code = STAGE_PREPROCESS},
    {NULL, "fsyntax-only", NULL, "Only check the source", .handle = choose_stage,
     .code = STAGE_CHECK},
    {"S", NULL, NULL, "Compile to assembly text", .handle = choose_stage, .code = STAGE_COMPILE},
    {"c", NULL, NULL, "Compile to objects", .handle = choose_stage, .code = STAGE_ASSEMBLE},
    {"x", NULL, "LANGUAGE",
     "Read the next files as c, cpp-output, assembler, assembler-with-cpp or c++; none undoes it",
     .handle = choose_language},
    {"v", "verbose", NULL, "Show each command", .set = &parsed.is_verbose},
    {NULL, "###", NULL, "Show each command, and run none", .set = &parsed.only_shows_commands,
     .handle = show_commands},
    {NULL, "save-temps", NULL, "Keep each stage's file, beside the output",
     .set = &parsed.keeps_temporaries, .handle = place_temporaries},
    {NULL, "save-temps=", "PLACE", NULL, .set = &parsed.keeps_temporaries,
     .handle = place_temporaries},
    {NULL, "pipe", NULL, NULL, .no_effect = true},
    {"B", NULL, "DIR", "Search DIR first for as, ld and the start files",
     .list = &parsed.tool_folders},
    {NULL, "sysroot=|sysroot", "DIR", "Take the system's headers and libraries from under DIR",
     .value = &parsed.sysroot},
    {NULL, "Wa,", "OPTIONS", "Pass OPTIONS, split at commas, to the assembler",
     .handle = pass_assembler_words},
    {NULL, "Xassembler", "OPTION", "Pass OPTION to the assembler",
     .list = &parsed.assembler_options},
    {.include = preprocessor_options},
    {.include = compiler_options},
    {.include = linker_options},
    {NULL, "dumpmachine|print-multiarch", NULL, "Print the target's name", .handle = ask,
     .code = ASK_MACHINE},
    {NULL, "dumpversion|dumpfullversion", NULL, "Print the version of GNU C that cc claims",
     .handle = ask, .code = ASK_VERSION},
    {NULL, "print-multi-directory|print-multi-os-directory", NULL, NULL, .handle = ask,
     .code = ASK_MULTILIB},
    {NULL, "print-prog-name=", "NAME", "Print the path of as or ld", .handle = ask,
     .code = ASK_PROGRAM},
    {NULL, "print-file-name=", "NAME", "Print the path of a library", .handle = ask,
     .code = ASK_FILE},
    {NULL, "print-libgcc-file-name", NULL, NULL, .handle = ask, .code = ASK_LIBGCC},
    {NULL, "print-search-dirs", NULL, "Print where programs and libraries are sought",
     .handle = ask, .code = ASK_PATH},
    {NULL, "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {NULL, "version", NULL, "Show the version", .handle = show_version},
    {0},
};

/* cpp [INPUT [OUTPUT]] */
static void act_as_cpp(struct string_list operands) {
  stop_after(STAGE_PREPROCESS);
  if (operands.count > 2)
    usage_error("too many input files");
  if (operands.count == 2) {
    parsed.output = operands.items[1];
    while (parsed.inputs.items[--parsed.inputs.count].is_option)
      continue;
  }
  if (!operands.count)
    add_file("-");
}

static void add_folders_from(const char *variable, struct string_list *folders) {
  if (getenv(variable))
    split_into(folders, getenv(variable), ':');
}

static const struct manual compiler_manual = {
    .description =
        "cc compiles C11, with the usual GNU extensions, for x86-64 Linux, and runs binlite's "
        "as and ld on the result. It takes gcc's common options, and uses the system's C "
        "library. It has no optimiser, so it is quick and its programs are not. What it cannot "
        "compile rightly, it refuses by name.",
    .examples =
        {
            {"Build a program, with debug information", "bl-cc -g main.c area.c -o program"},
            {"Compile one file for a library, and write a make rule for its headers",
             "bl-cc -c -fPIC -MD area.c"},
            {"Show the commands that it runs", "bl-cc -v main.c libshapes.a -o program"},
        },
    .failure = "The source has an error, or the assembler or the linker has failed.",
};

static const struct manual preprocessor_manual = {
    .description =
        "cpp is cc's preprocessor. It expands the macros and includes of INPUT, or of standard "
        "input, and writes the text to OUTPUT, or to standard output. It takes the options of "
        "cc.",
    .examples =
        {
            {"Expand a file, with a macro defined and without line markers",
             "bl-cpp -P -DNDEBUG area.c"},
            {"List the macros that are defined at its end", "bl-cpp -dM area.c"},
            {"Write a make rule for the headers that it includes", "bl-cpp -MM main.c"},
        },
    .failure = "The source has an error, or a file could not be read or written.",
};

static const struct command compiler = {
    .usage = "[OPTION]... FILE...",
    .summary = "Compile C for x86-64 Linux, then assemble and link it.",
    .manual = &compiler_manual,
    .options = driver_options,
    .style = OPTION_STYLE_COMPILER,
    .handle_operand = add_file,
};

static const struct command preprocessor = {
    .usage = "[OPTION]... [INPUT [OUTPUT]]",
    .summary = "Preprocess C.",
    .manual = &preprocessor_manual,
    .options = driver_options,
    .style = OPTION_STYLE_COMPILER,
    .handle_operand = add_file,
};

struct request *read_request(int argc, char **argv) {
  bool is_cpp = ends_with(program_invoked_name(), "cpp");
  struct string_list operands = parse_command_line(is_cpp ? &preprocessor : &compiler, argc, argv);
  if (is_cpp)
    act_as_cpp(operands);
  VECTOR_RELEASE(&operands);
  struct settings *settings = &parsed.settings;
  add_folders_from("CPATH", &settings->folders);
  add_folders_from("C_INCLUDE_PATH", &settings->system_folders);
  if (!parsed.omits_standard_headers)
    add_standard_header_folders(&parsed);
  settings->gnu89_inline |= settings->standard == STANDARD_C89;
  /* Without -O, a debugger must find every variable in every frame. */
  settings->keeps_variables_in_memory &= settings->debug_information;
  return &parsed;
}
