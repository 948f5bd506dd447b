/* The stack of frames, and the limits that keep it from growing without end. */
#include "gas/source.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/memory.h"

#include <errno.h>

enum {
  NESTING_LIMIT = 1000,
  LARGE_INPUT = 128 << 10,
#ifdef FUZZING
  /* At the real limit, a loop of assignments needs more time and memory than the fuzzer allows. */
  EXPANSION_LIMIT_MIB = 8,
#else
  EXPANSION_LIMIT_MIB = 256,
#endif
  /* What an expansion is charged beyond its text, so that empty ones count too. */
  EXPANSION_OVERHEAD = sizeof(struct source) + TEXT_INPUT_PADDING,
};

#define MULTIPLICITY_LIMIT (UINT64_C(1) << 32)

static void enter_frame(struct assembler *as, struct frame frame) {
  struct input *input = &as->input;
  if (input->outer_frames.count >= NESTING_LIMIT)
    fatal_in_statement(as, "macros and included files are nested past the limit of %d levels",
                       NESTING_LIMIT);
  finish_statement(as);
  input->frame.resume = as->pos;
  frame.condition_depth = (uint32_t)as->conditionals.count;
  frame.multiplicity = input->frame.multiplicity * (frame.repeats_left + 1);
  VECTOR_PUSH(&input->outer_frames, input->frame);
  input->frame = frame;
  as->pos = as->statement = frame.start;
}

/* SOURCE is the latest, and is new or has grown. A large input also gets huge pages for its heap.
 */
static void reserve_locations(struct input *input, const struct source *source) {
  input->next_location = (uint64_t)source->start_location + source->text.length;
  if (input->next_location >= UINT32_MAX)
    fatal("%.*s: the input is larger than the limit of 4 GiB", STRING_ARGUMENTS(source->name));
  if (input->next_location >= LARGE_INPUT)
    expect_large_heap(SIZE_MAX);
}

static void extend_from_pipe(struct input *input) {
  struct source *source = &VECTOR_LAST(&input->sources);
  source->text = pipe_input_read(&input->pipe);
  reserve_locations(input, source);
  input->frame.end = source->text.data + source->text.length;
}

void source_await_rest(struct assembler *as) {
  while (as->input.pipe.is_open)
    extend_from_pipe(&as->input);
}

/* Gives SOURCE its locations, and returns a frame over all of it. */
static struct frame add_source(struct assembler *as, struct source source) {
  struct input *input = &as->input;
  source.start_location = (uint32_t)input->next_location + 1;
  reserve_locations(input, &source);
  VECTOR_PUSH(&input->sources, source);
  return (struct frame){.kind = source.kind,
                        .start = source.text.data,
                        .end = source.text.data + source.text.length,
                        .start_location = source.start_location,
                        .multiplicity = 1};
}

static void check_for_multibyte_text(struct assembler *as) {
  source_await_rest(as);
  for (const char *text = as->input.frame.start; text < as->input.frame.end; text++) {
    if ((unsigned char)*text > SCHAR_MAX) {
      warn_at(as, location_of(as, text), "multibyte character encountered in input");
      text = strchrnul(text, '\n');
    }
  }
}

struct string padded_copy(struct assembler *as, struct string text) {
  char *copy = arena_allocate(&as->arena, text.length + TEXT_INPUT_PADDING);
  memcpy(copy, text.data, text.length);
  return (struct string){copy, text.length};
}

bool source_open_file(struct assembler *as, const char *path) {
  struct source source = {.name = string_of(path ? path : "{standard input}")};
  struct input_file file;
  struct error error;
  if (!path && pipe_input_open(&as->input.pipe)) {
    source.text = pipe_input_read(&as->input.pipe);
  } else if (!text_input_open(&file, path, &source.text, &error)) {
    report_error("%s: %s", source.name.data, error.message);
    return false;
  }
  if (path)
    VECTOR_PUSH(&as->input.dependencies, path);
  as->input.frame = add_source(as, source);
  as->input.file_name = source.name;
  as->pos = as->statement = source.text.data;
  if (options.multibyte == MULTIBYTE_WARNS)
    check_for_multibyte_text(as);
  return true;
}

/* Opens NAME as it stands, or else in each -I folder. Returns the path that worked, or null. */
static const char *search(struct assembler *as, const char *name, bool is_text,
                          struct string *contents) {
  struct error error;
  size_t folder_count = name[0] == '/' ? 0 : options.include_folders.count;
  for (size_t i = 0; i <= folder_count; i++) {
    const char *path =
        i ? arena_printf(&as->arena, "%s/%s", options.include_folders.items[i - 1], name) : name;
    struct input_file file;
    if (is_text ? text_input_open(&file, path, contents, &error)
                : input_open(&file, path, &error)) {
      if (!is_text)
        *contents = (struct string){(const char *)file.bytes.data, file.bytes.size};
      VECTOR_PUSH(&as->input.dependencies, path);
      return path;
    }
    if (errno != ENOENT && errno != ENOTDIR && errno != EISDIR)
      break;
  }
  error_in_statement(as, "can't open %s for reading: %s", name, error.message);
  return NULL;
}

