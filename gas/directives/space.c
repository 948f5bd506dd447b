/* Directives that fill, align and move on. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/number.h"
#include "gas/statement.h"
#include "support/bits.h"
#include "support/input_file.h"

enum { LARGEST_PATTERN = 8, FILL_VALUE_SIZE = 4 };

/* `, VALUE`, where both the value and the comma may be left out. Returns whether there was one. */
static bool take_optional(struct assembler *as, int64_t *value) {
  return take(as, ',') && peek(as) != ',' && !at_statement_end(as) && parse_constant(as, value);
}

static void emit_copies(struct assembler *as, const struct expression *count, uint64_t pattern,
                        unsigned size) {
  int64_t known = count->addend;
  announce_content(as, CONTENT_DATA_PADDING);
  if (count->kind != EXPRESSION_CONSTANT && !evaluate_constant(as, count, &known)) {
    struct fragment *tail = emit_tail(as, TAIL_FILL, value_of(as, count));
    tail->pattern = pattern;
    tail->pattern_size = (uint8_t)size;
  } else if (known < 0) {
    warn_in_statement(as, "repeat count is negative, ignored");
  } else {
    emit_fill(as, (uint64_t)known, pattern, size);
  }
}

/* For an item that has to be stored copy by copy. */
static uint64_t known_count(struct assembler *as, const struct expression *count, unsigned size) {
  int64_t known;
  if (!evaluate_constant(as, count, &known) || known < 0) {
    error_in_statement(as, "the count must be a constant that is not negative");
    return 0;
  }
  source_charge_expansion(as, min_u64((uint64_t)known, UINT32_MAX) * size);
  announce_content(as, CONTENT_DATA);
  return (uint64_t)known;
}

/* .space COUNT[, VALUE] */
static void directive_space(struct assembler *as, int size) {
  struct expression count;
  struct expression value = constant_expression(0);
  if (!parse_expression(as, &count) || (take(as, ',') && !parse_expression(as, &value)))
    return;
  if (value.kind == EXPRESSION_CONSTANT && size <= LARGEST_PATTERN) {
    bool is_stored = current_section(as)->type != SHT_NOBITS;
    if (value.addend && !is_stored)
      warn_in_statement(as, "ignoring fill value in a section without contents");
    else if (!fits_field(value.addend, (unsigned)size))
      warn_in_statement(as, "fill value truncated to %d byte%s", size, size == 1 ? "" : "s");
    emit_copies(as, &count, is_stored ? (uint64_t)value.addend : 0, (unsigned)size);
    return;
  }
  for (uint64_t left = known_count(as, &count, sizeof(struct fixup)); left; left--)
    emit_expression(as, &value, (unsigned)size);
}

/* .dcb.d COUNT[, VALUE] */
static void directive_float_copies(struct assembler *as, int format) {
  struct expression count;
  uint8_t bytes[FLOAT_MAX_SIZE] = {0};
  unsigned size = float_size((enum float_format)format);
  if (!parse_expression(as, &count) ||
      (take(as, ',') && !parse_float(as, (enum float_format)format, bytes)))
    return;
  for (uint64_t left = known_count(as, &count, size); left; left--)
    emit_bytes(as, bytes, size);
}

/* .fill COUNT[, SIZE[, VALUE]] */
static void directive_fill(struct assembler *as, int unused) {
  (void)unused;
  struct expression count;
  int64_t size = 1;
  int64_t value = 0;
  if (!parse_expression(as, &count))
    return;
  take_optional(as, &size);
  take_optional(as, &value);
  if (size > LARGEST_PATTERN) {
    warn_in_statement(as, ".fill size clamped to %d", LARGEST_PATTERN);
    size = LARGEST_PATTERN;
  }
  if (size < 0)
    warn_in_statement(as, "size negative; .fill ignored");
  else if (size > 0)
    emit_copies(as, &count, (uint64_t)value & low_bits(FILL_VALUE_SIZE * 8), (unsigned)size);
}

