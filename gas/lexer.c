/* Comments, names, strings and the ends of statements. */
#include "gas/lexer.h"

#include "gas/messages.h"

static void add_class(struct assembler *as, const char *characters, unsigned classes) {
  for (; *characters; characters++)
    as->character_classes[(unsigned char)*characters] |= classes;
}

void lexer_init(struct assembler *as) {
  const unsigned end = CLASS_STATEMENT_END | CLASS_SPECIAL;
  for (unsigned code = 0; code <= UCHAR_MAX; code++)
    if (is_symbol_character((unsigned char)code))
      as->character_classes[code] = CLASS_NAME | (is_digit((char)code) ? 0 : CLASS_NAME_START);
  add_class(as, " \t\r\f\v", CLASS_BLANK);
  add_class(as, "\n;", CLASS_SEPARATOR | end);
  add_class(as, "+-*/%<>=!&|^", CLASS_OPERATOR);
  add_class(as, as->target->has_bracketed_modifiers ? "(" : "@", CLASS_OPERATOR);
  add_class(as, "\"'/", CLASS_SPECIAL);
  add_class(as, as->target->comment_characters, CLASS_LINE_COMMENT | end);
  add_class(as, as->target->line_comment_characters, CLASS_LINE_COMMENT);
  if (as->format->has_at_signs_in_names)
    add_class(as, "@", CLASS_NAME_START);
  as->character_classes[0] = end;
}

const char *skip_at_signs(struct assembler *as, const char *text) {
  while (*text == '@' && as->format->has_at_signs_in_names) {
    const char *end = skip_symbol_characters(text + 1);
    /* A name that starts with `@' is never empty, whatever follows. */
    if (text != as->pos && as->target->find_modifier(as, string_between(text + 1, end)))
      break;
    text = end;
  }
  return text;
}

bool is_word(struct string text, const char *word) {
  for (size_t i = 0; i < text.length; i++)
    if (!word[i] || lower_case(text.data[i]) != word[i])
      return false;
  return !word[text.length];
}

void skip_line(struct assembler *as) { as->pos = strchrnul(as->pos, '\n'); }

void skip_block_comment(struct assembler *as) {
  source_await_rest(as);
  const char *close = strstr(as->pos + 2, "*/");
  if (!close)
    warn_in_statement(as, "end of file in comment");
  as->pos = close ? close + 2 : as->pos + strlen(as->pos);
}

char peek_past_comments(struct assembler *as) {
  for (;;) {
    const char *text = as->pos;
    if (has_class(as, *text, CLASS_BLANK))
      as->pos++;
    else if (text[0] == '/' && text[1] == '*')
      skip_block_comment(as);
    else if (text[0] == '/' && text[1] == '/' && as->target->has_double_slash_comments)
      skip_line(as);
    else
      return *text;
  }
}

bool expect(struct assembler *as, char character) {
  return take(as, character) || REJECT(as, "expected `%c'", character);
}

bool take_keyword(struct assembler *as, const char *word) {
  struct string next = take_word(as);
  if (is_word(next, word))
    return true;
  as->pos = next.data;
  return false;
}

static bool ends_line(char character) { return character == '\n' || character == '\0'; }

const char *end_of_string(const char *text) {
  for (text++; *text != '"'; text++) {
    if (*text == '\\' && text[1])
      text++;
    else if (ends_line(*text))
      return text;
  }
  return text + 1;
}

/* In a name, a backslash only protects a quote or another backslash. */
static bool take_name_part(struct assembler *as, struct buffer *name) {
  const char *end = end_of_string(as->pos);
  if (end == as->pos + 1 || end[-1] != '"')
    return REJECT(as, "missing closing `\"'");
  for (const char *text = as->pos + 1; text < end - 1; text++) {
    if (*text == '\\' && (text[1] == '\\' || text[1] == '"'))
      text++;
    else if (*text == '\\')
      warn_in_statement(as, "`\\%c' is no escape in a symbol's name", text[1]);
    buffer_append_byte(name, (uint8_t)*text);
  }
  as->pos = end;
  return true;
}

/* Gives a lasting copy of BYTES, which are released. */
static struct string lasting_text(struct assembler *as, struct buffer *bytes) {
  struct string text = {bytes->size ? (const char *)bytes->data : "", bytes->size};
  text = padded_copy(as, text);
  buffer_release(bytes);
  return text;
}

/* Strings with only blanks between them are one name. */
static bool expect_quoted_name(struct assembler *as, struct string *name) {
  struct buffer bytes = {0};
  bool is_whole;
  do
    is_whole = take_name_part(as, &bytes);
  while (is_whole && peek(as) == '"');
  *name = lasting_text(as, &bytes);
  return is_whole && (name->length || REJECT(as, "expected symbol name"));
}

