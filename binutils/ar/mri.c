/* The MRI librarian language of `ar -M`: one command to a line, which builds a library in memory
   until SAVE writes it. */
#include "binutils/ar/operations.h"

#include "support/diagnostics.h"
#include "support/edit_lock.h"
#include "support/output_file.h"
#include "support/program.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

struct script {
  struct ar_settings settings;
  struct arena arena;
  struct library *library; /* Null between SAVE and the next CREATE or OPEN. */
  struct edit_lock lock;   /* On that library's file. */
  /* The libraries that have been read since the last CREATE, OPEN or SAVE, by path. */
  struct name_map sources;
  bool is_verbose, has_ended;
  unsigned line;
};

/* A command's words: those outside parentheses, and those inside. */
struct arguments {
  struct string_list words, members;
};

static struct library *open_library(struct script *script, const char *path) {
  struct library *library = ARENA_NEW(&script->arena, struct library);
  return library_open(library, path, &script->settings) ? library : NULL;
}

/* A script may take members from one library on each of thousands of lines. */
static struct library *open_source(struct script *script, const char *path) {
  struct name_entry *entry = name_map_insert(&script->sources, string_of(path));
  if (!entry->pointer)
    entry->pointer = open_library(script, path);
  if (entry->pointer)
    library_start_round(entry->pointer);
  return entry->pointer;
}

/* Another command may have changed a source while this one waited for its turn. */
static void take_turn(struct script *script, const char *path) {
  edit_lock_release(&script->lock);
  script->lock = edit_lock_take(path);
  name_map_release(&script->sources);
}

/* As in GNU ar, what a script adds goes to the front. Names in one list keep their order, so
   they are added from the last. */
static void add_to_front(struct library *library, struct member *member) {
  library_insert_before(library, library->ends.next, member);
}

static struct string_list reversed(struct script *script, struct string_list names) {
  struct string_list result = {ARENA_ARRAY(&script->arena, const char *, names.count), names.count,
                               0};
  for (size_t i = 0; i < names.count; i++)
    result.items[i] = names.items[names.count - 1 - i];
  return result;
}

static void run_create(struct script *script, const struct arguments *arguments) {
  take_turn(script, arguments->words.items[0]);
  script->library = ARENA_NEW(&script->arena, struct library);
  library_start(script->library, arguments->words.items[0], &script->settings);
}

static void run_open(struct script *script, const struct arguments *arguments) {
  take_turn(script, arguments->words.items[0]);
  script->library = open_library(script, arguments->words.items[0]);
}

/* The members of a library that a list of names asks for. No names ask for all. */
struct selection {
  struct library *library;
  struct string_list names;
  size_t names_used;
  struct member *last;
};

static struct member *next_selected(struct selection *selection) {
  struct library *library = selection->library;
  if (selection->names.count == 0)
    return selection->last =
               selection->last ? library_after(library, selection->last) : library_first(library);
  while (selection->names_used < selection->names.count) {
    const char *name = selection->names.items[selection->names_used++];
    struct member *member = library_claim(library, name);
    if (member)
      return member;
    report_error("no entry %s in archive %s", name, library->path);
  }
  return NULL;
}

static void run_addlib(struct script *script, const struct arguments *arguments) {
  struct library *source = open_source(script, arguments->words.items[0]);
  struct selection selection = {source, reversed(script, arguments->members), 0, NULL};
  for (struct member *member; source && (member = next_selected(&selection));) {
    struct member *copy = library_copy_member(script->library, member);
    if (!script->library->is_thin)
      copy->name = path_base_name(copy->name);
    add_to_front(script->library, copy);
  }
}

static void run_addmod(struct script *script, const struct arguments *arguments) {
  for (size_t i = arguments->words.count; i-- > 0;) {
    struct member *member = library_member_from_file(script->library, arguments->words.items[i]);
    if (member)
      add_to_front(script->library, member);
  }
}

static void run_clear(struct script *script, const struct arguments *arguments) {
  (void)arguments;
  for (struct member *member; script->library && (member = library_first(script->library));)
    library_remove(script->library, member);
}

static void run_delete(struct script *script, const struct arguments *arguments) {
  struct selection selection = {script->library, arguments->words, 0, NULL};
  for (struct member *member; (member = next_selected(&selection));)
    library_remove(script->library, member);
}

static void run_replace(struct script *script, const struct arguments *arguments) {
  replace_members(script->library, arguments->words);
}

static void run_extract(struct script *script, const struct arguments *arguments) {
  extract_members(script->library, arguments->words);
}

static void run_directory(struct script *script, const struct arguments *arguments) {
  struct library *source = open_source(script, arguments->words.items[0]);
  if (!source)
    return;
  struct writer listing = {0};
  struct selection selection = {source, arguments->members, 0, NULL};
  for (struct member *member; (member = next_selected(&selection));)
    describe_member(&listing, member, script->is_verbose, false);
  struct string text = writer_text(&listing);
  struct span bytes = {(const uint8_t *)text.data, text.length};
  struct error error;
  if (arguments->words.count == 1)
    write_string(standard_output(), text);
  else if (!output_save(arguments->words.items[1], OUTPUT_REWRITE, &bytes, 1, &error))
    report_error("%s: %s", arguments->words.items[1], error.message);
  writer_release(&listing);
}