void move_origin(struct assembler *as, const struct expression *destination, uint8_t fill) {
  int64_t address;
  if (current_section(as) != as->sections.absolute) {
    struct fragment *tail = emit_tail(as, TAIL_ORG, value_of(as, destination));
    tail->pattern = fill;
    tail->pattern_size = 1;
  } else if (evaluate_constant(as, destination, &address)) {
    emit_absolute_origin(as, (uint64_t)address);
  } else {
    error_in_statement(as, "only constant offsets supported in absolute section");
  }
}

/* .org OFFSET[, FILL] */
static void directive_org(struct assembler *as, int unused) {
  (void)unused;
  struct expression destination;
  int64_t fill = 0;
  if (!parse_expression(as, &destination))
    return;
  take_optional(as, &fill);
  move_origin(as, &destination, (uint8_t)fill);
}

/* An alignment directive's variant is one of these, plus the size of its pattern. */
enum { IN_BYTES = 0x10, AS_POWER = 0x20, AS_IS_USUAL = 0x40, PATTERN_SIZE_MASK = 0xf };

/* .balign BOUNDARY[, PATTERN[, LIMIT]] */
static void directive_align(struct assembler *as, int variant) {
  int64_t boundary = 0;
  int64_t pattern = 0;
  int64_t limit = 0;
  if (!at_statement_end(as) && !parse_constant(as, &boundary))
    return;
  bool has_pattern = take_optional(as, &pattern);
  take_optional(as, &limit);
  uint64_t power = (uint64_t)boundary;
  if (boundary &&
      ((variant & IN_BYTES) || ((variant & AS_IS_USUAL) && !as->target->aligns_by_power))) {
    if (!is_power_of_two(power)) {
      error_in_statement(as, "alignment not a power of 2");
      return;
    }
    power = lowest_set_bit(power);
  }
  if (!power && (variant & AS_IS_USUAL))
    power = as->target->default_alignment_power;
  unsigned largest = address_size(as) * 8 - 1;
  if (power > largest)
    warn_in_statement(as, "alignment too large: %u assumed", largest);
  emit_alignment(as, (struct alignment){(unsigned)min_u64(power, largest), (uint64_t)limit,
                                        (uint64_t)pattern,
                                        has_pattern ? variant & PATTERN_SIZE_MASK : 0});
}

/* .nops SIZE[, LONGEST] */
static void directive_nops(struct assembler *as, int unused) {
  (void)unused;
  struct expression size;
  int64_t longest = 0;
  if (!parse_expression(as, &size))
    return;
  take_optional(as, &longest);
  announce_content(as, CONTENT_CODE_PADDING);
  struct fragment *tail = emit_tail(as, TAIL_NOPS, value_of(as, &size));
  tail->pattern = longest < 0 ? 0 : (uint64_t)longest;
  tail->variant = as->target->code_variant(as);
}

/* .nop [SIZE] */
static void directive_nop(struct assembler *as, int unused) {
  static const char instruction[TEXT_INPUT_PADDING] = "nop";
  (void)unused;
  int64_t size = 0;
  if (!at_statement_end(as) && !parse_constant(as, &size))
    return;
  source_charge_expansion(as, size > 0 ? (uint64_t)size : 0);
  size_t start = as->subsection->bytes.size;
  do
    assemble_instruction(as, instruction);
  while (!as->statement_failed && (int64_t)(as->subsection->bytes.size - start) < size);
}

/* A group stays in one bundle if it is aligned whenever the padding would be smaller than it. */
void bundle_open(struct assembler *as) {
  as->bundle.padding = as->fragment;
  emit_alignment(as, (struct alignment){.power = as->bundle.power});
}

