/* Gives each operand of an asm statement a register of its own, and fills in the template. */
#include "cc/generate/internal.h"

struct assembler {
  struct generator *generator;
  const struct asm_statement *statement;
  uint8_t registers[ASM_OPERAND_LIMIT];
  uint32_t taken;
  uint32_t serial; /* For %=. */
};

static _Noreturn void refuse_asm(const struct assembler *assembler, const char *complaint) {
  fail_at(assembler->generator->unit, assembler->generator->location, "%s in the asm statement",
          complaint);
}

static unsigned register_named(const char *name) {
  name += *name == '%';
  uint64_t number;
  if (starts_with(name, "xmm") && parse_number(name + strlen("xmm"), 10, &number) &&
      number <= XMM15 - XMM0)
    return XMM0 + (unsigned)number;
  for (unsigned i = RAX; i < XMM0; i++)
    for (unsigned size = 1; size <= 8; size *= 2)
      if (same_text(name, register_name(i, size) + 1))
        return i;
  return NO_REGISTER;
}

static unsigned demanded_register(const struct asm_operand *operand) {
  static const char letters[] = "acdb  SD";
  if (operand->chosen_register)
    return register_named(operand->chosen_register);
  const char *letter = strpbrk(operand->constraint, "abcdSD");
  return letter && !strchr(operand->constraint, '@') && !strpbrk(operand->constraint, "rg")
             ? (unsigned)(strchr(letters, *letter) - letters)
             : NO_REGISTER;
}

static unsigned free_register(struct assembler *assembler, const struct asm_operand *operand) {
  bool wants_sse = strchr(operand->constraint, 'x') && !strpbrk(operand->constraint, "rg");
  for (unsigned i = wants_sse ? XMM0 : RAX; i < (wants_sse ? NO_REGISTER : XMM0); i++) {
    if (!(assembler->taken >> i & 1)) {
      assembler->taken |= 1U << i;
      return i;
    }
  }
  refuse_asm(assembler, "too few registers are left for the operands");
}

/* Reads a number or [name] at *TEXT. */
static size_t read_operand_index(const struct assembler *assembler, const char **text) {
  const struct asm_statement *statement = assembler->statement;
  size_t index = 0;
  if (**text == '[') {
    struct string name = {*text + 1, strcspn(*text + 1, "]")};
    while (index < statement->operand_count &&
           !(statement->operands[index].name &&
             string_equal(statement->operands[index].name->text, name)))
      index++;
    *text = name.data + name.length + (name.data[name.length] != '\0');
  } else {
    char *end;
    index = digit_value(**text) < 10 ? strtoul(*text, &end, 10) : SIZE_MAX;
    *text = index == SIZE_MAX ? *text : end;
  }
  if (index >= statement->operand_count)
    refuse_asm(assembler, "invalid operand or modifier");
  return index;
}

static bool needs_register(const struct asm_operand *operand) {
  return !operand->address && !(operand->is_memory && operand->value->kind == NODE_SYMBOL &&
                                !operand->value->symbol->is_indirect);
}

static void choose_registers(struct assembler *assembler) {
  const struct asm_statement *statement = assembler->statement;
  assembler->taken = 1U << RSP | 1U << RBP;
  for (size_t i = 0; i < statement->clobber_count; i++)
    assembler->taken |= (uint32_t)(UINT64_C(1) << register_named(statement->clobbers[i]));
  for (size_t i = 0; i < statement->operand_count; i++) {
    assembler->registers[i] = (uint8_t)demanded_register(&statement->operands[i]);
    assembler->taken |= (uint32_t)(UINT64_C(1) << assembler->registers[i]);
  }
  for (size_t i = 0; i < statement->operand_count; i++) {
    const struct asm_operand *operand = &statement->operands[i];
    const char *tie = strpbrk(operand->constraint, "0123456789[");
    if (tie && !operand->is_output)
      assembler->registers[i] = assembler->registers[read_operand_index(assembler, &tie)];
    if (assembler->registers[i] == NO_REGISTER && needs_register(operand))
      assembler->registers[i] = (uint8_t)free_register(assembler, operand);
  }
}

static void move_operand(struct generator *generator, const struct type *type,
                         struct operand source, struct operand target) {
  bool is_sse = (source.kind == OPERAND_REGISTER ? source : target).base >= XMM0;
  emit_binary(generator,
              !is_sse           ? "mov"
              : type->size == 8 ? "movq"
                                : "movd",
              (unsigned)type->size, source, target);
}

