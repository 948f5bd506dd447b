/* objdump -G: the entries of stabs, the debugging format that came before DWARF. */
#include "binutils/objdump/objdump.h"
#include "support/cursor.h"
#include "support/diagnostics.h"

enum { STAB_UNIT_HEADER = 0, COLUMN_WIDTH = 6 };

static const struct named_value stab_types[] = {
    {STAB_UNIT_HEADER, "HdrSym"},
    {0x20, "GSYM"},
    {0x22, "FNAME"},
    {0x24, "FUN"},
    {0x26, "STSYM"},
    {0x28, "LCSYM"},
    {0x2a, "MAIN"},
    {0x2c, "ROSYM"},
    {0x2e, "BNSYM"},
    {0x30, "PC"},
    {0x32, "NSYMS"},
    {0x34, "NOMAP"},
    {0x38, "OBJ"},
    {0x3c, "OPT"},
    {0x40, "RSYM"},
    {0x42, "M2C"},
    {0x44, "SLINE"},
    {0x46, "DSLINE"},
    {0x48, "BSLINE"},
    {0x4a, "DEFD"},
    {0x4c, "FLINE"},
    {0x4e, "ENSYM"},
    {0x50, "EHDECL"},
    {0x54, "CATCH"},
    {0x60, "SSYM"},
    {0x62, "ENDM"},
    {0x64, "SO"},
    {0x66, "OSO"},
    {0x6c, "ALIAS"},
    {0x80, "LSYM"},
    {0x82, "BINCL"},
    {0x84, "SOL"},
    {0xa0, "PSYM"},
    {0xa2, "EINCL"},
    {0xa4, "ENTRY"},
    {0xc0, "LBRAC"},
    {0xc2, "EXCL"},
    {0xc4, "SCOPE"},
    {0xd0, "PATCH"},
    {0xe0, "RBRAC"},
    {0xe2, "BCOMM"},
    {0xe4, "ECOMM"},
    {0xe8, "ECOML"},
    {0xea, "WITH"},
    {0xf0, "NBTEXT"},
    {0xf2, "NBDATA"},
    {0xf4, "NBBSS"},
    {0xf6, "NBSTS"},
    {0xf8, "NBLCS"},
    {0xfe, "LENG"},
    {0},
};

static const struct {
  const char *entries, *strings;
} section_pairs[] = {
    {".stab", ".stabstr"}, {".stab.excl", ".stab.exclstr"}, {".stab.index", ".stab.indexstr"}};

struct stab {
  int64_t index; /* The first unit's header is entry -1. */
  uint32_t name_offset, value;
  uint8_t type, other;
  uint16_t description;
  const char *name;
};

static void write_stab(const struct view *view, const struct stab *stab) {
  char number[FORMAT_NUMBER_ROOM];
  *format_decimal(number, stab->type) = '\0';
  const char *type = name_of_value(stab_types, stab->type);
  write_format(view->out, "\n%-*lld %-*s %-*u %-*u ", COLUMN_WIDTH, (long long)stab->index,
               COLUMN_WIDTH, type ? type : number, COLUMN_WIDTH, stab->other, COLUMN_WIDTH,
               stab->description);
  write_word(view->out, view->object, stab->value);
  write_format(view->out, " %-*u", COLUMN_WIDTH, (unsigned)stab->name_offset);
  if (stab->type == STAB_UNIT_HEADER)
    return;
  write_char(view->out, ' ');
  write_name(view->out, &options.names, stab->name ? stab->name : "*");
}

static void json_stab(struct json *json, const char *section, const struct stab *stab) {
  json_begin_object(json, NULL);
  json_text(json, "section", section);
  json_text(json, "type", name_of_value(stab_types, stab->type));
  json_number(json, "type_number", stab->type);
  json_number(json, "other", stab->other);
  json_number(json, "description", stab->description);
  json_hex(json, "value", stab->value);
  json_text(json, "name", stab->name);
  json_end_object(json);
}

static bool next_stab(struct cursor *entries, struct stab *stab) {
  stab->name_offset = cursor_u32(entries);
  stab->type = cursor_u8(entries);
  stab->other = cursor_u8(entries);
  stab->description = cursor_u16(entries);
  stab->value = cursor_u32(entries);
  return !entries->failed;
}

/* Each unit has its own strings, and its header gives their size. */
static void show_entries(const struct view *view, const char *section, struct span bytes,
                         struct span strings) {
  struct cursor entries = cursor_at(bytes, 0, view->object->big_endian);
  uint64_t unit_start = 0;
  uint64_t unit_end = 0;
  for (struct stab stab = {.index = -1}; next_stab(&entries, &stab); stab.index++) {
    if (stab.type == STAB_UNIT_HEADER) {
      unit_start = unit_end;
      unit_end += stab.value;
    }
    stab.name = span_string(strings, unit_start + stab.name_offset);
    if (view->json)
      json_stab(view->json, section, &stab);
    else
      write_stab(view, &stab);
  }
}

static void show_section(const struct view *view, const struct object_section *section,
                         const char *strings_name) {
  const struct object_section *string_section = object_find_section(view->object, strings_name);
  struct span entries;
  struct span strings;
  struct error error;
  if (!string_section) {
    report_error("%s: there is no section %s", view->file->name, strings_name);
  } else if (!object_section_bytes(view->object, section, &entries, &error) ||
             !object_section_bytes(view->object, string_section, &strings, &error)) {
    report_problem(view, &error);
  } else if (view->json) {
    show_entries(view, section->name, entries, strings);
  } else {
    write_format(view->out, "Contents of %s section:\n\n", section->name);
    write_text(view->out, "Symnum n_type n_othr n_desc n_value  n_strx String\n");
    show_entries(view, section->name, entries, strings);
    write_text(view->out, "\n\n");
  }
}

void show_stabs(const struct view *view) {
  if (view->json)
    json_begin_array(view->json, "stabs");
  for (size_t i = 0; i < COUNT_OF(section_pairs); i++) {
    const struct object_section *section =
        object_find_section(view->object, section_pairs[i].entries);
    if (section)
      show_section(view, section, section_pairs[i].strings);
  }
  if (view->json)
    json_end_array(view->json);
}
