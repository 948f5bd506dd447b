/* --dynamic. */
#include "binutils/readelf/text.h"

#include <time.h>

static const struct named_value string_titles[] = {
    {DT_NEEDED, "Shared library"},
    {DT_SONAME, "Library soname"},
    {DT_RPATH, "Library rpath"},
    {DT_RUNPATH, "Library runpath"},
    {DT_CONFIG, "Configuration file"},
    {DT_DEPAUDIT, "Dependency audit library"},
    {DT_AUDIT, "Audit library"},
    {DT_AUXILIARY, "Auxiliary library"},
    {DT_USED, "Not needed object"},
    {DT_FILTER, "Filter library"},
    {0},
};

/* The tags whose values are shown in decimal, and what follows the number. */
static const struct named_value decimal_units[] = {
    {DT_PLTRELSZ, " (bytes)"},
    {DT_RELASZ, " (bytes)"},
    {DT_RELAENT, " (bytes)"},
    {DT_STRSZ, " (bytes)"},
    {DT_SYMENT, " (bytes)"},
    {DT_RELSZ, " (bytes)"},
    {DT_RELENT, " (bytes)"},
    {DT_INIT_ARRAYSZ, " (bytes)"},
    {DT_FINI_ARRAYSZ, " (bytes)"},
    {DT_PREINIT_ARRAYSZ, " (bytes)"},
    {DT_RELRSZ, " (bytes)"},
    {DT_RELRENT, " (bytes)"},
    {DT_GNU_CONFLICTSZ, " (bytes)"},
    {DT_GNU_LIBLISTSZ, " (bytes)"},
    {DT_PLTPADSZ, " (bytes)"},
    {DT_MOVEENT, " (bytes)"},
    {DT_MOVESZ, " (bytes)"},
    {DT_RELACOUNT, ""},
    {DT_RELCOUNT, ""},
    {DT_VERDEFNUM, ""},
    {DT_VERNEEDNUM, ""},
    {0},
};

/* The tags whose values are flags, and the names of those from the lowest bit up. */
static const struct named_value bit_names[] = {
    {DT_FLAGS, "ORIGIN SYMBOLIC TEXTREL BIND_NOW STATIC_TLS"},
    {DT_FLAGS_1,
     "NOW GLOBAL GROUP NODELETE LOADFLTR INITFIRST NOOPEN ORIGIN DIRECT TRANS INTERPOSE "
     "NODEFLIB NODUMP CONFALT ENDFILTEE DISPRELDNE DISPRELPND NODIRECT IGNMULDEF "
     "NOKSYMS NOHDR EDITED NORELOC SYMINTPOSE GLOBAUDIT SINGLETON STUB PIE KMOD "
     "WEAKFILTER NOCOMMON"},
    {DT_FEATURE_1, "PARINIT CONFEXP"},
    {DT_POSFLAG_1, "LAZYLOAD GROUPPERM"},
    {DT_GNU_FLAGS_1, "UNIQUE"},
    {0},
};

static const char *tag_name(const struct view *view, uint64_t tag, struct label *label) {
  const char *name = elf_dynamic_tag_name(tag);
  if (!name)
    name = name_of_value(view->machine->dynamic_tags, tag);
  if (name)
    return name;
  if (tag >= DT_LOPROC && tag <= DT_HIPROC)
    return format_label(label, "Processor Specific: %" PRIx64, tag);
  if (tag >= DT_LOOS && tag <= DT_HIOS)
    return format_label(label, "Operating System specific: %" PRIx64, tag);
  return format_label(label, "<unknown>: %" PRIx64, tag);
}

/* Writes the names of the bits that are set, and returns the bits that have none. */
static uint64_t write_bits(const struct view *view, struct elf_dynamic_entry entry) {
  struct string names = string_of(name_of_value(bit_names, entry.tag));
  struct string name;
  uint64_t rest = entry.value;
  for (uint64_t bit = 1; string_next_field(&names, ' ', &name); rest &= ~bit, bit <<= 1) {
    if (!(rest & bit))
      continue;
    if (view->json) {
      json_string(view->json, NULL, name);
    } else {
      write_text(view->out, rest == entry.value ? "" : " ");
      write_string(view->out, name);
    }
  }
  return rest;
}

