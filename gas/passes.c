/* The order of the assembler's work. */
#include "gas/passes.h"

#include "gas/debug/call_frames.h"
#include "gas/debug/line_table.h"
#include "gas/debug/stabs.h"
#include "gas/directives/directives.h"
#include "gas/fixup.h"
#include "gas/layout.h"
#include "gas/lexer.h"
#include "gas/listing/listing.h"
#include "gas/macros/macros.h"
#include "gas/mapping.h"
#include "gas/memo.h"
#include "gas/options.h"
#include "gas/preparse/preparse.h"
#include "gas/statement.h"

static void read_inputs(struct assembler *as) {
  for (size_t i = 0; i < options.inputs.count; i++) {
    const char *path = options.inputs.items[i];
    if (!source_open_file(as, same_text(path, "-") ? NULL : path))
      continue;
    preparse_start(as);
    read_statements(as);
    preparse_stop(as);
  }
}

static void start(struct assembler *as, const struct target *machine) {
  as->machine = machine;
  as->target = assembler_target_for(machine);
  as->format = assembler_format_for(machine);
  as->expressions.modifier = NO_MODIFIER_ALLOWED;
  as->macros.is_alternate = options.alternate_macros;
  if (as->format->start)
    as->format->start(as);
  lexer_init(as);
  directives_init(as);
  memos_init(as);
  sections_init(as);
  line_table_init(as);
  as->target->start(as);
  define_command_line_symbols(as);
  if (options.listing.parts)
    listing_init(as);
}

static void finish(struct assembler *as) {
  if (as->listing)
    listing_end_statement(as);
  if (as->target->finish)
    as->target->finish(as);
  finish_stabs(as);
  as->format->finish(as);
  finish_sections(as);
  settle_section_names(as);
  settle_symbols(as); /* Aliases are now labels, which branches can be sized for. */

  lay_out_sections(as); /* Every label has its address. */
  settle_symbols(as);
  check_assertions(as);
  as->format->after_layout(as);
  write_line_table(as);
  write_call_frames(as);
  place_requested_relocations(as);

  fill_sections(as); /* Nothing grows after this. */
  resolve_fixups(as);
  settle_mapping_symbols(as);
  as->format->build_image(as);
}

bool assemble(struct assembler *as, const struct target *machine) {
  if (setjmp(as->abandon))
    return false;
  start(as, machine);
  read_inputs(as);
  finish(as);
  return true;
}
