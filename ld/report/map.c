/* The link map in GNU ld's layout, which tools parse by its headings and its columns. */
#include "ld/report/map.h"

#include "bfdlite/demangle/demangle.h"
#include "ld/layout/layout.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/script/print.h"

#include <ctype.h>

enum {
  NAME_WIDTH = 16,
  SIZE_COLUMNS = 10,
  MEMBER_WIDTH = 30,
  COMMON_WIDTH = 20,
  SYMBOL_WIDTH = 50
};

enum { SECTIONS_PER_TASK = 256, OBJECTS_PER_TASK = 16, USES_PER_TASK = 1024 };

struct map {
  struct link *link;
  struct writer *out;
  struct map_index symbols;
  const struct output_section *output; /* The one whose statements are being shown. */
  uint64_t end;                        /* Of what has been shown of it. */
  const struct fill *fill;             /* For its gaps, or null. */
  const struct input_rule *rule;       /* The one whose sections are being shown. */
  struct writer name;                  /* Room to demangle in. */
  bool has_heading;
};

/* What follows goes on the next line, if TEXT leaves it no room. */
static void write_column(struct writer *out, const char *text, size_t width) {
  size_t length = strlen(text);
  write_printable(out, (struct string){text, length});
  if (length + 1 >= width)
    write_char(out, '\n');
  write_spaces(out, length + 1 >= width ? width : width - length);
}

static void write_line(struct writer *out, const char *text) {
  write_printable(out, string_of(text));
  write_char(out, '\n');
}

static void write_address(const struct map *map, uint64_t address) {
  write_text(map->out, "0x");
  write_hex_zeros(map->out, map->link->encoding.is_64 ? address : (uint32_t)address,
                  2 * map->link->word_size);
}

/* In a column that is as wide for 32 bits as for 64. */
static void write_wide_address(const struct map *map, uint64_t address) {
  write_address(map, address);
  write_spaces(map->out, 16 - 2 * map->link->word_size);
}

static void write_extent(const struct map *map, uint64_t address, uint64_t size) {
  write_address(map, address);
  size_t width = strlen("0x") + hex_digit_count(size);
  write_spaces(map->out, 1 + (width < SIZE_COLUMNS ? SIZE_COLUMNS - width : 0));
  write_text(map->out, "0x");
  write_hex(map->out, size);
}

static void write_heading_once(struct map *map, const char *heading) {
  if (!map->has_heading)
    write_text(map->out, heading);
  map->has_heading = true;
}

static void write_reasons(struct map *map, const struct input_list *inputs, const char *heading) {
  map->has_heading = false;
  for (size_t i = 0; i < inputs->count; i++) {
    const struct input *input = inputs->items[i];
    if (!input->wanted_symbol && !input->member)
      continue;
    write_heading_once(map, heading);
    write_column(map->out, input->library ? input->library->soname : input_name(map->link, input),
                 MEMBER_WIDTH);
    if (input->wanted_by)
      write_format(map->out, "%s ", input_name(map->link, input->wanted_by));
    write_format(map->out, "(%s)\n",
                 input->wanted_symbol ? shown_name(map->link, input->wanted_symbol)
                                      : "--whole-archive");
  }
}

static void write_commons(struct map *map) {
  map->has_heading = false;
  for (size_t i = 0; i < map->link->commons.count; i++) {
    const struct symbol *symbol = map->link->commons.items[i];
    if (!symbol->section || symbol->section->index < symbol->file->elf.section_count)
      continue;
    write_heading_once(map, "\nAllocating common symbols\n"
                            "Common symbol       size              file\n\n");
    write_column(map->out, shown_name(map->link, symbol), COMMON_WIDTH);
    write_text(map->out, "0x");
    write_hex(map->out, symbol->size);
    write_spaces(map->out, 16 - hex_digit_count(symbol->size));
    write_line(map->out, input_name(map->link, symbol->file));
  }
}

