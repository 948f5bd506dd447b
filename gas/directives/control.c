/* Directives that steer the reading of the source, or speak to the user. */
#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "support/diagnostics.h"
#include "support/program.h"

static void directive_include(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (expect_string(as, &name))
    source_include(as, name.data);
}

static void directive_end(struct assembler *as, int unused) {
  (void)unused;
  source_stop(as);
}

static void directive_abort(struct assembler *as, int unused) {
  (void)unused;
  fatal_in_statement(as, ".abort detected.  Abandoning ship.");
}

static void directive_message(struct assembler *as, int severity) {
  struct string text =
      string_of(severity == SEVERITY_ERROR ? ".error directive invoked in source file"
                                           : ".warning directive invoked in source file");
  if (!at_statement_end(as) && !expect_string(as, &text))
    return;
  if (severity == SEVERITY_ERROR)
    error_in_statement(as, "%s", text.data);
  else
    warn_in_statement(as, "%s", text.data);
}

static void directive_err(struct assembler *as, int unused) {
  (void)unused;
  error_in_statement(as, ".err encountered");
}

static void directive_fail(struct assembler *as, int unused) {
  enum { FIRST_WARNING = 500 };
  (void)unused;
  int64_t number;
  if (!parse_constant(as, &number))
    return;
  if (number >= FIRST_WARNING)
    warn_in_statement(as, ".fail %lld encountered", (long long)number);
  else
    error_in_statement(as, ".fail %lld encountered", (long long)number);
}

/* .errif and .warnif. The expression may measure what is not laid out yet. */
static void directive_assertion(struct assembler *as, int severity) {
  struct assertion assertion = {.location = statement_location(as),
                                .is_error = severity == SEVERITY_ERROR};
  if (parse_expression(as, &assertion.failure))
    VECTOR_PUSH(&as->assertions, assertion);
}

void check_assertions(struct assembler *as) {
  for (size_t i = 0; i < as->assertions.count; i++) {
    const struct assertion *assertion = &as->assertions.items[i];
    int64_t has_failed;
    if (!evaluate_constant(as, &assertion->failure, &has_failed))
      warn_at(as, assertion->location, "expression does not evaluate to a constant");
    else if (has_failed && assertion->is_error)
      error_at(as, assertion->location, ".errif expression evaluates to true");
    else if (has_failed)
      warn_at(as, assertion->location, ".warnif expression evaluates to true");
  }
}

static void directive_print(struct assembler *as, int unused) {
  (void)unused;
  struct string text;
  if (!expect_string(as, &text))
    return;
  write_string(standard_output(), text);
  write_char(standard_output(), '\n');
}

static void directive_mri(struct assembler *as, int unused) {
  (void)unused;
  int64_t is_wanted;
  if (parse_constant(as, &is_wanted) && is_wanted)
    error_in_statement(as, "the MRI dialect is not supported");
}

const struct directive control_directives[] = {
    {".include", directive_include, 0},
    {".end", directive_end, 0},
    {".abort", directive_abort, 0},
    {".error", directive_message, SEVERITY_ERROR},
    {".warning", directive_message, SEVERITY_WARNING},
    {".errif", directive_assertion, SEVERITY_ERROR},
    {".warnif", directive_assertion, SEVERITY_WARNING},
    {".err", directive_err, 0},
    {".fail", directive_fail, 0},
    {".print", directive_print, 0},
    {".mri", directive_mri, 0},
    /* Line markers are read when a location is looked up. */
    {".linefile", directive_ignore, 0},
    {".line", directive_ignore, 0},
    {".debug", directive_ignore, 0},
    {0},
};
