/* Checking that the inputs suit each other, and merging their header flags and attributes. */
#include "bfdlite/elf/attributes.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/target/riscv/riscv.h"
#include "opcodes/riscv/isa.h"

#include <inttypes.h>

#define FLAG_RVE 0x8U
#define SEGMENT_ATTRIBUTES 0x70000003U

static struct {
  uint32_t flags;
  const struct input *first; /* The file that has set the ABI. */
  struct elf_attributes attributes;
  struct riscv_isa isa;
  struct span last_read;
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
  if ((flags ^ merged.flags) & (EF_RISCV_FLOAT_ABI | FLAG_RVE))
    report_error("%s: can't link %s modules with %s modules, such as %s", input_name(link, input),
                 abi_name(flags), abi_name(merged.flags), input_name(link, merged.first));
  else
    merged.flags |= flags;
}

static void merge_architecture(struct link *link, const struct input *input, const char *name) {
  static struct riscv_isa own;
  struct riscv_isa *read = merged.isa.count ? &own : &merged.isa;
  struct error error;
  if (!riscv_isa_parse(read, string_of(name), RISCV_EDITION_20191213, &error) ||
      (read == &own && !riscv_isa_merge(&merged.isa, &own, &error)))
    bad_input(link, input, "architecture %s: %s", name, error.message);
}

static void merge_attribute(struct link *link, const struct input *input,
                            const struct elf_attribute *own) {
  struct elf_attribute *common = elf_attribute_for(&merged.attributes, own->tag);
  if (own->tag == RISCV_TAG_ARCH)
    merge_architecture(link, input, own->text);
  else if (own->tag == RISCV_TAG_STACK_ALIGN && own->number && common->number &&
           own->number != common->number)
    report_error("%s: its stack is aligned to %" PRIu64 " bytes, but the output's to %" PRIu64,
                 input_name(link, input), own->number, common->number);
  common->number = max_u64(common->number, own->number);
  if (!common->text)
    common->text = own->text;
}

/* Most files of a program have the very same attributes. */
static void merge_attributes(struct link *link, const struct input_section *section) {
  struct span bytes = {section->data, section->size};
  if (!bytes.size || (bytes.size == merged.last_read.size &&
                      memcmp(bytes.data, merged.last_read.data, bytes.size) == 0))
    return;
  merged.last_read = bytes;
  struct elf_attributes own = {0};
  if (!elf_read_attributes(bytes, false, link->machine->attributes.vendor, &own))
    bad_input(link, section->file, "%s is damaged", section->name);
  for (size_t i = 0; i < own.count; i++)
    merge_attribute(link, section->file, &own.items[i]);
  VECTOR_RELEASE(&own);
}

static void add_attribute_section(struct link *link) {
  static char name[RISCV_ISA_NAME_ROOM];
  if (merged.isa.count)
    elf_attribute_for(&merged.attributes, RISCV_TAG_ARCH)->text =
        arena_copy_string(link_arena(link), riscv_isa_name(&merged.isa, name));
  static struct buffer contents;
  elf_write_attributes(&contents, false, link->machine->attributes.vendor, &merged.attributes);
  merged.section = add_synthetic_section(link, link->machine->attributes.section_name,
                                         link->machine->attributes.section_type, 0, 1, NULL);
  set_contents(merged.section, buffer_span(&contents));
}

void riscv_merge_inputs(struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++) {
    struct input *input = link->objects.items[i];
    if (input->kind != INPUT_OBJECT)
      continue;
    merge_flags(link, input);
    for (uint32_t j = input->section_count; j-- > 1;) {
      struct input_section *section = input->sections[j];
      if (!section || section->type != link->machine->attributes.section_type)
        continue;
      merge_attributes(link, section);
      set_live(section, false);
      section->is_discarded = true;
      break;
    }
  }
  for (size_t i = 0; i < link->libraries.count; i++)
    merge_flags(link, link->libraries.items[i]);
  if (merged.attributes.count)
    add_attribute_section(link);
}

uint32_t riscv_header_flags(const struct link *link) {
  (void)link;
  return merged.flags;
}

void riscv_add_attribute_segment(struct link *link) {
  if (section_is_used(merged.section))
    add_segment(link, SEGMENT_ATTRIBUTES, PF_R, merged.section->output);
}
