/* Writes instructions as text. */
#include "cc/generate/internal.h"

/* Enough for a mnemonic, or for an operand less its symbol. */
enum { PIECE_ROOM = 96 };

static const char register_names[][4][6] = {
    {"%al", "%ax", "%eax", "%rax"},      {"%cl", "%cx", "%ecx", "%rcx"},
    {"%dl", "%dx", "%edx", "%rdx"},      {"%bl", "%bx", "%ebx", "%rbx"},
    {"%spl", "%sp", "%esp", "%rsp"},     {"%bpl", "%bp", "%ebp", "%rbp"},
    {"%sil", "%si", "%esi", "%rsi"},     {"%dil", "%di", "%edi", "%rdi"},
    {"%r8b", "%r8w", "%r8d", "%r8"},     {"%r9b", "%r9w", "%r9d", "%r9"},
    {"%r10b", "%r10w", "%r10d", "%r10"}, {"%r11b", "%r11w", "%r11d", "%r11"},
    {"%r12b", "%r12w", "%r12d", "%r12"}, {"%r13b", "%r13w", "%r13d", "%r13"},
    {"%r14b", "%r14w", "%r14d", "%r14"}, {"%r15b", "%r15w", "%r15d", "%r15"},
};

static const char *const test_names[] = {"e",  "ne", "l", "ge", "le", "g", "b",
                                         "ae", "be", "a", "s",  "ns", "mp"};

static char suffix_for(unsigned size) { return "bwlq"[lowest_set_bit(size)]; }

const char *register_name(unsigned number, unsigned size) {
  return register_names[number][lowest_set_bit(size)];
}

/* For a few bytes, a loop is faster than strlen and memcpy. */
static inline char *format_word(char *to, const char *word) {
  while (*word)
    *to++ = *word++;
  return to;
}

static inline char *format_register(char *to, unsigned number, unsigned size) {
  if (number >= XMM0)
    return format_decimal(format_word(to, "%xmm"), number - XMM0);
  const char *name = register_name(number, size);
  memcpy(to, name, sizeof register_names[0][0]);
  return to + 3 + (name[3] != 0) + (name[4] != 0);
}

static char *format_label(char *to, uint32_t number) {
  return format_decimal(format_bytes(to, ".L", 2), number);
}

void write_quoted(struct writer *out, struct string text) {
  write_char(out, '"');
  for (size_t i = 0; i < text.length; i++) {
    unsigned char byte = (unsigned char)text.data[i];
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      write_char(out, (char)byte);
    } else {
      write_char(out, '\\');
      write_padded(out, byte, 8, 3, '0');
    }
  }
  write_char(out, '"');
}

void write_symbol(struct generator *generator, struct symbol *symbol) {
  require_symbol(generator, symbol);
  /* A leading $ would read as an immediate. */
  if (symbol->link_name.data[0] == '$')
    write_format(generator->out, "\"%s\"", symbol->link_name.data);
  else
    write_string(generator->out, symbol->link_name);
}

static char *format_memory(char *to, struct operand operand) {
  if (operand.base == NO_REGISTER) {
    to = operand.symbol ? to : format_label(to, operand.label);
    *to = '+';
    to = operand.number ? format_signed(to + (operand.number > 0), operand.number) : to;
    return format_bytes(to, "(%rip)", strlen("(%rip)"));
  }
  to = operand.number ? format_signed(to, operand.number) : to;
  *to++ = '(';
  to = format_register(to, operand.base, 8);
  if (operand.index != NO_REGISTER) {
    *to++ = ',';
    to = format_register(to, operand.index, 8);
    *to++ = ',';
    *to++ = (char)('0' + operand.scale);
  }
  *to++ = ')';
  return to;
}

/* Goes on from TO, which is in the writer's reserved room, and leaves room for two more bytes. */
static inline char *append_operand(struct generator *generator, char *to,
                                   const struct operand *operand, unsigned size) {
  if (operand->kind == OPERAND_REGISTER)
    return format_register(to, operand->base, size);
  if (operand->kind == OPERAND_IMMEDIATE) {
    *to = '$';
    return format_signed(to + 1, operand->number);
  }
  if (operand->symbol) {
    writer_commit(generator->out, to);
    write_symbol(generator, operand->symbol);
    to = writer_reserve(generator->out, 2 * PIECE_ROOM);
  }
  return format_memory(to, *operand);
}

void write_operand(struct generator *generator, struct operand operand, unsigned size) {
  char *to = writer_reserve(generator->out, PIECE_ROOM);
  writer_commit(generator->out, append_operand(generator, to, &operand, size));
}

