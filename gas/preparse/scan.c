/* Recognising plain lines. Each function takes only the form that compilers write, and gives null
   or NOT_PLAIN for any other, which is left to the parser. So nothing here reports a mistake. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/number.h"
#include "gas/preparse/block.h"
#include "support/byte_match.h"
#include "support/memory.h"

/* A block ends once it has room for fewer bytes than this, so that few strings fail to fit. */
enum { ROOM_FOR_LINE = 512 };

struct scanner {
  const struct assembler *as;
  uint8_t classes[UCHAR_MAX + 1];
  bool big_endian, has_double_slash_comments;
  /* Where the block's next line, name and byte go. The block itself is only written, since reading
     would wait for the core that has last used it. */
  struct plain_line *line;
  struct symbol_key *name;
  uint8_t *byte, *byte_limit;
  struct word_cache directive_cache;
  struct literal_lines literal_lines;
  struct {
    struct plain_line line;
    struct symbol_key names[2];
    uint8_t bytes[ROOM_FOR_LINE];
  } scratch; /* In place of a block, for scan_literal_line. */
};

struct scanner *scanner_new(const struct assembler *as) {
  struct scanner *scanner = allocate_zeroed(1, sizeof *scanner);
  scanner->as = as;
  memcpy(scanner->classes, as->character_classes, sizeof scanner->classes);
  scanner->big_endian = as->machine->encoding.big_endian;
  scanner->has_double_slash_comments = as->target->has_double_slash_comments;
  return scanner;
}

static ALWAYS_INLINE bool is_of_class(const struct scanner *scanner, char character,
                                      unsigned classes) {
  return (scanner->classes[(unsigned char)character] & classes) == classes;
}

/* clang lines its comments up with spaces, so those are skipped many at a time. */
static const char *skip_many_blanks(const struct scanner *scanner, const char *text) {
  static const uint8_t spaces[BYTES_PER_MATCH + 1] = "                ";
  while (is_of_class(scanner, *text, CLASS_BLANK))
    text += 1 + lowest_set_bit(~equal_bytes((const uint8_t *)text + 1, spaces));
  return text;
}

static ALWAYS_INLINE const char *skip_blanks(const struct scanner *scanner, const char *text) {
  text += is_of_class(scanner, *text, CLASS_BLANK);
  return UNLIKELY(is_of_class(scanner, *text, CLASS_BLANK)) ? skip_many_blanks(scanner, text)
                                                            : text;
}

/* Whether TEXT is not null, and the line has only blanks and a comment from there on. */
static ALWAYS_INLINE bool ends_line(const struct scanner *scanner, const char *text) {
  if (!text)
    return false;
  if (LIKELY(*text == '\n'))
    return true;
  text = skip_blanks(scanner, text);
  return *text == '\n' || is_of_class(scanner, *text, CLASS_LINE_COMMENT | CLASS_STATEMENT_END) ||
         (scanner->has_double_slash_comments && text[0] == '/' && text[1] == '/');
}

/* A name that ends in a dot, as the location counter does, may be no symbol's. */
static ALWAYS_INLINE bool add_name(struct scanner *scanner, struct string name) {
  if (name.length == 0 || is_digit(name.data[0]) || name.data[name.length - 1] == '.')
    return false;
  make_source_key(scanner->name++, name);
  return true;
}

/* The functions that read a part of a line return what follows it. */
static ALWAYS_INLINE const char *scan_name(struct scanner *scanner, const char *text) {
  const char *end = skip_symbol_characters(text);
  return add_name(scanner, string_between(text, end)) ? end : NULL;
}

static ALWAYS_INLINE const char *scan_number(const struct scanner *scanner, const char *text,
                                             uint32_t *value) {
  return is_digit(*text) ? read_short_number(scanner->classes, text, value) : NULL;
}

static ALWAYS_INLINE bool has_byte_room(const struct scanner *scanner, size_t size) {
  return size <= (size_t)(scanner->byte_limit - scanner->byte);
}

/* How a number is stored: in 1 to 8 bytes, or as one of these. */
enum { AS_ULEB = -1, AS_SLEB = -2 };

static ALWAYS_INLINE const char *scan_literal(struct scanner *scanner, const char *text, int form) {
  bool is_negative = *text == '-';
  uint32_t magnitude;
  if (!(text = scan_number(scanner, text + is_negative, &magnitude)) ||
      !has_byte_room(scanner, LEB128_MAX_SIZE))
    return NULL;
  int64_t value = is_negative ? -(int64_t)magnitude : magnitude;
  if (form == AS_ULEB) {
    scanner->byte += store_uleb(scanner->byte, (uint64_t)value);
  } else if (form == AS_SLEB) {
    scanner->byte += store_sleb(scanner->byte, value);
  } else if (fits_field(value, (unsigned)form)) {
    store_uint_with_room(scanner->byte, (uint64_t)value, (unsigned)form, scanner->big_endian);
    scanner->byte += form;
  } else {
    return NULL;
  }
  return text;
}