static void write_flags(const struct view *view, struct elf_dynamic_entry entry) {
  if (entry.tag != DT_FLAGS)
    write_text(view->out, entry.value ? "Flags: " : "Flags: None");
  uint64_t unnamed = write_bits(view, entry);
  if (entry.tag != DT_FLAGS && unnamed)
    write_format(view->out, "%s%" PRIx64, unnamed == entry.value ? "" : " ", unnamed);
  for (; entry.tag == DT_FLAGS && unnamed; unnamed &= unnamed - 1)
    write_text(view->out, unnamed == entry.value ? "unknown" : " unknown");
}

static void write_time(struct writer *out, uint64_t seconds) {
  time_t time = (time_t)seconds;
  struct tm parts;
  struct label label;
  if (gmtime_r(&time, &parts) && strftime(label.text, sizeof label.text, "%FT%T", &parts))
    write_text(out, label.text);
  else
    write_format(out, "<corrupt time val: %" PRIx64, seconds);
}

static const char *string_value(const struct view *view, struct elf_dynamic_entry entry) {
  return elf_dynamic_tag_is_string(entry.tag) ? span_string(view->dynamic.strings, entry.value)
                                              : NULL;
}

static bool shows_no_value(const struct view *view, uint64_t tag) {
  const uint64_t *tags = view->machine->dynamic_tags_without_value;
  return tag == DT_BIND_NOW || (tag != DT_NULL && (tag == tags[0] || tag == tags[1]));
}

static void write_value(const struct view *view, struct elf_dynamic_entry entry) {
  struct writer *out = view->out;
  const char *text = string_value(view, entry);
  const char *unit = name_of_value(decimal_units, entry.tag);
  struct label label;
  if (text) {
    write_text(out, name_of_value(string_titles, entry.tag));
    write_text(out, ": [");
    write_visible_name(out, text);
    write_char(out, ']');
  } else if (unit) {
    write_decimal(out, entry.value);
    write_text(out, unit);
  } else if (name_of_value(bit_names, entry.tag)) {
    write_flags(view, entry);
  } else if (entry.tag == DT_PLTREL) {
    write_text(out, tag_name(view, entry.value, &label));
  } else if (entry.tag == DT_GNU_PRELINKED) {
    write_time(out, entry.value);
  } else if (!shows_no_value(view, entry.tag)) {
    write_text(out, "0x");
    write_hex(out, entry.value);
  }
}

static void write_entry_text(const struct view *view, struct elf_dynamic_entry entry) {
  bool is_64 = view->elf.encoding.is_64;
  struct label label;
  const char *name = tag_name(view, entry.tag, &label);
  /* As in GNU readelf, a name N characters too long for its column is followed by N spaces. */
  int padding = (is_64 ? 19 : 27) - (int)strlen(name);
  write_text(view->out, " 0x");
  write_hex_zeros(view->out, entry.tag, is_64 ? 16 : 8);
  write_text(view->out, " (");
  write_text(view->out, name);
  write_char(view->out, ')');
  write_spaces(view->out, padding ? (size_t)abs(padding) : 1);
  write_value(view, entry);
  write_char(view->out, '\n');
}

static void write_entry_json(const struct view *view, struct elf_dynamic_entry entry) {
  struct json *json = view->json;
  struct label label;
  json_begin_object(json, NULL);
  json_hex(json, "tag", entry.tag);
  json_text(json, "type", tag_name(view, entry.tag, &label));
  json_hex(json, "value", entry.value);
  if (elf_dynamic_tag_is_string(entry.tag))
    json_text(json, "name", string_value(view, entry));
  if (name_of_value(bit_names, entry.tag)) {
    json_begin_array(json, "flags");
    write_bits(view, entry);
    json_end_array(json);
  }
  json_end_object(json);
}

void show_dynamic(const struct view *view) {
  const struct elf_dynamic *dynamic = &view->dynamic;
  if (!dynamic->count) {
    write_absence(view, "There is no dynamic section");
  } else if (!view->json) {
    start_heading(view, "Dynamic section at offset ", "the dynamic section at offset ");
    write_prefixed_hex(view->out, (uint64_t)(dynamic->entries - view->elf.bytes.data));
    write_text(view->out, " contains ");
    write_entry_count(view->out, dynamic->count);
    write_text(view->out, ":\n  Tag        Type                         Name/Value\n");
  }
  begin_list(view, "dynamic");
  for (size_t index = 0; index < dynamic->count; index++) {
    if (view->json)
      write_entry_json(view, elf_dynamic_at(dynamic, index));
    else
      write_entry_text(view, elf_dynamic_at(dynamic, index));
  }
  end_list(view);
}
