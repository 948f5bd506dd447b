/* --hex-dump, --relocated-dump, --string-dump and --display-section. Sections are dumped in the
   order of the file, together with those of --debug-dump. */
#include "bfdlite/dwarf/relocate.h"
#include "bfdlite/elf/compression.h"
#include "binutils/dwarf_dump/dwarf_dump.h"
#include "binutils/readelf/text.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/name_map.h"
#include "support/sort.h"

enum { BYTES_PER_LINE = 16, BYTES_PER_GROUP = 4, LINE_ROOM = 128, ASCII_DELETE = 0x7f };

static bool is_printable(uint8_t byte) { return byte >= ' ' && byte < ASCII_DELETE; }

void write_hex_dump(struct writer *out, struct span bytes, uint64_t address) {
  for (size_t start = 0; start < bytes.size; start += BYTES_PER_LINE) {
    const uint8_t *line = bytes.data + start;
    size_t count = min_u64(BYTES_PER_LINE, bytes.size - start);
    char *to =
        format_hex_zeros(format_text(writer_reserve(out, LINE_ROOM), "  0x"), address + start, 8);
    for (size_t i = 0; i < BYTES_PER_LINE; i++) {
      if (i % BYTES_PER_GROUP == 0)
        *to++ = ' ';
      to = i < count ? format_hex_byte(to, line[i]) : format_text(to, "  ");
    }
    *to++ = ' ';
    for (size_t i = 0; i < count; i++)
      *to++ = (char)(is_printable(line[i]) ? line[i] : '.');
    *to++ = '\n';
    writer_commit(out, to);
  }
  write_char(out, '\n');
}

/* Finds the next string from *AT on. It starts with a printable byte, and ends before a NUL or
   after a newline. */
static bool next_string(struct span bytes, size_t *at, struct string *text) {
  while (*at < bytes.size && !is_printable(bytes.data[*at]))
    ++*at;
  size_t start = *at;
  *at += printable_length((struct string){(const char *)bytes.data + start, bytes.size - start});
  while (*at < bytes.size && bytes.data[*at] && bytes.data[*at - 1] != '\n')
    ++*at;
  *text = (struct string){(const char *)bytes.data + start, *at - start};
  return text->length > 0;
}

static void write_dumped_string(struct writer *out, struct string text) {
  size_t plain = printable_length(text);
  write_bytes(out, text.data, plain);
  for (size_t i = plain; i < text.length; i++) {
    uint8_t byte = (uint8_t)text.data[i];
    if (byte == '\n')
      write_text(out, "\\n");
    else if (byte < ' ' || byte == ASCII_DELETE)
      write_bytes(out, (uint8_t[]){'^', (uint8_t)(byte + '@')}, 2);
    else
      write_char(out, (char)byte);
  }
  write_char(out, '\n');
}

static void write_strings_text(struct writer *out, struct span bytes) {
  bool found = false;
  bool continues = false;
  struct string text;
  for (size_t at = 0; next_string(bytes, &at, &text); found = true) {
    if (continues) {
      write_spaces(out, 12);
    } else {
      write_text(out, "  [");
      write_padded(out, at - text.length, 16, 6, ' ');
      write_text(out, "]  ");
    }
    write_dumped_string(out, text);
    continues = at < bytes.size && bytes.data[at];
  }
  write_text(out, found ? "\n" : "  No strings found in this section.\n");
}

static void write_dump_json(const struct view *view, const struct elf_section *section,
                            enum dump_kind kind, struct span bytes) {
  struct json *json = view->json;
  json_begin_object(json, NULL);
  json_text(json, "section", section_name(view, section));
  json_hex(json, "address", section->address);
  if (kind == DUMP_STRINGS) {
    struct string text;
    json_begin_array(json, "strings");
    for (size_t at = 0; next_string(bytes, &at, &text);) {
      json_begin_object(json, NULL);
      json_number(json, "offset", at - text.length);
      json_string(json, "text", text);
      json_end_object(json);
    }
    json_end_array(json);
  } else {
    json_bytes(json, "bytes", bytes);
  }
  json_end_object(json);
}