/* NUMBER[, NUMBER]... or NAME[-NAME] */
static ALWAYS_INLINE enum plain_kind scan_integers(struct scanner *scanner, const char *text,
                                                   int form) {
  if (is_digit(*text) || *text == '-') {
    while ((text = scan_literal(scanner, text, form)) && *text == ',')
      text = skip_blanks(scanner, text + 1);
    return ends_line(scanner, text) ? PLAIN_BYTES : NOT_PLAIN;
  }
  if ((text = scan_name(scanner, text)) && *text == '-')
    text = scan_name(scanner, text + 1);
  if (form == AS_SLEB || !ends_line(scanner, text))
    return NOT_PLAIN;
  scanner->line->size = (uint8_t)form;
  return form == AS_ULEB ? PLAIN_ULEB : PLAIN_INTEGER;
}

/* One string with no escapes. */
static enum plain_kind scan_string(struct scanner *scanner, const char *text, bool is_terminated) {
  if (*text++ != '"')
    return NOT_PLAIN;
  size_t length = strcspn(text, "\"\\\n");
  if (text[length] != '"' || !ends_line(scanner, text + length + 1) ||
      !has_byte_room(scanner, length + 1))
    return NOT_PLAIN;
  memcpy(scanner->byte, text, length);
  scanner->byte[length] = 0;
  scanner->byte += length + is_terminated;
  return PLAIN_BYTES;
}

/* Moves *TEXT past WORD, if that is next. */
static ALWAYS_INLINE bool skip_word(const char **text, const char *word) {
  if (memcmp(*text, word, strlen(word)) != 0)
    return false;
  *text += strlen(word);
  return true;
}

/* FILE LINE COLUMN [is_stmt 0|1] [discriminator NUMBER] [view NAME] */
static ALWAYS_INLINE enum plain_kind scan_loc(struct scanner *scanner, const char *text) {
  struct plain_loc *loc = &scanner->line->loc;
  *loc = (struct plain_loc){0};
  if (!(text = scan_number(scanner, text, &loc->file)) || *text != ' ' ||
      !(text = scan_number(scanner, text + 1, &loc->line)) || *text != ' ' ||
      !(text = scan_number(scanner, text + 1, &loc->column)))
    return NOT_PLAIN;
  if (skip_word(&text, " is_stmt ")) {
    unsigned is_statement = (unsigned)(*text++ - '0');
    if (is_statement > 1)
      return NOT_PLAIN;
    loc->changed_flags = LINE_IS_STATEMENT;
    loc->flags = is_statement ? LINE_IS_STATEMENT : 0;
  }
  if (skip_word(&text, " discriminator ")) {
    uint32_t number;
    if (!(text = scan_number(scanner, text, &number)) || number > UINT16_MAX)
      return NOT_PLAIN;
    loc->discriminator = (uint16_t)number;
  }
  if (skip_word(&text, " view "))
    text = scan_name(scanner, text);
  return ends_line(scanner, text) ? PLAIN_LOC : NOT_PLAIN;
}

static ALWAYS_INLINE enum plain_kind
scan_operands(struct scanner *scanner, const struct directive *directive, const char *text) {
  int variant = directive->variant;
  if (directive->handle == directive_loc)
    return scan_loc(scanner, text);
  if (directive->handle == directive_leb)
    return scan_integers(scanner, text, variant == TAIL_ULEB ? AS_ULEB : AS_SLEB);
  /* The size of an address can change, as it does with RISC-V's `.attribute arch`. */
  if (directive->handle == directive_integers && variant != INTEGER_OF_ADDRESS) {
    unsigned size = integer_size(scanner->as, variant);
    return size <= sizeof(uint64_t) ? scan_integers(scanner, text, (int)size) : NOT_PLAIN;
  }
  if (directive->handle == directive_strings && variant <= 1)
    return scan_string(scanner, text, variant);
  return NOT_PLAIN;
}

/* Adds the statement's names or bytes to the block, and sets its line's `size` or `loc`. */
static ALWAYS_INLINE enum plain_kind scan_statement(struct scanner *scanner, const char *text) {
  const char *end = skip_symbol_characters(text);
  struct string word = string_between(text, end);
  if (*end == ':')
    return ends_line(scanner, end + 1) && add_name(scanner, word) ? PLAIN_LABEL : NOT_PLAIN;
  if (*text != '.' || word.length > LONGEST_CACHED_WORD || *end == '@')
    return NOT_PLAIN;
  const struct directive *directive =
      find_directive_in_source(scanner->as, &scanner->directive_cache, word);
  return directive ? scan_operands(scanner, directive, skip_blanks(scanner, end)) : NOT_PLAIN;
}

