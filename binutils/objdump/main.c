/* objdump's walk over its files, and the order in which it shows their parts. */
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/inspect/debug_file.h"
#include "binutils/inspect/sframe.h"
#include "binutils/objdump/objdump.h"
#include "support/diagnostics.h"
#include "support/program.h"

enum { DEEPEST_ARCHIVE = 100 };

static _Thread_local unsigned archive_depth;

void report_problem(const struct view *view, const struct error *error) {
  report_error("%s: %s", view->file->name, error->message);
}

static void shift_sections(struct object *object) {
  for (uint32_t i = 0; i < object->section_count; i++) {
    struct object_section *section = &object->sections[i];
    if (section->flags & OBJECT_SECTION_DEBUGGING)
      continue;
    section->address += options.address_shift;
    if (object->flags & OBJECT_HAS_RELOCATIONS)
      section->load_address += options.address_shift;
  }
}

static bool open_object(const struct inspected_file *file, struct object *object) {
  struct error error;
  if (!object_open_as(object, file->bytes, options.target, file->arena, &error)) {
    report_error("%s: %s", file->name, error.message);
    return false;
  }
  /* Without -Z, -s shows the bytes that are stored, and then so does every other part. */
  if (!options.contents || options.decompress)
    object_unpack_sections(object);
  if (options.address_shift)
    shift_sections(object);
  return true;
}

static struct object_symbols read_table(const struct view *view, enum object_table table) {
  struct object_symbols symbols;
  struct error error;
  if (!object_read_symbols(view->object, table, &symbols, &error))
    report_problem(view, &error);
  return symbols;
}

static void read_symbols(struct view *view) {
  if (options.symbols || options.disassemble)
    view->symbols = read_table(view, OBJECT_SYMBOL_TABLE);
  if (options.dynamic_symbols || options.disassemble)
    view->dynamic_symbols = read_table(view, OBJECT_DYNAMIC_TABLE);
}

static void show_dynamic_symbols(const struct view *view) {
  bool is_dynamic = view->object->flags & OBJECT_DYNAMIC;
  if (!view->dynamic_symbols.items)
    report_error("%s: %s", view->file->name,
                 is_dynamic ? "no dynamic symbol table" : "not a dynamic object");
  show_symbols(view, OBJECT_DYNAMIC_TABLE);
}

static void show_headers(const struct view *view) {
  if (view->json) {
    begin_json_file(view->json, view->file);
    json_text(view->json, "format", view->object->format_name);
  } else {
    write_char(view->out, '\n');
    write_name(view->out, &options.names, view->file->name);
    write_text(view->out, ":     file format ");
    write_text(view->out, view->object->format_name);
    write_char(view->out, '\n');
  }
  if (options.archive_header)
    show_archive_header(view);
  if (options.file_header)
    show_file_header(view);
  if (options.private_headers && view->object->elf)
    show_elf_headers(view);
  if (options.private_headers && view->object->coff)
    show_coff_headers(view);
  if (!view->json)
    write_char(view->out, '\n');
  if (options.section_headers)
    show_section_headers(view);
}

static bool shows_dwarf(void) { return dwarf_dump_requested() || options.process_links; }

/* As in GNU objdump, only a request for debugging information looks beyond the file itself. */
static bool borrows_symbols(void) {
  return (options.symbols || options.disassemble) && (shows_dwarf() || options.source) &&
         dwarf_dump_follows_links();
}

static void show_sframe(const struct view *view) {
  const char *name = options.sframe_section;
  const struct elf_file *elf = view->object->elf;
  uint32_t index = elf ? elf_find_section(elf, name) : 0;
  struct error error;
  if (!index)
    write_format(view->out, "No %s section present\n\n", name);
  else if (!write_sframe_section(view->out, elf, index, name, &error))
    report_problem(view, &error);
}

/* DWARF is null unless the options ask for it. LINK is 0 for the object itself, and counts its
   separate debug files from 1. */
