/* Writing the sequences of instructions that the linker makes, and the byte order of all code. */
#include "ld/input/inputs.h"
#include "ld/input/mappings.h"
#include "ld/target/arm/arm.h"

static const struct {
  uint8_t shape;
  char mapping_symbol[3];
} kinds[] = {
    [STEP_ARM] = {ARM_WORD, "$a"},
    [STEP_NARROW] = {ARM_NARROW, "$t"},
    [STEP_WIDE] = {ARM_WIDE, "$t"},
    [STEP_WORD] = {R_ARM_ABS32, "$d"},
};

static bool write_step(const struct link *link, const struct arm_step *step, uint8_t *code,
                       uint64_t address, uint64_t destination) {
  bool big_endian =
      link->encoding.big_endian && (step->kind == STEP_WORD || !arm_settings.makes_be8);
  arm_store_place(arm_type(link, kinds[step->kind].shape), code, big_endian, step->bits);
  if (!step->type)
    return true;
  const struct relocation_type *type = arm_type(link, step->type);
  uint64_t value = type->kind == RELOCATION_PLT ? destination & ~UINT64_C(1) : destination;
  if (type->kind != RELOCATION_ABSOLUTE)
    value -= address + step->origin;
  return arm_relocate(type, code, big_endian, (int64_t)value) == ARM_FITS;
}

bool arm_write_steps(const struct link *link, const struct arm_step *steps, uint8_t *code,
                     uint64_t address, uint64_t destination) {
  bool fits = true;
  for (; steps->kind; code += arm_type(link, kinds[steps++->kind].shape)->size)
    fits &= write_step(link, steps, code, address, destination);
  return fits;
}

void arm_label_steps(struct link *link, const struct arm_step *steps, struct input_section *section,
                     uint64_t offset) {
  const char *last = "";
  for (; steps->kind; offset += arm_type(link, kinds[steps++->kind].shape)->size) {
    if (!same_text(last, kinds[steps->kind].mapping_symbol))
      add_label(link, kinds[steps->kind].mapping_symbol, section, offset, 0);
    last = kinds[steps->kind].mapping_symbol;
  }
}

static void keep_mappings(struct link *link, struct input *input) {
  input->mappings = list_mappings(link, input);
}

void arm_prepare_swapping(struct link *link) { for_each_object(link, keep_mappings); }

void arm_swap_code(const struct input_section *section, uint8_t *out) {
  for (uint64_t offset = 0; offset < section->size;) {
    struct mapped_run run = mapped_run_at(&section->file->mappings, section, offset);
    enum arm_mode mode = arm_mode_of_symbol(run.name);
    unsigned unit = mode == ARM_MODE_ARM ? 4 : mode == ARM_MODE_THUMB ? 2 : 0;
    for (; unit && offset + unit <= run.end; offset += unit)
      store_uint(out + offset, load_uint(out + offset, unit, true), unit, false);
    offset = run.end;
  }
}
