/* Annobin's notes, which Fedora's compilers leave in every file. The owner's name is "GA", a mark
   for the kind of value, the setting's number or name, and the value. */
#include "binutils/readelf/notes.h"
#include "support/bits.h"
#include "support/sort.h"

enum {
  NT_GNU_BUILD_ATTRIBUTE_OPEN = 0x100,
  NT_GNU_BUILD_ATTRIBUTE_FUNC = 0x101,
  NARROW_WIDTH = 20,
  WIDE_WIDTH = 28
};
enum { SETTING_STACK_PROTECTOR = 2, SETTING_PIC = 7 };

bool is_build_note(const struct elf_note *note) {
  return (note->type == NT_GNU_BUILD_ATTRIBUTE_OPEN || note->type == NT_GNU_BUILD_ATTRIBUTE_FUNC) &&
         note->owner.length > 3 && string_starts_with(note->owner, "GA");
}

static const char *number_name(uint8_t setting, uint64_t value) {
  static const char *const protections[] = {"off", "on", "all", "strong", "explicit"};
  static const char *const positions[] = {"static", "pic", "PIC", "pie", "PIE"};
  if (setting == SETTING_STACK_PROTECTOR && value < COUNT_OF(protections))
    return protections[value];
  return setting == SETTING_PIC && value < COUNT_OF(positions) ? positions[value] : NULL;
}

static void write_setting(struct writer *out, struct cursor *name) {
  static const char *const settings[] = {"<unknown>", "<version>",    "<stack prot>",
                                         "<relro>",   "<stack size>", "<tool>",
                                         "<ABI>",     "<PIC>",        "<short enum>"};
  if (*name->pos < COUNT_OF(settings)) {
    write_text(out, settings[cursor_u8(name)]);
    return;
  }
  struct span text = cursor_span(name, strnlen((const char *)name->pos, cursor_remaining(name)));
  cursor_u8(name);
  write_printable(out, (struct string){(const char *)text.data, text.size});
  write_char(out, ':');
}

void write_build_note_owner(const struct elf_note *note, struct writer *out) {
  size_t width = options.wide ? WIDE_WIDTH : NARROW_WIDTH;
  struct cursor name =
      cursor_at((struct span){(const uint8_t *)note->owner.data, note->owner.length}, 3, false);
  char kind = note->owner.data[2];
  uint8_t setting = *name.pos;
  struct writer text = {0};
  write_printable(&text, (struct string){note->owner.data, 3});
  write_setting(&text, &name);
  size_t used = writer_text(&text).length;
  int room = used < width ? (int)(width - used) : 0;
  write_string(out, writer_text(&text));
  writer_clear(&text);

  if (kind == '*') {
    uint64_t value = cursor_uint(&name, (unsigned)min_u64(cursor_remaining(&name), 8));
    const char *word = number_name(setting, value);
    if (word)
      write_clipped(out, word, -room);
    else if (options.wide)
      write_format(out, "0x%-*" PRIx64, room - 2, value);
    else
      write_format(out, "0x%.*" PRIx64, room, value);
  } else {
    write_bytes(&text, name.pos, cursor_remaining(&name));
    write_clipped(out,
                  kind == '$'   ? writer_c_string(&text)
                  : kind == '+' ? "true"
                                : "false",
                  -room);
  }
  writer_release(&text);
}

/* For each of the two types of note, the symbols that can name its regions. */
struct region_names {
  struct elf_symbol_table symbols;
  const struct sort_key *by_address[2];
  size_t counts[2];
};

static bool names_a_region(const struct view *view, const struct elf_symbol *symbol,
                           const char *name) {
  return name && *name && symbol->section_field != SHN_UNDEF &&
         !(view->target->is_special_symbol && view->target->is_special_symbol(name));
}

/* The region of a FUNC note is named after a function, and that of an OPEN note after any other
   symbol. */
static const struct region_names *sort_symbols(const struct view *view) {
  struct region_names *names = ARENA_NEW(view->arena, struct region_names);
  struct elf_symbol_table *symbols = &names->symbols;
  elf_open_symbols(&view->elf, elf_find_section_of_type(&view->elf, SHT_SYMTAB), symbols, NULL);
  for (size_t kind = 0; kind < COUNT_OF(names->by_address); kind++) {
    struct sort_key *keys = ARENA_ARRAY(view->arena, struct sort_key, symbols->count);
    for (uint32_t i = 1; i < symbols->count; i++) {
      struct elf_symbol symbol = elf_symbol_at(symbols, i);
      if ((symbol.type == STT_FUNC) ==
              (NT_GNU_BUILD_ATTRIBUTE_OPEN + kind == NT_GNU_BUILD_ATTRIBUTE_FUNC) &&
          names_a_region(view, &symbol, elf_symbol_name(symbols, &symbol)))
        keys[names->counts[kind]++] = (struct sort_key){symbol.value, i};
    }
    sort_keys(keys, names->counts[kind]);
    names->by_address[kind] = keys;
  }
  return names;
}

static const char *region_name(const struct view *view, size_t kind, uint64_t start) {
  if (!view->cache->region_names)
    view->cache->region_names = sort_symbols(view);
  const struct region_names *names = view->cache->region_names;
  const struct sort_key *keys = names->by_address[kind];
  size_t at = count_keys_below(keys, names->counts[kind], start);
  if (at == names->counts[kind] || keys[at].key != start)
    return NULL;
  struct elf_symbol symbol = elf_symbol_at(&names->symbols, (uint32_t)keys[at].item);
  return elf_symbol_name(&names->symbols, &symbol);
}

void describe_build_note(const struct view *view, const struct elf_note *note,
                         struct build_note_regions *regions, struct writer *out) {
  size_t which = note->type - NT_GNU_BUILD_ATTRIBUTE_OPEN;
  const char *name = NULL;
  if (note->description.size) {
    struct cursor cursor = cursor_over(note->description, view->elf.encoding.big_endian);
    unsigned size = note->description.size > 8 ? 8 : 4;
    regions->start[which] = cursor_uint(&cursor, size);
    regions->end[which] = cursor_uint(&cursor, size);
    name = region_name(view, which, regions->start[which]);
  }
  write_format(out, "    Applies to region from %#" PRIx64, regions->start[which]);
  if (regions->end[which] > (note->description.size ? 0 : regions->start[which]))
    write_format(out, " to %#" PRIx64, regions->end[which]);
  if (name) {
    write_text(out, " (");
    write_printable(out, string_of(name));
    write_char(out, ')');
  }
  write_char(out, '\n');
}
