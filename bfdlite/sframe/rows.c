/* A row of SFrame: its start, an info byte, and data words of one size. A plain row has an offset
   for each rule. A flexible one has a control word before each offset, or one zero for no rule. */
#include "bfdlite/sframe/sframe.h"
#include "support/bits.h"

enum {
  INFO_FROM_STACK_POINTER = 1 << 0,
  INFO_COUNT_SHIFT = 1,
  INFO_COUNT_MASK = 0xf,
  INFO_SIZE_SHIFT = 5,
  INFO_SIZE_MASK = 3,
  INFO_SIGNED = 1 << 7,

  CONTROL_FROM_REGISTER = 1 << 0,
  CONTROL_IN_MEMORY = 1 << 1,
  CONTROL_REGISTER_SHIFT = 3,

  MOST_WORDS = 6,
  LARGEST_WORD = 4,
};

static int32_t read_offset(struct cursor *words, unsigned size) {
  return (int32_t)sign_extend(cursor_uint(words, size), size * 8);
}

static struct sframe_rule read_flexible_rule(struct cursor *words, unsigned size) {
  uint32_t control = cursor_at_end(words) ? 0 : (uint32_t)cursor_uint(words, size);
  if (control == 0)
    return (struct sframe_rule){0};
  return (struct sframe_rule){control & CONTROL_FROM_REGISTER, control & CONTROL_IN_MEMORY,
                              control >> CONTROL_REGISTER_SHIFT, read_offset(words, size)};
}

/* An offset of zero only holds the place of a rule. */
static struct sframe_rule read_plain_rule(struct cursor *words, unsigned size) {
  int32_t offset = cursor_at_end(words) ? 0 : read_offset(words, size);
  return (struct sframe_rule){.is_in_memory = offset != 0, .offset = offset};
}

struct sframe_row sframe_read_row(struct cursor *rows, const struct sframe_header *header,
                                  const struct sframe_function *function) {
  const struct sframe_abi *abi = header->abi;
  struct sframe_row row = {.start = (uint32_t)cursor_uint(rows, function->row_start_size)};
  uint8_t info = cursor_u8(rows);
  unsigned size = 1U << (info >> INFO_SIZE_SHIFT & INFO_SIZE_MASK);
  struct cursor words =
      cursor_split(rows, (uint64_t)size * (info >> INFO_COUNT_SHIFT & INFO_COUNT_MASK));
  row.return_address_is_signed = info & INFO_SIGNED;
  row.is_outermost = cursor_at_end(&words);
  if (function->is_flexible) {
    row.cfa = read_flexible_rule(&words, size);
    row.return_address = read_flexible_rule(&words, size);
    row.frame_pointer = read_flexible_rule(&words, size);
  } else if (!row.is_outermost) {
    row.cfa.from_register = true;
    row.cfa.base_register =
        info & INFO_FROM_STACK_POINTER ? abi->stack_pointer : abi->frame_pointer;
    row.cfa.offset = read_offset(&words, size);
    if (!header->fixed_return_offset)
      row.return_address = read_plain_rule(&words, size);
    row.frame_pointer = read_plain_rule(&words, size);
  }
  row.cfa.offset = (int32_t)((uint32_t)row.cfa.offset * abi->cfa_factor + abi->cfa_bias);
  if (words.failed || size > LARGEST_WORD)
    cursor_fail(rows);
  return row;
}

static bool is_plain_rule(struct sframe_rule rule) {
  return !rule.from_register && rule.is_in_memory == (rule.offset != 0);
}

bool sframe_needs_flexible(const struct sframe_header *header, const struct sframe_row *row) {
  if (row->is_outermost)
    return false;
  uint32_t base = row->cfa.base_register;
  bool has_return_rule = sframe_has_rule(row->return_address);
  /* A plain row cannot hold a return address that is fixed, nor skip one that is not. */
  bool return_rule_fits = header->fixed_return_offset
                              ? !has_return_rule
                              : has_return_rule || !sframe_has_rule(row->frame_pointer);
  return (base != header->abi->stack_pointer && base != header->abi->frame_pointer) ||
         row->cfa.is_in_memory || !return_rule_fits || !is_plain_rule(row->return_address) ||
         !is_plain_rule(row->frame_pointer);
}

struct words {
  uint32_t values[MOST_WORDS];
  unsigned count, size;
};

static void add_word(struct words *words, int64_t value, bool is_signed) {
  while (words->size < LARGEST_WORD &&
         !(is_signed ? fits_signed(value, words->size * 8)
                     : fits_unsigned((uint64_t)value, words->size * 8)))
    words->size *= 2;
  words->values[words->count++] = (uint32_t)value;
}

static void add_rule(struct words *words, struct sframe_rule rule, bool is_flexible) {
  uint32_t control = rule.base_register << CONTROL_REGISTER_SHIFT |
                     (rule.from_register ? CONTROL_FROM_REGISTER : 0) |
                     (rule.is_in_memory ? CONTROL_IN_MEMORY : 0);
  if (is_flexible)
    add_word(words, control, false);
  if (control)
    add_word(words, rule.offset, true);
}

void sframe_append_row(struct buffer *rows, const struct sframe_header *header,
                       const struct sframe_function *function, const struct sframe_row *row) {
  const struct sframe_abi *abi = header->abi;
  struct words words = {.size = 1};
  unsigned info = row->return_address_is_signed ? INFO_SIGNED : 0;
  if (!row->is_outermost) {
    struct sframe_rule cfa = row->cfa;
    cfa.offset = (cfa.offset - abi->cfa_bias) / abi->cfa_factor;
    add_rule(&words, cfa, function->is_flexible);
    if (sframe_has_rule(row->return_address) || sframe_has_rule(row->frame_pointer))
      add_rule(&words, row->return_address, function->is_flexible);
    if (sframe_has_rule(row->frame_pointer))
      add_rule(&words, row->frame_pointer, function->is_flexible);
    if (!function->is_flexible && cfa.base_register == abi->stack_pointer)
      info |= INFO_FROM_STACK_POINTER;
  }
  info |= words.count << INFO_COUNT_SHIFT | lowest_set_bit(words.size) << INFO_SIZE_SHIFT;
  buffer_append_uint(rows, row->start, function->row_start_size, abi->big_endian);
  buffer_append_byte(rows, (uint8_t)info);
  for (unsigned i = 0; i < words.count; i++)
    buffer_append_uint(rows, words.values[i], words.size, abi->big_endian);
}