bool expect_name(struct assembler *as, struct string *name) {
  char first = peek(as);
  if (first == '"')
    return expect_quoted_name(as, name);
  if (!has_class(as, first, CLASS_NAME_START))
    return REJECT(as, "expected symbol name");
  *name = string_between(as->pos, skip_symbol_name(as, as->pos));
  as->pos += name->length;
  return true;
}

bool expect_loose_name(struct assembler *as, struct string *name) {
  if (peek(as) == '"')
    return expect_string(as, name);
  const char *start = as->pos;
  const char *text = skip_symbol_characters(start);
  while (*text != ',' && !has_class(as, *text, CLASS_BLANK | CLASS_STATEMENT_END) &&
         !(text[0] == '/' &&
           (text[1] == '*' || (text[1] == '/' && as->target->has_double_slash_comments))))
    text = skip_symbol_characters(text + 1);
  as->pos = text;
  *name = string_between(start, text);
  return name->length || REJECT(as, "missing name");
}

/* Reads what follows a backslash. */
static uint8_t take_escape(const char **text) {
  static const char letters[] = "bfnrtv";
  static const char meanings[] = "\b\f\n\r\t\v";
  enum { OCTAL_DIGITS = 3 };
  unsigned value = 0;
  if (is_digit(**text)) {
    for (int i = 0; i < OCTAL_DIGITS && is_digit(**text); i++)
      value = value * 8 + digit_value(*(*text)++);
    return (uint8_t)value;
  }
  char letter = *(*text)++;
  if (lower_case(letter) == 'x') {
    while (digit_value(**text) < 16)
      value = value * 16 + digit_value(*(*text)++);
    return (uint8_t)value;
  }
  const char *known = strchr(letters, letter);
  return (uint8_t)(known ? meanings[known - letters] : letter);
}

bool expect_string_bytes(struct assembler *as, struct buffer *out) {
  if (peek(as) != '"')
    return REJECT(as, "expected a string");
  const char *text = as->pos + 1;
  for (;;) {
    size_t plain = strcspn(text, "\"\\\n");
    buffer_append(out, text, plain);
    text += plain;
    if (*text != '\\' || !text[1])
      break;
    text++;
    buffer_append_byte(out, take_escape(&text));
  }
  if (*text != '"')
    return REJECT(as, "missing closing `\"'");
  as->pos = text + 1;
  return true;
}

bool expect_string(struct assembler *as, struct string *text) {
  struct buffer bytes = {0};
  bool is_whole = expect_string_bytes(as, &bytes);
  *text = lasting_text(as, &bytes);
  return is_whole;
}

uint8_t take_character_constant(struct assembler *as) {
  const char *text = as->pos + 1;
  uint8_t value = (uint8_t)*text;
  if (*text == '\\' && !ends_line(text[1])) {
    /* Unlike a string, a character constant has no numeric escapes. */
    text++;
    bool is_numeric = is_digit(*text) || lower_case(*text) == 'x';
    value = is_numeric ? (uint8_t)*text++ : take_escape(&text);
  } else if (!ends_line(*text)) {
    text++;
  }
  as->pos = text + (*text == '\'');
  return value;
}

void skip_statement(struct assembler *as) {
  for (;;) {
    while (!has_class(as, *as->pos, CLASS_SPECIAL))
      as->pos++;
    char next = peek(as);
    /* In the body of a macro, \@ is its counter even where @ starts a comment. */
    bool is_counter = next == '@' && as->pos > as->input.frame.start && as->pos[-1] == '\\';
    if (has_class(as, next, CLASS_STATEMENT_END) && !is_counter)
      return;
    if (next == '"')
      as->pos = end_of_string(as->pos);
    else if (next == '\'')
      take_character_constant(as);
    else
      as->pos++;
  }
}

void finish_statement(struct assembler *as) {
  if (at_statement_end(as))
    return;
  error_here(as, "junk at end of line, first unrecognized character is `%c'", *as->pos);
  skip_statement(as);
}

static bool is_word_character(const struct assembler *as, char character) {
  return has_class(as, character, CLASS_NAME) ||
         (character && strchr(as->target->word_characters, character));
}

const char *take_tidied_text(struct assembler *as) {
  struct writer *out = &as->scratch;
  writer_clear(out);
  bool follows_word = false;
  for (const char *before = as->pos; !at_statement_end(as); before = as->pos) {
    const char *start = as->pos;
    bool is_word = is_word_character(as, *start);
    if (start != before && follows_word && (is_word || strchr("\"'\\", *start)))
      write_char(out, ' ');
    follows_word = is_word || *start == '"' || *start == '\'';
    if (*start == '\'' && !as->macros.is_alternate) {
      write_decimal(out, take_character_constant(as));
      continue;
    }
    as->pos = *start == '"' ? end_of_string(start) : end_of_name(as, start);
    as->pos += as->pos == start;
    write_string(out, string_between(start, as->pos));
  }
  return writer_c_string(out);
}
