#include "opcodes/x86/generator/shortcut.h"

#include "opcodes/decision_tree.h"
#include "opcodes/generator/table.h"
#include "opcodes/x86/generator/forms.h"
#include "opcodes/x86/generator/operand.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"

static bool is_common_operand(const struct x86_operand_type *type, bool is_memory) {
  if (type->place == X86_IN_RM && is_memory)
    return type->accepts & X86_ACCEPTS_MEMORY;
  if (type->place == X86_IN_IMMEDIATE || type->place == X86_IN_RELATIVE)
    return true;
  bool is_extended =
      (type->class >= X86_GPR8 && type->class <= X86_GPR64) || type->class == X86_XMM;
  return type->place <= X86_IN_FIXED_REGISTER && is_extended;
}

static bool is_common(const struct x86_form *form, bool is_memory) {
  if (form->layout & (X86_HAS_TRAILER | X86_ANY_MOD | X86_ADDRESS_SIZED | X86_MPX) ||
      form->quirks & ~X86_HIDES_66 || (form->map == 0 && form->opcode == X86_FWAIT))
    return false;
  /* The short cut knows only the plainest rules for showing a suffix. */
  if ((form->text & X86_SUFFIX_IF_PREFIXED && form->layout & X86_WIDE) ||
      (form->text & X86_SUFFIX_ALWAYS && form->suffixes[X86_INTEL]))
    return false;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (!is_common_operand(operand_type_at(form->operands[i]), is_memory))
      return false;
  return true;
}

/* Whether the form uses up PREFIX, and shows no suffix that depends on it or on the mode. */
static bool suits_table(const struct x86_form *form, unsigned prefix, bool is_64_bit) {
  if (!is_64_bit && form->text & X86_SUFFIX_IF_MEMORY && !(form->layout & X86_DATA_SIZED))
    return false;
  if (prefix == X86_NO_PREFIX || form->prefix)
    return prefix == form->prefix;
  return prefix == X86_66 && form->size == 2 && form->layout & X86_DATA_SIZED &&
         !(form->text & X86_SUFFIX_IF_PREFIXED) && !form_operand_in(form, X86_IN_RELATIVE);
}

/* The form that CELL leads to for KEY, if the fields in OPEN make no difference. Else, zero. */
static unsigned only_form(const uint32_t *tree, uint32_t cell, uint64_t key, uint64_t open) {
  if (!tree_is_branch(cell))
    return tree_result(cell);
  unsigned shift = tree_field_shift(cell);
  unsigned form = only_form(tree, tree_follow(tree, cell, key), key, open);
  /* Neither a register's mod nor the unused fourth processor is among the values to try. */
  unsigned last = shift == X86_KEY_MOD || shift == X86_KEY_PROCESSOR ? 2 : tree_field_mask(cell);
  for (unsigned value = 1; open >> shift & 1 && value <= last; value++)
    if (only_form(tree, tree_follow(tree, cell, (uint64_t)value << shift), key, open) != form)
      return 0;
  return form;
}

static unsigned find_common_form(const uint32_t *tree, unsigned table, unsigned root, unsigned rex,
                                 unsigned modrm) {
  bool is_memory = modrm < 0xc0, is_64_bit = table < X86_COMMON_32_BIT_TABLES;
  unsigned prefix = table % X86_COMMON_32_BIT_TABLES;
  unsigned size = prefix == X86_66 ? X86_16_BITS : X86_32_BITS;
  uint64_t key = modrm | (is_64_bit ? X86_AMD64 : X86_NOT_64) << X86_KEY_PROCESSOR |
                 (rex & X86_REX_W ? X86_64_BITS_OVER_16 - size : size) << X86_KEY_SIZE |
                 (is_64_bit ? X86_64_BITS : X86_32_BITS) << X86_KEY_ADDRESS |
                 prefix << X86_KEY_PREFIX | (prefix == X86_66) << X86_KEY_66;
  uint64_t open = 7U << X86_KEY_RM | (is_memory ? 3U : 0) << X86_KEY_MOD |
                  (is_64_bit ? 3U : 0) << X86_KEY_PROCESSOR | 1U << X86_KEY_SYNTAX |
                  1U << X86_KEY_INTEL_NAMES | 1U << X86_KEY_REX_B |
                  UINT64_C(0xff) << X86_KEY_TRAILER;
  unsigned index = only_form(tree, tree[root], key, open);
  const struct x86_form *form = &drafts[index].form;
  return index >= X86_FIRST_REAL_FORM && is_common(form, is_memory) &&
                 suits_table(form, prefix, is_64_bit)
             ? index
             : 0;
}

void common_forms_print(const uint32_t *tree) {
  static uint16_t forms[X86_COMMON_TABLES * X86_COMMON_SLOTS];
  for (unsigned table = 0; table < X86_COMMON_TABLES; table++) {
    for (unsigned root = 0; root < 2 * 256; root++) {
      for (unsigned choice = 0; choice < 32; choice++) {
        unsigned rex = choice & X86_REX_W, modrm = (choice & 16 ? 0xc0 : 0) | (choice & 7) << 3;
        forms[x86_common_slot(table, root / 256, root % 256, rex, modrm)] =
            find_common_form(tree, table, root, rex, modrm);
      }
    }
  }
  table_print_numbers("x86_common_forms", forms, COUNT_OF(forms));
}
