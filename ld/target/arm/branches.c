/* Branches between Arm and Thumb code, and those that do not reach. A call becomes bl or blx, as
   its destination asks. Any other goes through a veneer, which starts in the state of the branch
   and changes no register but ip. None is larger than GNU ld's for the same job. */
#include "ld/input/inputs.h"
#include "ld/relocate/address.h"
#include "ld/symbols/versions.h"
#include "ld/target/arm/arm.h"

enum { MIB = 1 << 20, ARM_REACH = 32 * MIB, VENEER_ALIGNMENT = 8 };

#define ARM_BL 0xeb000000U
#define ARM_BLX 0xfa000000U
#define THUMB_BL_BIT 0x1000U   /* Clear in blx. */
#define THUMB_LINK_BIT 0x4000U /* Set in bl and blx. */

static void write_veneer(struct link *link, const struct veneer *veneer, uint8_t *code);

/* clang-format off */
#define VENEER(name, bytes, ...)                                                                   \
  static const struct arm_veneer_form name = {{write_veneer, .size = (bytes)},                     \
                                              (const struct arm_step[]){__VA_ARGS__, {0}}}
#define ARM(word) {STEP_ARM, .bits = (word)}
#define NARROW(half) {STEP_NARROW, .bits = (half)}
#define WIDE(halves) {STEP_WIDE, .bits = (halves)}
#define ADDRESS {STEP_WORD, 0, R_ARM_ABS32, 0}
#define DISTANCE_FROM(origin) {STEP_WORD, 0, R_ARM_REL32, origin}
#define TO_ARM_STATE NARROW(0x4778), NARROW(0xe7fd) /* bx pc; a branch that stops speculation */

/* ldr pc, [pc, #-4]. Before Armv5, that does not change state. */
#define ARM_LOAD ARM(0xe51ff004), ADDRESS
/* ldr ip, [pc]; bx ip */
#define ARM_LOAD_AND_BX ARM(0xe59fc000), ARM(0xe12fff1c), ADDRESS
/* ldr ip, [pc]; add pc, pc, ip. Only to Arm code. */
#define ARM_ADD(start) ARM(0xe59fc000), ARM(0xe08ff00c), DISTANCE_FROM((start) + 12)
/* ldr ip, [pc, #4]; add ip, pc, ip; bx ip */
#define ARM_ADD_AND_BX(start) \
  ARM(0xe59fc004), ARM(0xe08fc00c), ARM(0xe12fff1c), DISTANCE_FROM((start) + 12)

VENEER(arm_load, 8, ARM_LOAD);
VENEER(arm_load_and_bx, 12, ARM_LOAD_AND_BX);
VENEER(arm_add, 12, ARM_ADD(0));
VENEER(arm_add_and_bx, 16, ARM_ADD_AND_BX(0));

VENEER(thumb_arm_branch, 8, TO_ARM_STATE, {STEP_ARM, 0xea000000, R_ARM_JUMP24, 12});
VENEER(thumb_arm_load, 12, TO_ARM_STATE, ARM_LOAD);
VENEER(thumb_arm_load_and_bx, 16, TO_ARM_STATE, ARM_LOAD_AND_BX);
VENEER(thumb_arm_add, 16, TO_ARM_STATE, ARM_ADD(4));
VENEER(thumb_arm_add_and_bx, 20, TO_ARM_STATE, ARM_ADD_AND_BX(4));

/* ldr.w pc, [pc, #-0] */
VENEER(thumb_load, 8, WIDE(0xf85ff000), ADDRESS);
/* movw ip; movt ip; perhaps add ip, pc; bx ip */
VENEER(thumb_move, 10, {STEP_WIDE, 0xf2400c00, R_ARM_THM_MOVW_ABS_NC, 0},
       {STEP_WIDE, 0xf2c00c00, R_ARM_THM_MOVT_ABS, 0}, NARROW(0x4760));
VENEER(thumb_move_and_add, 12, {STEP_WIDE, 0xf2400c00, R_ARM_THM_MOVW_PREL_NC, 12},
       {STEP_WIDE, 0xf2c00c00, R_ARM_THM_MOVT_PREL, 12}, NARROW(0x44fc), NARROW(0x4760));

/* Armv6-M can load only r0 to r7.
   push {r0}; ldr r0, [pc, #8]; mov ip, r0; pop {r0}; bx ip; nop */
VENEER(baseline_load, 16, NARROW(0xb401), NARROW(0x4802), NARROW(0x4684), NARROW(0xbc01),
       NARROW(0x4760), NARROW(0xbf00), ADDRESS);
