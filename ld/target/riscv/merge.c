/* Checking that the inputs suit each other, and merging their header flags and attributes. */
#include "ld/elf/output.h"
#include "ld/input/attributes.h"
#include "ld/input/inputs.h"
#include "ld/target/riscv/riscv.h"
#include "opcodes/riscv/isa.h"

#define FLAG_RVE 0x8U
#define SEGMENT_ATTRIBUTES 0x70000003U

static struct {
  uint32_t flags;
  const struct input *first; /* The file that has set the ABI. */
  struct link_attributes attributes;
  struct riscv_isa isa;
  struct input_section *section;
} merged;

static const char *abi_name(uint32_t flags) {
  static const char *const names[] = {"soft-float", "single-float", "double-float", "quad-float"};
  return flags & FLAG_RVE ? "RVE" : names[(flags & EF_RISCV_FLOAT_ABI) >> 1];
}

static bool has_code(const struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++)
    if (input->sections[i] && input->sections[i]->flags & SHF_EXECINSTR && input->sections[i]->size)
      return true;
  return input->kind == INPUT_LIBRARY;
}

/* A file with nothing but data suits any ABI. */
static void merge_flags(struct link *link, const struct input *input) {
  uint32_t flags = input->elf.header.flags;
  if (!has_code(input)) {
    if (!merged.first)
      merged.flags |= flags;
    return;
  }
  if (!merged.first) {
    merged.first = input;
    merged.flags = flags;
  }
  if (!((flags ^ merged.flags) & (EF_RISCV_FLOAT_ABI | FLAG_RVE)))
    merged.flags |= flags;
  else if (!link->settings->allows_mismatch)
    report_error("%s: can't link %s modules with %s modules, such as %s", input_name(link, input),
                 abi_name(flags), abi_name(merged.flags), input_name(link, merged.first));
}

static void merge_architecture(struct link *link, const struct input *input,
                               const struct elf_attributes *attributes,
                               struct elf_attributes *so_far) {
  (void)so_far;
  static struct riscv_isa own;
  const char *name = elf_attribute_value(attributes, RISCV_TAG_ARCH).text;
  if (!name || !*name)
    return;
  struct riscv_isa *read = merged.isa.count ? &own : &merged.isa;
  struct error error;
  if (!riscv_isa_parse(read, string_of(name), RISCV_ISA_SPEC_20191213, &error) ||
      (read == &own && !riscv_isa_merge(&merged.isa, &own, &error)))
    bad_input(link, input, "architecture %s: %s", name, error.message);
}

static void merge_all_attributes(struct link *link) {
  static char name[RISCV_ISA_NAME_ROOM];
  struct elf_attributes *attributes = merged.attributes.of_vendor;
  merge_attributes(link, merge_architecture, &merged.attributes);
  if (merged.isa.count)
    elf_attribute_for(attributes, RISCV_TAG_ARCH)->text =
        arena_copy_string(link_arena(link), riscv_isa_name(&merged.isa, name));
  if (elf_attribute_value(attributes, RISCV_TAG_X3_USAGE).number > RISCV_X3_IS_GLOBAL_POINTER)
    riscv_leaves_gp_alone = true;
  merged.section = add_attribute_section(link, &merged.attributes);
}

void riscv_merge_inputs(struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->kind == INPUT_OBJECT)
      merge_flags(link, link->objects.items[i]);
  for (size_t i = 0; i < link->libraries.count; i++)
    merge_flags(link, link->libraries.items[i]);
  merge_all_attributes(link);
}

uint32_t riscv_header_flags(const struct link *link) {
  (void)link;
  return merged.flags;
}

void riscv_add_attribute_segment(struct link *link) {
  if (section_is_used(merged.section))
    add_segment(link, SEGMENT_ATTRIBUTES, PF_R, merged.section->output);
}
