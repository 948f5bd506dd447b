#include "binutils/readelf/text.h"

#include "binutils/demangling/options.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/parallel.h"

#include <stdio.h>

#define CLIP_MARK "[...]"

enum { ROWS_PER_TASK = 1024, ASCII_DELETE = 0x7f };

void complain(const struct view *view, const char *format, ...) {
  struct error error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  report_error("%s: %s", view->name, error.message);
}

void write_visible_name(struct writer *out, const char *text) {
  write_printable(out, string_of(text));
}

void write_whole_name(struct writer *out, const char *name) {
  struct name_style style = {&demangle_options, options.unicode, .shows_controls = true,
                             .shows_broken_bytes = true};
  write_symbol_name(out, &style, string_of(name));
}

static size_t write_at_most(struct writer *out, const char *name, size_t limit) {
  struct string text = string_of(name);
  struct writer converted = {0};
  if (demangle_options.style != DEMANGLE_NONE || options.unicode != UNICODE_AS_IS ||
      printable_length(text) != text.length) {
    write_whole_name(&converted, name);
    text = writer_text(&converted);
  }
  text.length = min_u64(text.length, limit);
  write_string(out, text);
  writer_release(&converted);
  return text.length;
}

size_t write_clipped(struct writer *out, const char *name, int width) {
  if (width == 0)
    return 0;
  size_t room = (size_t)abs(width);
  size_t used = 0;
  if (options.wide) {
    used = write_at_most(out, name, SIZE_MAX);
  } else if (options.silent_truncation || strnlen(name, room + 1) <= room) {
    used = write_at_most(out, name, room);
  } else {
    used = write_at_most(out, name, room - min_u64(room, strlen(CLIP_MARK))) + strlen(CLIP_MARK);
    write_text(out, CLIP_MARK);
  }
  if (width > 0 || used >= room)
    return used;
  write_spaces(out, room - used);
  return room;
}

const char *section_name(const struct view *view, const struct elf_section *section) {
  if (!view->elf.section_names.size)
    return "<no-strings>";
  const char *name = elf_section_name(&view->elf, section);
  return name ? name : "<corrupt>";
}

void write_section_name(struct writer *out, const struct view *view,
                        const struct elf_section *section) {
  const char *name = section_name(view, section);
  size_t length = strnlen(name, LONGEST_SECTION_NAME);
  for (size_t at = 0; at < length; at++) {
    uint8_t byte = (uint8_t)name[at];
    if (byte > ASCII_DELETE)
      write_format(out, "<%02X>", byte);
    else if (byte < ' ' || byte == ASCII_DELETE)
      write_printable(out, (struct string){name + at, 1});
    else
      write_char(out, name[at]);
  }
}

void write_quoted_section_name(const struct view *view, const struct elf_section *section) {
  write_char(view->out, '\'');
  write_section_name(view->out, view, section);
  write_char(view->out, '\'');
}

void start_heading(const struct view *view, const char *plain, const char *linked) {
  write_char(view->out, '\n');
  if (view->is_linked) {
    write_text(view->out, "In linked file '");
    write_visible_name(view->out, view->name);
    write_text(view->out, "' ");
  }
  write_text(view->out, view->is_linked ? linked : plain);
}

void write_absence(const struct view *view, const char *sentence) {
  if (view->json)
    return;
  write_format(view->out, "\n%s in %s", sentence, view->is_linked ? "linked file '" : "this file");
  write_visible_name(view->out, view->is_linked ? view->name : "");
  write_text(view->out, view->is_linked ? "'.\n" : ".\n");
}

void write_entry_count(struct writer *out, uint64_t count) {
  write_decimal(out, count);
  write_text(out, count == 1 ? " entry" : " entries");
}

void write_prefixed_hex(struct writer *out, uint64_t value) {
  write_text(out, value ? "0x" : "");
  write_hex(out, value);
}

uint64_t write_flag_names(struct writer *out, const struct named_value *names, uint64_t flags,
                          const char *separator) {
  for (; names->name; names++) {
    if (flags & names->value) {
      write_text(out, separator);
      write_text(out, names->name);
      flags &= ~names->value;
    }
  }
  return flags;
}

const char *format_label(struct label *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(label->text, sizeof label->text, format, arguments);
  va_end(arguments);
  return label->text;
}

void json_take_text(struct json *json, const char *key, struct writer *text) {
  json_string(json, key, writer_text(text));
  writer_release(text);
}

static void write_some_rows(void *context, size_t task, struct writer *out) {
  const struct rows *rows = context;
  size_t end = min_u64(rows->count, (task + 1) * ROWS_PER_TASK);
  struct json json = {.out = out, .follows_value = task > 0};
  for (size_t index = task * ROWS_PER_TASK; index < end; index++) {
    if (options.json) {
      json_begin_object(&json, NULL);
      rows->write_json(rows->table, index, &json);
      json_end_object(&json);
    } else {
      rows->write_text(rows->table, index, out);
    }
  }
}

void write_rows(const struct view *view, const struct rows *rows) {
  enum { FEWEST_TASKS_WORTH_A_THREAD = 8 };
  size_t task_count = (rows->count + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
  struct rows job = *rows;
  begin_list(view, rows->key);
  if (task_count >= FEWEST_TASKS_WORTH_A_THREAD)
    parallel_write(view->out, task_count, write_some_rows, &job);
  else
    for (size_t task = 0; task < task_count; task++)
      write_some_rows(&job, task, view->out);
  end_list(view);
}

void begin_list(const struct view *view, const char *key) {
  if (view->json)
    json_begin_array(view->json, key);
}

void end_list(const struct view *view) {
  if (view->json)
    json_end_array(view->json);
}

void end_item(const struct view *view) {
  if (view->json)
    json_end_object(view->json);
}