static void write_remappings(const struct map *map) {
  const struct remapping_list *list = &map->link->settings->remappings;
  for (size_t i = 0; i < list->count; i++)
    write_format(map->out, "%s  Pattern: %s\tMaps To: %s\n", i ? "" : "\nInput File Remapping\n\n",
                 list->items[i].pattern, list->items[i].path);
}

static void start_input_line(const struct map *map, const char *name, uint64_t address,
                             uint64_t size) {
  write_char(map->out, ' ');
  write_column(map->out, name, NAME_WIDTH - 1);
  if (strlen(name) + 2 >= NAME_WIDTH)
    write_char(map->out, ' ');
  write_extent(map, address, size);
  write_char(map->out, ' ');
}

static void end_input_line(struct writer *out, const struct input *input) {
  write_printable(out, string_of(input->path));
  if (input->member) {
    write_char(out, '(');
    write_printable(out, string_of(input->member));
    write_char(out, ')');
  }
  write_char(out, '\n');
}

static void write_discarded_section(void *context, const char *name, uint64_t size,
                                    const struct input *input) {
  const struct map *map = context;
  start_input_line(map, name, 0, size);
  end_input_line(map->out, input);
}

static void write_discarded_of_objects(void *context, size_t task, struct writer *out) {
  struct map map = *(const struct map *)context;
  map.out = out;
  const struct input_list *objects = &map.link->objects;
  size_t end = min_u64((task + 1) * OBJECTS_PER_TASK, objects->count);
  for (size_t i = task * OBJECTS_PER_TASK; i < end; i++)
    visit_discarded(objects->items[i], write_discarded_section, &map);
}

static void note_discarded(void *context, const char *name, uint64_t size,
                           const struct input *input) {
  (void)name, (void)size, (void)input;
  *(bool *)context = true;
}

static void write_discarded(struct map *map) {
  const struct input_list *objects = &map->link->objects;
  bool has_any = false;
  for (size_t i = 0; i < objects->count && !has_any; i++)
    visit_discarded(objects->items[i], note_discarded, &has_any);
  write_text(map->out, has_any ? "\nDiscarded input sections\n\n"
                               : "\nThere are no discarded input sections\n");
  parallel_write(map->out, (objects->count + OBJECTS_PER_TASK - 1) / OBJECTS_PER_TASK,
                 write_discarded_of_objects, map);
}

/* GNU ld shows the letters in an order of its own. */
static void write_attributes(struct writer *out, const char *attributes) {
  struct string parts[2] = {{attributes, strcspn(attributes, "!")}};
  parts[1] = string_of(attributes + parts[0].length);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    write_text(out, !parts[i].length ? "" : i ? " !" : " ");
    for (const char *letter = "axrwl"; *letter; letter++)
      if (memchr(parts[i].data, *letter, parts[i].length) ||
          memchr(parts[i].data, toupper(*letter), parts[i].length))
        write_char(out, *letter);
  }
}

static void write_region(const struct map *map, const struct region *region) {
  write_format(map->out, "%-16s ", region->name);
  write_wide_address(map, region->origin);
  write_char(map->out, ' ');
  if (*region->attributes)
    write_wide_address(map, region->length);
  else
    write_address(map, region->length);
  write_attributes(map->out, region->attributes);
  write_char(map->out, '\n');
}

static void write_regions(const struct map *map) {
  write_text(map->out, "\nMemory Configuration\n\n"
                       "Name             Origin             Length             Attributes\n");
  for (size_t i = 0; i < map->link->script.regions.count; i++)
    write_region(map, map->link->script.regions.items[i]);
  write_region(map, &(struct region){.name = "*default*", .attributes = "", .length = UINT64_MAX});
}

static void write_gap(struct map *map, uint64_t next) {
  if (next > map->end) {
    start_input_line(map, "*fill*", map->end, next - map->end);
    if (map->fill)
      print_fill(map->out, map->fill);
    write_char(map->out, '\n');
  }
  map->end = next;
}

