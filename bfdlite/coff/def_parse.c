/* The parser of module-definition files. It takes what Microsoft's, GNU's and LLVM's tools take. */
#include "bfdlite/coff/def.h"

#include "support/bits.h"
#include "support/input_file.h"
#include "support/named_value.h"

#include <iconv.h>

enum token_kind {
  TOKEN_END,
  TOKEN_WORD,
  TOKEN_QUOTED,
  TOKEN_AT,
  TOKEN_EQUALS,
  TOKEN_DOUBLE_EQUALS,
  TOKEN_COMMA,
  TOKEN_BAD
};

struct token {
  enum token_kind kind;
  struct string text;
  size_t line;
  bool starts_line;
};

struct parser {
  struct def_file *def;
  const char *next, *end;
  size_t line, previous_line; /* Of `next`, and of the last token that was taken. */
  struct token token;         /* The one that comes next. */
  struct arena *arena;
  struct error *error;
};

static bool is_word_character(char character) {
  return (unsigned char)character > ' ' && character != '=' && character != ',' &&
         character != ';' && character != '"';
}

/* A comment starts with a semicolon or, as GNU's dlltool has it, with a star where a word could. */
static void skip_space_and_comments(struct parser *parser) {
  bool is_comment = false;
  for (; parser->next < parser->end; parser->next++) {
    char character = *parser->next;
    is_comment = character == ';' || character == '*' || (is_comment && character != '\n');
    if (!character || (!is_comment && (unsigned char)character > ' '))
      return;
    parser->line += character == '\n';
  }
}

static enum token_kind scan_quoted(struct parser *parser, char quote) {
  while (parser->next < parser->end && *parser->next != quote && *parser->next != '\n' &&
         *parser->next)
    parser->next++;
  if (parser->next == parser->end || *parser->next != quote)
    return TOKEN_BAD;
  parser->next++;
  return TOKEN_QUOTED;
}

/* "@5" is an ordinal, but "@f@8" is a name. */
static enum token_kind scan(struct parser *parser) {
  if (parser->next == parser->end)
    return TOKEN_END;
  char first = *parser->next++;
  char second = parser->next < parser->end ? *parser->next : ' ';
  if (first == '"' || first == '\'')
    return scan_quoted(parser, first);
  if (first == '=') {
    parser->next += second == '=';
    return second == '=' ? TOKEN_DOUBLE_EQUALS : TOKEN_EQUALS;
  }
  if (first == '@' && (digit_value(second) < 10 || !is_word_character(second)))
    return TOKEN_AT;
  if (!is_word_character(first))
    return first == ',' ? TOKEN_COMMA : TOKEN_BAD;
  while (parser->next < parser->end && is_word_character(*parser->next))
    parser->next++;
  return TOKEN_WORD;
}

static void advance(struct parser *parser) {
  parser->previous_line = parser->token.line;
  skip_space_and_comments(parser);
  const char *start = parser->next;
  enum token_kind kind = scan(parser);
  size_t quote = kind == TOKEN_QUOTED;
  parser->token =
      (struct token){kind, string_between(start + quote, parser->next - quote), parser->line,
                     kind == TOKEN_END || parser->line != parser->previous_line};
}

static struct token token_after_next(const struct parser *parser) {
  struct parser ahead = *parser;
  advance(&ahead);
  return ahead.token;
}

static bool expected(const struct parser *parser, const char *what) {
  enum { LONGEST_QUOTATION = 60 };
  const struct token *token = &parser->token;
  if (token->kind == TOKEN_END)
    return FAIL(parser->error, "%zu: syntax error: expected %s at the end", parser->previous_line,
                what);
  if (token->kind == TOKEN_BAD)
    return FAIL(parser->error, "%zu: syntax error: %s", token->line,
                token->text.data[0] ? "a quote is not closed"
                                    : "a NUL byte; UTF-16 needs a byte-order mark");
  return FAIL(parser->error, "%zu: syntax error: expected %s, not '%.*s'", token->line, what,
              (int)min_u64(token->text.length, LONGEST_QUOTATION), token->text.data);
}

static bool take(struct parser *parser, enum token_kind kind) {
  if (parser->token.kind != kind)
    return false;
  advance(parser);
  return true;
}

static bool is_keyword(const struct token *token, const char *word) {
  return token->kind == TOKEN_WORD && token->text.data[0] == word[0] &&
         string_is(token->text, word);
}

/* An attribute may be in lower case, but at the start of a line that is an export's name. */
static bool take_attribute(struct parser *parser, const char *word) {
  const struct token *token = &parser->token;
  bool matches = token->starts_line
                     ? is_keyword(token, word)
                     : token->kind == TOKEN_WORD && string_is_any_case(token->text, word);
  return matches && take(parser, TOKEN_WORD);
}

