/* Putting values in the place of parameters: `\name`, `&name&`, and in .altmacro mode any name. */
#include "gas/lexer.h"

enum { UNCHECKED_GROWTH = 4096 };

/* The text is part of a source, which goes on past END. */
static inline struct string name_at(const struct assembler *as, const char *text, const char *end) {
  bool is_name = text < end && has_class(as, *text, CLASS_NAME_START);
  const char *name_end = is_name ? end_of_name(as, text) : text;
  return string_between(text, name_end < end || !is_name ? name_end : end);
}

/* Returns whether NAME is a parameter. */
static bool write_value(struct assembler *as, struct string name) {
  struct macros *macros = &as->macros;
  for (size_t i = 0; i < macros->parameters.count; i++) {
    const struct parameter *parameter = &macros->parameters.items[i];
    if (parameter->name.data[0] != name.data[0] || !string_equal(parameter->name, name))
      continue;
    if (parameter->value_length)
      write_bytes(&macros->expansion, macros->values.start + parameter->value_start,
                  parameter->value_length);
    if (writer_text(&macros->expansion).length > UNCHECKED_GROWTH)
      source_check_expansion(as, writer_text(&macros->expansion).length);
    return true;
  }
  return false;
}

/* Replaces the name at TEXT, with the CLOSER after it, or else copies all from START. */
static const char *replace_name(struct assembler *as, const char *start, const char *text,
                                const char *end, char closer) {
  struct string name = name_at(as, text, end);
  text += name.length;
  if (name.length && write_value(as, name))
    return text + (*text == closer);
  write_string(&as->macros.expansion, string_between(start, text));
  return text;
}

/* *SCANNED is outside any string, and moves on with each call, so that a body is scanned once. */
static bool is_in_string(const char *text, const char **scanned) {
  while (*scanned < text)
    *scanned = **scanned == '"' ? end_of_string(*scanned) : *scanned + 1;
  return *scanned > text;
}

/* TEXT is at a backslash. Outside strings, the C preprocessor may have put blanks after it. */
static const char *replace_escape(struct assembler *as, const char *text, const char *end,
                                  const char **scanned) {
  struct writer *out = &as->macros.expansion;
  const char *next = text + 1;
  if (UNLIKELY(*next == ' ' || *next == '\t') && !is_in_string(text, scanned))
    next += strspn(next, " \t");
  const char *close = *next == '(' ? next + strcspn(next, ")\n") : next;
  if (close > next && close < end && *close == ')') {
    write_string(out, string_between(next + 1, close));
    return close + 1;
  }
  if (*next == '@')
    write_decimal(out, as->macros.call_count);
  else if (*next == '+')
    write_decimal(out, as->macros.counter);
  else if (*next == '&')
    write_text(out, "\\&");
  else
    return replace_name(as, text, next, end, '\'');
  return next + 1;
}

/* `LOCAL a, b` makes each name a parameter, whose value is a label that is used nowhere else. */
static const char *declare_locals(struct assembler *as, const char *text, const char *end) {
  struct macros *macros = &as->macros;
  for (;;) {
    struct parameter local = {.name = name_at(as, text + strspn(text, " \t,"), end),
                              .value_start = writer_text(&macros->values).length};
    if (local.name.length == 0)
      return text;
    write_text(&macros->values, ".LL");
    write_hex_zeros(&macros->values, ++macros->local_count, 4);
    local.value_length = writer_text(&macros->values).length - local.value_start;
    VECTOR_PUSH(&macros->parameters, local);
    text = local.name.data + local.name.length;
  }
}

static bool starts_statement(const struct assembler *as, const char *text, const char *body) {
  while (text > body && has_class(as, text[-1], CLASS_BLANK))
    text--;
  return text == body || has_class(as, text[-1], CLASS_SEPARATOR);
}

static const char *replace_word(struct assembler *as, const char *text, struct string body) {
  const char *end = body.data + body.length;
  struct string word = name_at(as, text, end);
  if (is_word(word, "local") && has_class(as, text[word.length], CLASS_BLANK) &&
      starts_statement(as, text, body.data))
    return declare_locals(as, text + word.length, end);
  return replace_name(as, text, text, end, '&');
}

/* The next place where a parameter may be named, or END. */
static const char *next_candidate(const struct assembler *as, const char *text, const char *end) {
  if (as->macros.is_alternate) {
    while (text < end && *text != '\\' && *text != '&' && !has_class(as, *text, CLASS_NAME_START))
      text++;
    return text;
  }
  /* Eight bytes a step: a byte that equals one of the two becomes zero, and borrows. */
  const uint64_t ones = UINT64_MAX / UINT8_MAX;
  for (; text < end; text += sizeof ones) {
    uint64_t backslashes = load_le64((const uint8_t *)text) ^ ones * '\\';
    uint64_t ampersands = load_le64((const uint8_t *)text) ^ ones * '&';
    uint64_t found =
        (((backslashes - ones) & ~backslashes) | ((ampersands - ones) & ~ampersands)) & ones << 7;
    if (found) {
      text += lowest_set_bit(found) / 8;
      break;
    }
  }
  return text < end ? text : end;
}

void substitute_parameters(struct assembler *as, struct string body) {
  const char *end = body.data + body.length;
  const char *scanned = body.data;
  for (const char *text = body.data; text < end;) {
    const char *plain = text;
    text = next_candidate(as, text, end);
    write_string(&as->macros.expansion, string_between(plain, text));
    if (text == end)
      break;
    if (*text == '\\')
      text = replace_escape(as, text, end, &scanned);
    else if (*text == '&')
      text = replace_name(as, text, text + 1, end, '&');
    else
      text = replace_word(as, text, body);
  }
}

void substitute_counter(struct assembler *as, struct string body) {
  struct writer *out = &as->macros.expansion;
  const char *text = body.data;
  const char *end = text + body.length;
  for (const char *escape; (escape = memchr(text, '\\', (size_t)(end - text)));) {
    write_string(out, string_between(text, escape));
    if (escape[1] == '+')
      write_decimal(out, as->macros.counter);
    else
      write_char(out, '\\');
    text = escape + 1 + (escape[1] == '+' || escape[1] == '\\');
  }
  write_string(out, string_between(text, end));
}
