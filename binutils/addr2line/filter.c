/* addr2line --filter: copies a log, and adds the source to each line that has a frame. */
#include "binutils/addr2line/log_frame.h"
#include "binutils/addr2line/machine.h"
#include "binutils/addr2line/module_file.h"

#include "bfdlite/elf/lookup.h"
#include "support/diagnostics.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/sort.h"

#include <limits.h>
#include <pthread.h>

enum { BYTES_PER_TASK = 64 << 10, PATH_GUESS_LIMIT = 8, PAGE_OFFSET_MASK = 0xfff };

/* What may stand before a path, and may also be part of one. */
static const char path_separators[] = " \t(\"':=]";

/* The modules that the log has named so far, by their build ids and paths. */
static struct {
  pthread_mutex_t lock;
  struct name_map by_name;
  struct string_list changed_paths; /* Of files with another build id, until they are reported. */
  struct arena arena;
} modules = {.lock = PTHREAD_MUTEX_INITIALIZER};

struct filter {
  const struct module_search *search;
  const struct answer_style *style;
  struct VECTOR(struct string) pieces; /* Of whole lines, one for each task. */
};

static struct span parse_build_id(struct string hex) {
  uint8_t *bytes = arena_allocate(&modules.arena, hex.length / 2);
  for (size_t i = 0; i < hex.length / 2; i++)
    bytes[i] = (uint8_t)(digit_value(hex.data[2 * i]) << 4 | digit_value(hex.data[2 * i + 1]));
  return (struct span){bytes, hex.length / 2};
}

static struct module_file *open_module(const struct module_search *search, const char *path,
                                       struct string build_id) {
  struct module_file *module = ARENA_NEW(&modules.arena, struct module_file);
  bool is_program =
      search->program && same_text(path_base_name(search->program), path_base_name(path));
  path = is_program ? search->program : path_in_sysroot(search, path, &modules.arena);
  find_module_file(module, path, parse_build_id(build_id));
  if (module->state == FILE_DIFFERS && !module->file)
    VECTOR_PUSH(&modules.changed_paths, path);
  return module;
}

static const struct module_file *module_named(const struct module_search *search,
                                              struct string path, struct string build_id,
                                              struct writer *key) {
  writer_clear(key);
  write_string(key, build_id);
  write_char(key, ' ');
  write_string(key, path);
  pthread_mutex_lock(&modules.lock);
  struct name_entry *entry = name_map_insert(&modules.by_name, writer_text(key));
  if (!entry->pointer) {
    entry->name = arena_copy_string(&modules.arena, writer_text(key));
    entry->pointer = open_module(search, entry->name + build_id.length + 1, build_id);
  }
  const struct module_file *module = entry->pointer;
  pthread_mutex_unlock(&modules.lock);
  return module;
}

/* A path may have spaces and the like in it, so ever longer ones are tried. */
static const struct module_file *find_module(const struct module_search *search,
                                             const struct log_frame *frame,
                                             struct writer *scratch) {
  const char *end = frame->before.data + frame->before.length;
  const char *start = end;
  for (unsigned guesses = 0; guesses < PATH_GUESS_LIMIT && start > frame->before.data; guesses++) {
    do
      start--;
    while (start > frame->before.data && !strchr(path_separators, start[-1]));
    if (end - start >= PATH_MAX)
      break;
    const struct module_file *module =
        module_named(search, string_between(start, end), frame->build_id, scratch);
    if (module->file || module->state != FILE_MISSING)
      return module->file ? module : NULL;
  }
  return NULL;
}

/* A name may have several versions. A module is loaded at the start of a page, so the address in
   the log tells them apart. */
static bool find_glibc_address(const struct elf_file *file, const struct log_frame *frame,
                               struct writer *scratch, uint64_t *address) {
  *address = file->header.type == ET_EXEC ? frame->address : frame->offset;
  if (!frame->symbol.length)
    return file->header.type == ET_EXEC || frame->has_offset;
  struct elf_dynamic dynamic;
  elf_open_dynamic(file, &dynamic, NULL);
  struct elf_lookup_table table = elf_open_lookup_table(file, &dynamic);
  writer_clear(scratch);
  write_string(scratch, frame->symbol);
  struct elf_lookup lookup = elf_start_lookup(&table, writer_c_string(scratch));
  bool is_found = false;
  for (uint32_t index; (index = elf_next_lookup(&lookup));) {
    uint64_t candidate = elf_symbol_at(&table.symbols, index).value + frame->offset;
    if (!is_found || !((candidate ^ frame->address) & PAGE_OFFSET_MASK))
      *address = candidate;
    is_found = true;
  }
  return is_found;
}

