/* readelf: shows the parts of each ELF file that the options ask for, in a fixed order. */
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/inspect/sframe.h"
#include "binutils/inspect/walk.h"
#include "binutils/readelf/text.h"
#include "support/diagnostics.h"
#include "support/program.h"

/* Only 32-bit Arm has unwind tables of its own. The other machines use DWARF's, which -wf shows. */
static void show_unwind(const struct view *view) {
  struct label label;
  if (view->machine->show_unwind)
    view->machine->show_unwind(view);
  else if (view->json)
    return;
  else if (view->machine->has_no_unwind_tables)
    write_text(view->out, "No processor specific unwind information to decode\n");
  else
    write_format(
        view->out,
        "\nThe decoding of unwind sections for machine type %s is not currently supported.\n",
        machine_name(view->elf.header.machine, &label));
}

static void show_sframe(const struct view *view) {
  const char *name = options.sframe_section;
  if (!name)
    return;
  uint32_t index = elf_find_section(&view->elf, name);
  struct error error;
  if (!index)
    report_warning("%s: section '%s' was not dumped because it does not exist", view->name, name);
  else if (!write_sframe_section(view->out, &view->elf, index, name, &error))
    complain(view, "%s: %s", name, error.message);
}

struct part {
  const bool *wanted; /* Null if `show` tests the options itself. */
  void (*show)(const struct view *view);
};

/* The parts, in GNU readelf's order. The section dumps come after `tables`, but in a separate debug
   file before them. Each list ends with {0}. */
static const struct part headers[] = {
    {&options.header, show_header},
    {&options.sections, show_sections},
    {&options.checks, check_sections},
    {0},
};

static const struct part tables[] = {
    {&options.groups, show_groups},        {&options.segments, show_segments},
    {&options.dynamic, show_dynamic},      {&options.relocations, show_relocations},
    {&options.unwind, show_unwind},        {NULL, show_symbols},
    {&options.histogram, show_histograms}, {&options.lto_symbols, show_lto_symbols},
    {&options.versions, show_versions},    {0},
};

static const struct part last_parts[] = {
    {NULL, show_sframe},          {NULL, show_got},
    {&options.notes, show_notes}, {&options.attributes, show_attributes},
    {NULL, show_audit},           {0},
};

static void show_parts(const struct view *view, const struct part *parts) {
  for (; parts->show; parts++)
    if (!parts->wanted || *parts->wanted)
      parts->show(view);
}

/* Fails only for a bad ELF header. Other damage is reported, and the rest is still shown. */
static bool open_view(struct view *view, struct span bytes) {
  struct error error;
  if (!elf_read_header(&view->elf, bytes, &error)) {
    complain(view, "%s", error.message);
    return false;
  }
  if (!elf_locate_sections(&view->elf, &error))
    complain(view, "%s", error.message);
  if (!elf_locate_segments(&view->elf, &error))
    complain(view, "%s", error.message);
  if (!elf_open_dynamic(&view->elf, &view->dynamic, &error))
    complain(view, "%s", error.message);
  view->cache = ARENA_NEW(view->arena, struct view_cache);
  view->target = target_for_machine(view->elf.header.machine, view->elf.encoding);
  view->machine = machine_for(view->elf.header.machine);
  if (view->dynamic.count)
    view->versions = elf_read_versions(&view->elf, view->arena);
  return true;
}

static void show_linked_files(const struct view *view, struct dwarf_dump *dwarf) {
  struct view linked = {.is_linked = true, .arena = view->arena, .out = view->out};
  struct span bytes;
  for (size_t file = 1; dwarf_dump_file_at(dwarf, file, &bytes, &linked.name); file++) {
    struct view opened = linked;
    if (!options.process_links) {
      dwarf_dump_file(dwarf, file);
    } else if (open_view(&opened, bytes)) {
      show_parts(&opened, headers);
      show_contents(&opened, dwarf, file);
      show_parts(&opened, tables);
      show_parts(&opened, last_parts);
    }
  }
}

static bool opens_dwarf(void) { return dwarf_dump_requested() || options.process_links; }

static void show_object(const struct view *view, const char *path) {
  show_parts(view, headers);
  show_parts(view, tables);
  if (opens_dwarf()) {
    struct dwarf_dump_style style = {.wide = options.wide, .process_links = options.process_links};
    struct dwarf_dump *dwarf = dwarf_dump_open(view->elf.bytes, path, style);
    show_contents(view, dwarf, 0);
    show_linked_files(view, dwarf);
    dwarf_dump_close(dwarf);
  } else {
    show_contents(view, NULL, 0);
  }
  show_parts(view, last_parts);
}

static bool visit(void *context, const struct inspected_file *file, struct writer *out) {
  const struct string_list *paths = context;
  if (options.archive_index && !file->archive)
    report_warning("%s: not an archive, so it has no index to show", file->name);
  if (!shows_objects() && !options.requirements.count && file->archive)
    return true;

  struct json json = {.out = out};
  struct view view = {.name = file->name, .arena = file->arena, .out = out};
  if (file->archive)
    view.name = member_title(file->archive, file->member->offset, file->arena);
  bool only_checks = options.requirements.count && !shows_objects();
  if (!options.json && !only_checks && (file->archive || paths->count > 1)) {
    write_text(out, "\nFile: ");
    write_visible_name(out, view.name);
    write_char(out, '\n');
  }
  if (!open_view(&view, file->bytes))
    return false;

  if (options.json) {
    view.json = &json;
    begin_json_file(&json, file);
  }
  show_object(&view, file->path);
  if (options.json)
    json_end_line(&json);
  return true;
}

static void start_archive(void *context, const struct archive *archive, struct writer *out) {
  (void)context;
  if (options.archive_index)
    show_archive_index(archive, out);
}

int main(int argc, char **argv) {
  program_start("readelf", argv);
  struct string_list paths = parse_options(argc, argv);
  struct inspector inspector = {start_archive, visit, &paths, .one_at_a_time = opens_dwarf()};
  inspect_files(&inspector, paths);
  return program_finish();
}