static void index_relocation_tables(const struct view *view, struct view_cache *cache) {
  cache->relocation_tables = ARENA_ARRAY(view->arena, struct sort_key, view->elf.section_count);
  for (uint32_t table = 1; table < view->elf.section_count; table++) {
    if (!elf_type_holds_relocations(elf_section_type_at(&view->elf, table)))
      continue;
    struct elf_section section = elf_section_at(&view->elf, table);
    if (section.size)
      cache->relocation_tables[cache->relocation_table_count++] =
          (struct sort_key){section.info, table};
  }
  sort_keys(cache->relocation_tables, cache->relocation_table_count);
}

uint32_t relocation_table_of(const struct view *view, uint32_t target, size_t nth) {
  struct view_cache *cache = view->cache;
  if (!cache->relocation_tables)
    index_relocation_tables(view, cache);
  const struct sort_key *tables = cache->relocation_tables;
  size_t at = count_keys_below(tables, cache->relocation_table_count, target) + nth;
  return at < cache->relocation_table_count && tables[at].key == target ? (uint32_t)tables[at].item
                                                                        : 0;
}

bool apply_relocations(const struct view *view, uint32_t index, struct span *bytes,
                       struct error *error) {
  if (view->elf.header.type != ET_REL || !relocation_table_of(view, index, 0))
    return true;
  struct section_copy copy = {.bytes = arena_copy(view->arena, bytes->data, bytes->size),
                              .size = bytes->size};
  bytes->data = copy.bytes;
  for (uint32_t nth = 0, table; (table = relocation_table_of(view, index, nth)); nth++)
    if (!elf_relocate_copy(&view->elf, table, &copy, error))
      return false;
  return true;
}

static void write_dump_text(const struct view *view, uint32_t index, enum dump_kind kind,
                            struct span bytes) {
  struct elf_section section = elf_section_at(&view->elf, index);
  struct writer *out = view->out;
  write_text(out, kind == DUMP_STRINGS ? "\nString dump of section " : "\nHex dump of section ");
  write_quoted_section_name(view, &section);
  if (view->is_linked)
    write_format(out, " in linked file %s", view->name);
  write_text(out, ":\n");
  if (kind != DUMP_RELOCATED && relocation_table_of(view, index, 0))
    write_text(out, " NOTE: This section has relocations against it, but these have NOT been "
                    "applied to this dump.\n");
  if (kind == DUMP_STRINGS)
    write_strings_text(out, bytes);
  else
    write_hex_dump(out, bytes, section.address);
}

static bool read_contents(const struct view *view, uint32_t index, enum dump_kind kind,
                          struct span *bytes, struct error *error) {
  struct elf_section section = elf_section_at(&view->elf, index);
  if (options.decompress ? !elf_section_contents(&view->elf, &section, view->arena, bytes, error)
                         : !elf_section_bytes(&view->elf, &section, bytes, error))
    return false;
  return kind != DUMP_RELOCATED || apply_relocations(view, index, bytes, error);
}

static void dump_section(const struct view *view, uint32_t index, enum dump_kind kind) {
  struct elf_section section = elf_section_at(&view->elf, index);
  struct span bytes;
  struct error error;
  if (!read_contents(view, index, kind, &bytes, &error)) {
    complain(view, "%s", error.message);
  } else if (view->json) {
    write_dump_json(view, &section, kind, bytes);
  } else if (bytes.size && index) {
    write_dump_text(view, index, kind, bytes);
  } else {
    write_text(view->out, "Section ");
    write_quoted_section_name(view, &section);
    write_text(view->out, " has no data to dump.\n");
  }
}

static void dump_as_bytes(const struct view *view, uint32_t index) {
  dump_section(view, index, DUMP_HEX);
}

static void dump_as_strings(const struct view *view, uint32_t index) {
  dump_section(view, index, DUMP_STRINGS);
}