static void run_list(struct script *script, const struct arguments *arguments) {
  (void)arguments;
  const struct library *library = script->library;
  write_format(standard_output(), "Current open archive is %s\n", library->path);
  for (struct member *member = library_first(library); member;
       member = library_after(library, member))
    describe_member(standard_output(), member, true, false);
}

static void run_save(struct script *script, const struct arguments *arguments) {
  (void)arguments;
  if (!library_save(script->library))
    return;
  script->library = NULL;
  edit_lock_release(&script->lock);
  name_map_release(&script->sources);
}

static void run_verbose(struct script *script, const struct arguments *arguments) {
  (void)arguments;
  script->is_verbose = !script->is_verbose;
}

static void run_end(struct script *script, const struct arguments *arguments) {
  (void)arguments;
  script->has_ended = true;
}

static const struct script_command {
  const char *name;
  void (*run)(struct script *script, const struct arguments *arguments);
  bool needs_library;
  size_t fewest_words, most_words;
} commands[] = {
    {"ADDLIB", run_addlib, true, 1, 1},
    {"ADDMOD", run_addmod, true, 1, SIZE_MAX},
    {"CLEAR", run_clear, false, 0, 0},
    {"CREATE", run_create, false, 1, 1},
    {"DELETE", run_delete, true, 1, SIZE_MAX},
    {"DIRECTORY", run_directory, false, 1, 2},
    {"END", run_end, false, 0, 0},
    {"EXTRACT", run_extract, true, 1, SIZE_MAX},
    {"LIST", run_list, true, 0, 0},
    {"OPEN", run_open, false, 1, 1},
    {"REPLACE", run_replace, true, 1, SIZE_MAX},
    {"SAVE", run_save, true, 0, 0},
    {"VERBOSE", run_verbose, false, 0, 0},
};

static void run_command(struct script *script, const char *name, const struct arguments *given) {
  const struct script_command *command = commands;
  while (command < commands + COUNT_OF(commands) && strcasecmp(command->name, name) != 0)
    command++;
  if (command == commands + COUNT_OF(commands)) {
    report_error("script line %u: unknown command '%s'", script->line, name);
  } else if (given->words.count < command->fewest_words ||
             given->words.count > command->most_words) {
    report_error("script line %u: wrong number of names for %s", script->line, command->name);
  } else if (command->needs_library && !script->library) {
    report_error("script line %u: %s needs an archive: CREATE or OPEN one first", script->line,
                 command->name);
  } else {
    if (script->library)
      library_start_round(script->library);
    command->run(script, given);
  }
}

/* Adds the words of TEXT. Returns whether a final '+' continues the command on the next line. */
static bool split_line(struct script *script, const char *text, struct arguments *arguments,
                       bool *in_parentheses) {
  while (*text && !strchr("*;", *text)) {
    struct string word = {text, strcspn(text, " \t\r\n,()*;")};
    if (string_is(word, "+"))
      return true;
    if (word.length)
      VECTOR_PUSH(*in_parentheses ? &arguments->members : &arguments->words,
                  arena_copy_string(&script->arena, word));
    else if (*text == '(' || *text == ')')
      *in_parentheses = *text == '(';
    text += word.length ? word.length : 1;
  }
  return false;
}

/* Returns false at the end of the input. */
static bool read_command(struct script *script, struct arguments *arguments) {
  char *text = NULL;
  size_t room = 0;
  bool in_parentheses = false;
  bool continues = true;
  while (continues && getline(&text, &room, stdin) >= 0) {
    const char *start = script->line++ ? text : without_byte_order_mark(string_of(text)).data;
    continues = split_line(script, start, arguments, &in_parentheses);
  }
  if (continues && !feof(stdin))
    fatal("standard input: %s", strerror(errno));
  free(text);
  return !continues || arguments->words.count;
}

void run_mri_script(const struct ar_settings *settings) {
  struct script script = {.settings = *settings, .is_verbose = settings->is_verbose};
  script.settings.is_verbose = false;
  bool is_interactive = isatty(STDIN_FILENO);
  while (!script.has_ended && (is_interactive || error_count() == 0)) {
    if (is_interactive)
      write_text(standard_output(), "AR >");
    flush_standard_output();
    struct arguments line = {0};
    script.has_ended = !read_command(&script, &line);
    if (line.words.count) {
      struct string_list rest = {line.words.items + 1, line.words.count - 1, 0};
      run_command(&script, line.words.items[0], &(struct arguments){rest, line.members});
    }
    VECTOR_RELEASE(&line.words);
    VECTOR_RELEASE(&line.members);
  }
}
