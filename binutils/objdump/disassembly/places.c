/* Every branch names a place, so the pieces here are inlined into their callers. */
#include "binutils/objdump/disassembly/places.h"

#include "support/bits.h"

static ALWAYS_INLINE void write_number(struct writer *out, const struct palette *palette,
                                       const struct object *object, uint64_t value, bool in_full) {
  begin_style(out, palette, STYLE_ADDRESS);
  if (in_full)
    write_word(out, object, value);
  else
    write_hex(out, value & low_bits(object->address_bits));
  end_style(out, palette, STYLE_ADDRESS);
}

static void write_file_offset(struct writer *out, const struct place *place) {
  write_text(out, " (File Offset: 0x");
  write_hex(out, place->section->file_offset + (place->address - place->section->address));
  write_char(out, ')');
}

static void write_place_name(struct writer *out, const struct palette *palette,
                             const struct object *object, const struct place *place) {
  const struct object_symbol *symbol = place->label.symbol;
  begin_style(out, palette, STYLE_SYMBOL);
  if (symbol)
    write_symbol_name(out, &options.names,
                      without_symbol_prefix(&options.names, object, string_of(symbol->name)));
  else
    write_name(out, &options.names, place->section->name);
  end_style(out, palette, STYLE_SYMBOL);
  struct object_version version =
      symbol ? version_in_reference(object, symbol) : (struct object_version){0};
  if (!version.name || !version.name[0])
    return;
  begin_style(out, palette, STYLE_SYMBOL);
  write_version_suffix(out, &options.names, symbol, version);
  end_style(out, palette, STYLE_SYMBOL);
}

static ALWAYS_INLINE void write_place(struct writer *out, const struct palette *palette,
                                      const struct object *object, const struct place *place,
                                      bool in_full) {
  if (!options.no_addresses) {
    write_number(out, palette, object, place->address, in_full);
    write_styled(out, palette, STYLE_TEXT, " ");
  }
  write_styled(out, palette, STYLE_TEXT, "<");
  if (LIKELY(place->label.text.data && !palette))
    write_string(out, place->label.text);
  else
    write_place_name(out, palette, object, place);
  uint64_t base = place->label.symbol ? place->label.address : place->section->address;
  if (place->address > base) {
    write_styled(out, palette, STYLE_ADDRESS, "+0x");
    write_number(out, palette, object, place->address - base, false);
  } else if (place->address < base) {
    write_styled(out, palette, STYLE_ADDRESS, "-0x");
    write_number(out, palette, object, base - place->address, false);
  }
  write_styled(out, palette, STYLE_TEXT, ">");
  if (options.file_offsets)
    write_file_offset(out, place);
}

void write_block_heading(struct writer *out, const struct object *object,
                         const struct place *place) {
  write_place(out, NULL, object, place, true);
  write_text(out, ":\n");
}

static ALWAYS_INLINE const struct object_relocation *
relocation_of_target(const struct code_section *code, const struct line *line) {
  struct object_relocations relocations = code->target_relocations;
  uint64_t offset = line->address - code->section->address;
  size_t at = relocations.count ? object_first_relocation_from(relocations, offset) : 0;
  return at < relocations.count && relocations.items[at].offset == offset ? &relocations.items[at]
                                                                          : NULL;
}

bool find_local_target(const struct code_section *code, const struct line *line, uint64_t *target) {
  const struct object_relocation *relocation = relocation_of_target(code, line);
  *target = line->decoded.target;
  if (!relocation)
    return true;
  if (!relocation->symbol || relocation->symbol->section != code->section)
    return false;
  *target = relocation->symbol->address + line->decoded.displacement + (uint64_t)relocation->addend;
  return true;
}

struct place place_of_reference(const struct disassembly *disassembly,
                                const struct code_section *code, const struct line *line) {
  struct place place = {.section = code->section, .address = line->decoded.target};
  const struct object_relocation *relocation = relocation_of_target(code, line);
  if (relocation) {
    const struct object_symbol *symbol = relocation->symbol;
    place.address = line->decoded.displacement + (symbol ? symbol->address : 0);
    if (symbol && symbol->section->flags & OBJECT_SECTION_UNDEFINED) {
      place.label = (struct label){.address = symbol->address, .symbol = symbol};
      return place;
    }
  }
  const struct label *label =
      label_for_target(&disassembly->labels, code->section, place.address, &place.label);
  if (label)
    place.label = *label;
  return place;
}

/* For --show-all-symbols: the other names of a place that has a label of its own. */
static void write_aliases(struct writer *out, const struct palette *palette,
                          const struct labels *labels, struct place place) {
  const struct object_symbol *shown = place.label.symbol;
  if (!shown || place.label.address != place.address || !object_symbol_has_section(shown))
    return;
  /* Before a link, sections overlap, and only a section's own labels name a place in it. */
  bool is_linked = !(labels->object->flags & OBJECT_HAS_RELOCATIONS);
  struct label_list list = is_linked ? labels->all : labels->by_section[shown->section->index];
  const char *separator = ",\n\t<";
  for (const struct label *alias = nearest_label(list, place.address);
       alias && alias < list.items + list.count && alias->address == place.address; alias++) {
    if (alias->symbol == shown)
      continue;
    place.label = *alias;
    write_text(out, separator);
    write_place_name(out, palette, labels->object, &place);
    write_char(out, '>');
    separator = ", <";
  }
}

void write_target(struct writer *out, const struct disassembly *disassembly,
                  const struct place *place, const struct palette *palette) {
  const struct object *object = disassembly->object;
  if (disassembly->labels.names_places) {
    write_place(out, palette, object, place, options.prefix_addresses);
    if (UNLIKELY(options.all_symbols))
      write_aliases(out, palette, &disassembly->labels, *place);
    return;
  }
  if (!options.no_addresses) {
    write_styled(out, palette, STYLE_ADDRESS, "0x");
    write_number(out, palette, object, place->address, options.prefix_addresses);
  }
  if (options.file_offsets)
    write_file_offset(out, place);
}

bool write_plain_target(struct writer *out, const struct disassembly *disassembly,
                        const struct code_section *code, const struct line *line) {
  uint64_t address = line->decoded.target;
  if (code->target_relocations.count || line->decoded.text_after_target || options.all_symbols ||
      options.file_offsets)
    return false;
  struct label slot;
  const struct label *label = label_for_target(&disassembly->labels, code->section, address, &slot);
  if (!label || !label->text.data || address < label->address)
    return false;
  uint64_t mask = low_bits(disassembly->object->address_bits);
  char *to = writer_reserve(out, label->text.length + 3 * FORMAT_NUMBER_ROOM);
  to = format_text(format_hex_column(to, address & mask, 0), " <");
  to = format_bytes(to, label->text.data, label->text.length);
  char *after_offset =
      format_hex_column(format_text(to, "+0x"), (address - label->address) & mask, 0);
  writer_commit(out, format_text(address > label->address ? after_offset : to, ">"));
  return true;
}

void write_own_address(struct writer *out, const struct disassembly *disassembly,
                       const struct stretch *stretch, uint64_t address) {
  struct place place = place_in(stretch, address);
  if (disassembly->labels.names_places)
    write_place(out, NULL, disassembly->object, &place, true);
  else
    write_target(out, disassembly, &place, NULL);
}
