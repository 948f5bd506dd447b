/* Directives that say where the following bytes go. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"

/* With -R, the subsections of .data become those of .text from this number on. */
enum { FOLDED_DATA_START = 1000 };

static void switch_to(struct assembler *as, struct subsection *subsection) {
  as->sections.previous = as->subsection;
  subsection_enter(as, subsection);
}

static void directive_section(struct assembler *as, int pushes) {
  struct subsection *chosen = as->format->read_section(as, pushes);
  if (chosen && chosen->section == as->sections.data && options.folds_data)
    chosen = subsection_of(as, as->sections.text, wrapping_add(chosen->number, FOLDED_DATA_START));
  if (pushes)
    VECTOR_PUSH(&as->sections.stack,
                (struct section_choice){as->subsection, as->sections.previous});
  if (chosen)
    switch_to(as, chosen);
}

static void directive_popsection(struct assembler *as, int unused) {
  (void)unused;
  if (as->sections.stack.count == 0) {
    warn_in_statement(as, ".popsection without corresponding .pushsection; ignored");
    return;
  }
  struct section_choice choice = as->sections.stack.items[--as->sections.stack.count];
  as->sections.previous = choice.previous;
  subsection_enter(as, choice.current);
}

static void directive_previous(struct assembler *as, int unused) {
  (void)unused;
  if (as->sections.previous)
    switch_to(as, as->sections.previous);
  else
    warn_in_statement(as, ".previous without corresponding .section; ignored");
}

enum standard_section { TEXT, DATA, BSS, CURRENT };

static void directive_subsection(struct assembler *as, int which) {
  struct section *const sections[] = {as->sections.text, as->sections.data, as->sections.bss,
                                      current_section(as)};
  int64_t number = 0;
  if (!at_statement_end(as) && !parse_constant(as, &number))
    return;
  if (which == DATA && options.folds_data) {
    which = TEXT;
    number = wrapping_add(number, FOLDED_DATA_START);
  }
  switch_to(as, subsection_of(as, sections[which], number));
}

static void directive_struct(struct assembler *as, int unused) {
  (void)unused;
  int64_t address = 0;
  if (!at_statement_end(as) && !parse_constant(as, &address))
    return;
  switch_to(as, as->sections.absolute->subsections);
  emit_absolute_origin(as, (uint64_t)address);
}

void finish_sections(struct assembler *as) {
  order_subsections(as);
  if (as->bundle.depth)
    error_at(as, as->bundle.padding->location, ".bundle_lock with no matching .bundle_unlock");
}

const struct directive section_directives[] = {
    {".section", directive_section, false},
    {".section.s", directive_section, false},
    {".sect", directive_section, false},
    {".sect.s", directive_section, false},
    {".pushsection", directive_section, true},
    {".popsection", directive_popsection, 0},
    {".previous", directive_previous, 0},
    {".text", directive_subsection, TEXT},
    {".data", directive_subsection, DATA},
    {".bss", directive_subsection, BSS},
    {".subsection", directive_subsection, CURRENT},
    {".struct", directive_struct, 0},
    {".offset", directive_struct, 0},
    {0},
};