static bool is_name(const struct token *token) {
  return (token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED) && token->text.length;
}

static bool parse_name(struct parser *parser, const char **name) {
  if (!is_name(&parser->token))
    return expected(parser, "a name");
  *name = arena_copy_string(parser->arena, parser->token.text);
  advance(parser);
  return true;
}

/* Decimal or hex. The rest of the word becomes the next token: GNU's dlltool writes "@ 7PRIVATE".
 */
static bool parse_integer(struct parser *parser, uint64_t most, uint64_t *value) {
  struct string text = parser->token.text;
  if (parser->token.kind != TOKEN_WORD || digit_value(text.data[0]) >= 10)
    return expected(parser, "a number");
  unsigned base = string_starts_with(text, "0x") || string_starts_with(text, "0X") ? 16 : 10;
  size_t i = base == 16 ? 2 : 0;
  for (*value = 0; i < text.length && digit_value(text.data[i]) < base; i++) {
    if (*value > (most - digit_value(text.data[i])) / base)
      return expected(parser, most == UINT16_MAX ? "a number below 65536" : "a number of 64 bits");
    *value = *value * base + digit_value(text.data[i]);
  }
  if (i < text.length && text.data[i] != '.' &&
      !string_is(string_between(text.data + i, parser->next), "PRIVATE"))
    return expected(parser, "a number");
  parser->next = text.data + i;
  advance(parser);
  return true;
}

static bool parse_small_integer(struct parser *parser, uint16_t *value) {
  uint64_t wide = 0;
  bool parsed = parse_integer(parser, UINT16_MAX, &wide);
  *value = (uint16_t)wide;
  return parsed;
}

static uint32_t section_attribute(const struct token *token) {
  static const struct named_value attributes[] = {
      {COFF_SECTION_READ, "READ"},
      {COFF_SECTION_WRITE, "WRITE"},
      {COFF_SECTION_EXECUTE, "EXECUTE"},
      {COFF_SECTION_SHARED, "SHARED"},
  };
  for (size_t i = 0; token->kind == TOKEN_WORD && i < COUNT_OF(attributes); i++)
    if (string_is_any_case(token->text, attributes[i].name))
      return (uint32_t)attributes[i].value;
  return 0;
}

static bool is_at_statement(const struct parser *parser);

/* These words were for 16-bit Windows, and old files still have them. */
static bool take_obsolete_word(struct parser *parser) {
  static const char *const words[] = {"INITINSTANCE", "INITGLOBAL", "TERMINSTANCE", "TERMGLOBAL",
                                      "RESIDENTNAME"};
  for (size_t i = 0; !parser->token.starts_line && i < COUNT_OF(words); i++)
    if (take_attribute(parser, words[i]))
      return true;
  return false;
}

static bool parse_base(struct parser *parser) {
  bool has_comma = take(parser, TOKEN_COMMA);
  bool has_keyword = take_attribute(parser, "BASE");
  if (!has_comma && !has_keyword)
    return true;
  if (has_keyword && !take(parser, TOKEN_EQUALS))
    return expected(parser, "'='");
  parser->def->has_image_base = true;
  return parse_integer(parser, UINT64_MAX, &parser->def->image_base);
}

/* (NAME | LIBRARY) [name] [,] [BASE = address] */
static bool parse_module(struct parser *parser, const char *extension) {
  struct def_file *def = parser->def;
  const char *name = NULL;
  bool is_absent = parser->token.starts_line && is_at_statement(parser);
  if (!is_absent && !is_keyword(&parser->token, "BASE") && !parse_name(parser, &name))
    return false;
  if (name) {
    name = path_base_name(strrchr(name, '\\') ? strrchr(name, '\\') + 1 : name);
    def->name = strchr(name, '.') ? name : arena_printf(parser->arena, "%s%s", name, extension);
  }
  if (!parse_base(parser))
    return false;
  while (take_obsolete_word(parser))
    continue;
  return true;
}

static bool parse_library(struct parser *parser) { return parse_module(parser, ".dll"); }

static bool parse_program(struct parser *parser) {
  parser->def->is_program = true;
  return parse_module(parser, ".exe");
}

static bool parse_description(struct parser *parser) {
  return parse_name(parser, &parser->def->description);
}

/* (STACKSIZE | HEAPSIZE) reserve [, commit] */
static bool parse_memory_size(struct parser *parser, struct def_memory_size *size) {
  size->has_reserve = true;
  if (!parse_integer(parser, UINT64_MAX, &size->reserve))
    return false;
  size->has_commit = take(parser, TOKEN_COMMA);
  return !size->has_commit || parse_integer(parser, UINT64_MAX, &size->commit);
}

