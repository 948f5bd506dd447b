/* Where an argument ends, and what it stands for. */
#include "gas/lexer.h"
#include "gas/messages.h"

/* A doubled quote stands for one. A backslash stays, with the character that it protects. */
static const char *take_quoted(struct assembler *as, const char *text) {
  struct writer *out = &as->macros.values;
  char quote = *text++;
  for (; *text; text++) {
    if (*text == quote && *++text != quote)
      break;
    if (*text == '\\' && text[1])
      write_char(out, *text++);
    else if (*text == '!' && text[1] && as->macros.is_alternate)
      text++;
    write_char(out, *text);
  }
  return text;
}

/* <TEXT>, in which brackets nest and `!` protects the next character. */
static const char *take_bracketed(struct assembler *as, const char *text) {
  int depth = 1;
  for (text++; *text; text++) {
    depth += (*text == '<') - (*text == '>');
    if (depth == 0)
      return text + 1;
    text += *text == '!' && text[1];
    write_char(&as->macros.values, *text);
  }
  return text;
}

/* %EXPRESSION */
static const char *take_computed(struct assembler *as, const char *text) {
  /* A name that the expression is the first to mention must outlive the scratch text. */
  const char *copy = padded_copy(as, (struct string){text, strcspn(text, ",")}).data;
  const char *resume = as->pos;
  as->pos = copy + 1;
  int64_t value;
  parse_constant(as, &value);
  write_signed(&as->macros.values, value);
  text += as->pos - copy;
  as->pos = resume;
  return text;
}

/* Up to a comma, or a blank outside brackets. */
static const char *take_plain(struct assembler *as, const char *text) {
  const char *start = text;
  for (unsigned depth = 0; *text && *text != ',' && (*text != ' ' || depth);) {
    if (*text == '<' && as->macros.is_alternate)
      break;
    if (*text == '(' || *text == '[')
      depth++;
    else if ((*text == ')' || *text == ']') && depth)
      depth--;
    text = *text == '"' ? end_of_string(text) : text + 1;
  }
  write_string(&as->macros.values, string_between(start, text));
  return text;
}

const char *take_argument(struct assembler *as, const char *text) {
  if (!as->macros.is_alternate)
    return *text == '"' ? take_quoted(as, text) : take_plain(as, text);
  if (*text == '%')
    return take_computed(as, text);
  if (*text != '<' && *text != '"' && *text != '\'')
    return take_plain(as, text);
  bool keeps_quotes = *text != '<';
  if (keeps_quotes)
    write_char(&as->macros.values, '"');
  while (*text == '<' || *text == '"' || *text == '\'')
    text = *text == '<' ? take_bracketed(as, text) : take_quoted(as, text);
  if (keeps_quotes)
    write_char(&as->macros.values, '"');
  return text;
}