/* push {r0}; ldr r0, [pc, #8]; mov ip, pc; add ip, r0; pop {r0}; bx ip */
VENEER(baseline_add, 16, NARROW(0xb401), NARROW(0x4802), NARROW(0x46fc), NARROW(0x4484),
       NARROW(0xbc01), NARROW(0x4760), DISTANCE_FROM(8));
/* push {r0}; movs r0, #byte; three times lsls r0, #8 and adds r0, #byte; mov ip, r0; pop {r0};
   bx ip */
#define ADD_BYTE(type) NARROW(0x0200), {STEP_NARROW, 0x3000, type, 0}
VENEER(baseline_move, 22, NARROW(0xb401), {STEP_NARROW, 0x2000, R_ARM_THM_ALU_ABS_G3_NC, 0},
       ADD_BYTE(R_ARM_THM_ALU_ABS_G2_NC), ADD_BYTE(R_ARM_THM_ALU_ABS_G1_NC),
       ADD_BYTE(R_ARM_THM_ALU_ABS_G0_NC), NARROW(0x4684), NARROW(0xbc01), NARROW(0x4760));

/* The call of a TLS descriptor, which r0 holds the distance to from the return address.
   add r0, lr, r0; ldr r1, [r0, #4]; bx r1 */
VENEER(arm_descriptor_call, 12, ARM(0xe08e0000), ARM(0xe5901004), ARM(0xe12fff11));
VENEER(thumb_descriptor_call, 6, NARROW(0x4470), NARROW(0x6841), NARROW(0x4708));
/* clang-format on */

struct branch {
  uint64_t destination; /* With the Thumb bit. */
  uint32_t reach;
  bool is_thumb;
  bool is_call; /* It may be either of bl and blx. */
};

static uint32_t reach_of(enum arm_place place) {
  if (place == ARM_PLACE_THUMB_BRANCH24)
    return arm_processor.has_long_bl ? 16 * MIB : 4 * MIB;
  return place == ARM_PLACE_BRANCH ? ARM_REACH : MIB;
}

static unsigned pc_lead(bool is_thumb) { return is_thumb ? 4 : 8; }

/* Whether the lowest bit of SYMBOL's address says which state its code is for. Scripts name the
   routines of a ROM by plain addresses, and an even one is then Arm code, as in GNU ld. */
static bool tells_state(const struct symbol *symbol) {
  return symbol_is_function(symbol) || symbol_needs(symbol) & NEEDS_PLT ||
         (symbol->is_assigned && !symbol->section);
}

/* For a symbol that does not tell its state, an odd address can only be Thumb code, and an even one
   is taken to be what the instruction was written for. */
static struct branch read_branch(const struct link *link, const struct site *site) {
  enum arm_place place = arm_type(link, site->type)->field;
  uint32_t instruction = arm_instruction_at(link, site, site->type);
  struct branch branch = {.reach = reach_of(place), .is_thumb = place != ARM_PLACE_BRANCH};
  bool is_blx = branch.is_thumb ? (instruction & (THUMB_LINK_BIT | THUMB_BL_BIT)) == THUMB_LINK_BIT
                                : instruction >> 28 == ARM_BLX >> 28;
  branch.is_call =
      branch.is_thumb ? instruction & THUMB_LINK_BIT : is_blx || instruction >> 24 == ARM_BL >> 24;
  const struct symbol *symbol = site->symbol;
  uint64_t pc = site_address(site) & ~(uint64_t)(is_blx ? 3 : 0);
  branch.destination = pc_lead(branch.is_thumb) +
                       (symbol ? site_destination(link, site) : pc + (uint64_t)site->addend);
  bool knows_state = symbol && tells_state(symbol);
  if (arm_processor.is_thumb_only || (!knows_state && branch.is_thumb != is_blx))
    branch.destination |= 1;
  return branch;
}

static bool reaches(uint64_t place, uint64_t destination, uint32_t reach) {
  return (uint32_t)(destination - place) + reach < 2 * reach;
}

/* Thumb's blx counts from a multiple of four. */
static uint64_t origin_of(const struct site *site, bool is_thumb, uint64_t destination) {
  return (site_address(site) + pc_lead(is_thumb)) & ~(uint64_t)(destination & 1 ? 0 : 3);
}

static bool goes_directly(const struct site *site, const struct branch *branch) {
  bool changes_state = branch->is_thumb != (branch->destination & 1);
  if (changes_state && !(branch->is_call && arm_processor.has_blx))
    return false;
  return reaches(origin_of(site, branch->is_thumb, branch->destination),
                 branch->destination & ~UINT64_C(1), branch->reach);
}

