/* Directives that record facts about the object in sections of their own. */
#include "gas/debug/line_table.h"
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/format/elf/elf.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"

static void directive_ident(struct assembler *as, int unused) {
  (void)unused;
  bool is_first = !section_has_contents(as, ".comment");
  struct section *comment = section_named(as, ".comment", SHT_PROGBITS, 0);
  comment->flags |= SHF_MERGE | SHF_STRINGS;
  comment->entry_size = 1;
  if (is_first)
    buffer_append_byte(&comment->subsections->bytes, 0);
  read_identification(as, comment);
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

/* .gnu_attribute TAG, NUMBER or "STRING". A later value of a tag replaces an earlier one. */
static void directive_gnu_attribute(struct assembler *as, int unused) {
  (void)unused;
  int64_t tag;
  int64_t number = 0;
  struct string text = {0};
  if (!parse_constant(as, &tag) || !expect(as, ',') ||
      !(peek(as) == '"' ? expect_string(as, &text) : parse_constant(as, &number)))
    return;
  if (as->gnu_attributes.count == MAX_ATTRIBUTES)
    error_in_statement(as, "a file has a limit of %d attributes", MAX_ATTRIBUTES);
  else
    *elf_attribute_for(&as->gnu_attributes, (uint64_t)tag) =
        (struct elf_attribute){(uint64_t)tag, (uint64_t)number, text.data};
}

static void write_gnu_attributes(struct assembler *as) {
  if (as->gnu_attributes.count == 0)
    return;
  section_append_to(as, section_named(as, ".gnu.attributes", SHT_GNU_ATTRIBUTES, 0));
  elf_write_attributes(&as->subsection->bytes, as->machine->encoding.big_endian,
                       &(struct attribute_vendor){.name = "gnu"}, &as->gnu_attributes);
}

static void write_stack_note(struct assembler *as) {
  if (options.stack == STACK_UNSTATED)
    return;
  struct section *note = section_named(as, ".note.GNU-stack", SHT_PROGBITS, 0);
  if (options.stack == STACK_EXECUTABLE)
    note->flags |= SHF_EXECINSTR;
}

void write_closing_notes(struct assembler *as) {
  write_gnu_attributes(as);
  write_stack_note(as);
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

const struct directive elf_note_directives[] = {
    {".ident", directive_ident, 0},
    {".version", directive_version, 0},
    {".gnu_attribute", directive_gnu_attribute, 0},
    {0},
};
