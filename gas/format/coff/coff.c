/* COFF's table, and its directives that store data. */
#include "gas/format/coff/coff.h"

#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "support/diagnostics.h"

static void start(struct assembler *as) {
  if (options.sframe == SFRAME_ALWAYS || options.adds_build_notes)
    fatal("%s is for ELF objects only",
          options.adds_build_notes ? "--generate-missing-build-notes" : "--gsframe");
  as->format_state = ARENA_NEW(&as->arena, struct coff_state);
}

/* A field that the machine's first relocation type of this KIND fills in. */
static void emit_relocated(struct assembler *as, struct value value, enum relocation_kind kind) {
  const struct relocation_type *types = as->machine->relocations;
  uint16_t type = 0;
  while (types[type].kind != kind)
    type++;
  emit_field(as, value, types[type].size)->type = type;
}

void emit_image_address(struct assembler *as, struct value value) {
  emit_relocated(as, value, RELOCATION_IMAGE_RELATIVE);
}

/* .rva, .secrel32 and .secidx */
static void directive_relocated(struct assembler *as, int kind) {
  announce_content(as, CONTENT_DATA);
  struct expression expression;
  while (parse_expression(as, &expression)) {
    if (expression.kind == EXPRESSION_REGISTER)
      error_in_statement(as, "register value used as expression");
    else
      emit_relocated(as, value_of(as, &expression), (enum relocation_kind)kind);
    if (!take(as, ','))
      return;
  }
}

static void directive_ident(struct assembler *as, int unused) {
  (void)unused;
  read_identification(as, section_named(as, ".rdata$zzz", SHT_PROGBITS, SHF_ALLOC));
}

static void directive_old_debugging(struct assembler *as, int unused) {
  (void)unused;
  error_in_statement(as, "COFF's own debugging records are not supported: use DWARF");
  skip_statement(as);
}

static const struct directive data_and_note_directives[] = {
    {".rva", directive_relocated, RELOCATION_IMAGE_RELATIVE},
    {".secrel32", directive_relocated, RELOCATION_SECTION_RELATIVE},
    {".secidx", directive_relocated, RELOCATION_SECTION_INDEX},
    {".ident", directive_ident, 0},
    {".version", directive_ignore, 0},
    {".dim", directive_old_debugging, 0},
    {".ln", directive_old_debugging, 0},
    {".tag", directive_old_debugging, 0},
    {".val", directive_old_debugging, 0},
    {0},
};

static const struct directive *const directives[] = {data_and_note_directives,
                                                     coff_section_directives,
                                                     coff_symbol_directives, seh_directives, NULL};

const struct assembler_format coff_assembler_format = {
    .directives = directives,
    .has_at_signs_in_names = true,
    .binds_globals_early = true,
    .start = start,
    .start_section = start_coff_section,
    .read_section = read_coff_section,
    .frame_section = coff_frame_section,
    .finish = finish_seh,
    .after_layout = settle_weak_aliases,
    .build_image = build_coff_image,
};