static const struct arm_veneer_form *form_for_arm(bool is_relative, bool to_thumb) {
  if (is_relative)
    return to_thumb ? &arm_add_and_bx : &arm_add;
  return to_thumb && !arm_processor.has_blx ? &arm_load_and_bx : &arm_load;
}

static const struct arm_veneer_form *form_for_thumb(const struct site *site,
                                                    const struct branch *branch, bool is_relative) {
  bool to_thumb = branch->destination & 1;
  bool is_pure = site->section->flags & SHF_ARM_PURE_CODE;
  if (arm_processor.has_thumb2 && !is_relative && !is_pure)
    return &thumb_load;
  if (!to_thumb && reaches(site_address(site), branch->destination, ARM_REACH - branch->reach))
    return &thumb_arm_branch;
  if (arm_processor.has_movw && (is_relative || is_pure))
    return is_relative ? &thumb_move_and_add : &thumb_move;
  if (arm_processor.is_thumb_only)
    return is_relative ? &baseline_add : is_pure ? &baseline_move : &baseline_load;
  if (is_relative)
    return to_thumb ? &thumb_arm_add_and_bx : &thumb_arm_add;
  return to_thumb ? &thumb_arm_load_and_bx : &thumb_arm_load;
}

/* Returns whether the branch needs a veneer, and then says which. */
static bool find_need(const struct link *link, const struct site *site, const struct branch *branch,
                      struct veneer_need *need) {
  const struct arm_veneer_form *form;
  bool is_relative = is_position_independent(link) || arm_settings.wants_pic_veneers;
  bool calls_descriptor = site->rule.kind == RELOCATION_TLS_DESC_CALL;
  if (calls_descriptor)
    form = branch->is_thumb ? &thumb_descriptor_call : &arm_descriptor_call;
  else if (!site->symbol || goes_directly(site, branch))
    return false;
  else if (branch->is_thumb)
    form = form_for_thumb(site, branch, is_relative);
  else
    form = form_for_arm(is_relative, branch->destination & 1);
  *need = (struct veneer_need){*site, &form->form, branch->reach};
  if (calls_descriptor) {
    need->site.symbol = NULL; /* One veneer serves all variables. */
    need->site.addend = 0;
  }
  return true;
}

/* Fails if it needs a veneer for which there was no room. */
static bool route(const struct link *link, const struct site *site, struct branch *branch) {
  struct veneer_need need;
  if (!find_need(link, site, branch, &need))
    return true;
  const struct veneer *veneer = find_veneer(&need);
  if (veneer)
    branch->destination = veneer_address(veneer) | branch->is_thumb;
  return veneer;
}

uint64_t arm_branch_target(const struct link *link, const struct site *site) {
  struct branch branch = read_branch(link, site);
  route(link, site, &branch);
  return branch.destination;
}

/* The usual cause is a link without -mcpu, which takes the C library for Arm state. */
static bool calls_impossible_code(const struct link *link, const struct symbol *symbol) {
  return arm_processor.is_thumb_only && symbol->type == STT_FUNC && !(symbol->value & 1) &&
         is_placed_code(symbol->section) && !link->settings->allows_mismatch;
}

void arm_check_short_branch(struct link *link, const struct site *site, uint64_t destination) {
  bool is_to_arm = tells_state(site->symbol) && !(destination & 1);
  if (arm_processor.is_thumb_only ? calls_impossible_code(link, site->symbol) : is_to_arm)
    report_site(link, site, "goes to Arm code, which a 16-bit branch can not enter; use b.w or bl");
}

void arm_store_branch(struct link *link, const struct site *site, uint8_t *field) {
  const struct relocation_type *type = arm_type(link, site->type);
  bool big_endian = link->encoding.big_endian;
  struct branch branch = read_branch(link, site);
  if (calls_impossible_code(link, site->symbol))
    report_site(link, site,
                "goes to Arm code, which the M profile can not run; give the same -mcpu "
                "when you compile and when you link");
  if (!route(link, site, &branch)) {
    report_overflow(link, site);
    return;
  }
  bool to_thumb = branch.destination & 1;
  if (branch.is_call) {
    uint32_t instruction = arm_load_place(type, field, big_endian);
    /* Thumb's bl and blx differ in one bit. Arm's have nothing else to keep. */
    uint32_t thumb_call = to_thumb ? instruction | THUMB_BL_BIT : instruction & ~THUMB_BL_BIT;
    arm_store_place(type, field, big_endian,
                    branch.is_thumb ? thumb_call
                    : to_thumb      ? ARM_BLX
                                    : ARM_BL);
  }
  uint64_t distance =
      branch.destination - to_thumb - origin_of(site, branch.is_thumb, branch.destination);
  if (arm_relocate(type, field, big_endian, (int64_t)distance) != ARM_FITS ||
      (!to_thumb && branch.destination % 4))
    report_site(link, site, "branches to Arm code that is not aligned to 4 bytes");
}

