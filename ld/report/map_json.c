/* The link map as JSON. docs/json.md has the schema. */
#include "ld/relocate/address.h"
#include "ld/report/map.h"
#include "ld/report/messages.h"
#include "support/json.h"

struct map {
  struct link *link;
  struct json json;
  struct map_index symbols;
};

static void write_file(struct json *json, const struct input *input) {
  json_text(json, "file", input->path);
  if (input->member)
    json_text(json, "member", input->member);
}

static void write_name(struct map *map, const struct symbol *symbol) {
  json_string(&map->json, "name", symbol_name(symbol));
  const char *shown = shown_name(map->link, symbol);
  if (!string_is(symbol_name(symbol), shown))
    json_text(&map->json, "demangled", shown);
}

static void write_inputs(struct map *map, const char *key, const struct input_list *inputs) {
  struct json *json = &map->json;
  json_begin_array(json, key);
  for (size_t i = 0; i < inputs->count; i++) {
    const struct input *input = inputs->items[i];
    if (input->kind == INPUT_INTERNAL)
      continue;
    json_begin_object(json, NULL);
    write_file(json, input);
    if (input->wanted_symbol) {
      json_begin_object(json, "reason");
      write_name(map, input->wanted_symbol);
      if (input->wanted_by)
        write_file(json, input->wanted_by);
      json_end_object(json);
    }
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_discarded(void *context, const char *name, uint64_t size,
                            const struct input *input) {
  struct json *json = context;
  json_begin_object(json, NULL);
  json_text(json, "name", name);
  json_number(json, "size", size);
  write_file(json, input);
  json_end_object(json);
}

static void write_regions(struct json *json, const struct region_list *regions) {
  json_begin_array(json, "regions");
  for (size_t i = 0; i < regions->count; i++) {
    const struct region *region = regions->items[i];
    json_begin_object(json, NULL);
    json_text(json, "name", region->name);
    json_hex(json, "address", region->origin);
    json_number(json, "size", region->length);
    json_number(json, "used", region->current - region->origin);
    json_text(json, "attributes", region->attributes);
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_symbol(struct map *map, const struct symbol *symbol) {
  json_begin_object(&map->json, NULL);
  write_name(map, symbol);
  json_hex(&map->json, "address", code_address(map->link, symbol));
  json_number(&map->json, "size", symbol->size);
  json_end_object(&map->json);
}

static void write_part(struct map *map, const struct input_section *section) {
  struct json *json = &map->json;
  json_begin_object(json, NULL);
  json_text(json, "name", section->name);
  json_hex(json, "address", section_address(section));
  json_number(json, "size", section->size);
  if (section->file->kind != INPUT_INTERNAL)
    write_file(json, section->file);
  json_begin_array(json, "symbols");
  struct symbol_list symbols = symbols_in(&map->symbols, section);
  for (size_t i = 0; i < symbols.count; i++)
    write_symbol(map, symbols.items[i]);
  json_end_array(json);
  json_end_object(json);
}

static void write_sections(struct map *map) {
  struct json *json = &map->json;
  json_begin_array(json, "sections");
  for (size_t i = 0; i < map->link->outputs.count; i++) {
    const struct output_section *output = map->link->outputs.items[i];
    json_begin_object(json, NULL);
    json_text(json, "name", output->name);
    json_hex(json, "address", output->address);
    json_hex(json, "load_address", output->load_address);
    json_number(json, "size", output->size);
    json_number(json, "alignment", output->alignment);
    if (output->region)
      json_text(json, "region", output->region->name);
    json_begin_array(json, "parts");
    for (size_t j = 0; j < output->members.count; j++)
      if (output->members.items[j]->size || output->members.items[j]->form != FORM_GENERATED)
        write_part(map, output->members.items[j]);
    json_end_array(json);
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_uses(struct map *map) {
  struct json *json = &map->json;
  struct use_list uses = list_uses(map->link);
  json_begin_array(json, "cross_references");
  for (size_t i = 0; i < uses.count; i++) {
    json_begin_object(json, NULL);
    write_name(map, uses.items[i].symbol);
    write_file(json, uses.items[i].input);
    json_boolean(json, "defines",
                 uses.items[i].symbol->state != SYMBOL_UNDEFINED &&
                     uses.items[i].symbol->file == uses.items[i].input);
    json_end_object(json);
  }
  json_end_array(json);
  VECTOR_RELEASE(&uses);
}

void write_json_map(struct link *link, struct writer *out) {
  struct map map = {link, {.out = out}, index_map_symbols(link)};
  struct json *json = &map.json;
  json_begin_object(json, NULL);
  json_text(json, "file", link->output_path);
  json_text(json, "format",
            link->raw_format ? raw_format_name(link->raw_format) : link->machine->format_name);
  json_hex(json, "entry", link->addresses.entry);
  write_inputs(&map, "objects", &link->objects);
  write_inputs(&map, "libraries", &link->libraries);
  json_begin_array(json, "discarded");
  for (size_t i = 0; link->settings->maps_discarded && i < link->objects.count; i++)
    visit_discarded(link->objects.items[i], write_discarded, json);
  json_end_array(json);
  write_regions(json, &link->script.regions);
  write_sections(&map);
  json_begin_array(json, "assigned");
  for (size_t i = 0; i < link->symbols.count; i++)
    if (link->symbols.items[i]->is_assigned)
      write_symbol(&map, link->symbols.items[i]);
  json_end_array(json);
  if (link->settings->cross_references)
    write_uses(&map);
  json_end_line(json);
}
