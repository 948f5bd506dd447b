/* Telling what kind each statement is, and handing it on. */
#include "gas/statement.h"

#include "gas/debug/line_table.h"
#include "gas/debug/stabs.h"
#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/listing/listing.h"
#include "gas/macros/macros.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "gas/preparse/preparse.h"

static void read_instruction(struct assembler *as, struct string word) {
  as->pos = word.data;
  bool is_bundled = UNLIKELY(as->bundle.power) && as->bundle.depth == 0;
  if (is_bundled)
    bundle_open(as);
  if (as->wants_line_row)
    line_table_mark_instruction(as);
  if (UNLIKELY(options.stabs != STABS_NONE))
    stabs_mark_instruction(as);
  as->target->assemble(as, word);
  if (is_bundled)
    bundle_close(as);
}

void assemble_instruction(struct assembler *as, const char *text) {
  const char *resume = as->pos;
  read_instruction(as, string_between(text, end_of_name(as, text)));
  as->pos = resume;
}

static void read_label(struct assembler *as, struct string name, bool is_quoted) {
  if (is_quoted || !is_digit(name.data[0])) {
    struct symbol_key key;
    make_source_key(&key, name);
    define_label(as, &key);
  } else if (strspn(name.data, "0123456789") == name.length - (name.data[name.length - 1] == '$')) {
    define_numbered_label(as, name);
  } else {
    error_in_statement(as, "a label that starts with a digit must be all digits");
  }
  if (UNLIKELY(as->marks_labels))
    line_table_mark_label(as);
}

static void read_operation(struct assembler *as, struct string word) {
  const struct directive *directive =
      word.data[0] == '.' ? find_directive_in_source(as, &as->directive_cache, word) : NULL;
  if (directive)
    directive->handle(as, directive->variant);
  else if (UNLIKELY(as->macros.by_name.count) && call_macro(as, word))
    return;
  else if (word.data[0] == '.')
    reject_directive(as, word);
  else
    read_instruction(as, word);
}

/* In a false branch, only the directives that may end it count. */
static void skip_operation(struct assembler *as, struct string word) {
  const struct directive *directive = word.data[0] == '.' ? find_directive(as, word) : NULL;
  if (directive && is_conditional_directive(directive))
    directive->handle(as, directive->variant);
  else
    skip_statement(as);
}

/* NAME has been read. A label is a statement of its own, which needs nothing to end it. */
static ALWAYS_INLINE void read_after_name(struct assembler *as, struct string name,
                                          bool is_quoted) {
  uint32_t start = statement_location(as);
  char next = peek(as);
  if (next == ':') {
    as->pos++;
    if (!as->skipping)
      read_label(as, name, is_quoted);
    return;
  }
  if (UNLIKELY(as->skipping))
    skip_operation(as, name);
  else if (UNLIKELY(next == '='))
    read_assignment(as, name);
  else if (UNLIKELY(is_quoted))
    error_here(as, "expected `:' or `=' after a name in quotes");
  else
    read_operation(as, name);
  /* A statement that has led into other text has been finished on the way. */
  if (*as->pos != '\n' && statement_location(as) == start)
    finish_statement(as);
}

static void read_nameless_statement(struct assembler *as) {
  char first = *as->pos;
  struct string name;
  if (first == '/' && as->pos[1] == '*') {
    skip_block_comment(as);
  } else if (has_class(as, first, CLASS_LINE_COMMENT)) {
    skip_line(as);
  } else if (first == '\0') {
    as->pos++;
  } else if (as->skipping) {
    skip_statement(as);
  } else if (first != '"') {
    if (!at_statement_end(as))
      read_instruction(as, (struct string){as->pos, 0});
    finish_statement(as);
  } else if (expect_name(as, &name)) {
    read_after_name(as, name, true);
  } else {
    skip_statement(as);
  }
}

void read_statements(struct assembler *as) {
  for (;;) {
    const char *text = as->pos;
    while (has_class(as, *text, CLASS_BLANK | CLASS_SEPARATOR))
      text++;
    if (UNLIKELY(text >= as->input.frame.end)) {
      if (!source_leave_frame(as))
        return;
      continue;
    }
    if (read_plain_lines(as, text))
      continue;
    as->statement = text;
    as->statement_failed = false;
    if (UNLIKELY(as->listing))
      listing_note_statement(as);
    as->pos = skip_symbol_name(as, text);
    if (LIKELY(as->pos != text))
      read_after_name(as, string_between(text, as->pos), false);
    else
      read_nameless_statement(as);
  }
}
