/* objdump -r and -R, when there is no disassembly to put the relocations in. */
#include "bfdlite/dwarf/source_map.h"
#include "binutils/objdump/objdump.h"

enum { TYPE_WIDTH = 16 };

struct relocation_list {
  const struct object *object;
  const struct object_section *section; /* Null for the dynamic relocations. */
  struct object_relocations relocations;
  struct source_map *lines; /* Null without -l. */
};

void write_relocation_symbol(struct writer *out, const struct object *object,
                             const struct object_relocation *relocation) {
  const struct object_symbol *symbol = relocation->symbol;
  if (!symbol || !symbol->name[0]) {
    write_name(out, &options.names, symbol ? symbol->section->name : object_absolute_section.name);
    return;
  }
  struct string name = without_symbol_prefix(&options.names, object, string_of(symbol->name));
  write_recurring_symbol_name(out, &options.names, name, recurring_name_hash(&options.names, name));
  write_version_suffix(out, &options.names, symbol, version_in_reference(object, symbol));
}

void json_relocation_fields(struct json *json, const struct object *object,
                            const struct object_relocation *relocation, uint64_t address) {
  json_hex(json, "address", address);
  json_text(json, "type", relocation->type_name);
  json_number(json, "type_number", relocation->type);
  if (relocation->symbol) {
    json_symbol_name(json, "symbol", &options.names, string_of(relocation->symbol->name));
    json_version_fields(json, object, relocation->symbol);
  }
  json_signed(json, "addend", relocation->addend);
}

static void write_relocation(struct writer *out, const struct object *object,
                             const struct object_relocation *relocation) {
  write_word(out, object, relocation->offset);
  write_char(out, ' ');
  write_left(out, relocation->type_name ? relocation->type_name : "UNKNOWN", TYPE_WIDTH);
  write_text(out, "  ");
  write_relocation_symbol(out, object, relocation);
  uint64_t addend = (uint64_t)relocation->addend;
  if (addend) {
    write_text(out, relocation->addend < 0 ? "-0x" : "+0x");
    write_word(out, object, relocation->addend < 0 ? 0 - addend : addend);
  }
  write_char(out, '\n');
}

static struct source_position position_of(const struct relocation_list *list,
                                          const struct object_relocation *relocation) {
  struct source_position position = {0};
  if (list->lines)
    source_map_find(list->lines, list->section->native_index, relocation->offset, &position);
  return position;
}

static void write_relocations(const void *context, size_t first, size_t end, struct writer *out,
                              struct json *json) {
  const struct relocation_list *list = context;
  for (size_t i = first; i < end; i++) {
    const struct object_relocation *relocation = &list->relocations.items[i];
    if (!json) {
      write_relocation(out, list->object, relocation);
      continue;
    }
    json_begin_object(json, NULL);
    json_relocation_fields(json, list->object, relocation, relocation->offset);
    struct source_position position = position_of(list, relocation);
    json_source_fields(json, &options.names, &position);
    json_end_object(json);
  }
}

/* SHOWN is what the lines so far have said, and only what differs from it is written. */
static void write_position(struct writer *out, const struct source_position *position,
                           struct source_position *shown) {
  if (position->function && !(shown->function && same_text(shown->function, position->function))) {
    write_name(out, &options.names, position->function);
    write_text(out, "():\n");
    shown->function = position->function;
  }
  bool is_new_file = position->file && shown->file && !same_text(position->file, shown->file);
  if (!position->line || (position->line == shown->line && !is_new_file &&
                          position->discriminator == shown->discriminator))
    return;
  /* Here GNU objdump shows a discriminator only when it is zero. */
  write_source_line(out, position, !position->discriminator);
  shown->file = position->file;
  shown->line = position->line;
  shown->discriminator = position->discriminator;
}

static void write_with_lines(struct writer *out, const struct relocation_list *list) {
  struct source_position shown = {0};
  for (size_t i = 0; i < list->relocations.count; i++) {
    struct source_position position = position_of(list, &list->relocations.items[i]);
    write_position(out, &position, &shown);
    write_relocation(out, list->object, &list->relocations.items[i]);
  }
}

static void keep_chosen_addresses(struct object_relocations *relocations) {
  size_t kept = 0;
  for (size_t i = 0; i < relocations->count; i++) {
    uint64_t offset = relocations->items[i].offset;
    if (offset >= options.start && (!options.has_stop || offset < options.stop))
      relocations->items[kept++] = relocations->items[i];
  }
  relocations->count = kept;
}

static void show_list(const struct view *view, struct relocation_list *list) {
  bool is_empty = !list->relocations.count;
  if (options.has_start || options.has_stop)
    keep_chosen_addresses(&list->relocations);
  if (view->json) {
    json_begin_array(view->json, list->section ? "relocations" : "dynamic_relocations");
    write_list(view, list, list->relocations.count, write_relocations);
    json_end_array(view->json);
    return;
  }
  if (is_empty) {
    write_text(view->out, " (none)\n\n");
    return;
  }
  write_char(view->out, '\n');
  write_left(view->out, "OFFSET", view->object->address_bits / 4);
  write_text(view->out, " TYPE              VALUE\n");
  if (list->lines)
    write_with_lines(view->out, list);
  else
    write_list(view, list, list->relocations.count, write_relocations);
  write_text(view->out, "\n\n");
}

static void show_section(const struct view *view, struct relocation_list *list) {
  struct error error;
  if (!object_read_relocations(view->object, list->section, &list->relocations, &error)) {
    report_problem(view, &error);
  } else if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "applies_to", list->section->name);
    show_list(view, list);
    json_end_object(view->json);
  } else {
    write_text(view->out, "RELOCATION RECORDS FOR [");
    write_name(view->out, &options.names, list->section->name);
    write_text(view->out, "]:");
    show_list(view, list);
  }
}

static void mention_packed_relocations(const struct view *view) {
  const struct object *object = view->object;
  if (!object->elf || object->flags & OBJECT_HAS_RELOCATIONS ||
      !elf_find_section_of_type(object->elf, SHT_RELR))
    return;
  write_name(view->out, &options.names, view->file->name);
  write_text(view->out, ": This file does not contain any ordinary relocations.\n");
  write_name(view->out, &options.names, view->file->name);
  write_text(view->out, ": It does however contain RELR relocations.  These can be displayed by "
                        "the readelf program\n");
}

void show_relocations(const struct view *view) {
  const struct object *object = view->object;
  struct relocation_list list = {.object = object};
  if (options.line_numbers)
    list.lines = source_map_open(object->bytes, view->file->path);
  if (view->json)
    json_begin_array(view->json, "relocation_tables");
  for (uint32_t i = 0; i < object->section_count; i++) {
    list.section = &object->sections[i];
    if (section_is_chosen(list.section) && list.section->flags & OBJECT_SECTION_RELOCATED)
      show_section(view, &list);
  }
  if (view->json)
    json_end_array(view->json);
  else
    mention_packed_relocations(view);
  if (list.lines)
    source_map_close(list.lines);
}

struct object_relocations read_dynamic_relocations(const struct view *view) {
  struct object_relocations relocations;
  struct error error;
  if (object_read_dynamic_relocations(view->object, OBJECT_ALL_RELOCATIONS, &relocations, &error))
    return relocations;
  report_problem(view, &error);
  return (struct object_relocations){0};
}

void show_dynamic_relocations(const struct view *view) {
  struct relocation_list list = {view->object, .relocations = read_dynamic_relocations(view)};
  if (!view->json)
    write_text(view->out, "DYNAMIC RELOCATION RECORDS");
  show_list(view, &list);
}
