/* Recognising the entries of an Arm procedure linkage table. */
#include "bfdlite/target/arm.h"
#include "bfdlite/target/machines.h"
#include "support/byte_order.h"

/* Instructions, without their immediates. */
#define ADD_IP_PC 0xe28fc000U
#define ADD_IP_IP 0xe28cc000U
#define LDR_PC_FROM_IP 0xe5bcf000U
#define IMMEDIATE_BITS 0xfffU
#define THUMB_MOVW_IP 0xf2400c00U
#define THUMB_MOVT_IP 0xf2c00c00U
#define THUMB_MOVE_BITS 0x040f70ffU
#define THUMB_BX_PC 0x4778U
#define THUMB_ADD_IP_PC 0x44fcU

struct table {
  struct span code;
  uint64_t address;
  bool big_endian;
};

/* The instruction at AT, taken as one that relocations of TYPE apply to. Zero past the end. */
static uint32_t instruction_at(const struct table *table, uint64_t at, uint32_t type) {
  const struct relocation_type *form = &arm_target.relocations[type];
  return span_holds(table->code, at, form->size)
             ? arm_load_place(form, table->code.data + at, table->big_endian)
             : 0;
}

static uint32_t immediate_at(const struct table *table, uint64_t at, uint32_t type) {
  return (uint32_t)arm_read_addend(&arm_target.relocations[type], table->code.data + at,
                                   table->big_endian);
}

static uint32_t opcode_at(const struct table *table, uint64_t at) {
  return instruction_at(table, at, R_ARM_ALU_PC_G0) & ~IMMEDIATE_BITS;
}

/* add ip, pc, #a;  add ip, ip, #b;  perhaps one more;  ldr pc, [ip, #c]! */
static bool read_arm_entry(const struct table *table, uint64_t at, uint64_t *slot) {
  if (opcode_at(table, at) != ADD_IP_PC)
    return false;
  uint32_t sum = (uint32_t)(table->address + at) + 8;
  do {
    sum += immediate_at(table, at, R_ARM_ALU_PC_G0);
    at += 4;
  } while (opcode_at(table, at) == ADD_IP_IP);
  if (opcode_at(table, at) != LDR_PC_FROM_IP)
    return false;
  *slot = sum + immediate_at(table, at, R_ARM_LDR_PC_G0);
  return true;
}

/* movw ip, #low;  movt ip, #high;  add ip, pc;  ldr.w pc, [ip] */
static bool read_thumb_entry(const struct table *table, uint64_t at, uint64_t *slot) {
  enum { MOVE = R_ARM_THM_MOVW_ABS_NC };
  if ((instruction_at(table, at, MOVE) & ~THUMB_MOVE_BITS) != THUMB_MOVW_IP ||
      (instruction_at(table, at + 4, MOVE) & ~THUMB_MOVE_BITS) != THUMB_MOVT_IP ||
      instruction_at(table, at + 8, R_ARM_THM_JUMP11) != THUMB_ADD_IP_PC)
    return false;
  uint32_t distance =
      immediate_at(table, at + 4, MOVE) << 16 | (immediate_at(table, at, MOVE) & 0xffff);
  *slot = (uint32_t)(table->address + at + 12 + distance);
  return true;
}

/* An entry that Thumb code jumps to starts with a stub that switches to Arm state. */
void arm_find_plt_entries(const struct elf_file *file, struct plt_entries *entries) {
  uint32_t index = elf_find_section(file, ".plt");
  struct elf_section section = elf_section_at(file, index);
  struct table table = {.address = section.address,
                        .big_endian =
                            file->encoding.big_endian && !(file->header.flags & EF_ARM_BE8)};
  if (!index || !elf_section_bytes(file, &section, &table.code, NULL))
    return;
  for (uint64_t at = 0; at < table.code.size; at += 4) {
    struct plt_entry entry = {.section = index, .offset = at};
    if (!read_arm_entry(&table, at, &entry.slot) && !read_thumb_entry(&table, at, &entry.slot))
      continue;
    if (at && instruction_at(&table, at - 4, R_ARM_THM_JUMP11) == THUMB_BX_PC)
      entry.offset -= 4;
    VECTOR_PUSH(entries, entry);
  }
}
