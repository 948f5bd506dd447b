#include "ld/report/messages.h"

#include "bfdlite/demangle/demangle.h"
#include "bfdlite/dwarf/source_map.h"
#include "support/input_file.h"
#include "support/program.h"

#include <inttypes.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

const char *input_name(struct link *link, const struct input *input) {
  return input->member ? arena_printf(link_arena(link), "%s(%s)", input->path, input->member)
                       : input->path;
}

const char *demangled(struct link *link, struct string name) {
  struct writer out = {0};
  write_demangled(&out, name, &(struct demangle_options){.style = link->settings->demangling});
  const char *copy = arena_copy_string(link_arena(link), writer_text(&out));
  writer_release(&out);
  return copy;
}

const char *shown_name(struct link *link, const struct symbol *symbol) {
  if (symbol->type != STT_SECTION || !symbol->file->table.count)
    return demangled(link, symbol_name(symbol));
  const struct input *file = symbol->file;
  struct elf_symbol stored = stored_symbol(file, symbol->index);
  struct elf_section header =
      elf_section_at(&file->elf, elf_symbol_section(&file->table, symbol->index, &stored));
  const char *name = elf_section_name(&file->elf, &header);
  return name ? name : "";
}

static struct source_position find_source(struct input *input, uint32_t index, uint64_t offset) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  struct source_position position = {0};
  if (input->kind != INPUT_OBJECT || !index)
    return position;
  pthread_mutex_lock(&lock);
  if (!input->source_map)
    input->source_map = source_map_open(input->elf.bytes, input->path);
  pthread_mutex_unlock(&lock);
  source_map_find(input->source_map, index, offset, &position);
  return position;
}

static const char *describe_source(struct link *link, const struct input *input, uint32_t index,
                                   uint64_t offset, const struct source_position *position) {
  struct arena *arena = link_arena(link);
  if (position->file && position->line)
    return arena_printf(arena, "%s:%" PRIu32, position->file, position->line);
  struct elf_section header = elf_section_at(&input->elf, index);
  const char *section = index ? elf_section_name(&input->elf, &header) : "*ABS*";
  return arena_printf(arena, "%s%s(%s+0x%" PRIx64 ")", position->file ? position->file : "",
                      position->file ? ":" : "", section ? section : "?", offset);
}

const char *describe_place_briefly(struct link *link, struct input *input, uint32_t index,
                                   uint64_t offset) {
  struct source_position position = find_source(input, index, offset);
  return arena_printf(link_arena(link), "%s:%s", input_name(link, input),
                      describe_source(link, input, index, offset, &position));
}

const char *describe_place(struct link *link, struct input *input, uint32_t index,
                           uint64_t offset) {
  struct source_position position = find_source(input, index, offset);
  if (!position.function || !(elf_section_at(&input->elf, index).flags & SHF_EXECINSTR))
    return describe_place_briefly(link, input, index, offset);
  return arena_printf(link_arena(link), "%s: in function `%s':\n%s", input_name(link, input),
                      demangled(link, string_of(position.function)),
                      describe_source(link, input, index, offset, &position));
}

void quote_source(struct input *input, uint32_t index, uint64_t offset) {
  enum { LONGEST_QUOTE = 200 };
  struct source_position position = find_source(input, index, offset);
  struct stat status;
  struct input_file file;
  struct string text;
  if (!position.file || !position.line || stat(position.file, &status) != 0 ||
      !S_ISREG(status.st_mode) || !text_input_open(&file, position.file, &text, NULL))
    return;
  struct string line = {0};
  uint32_t number = 0;
  while (number < position.line && text_next_line(&text, &line))
    number++;
  if (number == position.line) {
    struct writer quote = {0};
    write_format(&quote, "%5" PRIu32 " | %.*s\n", number, (int)min_u64(line.length, LONGEST_QUOTE),
                 line.data);
    report_text(SEVERITY_NOTE, writer_text(&quote));
    writer_release(&quote);
  }
  input_close(&file);
}

static void react_with(const struct link *link, enum reaction reaction, const char *format,
                       va_list arguments) {
  struct writer message = {0};
  write_vformat(&message, format, arguments);
  if (reaction == REACT_ERROR)
    report_error("%s", writer_c_string(&message));
  else if (reaction != REACT_IGNORE && !link->settings->no_warnings)
    report_warning("%s", writer_c_string(&message));
  writer_release(&message);
}

void link_warning(const struct link *link, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  react_with(link, REACT_WARN, format, arguments);
  va_end(arguments);
}

void react(const struct link *link, enum reaction reaction, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  react_with(link, reaction, format, arguments);
  va_end(arguments);
}

void bad_input(struct link *link, const struct input *input, const char *format, ...) {
  struct writer message = {0};
  va_list arguments;
  va_start(arguments, format);
  write_vformat(&message, format, arguments);
  va_end(arguments);
  fatal("%s: %s", input_name(link, input), writer_c_string(&message));
}

void run_error_script(const struct link *link, const char *kind, const char *name) {
  const char *script = link->settings->error_script;
  if (!script)
    return;
  char *arguments[] = {(char *)script, (char *)kind, (char *)name, NULL};
  pid_t child;
  int cause = posix_spawnp(&child, script, NULL, NULL, arguments, environ);
  if (cause)
    report_error("cannot run the error handling script %s: %s", script, strerror(cause));
  else
    waitpid(child, NULL, 0);
}

void exit_if_errors(const struct link *link) {
  const struct settings *settings = link->settings;
  if (settings->keeps_failed_output)
    return;
  if (!error_count() && settings->fatal_warnings && warning_count())
    report_error("warnings are errors under --fatal-warnings");
  if (error_count())
    program_exit(EXIT_FAILURE);
}
