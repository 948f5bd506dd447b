/* Fixups and tails. */
#include "gas/emit.h"

#include "gas/messages.h"
#include "gas/number.h"
#include "support/bits.h"

/* A fill up to this size is stored as bytes. */
enum { STORED_FILL_LIMIT = 64 };

struct fixup *add_fixup_at(struct assembler *as, struct fragment *fragment, uint32_t offset,
                           unsigned size, struct value value) {
  struct section *section = fragment->section;
  struct fixup *fixup = POOL_NEW(&section->fixups, &as->arena, struct fixup);
  fixup->fragment = fragment;
  fixup->value = value;
  fixup->offset = offset;
  fixup->location = as->has_addresses ? NO_LOCATION : statement_location(as);
  fixup->type = FIXUP_DATA;
  fixup->size = (uint8_t)size;
  *(section->last_fixup ? &section->last_fixup->next : &section->first_fixup) = fixup;
  section->last_fixup = fixup;
  section->fixup_count++;
  return fixup;
}

struct fixup *emit_field(struct assembler *as, struct value value, unsigned size) {
  struct fixup *fixup = add_fixup(as, 0, size, value);
  emit_uint(as, 0, size);
  return fixup;
}

void emit_wide(struct assembler *as, uint64_t high, uint64_t low, unsigned size) {
  const unsigned half = sizeof low;
  bool big_endian = as->machine->encoding.big_endian;
  emit_uint(as, big_endian ? high : low, big_endian ? size - half : half);
  emit_uint(as, big_endian ? low : high, big_endian ? half : size - half);
}

static NEVER_INLINE void emit_wide_number(struct assembler *as, const struct expression *expression,
                                          unsigned size) {
  const struct wide_number number = exact_number(as, expression);
  uint64_t sign = number.words[WIDE_WORDS - 1];
  uint64_t lost = 0;
  for (unsigned byte = size; byte < WIDE_BITS / 8; byte++)
    lost |= (number.words[byte / 8] ^ sign) >> byte % 8 * 8;
  if (lost)
    warn_in_statement(as, "bignum truncated to %u bytes", size);
  if (size > sizeof(uint64_t))
    emit_wide(as, number.words[1], number.words[0], size);
  else
    emit_uint(as, number.words[0], size);
}

void warn_if_truncated(struct assembler *as, int64_t value, unsigned size) {
  if (!fits_field(value, size) && !(size == sizeof(uint32_t) && as->wraps_at_32_bits))
    warn_in_statement(as, "value 0x%llx truncated to 0x%llx", (unsigned long long)value,
                      (unsigned long long)((uint64_t)value & low_bits(size * 8)));
}

static void emit_number(struct assembler *as, const struct expression *number, unsigned size) {
  uint64_t bits = (uint64_t)number->addend;
  if (number->kind == EXPRESSION_WIDE || size > sizeof bits) {
    emit_wide_number(as, number, size);
    return;
  }
  warn_if_truncated(as, number->addend, size);
  emit_uint(as, bits, size);
}

void emit_expression(struct assembler *as, const struct expression *expression, unsigned size) {
  if (expression->kind == EXPRESSION_CONSTANT || expression->kind == EXPRESSION_WIDE)
    emit_number(as, expression, size);
  else if (expression->kind == EXPRESSION_REGISTER)
    error_in_statement(as, "register value used as expression");
  else if (size > sizeof(uint64_t))
    error_in_statement(as, "a value of %u bytes must be a constant", size);
  else
    emit_field(as, value_of(as, expression), size);
}

struct fragment *emit_tail(struct assembler *as, enum tail_kind kind, struct value operand) {
  struct fragment *ended = as->fragment;
  ended->fixed_size = offset_in_fragment(as);
  ended->kind = (uint8_t)kind;
  ended->operand = operand;
  ended->location = statement_location(as);
  if (kind == TAIL_ORG || (kind != TAIL_BRANCH && (operand.plus || operand.minus)))
    ended->section->has_computed_tail = true;

  struct fragment *next = POOL_NEW(&as->subsection->fragments, &as->arena, struct fragment);
  next->section = ended->section;
  next->start = ended->start + ended->fixed_size;
  next->run = ++as->sections.run_count;
  as->fragment = as->subsection->last = ended->next = next;
  return ended;
}

void emit_fill(struct assembler *as, uint64_t count, uint64_t pattern, unsigned size) {
  if (count <= STORED_FILL_LIMIT / size) {
    for (uint64_t i = 0; i < count; i++)
      emit_uint(as, pattern, size);
    return;
  }
  struct fragment *fill = emit_tail(as, TAIL_FILL, (struct value){.addend = (int64_t)count});
  fill->pattern = pattern;
  fill->pattern_size = (uint8_t)size;
  continue_run(as, fill, count * size);
}

void emit_absolute_origin(struct assembler *as, uint64_t address) {
  emit_tail(as, TAIL_NONE, (struct value){0});
  as->fragment->address = address;
}

void emit_alignment(struct assembler *as, struct alignment alignment) {
  struct section *section = current_section(as);
  uint64_t boundary = UINT64_C(1) << alignment.power;
  if (section == as->sections.absolute) {
    emit_absolute_origin(as, align_up(current_address(as), boundary));
    return;
  }
  if (alignment.power == 0)
    return;
  section_raise_alignment(section, boundary);
  if (section->type == SHT_NOBITS && alignment.pattern)
    warn_in_statement(as, "ignoring fill value in a section without contents");
  bool asks_for_nops =
      alignment.pattern_size == 1 && as->nop_byte && (uint8_t)alignment.pattern == as->nop_byte;
  bool is_code = (!alignment.pattern_size || asks_for_nops) && (section->flags & SHF_EXECINSTR);
  announce_content(as, is_code ? CONTENT_CODE_PADDING : CONTENT_DATA_PADDING);
  if (is_code && as->target->align_code && as->target->align_code(as, alignment.power))
    return;
  struct fragment *tail =
      emit_tail(as, TAIL_ALIGN, (struct value){.addend = (int64_t)alignment.limit});
  tail->power = (uint8_t)alignment.power;
  tail->pattern = alignment.pattern;
  tail->pattern_size = is_code ? 0 : (uint8_t)max_u64(alignment.pattern_size, 1);
  tail->variant = is_code ? as->target->code_variant(as) : 0;
}
