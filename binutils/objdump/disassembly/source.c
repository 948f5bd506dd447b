/* A listing remembers what it last said, and says only what has changed. */
#include "binutils/objdump/disassembly/source.h"

#include "binutils/objdump/disassembly/source_files.h"
#include "support/bits.h"
#include "support/memory.h"

enum { CONTEXT_LINES = 5 };

struct source_listing {
  struct source_map *map;
  struct source_files files;
  struct writer moved_path;
  bool hides_controls; /* A source file may hold escapes that a terminal would obey. */
  const char *function;
  uint32_t line, discriminator;
};

struct source_listing *source_listing_open(const struct view *view) {
  struct source_listing *listing = allocate_zeroed(1, sizeof *listing);
  listing->map = source_map_open(view->object->bytes, view->file->path);
  source_map_ignore_dynamic_symbols(listing->map);
  listing->files.object_path = view->file->path;
  listing->hides_controls = output_is_terminal();
  return listing;
}

void source_listing_close(struct source_listing *listing) {
  source_map_close(listing->map);
  release_source_files(&listing->files);
  writer_release(&listing->moved_path);
  free(listing);
}

/* Applies --prefix and --prefix-strip. The result is good until the next call. */
static const char *move_path(struct source_listing *listing, const char *path) {
  if (!options.path_prefix || !path || path[0] != '/')
    return path;
  for (uint64_t level = 0; level < options.path_levels_stripped && strchr(path + 1, '/'); level++)
    path = strchr(path + 1, '/');
  struct string prefix = string_of(options.path_prefix);
  while (prefix.length && prefix.data[prefix.length - 1] == '/')
    prefix.length--;
  writer_clear(&listing->moved_path);
  write_string(&listing->moved_path, prefix);
  write_text(&listing->moved_path, path);
  return writer_c_string(&listing->moved_path);
}

static const char *unless_empty(const char *text) { return text && text[0] ? text : NULL; }

static bool find_position(struct source_listing *listing, const struct object_section *section,
                          uint64_t offset, struct source_position *position) {
  if (!source_map_find(listing->map, section->native_index, offset, position))
    return false;
  position->function = unless_empty(position->function);
  position->file = move_path(listing, unless_empty(position->file));
  return true;
}

/* A demangled name has its own parentheses. */
static void write_function(struct writer *out, const char *name) {
  struct writer demangled = {0};
  bool is_mangled = options.names.demangle->style != DEMANGLE_NONE &&
                    demangle_symbol(&demangled, string_of(name), options.names.demangle);
  write_name(out, &options.names, is_mangled ? writer_c_string(&demangled) : name);
  write_text(out, is_mangled ? ":\n" : "():\n");
  writer_release(&demangled);
}

static void write_callers(struct writer *out, struct source_position position) {
  while (source_position_to_caller(&position)) {
    write_text(out, "inlined by ");
    write_name(out, &options.names, position.file ? position.file : "");
    write_char(out, ':');
    write_decimal(out, position.line);
    write_text(out, " (");
    write_name(out, &options.names, position.function ? position.function : "");
    write_text(out, ")\n");
  }
}

static void write_line_numbers(struct writer *out, struct source_listing *listing,
                               const struct source_position *position) {
  const char *function = position->function;
  if (function && function != listing->function &&
      !(listing->function && same_text(function, listing->function))) {
    write_function(out, function);
    listing->line = 0;
  }
  if (position->line &&
      (position->line != listing->line || position->discriminator != listing->discriminator))
    write_source_line(out, position, position->discriminator);
  if (options.inlines)
    write_callers(out, *position);
  listing->function = function ? function : listing->function;
  listing->line = position->line ? position->line : listing->line;
  listing->discriminator = position->discriminator;
}

/* A line comes with the few before it, unless they have been passed already. */
static uint32_t first_line_to_quote(const struct source_file *file, uint32_t line) {
  if (options.file_start_context && !file->last_asked)
    return 1;
  if (file->furthest_shown >= line)
    return line;
  return (uint32_t)max_u64(file->furthest_shown + 1,
                           line > CONTEXT_LINES ? line - CONTEXT_LINES : 1);
}

static struct source_file *file_to_quote(struct source_listing *listing,
                                         const struct source_position *position) {
  if (!options.source || !position->file || !position->line)
    return NULL;
  return find_source_file(&listing->files, position->file);
}

static void write_quoted_line(struct writer *out, const struct source_listing *listing,
                              struct string line) {
  if (options.source_comment)
    write_text(out, options.source_comment);
  for (struct string part;
       listing->hides_controls && line.length && string_next_field(&line, '\t', &part);) {
    write_printable(out, part);
    write_text(out, line.length ? "\t" : "");
  }
  write_string(out, line);
  write_char(out, '\n');
}

void write_source(struct writer *out, struct source_listing *listing,
                  const struct object_section *section, uint64_t offset) {
  struct source_position position;
  if (!find_position(listing, section, offset, &position))
    return;
  if (options.line_numbers)
    write_line_numbers(out, listing, &position);
  struct source_file *file = file_to_quote(listing, &position);
  if (!file || file->last_asked == position.line)
    return;
  size_t last = min_u64(position.line, file->lines.count);
  for (size_t line = first_line_to_quote(file, position.line); line <= last; line++)
    write_quoted_line(out, listing, file->lines.items[line - 1]);
  file->last_asked = position.line;
  file->furthest_shown = (uint32_t)max_u64(file->furthest_shown, position.line);
}

void json_source(struct json *json, struct source_listing *listing,
                 const struct object_section *section, uint64_t offset) {
  struct source_position position;
  if (!find_position(listing, section, offset, &position))
    return;
  json_source_fields(json, &options.names, &position);
  const struct source_file *file = file_to_quote(listing, &position);
  if (file && position.line <= file->lines.count)
    json_string(json, "source_text", file->lines.items[position.line - 1]);
  if (!options.inlines)
    return;
  json_begin_array(json, "inlined_by");
  while (source_position_to_caller(&position)) {
    json_begin_object(json, NULL);
    json_source_fields(json, &options.names, &position);
    json_end_object(json);
  }
  json_end_array(json);
}
