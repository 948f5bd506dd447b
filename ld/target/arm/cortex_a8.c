/* Erratum 657417 of the Cortex-A8. A wide Thumb branch may go astray if it spans two 4 KiB pages,
   goes to the first of them, and follows a wide instruction that is no branch. Such a branch is
   sent to a veneer in another page, which goes on from there. */
#include "ld/input/mappings.h"
#include "ld/target/arm/arm.h"

enum { PAGE_SIZE_4K = 0x1000, HALFWORD = 2, WIDE_SIZE = 4, WIDE_REACH = 16 << 20 };

#define THUMB_BL 0xf000d000U
#define THUMB_BLX 0xf000c000U
#define BRANCH_KIND_BITS 0xf800d000U
#define CONDITIONAL_BRANCH 0xf0008000U

static unsigned condition_of(uint32_t instruction) { return instruction >> 22 & 0xf; }

static bool is_conditional(uint32_t instruction) {
  return (instruction & BRANCH_KIND_BITS) == CONDITIONAL_BRANCH;
}

/* The last two conditions of a conditional branch encode other instructions. */
static bool is_wide_branch(uint32_t instruction) {
  return (instruction & 0xf8008000) == CONDITIONAL_BRANCH &&
         (!is_conditional(instruction) || condition_of(instruction) < 0xe);
}

static uint32_t wide_at(const struct link *link, const struct input_section *section,
                        uint64_t offset) {
  return arm_load_place(arm_type(link, ARM_WIDE), section->data + offset,
                        link->encoding.big_endian);
}

static bool starts_wide(uint32_t instruction) { return instruction >> 16 >= 0xe800; }

static const struct arm_step thumb_jump[] = {{STEP_WIDE, THUMB_B_W, R_ARM_THM_JUMP24, 4}, {0}};
static const struct arm_step arm_jump[] = {{STEP_ARM, 0xea000000, R_ARM_JUMP24, 8}, {0}};

static void write_jump(struct link *link, const struct veneer *veneer, const struct arm_step *steps,
                       uint8_t *code, unsigned offset, uint64_t destination) {
  if (!arm_write_steps(link, steps, code + offset, veneer_address(veneer) + offset, destination))
    report_error("%s: a veneer for the Cortex-A8 erratum is out of reach; see --no-fix-cortex-a8",
                 input_name(link, veneer->need.site.section->file));
}

static void write_detour(struct link *link, const struct veneer *veneer, uint8_t *code) {
  const struct site *site = &veneer->need.site;
  write_jump(link, veneer, ((const struct arm_veneer_form *)veneer->need.form)->steps, code, 0,
             arm_branch_target(link, site));
}

/* A conditional branch reaches only 1 MiB, so the test moves into the veneer too:
   b<cond>.n 1f; nop; b.w back; 1: b.w destination */
static void write_conditional(struct link *link, const struct veneer *veneer, uint8_t *code) {
  const struct site *site = &veneer->need.site;
  uint32_t condition = condition_of(arm_instruction_at(link, site, ARM_WIDE));
  const struct arm_step test[] = {
      {STEP_NARROW, .bits = 0xd002 | condition << 8}, {STEP_NARROW, .bits = THUMB_MOV_R8_R8}, {0}};
  arm_write_steps(link, test, code, 0, 0);
  write_jump(link, veneer, thumb_jump, code, WIDE_SIZE, site_address(site) + WIDE_SIZE);
  write_jump(link, veneer, thumb_jump, code, 2 * WIDE_SIZE, arm_branch_target(link, site));
}

static const struct arm_veneer_form to_thumb = {{write_detour, 4, true, true}, thumb_jump};
static const struct arm_veneer_form to_arm = {{write_detour, 4, true, true}, arm_jump};
static const struct arm_veneer_form conditional = {{write_conditional, 12, true, true}, thumb_jump};

void arm_branch_to_detours(const struct link *link, const struct input_section *section,
                           uint8_t *out) {
  const struct relocation_type *type = arm_type(link, ARM_WIDE);
  for (const struct veneer *at = first_detour(section); at; at = at->next_detour) {
    const struct site *site = &at->need.site;
    uint32_t kind = arm_instruction_at(link, site, ARM_WIDE) & BRANCH_KIND_BITS;
    bool is_to_arm = at->need.form == &to_arm.form;
    if (is_to_arm == (arm_branch_target(link, site) & 1))
      continue; /* It is left from a round of layout in which the branch needed another veneer. */
    uint64_t origin = (site_address(site) + WIDE_SIZE) & ~(uint64_t)(is_to_arm ? 3 : 0);
    uint32_t call = is_to_arm ? THUMB_BLX : THUMB_BL;
    arm_store_place(type, out + site->offset, link->encoding.big_endian,
                    kind == THUMB_BL || kind == THUMB_BLX ? call : THUMB_B_W);
    arm_relocate(type, out + site->offset, link->encoding.big_endian,
                 (int64_t)(veneer_address(at) - origin));
  }
}

