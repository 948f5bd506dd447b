/* Directives that store numbers, strings, files and relocations. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/number.h"

static void read_integer(struct assembler *as, unsigned size) {
  char first = peek(as);
  if (UNLIKELY(first == ',' || has_class(as, first, CLASS_STATEMENT_END))) {
    warn_in_statement(as, "zero assumed for missing expression");
    emit_fill(as, size, 0, 1);
    return;
  }
  uint32_t number;
  if (size <= sizeof(uint64_t) && take_lone_number(as, &number)) {
    as->input.frame.has_literal_data = true;
    warn_if_truncated(as, number, size);
    emit_uint(as, number, size);
    return;
  }
  struct expression expression;
  unsigned modifier;
  if (parse_modified_expression(as, &expression, &modifier) && UNLIKELY(modifier))
    as->target->emit_modified(as, &expression, size, modifier);
  else
    emit_expression(as, &expression, size);
}

void directive_integers(struct assembler *as, int variant) {
  if (at_statement_end(as))
    return;
  announce_content(as, CONTENT_DATA);
  unsigned size = integer_size(as, variant);
  do
    read_integer(as, size);
  while (take(as, ','));
}

void directive_floats(struct assembler *as, int format) {
  if (at_statement_end(as))
    return;
  announce_content(as, CONTENT_DATA);
  uint8_t bytes[FLOAT_MAX_SIZE];
  while (parse_float(as, (enum float_format)format, bytes)) {
    emit_bytes(as, bytes, float_size((enum float_format)format));
    if (!take(as, ','))
      return;
  }
}

static NEVER_INLINE void emit_wide_leb(struct assembler *as, struct wide_number number,
                                       bool is_signed) {
  enum { MORE = 0x80, SIGN = 0x40, GROUP_BITS = 7 };
  uint64_t *words = number.words;
  const uint64_t sign = words[WIDE_WORDS - 1];
  if (sign && !is_signed)
    error_in_statement(as, "a negative number of over 64 bits has no unsigned form");
  for (bool is_last = false; !is_last;) {
    uint8_t group = words[0] % MORE;
    is_last = !is_signed || (group & SIGN) == (sign & SIGN);
    for (size_t i = 0; i + 1 < WIDE_WORDS; i++) {
      words[i] = words[i] >> GROUP_BITS | words[i + 1] << (64 - GROUP_BITS);
      is_last = is_last && words[i] == sign;
    }
    emit_byte(as, group | (is_last ? 0 : MORE));
  }
}

void emit_leb_expression(struct assembler *as, const struct expression *number,
                         enum tail_kind kind) {
  if (number->kind > EXPRESSION_WIDE)
    emit_tail(as, kind, value_of(as, number));
  else if (number->kind == EXPRESSION_WIDE || (kind == TAIL_SLEB && number->sign_differs))
    emit_wide_leb(as, exact_number(as, number), kind == TAIL_SLEB);
  else if (kind == TAIL_ULEB)
    emit_uleb(as, (uint64_t)number->addend);
  else
    emit_sleb(as, number->addend);
}

void directive_leb(struct assembler *as, int kind) {
  if (at_statement_end(as))
    return;
  announce_content(as, CONTENT_DATA);
  do {
    struct expression number;
    parse_expression(as, &number);
    emit_leb_expression(as, &number, (enum tail_kind)kind);
  } while (take(as, ','));
}

/* Strings with only blanks between them are one string. */
static bool read_joined_strings(struct assembler *as, struct buffer *out) {
  do {
    if (!expect_string_bytes(as, out))
      return false;
  } while (peek(as) == '"');
  return true;
}

static bool read_wide_string(struct assembler *as, unsigned character_size) {
  struct buffer narrow = {0};
  bool is_whole = read_joined_strings(as, &narrow);
  for (size_t i = 0; i < narrow.size; i++)
    emit_uint(as, narrow.data[i], character_size);
  buffer_release(&narrow);
  return is_whole;
}

/* <NUMBER> is one character. */
static bool read_character_code(struct assembler *as, unsigned size) {
  struct expression code;
  if (!parse_operand(as, &code) || !expect(as, '>'))
    return false;
  emit_expression(as, &code, size ? size : 1);
  return true;
}

