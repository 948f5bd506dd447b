/* Running the C preprocessor, without a shell, on a script that needs it. */
#include "binutils/windres/options.h"
#include "binutils/windres/source.h"
#include "support/descriptor.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/make_rule.h"
#include "support/output_file.h"
#include "support/program.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The lexer reads comments and #pragma code_page by itself. */
static bool has_directives(const char *text) {
  for (const char *at = text; (at = strchr(at, '#')); at++) {
    const char *before = at;
    while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
      before--;
    if ((before == text || strchr("\n/", before[-1])) && !starts_with(at, "#pragma code_page"))
      return true;
  }
  return strstr(text, "\\\n") || strstr(text, "\\\r");
}

/* Whether it may use a macro of the command line, or one that a compiler defines by itself. */
static bool may_use_macros(const char *text) {
  static const char *const predefined[] = {"RC_INVOKED", "WIN32", "WIN64", "WINNT"};
  for (const char *at = text; (at = strchr(at, '_')); at++)
    if (at == text || !isalnum((unsigned char)at[-1]))
      return true;
  for (size_t i = 0; i < COUNT_OF(predefined); i++)
    if (strstr(text, predefined[i]))
      return true;
  for (size_t i = 0; i < options.defined_names.count; i++)
    if (strstr(text, options.defined_names.items[i]))
      return true;
  return false;
}

/* Older build scripts give --preprocessor a whole command. */
static void add_program(struct arena *arena, struct string_list *command) {
  if (!options.preprocessor) {
    struct triple triple = program_triple();
    struct string name = triple.system == SYSTEM_WINDOWS ? triple.name : string_of(WINDOWS_TRIPLE);
    const char *words[] = {arena_printf(arena, "%.*s-gcc", STRING_ARGUMENTS(name)), "-E", "-xc",
                           "-DRC_INVOKED"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
      VECTOR_PUSH(command, words[i]);
    return;
  }
  struct string rest = string_of(options.preprocessor);
  bool is_one_path = access(options.preprocessor, X_OK) == 0;
  for (struct string word; !is_one_path && string_next_field(&rest, ' ', &word);)
    if (word.length)
      VECTOR_PUSH(command, arena_copy_string(arena, word));
  if (command->count == 0)
    VECTOR_PUSH(command, options.preprocessor);
}

/* PATH is null for standard input. */
static struct string_list command_for(struct arena *arena, const char *name, const char *path) {
  struct string_list command = {0};
  add_program(arena, &command);
  struct string folder = path_folder(name);
  if (!path && folder.length)
    VECTOR_PUSH(&command, arena_printf(arena, "-I%.*s", STRING_ARGUMENTS(folder)));
  for (size_t i = 0; i < options.preprocessor_arguments.count; i++)
    VECTOR_PUSH(&command, options.preprocessor_arguments.items[i]);
  bool looks_like_option = path && (*path == '-' || *path == '@');
  VECTOR_PUSH(&command, looks_like_option ? arena_printf(arena, "./%s", path) : path ? path : "-");
  VECTOR_PUSH(&command, NULL);
  return command;
}

static void show_command(const struct string_list *command) {
  struct writer line = {0};
  for (size_t i = 0; command->items[i]; i++)
    write_format(&line, "%s%s", i ? " " : "", command->items[i]);
  report_note("Using `%s'", writer_c_string(&line));
  writer_release(&line);
}

static int file_in_memory(struct string contents) {
  int descriptor = memfd_create("script", MFD_CLOEXEC);
  if (descriptor < 0 ||
      !write_fully_at(descriptor, 0,
                      (struct span){(const uint8_t *)contents.data, contents.length}))
    fatal("cannot make a file for the preprocessor: %s", strerror(errno));
  return descriptor;
}

static void run(struct string_list *command, int input, int output) {
  posix_spawn_file_actions_t actions;
  pid_t child;
  int cause = posix_spawn_file_actions_init(&actions);
  cause = cause ? cause : posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  cause = cause ? cause : posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  char *const *words = (char *const *)command->items;
  cause = cause ? cause : posix_spawnp(&child, words[0], &actions, NULL, words, environ);
  if (cause == ENOENT && !options.preprocessor) {
    command->items[0] = "gcc";
    cause = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
  }
  if (cause)
    fatal("cannot run the preprocessor `%s': %s", words[0], strerror(cause));
  posix_spawn_file_actions_destroy(&actions);
  if (options.is_verbose)
    show_command(command);
  int status;
  if (waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status))
    fatal("preprocessing failed");
}

/* One more byte than the file has is mapped, as the NUL that ends the text. */
static struct string contents_of(int descriptor) {
  off_t size = lseek(descriptor, 0, SEEK_END);
  void *text = size < 0 || ftruncate(descriptor, size + 1) != 0
                   ? MAP_FAILED
                   : mmap(NULL, (size_t)size + 1, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (text == MAP_FAILED)
    fatal("cannot read the preprocessor's output: %s", strerror(errno));
  return (struct string){text, (size_t)size};
}

static const char *dependency_file(void) {
  const struct string_list *words = &options.preprocessor_arguments;
  for (size_t i = 0; i < words->count; i++)
    if (starts_with(words->items[i], "-MF") && (words->items[i][3] || i + 1 < words->count))
      return words->items[i][3] ? words->items[i] + 3 : words->items[i + 1];
  return NULL;
}

/* The preprocessor has not seen the staged files, so they are added to the rule that -MF names. */
static bool add_dependencies(struct arena *arena, const char *path, const struct string_list *files,
                             struct error *error) {
  struct input_file file;
  struct string rule;
  if (!text_input_open(&file, path, &rule, error))
    return false;
  const char *colon = strchr(rule.data, ':');
  while (colon && !isspace((unsigned char)colon[1]))
    colon = strchr(colon + 1, ':');
  if (!colon)
    return FAIL(error, "the preprocessor has written no rule");
  struct writer out = {0};
  write_string(&out, string_between(rule.data, colon + 1));
  for (size_t i = 0; i < files->count; i++)
    write_format(&out, " %s", make_rule_word(arena, files->items[i]));
  write_text(&out, colon + 1);
  const struct span text = {(const uint8_t *)out.start, writer_text(&out).length};
  return output_save(path, OUTPUT_REWRITE, &text, 1, error);
}

struct string preprocessed_script(struct arena *arena, const char *name, struct span bytes) {
  bool is_marked;
  struct string text = decode_source(arena, bytes, &is_marked);
  if (!options.preprocessor && !options.has_own_arguments && !has_directives(text.data) &&
      !may_use_macros(text.data))
    return text;
  struct staged_script staged = stage_script(arena, name, text);
  struct stat status;
  bool is_staged = (staged.is_needed && !staged.is_too_large) || is_marked || !options.input ||
                   stat(name, &status) != 0 || !S_ISREG(status.st_mode);
  if (is_staged && staged.is_too_large)
    fatal("%s: its includes are past the limit of 200 levels, 10,000 files or 256 MiB", name);
  struct string_list command = command_for(arena, name, is_staged ? NULL : name);
  int output = file_in_memory(string_of(""));
  run(&command, file_in_memory(is_staged ? staged.text : string_of("")), output);
  if (options.input)
    VECTOR_PUSH(&staged.files, options.input);
  struct error error;
  const char *rule = is_staged ? dependency_file() : NULL;
  if (rule && !add_dependencies(arena, rule, &staged.files, &error))
    fatal("%s: %s", rule, error.message);
  return contents_of(output);
}