static const struct arm_step *steps_of(const struct veneer *veneer) {
  return ((const struct arm_veneer_form *)veneer->need.form)->steps;
}

/* A form is chosen so that it reaches. One that no longer does after more layout has no users. */
static void write_veneer(struct link *link, const struct veneer *veneer, uint8_t *code) {
  arm_write_steps(link, steps_of(veneer), code, veneer_address(veneer),
                  read_branch(link, &veneer->need.site).destination);
}

/* Whether a call reaches any address of the output from any other, in either state. */
static bool calls_reach_everywhere(const struct link *link) {
  uint64_t start = UINT64_MAX, end = 0;
  for (size_t i = 0; i < link->outputs.count; i++) {
    const struct output_section *output = link->outputs.items[i];
    if (output->flags & SHF_EXECINSTR) {
      start = min_u64(start, output->address);
      end = max_u64(end, output->address + output->size);
    }
  }
  return arm_processor.has_blx && end - start + pc_lead(false) < reach_of(ARM_PLACE_THUMB_BRANCH24);
}

/* A quick test that spares most relocations the full one: a plain call of a function's start. */
static bool is_call_within_code(const struct link *link, const struct input_section *section,
                                struct elf_relocation relocation) {
  const struct symbol *symbol = section->file->symbols[relocation.symbol];
  const struct input_section *home = symbol->section;
  if (!home || !(home->flags & section->flags & SHF_EXECINSTR) || symbol->value > home->size ||
      section->has_addends)
    return false;
  uint32_t instruction =
      arm_load_place(arm_type(link, relocation.type), section->data + relocation.offset,
                     link->encoding.big_endian);
  return (relocation.type == R_ARM_THM_CALL && instruction == ARM_THUMB_BL_TO_ITSELF) ||
         (relocation.type == R_ARM_CALL && instruction == ARM_BL_TO_ITSELF);
}

static bool is_compact; /* What calls_reach_everywhere says in this round. */

static void search_section(struct link *link, const struct input_section *section,
                           struct veneer_need_list *needs) {
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    struct elf_relocation relocation = relocation_of(section, i); /* The scan has checked it. */
    if (!arm_is_long_branch(link, relocation.type) ||
        (is_compact && is_call_within_code(link, section, relocation)))
      continue;
    struct site site;
    read_refined_site(link, section, i, &site);
    if (site.type == R_ARM_NONE)
      continue;
    struct branch branch = read_branch(link, &site);
    struct veneer_need need;
    if (find_need(link, &site, &branch, &need))
      VECTOR_PUSH(needs, need);
  }
}

static void search(struct link *link, const struct input *input, struct veneer_need_list *needs) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    if (section && section->output && section->flags & SHF_ALLOC && section->form == FORM_PLAIN)
      search_section(link, section, needs);
  }
  arm_find_a8_erratum(link, input, needs);
}

/* These are GNU ld's names, which debuggers know as veneers to step through. */
static const char *name_of(struct link *link, const struct veneer *veneer) {
  const struct site *site = &veneer->need.site;
  if (veneer->need.form->is_detour)
    return "__cortex_a8_veneer";
  if (!site->symbol)
    return "__tls_descriptor_veneer";
  struct branch branch = read_branch(link, site);
  const char *suffix = branch.is_thumb == (branch.destination & 1) ? "veneer"
                       : branch.is_thumb                           ? "from_thumb"
                                                                   : "from_arm";
  struct string name = symbol_base_name(site->symbol);
  return arena_printf(link_arena(link), "__%.*s_%s", STRING_ARGUMENTS(name), suffix);
}

static void introduce(struct link *link, struct veneer *veneer) {
  const struct arm_step *steps = steps_of(veneer);
  add_label(link, name_of(link, veneer), veneer->section,
            veneer->offset + (steps->kind != STEP_ARM), veneer->need.form->size);
  arm_label_steps(link, steps, veneer->section, veneer->offset);
}

bool arm_add_veneers(struct link *link) {
  static const struct veneer_scheme scheme = {VENEER_ALIGNMENT, .search = search,
                                              .introduce = introduce};
  is_compact = calls_reach_everywhere(link);
  return add_veneers(link, &scheme);
}
