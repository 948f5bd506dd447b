/* The files of a dump: the object, and those that it links to. */
#include "bfdlite/dwarf/links.h"
#include "binutils/dwarf_dump/units.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/program.h"

/* Files can link to each other in a ring. */
enum { LINK_DEPTH_LIMIT = 4 };

/* DWARF may be null, and then so is the result. */
static struct dump_file *add_file(struct dwarf_dump *dump, struct dwarf_file *dwarf) {
  if (!dwarf)
    return NULL;
  struct dump_file *file = ARENA_NEW(&dwarf->arena, struct dump_file);
  file->dwarf = dwarf;
  name_registers(&file->registers, &dwarf->object);
  VECTOR_PUSH(&dump->files, file);
  return file;
}

static bool shows_links(void) {
  return (dump_options.kinds & DUMP_LINKS) && !dump_options.always_names_file;
}

static void announce(const struct dump_file *from, const char *what, const char *path) {
  struct writer *out = standard_output();
  write_file_text(out, from->dwarf->path);
  write_format(out, ": Found %s file: ", what);
  write_file_text(out, path);
  write_char(out, '\n');
}

static void follow_links(struct dwarf_dump *dump, struct dump_file *file, unsigned depth);

static struct dump_file *add_linked_file(struct dwarf_dump *dump, const struct dump_file *from,
                                         struct dwarf_file *found, unsigned depth) {
  struct dump_file *file = add_file(dump, found);
  if (!file)
    return NULL;
  if (shows_links()) {
    write_char(standard_output(), '\n');
    announce(from, "separate debug info", found->path);
  }
  follow_links(dump, file, depth + 1);
  return file;
}

static void follow_links(struct dwarf_dump *dump, struct dump_file *file, unsigned depth) {
  if (depth == LINK_DEPTH_LIMIT)
    return;
  file->shared = add_linked_file(dump, file, dwarf_follow_alternate_link(file->dwarf), depth);
  bool has_debug_file = add_linked_file(dump, file, dwarf_follow_debug_link(file->dwarf), depth);
  struct dump_file *supplement = add_file(dump, dwarf_follow_supplement_link(file->dwarf));
  if (supplement) {
    announce(file, "supplementary debug", supplement->dwarf->path);
    write_char(standard_output(), '\n');
  }
  if (depth || has_debug_file)
    return;
  struct dump_file *debug_file = add_file(dump, dwarf_follow_build_id(file->dwarf));
  if (debug_file)
    follow_links(dump, debug_file, depth + 1);
}

static void describe_skeleton(struct writer *out, const struct dwarf_unit *skeleton) {
  const char *folder = dwarf_string(skeleton, skeleton->folder);
  write_text(out, "  Name:      ");
  write_file_text(out, dwarf_string(skeleton, skeleton->split_name));
  write_text(out, "\n  Directory: ");
  write_file_text(out, folder ? folder : "<not-found>");
  write_char(out, '\n');
  if (skeleton->encoding.version < 5) {
    uint8_t id[sizeof skeleton->signature];
    store_uint(id, skeleton->signature, sizeof id, skeleton->entries.big_endian);
    write_text(out, "  ID:       ");
    for (size_t i = 0; i < sizeof id; i++)
      WRITE_NUMBERS(out, " %02x", id[i]);
  }
  write_text(out, "\n\n");
}

static void add_split_file(struct dwarf_dump *dump, struct dump_file *from,
                           const struct dwarf_unit *skeleton) {
  struct dump_file *file = add_file(dump, dwarf_follow_skeleton(from->dwarf, skeleton));
  if (!file) {
    report_warning("%s: cannot find the split debug file %s", from->dwarf->path,
                   dwarf_string(skeleton, skeleton->split_name));
    return;
  }
  file->skeleton = *skeleton;
  VECTOR_PUSH(&from->split_files, file);
  announce(from, "separate debug object", file->dwarf->path);
  write_char(standard_output(), '\n');
}

/* Only a file that has .debug_addr can have skeletons, which spares most files the search. */
static void follow_skeletons(struct dwarf_dump *dump, struct dump_file *file) {
  if (!dwarf_find_section(file->dwarf, DWARF_ADDR, false))
    return;
  struct unit_list units = read_code_units(file, false);
  bool is_first = true;
  for (size_t i = units.count; i-- > 0;) {
    const struct dwarf_unit *unit = &units.items[i];
    if (!dwarf_string(unit, unit->split_name))
      continue;
    if (shows_links() && is_first)
      write_text(standard_output(), "The .debug_info section contains link(s) to dwo file(s):\n\n");
    if (shows_links())
      describe_skeleton(standard_output(), unit);
    if (dump_options.follows_links)
      add_split_file(dump, file, unit);
    is_first = false;
  }
  VECTOR_RELEASE(&units);
}

/* GNU's tools show the linked files from the last that they found to the first. */
static void reverse_linked_files(struct dump_files *files) {
  for (size_t low = 1, high = files->count - 1; low < high; low++, high--) {
    struct dump_file *file = files->items[low];
    files->items[low] = files->items[high];
    files->items[high] = file;
  }
}

struct dwarf_dump *dwarf_dump_open(struct span bytes, const char *path,
                                   struct dwarf_dump_style style) {
  struct dwarf_dump *dump = allocate_zeroed(1, sizeof *dump);
  dump->style = style;
  guard_terminal();
  struct dump_file *file = add_file(dump, dwarf_file_open(bytes, path));
  if (!file)
    return dump;
  follow_skeletons(dump, file);
  if (dump_options.follows_links)
    follow_links(dump, file, 0);
  reverse_linked_files(&dump->files);
  return dump;
}

void dwarf_dump_close(struct dwarf_dump *dump) {
  for (size_t i = 0; i < dump->files.count; i++) {
    dwarf_abbreviation_cache_release(&dump->files.items[i]->abbreviations);
    VECTOR_RELEASE(&dump->files.items[i]->split_files);
    dwarf_file_close(dump->files.items[i]->dwarf);
  }
  VECTOR_RELEASE(&dump->files);
  free(dump);
}

bool dwarf_dump_file_at(const struct dwarf_dump *dump, size_t file, struct span *bytes,
                        const char **path) {
  if (file >= dump->files.count)
    return false;
  *bytes = dump->files.items[file]->dwarf->object.bytes;
  *path = dump->files.items[file]->dwarf->path;
  return true;
}