static void load_input(const struct assembler *assembler, size_t index) {
  struct generator *generator = assembler->generator;
  const struct asm_operand *operand = &assembler->statement->operands[index];
  const struct node *value = operand->value;
  unsigned target = assembler->registers[index];
  if (!needs_register(operand))
    return;
  if (operand->is_memory)
    locate(generator, value, target);
  else if (operand->is_input && is_word(value->type) && target < XMM0)
    load_word(generator, value->type, variable_operand(value->symbol), target);
  else if (operand->is_input)
    move_operand(generator, value->type, variable_operand(value->symbol), in_register(target));
}

static void write_asm_operand(const struct assembler *assembler, size_t index, char modifier) {
  static const char sizes[] = "bwkq";
  struct generator *generator = assembler->generator;
  const struct asm_operand *operand = &assembler->statement->operands[index];
  unsigned number = assembler->registers[index];
  unsigned size = modifier && strchr(sizes, modifier) ? 1U << (strchr(sizes, modifier) - sizes)
                                                      : (unsigned)operand->value->type->size;
  if (modifier == 'z' && is_power_of_two(size) && size <= 8) {
    write_char(generator->out, "bwlq"[lowest_set_bit(size)]);
  } else if (operand->address) {
    write_text(generator->out, modifier == 'c' || modifier == 'P' ? "" : "$");
    write_data_address(generator, operand->address);
  } else if (operand->is_memory) {
    write_operand(generator,
                  needs_register(operand) ? memory_at(number, 0)
                                          : variable_operand(operand->value->symbol),
                  8);
  } else if (modifier == 'h' && number <= RBX) {
    write_format(generator->out, "%%%ch", "acdb"[number]);
  } else {
    write_operand(generator, in_register(number), size);
  }
}

/* Writes what follows a %, and returns the rest of the template. */
static const char *write_escape(const struct assembler *assembler, const char *at) {
  struct writer *out = assembler->generator->out;
  if (*at && strchr("%{|}", *at)) {
    write_char(out, *at++);
  } else if (*at == '=') {
    write_decimal(out, assembler->serial);
    at++;
  } else {
    char modifier = *at && strchr("bwkqhzcP", *at) ? *at++ : '\0';
    write_asm_operand(assembler, read_operand_index(assembler, &at), modifier);
  }
  return at;
}

/* Of {AT&T|Intel}, the first part counts. */
static void write_template(const struct assembler *assembler) {
  bool is_in_choice = false;
  for (const char *at = assembler->statement->text; *at;) {
    char character = *at++;
    if (character == '%')
      at = write_escape(assembler, at);
    else if (character == '|' && is_in_choice)
      at += strcspn(at, "}");
    else if (character == '{' || (character == '}' && is_in_choice))
      is_in_choice = character == '{';
    else
      write_char(assembler->generator->out, character);
  }
}

/* "=@ccz" and its kin ask for a flag. */
static void store_output(const struct assembler *assembler, size_t index) {
  struct generator *generator = assembler->generator;
  const struct asm_operand *operand = &assembler->statement->operands[index];
  const char *flag = strstr(operand->constraint, "@cc");
  unsigned source = assembler->registers[index];
  if (flag && source < XMM0) {
    emit_format(generator, "set%s %s", flag + strlen("@cc"), register_name(source, 1));
    emit_extend(generator, 1, true, in_register(source), 4, source);
  }
  move_operand(generator, operand->value->type, in_register(source),
               variable_operand(operand->value->symbol));
}

void generate_asm(struct generator *generator, const struct asm_statement *statement) {
  struct assembler assembler = {generator, statement, .serial = fresh_label(generator).number};
  choose_registers(&assembler);
  for (size_t i = 0; i < statement->operand_count; i++)
    load_input(&assembler, i);
  write_char(generator->out, '\t');
  if (statement->is_extended)
    write_template(&assembler);
  else
    write_text(generator->out, statement->text);
  write_char(generator->out, '\n');
  for (size_t i = 0; i < statement->operand_count; i++)
    if (statement->operands[i].is_output && !statement->operands[i].is_memory)
      store_output(&assembler, i);
}
