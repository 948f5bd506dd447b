/* One instruction, from its first word to its bytes. */
#include "gas/target/x86/instruction.h"

#include "gas/emit.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/target/x86/branch_padding.h"
#include "gas/target/x86/hardening.h"
#include "gas/target/x86/jumps.h"
#include "gas/target/x86/properties.h"
#include "gas/target/x86/relocations.h"
#include "gas/target/x86/rewrite.h"
#include "opcodes/x86/prefix.h"

bool x86_add_prefix(struct assembler *as, struct x86_instruction *instruction, uint8_t prefix) {
  if (instruction->prefix_count == X86_MAX_PREFIXES)
    return REJECT(as, "too many prefixes");
  if (prefix != X86_PREFIX_LOCK || !x86_settings(as)->omits_lock)
    instruction->prefixes[instruction->prefix_count++] = prefix;
  return true;
}

struct string x86_take_leading_word(struct assembler *as) {
  bool has_braces = peek(as) == '{';
  const char *start = as->pos;
  as->pos = end_of_name(as, start + has_braces);
  as->pos += has_braces && *as->pos == '}';
  return string_between(start, as->pos);
}

/* `jmp.d32' is an older way to write `{disp32} jmp'. */
static NEVER_INLINE bool find_dotted_word(struct assembler *as, struct string name,
                                          struct x86_instruction *instruction,
                                          struct x86_word *word) {
  static const struct {
    char text[5];
    uint8_t prefix;
  } endings[] = {{".d8", X86_PREFIX_DISP8}, {".d32", X86_PREFIX_DISP32}, {".s", X86_PREFIX_SWAP}};
  const char *dot = memchr(name.data, '.', name.length);
  struct string suffix = dot ? string_between(dot, as->pos) : string_of("");
  enum x86_syntax syntax = x86_settings(as)->encoder.dialect.syntax;
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (is_word(suffix, endings[i].text) &&
        x86_find_word(string_between(name.data, dot), syntax, word))
      return x86_add_prefix(as, instruction, endings[i].prefix);
  if (name.length)
    error_at_text(as, name.data, "no such instruction: `%.*s'", STRING_ARGUMENTS(name));
  else
    error_here(as, "junk at end of line, first unrecognized character is `%c'", *as->pos);
  return false;
}

/* VIA's mnemonics, such as xcrypt-ecb, have a hyphen in them. */
static NEVER_INLINE struct string extend_past_hyphen(struct assembler *as, struct string name) {
  struct string longer = string_between(name.data, end_of_name(as, as->pos + 1));
  struct x86_word word;
  if (!x86_find_word(longer, X86_ATT, &word))
    return name;
  as->pos = longer.data + longer.length;
  return longer;
}

/* Reads the prefixes and the mnemonic. Prefixes may stand alone, for the next statement's sake. */
static bool parse_words_of(struct assembler *as, struct string name,
                           struct x86_statement *statement) {
  struct x86_instruction *instruction = &statement->instruction;
  enum x86_syntax syntax = x86_settings(as)->encoder.dialect.syntax;
  struct x86_word word;
  as->pos += name.length;
  for (name = name.length ? name : x86_take_leading_word(as);; name = x86_take_leading_word(as)) {
    if (UNLIKELY(*as->pos == '-'))
      name = extend_past_hyphen(as, name);
    statement->mnemonic = name;
    if (!x86_find_word(name, syntax, &word) && !find_dotted_word(as, name, instruction, &word))
      return false;
    if (LIKELY(!word.prefix) || (word.mnemonic && at_statement_end(as)))
      break;
    if (!x86_add_prefix(as, instruction, word.prefix))
      return false;
    if (at_statement_end(as))
      return true;
  }
  instruction->mnemonic = word.mnemonic;
  if (LIKELY(*as->pos != ','))
    return true;
  struct string hint = string_between(as->pos, end_of_name(as, as->pos + 1));
  if (!x86_find_word(hint, syntax, &word))
    return REJECT(as, "expecting operand before ','; got nothing");
  as->pos += hint.length;
  return x86_add_prefix(as, instruction, word.prefix);
}

/* A mask goes on the destination, which is the first operand in Intel syntax and the last in
   AT&T's. A broadcast goes on memory. */
static NEVER_INLINE bool parse_decorations(struct assembler *as,
                                           struct x86_instruction *instruction) {
  const uint8_t mask = instruction->mask, broadcast = instruction->broadcast,
                rounding = instruction->rounding;
  const bool zeroing = instruction->zeroing;
  while (take(as, '{'))
    if (!x86_parse_decoration(as, instruction) || !expect(as, '}'))
      return false;
  unsigned count = instruction->operand_count;
  bool is_intel = x86_settings(as)->encoder.dialect.syntax == X86_INTEL;
  if ((instruction->mask != mask || instruction->zeroing != zeroing) &&
      (is_intel ? count != 1 : peek(as) == ','))
    return REJECT(as, "a mask goes on the destination operand");
  if (instruction->broadcast != broadcast &&
      (!count || instruction->operands[count - 1].kind != X86_MEMORY))
    return REJECT(as, "a broadcast goes on a memory operand");
  return !rounding || instruction->rounding == rounding || REJECT(as, "duplicated rounding");
}