/* The terminator is as wide as a character. */
void directive_strings(struct assembler *as, int terminator_size) {
  announce_content(as, CONTENT_DATA);
  while (!at_statement_end(as)) {
    if (take(as, ',') || (take(as, '<') && read_character_code(as, (unsigned)terminator_size)))
      continue;
    if (!(terminator_size > 1 ? read_wide_string(as, (unsigned)terminator_size)
                              : read_joined_strings(as, &as->subsection->bytes)))
      return;
    emit_uint(as, 0, (unsigned)terminator_size);
  }
}

void read_identification(struct assembler *as, struct section *section) {
  struct buffer *bytes = &section->subsections->bytes;
  while (expect_string_bytes(as, bytes)) {
    buffer_append_byte(bytes, 0);
    if (!take(as, ','))
      return;
  }
}

enum { NOT_BASE64 = 64 };

/* The six bits that each character stands for, or NOT_BASE64. */
static const uint8_t *base64_values(void) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  static uint8_t values[UCHAR_MAX + 1];
  if (!values[0]) {
    memset(values, NOT_BASE64, sizeof values);
    for (uint8_t i = 0; alphabet[i]; i++)
      values[(unsigned char)alphabet[i]] = i;
  }
  return values;
}

/* Four characters hold three bytes. A last group of two or three is padded with `='. */
static bool read_base64(struct assembler *as) {
  const uint8_t *values = base64_values();
  if (!expect(as, '"'))
    return false;
  const unsigned char *text = (const unsigned char *)as->pos;
  for (; (values[text[0]] | values[text[1]] | values[text[2]] | values[text[3]]) < NOT_BASE64;
       text += 4) {
    uint32_t bits = (uint32_t)(values[text[0]] << 18 | values[text[1]] << 12 |
                               values[text[2]] << 6 | values[text[3]]);
    buffer_append_uint(&as->subsection->bytes, bits, 3, true);
  }
  unsigned count = 0;
  uint32_t bits = 0;
  for (; values[text[count]] < NOT_BASE64; count++)
    bits = bits << 6 | values[text[count]];
  as->pos = (const char *)text + count;
  size_t padding = strspn(as->pos, "=");
  if (count == 1 || as->pos[padding] != '"' || (padding && (!count || count + padding != 4))) {
    error_here(as, "invalid .base64 string");
    skip_line(as);
    return false;
  }
  if (count && !padding)
    warn_in_statement(as, ".base64 string terminated early");
  if (count)
    buffer_append_uint(&as->subsection->bytes, bits >> (count * 6 % 8), count - 1, true);
  as->pos += padding + 1;
  return true;
}

static void directive_base64(struct assembler *as, int unused) {
  (void)unused;
  announce_content(as, CONTENT_DATA);
  while (read_base64(as) && take(as, ','))
    continue;
}

/* .incbin "FILE"[, SKIP[, COUNT]] */
static void directive_incbin(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  struct string contents;
  int64_t skip = 0;
  if (!expect_string(as, &name) || (take(as, ',') && !parse_constant(as, &skip)) ||
      !source_read_binary(as, name.data, &contents))
    return;
  int64_t count = 0;
  if (take(as, ',') && parse_constant(as, &count) && count == 0)
    warn_in_statement(as, "a count of zero includes the rest of the file");
  if ((uint64_t)skip > contents.length || (uint64_t)count > contents.length - (uint64_t)skip) {
    error_in_statement(as, "skip (%lld) or count (%lld) invalid for file size (%zu)",
                       (long long)skip, (long long)count, contents.length);
    return;
  }
  size_t size = count ? (size_t)count : contents.length - (size_t)skip;
  if (as->input.frame.kind != SOURCE_FILE && as->input.frame.multiplicity > 1)
    source_charge_expansion(as, size);
  announce_content(as, CONTENT_DATA);
  emit_bytes(as, contents.data + skip, size);
}

static bool find_relocation(struct assembler *as, struct string name,
                            struct requested_relocation *request) {
  static const char *const by_size[] = {[0] = "bfd_reloc_none",
                                        [1] = "bfd_reloc_8",
                                        [2] = "bfd_reloc_16",
                                        [4] = "bfd_reloc_32",
                                        [8] = "bfd_reloc_64"};
  for (size_t size = 0; size < COUNT_OF(by_size); size++) {
    if (by_size[size] && is_word(name, by_size[size])) {
      request->type = size ? FIXUP_DATA : 0;
      request->size = (uint8_t)size;
      return true;
    }
  }
  uint32_t type;
  if (!target_find_relocation(as->machine, arena_copy_string(&as->arena, name), &type))
    return false;
  request->type = (uint16_t)type;
  request->size = as->machine->uses_addends ? 0 : target_relocation(as->machine, type)->size;
  return true;
}

