/* Combinations of registers that the architecture calls unpredictable. */
#include "opcodes/arm/packer.h"

static bool is_core(const struct arm_argument *argument, unsigned number) {
  return argument->class == ARM_CORE && argument->number == number;
}

static const char *check_address(const struct arm_form *form,
                                 const struct arm_instruction *instruction, bool *is_error) {
  const struct arm_argument *first = instruction->arguments;
  const struct arm_argument *last = first + instruction->argument_count - 1, *base = first;
  while (base < last && !(base->marks & ARM_OPENS))
    base++;
  bool is_post_indexed = base->marks & ARM_CLOSES && base < last && base[1].class != ARM_OPTION;
  if (base->class != ARM_CORE || !(base->marks & ARM_OPENS) ||
      !(is_post_indexed || last->marks & ARM_WRITES_BACK))
    return NULL;
  if (base->number == ARM_PC) {
    *is_error = true;
    return "the PC cannot be written back";
  }
  /* As in GNU as, this is an error only for Thumb's transfers of a single register. */
  *is_error = form->flags & ARM_IS_THUMB && base == first + 1 &&
              !(arm_operand_of(form, 1)->flags & ARM_FOLLOWS);
  for (const struct arm_argument *argument = first; argument < base; argument++)
    if (is_core(argument, base->number))
      return "the base register is written back, and is also transferred";
  return NULL;
}

static const char *check_list(const struct arm_form *form, const struct arm_argument *first,
                              const struct arm_argument *list, bool *is_error) {
  enum { LINK_AND_PC = 1 << ARM_LR | 1 << ARM_PC };
  bool loads = form->flags & ARM_LOADS;
  *is_error = form->flags & ARM_IS_THUMB && !(form->flags & ARM_IS_NARROW);
  if (*is_error && list->value >> ARM_SP & 1)
    return "the list may not hold SP";
  if (*is_error && !loads && list->value >> ARM_PC & 1)
    return "the list may not hold the PC";
  if (*is_error && (list->value & LINK_AND_PC) == LINK_AND_PC)
    return "the list may not hold both LR and the PC";
  if (first == list)
    return NULL;
  bool holds_base = list->value >> first->number & 1;
  bool writes_back = first->marks & ARM_WRITES_BACK;
  bool base_is_lowest = !(list->value & ((1 << first->number) - 1));
  if (holds_base && writes_back && (*is_error || loads || !base_is_lowest))
    return "the base register is written back, and is also in the list";
  bool returns = loads && list->value >> ARM_PC & 1;
  if (writes_back && list->marks & ARM_USER_MODE && !returns)
    return "the base register is written back in a transfer of user-mode registers";
  return NULL;
}

const char *arm_check_rules(const struct arm_attempt *attempt, bool *is_error) {
  const struct arm_form *form = attempt->form;
  const struct arm_argument *arguments = attempt->instruction->arguments;
  unsigned count = attempt->instruction->argument_count;
  *is_error = false;
  if (!count)
    return NULL;
  if (arguments[count - 1].class == ARM_CORE_LIST)
    return check_list(form, arguments, &arguments[count - 1], is_error);
  if (form->flags & ARM_DISTINCT && arm_repeats_register(attempt->instruction))
    return "the first two registers must differ";
  for (unsigned i = 1; form->flags & ARM_WRITES_EARLY && i < count; i++)
    if (arguments[i].class == ARM_QUAD && arguments[i].number == arguments[0].number)
      return "the destination must differ from the sources";
  for (unsigned i = 1; form->flags & ARM_STORES_STATUS && i < count; i++)
    if (is_core(&arguments[i], arguments[0].number))
      return "the status register must differ from the others";
  for (unsigned i = 0; form->flags & ARM_SWAPS && i < count - 1; i++)
    if (is_core(&arguments[i], arguments[count - 1].number))
      return "the base register must differ from the others";
  return check_address(form, attempt->instruction, is_error);
}