/* A conditional compare has its {dfv=...} before the operands, with no comma after it. */
static NEVER_INLINE bool parse_leading_braces(struct assembler *as,
                                              struct x86_instruction *instruction) {
  const char *start = as->pos++;
  peek(as);
  if (is_word(string_between(as->pos, end_of_name(as, as->pos)), "dfv"))
    return x86_parse_default_flags(as, instruction) && expect(as, '}');
  as->pos = start;
  return true;
}

/* A rounding is written as an operand of its own, or straight after one. */
static bool parse_operands(struct assembler *as, struct x86_statement *statement) {
  if (at_statement_end(as))
    return true;
  if (UNLIKELY(*as->pos == '{') && !parse_leading_braces(as, &statement->instruction))
    return false;
  bool is_intel = x86_settings(as)->encoder.dialect.syntax == X86_INTEL;
  do {
    if (peek(as) != '{' &&
        !(is_intel ? x86_parse_intel_operand(as, statement) : x86_parse_att_operand(as, statement)))
      return false;
    if (UNLIKELY(peek(as) == '{') && !parse_decorations(as, &statement->instruction))
      return false;
  } while (take(as, ','));
  return (at_statement_end(as) || REJECT(as, "junk after the operand")) && !as->statement_failed;
}

/* In Intel syntax a bare number is an immediate and a bare symbol is memory, except in a branch. A
   near one has a target, and a far one has two immediates. */
static bool encode_as_branch(const struct x86_settings *settings,
                             struct x86_instruction *instruction, struct x86_encoding *encoding) {
  if (settings->encoder.dialect.syntax != X86_INTEL)
    return false;
  struct x86_instruction branch = *instruction;
  for (unsigned i = 0; i < branch.operand_count; i++) {
    if (branch.operands[i].kind == X86_REGISTER || branch.operands[i].indirect)
      return false;
    branch.operands[i].kind = branch.operand_count == 1 ? X86_MEMORY : X86_IMMEDIATE;
  }
  if (!x86_encode(&settings->encoder, &branch, encoding, NULL) || !encoding->form ||
      !(branch.operand_count == 1
            ? encoding->field_count && encoding->fields[0].kind == X86_FIELD_BRANCH
            : encoding->form->layout & X86_FAR))
    return false;
  *instruction = branch;
  return true;
}

static bool uses_only_old_registers(const struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    const struct x86_operand *operand = &instruction->operands[i];
    const struct x86_register used[] = {operand->reg, operand->base, operand->index};
    for (size_t j = 0; j < COUNT_OF(used); j++)
      if (used[j].class == X86_GPR64 || used[j].class == X86_RIP ||
          used[j].number >= (used[j].class == X86_GPR8 ? 4 : 8))
        return false;
  }
  return true;
}

static NEVER_INLINE void reject_instruction(struct assembler *as,
                                            const struct x86_instruction *instruction,
                                            const struct error *error) {
  struct x86_encoder_options as_i386 = x86_settings(as)->encoder;
  struct x86_encoding encoding;
  as_i386.dialect.mode = 32;
  bool is_i386 = x86_mode(as) == 64 && uses_only_old_registers(instruction) &&
                 x86_encode(&as_i386, instruction, &encoding, NULL);
  error_in_statement(as, "%s%s", error->message,
                     is_i386 ? "; this is i386 code, which needs --32 (gcc -m32) or .code32" : "");
}

/* A branch to a plain number has a field too. */
static struct x86_reference reference_of(const struct x86_statement *statement, unsigned index) {
  const struct x86_operand *operand = &statement->instruction.operands[index];
  return operand->symbolic ? statement->references[index]
                           : (struct x86_reference){constant_expression(operand->value), 0};
}

static ALWAYS_INLINE void emit_encoding(struct assembler *as, const struct x86_statement *statement,
                                        const struct x86_encoding *encoding) {
  if (UNLIKELY(encoding->warning))
    x86_report(as, x86_settings(as)->operand_check, encoding->warning);
  x86_set_follows_data(as, !encoding->form);
  if (UNLIKELY(statement->calls_descriptor))
    x86_mark_descriptor_call(as, statement, encoding);
  if (encoding->long_jump_size) {
    const struct x86_reference target = reference_of(statement, encoding->fields[0].operand);
    x86_emit_jump(as, encoding, &target);
    return;
  }
  for (unsigned i = 0; i < encoding->field_count; i++) {
    const struct x86_reference reference = reference_of(statement, encoding->fields[i].operand);
    x86_add_field(as, encoding, &encoding->fields[i], &reference);
    if (reference.modifier)
      x86_check_tls(as, statement, encoding, encoding->fields[i].operand);
  }
  /* A copy of a fixed size needs no call. */
  struct buffer *bytes = &as->subsection->bytes;
  memcpy(buffer_reserve(bytes, sizeof encoding->bytes), encoding->bytes, sizeof encoding->bytes);
  bytes->size += encoding->length;
}

void x86_emit_encoding(struct assembler *as, const struct x86_statement *statement,
                       const struct x86_encoding *encoding) {
  emit_encoding(as, statement, encoding);
}

