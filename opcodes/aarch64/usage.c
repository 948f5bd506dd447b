#include "opcodes/aarch64/usage.h"

#include "opcodes/aarch64/disassembly.h"
#include "opcodes/aarch64/encoder.h"
#include "support/format.h"

enum memory_stage { PROLOGUE, MAIN_PART, EPILOGUE };

static struct aarch64_note note_at(enum aarch64_breach breach, unsigned position) {
  return (struct aarch64_note){.breach = breach, .operand = (uint8_t)(position + 1)};
}

static struct aarch64_note check_system_register(const struct aarch64_instruction *instruction) {
  for (unsigned i = 0; i < instruction->argument_count; i++) {
    const struct aarch64_operand *operand = aarch64_operand_of(instruction->form, i);
    if (operand->codec != AARCH64_CODEC_SYSTEM_REGISTER)
      continue;
    const struct aarch64_keyword *keyword =
        aarch64_keyword_for(operand, &instruction->arguments[i]);
    bool is_written = i == 0;
    if (keyword && keyword->flags &
                       (is_written ? AARCH64_KEYWORD_IS_READ_ONLY : AARCH64_KEYWORD_IS_WRITE_ONLY))
      return note_at(is_written ? AARCH64_WRITES_READ_ONLY : AARCH64_READS_WRITE_ONLY, i);
  }
  return (struct aarch64_note){0};
}

static bool is_scalable(const struct aarch64_instruction *instruction) {
  for (unsigned i = 0; i < instruction->argument_count; i++) {
    enum aarch64_class class = aarch64_class_of(instruction->arguments[i].type);
    if (class >= AARCH64_Z && class <= AARCH64_TILES)
      return true;
  }
  return false;
}

/* The shape of the widest element that the instruction has in a Z register. */
static unsigned widest_shape(const struct aarch64_instruction *instruction) {
  unsigned widest = AARCH64_PLAIN;
  for (unsigned i = 0; i < instruction->argument_count; i++) {
    uint32_t type = instruction->arguments[i].type;
    if (aarch64_class_of(type) == AARCH64_Z && aarch64_shape_of(type) > widest)
      widest = aarch64_shape_of(type);
  }
  return widest;
}

/* A shift by the doublewords of another vector still has elements of the first operand's size. */
static unsigned element_shape(const struct aarch64_instruction *instruction) {
  bool is_wide_shift = (instruction->word & 0xff3ce000) == 0x04188000;
  return is_wide_shift ? aarch64_shape_of(instruction->arguments[0].type)
                       : widest_shape(instruction);
}

/* A governing predicate is always the second operand. */
static struct aarch64_note check_predicate(const struct aarch64_instruction *prefix,
                                           const struct aarch64_instruction *instruction) {
  const struct aarch64_argument *predicate = &instruction->arguments[1];
  if (instruction->argument_count < 2 || aarch64_class_of(predicate->type) != AARCH64_P)
    return (struct aarch64_note){.breach = AARCH64_EXPECTED_PREDICATE};
  if (aarch64_shape_of(predicate->type) != AARCH64_MERGING)
    return note_at(AARCH64_EXPECTED_MERGING, 1);
  if (predicate->number != prefix->arguments[1].number)
    return note_at(AARCH64_OTHER_PREDICATE, 1);
  return (struct aarch64_note){0};
}

/* Register NUMBER, which movprfx wrote, must be the destination. It may be a source only through
   the destination's own field. */
static struct aarch64_note check_destination(unsigned number,
                                             const struct aarch64_instruction *instruction) {
  uint32_t own_field = aarch64_bits_mask(&aarch64_operand_of(instruction->form, 0)->field);
  unsigned source = 0;
  for (unsigned i = 1; i < instruction->argument_count; i++) {
    const struct aarch64_argument *argument = &instruction->arguments[i];
    enum aarch64_class class = aarch64_class_of(argument->type);
    if (class > AARCH64_X && class <= AARCH64_Z && argument->number == number &&
        aarch64_bits_mask(&aarch64_operand_of(instruction->form, i)->field) != own_field)
      source = i;
  }
  if (instruction->arguments[0].number != number)
    return note_at(source ? AARCH64_PREFIX_NOT_OUTPUT : AARCH64_PREFIX_UNUSED, 0);
  return source ? note_at(AARCH64_PREFIX_IS_INPUT, source) : (struct aarch64_note){0};
}

static struct aarch64_note check_after_movprfx(const struct aarch64_instruction *prefix,
                                               const struct aarch64_instruction *instruction) {
  if (!(instruction->form->flags & AARCH64_MAY_FOLLOW_MOVPRFX))
    return (struct aarch64_note){.breach = is_scalable(instruction) ? AARCH64_EXPECTED_PREFIXABLE
                                                                    : AARCH64_EXPECTED_SVE};
  bool is_predicated = prefix->argument_count > 2;
  struct aarch64_note note = {0};
  if (is_predicated)
    note = check_predicate(prefix, instruction);
  if (!note.breach)
    note = check_destination(prefix->arguments[0].number, instruction);
  if (!note.breach && is_predicated && element_shape(prefix) != element_shape(instruction))
    note = note_at(AARCH64_OTHER_ELEMENT_SIZE, 0);
  return note;
}

