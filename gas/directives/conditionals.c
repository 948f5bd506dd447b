/* Conditional assembly. */
#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/messages.h"

/* A test gives one of the first three outcomes. A directive's variant is a test, and the outcomes
   for which its branch is taken. */
enum {
  BELOW = 1 << 0,
  SAME = 1 << 1,
  ABOVE = 1 << 2,
  DIFFERENT = BELOW | ABOVE,
  OUTCOMES = BELOW | SAME | ABOVE,

  NUMBER = 0 << 3,     /* Against zero. */
  DEFINITION = 1 << 3, /* Against none. */
  TEXT = 2 << 3,       /* Against none. */
  TWO_TEXTS = 3 << 3,
  TWO_STRINGS = 4 << 3,
};

static int test_number(struct assembler *as) {
  int64_t number;
  parse_constant(as, &number);
  return number < 0 ? BELOW : number > 0 ? ABOVE : SAME;
}

static int test_definition(struct assembler *as) {
  struct string name;
  const struct symbol *symbol = expect_name(as, &name) ? symbol_find(as, name) : NULL;
  return symbol && symbol->kind != SYMBOL_UNDEFINED && symbol->kind != SYMBOL_REGISTER ? ABOVE
                                                                                       : SAME;
}

static int test_two_texts(struct assembler *as) {
  const char *text = take_tidied_text(as);
  const char *comma = strchr(text, ',');
  if (!comma) {
    error_in_statement(as, "expected two texts with a comma between them");
    return ABOVE;
  }
  return string_is(string_between(text, comma), comma + 1) ? SAME : ABOVE;
}

static int test_two_strings(struct assembler *as) {
  struct string first;
  struct string second;
  bool is_same = expect_string(as, &first) && expect(as, ',') && expect_string(as, &second) &&
                 string_equal(first, second);
  return is_same ? SAME : ABOVE;
}

static int run_test(struct assembler *as, int test) {
  switch (test) {
  case NUMBER:
    return test_number(as);
  case DEFINITION:
    return test_definition(as);
  case TEXT:
    return *take_tidied_text(as) ? ABOVE : SAME;
  case TWO_TEXTS:
    return test_two_texts(as);
  default:
    return test_two_strings(as);
  }
}

static void enter_branch(struct assembler *as, struct conditional *open, int variant) {
  if (open->is_decided) {
    as->skipping = true;
    skip_statement(as);
    return;
  }
  open->is_decided = run_test(as, variant & ~OUTCOMES) & variant;
  as->skipping = !open->is_decided;
}

static void directive_if(struct assembler *as, int variant) {
  VECTOR_PUSH(&as->conditionals,
              (struct conditional){statement_location(as), as->skipping, as->skipping, false});
  enter_branch(as, &VECTOR_LAST(&as->conditionals), variant);
}

enum continuation { ELSE_IF, ELSE, END_IF };

static void directive_continuation(struct assembler *as, int continuation) {
  static const char *const names[] = {".elseif", ".else", ".endif"};
  if (as->conditionals.count == 0) {
    error_in_statement(as, "%s without .if", names[continuation]);
    return;
  }
  struct conditional *open = &VECTOR_LAST(&as->conditionals);
  if (continuation == END_IF) {
    conditionals_close(as, as->conditionals.count - 1, false);
  } else if (open->has_else) {
    error_in_statement(as, "%s after .else", names[continuation]);
  } else if (continuation == ELSE_IF) {
    enter_branch(as, open, NUMBER | DIFFERENT);
  } else {
    open->has_else = true;
    as->skipping = open->is_decided;
  }
}

void conditionals_close(struct assembler *as, size_t depth, bool is_mistake) {
  while (as->conditionals.count > depth) {
    const struct conditional *open = &as->conditionals.items[--as->conditionals.count];
    as->skipping = open->was_skipping;
    if (is_mistake)
      error_at(as, open->location, "this conditional has no .endif");
  }
}

bool is_conditional_directive(const struct directive *directive) {
  return directive->handle == directive_if || directive->handle == directive_continuation;
}

const struct directive conditional_directives[] = {
    {".if", directive_if, NUMBER | DIFFERENT},
    {".ifne", directive_if, NUMBER | DIFFERENT},
    {".ifeq", directive_if, NUMBER | SAME},
    {".iflt", directive_if, NUMBER | BELOW},
    {".ifle", directive_if, NUMBER | BELOW | SAME},
    {".ifgt", directive_if, NUMBER | ABOVE},
    {".ifge", directive_if, NUMBER | ABOVE | SAME},
    {".ifdef", directive_if, DEFINITION | DIFFERENT},
    {".ifndef", directive_if, DEFINITION | SAME},
    {".ifnotdef", directive_if, DEFINITION | SAME},
    {".ifb", directive_if, TEXT | SAME},
    {".ifnb", directive_if, TEXT | DIFFERENT},
    {".ifc", directive_if, TWO_TEXTS | SAME},
    {".ifnc", directive_if, TWO_TEXTS | DIFFERENT},
    {".ifeqs", directive_if, TWO_STRINGS | SAME},
    {".ifnes", directive_if, TWO_STRINGS | DIFFERENT},
    {".elseif", directive_continuation, ELSE_IF},
    {".else", directive_continuation, ELSE},
    {".elsec", directive_continuation, ELSE},
    {".endif", directive_continuation, END_IF},
    {".endc", directive_continuation, END_IF},
    {0},
};