static const struct section_form {
  uint32_t type;
  void (*show)(const struct view *view, uint32_t index);
  const char *json_key; /* Of the list in which its own option would show it. */
} section_forms[] = {
    {SHT_PROGBITS, dump_as_bytes, NULL},
    {SHT_STRTAB, dump_as_strings, NULL},
    {SHT_SYMTAB, show_symbol_section, "symbol_tables"},
    {SHT_DYNSYM, show_symbol_section, "symbol_tables"},
    {SHT_REL, show_relocation_section, "relocation_tables"},
    {SHT_RELA, show_relocation_section, "relocation_tables"},
    {SHT_RELR, show_relocation_section, "relocation_tables"},
    {SHT_CREL, show_relocation_section, "relocation_tables"},
    {SHT_NOTE, show_note_section, "notes"},
};

static void show_in_form(const struct view *view, uint32_t index, const struct section_form *form) {
  if (!view->json || !form->json_key) {
    form->show(view, index);
    return;
  }
  struct elf_section section = elf_section_at(&view->elf, index);
  json_begin_object(view->json, NULL);
  json_text(view->json, "section", section_name(view, &section));
  json_begin_array(view->json, form->json_key);
  form->show(view, index);
  json_end_array(view->json);
  json_end_object(view->json);
}

static void show_by_type(const struct view *view, uint32_t index) {
  struct elf_section section = elf_section_at(&view->elf, index);
  for (size_t i = 0; i < COUNT_OF(section_forms); i++) {
    if (section_forms[i].type == section.type) {
      show_in_form(view, index, &section_forms[i]);
      return;
    }
  }
  if (section.type == SHT_NOBITS || section.type == SHT_NULL)
    report_note("%s: section '%s' has no contents", view->name, section_name(view, &section));
  else
    complain(view, "-j has no form for the type of section '%s'; -x shows its bytes",
             section_name(view, &section));
}

/* The sections that the options ask for, each with a bit for every kind of dump. */
struct requests {
  struct name_map by_name; /* Each number has the bits, and FOUND once a section has the name. */
  uint8_t *by_index;
};

enum { FOUND = 1 << DUMP_KIND_COUNT };

static void note_request(const struct view *view, struct requests *requests, const char *request,
                         uint8_t bit) {
  uint64_t index;
  if (!parse_number(request, 0, &index))
    name_map_insert(&requests->by_name, string_of(request))->number |= bit;
  else if (index < view->elf.section_count)
    requests->by_index[index] |= bit;
  else if (!view->is_linked)
    complain(view, "section %s was not dumped because it does not exist", request);
}

static void match_names(const struct view *view, struct requests *requests) {
  for (uint32_t index = 0; requests->by_name.count && index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    struct name_entry *entry =
        name_map_find(&requests->by_name, string_of(section_name(view, &section)));
    if (entry) {
      requests->by_index[index] |= (uint8_t)entry->number;
      entry->number |= FOUND;
    }
  }
  for (size_t i = 0; i < requests->by_name.capacity && !view->is_linked; i++) {
    const struct name_entry *entry = &requests->by_name.slots[i];
    if (entry->name && !(entry->number & FOUND))
      report_warning("%s: section '%s' was not dumped because it does not exist", view->name,
                     entry->name);
  }
}

/* For each section, a bit for every kind of dump that is asked of it. */
static const uint8_t *find_requests(const struct view *view) {
  struct requests requests = {.by_index = arena_allocate(view->arena, view->elf.section_count)};
  for (unsigned kind = 0; kind < DUMP_KIND_COUNT; kind++)
    for (size_t i = 0; i < options.dumps[kind].count; i++)
      note_request(view, &requests, options.dumps[kind].items[i], (uint8_t)(1U << kind));
  match_names(view, &requests);
  name_map_release(&requests.by_name);
  return requests.by_index;
}

void show_contents(const struct view *view, struct dwarf_dump *dwarf, size_t file) {
  if (!dumps_sections() && !dwarf)
    return;
  const uint8_t *wanted = find_requests(view);
  begin_list(view, "contents");
  for (uint32_t index = 0; index < view->elf.section_count; index++) {
    if (wanted[index] & 1U << DUMP_BY_TYPE)
      show_by_type(view, index);
    for (unsigned kind = DUMP_HEX; kind < DUMP_KIND_COUNT; kind++)
      if (wanted[index] & 1U << kind)
        dump_section(view, index, kind);
    if (dwarf)
      dwarf_dump_section(dwarf, file, index);
  }
  end_list(view);
}