static void write_assignment(struct map *map, const struct assignment *assignment) {
  write_spaces(map->out, NAME_WIDTH);
  if (assignment->name && !assignment->symbol)
    write_format(map->out, "%-18s", "[!provide]");
  else
    write_wide_address(map, assignment->result);
  write_spaces(map->out, NAME_WIDTH);
  print_assignment(map->out, assignment);
  write_char(map->out, '\n');
  if (!assignment->name && map->output && map->output->is_present)
    write_gap(map, assignment->result);
}

static void write_assertion(struct map *map, const struct expression *assertion) {
  write_spaces(map->out, NAME_WIDTH);
  write_wide_address(map, assertion->number);
  write_spaces(map->out, NAME_WIDTH);
  print_expression(map->out, assertion);
  write_char(map->out, '\n');
}

/* A string is shown byte by byte. */
static void write_data(struct map *map, const struct statement *statement) {
  const struct input_section *section = statement->data.section;
  size_t unit = statement->data.value ? section->size : 1;
  write_gap(map, section_address(section));
  for (size_t at = 0; at < section->size; at += unit, map->end += unit) {
    write_spaces(map->out, NAME_WIDTH);
    write_extent(map, map->end, unit);
    write_char(map->out, ' ');
    print_data(map->out, (struct span){section->data + at, unit}, map->link->encoding.big_endian,
               statement->data.value);
    write_char(map->out, '\n');
  }
}

static void write_fill(struct map *map, const struct fill *fill) {
  write_text(map->out, " FILL mask 0x");
  print_fill(map->out, map->fill = fill);
  write_char(map->out, '\n');
}

static bool is_shown(const struct map *map, const struct input_section *section) {
  return section->size || (section->form != FORM_GENERATED && map->output->is_present);
}

static void write_input(struct map *map, const struct input_section *section) {
  if (!is_shown(map, section))
    return;
  write_gap(map, section_address(section));
  start_input_line(map, section->name, map->end, section->size);
  end_input_line(map->out, section->file);
  map->end += section->size;
  if (section->form != FORM_GENERATED && section->size != section->input_size)
    write_format(map->out, "%*s%#10zx (size before relaxing)\n",
                 NAME_WIDTH + 3 + 2 * (int)map->link->word_size, "", (size_t)section->input_size);
  struct symbol_list symbols = symbols_in(&map->symbols, section);
  for (size_t i = 0; i < symbols.count; i++) {
    write_spaces(map->out, NAME_WIDTH);
    write_address(map, code_address(map->link, symbols.items[i]));
    write_text(map->out, symbols.items[i]->name_length ? "                " : "        (local) ");
    writer_clear(&map->name);
    write_demangled(&map->name, symbol_name(symbols.items[i]),
                    &(struct demangle_options){.style = map->link->settings->demangling});
    write_printable(map->out, writer_text(&map->name));
    write_char(map->out, '\n');
  }
}

/* Where the map stands once the first COUNT sections of its rule have been shown. */
static uint64_t end_after(const struct map *map, size_t count) {
  while (count--) {
    const struct input_section *section = map->rule->sections.items[count];
    if (is_shown(map, section))
      return section_address(section) + section->size;
  }
  return map->end;
}

static void write_inputs(void *context, size_t task, struct writer *out) {
  struct map map = *(const struct map *)context;
  const struct section_list *sections = &map.rule->sections;
  size_t first = task * SECTIONS_PER_TASK;
  map.out = out;
  map.end = end_after(&map, first);
  for (size_t i = first; i < min_u64(first + SECTIONS_PER_TASK, sections->count); i++)
    write_input(&map, sections->items[i]);
  writer_release(&map.name);
}

static void write_rule(struct map *map, const struct input_rule *rule) {
  if (rule->files.text) {
    write_char(map->out, ' ');
    print_rule(map->out, rule);
    write_char(map->out, '\n');
  }
  map->rule = rule;
  parallel_write(map->out, (rule->sections.count + SECTIONS_PER_TASK - 1) / SECTIONS_PER_TASK,
                 write_inputs, map);
  map->end = end_after(map, rule->sections.count);
}

