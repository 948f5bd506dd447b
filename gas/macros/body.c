/* Finding where the body of a macro or a repetition ends. */
#include "gas/lexer.h"
#include "gas/messages.h"

/* 1 if the directive opens such a body, and -1 if it closes one. */
static int nesting_step(struct string word, enum body_kind kind) {
  static const char *const repetitions[] = {".rept", ".rep", ".irp", ".irep", ".irpc", ".irepc"};
  if (word.length == 0 || word.data[0] != '.')
    return 0;
  if (kind == MACRO_BODY)
    return is_word(word, ".macro") - is_word(word, ".endm");
  for (size_t i = 0; i < COUNT_OF(repetitions); i++)
    if (is_word(word, repetitions[i]))
      return 1;
  return -is_word(word, ".endr");
}

/* Goes to the first word of the next statement, past any labels. Labels may hold parameters. */
static struct string take_next_operation(struct assembler *as) {
  for (;;) {
    char first = peek(as);
    if (as->pos >= as->input.frame.end)
      return (struct string){0};
    if (has_class(as, first, CLASS_SEPARATOR) || first == '\0') {
      as->pos++;
    } else if (has_class(as, first, CLASS_LINE_COMMENT)) {
      skip_line(as);
    } else {
      struct string word = take_word(as);
      if (!take(as, ':'))
        return word;
    }
  }
}

static uint32_t count_line_breaks(struct string text) {
  uint32_t count = 0;
  for (size_t i = 0; i < text.length; i++)
    count += text.data[i] == '\n';
  return count;
}

bool take_body(struct assembler *as, enum body_kind kind, struct body *body) {
  source_await_rest(as);
  finish_statement(as);
  const char *start = as->pos;
  struct string word;
  bool has_counter = false;
  for (int depth = 1; (word = take_next_operation(as)).data;) {
    depth += nesting_step(word, kind);
    if (depth == 0) {
      struct string text = string_between(start, word.data);
      *body = (struct body){text, location_of(as, start), count_line_breaks(text), has_counter};
      return true;
    }
    skip_statement(as);
    has_counter = has_counter || memmem(word.data, (size_t)(as->pos - word.data), "\\+", 2);
  }
  error_at(as, statement_location(as), "unexpected end of file: this has no %s",
           kind == MACRO_BODY ? ".endm" : ".endr");
  as->statement_failed = true;
  as->pos = as->input.frame.end;
  return false;
}
