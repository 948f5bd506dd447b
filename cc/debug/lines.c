/* Files and lines, as .file and .loc directives. Code from a macro belongs to the macro's call. */
#include "cc/debug/entry.h"

#include <limits.h>
#include <unistd.h>

const char *compilation_folder(struct unit *unit) {
  char folder[PATH_MAX];
  const char *path = getcwd(folder, sizeof folder) ? folder : ".";
  return remap_path(unit, &unit->settings.prefix_maps,
                    arena_copy_string(&unit->arena, string_of(path)));
}

static void write_path(struct generator *generator, const char *path) {
  struct unit *unit = generator->unit;
  write_quoted(generator->file, string_of(remap_path(unit, &unit->settings.prefix_maps, path)));
  write_char(generator->file, '\n');
}

static uint32_t file_number(struct generator *generator, const char *path) {
  struct debug_information *debug = &generator->debug;
  if (path == debug->path)
    return debug->path_number;
  if (!debug->files.count) {
    write_text(generator->file, "\t.file 0 ");
    write_quoted(generator->file, string_of(compilation_folder(generator->unit)));
    write_char(generator->file, ' ');
    write_path(generator, main_source_path(generator->unit));
  }
  struct name_entry *entry = name_map_insert(&debug->files, string_of(path));
  if (!entry->number) {
    entry->number = debug->files.count;
    write_format(generator->file, "\t.file %zu ", debug->files.count);
    write_path(generator, path);
  }
  debug->path = path;
  return debug->path_number = (uint32_t)entry->number;
}

static struct position place_of(const struct unit *unit, struct location location) {
  if (!location.offset)
    return (struct position){.path = main_source_path(unit)};
  return position_of(unit, outermost_site(unit, location));
}

void put_source_place(struct generator *generator, struct writer *out, struct location location) {
  struct position position = place_of(generator->unit, location);
  put_number(out, file_number(generator, position.path));
  put_number(out, position.line);
}

void mark_line(struct generator *generator, struct location location) {
  struct debug_information *debug = &generator->debug;
  if (!generator->unit->settings.debug_information || !location.offset)
    return;
  struct position position = place_of(generator->unit, location);
  uint32_t file = file_number(generator, position.path);
  if (file == debug->file && position.line == debug->line)
    return;
  debug->file = file;
  debug->line = position.line;
  write_text(generator->out, "\t.loc ");
  write_decimal(generator->out, file);
  write_char(generator->out, ' ');
  write_decimal(generator->out, position.line);
  write_char(generator->out, '\n');
}

void mark_block(struct generator *generator, uint32_t *label) {
  if (!generator->unit->settings.debug_information)
    return;
  *label = fresh_label(generator).number;
  write_text(generator->out, ".L");
  write_decimal(generator->out, *label);
  write_text(generator->out, ":\n");
}