static void add_request(struct assembler *as, struct requested_relocation *request,
                        const struct expression *place, const struct expression *value) {
  request->section = current_section(as);
  request->place = value_of(as, place);
  request->value = value_of(as, value);
  request->location = statement_location(as);
  struct section_table *table = &as->sections;
  *(table->last_request ? &table->last_request->next : &table->first_request) = request;
  table->last_request = request;
}

/* .reloc PLACE, TYPE[, VALUE] */
static void directive_reloc(struct assembler *as, int unused) {
  (void)unused;
  struct requested_relocation *request = ARENA_NEW(&as->arena, struct requested_relocation);
  struct expression place;
  struct expression value = constant_expression(0);
  if (!parse_expression(as, &place) || !expect(as, ','))
    return;
  struct string name = take_word(as);
  if (!find_relocation(as, name, request)) {
    error_at_text(as, name.data, "unrecognized reloc type");
    return;
  }
  if (take(as, ',') && !parse_expression(as, &value))
    return;
  add_request(as, request, &place, &value);
}

/* .vtable_inherit CHILD, PARENT and .vtable_entry TABLE, OFFSET */
static void directive_vtable(struct assembler *as, int is_entry) {
  struct requested_relocation *request = ARENA_NEW(&as->arena, struct requested_relocation);
  struct expression first;
  struct expression second;
  if (!parse_expression(as, &first) || !expect(as, ',') || !parse_expression(as, &second))
    return;
  for (uint32_t type = 0; type < as->machine->relocation_count; type++) {
    const struct relocation_type *facts = target_relocation(as->machine, type);
    if (facts && ends_with(facts->name, is_entry ? "_GNU_VTENTRY" : "_GNU_VTINHERIT"))
      request->type = (uint16_t)type;
  }
  const struct expression here = symbol_expression(symbol_here(as), 0);
  if (!request->type)
    error_in_statement(as, "this machine has no relocations for virtual tables");
  else if (!is_entry)
    add_request(as, request, &first, &second);
  else if (combine(as, EXPRESSION_ADD, &first, &second))
    add_request(as, request, &here, &first);
}

const struct directive data_directives[] = {
    {".byte", directive_integers, 1},
    {".2byte", directive_integers, 2},
    {".short", directive_integers, 2},
    {".hword", directive_integers, 2},
    {".word", directive_integers, INTEGER_OF_WORD},
    {".4byte", directive_integers, 4},
    {".int", directive_integers, 4},
    {".long", directive_integers, 4},
    {".8byte", directive_integers, 8},
    {".quad", directive_integers, 8},
    {".octa", directive_integers, 16},
    {".dc", directive_integers, 2},
    {".dc.a", directive_integers, INTEGER_OF_ADDRESS},
    {".dc.b", directive_integers, 1},
    {".dc.w", directive_integers, 2},
    {".dc.l", directive_integers, 4},
    {".dc.s", directive_floats, FLOAT_SINGLE},
    {".dc.d", directive_floats, FLOAT_DOUBLE},
    {".dc.x", directive_floats, FLOAT_EXTENDED},
    {".float", directive_floats, FLOAT_SINGLE},
    {".single", directive_floats, FLOAT_SINGLE},
    {".double", directive_floats, FLOAT_DOUBLE},
    {".uleb128", directive_leb, TAIL_ULEB},
    {".sleb128", directive_leb, TAIL_SLEB},
    {".ascii", directive_strings, 0},
    {".asciz", directive_strings, 1},
    {".string", directive_strings, 1},
    {".string8", directive_strings, 1},
    {".string16", directive_strings, 2},
    {".string32", directive_strings, 4},
    {".string64", directive_strings, 8},
    {".base64", directive_base64, 0},
    {".incbin", directive_incbin, 0},
    {".reloc", directive_reloc, 0},
    {".vtable_inherit", directive_vtable, false},
    {".vtable_entry", directive_vtable, true},
    {0},
};