/* What the options ask to be done to an instruction, or around it. */
static NEVER_INLINE void emit_with_extra_steps(struct assembler *as,
                                               struct x86_statement *statement,
                                               struct x86_encoding *encoding) {
  const struct x86_settings *settings = x86_settings(as);
  x86_substitute(as, statement, encoding);
  if (settings->optimization)
    x86_optimize(as, statement, encoding);
  if (settings->notes_used_features)
    x86_note_used_features(as, &statement->instruction, encoding->form);
  x86_harden_before(as, statement, encoding->form);
  if (settings->branch_padding.power)
    x86_pad_before(as, statement, encoding);
  x86_emit_encoding(as, statement, encoding);
  if (settings->branch_padding.power)
    x86_pad_after(as);
  x86_harden_after(as, statement, encoding->form);
}

/* The settings that sources switch often. A change to any other forgets every line. -O leaves an
   instruction as it is after data or a lone prefix, so that counts as a mode too. */
static uint8_t memo_mode(const struct assembler *as) {
  const struct x86_settings *settings = x86_settings(as);
  bool stays_as_written = UNLIKELY(settings->optimization) && x86_follows_data(as);
  const struct x86_dialect *dialect = &settings->encoder.dialect;
  return (uint8_t)(dialect->mode / 32 | dialect->syntax << 2 | dialect->intel_mnemonics << 3 |
                   settings->encoder.code16gcc << 4 | settings->has_naked_registers << 5 |
                   settings->allows_no_index << 6 | stays_as_written << 7);
}

static void emit_recalled(struct assembler *as, const struct memo *memo) {
  struct buffer *bytes = &as->subsection->bytes;
  memcpy(buffer_reserve(bytes, sizeof memo->bytes), memo->bytes, sizeof memo->bytes);
  bytes->size += memo->size;
  x86_set_follows_data(as, false);
}

/* A line that names a symbol, such as `call NAME`, is seldom repeated, so it gets no memo. But the
   encoder does not see the name. What it does see is the line's shape, and there are few of those,
   so their encodings are remembered. */
enum { SHAPE_SLOTS = 64, SHAPE_OPERANDS = 2 };

struct x86_shape {
  uint64_t context;
  uint8_t record[offsetof(struct x86_instruction, operands) +
                 SHAPE_OPERANDS * sizeof(struct x86_operand)];
  struct x86_encoding encoding;
};

/* x86_encode by way of the remembered shapes. CONTEXT is from memo_context. */
static bool encode(struct assembler *as, const struct x86_instruction *instruction,
                   uint64_t context, struct x86_encoding *encoding, struct error *error) {
  struct x86_settings *settings = x86_settings(as);
  unsigned count = instruction->operand_count;
  if (count == 0 || count > SHAPE_OPERANDS || !instruction->operands[0].symbolic)
    return x86_encode(&settings->encoder, instruction, encoding, error);
  if (!settings->shapes)
    settings->shapes = ARENA_ARRAY(&as->arena, struct x86_shape, SHAPE_SLOTS);
  uint64_t hash = hash_combine(instruction->mnemonic, instruction->operands[count - 1].reg.number);
  struct x86_shape *shape = &settings->shapes[hash % SHAPE_SLOTS];
  size_t size = offsetof(struct x86_instruction, operands) + count * sizeof(struct x86_operand);
  if (shape->context == context && memcmp(shape->record, instruction, size) == 0) {
    *encoding = shape->encoding;
    return true;
  }
  if (!x86_encode(&settings->encoder, instruction, encoding, error))
    return false;
  shape->context = context;
  memcpy(shape->record, instruction, size);
  shape->encoding = *encoding;
  return true;
}

void x86_assemble(struct assembler *as, struct string word) {
  const struct x86_settings *settings = x86_settings(as);
  struct memo_key key;
  const struct memo *memo = memo_recall(as, memo_mode(as), &key);
  if (memo) {
    emit_recalled(as, memo);
    return;
  }
  struct x86_statement statement;
  struct x86_instruction *instruction = &statement.instruction;
  memset(instruction, 0, offsetof(struct x86_instruction, operands));
  if (!parse_words_of(as, word, &statement) || !parse_operands(as, &statement))
    return;
  statement.calls_descriptor = instruction->operand_count == 1 &&
                               instruction->operands[0].symbolic &&
                               x86_take_descriptor_call(as, &statement);
  if (UNLIKELY(settings->prefers_avx))
    x86_turn_sse_into_avx(as, &statement);

  struct x86_encoding encoding;
  struct error error;
  if (!encode(as, instruction, key.context, &encoding, &error) &&
      !encode_as_branch(settings, instruction, &encoding)) {
    reject_instruction(as, instruction, &error);
    return;
  }
  if (UNLIKELY(settings->has_extra_steps) && encoding.form)
    emit_with_extra_steps(as, &statement, &encoding);
  else
    emit_encoding(as, &statement, &encoding);
  if (encoding.form && !encoding.field_count && !encoding.warning && !settings->depends_on_place)
    memo_remember(as, &key, encoding.bytes, encoding.length);
}
