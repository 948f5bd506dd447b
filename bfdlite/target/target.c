#include "bfdlite/target/machines.h"

#include "bfdlite/target/windows.h"
#include "support/bits.h"
#include "support/byte_order.h"
#include "support/triple.h"

#define GENERIC_TARGET(name, ...)                                                                  \
  { .format_name = name, .architecture = "UNKNOWN!", .encoding = {__VA_ARGS__}, .max_page_size = 1 }

static const struct target generic_targets[] = {
    GENERIC_TARGET("elf64-little", true, false),
    GENERIC_TARGET("elf64-big", true, true),
    GENERIC_TARGET("elf32-little", false, false),
    GENERIC_TARGET("elf32-big", false, true),
};

/* The first is the default. */
static const struct target *const machine_targets[] = {&x86_64_target,
                                                       &i386_target,
                                                       &x32_target,
                                                       &aarch64_target,
                                                       &aarch64_big_target,
                                                       &aarch64_ilp32_target,
                                                       &aarch64_ilp32_big_target,
                                                       &arm_target,
                                                       &arm_big_target,
                                                       &riscv64_target,
                                                       &riscv32_target,
                                                       &riscv64_big_target,
                                                       &riscv32_big_target};

const struct target *target_at(size_t index) {
  if (index < COUNT_OF(machine_targets))
    return machine_targets[index];
  index -= COUNT_OF(machine_targets);
  return index < COUNT_OF(generic_targets) ? &generic_targets[index] : NULL;
}

const struct target *target_for_machine(uint16_t machine, struct elf_encoding encoding) {
  /* There is a generic target for every encoding, so this ends. */
  for (size_t index = 0;; index++) {
    const struct target *target = target_at(index);
    if ((target->machine == machine || target->machine == EM_NONE) &&
        target->encoding.is_64 == encoding.is_64 &&
        target->encoding.big_endian == encoding.big_endian)
      return target;
  }
}

const struct target *target_for_format(const char *format_name) {
  for (size_t index = 0; target_at(index); index++)
    if (same_text(target_at(index)->format_name, format_name))
      return target_at(index);
  return coff_target_for_format(format_name, &(enum coff_kind){0});
}

static bool has_architecture(const struct target *target, const char *architecture) {
  for (const char *const *name = target->variants; name && *name; name++)
    if (same_text(*name, architecture))
      return true;
  return same_text(target->architecture, architecture);
}

const struct target *target_for_architecture(const char *architecture) {
  for (size_t index = 0; index < COUNT_OF(machine_targets); index++)
    if (has_architecture(machine_targets[index], architecture))
      return machine_targets[index];
  return NULL;
}

const struct target *target_for_program(const char *program_name) {
  const char *triple = triple_of_program(program_name).machine;
  for (size_t index = 0; triple && index < COUNT_OF(machine_targets); index++)
    if (same_text(machine_targets[index]->triple, triple))
      return machine_targets[index];
  for (size_t index = 0; triple && coff_target_at(index); index++)
    if (same_text(coff_target_at(index)->triple, triple))
      return coff_target_at(index);
  return machine_targets[0];
}

bool target_find_relocation(const struct target *target, const char *name, uint32_t *type) {
  for (*type = 0; *type < target->relocation_count; ++*type)
    if (target->relocations[*type].name[0] && same_text(target->relocations[*type].name, name))
      return true;
  return false;
}

int64_t target_read_addend(const struct target *target, const struct relocation_type *type,
                           const uint8_t *place) {
  bool big_endian = target->encoding.big_endian;
  if (type->field && target->read_addend)
    return target->read_addend(type, place, big_endian);
  return type->size ? sign_extend(load_uint(place, type->size, big_endian), 8U * type->size) : 0;
}

bool target_write_addend(const struct target *target, const struct relocation_type *type,
                         uint8_t *place, int64_t addend) {
  bool big_endian = target->encoding.big_endian;
  if (type->field && target->write_addend)
    return target->write_addend(type, place, big_endian, addend);
  store_uint(place, (uint64_t)addend, type->size, big_endian);
  return true;
}
