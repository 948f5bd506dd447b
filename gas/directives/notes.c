/* Directives that record facts about the object in sections of their own. */
#include "gas/debug/line_table.h"
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/options.h"

static void directive_ident(struct assembler *as, int unused) {
  (void)unused;
  struct subsection *home = as->subsection;
  bool is_first = !section_has_contents(as, ".comment");
  struct section *comment = section_named(as, ".comment", SHT_PROGBITS, 0);
  comment->flags |= SHF_MERGE | SHF_STRINGS;
  comment->entry_size = 1;
  subsection_enter(as, comment->subsections);
  if (is_first)
    emit_byte(as, 0);
  while (expect_string_bytes(as, &as->subsection->bytes)) {
    emit_byte(as, 0);
    if (!take(as, ','))
      break;
  }
  subsection_enter(as, home);
}

static void directive_version(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (!expect_string(as, &name))
    return;
  struct subsection *home = as->subsection;
  subsection_enter(as, section_named(as, ".note", SHT_NOTE, 0)->subsections);
  emit_uint(as, name.length + 1, 4);
  emit_uint(as, 0, 4);
  emit_uint(as, NT_VERSION, 4);
  emit_string(as, name);
  emit_alignment(as, (struct alignment){.power = 2});
  subsection_enter(as, home);
}

/* Starts the section on first use, and returns the symbol for its end, which each use moves. */
static struct symbol *enter_attributes(struct assembler *as) {
  enum { FORMAT_VERSION = 'A', TAG_FILE = 1 };
  static const char name[] = ".gnu.attributes";
  struct symbol *end = symbol_named(as, string_of(".L end of attributes"));
  subsection_enter(as, section_named(as, name, SHT_GNU_ATTRIBUTES, 0)->subsections);
  if (end->kind != SYMBOL_UNDEFINED)
    return end;
  emit_byte(as, FORMAT_VERSION);
  emit_field(as, (struct value){end, symbol_here(as), 0}, 4);
  emit_string(as, string_of("gnu"));
  struct symbol *start = symbol_here(as);
  emit_byte(as, TAG_FILE);
  emit_field(as, (struct value){end, start, 0}, 4);
  return end;
}

/* .gnu_attribute TAG, NUMBER or "STRING" */
static void directive_gnu_attribute(struct assembler *as, int unused) {
  (void)unused;
  int64_t tag;
  int64_t number = 0;
  struct string text = {0};
  if (!parse_constant(as, &tag) || !expect(as, ',') ||
      !(peek(as) == '"' ? expect_string(as, &text) : parse_constant(as, &number)))
    return;
  if (!text.length && !number)
    return;
  struct subsection *home = as->subsection;
  struct symbol *end = enter_attributes(as);
  emit_uleb(as, (uint64_t)tag);
  if (text.length)
    emit_string(as, text);
  else
    emit_uleb(as, (uint64_t)number);
  symbol_place_here(as, end);
  subsection_enter(as, home);
}

/* Says, in annobin's terms, that an assembler made the code of SECTION. */
static void emit_build_note(struct assembler *as, struct section *section) {
  enum { NOTE_OPEN = 0x100 };
  static const char name[] = "GA$\0013a1";
  emit_uint(as, sizeof name, 4);
  emit_uint(as, 2 * (uint64_t)address_size(as), 4);
  emit_uint(as, NOTE_OPEN, 4);
  emit_bytes(as, name, sizeof name);
  emit_section_offset(as, section, 0, address_size(as));
  emit_field(as, (struct value){.plus = end_of_section(as, section)}, address_size(as));
}

void write_build_notes(struct assembler *as) {
  static const char name[] = ".gnu.build.attributes";
  if (!options.adds_build_notes || section_has_contents(as, name))
    return;
  struct section *notes = section_named(as, name, SHT_NOTE, 0);
  section_raise_alignment(notes, 4);
  section_append_to(as, notes);
  for (size_t i = 0; i < as->sections.all.count; i++) {
    struct section *section = as->sections.all.items[i];
    /* The linker may drop a COMDAT section, and the note would then refer to nothing. */
    if ((section->flags & SHF_EXECINSTR) && !section->is_comdat &&
        !string_starts_with(section->identity.name, ".gnu.linkonce"))
      emit_build_note(as, section);
  }
}

const struct directive note_directives[] = {
    {".ident", directive_ident, 0},
    {".version", directive_version, 0},
    {".gnu_attribute", directive_gnu_attribute, 0},
    {0},
};
