/* A linker turns one TLS model into another by rewriting instructions, so the ABIs allow most TLS
   relocations in a few exact instructions only. */
#include "gas/messages.h"
#include "gas/target/x86/relocations.h"
#include "gas/target/x86/rewrite.h"

enum address_shape {
  RIP_RELATIVE,
  ABSOLUTE_ADDRESS,
  ANY_BASE,
  BASE_EAX,
  BASE_EBX,
  BASE_NOT_EAX,
  BASE_NOT_EAX_OR_INDEX_EBX,
};

enum { ANY_DESTINATION = -1, NO_DESTINATION = -2 };

static const struct tls_rule {
  uint16_t machine, type;
  const char *names;
  enum address_shape address;
  int destination; /* A register's number, or one of the two above. */
  const char *example;
} rules[] = {
    {EM_X86_64, R_X86_64_TLSGD, "lea", RIP_RELATIVE, DI, "lea x@TLSGD(%rip), %rdi"},
    {EM_X86_64, R_X86_64_TLSLD, "lea", RIP_RELATIVE, DI, "lea x@TLSLD(%rip), %rdi"},
    {EM_X86_64, R_X86_64_GOTTPOFF, "mov add movrs", RIP_RELATIVE, ANY_DESTINATION,
     "mov or add x@GOTTPOFF(%rip), %reg"},
    {EM_X86_64, R_X86_64_GOTPC32_TLSDESC, "lea", RIP_RELATIVE, ANY_DESTINATION,
     "lea x@TLSDESC(%rip), %reg"},
    {EM_X86_64, R_X86_64_TLSDESC_CALL, "call", BASE_EAX, NO_DESTINATION, "call *x@TLSCALL(%rax)"},
    {EM_386, R_386_TLS_GD, "lea", BASE_NOT_EAX_OR_INDEX_EBX, AX,
     "lea x@TLSGD(%reg) or x@TLSGD(,%ebx,1), %eax"},
    {EM_386, R_386_TLS_LDM, "lea", BASE_NOT_EAX, AX, "lea x@TLSLDM(%reg), %eax"},
    {EM_386, R_386_TLS_IE, "mov add", ABSOLUTE_ADDRESS, ANY_DESTINATION,
     "mov or add x@INDNTPOFF, %reg"},
    {EM_386, R_386_TLS_IE_32, "mov add sub", ANY_BASE, ANY_DESTINATION,
     "mov, add or sub x@GOTTPOFF(%reg), %reg"},
    {EM_386, R_386_TLS_GOTIE, "mov add sub", ANY_BASE, ANY_DESTINATION,
     "mov, add or sub x@GOTNTPOFF(%reg), %reg"},
    {EM_386, R_386_TLS_GOTDESC, "lea", BASE_EBX, ANY_DESTINATION, "lea x@TLSDESC(%ebx), %reg"},
    {EM_386, R_386_TLS_DESC_CALL, "call", BASE_EAX, NO_DESTINATION, "call *x@TLSCALL(%eax)"},
};

static bool has_shape(const struct x86_operand *operand, enum address_shape shape) {
  struct x86_register base = operand->base, index = operand->index;
  if (operand->kind != X86_MEMORY)
    return false;
  if (index.class)
    return shape == BASE_NOT_EAX_OR_INDEX_EBX && !base.class && index.number == BX &&
           !operand->scale_shift;
  if (!x86_is_general_class(base.class))
    return shape == (base.class ? RIP_RELATIVE : ABSOLUTE_ADDRESS);
  switch (shape) {
  case BASE_EAX:
    return base.number == AX;
  case BASE_EBX:
    return base.number == BX;
  case BASE_NOT_EAX:
  case BASE_NOT_EAX_OR_INDEX_EBX:
    return base.number != AX;
  default:
    return shape == ANY_BASE;
  }
}

/* x32 may use either half of a register, except for the argument of __tls_get_addr. */
static bool suits_destination(const struct assembler *as, const struct tls_rule *rule,
                              const struct x86_operand *operand) {
  if (rule->destination == NO_DESTINATION)
    return true;
  bool is_any = rule->destination == ANY_DESTINATION;
  bool has_size = operand->reg.class == (rule->machine == EM_X86_64 ? X86_GPR64 : X86_GPR32) ||
                  (is_any && operand->reg.class == X86_GPR32 && !as->machine->encoding.is_64);
  return has_size && (is_any || operand->reg.number == rule->destination);
}

void x86_check_tls(struct assembler *as, const struct x86_statement *statement,
                   const struct x86_encoding *encoding, unsigned position) {
  const struct x86_settings *settings = x86_settings(as);
  unsigned type = x86_type_of_modifier(as, statement->references[position].modifier);
  enum relocation_kind kind = as->machine->relocations[type].kind;
  if (kind == RELOCATION_PLT || kind == RELOCATION_GOT_SLOT_PC || !settings->checks_tls ||
      !encoding->form)
    return;
  const struct x86_instruction *instruction = &statement->instruction;
  bool is_att = settings->encoder.dialect.syntax == X86_ATT;
  const struct x86_operand *destination =
      &instruction->operands[is_att ? instruction->operand_count - 1 : 0];
  for (const struct tls_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
    if (rule->type == type && rule->machine == as->machine->machine &&
        !(x86_is_named(encoding->form, rule->names) &&
          has_shape(&instruction->operands[position], rule->address) &&
          suits_destination(as, rule, destination)))
      error_in_statement(
          as, "a linker can rewrite this TLS access only as `%s' (-mtls-check=no allows it)",
          rule->example);
}