struct included_file {
  const char *path;
  struct string contents;
};

/* Each file is mapped once, however often it is named. NAME must last for the whole run. */
static const struct included_file *open_included(struct assembler *as, const char *name,
                                                 bool is_text) {
  struct name_entry *entry = name_map_insert(&as->input.included[is_text], string_of(name));
  struct included_file file;
  if (!entry->pointer && (file.path = search(as, name, is_text, &file.contents)))
    entry->pointer = arena_copy(&as->arena, &file, sizeof file);
  return entry->pointer;
}

bool source_read_binary(struct assembler *as, const char *name, struct string *contents) {
  const struct included_file *file = open_included(as, name, false);
  if (file)
    *contents = file->contents;
  return file != NULL;
}

void source_check_expansion(struct assembler *as, uint64_t size) {
  if (size > ((uint64_t)EXPANSION_LIMIT_MIB << 20) - as->input.expanded_size)
    fatal_in_statement(as, "macros and repetitions expand past the limit of %d MiB",
                       EXPANSION_LIMIT_MIB);
}

void source_charge_expansion(struct assembler *as, uint64_t size) {
  source_check_expansion(as, size);
  as->input.expanded_size += size;
}

void source_include(struct assembler *as, const char *name) {
  source_await_rest(as);
  const struct included_file *file = open_included(as, name, true);
  if (!file)
    return;
  source_charge_expansion(as, EXPANSION_OVERHEAD);
  enter_frame(as, add_source(as, (struct source){.name = string_of(file->path),
                                                 .text = file->contents,
                                                 .caller = statement_location(as)}));
  if (options.multibyte == MULTIBYTE_WARNS)
    check_for_multibyte_text(as);
}

void source_expand(struct assembler *as, enum source_kind kind, struct string name,
                   struct string text, const struct body *body) {
  source_await_rest(as);
  source_charge_expansion(as, text.length + EXPANSION_OVERHEAD);
  if (text.length == 0)
    return;
  enter_frame(as, add_source(as, (struct source){.kind = kind,
                                                 .name = name,
                                                 .text = padded_copy(as, text),
                                                 .caller = statement_location(as),
                                                 .body = body->location,
                                                 .body_lines = body->line_breaks}));
}

/* The body is read again where it stands, so a repetition needs no memory. */
void source_repeat(struct assembler *as, const struct body *body, uint64_t count) {
  if (count == 0 || body->text.length == 0)
    return;
  if (count > MULTIPLICITY_LIMIT / as->input.frame.multiplicity)
    fatal_in_statement(as, "nested repetitions multiply past the limit of 2^32");
  source_charge_expansion(as, count * body->text.length);
  enter_frame(as, (struct frame){.kind = SOURCE_REPETITION,
                                 .start = body->text.data,
                                 .end = body->text.data + body->text.length,
                                 .start_location = body->location,
                                 .repeats_left = count - 1});
}

static void pop_frame(struct assembler *as) {
  struct input *input = &as->input;
  input->frame = input->outer_frames.items[--input->outer_frames.count];
  as->pos = as->statement = input->frame.resume;
}

bool source_leave_frame(struct assembler *as) {
  struct frame *frame = &as->input.frame;
  if (as->input.pipe.is_open) {
    as->pos = frame->end; /* Blank lines before it must not be skipped again for each new piece. */
    extend_from_pipe(&as->input);
    return true;
  }
  if (frame->repeats_left) {
    frame->repeats_left--;
    as->pos = frame->start;
    return true;
  }
  if (frame->kind == SOURCE_MACRO || as->input.outer_frames.count == 0)
    conditionals_close(as, frame->condition_depth, true);
  if (as->input.outer_frames.count == 0)
    return false;
  pop_frame(as);
  return true;
}

bool source_exit_expansion(struct assembler *as) {
  if (as->input.frame.kind == SOURCE_FILE)
    return false;
  conditionals_close(as, as->input.frame.condition_depth, false);
  pop_frame(as);
  return true;
}

void source_stop(struct assembler *as) {
  source_await_rest(as);
  while (as->input.outer_frames.count)
    pop_frame(as);
  conditionals_close(as, 0, false);
  as->pos = as->input.frame.end;
}