static bool parse_stack(struct parser *parser) {
  return parse_memory_size(parser, &parser->def->stack);
}

static bool parse_heap(struct parser *parser) {
  return parse_memory_size(parser, &parser->def->heap);
}

/* VERSION major[.minor] */
static bool parse_version(struct parser *parser) {
  struct token *token = &parser->token;
  parser->def->has_version = true;
  if (!parse_small_integer(parser, &parser->def->version.major))
    return false;
  if (token->starts_line || !string_starts_with(token->text, "."))
    return true;
  parser->next = token->text.data + 1;
  advance(parser);
  if (!parse_small_integer(parser, &parser->def->version.minor))
    return false;
  /* The header has no room for a third part. */
  if (!token->starts_line && string_starts_with(token->text, "."))
    advance(parser);
  return true;
}

static bool take_export_flag(struct parser *parser, struct def_export *export) {
  bool *flag = take_attribute(parser, "NONAME")     ? &export->is_nameless
               : take_attribute(parser, "DATA")     ? &export->is_data
               : take_attribute(parser, "CONSTANT") ? &export->is_constant
               : take_attribute(parser, "PRIVATE")  ? &export->is_private
                                                    : NULL;
  if (flag)
    *flag = true;
  return flag != NULL;
}

/* The attributes of an export come in any order, with or without commas. */
static bool parse_export(struct parser *parser) {
  struct def_export export = {0};
  bool is_sound = parse_name(parser, &export.name);
  while (is_sound && !is_at_statement(parser)) {
    if (take(parser, TOKEN_EQUALS)) {
      is_sound = parse_name(parser, &export.internal);
    } else if (take(parser, TOKEN_DOUBLE_EQUALS) || take_attribute(parser, "EXPORTAS")) {
      is_sound = parse_name(parser, &export.table_name);
    } else if (take(parser, TOKEN_AT)) {
      export.has_ordinal = true;
      is_sound = parse_small_integer(parser, &export.ordinal);
    } else if (!take(parser, TOKEN_COMMA) && !take_export_flag(parser, &export) &&
               !take_obsolete_word(parser)) {
      break;
    }
  }
  if (is_sound)
    VECTOR_PUSH(&parser->def->exports, export);
  return is_sound;
}

static bool parse_import(struct parser *parser) {
  struct def_import import = {0};
  const char *path;
  if (!parse_name(parser, &path))
    return false;
  if (take(parser, TOKEN_EQUALS)) {
    import.symbol = path;
    if (!parse_name(parser, &path))
      return false;
  }
  const char *dot = strrchr(path, '.');
  uint64_t ordinal = 0;
  bool is_by_ordinal = dot && parse_number(dot + 1, 10, &ordinal);
  if (!dot || !dot[1] || (is_by_ordinal && (!import.symbol || ordinal > UINT16_MAX)))
    return FAIL(
        parser->error,
        "%zu: syntax error: an import is [SYMBOL =] LIBRARY.NAME or SYMBOL = LIBRARY.ORDINAL",
        parser->previous_line);
  import.library =
      arena_printf(parser->arena, "%.*s%s", STRING_ARGUMENTS(string_between(path, dot)),
                   strchr(path, '.') == dot ? ".dll" : "");
  import.symbol = import.symbol ? import.symbol : dot + 1;
  import.table_name = is_by_ordinal ? NULL : dot + 1;
  import.ordinal = (uint16_t)ordinal;
  if (take(parser, TOKEN_DOUBLE_EQUALS) && !parse_name(parser, &import.table_name))
    return false;
  VECTOR_PUSH(&parser->def->imports, import);
  return true;
}

static bool parse_attributes_of(struct parser *parser, const char *name) {
  struct def_section section = {name, 0};
  for (uint32_t flag; (flag = section_attribute(&parser->token)); take(parser, TOKEN_COMMA)) {
    section.flags |= flag;
    advance(parser);
  }
  VECTOR_PUSH(&parser->def->sections, section);
  return section.flags || expected(parser, "READ, WRITE, EXECUTE or SHARED");
}

/* name [CLASS class] attribute... */
static bool parse_section(struct parser *parser) {
  const char *name, *class_name;
  return parse_name(parser, &name) &&
         (!take_attribute(parser, "CLASS") || parse_name(parser, &class_name)) &&
         parse_attributes_of(parser, name);
}

static bool parse_code(struct parser *parser) { return parse_attributes_of(parser, ".text"); }

static bool parse_data(struct parser *parser) { return parse_attributes_of(parser, ".data"); }

static bool parse_excluded_symbol(struct parser *parser) {
  const char *name;
  if (!parse_name(parser, &name))
    return false;
  VECTOR_PUSH(&parser->def->excluded_symbols, name);
  take(parser, TOKEN_COMMA);
  return true;
}

