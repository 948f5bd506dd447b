/* ar: creates, changes, lists and extracts archives. */
#include "binutils/ar/operations.h"

#include "support/diagnostics.h"
#include "support/edit_lock.h"
#include "support/input_search.h"
#include "support/options.h"
#include "support/program.h"

#include <errno.h>
#include <unistd.h>

enum { STATUS_FOR_MISSING_ARCHIVE = 9 }; /* GNU's. */

static const struct operation {
  char letter;
  bool changes_archive;
  library_operation *run;
} operations[] = {
    {'d', true, delete_members},   {'m', true, move_members},    {'p', false, print_members},
    {'q', true, append_members},   {'r', true, replace_members}, {'t', false, list_members},
    {'x', false, extract_members},
};

static struct ar_settings settings;
static const struct operation *operation;
static bool takes_instance, runs_script;

static void choose_operation(const struct option_row *row, const char *argument) {
  (void)argument;
  if (operation && operation->letter != row->letters[0])
    usage_error("two different operations, '%c' and '%c'", operation->letter, row->letters[0]);
  for (operation = operations; operation->letter != row->letters[0];)
    operation++;
}

static const struct option_row option_rows[] = {
    {"d", NULL, NULL, "Delete members", .handle = choose_operation},
    {"m", NULL, NULL, "Move members", .handle = choose_operation},
    {"p", NULL, NULL, "Print the contents of members", .handle = choose_operation},
    {"q", NULL, NULL, "Append files; with s, the same as r", .handle = choose_operation},
    {"r", NULL, NULL, "Add files, in place of members with their names",
     .handle = choose_operation},
    {"t", NULL, NULL, "List members", .handle = choose_operation},
    {"x", NULL, NULL, "Extract members", .handle = choose_operation},
    {"s", NULL, NULL, "Write the symbol index; alone, act as ranlib", .choice = &settings.index,
     .code = INDEX_WANTED},
    {"M", NULL, NULL, "Run an MRI script from standard input", .set = &runs_script},
    {"a", NULL, NULL, "Put members after MEMBER", .choice = &settings.placement,
     .code = PLACE_AFTER},
    {"bi", NULL, NULL, "Put members before MEMBER", .choice = &settings.placement,
     .code = PLACE_BEFORE},
    {"c", NULL, NULL, "Create the archive without saying so", .set = &settings.creates_quietly},
    {"D", NULL, NULL, "Store zero for dates and owners (the default)",
     .clear = &settings.keeps_attributes},
    {"U", NULL, NULL, "Store the real dates, owners and modes", .set = &settings.keeps_attributes},
    {"f", NULL, NULL, "Cut names to 15 characters", .set = &settings.truncates_names},
    {"l", "record-libdeps", "TEXT", "Record the libraries that this one needs",
     .value = &settings.dependencies},
    {"N", NULL, NULL, "Take the COUNTth member of a name, with d or x", .set = &takes_instance},
    {"o", NULL, NULL, "Give extracted files their stored dates", .set = &settings.restores_dates},
    {"O", NULL, NULL, "List the offsets of members", .set = &settings.shows_offsets},
    {"P", NULL, NULL, "Store and match whole paths", .set = &settings.uses_full_paths},
    {"S", NULL, NULL, "Write no symbol index", .choice = &settings.index, .code = INDEX_UNWANTED},
    {"T", "thin", NULL, "Make a thin archive, which only refers to its files",
     .set = &settings.is_thin},
    {"u", NULL, NULL, "With r and U, replace only older members", .set = &settings.only_newer},
    {"v", NULL, NULL, "Say what is done, or list in full", .set = &settings.is_verbose},
    {NULL, "json", NULL, "With t, write a line of JSON for each member",
     .set = &settings.lists_as_json},
    {NULL, "output", "FOLDER", "Extract into FOLDER", .value = &settings.output_folder},
    {NULL, "plugin", "FILE", "Read link-time-optimisation objects with this plugin",
     .value = &settings.plugin},
    {NULL, "target", "FORMAT", "No effect: each member's format is recognised", .no_effect = true},
    {"X", NULL, "32_64", NULL, .no_effect = true},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"V", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

/* Meson looks for these spellings. */
static void write_help_footer(struct writer *out) {
  write_text(out, "\nLetters may be bundled, as in `ar rcs`, `ar rcs[D]` or `ar rcs[T]`, and "
                  "names may come from @<file>.\n");
}

static const struct manual manual = {
    .description =
        "ar makes, changes, lists and unpacks archives, which are mostly static libraries. Its "
        "first argument is a key: one letter for the operation, with any modifiers. An archive "
        "of objects gets an index of their symbols, through which a linker finds the members "
        "that it needs.\n"
        "Dates and owners are stored as zero unless U is given, so the same members give the "
        "same bytes. An archive changes whole or not at all.",
    .examples =
        {
            {"Make a static library, or replace members in it", "bl-ar rcs libshapes.a area.o"},
            {"List its members", "bl-ar tv libshapes.a"},
            {"Extract one", "bl-ar x libshapes.a area.o"},
            {"Make a thin archive, which only refers to its members",
             "bl-ar rcT libthin.a main.o area.o"},
        },
    .failure =
        "A file could not be read or written, or a member is missing. The archive is as it was.",
};

static const struct command command = {
    .usage = "[-]OPERATION[MODIFIER]... [MEMBER] [COUNT] ARCHIVE [FILE]...",
    .summary = "Create, change, list or extract an archive.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_help_footer,
};

static const char *take_operand(struct string_list *operands, const char *meaning) {
  if (operands->count == 0)
    usage_error("missing %s", meaning);
  operands->count--;
  return *operands->items++;
}

static bool has_task(void) { return operation || runs_script || settings.index == INDEX_WANTED; }

/* The operation's letters need no dash, whether they come first or after long options. */
static struct string_list parse_arguments(int argc, char **argv) {
  static struct arena arena;
  struct string_list words = expand_arguments(argc, argv);
  if (words.count && words.items[0][0] != '-')
    words.items[0] = arena_printf(&arena, "-%s", words.items[0]);
  struct string_list operands = parse_words(&command, words);
  if (!has_task() && operands.count > 1) {
    operands.items[0] = arena_printf(&arena, "-%s", operands.items[0]);
    operands = parse_words(&command, operands);
  }
  if (!has_task())
    usage_error("no operation specified");
  return operands;
}

static void take_modifier_operands(struct string_list *operands) {
  char letter = operation ? operation->letter : 's';
  if (settings.only_newer && letter != 'r')
    usage_error("`u' is only meaningful with `r'");
  if (settings.lists_as_json && letter != 't')
    usage_error("--json is only meaningful with `t'");
  if (settings.placement != PLACE_BY_DEFAULT)
    settings.anchor = take_operand(operands, "the member to place others by");
  if (!takes_instance)
    return;
  if (letter != 'd' && letter != 'x')
    usage_error("`N' is only meaningful with `d' and `x'");
  const char *count = take_operand(operands, "the count for `N'");
  if (!parse_number(count, 10, &settings.instance) || (int64_t)settings.instance <= 0)
    usage_error("the count for `N' must be a positive number, not '%s'", count);
}

static void check_kind(const struct library *library) {
  if (settings.is_thin && !library->is_thin && library_first(library))
    fatal("cannot convert existing library %s to thin format", library->path);
  if (!settings.is_thin && library->is_thin)
    fatal("cannot convert existing thin library %s to normal format", library->path);
}

static bool is_missing(const char *path) { return access(path, F_OK) != 0 && errno == ENOENT; }

/* An empty file, as from mktemp, is one that the caller has made ready for the archive. */
static bool is_to_be_created(const char *path) {
  struct stat status;
  return !stat_if_present(path, &status) || (S_ISREG(status.st_mode) && status.st_size == 0);
}

static void change_archive(struct library *library, const char *path, struct string_list operands) {
  edit_lock_take(path);
  bool is_new = is_to_be_created(path);
  if (is_new) {
    library_start(library, path, &settings);
    library->is_changed = true;
    if (!settings.creates_quietly)
      report_note("creating %s", path);
  } else if (!library_open(library, path, &settings)) {
    return;
  }
  if (operation->run == replace_members || operation->run == append_members) {
    check_kind(library);
    library->is_thin = settings.is_thin;
  }
  /* GNU's manual makes `qs` another name for `r`. */
  bool replaces = operation->run == append_members && settings.index == INDEX_WANTED;
  (replaces ? replace_members : operation->run)(library, operands);
  /* As in GNU's ar, an archive turns thin only with its first member. */
  if (is_new && !library_first(library))
    library->is_thin = false;
  flush_standard_output();
  if (error_count() == 0 && (library->is_changed || settings.index == INDEX_WANTED))
    library_save(library);
}

static void run_operation(struct string_list operands) {
  static struct library library;
  take_modifier_operands(&operands);
  const char *path = take_operand(&operands, "the archive's name");
  if (!operation || (operation->run == list_members && settings.index == INDEX_WANTED)) {
    edit_lock_take(path);
    if (library_open(&library, path, &settings))
      library_save(&library);
  } else if (operation->changes_archive) {
    change_archive(&library, path, operands);
  } else if (library_open(&library, path, &settings) || library_first(&library)) {
    operation->run(&library, operands);
  } else if (is_missing(path)) {
    program_exit(STATUS_FOR_MISSING_ARCHIVE);
  }
}

int main(int argc, char **argv) {
  program_start("ar", argv);
  struct string_list operands = parse_arguments(argc, argv);
  if (runs_script)
    run_mri_script(&settings);
  else
    run_operation(operands);
  return program_finish();
}
