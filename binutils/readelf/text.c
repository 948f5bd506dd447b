#include "binutils/readelf/text.h"

#include "binutils/demangling/options.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/parallel.h"

#include <stdio.h>

#define CLIP_MARK "[...]"

enum {
  LONGEST_SECTION_NAME = 256,
  ROWS_PER_TASK = 1024,
  PREFETCH_DISTANCE = 8,
  ASCII_DELETE = 0x7f
};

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

static void write_converted_name(struct writer *out, struct string name) {
  static const struct demangle_options as_stored = {.style = DEMANGLE_NONE};
  struct name_style style = {&demangle_options, options.unicode, .shows_controls = true,
                             .shows_broken_bytes = true};
  /* As in GNU readelf, a name that is stored with its version stays mangled. */
  if (memchr(name.data, '@', name.length))
    style.demangle = &as_stored;
  write_symbol_name(out, &style, name);
}

void write_whole_name(struct writer *out, const char *name) {
  write_converted_name(out, string_of(name));
}

/* NAME as it is shown. If that needs a copy, the result is good until the thread's next call. */
static struct string shown_name(struct string name) {
  static _Thread_local struct writer converted;
  if (demangle_options.style == DEMANGLE_NONE && is_plain_ascii(name))
    return name;
  writer_clear(&converted);
  write_converted_name(&converted, name);
  return writer_text(&converted);
}

/* TEXT is a name as it is shown. Its STORED_LENGTH decides whether it is marked as cut. */
static ALWAYS_INLINE size_t write_in_column(struct writer *out, struct string text,
                                            size_t stored_length, int width) {
  size_t room = (size_t)abs(width);
  bool is_marked = !options.wide && !options.silent_truncation && stored_length > room;
  size_t mark_length = is_marked ? strlen(CLIP_MARK) : 0;
  if (!options.wide)
    text.length = min_u64(text.length, room - min_u64(room, mark_length));
  write_string(out, text);
  if (is_marked)
    write_text(out, CLIP_MARK);
  size_t used = text.length + mark_length;
  if (width > 0 || used >= room)
    return used;
  write_spaces(out, room - used);
  return room;
}

size_t write_clipped(struct writer *out, const char *name, int width) {
  struct string text = string_of(name);
  return width ? write_in_column(out, shown_name(text), text.length, width) : 0;
}

const char *section_name(const struct view *view, const struct elf_section *section) {
  if (!view->elf.section_names.size)
    return "<no-strings>";
  const char *name = elf_section_name(&view->elf, section);
  return name ? name : "<corrupt>";
}

static void write_in_ascii(struct writer *out, const char *name) {
  size_t length = strnlen(name, LONGEST_SECTION_NAME);
  if (is_plain_ascii((struct string){name, length})) {
    write_bytes(out, name, length);
    return;
  }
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

void write_section_name(struct writer *out, const struct view *view,
                        const struct elf_section *section) {
  write_in_ascii(out, section_name(view, section));
}

void write_clipped_section_name(struct writer *out, const char *name, int width) {
  static _Thread_local struct writer ascii;
  struct string text = string_of(name);
  if (text.length > LONGEST_SECTION_NAME || !is_plain_ascii(text)) {
    writer_clear(&ascii);
    write_in_ascii(&ascii, name);
    text = writer_text(&ascii);
  }
  write_in_column(out, demangle_options.style == DEMANGLE_NONE ? text : shown_name(text),
                  text.length, width);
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

void write_exactly(struct writer *out, const char *text, size_t width) {
  size_t length = strnlen(text, width);
  write_bytes(out, text, length);
  write_spaces(out, width - length);
}

void write_entry_count(struct writer *out, uint64_t count) {
  write_decimal(out, count);
  write_text(out, count == 1 ? " entry" : " entries");
}

void write_spaced_bytes(struct writer *out, struct span bytes) {
  for (size_t i = 0; i < bytes.size; i++)
    writer_commit(out, format_text(format_hex_byte(writer_reserve(out, 3), bytes.data[i]), " "));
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
    if (rows->prefetch && index + PREFETCH_DISTANCE < rows->count)
      rows->prefetch(rows->table, index + PREFETCH_DISTANCE);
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
