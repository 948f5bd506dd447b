/* A disassembly as JSON: an object for each block, which holds one for each line. */
#include "binutils/objdump/disassembly/places.h"
#include "binutils/objdump/disassembly/source.h"

static void json_place_fields(struct json *json, const struct object *object, struct place place) {
  const struct object_symbol *symbol = place.label.symbol;
  json_hex(json, "address", place.address);
  if (!symbol)
    return;
  json_symbol_name(json, "symbol", &options.names, string_of(symbol->name));
  if (!(symbol->flags & OBJECT_SYMBOL_SYNTHETIC))
    json_version_fields(json, object, symbol);
  json_signed(json, "symbol_offset", (int64_t)(place.address - place.label.address));
}

static void begin_block(struct json *json, const struct disassembly *disassembly,
                        const struct stretch *stretch) {
  const struct object_section *section = stretch->code->section;
  json_begin_object(json, NULL);
  json_text(json, "section", section->name);
  json_place_fields(json, disassembly->object,
                    place_in(stretch, section->address + stretch->start));
  json_number(json, "offset", section->file_offset + stretch->start);
  json_number(json, "size", stretch->block_stop - stretch->start);
  if (options.all_symbols) {
    struct label_list others = other_labels(disassembly, stretch);
    json_begin_array(json, "aliases");
    for (size_t i = 0; i < others.count; i++)
      json_symbol_name(json, NULL, &options.names, string_of(others.items[i].symbol->name));
    json_end_array(json);
  }
  json_begin_array(json, "instructions");
}

/* The text has the target as a bare number, and "target" says what lies there. */
static void json_instruction_fields(struct json *json, const struct disassembly *disassembly,
                                    const struct code_section *code, const struct line *line) {
  const struct decoded_instruction *decoded = &line->decoded;
  char text[2 * INSTRUCTION_TEXT_ROOM];
  char *end = disassembler_print(&disassembly->machine, decoded, text);
  if (decoded->has_target) {
    end = format_hex(format_text(end, "0x"), decoded->target);
    end = format_text(end, decoded->text_after_target ? decoded->text_after_target : "");
  }
  json_string(json, "text", string_between(text, end));
  if (!decoded->has_target)
    return;
  json_begin_object(json, "target");
  json_place_fields(json, disassembly->object, place_of_reference(disassembly, code, line));
  json_end_object(json);
}

static void json_relocations(struct json *json, const struct object *object,
                             const struct code_section *code, struct pending_relocations *pending,
                             uint64_t end) {
  const struct object_relocation *relocation = take_relocation(pending, code, end);
  if (!relocation)
    return;
  json_begin_array(json, "relocations");
  for (; relocation; relocation = take_relocation(pending, code, end)) {
    json_begin_object(json, NULL);
    json_relocation_fields(json, object, relocation,
                           code->section->address + relocation->offset - code->relocation_base);
    json_end_object(json);
  }
  json_end_array(json);
}

void json_stretch(struct json *json, const struct disassembly *disassembly,
                  const struct stretch *stretch, struct address_parts *parts) {
  const struct code_section *code = stretch->code;
  if (stretch->opens_block)
    begin_block(json, disassembly, stretch);
  struct pending_relocations pending = relocations_from(code, stretch->start);
  struct line_reader reader = start_reading(stretch, parts);
  struct line line;
  for (uint64_t offset = stretch->start; offset < stretch->stop; offset += line.bytes.size) {
    read_next_line(&reader, offset, &line);
    json_begin_object(json, NULL);
    json_hex(json, "address", line.address);
    if (line.kind == LINE_ZEROS)
      json_number(json, "zeros", line.bytes.size);
    else
      json_bytes(json, "bytes", line.bytes);
    if (line.kind == LINE_INSTRUCTION)
      json_instruction_fields(json, disassembly, code, &line);
    if (disassembly->source && line.kind != LINE_ZEROS)
      json_source(json, disassembly->source, code->section, offset);
    json_relocations(json, disassembly->object, code, &pending, offset + line.bytes.size);
    json_end_object(json);
  }
  if (stretch->stop == stretch->block_stop) {
    json_end_array(json);
    json_end_object(json);
  }
}