static bool is_memory_set(uint32_t word) { return (word >> 22 & 3) == 3; }

/* The prologue, main part and epilogue of cpy or set have words that differ by this much. */
static uint32_t stage_step(uint32_t word) { return UINT32_C(1) << (is_memory_set(word) ? 14 : 22); }

static enum memory_stage stage_of(uint32_t word) { return word / stage_step(word) & 3; }

bool aarch64_opens_sequence(uint32_t word) {
  return aarch64_is_movprfx(word) || (aarch64_is_memory_stage(word) && stage_of(word) != EPILOGUE);
}

/* The stages must name the same registers, but for the one with the byte that `set` stores. */
static struct aarch64_note check_after_stage(const struct aarch64_instruction *previous,
                                             const struct aarch64_instruction *instruction) {
  static const uint8_t copy[] = {AARCH64_OTHER_DESTINATION, AARCH64_OTHER_SOURCE,
                                 AARCH64_OTHER_COUNT, AARCH64_NO_BREACH};
  static const uint8_t fill[] = {AARCH64_OTHER_DESTINATION, AARCH64_OTHER_COUNT, AARCH64_NO_BREACH};
  uint32_t next = previous->word + stage_step(previous->word);
  if ((instruction->word ^ next) & previous->form->mask)
    return (struct aarch64_note){.breach = AARCH64_EXPECTED_NEXT_STAGE,
                                 .words = {next, previous->word}};
  const uint8_t *breaches = is_memory_set(next) ? fill : copy;
  for (unsigned i = 0; breaches[i]; i++)
    if (instruction->arguments[i].number != previous->arguments[i].number)
      return note_at(breaches[i], i);
  return (struct aarch64_note){0};
}

struct aarch64_note aarch64_check_usage(const struct aarch64_instruction *previous,
                                        const struct aarch64_instruction *instruction) {
  uint32_t word = instruction->word;
  bool is_stage = aarch64_is_memory_stage(word);
  bool is_later_stage = is_stage && stage_of(word) != PROLOGUE;
  if (previous && aarch64_opens_sequence(previous->word)) {
    if (aarch64_is_movprfx(word) || (is_stage && !is_later_stage))
      return (struct aarch64_note){.breach = AARCH64_SEQUENCE_IN_SEQUENCE};
    return aarch64_is_movprfx(previous->word) ? check_after_movprfx(previous, instruction)
                                              : check_after_stage(previous, instruction);
  }
  if (is_later_stage)
    return (struct aarch64_note){.breach = AARCH64_EXPECTED_EARLIER_STAGE,
                                 .words = {word, word - stage_step(word)}};
  return check_system_register(instruction);
}

static char *format_mnemonic(char *to, uint32_t word) {
  struct aarch64_instruction instruction;
  aarch64_decode(word, (struct aarch64_dialect){0}, &instruction);
  return format_pooled_name(to, aarch64_name_pool, instruction.form->name);
}

char *aarch64_format_note(char *to, struct aarch64_note note) {
  /* Each % stands for the name of the next of the note's words. */
  static const char texts[][72] = {
      [AARCH64_WRITES_READ_ONLY] = "writing to a read-only register",
      [AARCH64_READS_WRITE_ONLY] = "reading from a write-only register",
      [AARCH64_SEQUENCE_IN_SEQUENCE] =
          "instruction opens new dependency sequence without ending previous one",
      [AARCH64_EXPECTED_SVE] = AARCH64_EXPECTED_SVE_TEXT,
      [AARCH64_EXPECTED_PREFIXABLE] = "SVE `movprfx' compatible instruction expected",
      [AARCH64_EXPECTED_PREDICATE] = "predicated instruction expected after `movprfx'",
      [AARCH64_EXPECTED_MERGING] = "merging predicate expected due to preceding `movprfx'",
      [AARCH64_OTHER_PREDICATE] = "predicate register differs from that in preceding `movprfx'",
      [AARCH64_OTHER_ELEMENT_SIZE] = "register size not compatible with previous `movprfx'",
      [AARCH64_PREFIX_UNUSED] =
          "output register of preceding `movprfx' not used in current instruction",
      [AARCH64_PREFIX_NOT_OUTPUT] = "output register of preceding `movprfx' expected as output",
      [AARCH64_PREFIX_IS_INPUT] = "output register of preceding `movprfx' used as input",
      [AARCH64_EXPECTED_NEXT_STAGE] = "expected `%' after previous `%'",
      [AARCH64_EXPECTED_EARLIER_STAGE] = "this `%' should have an immediately preceding `%'",
      [AARCH64_OTHER_DESTINATION] = "destination register differs from preceding instruction",
      [AARCH64_OTHER_SOURCE] = "source register differs from preceding instruction",
      [AARCH64_OTHER_COUNT] = "size register differs from preceding instruction",
  };
  const uint32_t *word = note.words;
  for (const char *at = texts[note.breach]; *at; at++)
    to = *at == '%' ? format_mnemonic(to, *word++) : format_bytes(to, at, 1);
  if (note.operand && note.breach > AARCH64_READS_WRITE_ONLY)
    to = format_decimal(format_text(to, " at operand "), note.operand);
  return to;
}