/* Whether OFFSET is in Thumb code, at the start of an instruction. The second half of a wide
   instruction may look like a first half, so this counts back over all halfwords that look so. */
static bool starts_instruction(const struct link *link, struct key_list *mappings,
                               const struct input_section *section, uint64_t offset) {
  if (!mappings->count)
    *mappings = list_mappings(link, section->file);
  struct mapped_run run = mapped_run_at(mappings, section, offset);
  uint64_t start = offset;
  while (start >= run.start + HALFWORD && starts_wide(wide_at(link, section, start - HALFWORD)))
    start -= HALFWORD;
  return arm_mode_of_symbol(run.name) == ARM_MODE_THUMB && offset + 2 * WIDE_SIZE <= run.end &&
         (offset - start) % WIDE_SIZE == 0;
}

/* The section's relocations at the last halfword of a page, by offset. Each item is an index. */
static struct key_list list_spanning(const struct input_section *section) {
  struct key_list spanning = {0};
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    uint64_t offset = relocation_of(section, i).offset;
    if ((section_address(section) + offset + HALFWORD) % PAGE_SIZE_4K == 0)
      VECTOR_PUSH(&spanning, (struct sort_key){offset, i});
  }
  sort_keys(spanning.items, spanning.count);
  return spanning;
}

static struct site branch_at(struct link *link, const struct input_section *section,
                             const struct key_list *spanning, uint64_t offset) {
  struct site site = {.section = section, .offset = offset};
  size_t at = count_keys_below(spanning->items, spanning->count, offset);
  if (at < spanning->count && spanning->items[at].key == offset) {
    read_refined_site(link, section, (uint32_t)spanning->items[at].item, &site);
    return site;
  }
  site.type = is_conditional(wide_at(link, section, offset)) ? R_ARM_THM_JUMP19 : R_ARM_THM_JUMP24;
  site.addend =
      target_read_addend(link->machine, arm_type(link, site.type), section->data + offset);
  return site;
}

static void check_branch(const struct link *link, const struct site *site,
                         struct veneer_need_list *needs) {
  if (!arm_is_long_branch(link, site->type))
    return;
  uint64_t target = arm_branch_target(link, site);
  const struct arm_veneer_form *form = site->type == R_ARM_THM_JUMP19 ? &conditional
                                       : target & 1                   ? &to_thumb
                                                                      : &to_arm;
  if (target / PAGE_SIZE_4K == site_address(site) / PAGE_SIZE_4K)
    VECTOR_PUSH(needs, (struct veneer_need){*site, &form->form, WIDE_REACH});
}

static void search_section(struct link *link, const struct input_section *section,
                           struct key_list *mappings, struct veneer_need_list *needs) {
  struct key_list spanning = {0};
  bool has_listed = false;
  uint64_t first = (PAGE_SIZE_4K - HALFWORD - section_address(section)) % PAGE_SIZE_4K;
  for (uint64_t at = first; at + WIDE_SIZE <= section->size; at += PAGE_SIZE_4K) {
    if (at < WIDE_SIZE || !is_wide_branch(wide_at(link, section, at)))
      continue;
    uint32_t before = wide_at(link, section, at - WIDE_SIZE);
    if (!starts_wide(before) || is_wide_branch(before) ||
        !starts_instruction(link, mappings, section, at - WIDE_SIZE))
      continue;
    if (!has_listed)
      spanning = list_spanning(section);
    has_listed = true;
    struct site site = branch_at(link, section, &spanning, at);
    check_branch(link, &site, needs);
  }
  VECTOR_RELEASE(&spanning);
}

void arm_find_a8_erratum(struct link *link, const struct input *input,
                         struct veneer_need_list *needs) {
  int choice = arm_settings.cortex_a8_fix;
  if (choice == CHOICE_DEFAULT ? !arm_processor.may_be_cortex_a8 : choice == CHOICE_NO)
    return;
  struct key_list mappings = {0};
  for (uint32_t i = 1; i < input->section_count; i++)
    if (is_placed_code(input->sections[i]))
      search_section(link, input->sections[i], &mappings, needs);
  VECTOR_RELEASE(&mappings);
}