/* A return address may already be on the next line. A sanitizer has stepped back from it, and glibc
   has not. But where a signal struck, glibc's address follows no call, and is exact. */
static bool is_return_address(const struct module_file *module, uint64_t address) {
  const struct machine *machine = machine_of(module->file->object.elf);
  struct span code = module_bytes_at(module, address - LONGEST_CALL);
  return !machine || code.size < LONGEST_CALL || machine->ends_with_call(code.data);
}

struct task {
  const struct filter *filter;
  struct writer *out;
  struct writer scratch;
  struct arena arena;
};

static void write_addition(const struct task *task, const struct answer *answer) {
  for (size_t i = 0; i < answer->frame_count; i++) {
    write_text(task->out, i ? ", inlined in " : " ");
    write_place(task->out, &answer->frames[i], task->filter->style);
  }
}

static void answer_line(struct task *task, struct string line) {
  const struct filter *filter = task->filter;
  struct log_frame frame;
  if (!parse_log_frame(line, &frame))
    return;
  const struct module_file *module = find_module(filter->search, &frame, &task->scratch);
  uint64_t address = frame.offset;
  if (!module || (frame.is_from_glibc &&
                  !find_glibc_address(module->file->object.elf, &frame, &task->scratch, &address)))
    return;
  address -= frame.is_from_glibc && is_return_address(module, address);
  struct answer answer = find_answer(&module->subject, address, true, &task->arena);
  if (filter->style->json)
    write_answer(task->out, &module->subject, address, &answer, filter->style);
  else
    write_addition(task, &answer);
}

/* A lone CR ends a line too, as it does after a progress bar. */
static void filter_line(struct task *task, struct string line) {
  const char *end = line.data + line.length;
  bool copies = !task->filter->style->json;
  for (struct string part; string_next_field(&line, '\r', &part);) {
    if (copies)
      write_string(task->out, part);
    answer_line(task, part);
    if (copies && part.data + part.length < end)
      write_char(task->out, '\r');
  }
}

static void filter_piece(void *context, size_t index, struct writer *out) {
  struct task task = {.filter = context, .out = out};
  struct string rest = task.filter->pieces.items[index];
  const char *end = rest.data + rest.length;
  for (struct string line; string_next_field(&rest, '\n', &line);) {
    filter_line(&task, line);
    if (!task.filter->style->json && line.data + line.length < end)
      write_char(out, '\n');
  }
  writer_release(&task.scratch);
  arena_release(&task.arena);
}

static int compare_paths(const void *a, const void *b, void *context) {
  (void)context;
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In the order of their names, which does not depend on the threads. */
static void report_changed_files(void) {
  struct string_list *paths = &modules.changed_paths;
  sort_stable((void *)paths->items, paths->count, sizeof *paths->items, compare_paths, NULL);
  for (size_t i = 0; i < paths->count; i++)
    report_warning("%s: not the file that the log is about: its build id differs", paths->items[i]);
  paths->count = 0;
}

void filter_lines(struct string lines, const struct module_search *search,
                  const struct answer_style *style) {
  struct filter filter = {.search = search, .style = style};
  for (const char *start = lines.data, *end = start + lines.length; start < end;) {
    const char *cut = end - start > BYTES_PER_TASK ? memchr(start + BYTES_PER_TASK, '\n',
                                                            (size_t)(end - start) - BYTES_PER_TASK)
                                                   : NULL;
    VECTOR_PUSH(&filter.pieces, string_between(start, cut ? cut + 1 : end));
    start = cut ? cut + 1 : end;
  }
  parallel_write(standard_output(), filter.pieces.count, filter_piece, &filter);
  report_changed_files();
  VECTOR_RELEASE(&filter.pieces);
}