/* Does what scan_statement does for the whole line TEXT, by way of the remembered lines. */
static ALWAYS_INLINE enum plain_kind scan_line(struct scanner *scanner, struct string text) {
  uint64_t key[2] = {0};
  struct literal_line *literal = NULL;
  uint8_t *bytes = scanner->byte;
  if (text.length <= LONGEST_LITERAL_LINE) {
    literal = literal_line_slot(&scanner->literal_lines, text, key);
    if (literal_line_has_key(literal, key)) {
      memcpy(bytes, literal->bytes, sizeof literal->bytes);
      scanner->byte = bytes + literal->size;
      return PLAIN_BYTES;
    }
  }
  enum plain_kind kind = scan_statement(scanner, text.data);
  size_t size = (size_t)(scanner->byte - bytes);
  if (literal && kind == PLAIN_BYTES && size <= sizeof literal->bytes) {
    *literal = (struct literal_line){{key[0], key[1]}, .size = (uint8_t)size};
    memcpy(literal->bytes, bytes, sizeof literal->bytes);
  }
  return kind;
}

void scan_literal_line(struct scanner *scanner, const char *text, struct literal_line *literal) {
  uint8_t *bytes = scanner->scratch.bytes;
  scanner->line = &scanner->scratch.line;
  scanner->name = scanner->scratch.names;
  scanner->byte = bytes;
  scanner->byte_limit = bytes + sizeof scanner->scratch.bytes;
  if (scan_statement(scanner, text) != PLAIN_BYTES || scanner->byte > bytes + sizeof literal->bytes)
    return;
  literal->size = (uint8_t)(scanner->byte - bytes);
  memcpy(literal->bytes, bytes, sizeof literal->bytes);
}

/* Adds the line TEXT, which is at offset START, to the block if it is plain. PREVIOUS is the kind
   of the line before it. */
static ALWAYS_INLINE enum plain_kind add_line(struct scanner *scanner, struct block *block,
                                              struct string text, uint32_t start,
                                              enum plain_kind previous) {
  struct symbol_key *first_name = scanner->name;
  uint8_t *first_byte = scanner->byte;
  enum plain_kind kind = scan_line(scanner, text);
  struct plain_line *line = scanner->line;
  uint32_t end = start + (uint32_t)text.length;
  uint16_t end_byte = (uint16_t)(scanner->byte - block->bytes);
  if (kind == NOT_PLAIN) {
    scanner->name = first_name;
    scanner->byte = first_byte;
  } else if (kind == PLAIN_BYTES && previous == PLAIN_BYTES) {
    line[-1].end = end;
    line[-1].end_index = end_byte;
  } else {
    bool has_bytes = kind == PLAIN_BYTES;
    line->start = start;
    line->end = end;
    line->index = (uint16_t)(has_bytes ? first_byte - block->bytes : first_name - block->names);
    line->end_index = has_bytes ? end_byte : (uint16_t)(scanner->name - block->names);
    line->kind = (uint8_t)kind;
    line->is_adjacent = previous != NOT_PLAIN;
    scanner->line++;
  }
  return kind;
}

static ALWAYS_INLINE bool has_room_for_line(const struct scanner *scanner,
                                            const struct block *block) {
  return scanner->line < block->lines + BLOCK_LINE_ROOM &&
         scanner->name <= block->names + BLOCK_NAME_ROOM - 2 &&
         has_byte_room(scanner, ROOM_FOR_LINE);
}

void scan_block(struct scanner *scanner, const char *text, size_t start, size_t end,
                struct block *block) {
  scanner->line = block->lines;
  scanner->name = block->names;
  scanner->byte = block->bytes;
  scanner->byte_limit = block->bytes + BLOCK_BYTE_ROOM;
  enum plain_kind kind = NOT_PLAIN;
  const char *next = text + start;
  while (next < text + end && has_room_for_line(scanner, block)) {
    const char *line_end = find_line_end(next);
    const char *statement = skip_blanks(scanner, next);
    /* Without a dot, only a line that is not indented can be a label. A line with no statement does
       not come between its neighbours. */
    if (*statement == '.' || (statement == next && is_of_class(scanner, *next, CLASS_NAME_START)))
      kind = add_line(scanner, block, string_between(statement, line_end),
                      (uint32_t)(statement - text), kind);
    else if (is_of_class(scanner, *statement, CLASS_NAME) || !ends_line(scanner, statement))
      kind = NOT_PLAIN;
    next = line_end + 1;
  }
  block->start = (uint32_t)start;
  block->end = (uint32_t)(next - text);
  block->name_count = (uint32_t)(scanner->name - block->names);
  *scanner->line = (struct plain_line){.start = (uint32_t)(next - text)};
}