static uint64_t largest_tail(struct assembler *as, const struct fragment *fragment) {
  struct fragment trial = *fragment;
  if (fragment->kind == TAIL_BRANCH)
    return as->target->start_branch(as, &trial, false);
  if (fragment->kind == TAIL_ALIGN)
    return fragment->operand.addend ? (uint64_t)fragment->operand.addend
                                    : low_bits(fragment->power);
  if (fragment->kind != TAIL_NONE && fragment->kind != TAIL_GUARD &&
      (fragment->kind == TAIL_ORG || fragment->operand.plus || fragment->operand.minus))
    error_in_statement(as, "a bundle cannot hold a size that is not known yet");
  return (uint64_t)fragment->operand.addend * max_u64(fragment->pattern_size, 1);
}

void bundle_close(struct assembler *as) {
  struct fragment *padding = as->bundle.padding;
  if (padding->kind != TAIL_ALIGN)
    return;
  uint64_t size = offset_in_fragment(as);
  const struct fragment *fragment = padding->next;
  for (; fragment && fragment != as->fragment; fragment = fragment->next)
    size += fragment->fixed_size + largest_tail(as, fragment);
  if (!fragment)
    error_in_statement(as, "cannot change section or subsection inside .bundle_lock");
  else if (size > UINT64_C(1) << as->bundle.power)
    error_in_statement(as, "%llu bytes do not fit in one bundle", (unsigned long long)size);
  if (size > 1)
    padding->operand.addend = (int64_t)size - 1;
  else
    padding->power = 0;
}

static void directive_bundle_mode(struct assembler *as, int unused) {
  enum { LARGEST_POWER = 30 };
  (void)unused;
  int64_t power;
  if (!parse_constant(as, &power))
    return;
  if (as->bundle.depth)
    error_in_statement(as, "cannot change .bundle_align_mode inside .bundle_lock");
  else if ((uint64_t)power > LARGEST_POWER)
    error_in_statement(as, ".bundle_align_mode alignment too large (maximum %d)", LARGEST_POWER);
  else
    as->bundle.power = (unsigned)power;
}

static void directive_bundle_lock(struct assembler *as, int locks) {
  if (!as->bundle.power)
    error_in_statement(as, "this is meaningless without .bundle_align_mode");
  else if (!locks && as->bundle.depth == 0)
    error_in_statement(as, ".bundle_unlock without preceding .bundle_lock");
  else if (locks && as->bundle.depth++ == 0)
    bundle_open(as);
  else if (!locks && --as->bundle.depth == 0)
    bundle_close(as);
}

const struct directive space_directives[] = {
    {".space", directive_space, 1},
    {".skip", directive_space, 1},
    {".zero", directive_space, 1},
    {".ds", directive_space, 2},
    {".ds.b", directive_space, 1},
    {".ds.w", directive_space, 2},
    {".ds.l", directive_space, 4},
    {".ds.s", directive_space, 4},
    {".ds.d", directive_space, 8},
    {".ds.x", directive_space, 10},
    {".ds.p", directive_space, 10},
    {".dcb", directive_space, 2},
    {".dcb.b", directive_space, 1},
    {".dcb.w", directive_space, 2},
    {".dcb.l", directive_space, 4},
    {".dcb.s", directive_float_copies, FLOAT_SINGLE},
    {".dcb.d", directive_float_copies, FLOAT_DOUBLE},
    {".dcb.x", directive_float_copies, FLOAT_EXTENDED},
    {".fill", directive_fill, 0},
    {".org", directive_org, 0},
    {".align", directive_align, AS_IS_USUAL | 1},
    {".balign", directive_align, IN_BYTES | 1},
    {".balignw", directive_align, IN_BYTES | 2},
    {".balignl", directive_align, IN_BYTES | 4},
    {".p2align", directive_align, AS_POWER | 1},
    {".p2alignw", directive_align, AS_POWER | 2},
    {".p2alignl", directive_align, AS_POWER | 4},
    {".nops", directive_nops, 0},
    {".nop", directive_nop, 0},
    {".bundle_align_mode", directive_bundle_mode, 0},
    {".bundle_lock", directive_bundle_lock, true},
    {".bundle_unlock", directive_bundle_lock, false},
    {0},
};