static void write_output_line(struct map *map, const struct output_section *output) {
  write_char(map->out, '\n');
  map->end = output->address;
  map->fill = output->description.fill;
  if (!output->is_present && !output->defines_symbols) {
    write_line(map->out, output->name);
    return;
  }
  write_column(map->out, output->name, NAME_WIDTH);
  write_extent(map, output->address, output->size);
  if (output->load_address != output->address) {
    write_text(map->out, " load address ");
    write_address(map, output->load_address);
  }
  write_char(map->out, '\n');
}

static bool is_listed(const struct output_section *output) {
  return !output->is_disabled && (output->is_present || !output->is_orphan);
}

static void write_statements(struct map *map, const struct statement_list *list) {
  for (const struct statement *at = list->first; at; at = at->next) {
    if (at->kind == STATEMENT_ASSIGNMENT) {
      write_assignment(map, &at->assignment);
    } else if (at->kind == STATEMENT_ASSERTION) {
      write_assertion(map, at->assertion);
    } else if (at->kind == STATEMENT_RULE) {
      write_rule(map, at->rule);
    } else if (at->kind == STATEMENT_DATA) {
      write_data(map, at);
    } else if (at->kind == STATEMENT_FILL) {
      write_fill(map, at->fill);
    } else if (at->kind == STATEMENT_OUTPUT && is_listed(at->output)) {
      write_output_line(map, map->output = at->output);
      write_statements(map, &at->output->body);
      map->output = NULL;
    }
  }
}

struct cross_references {
  struct link *link;
  struct use_list uses;
};

static void write_uses(void *context, size_t task, struct writer *out) {
  const struct cross_references *table = context;
  const struct demangle_options style = {.style = table->link->settings->demangling};
  struct writer name = {0};
  size_t end = min_u64((task + 1) * USES_PER_TASK, table->uses.count);
  for (size_t i = task * USES_PER_TASK; i < end; i++) {
    const struct symbol_use *use = &table->uses.items[i];
    writer_clear(&name);
    if (!i || use[-1].symbol != use->symbol)
      write_demangled(&name, symbol_name(use->symbol), &style);
    struct string shown = writer_text(&name);
    write_printable(out, shown);
    write_spaces(out, shown.length < SYMBOL_WIDTH ? SYMBOL_WIDTH - shown.length : 1);
    end_input_line(out, use->input);
  }
  writer_release(&name);
}

void write_cross_references(struct link *link, struct writer *out) {
  write_format(out, "\nCross Reference Table\n\n%-*sFile\n", SYMBOL_WIDTH, "Symbol");
  struct cross_references table = {link, list_uses(link)};
  parallel_write(out, (table.uses.count + USES_PER_TASK - 1) / USES_PER_TASK, write_uses, &table);
  VECTOR_RELEASE(&table.uses);
}

void write_map(struct link *link, struct writer *out) {
  struct map map = {.link = link, .out = out, .symbols = index_map_symbols(link)};
  write_reasons(&map, &link->objects,
                "Archive member included to satisfy reference by file (symbol)\n\n");
  write_reasons(&map, &link->libraries,
                "\nAs-needed library included to satisfy reference by file (symbol)\n\n");
  write_text(out, "\nMerging object attributes\n\n");
  write_commons(&map);
  write_remappings(&map);
  if (link->settings->maps_discarded)
    write_discarded(&map);
  write_regions(&map);
  write_text(out, "\nLinker script and memory map\n\n");
  for (size_t i = 0; i < link->opened_files.count; i++)
    write_format(out, "LOAD %s\n", link->opened_files.items[i]);
  write_statements(&map, &link->script.statements);
  write_format(out, "OUTPUT(%s %s)\n", link->output_path,
               link->raw_format ? raw_format_name(link->raw_format) : link->machine->format_name);
  if (link->settings->cross_references)
    write_cross_references(link, out);
}