static void show_parts(struct view *view, struct dwarf_dump *dwarf, size_t link) {
  show_headers(view);
  read_symbols(view);
  struct dwarf_file *debug = !link && borrows_symbols() ? open_debug_file(view->file) : NULL;
  if (debug)
    view->symbols = with_borrowed_symbols(view->object, view->symbols, debug);
  if (options.symbols)
    show_symbols(view, OBJECT_SYMBOL_TABLE);
  if (options.dynamic_symbols)
    show_dynamic_symbols(view);
  if (dwarf)
    dwarf_dump_file(dwarf, link);
  if (options.sframe_section)
    show_sframe(view);
  if (options.stabs)
    show_stabs(view);
  if (options.relocations && !options.disassemble)
    show_relocations(view);
  if (options.dynamic_relocations && !options.disassemble)
    show_dynamic_relocations(view);
  if (options.contents)
    show_contents(view);
  if (options.disassemble)
    show_disassembly(view);
  if (view->json)
    json_end_line(view->json);
  dwarf_file_close(debug);
}

/* Separate debug files come before the object that links to them. */
static void show_linked_files(const struct view *view, struct dwarf_dump *dwarf) {
  struct inspected_file file = {.arena = view->file->arena};
  for (size_t link = 1; dwarf_dump_file_at(dwarf, link, &file.bytes, &file.path); link++) {
    file.name = file.path;
    struct object object;
    if (!options.process_links)
      dwarf_dump_file(dwarf, link);
    else if (open_object(&file, &object))
      show_parts(&(struct view){.file = &file, .object = &object, .out = view->out}, dwarf, link);
  }
}

static void write_archive_heading(struct writer *out, const char *kind, const char *name) {
  if (options.json)
    return;
  write_text(out, kind);
  write_name(out, &options.names, name);
  write_text(out, ":\n");
}

static void start_archive(void *context, const struct archive *archive, struct writer *out) {
  (void)context;
  write_archive_heading(out, "In archive ", archive->path);
}

static bool show_nested_archive(const struct inspector *inspector,
                                const struct inspected_file *file, struct writer *out) {
  if (archive_depth == DEEPEST_ARCHIVE) {
    report_error("%s: archives are nested more than %d deep", file->name, DEEPEST_ARCHIVE);
    return false;
  }
  write_archive_heading(out, "In nested archive ", file->name);
  archive_depth++;
  bool succeeded = inspect_nested_archive(inspector, file, out);
  archive_depth--;
  return succeeded;
}

static bool visit(void *context, const struct inspected_file *file, struct writer *out) {
  const struct inspector *inspector = context;
  if (!inspector->keeps_archives_whole && archive_has_magic(file->bytes))
    return show_nested_archive(inspector, file, out);
  struct object object;
  if (!open_object(file, &object))
    return false;
  struct json json = {.out = out};
  struct view view = {
      .file = file, .object = &object, .out = out, .json = options.json ? &json : NULL};
  if (!shows_dwarf()) {
    show_parts(&view, NULL, 0);
    return true;
  }
  struct dwarf_dump_style style = {
      .objdump = true, .wide = options.wide, .process_links = options.process_links};
  struct dwarf_dump *dwarf =
      dwarf_dump_open(file->bytes, file->archive ? file->name : file->path, style);
  show_linked_files(&view, dwarf);
  show_parts(&view, dwarf, 0);
  dwarf_dump_close(dwarf);
  return true;
}

int main(int argc, char **argv) {
  program_start("objdump", argv);
  struct string_list paths = parse_options(argc, argv);
  struct inspector inspector = {
      .start_archive = start_archive,
      .visit = visit,
      .context = &inspector,
      .one_at_a_time = shows_dwarf(),
      .keeps_archives_whole = options.target && same_text(options.target, "binary"),
  };
  inspect_files(&inspector, paths);
  report_missing_sections();
  report_missing_symbols();
  return program_finish();
}
