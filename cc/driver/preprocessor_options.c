/* The options of the preprocessor. */
#include "cc/driver/options.h"

static void define_macro(const struct option_row *row, const char *definition) {
  (void)row;
  int name_length = (int)strcspn(definition, "=\n");
  const char *body = definition[name_length] == '=' ? definition + name_length + 1 : "1";
  VECTOR_PUSH(&parsed.settings.command_line_directives,
              arena_printf(&parsed.arena, "#define %.*s %.*s", name_length, definition,
                           (int)strcspn(body, "\n"), body));
}

static void undefine_macro(const struct option_row *row, const char *name) {
  (void)row;
  VECTOR_PUSH(&parsed.settings.command_line_directives,
              arena_printf(&parsed.arena, "#undef %s", name));
}

static void list_dependencies(const struct option_row *row, const char *argument) {
  parsed.dependency_mode = row->code;
  parsed.dependency_format.omits_system_headers = starts_with(row->names, "MM");
  if (argument)
    parsed.dependency_file = argument;
  if (row->code == DEPENDENCIES_ONLY)
    stop_after(STAGE_PREPROCESS);
}

static void add_quoted_target(const struct option_row *row, const char *target) {
  (void)row;
  VECTOR_PUSH(&parsed.dependency_format.targets, quote_for_make(&parsed.arena, target));
}

/* After -Wp, these two name their file. */
static const struct option_row passed_options[] = {
    {NULL, "MD", "FILE", NULL, .handle = list_dependencies, .code = DEPENDENCIES_BESIDE},
    {NULL, "MMD", "FILE", NULL, .handle = list_dependencies, .code = DEPENDENCIES_BESIDE},
    {.include = preprocessor_options},
    {0},
};

static void parse_passed_options(const struct option_row *row, const char *text) {
  static const struct command command = {.options = passed_options, .style = OPTION_STYLE_COMPILER};
  (void)row;
  struct string_list words = {0};
  split_into(&words, text, ',');
  if (parse_words(&command, words).count)
    usage_error("'-Wp,%s' holds something other than options", text);
  VECTOR_RELEASE(&words);
}

const struct option_row preprocessor_options[] = {
    {"D", NULL, "NAME[=BODY]", "Define a macro", .handle = define_macro},
    {"U", NULL, "NAME", "Undefine a macro", .handle = undefine_macro},
    {NULL, "undef", NULL, "Predefine only the standard's macros",
     .set = &parsed.settings.omits_target_macros},
    {"I", NULL, "DIR", "Search DIR for headers", .list = &parsed.settings.folders},
    {NULL, "iquote", "DIR", "The same, only for \"FILE\"", .list = &parsed.settings.quote_folders},
    {NULL, "isystem", "DIR", "The same, for headers that get no warnings",
     .list = &parsed.settings.system_folders},
    {NULL, "idirafter", "DIR", "The same, after the standard folders",
     .list = &parsed.settings.late_folders},
    {NULL, "nostdinc", NULL, "Do not search the standard folders",
     .set = &parsed.omits_standard_headers},
    {NULL, "include", "FILE", "Include FILE first", .list = &parsed.settings.forced_includes},
    {NULL, "trigraphs", NULL, "Replace trigraphs", .set = &parsed.settings.trigraphs},
    {"P", NULL, NULL, "With -E, write no line markers", .set = &parsed.settings.omits_line_markers},
    {NULL, "dM", NULL, "With -E, write only the macros", .choice = &parsed.settings.macro_dump,
     .code = DUMP_MACROS_ONLY},
    {NULL, "dD", NULL, "With -E, keep the macros' definitions",
     .choice = &parsed.settings.macro_dump, .code = DUMP_MACROS_IN_PLACE},
    {"H", NULL, NULL, "Name each header that is read", .set = &parsed.settings.lists_headers},
    {NULL, "M", NULL, "Only write a make rule that lists the headers", .handle = list_dependencies,
     .code = DEPENDENCIES_ONLY},
    {NULL, "MM", NULL, "The same, less the system's headers", .handle = list_dependencies,
     .code = DEPENDENCIES_ONLY},
    {NULL, "MD", NULL, "Compile, and write the rule to a .d file", .handle = list_dependencies,
     .code = DEPENDENCIES_BESIDE},
    {NULL, "MMD", NULL, "The same, less the system's headers", .handle = list_dependencies,
     .code = DEPENDENCIES_BESIDE},
    {NULL, "MF", "FILE", "Write the rule to FILE", .value = &parsed.dependency_file},
    {NULL, "MT", "TARGET", "Name the rule's target", .list = &parsed.dependency_format.targets},
    {NULL, "MQ", "TARGET", "The same, quoted for make", .handle = add_quoted_target},
    {NULL, "MP", NULL, "Add an empty rule for each header",
     .set = &parsed.dependency_format.adds_phony_targets},
    {NULL, "MG", NULL, "List a missing header as one that will be generated",
     .set = &parsed.settings.tolerates_missing_headers},
    {NULL, "Wp,", "OPTIONS", "Take OPTIONS, split at commas, as the preprocessor's",
     .handle = parse_passed_options},
    {NULL, "fmacro-prefix-map=", "OLD=NEW", "Rename a folder in __FILE__",
     .list = &parsed.settings.macro_prefix_maps},
    {"C", "CC", NULL, NULL, .refusal = "comments are always removed"},
    {NULL, "imacros", "FILE", NULL, .refusal = "use -include"},
    {NULL, "traditional|traditional-cpp", NULL, NULL, .refusal = "the preprocessor is ISO C's"},
    {0},
};