/* What follows a keyword. One that needs an argument is otherwise the name of an export. */
enum statement_shape { OPTIONAL_ARGUMENT, ARGUMENT, ATTRIBUTES, LIST };

static const struct statement {
  const char *keyword;
  enum statement_shape shape;
  bool (*parse)(struct parser *parser); /* Of a list, one item. */
} statements[] = {
    {"LIBRARY", OPTIONAL_ARGUMENT, parse_library},
    {"NAME", ARGUMENT, parse_program},
    {"DESCRIPTION", ARGUMENT, parse_description},
    {"STACKSIZE", ARGUMENT, parse_stack},
    {"HEAPSIZE", ARGUMENT, parse_heap},
    {"VERSION", ARGUMENT, parse_version},
    {"CODE", ATTRIBUTES, parse_code},
    {"DATA", ATTRIBUTES, parse_data},
    {"EXPORTS", LIST, parse_export},
    {"IMPORTS", LIST, parse_import},
    {"SECTIONS", LIST, parse_section},
    {"SEGMENTS", LIST, parse_section},
    {"EXCLUDE_SYMBOLS", LIST, parse_excluded_symbol},
};

static const struct statement *find_statement(const struct token *token) {
  for (size_t i = 0; i < COUNT_OF(statements); i++)
    if (is_keyword(token, statements[i].keyword))
      return &statements[i];
  return NULL;
}

/* Whether the list that is being read ends here. */
static bool is_at_statement(const struct parser *parser) {
  const struct statement *statement = find_statement(&parser->token);
  if (!statement)
    return parser->token.kind == TOKEN_END;
  struct token after = token_after_next(parser);
  if (statement->shape == ARGUMENT)
    return !after.starts_line && is_name(&after) && !is_keyword(&after, "DATA");
  return statement->shape != ATTRIBUTES || section_attribute(&after);
}

static bool parse_statement(struct parser *parser) {
  const struct statement *statement = find_statement(&parser->token);
  if (!statement)
    return expected(parser, "a keyword such as LIBRARY or EXPORTS");
  advance(parser);
  if (statement->shape != LIST)
    return statement->parse(parser);
  while (!is_at_statement(parser))
    if (!statement->parse(parser))
      return false;
  return true;
}

/* Visual Studio and PowerShell save text in UTF-16, after a byte-order mark. */
static bool decode_utf16(struct span *text, struct arena *arena, struct error *error) {
  if (!span_starts_with(*text, "\xff\xfe", 2) && !span_starts_with(*text, "\xfe\xff", 2))
    return true;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)converter == -1)
    return FAIL(error, "1: the C library cannot read UTF-16");
  size_t left = text->size, room = 2 * text->size;
  char *from = (char *)text->data, *start = arena_allocate(arena, room), *to = start;
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  *text = (struct span){(const uint8_t *)start, (size_t)(to - start)};
  return left == 0 || FAIL(error, "1: the file starts as UTF-16, but is damaged");
}

bool def_parse(struct def_file *def, struct span text, struct arena *arena, struct error *error) {
  if (!decode_utf16(&text, arena, error))
    return false;
  const char *start = text.size ? (const char *)text.data : "";
  struct parser parser = {def, start, start + text.size, .line = 1, .arena = arena, .error = error};
  advance(&parser);
  while (parser.token.kind != TOKEN_END)
    if (!parse_statement(&parser))
      return false;
  return true;
}

/* The argument is an export as a .def file has it, with commas between its parts. */
bool def_parse_export_directive(struct def_file *def, struct string argument, struct arena *arena,
                                struct error *error) {
  struct parser parser = {def, argument.data, argument.data + argument.length, .arena = arena};
  advance(&parser);
  return (parse_export(&parser) && parser.token.kind == TOKEN_END) ||
         FAIL(error, "bad directive -export:%.*s", STRING_ARGUMENTS(argument));
}

static bool separates_directives(char character) { return (unsigned char)character <= ' '; }

bool def_next_directive(struct string *text, struct string *name, struct string *argument) {
  *text = without_byte_order_mark(*text);
  size_t start = 0;
  while (start < text->length && separates_directives(text->data[start]))
    start++;
  if (start == text->length)
    return false;
  size_t end = start;
  for (bool is_quoted = false;
       end < text->length && (is_quoted || !separates_directives(text->data[end])); end++)
    is_quoted ^= text->data[end] == '"';
  start += text->data[start] == '-' || text->data[start] == '/';
  *argument = string_between(text->data + start, text->data + end);
  *name = (struct string){argument->data, 0};
  string_next_field(argument, ':', name);
  *text = (struct string){text->data + end, text->length - end};
  return true;
}