static inline char *begin_line(struct generator *generator, const char *mnemonic) {
  char *to = writer_reserve(generator->out, 3 * PIECE_ROOM);
  *to = '\t';
  return format_word(to + 1, mnemonic);
}

static inline void end_line(struct generator *generator, char *to) {
  *to = '\n';
  writer_commit(generator->out, to + 1);
}

void emit_text(struct generator *generator, const char *line) {
  end_line(generator, begin_line(generator, line));
}

void emit_format(struct generator *generator, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_char(generator->out, '\t');
  write_vformat(generator->out, format, arguments);
  write_char(generator->out, '\n');
  va_end(arguments);
}

void emit_unary(struct generator *generator, const char *mnemonic, unsigned size,
                struct operand operand) {
  char *to = begin_line(generator, mnemonic);
  if (size && operand.kind != OPERAND_REGISTER)
    *to++ = suffix_for(size);
  *to++ = ' ';
  end_line(generator, append_operand(generator, to, &operand, size));
}

void emit_binary(struct generator *generator, const char *mnemonic, unsigned size,
                 struct operand source, struct operand target) {
  char *to = begin_line(generator, mnemonic);
  if (source.kind != OPERAND_REGISTER && target.kind != OPERAND_REGISTER)
    *to++ = suffix_for(size);
  *to++ = ' ';
  to = append_operand(generator, to, &source, size);
  *to++ = ',';
  end_line(generator, append_operand(generator, to, &target, size));
}

void emit_move(struct generator *generator, unsigned size, struct operand source,
               struct operand target) {
  if (source.kind != OPERAND_REGISTER || target.kind != OPERAND_REGISTER ||
      source.base != target.base)
    emit_binary(generator, "mov", size, source, target);
}

void emit_extend(struct generator *generator, unsigned from_size, bool is_unsigned,
                 struct operand source, unsigned to_size, unsigned target) {
  /* A write to a 32-bit register clears the upper half. */
  to_size = is_unsigned && from_size < 8 ? 4 : to_size;
  char *to = begin_line(generator, "mov");
  if (from_size < to_size) {
    *to++ = is_unsigned ? 'z' : 's';
    *to++ = suffix_for(from_size);
    *to++ = suffix_for(to_size);
  }
  *to++ = ' ';
  to = append_operand(generator, to, &source, from_size);
  *to++ = ',';
  end_line(generator, format_register(to, target, to_size));
}

void emit_address(struct generator *generator, struct operand memory, unsigned target) {
  if (memory.base != NO_REGISTER && memory.index == NO_REGISTER && !memory.number)
    emit_move(generator, 8, in_register(memory.base), in_register(target));
  else
    emit_binary(generator, "lea", 8, memory, in_register(target));
}

/* This may change the flags. */
void emit_constant(struct generator *generator, int64_t value, unsigned size, unsigned target) {
  if (!value)
    emit_binary(generator, "xor", 4, in_register(target), in_register(target));
  else
    emit_binary(generator, "mov", fits_unsigned((uint64_t)value, 32) ? 4 : size, immediate(value),
                in_register(target));
}

void emit_call(struct generator *generator, struct symbol *symbol) {
  write_text(generator->out, "\tcall ");
  write_symbol(generator, symbol);
  write_char(generator->out, '\n');
}

void emit_set(struct generator *generator, enum flag_test test, unsigned target) {
  char *to = format_word(begin_line(generator, "set"), test_names[test]);
  *to++ = ' ';
  end_line(generator, format_register(to, target, 1));
  emit_extend(generator, 1, true, in_register(target), 4, target);
}

void emit_jump(struct generator *generator, enum flag_test test, struct label *label) {
  if (!generator->is_reachable)
    return;
  char *to = format_word(begin_line(generator, "j"), test_names[test]);
  *to++ = ' ';
  end_line(generator, format_label(to, label->number));
  label->is_used = true;
  generator->is_reachable = test != ALWAYS;
}

void emit_label(struct generator *generator, struct label *label) {
  if (!label->is_used && !label->is_entry && !label->starts_loop)
    return;
  char *to = format_label(writer_reserve(generator->out, PIECE_ROOM), label->number);
  *to++ = ':';
  end_line(generator, to);
  generator->is_reachable |=
      label->is_used || label->is_entry || (label->loop_test && label->loop_test->is_used);
}

struct label fresh_label(struct generator *generator) {
  return (struct label){.number = ++generator->program->last_label};
}
