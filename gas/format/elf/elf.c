/* ELF's table, and its directives for groups of sections. */
#include "gas/format/elf/elf.h"

#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"

static void directive_attach_to_group(struct assembler *as, int unused) {
  (void)unused;
  struct string group;
  struct section_identity *identity = &current_section(as)->identity;
  if (!expect_loose_name(as, &group))
    return;
  if (identity->group.length) {
    warn_in_statement(as, "the section already has a group");
    return;
  }
  identity->group = group;
  section_register(as, current_section(as));
}

static void directive_linkonce(struct assembler *as, int unused) {
  (void)unused;
  warn_in_statement(as, ".linkonce is not supported for ELF: use a COMDAT group");
  skip_statement(as);
}

static const struct directive group_directives[] = {
    {".attach_to_group", directive_attach_to_group, 0},
    {".linkonce", directive_linkonce, 0},
    {0},
};

static const struct directive *const directives[] = {group_directives, elf_symbol_directives,
                                                     elf_note_directives, NULL};

static size_t relocation_size(const struct assembler *as) {
  return elf_relocation_entry_size(as->machine->encoding, as->machine->uses_addends);
}

const struct assembler_format elf_assembler_format = {
    .directives = directives,
    .read_section = read_section_request,
    .finish = write_closing_notes,
    .after_layout = write_build_notes,
    .build_image = build_elf_image,
    .relocation_size = relocation_size,
};
