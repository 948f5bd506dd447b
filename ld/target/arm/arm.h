/* What the files of the 32-bit Arm target offer each other. */
#ifndef BINLITE_LD_TARGET_ARM_ARM_H
#define BINLITE_LD_TARGET_ARM_ARM_H

#include "bfdlite/target/arm.h"
#include "ld/layout/veneers.h"
#include "ld/relocate/site.h"

#define SHF_ARM_PURE_CODE 0x20000000U /* The processor may be unable to read it as data. */

struct arm_settings {
  const char *old_import_library;
  int target1_type, target2_type; /* What those two relocations stand for. Zero for the default. */
  int cortex_a8_fix;              /* enum choice */
  bool makes_be8, makes_gateway_library, wants_pic_veneers;
  bool replaces_bx, uses_blx, ignores_arm1176;
  bool keeps_index_entries, ignores_enum_size, ignores_wchar_size;
};

extern struct arm_settings arm_settings;

/* What the linker's own code may use, as the merged attributes tell. */
struct arm_processor {
  bool has_blx, has_movw, has_thumb2, has_long_bl, has_nop;
  bool is_thumb_only, has_security_extension, may_be_cortex_a8;
};

extern struct arm_processor arm_processor;

/* merge.c: checks the inputs against each other, merges their attributes and sets arm_processor. */
void arm_merge_inputs(struct link *link);
uint32_t arm_header_flags(const struct link *link);

/* code.c: the instructions that the linker makes. */

enum arm_step_kind { STEP_END, STEP_ARM, STEP_NARROW, STEP_WIDE, STEP_WORD };

/* An instruction or a word of a sequence, which ends with {0}. The field of the relocation TYPE, if
   it has one, gets the sequence's destination. If TYPE is relative, that counts from ORIGIN bytes
   past the start of the sequence. */
struct arm_step {
  enum arm_step_kind kind;
  uint32_t bits;
  uint8_t type, origin;
};

/* Writes a sequence that will be at ADDRESS. Returns whether DESTINATION is within its reach. */
bool arm_write_steps(const struct link *link, const struct arm_step *steps, uint8_t *code,
                     uint64_t address, uint64_t destination);

/* Adds the mapping symbols for a sequence at OFFSET in SECTION. */
void arm_label_steps(struct link *link, const struct arm_step *steps, struct input_section *section,
                     uint64_t offset);

/* For --be8: turns the instructions of an input section, which are at OUT, little-endian. */
void arm_swap_code(const struct input_section *section, uint8_t *out);
void arm_prepare_swapping(struct link *link);

/* plt.c */
const struct plt_form *arm_choose_plt(const struct link *link);
void arm_label_plt(struct link *link);

/* branches.c: the choice of bl or blx, and veneers. */

/* Fills in a branch of SITE that may change state or need a veneer. */
void arm_store_branch(struct link *link, const struct site *site, uint8_t *field);

/* A 16-bit Thumb branch gets no veneer, so this refuses one whose DESTINATION is Arm code. */
void arm_check_short_branch(struct link *link, const struct site *site, uint64_t destination);
bool arm_add_veneers(struct link *link);

/* Where the branch of SITE goes, which may be a veneer. The lowest bit is set for Thumb code. A
   site without a symbol stands for a branch that the assembler has resolved. */
uint64_t arm_branch_target(const struct link *link, const struct site *site);

/* A veneer_form with its code. */
struct arm_veneer_form {
  struct veneer_form form;
  const struct arm_step *steps;
};

/* cortex_a8.c */

/* Adds a detour for each branch in INPUT that meets the erratum. */
void arm_find_a8_erratum(struct link *link, const struct input *input,
                         struct veneer_need_list *needs);
void arm_branch_to_detours(const struct link *link, const struct input_section *section,
                           uint8_t *out);

/* tls.c: descriptors. The other models have no sequences that a linker may change. */
void arm_relax_tls(struct link *link, struct site *site, enum tls_model model);
void arm_aim_at_descriptor(const struct link *link, struct site *site);

/* unwind_index.c: merges and completes .ARM.exidx. Returns whether it has changed. */
bool arm_finish_unwind_index(struct link *link);

/* gateways.c: the veneers through which non-secure code enters secure code, on Armv8-M. */
void arm_create_gateways(struct link *link);
bool arm_place_gateways(struct link *link);
bool arm_is_for_import_library(const struct link *link, const struct symbol *symbol);

static inline const struct relocation_type *arm_type(const struct link *link, uint32_t type) {
  return &link->machine->relocations[type];
}

/* Whether a relocation of TYPE is for a branch that a veneer may serve. */
static inline bool arm_is_long_branch(const struct link *link, uint32_t type) {
  enum arm_place place = arm_type(link, type)->field;
  return place == ARM_PLACE_BRANCH || place == ARM_PLACE_THUMB_BRANCH24 ||
         place == ARM_PLACE_THUMB_BRANCH19;
}

/* The instruction at SITE in its input, taken as one that relocations of TYPE apply to. */
static inline uint32_t arm_instruction_at(const struct link *link, const struct site *site,
                                          uint32_t type) {
  return arm_load_place(arm_type(link, type), site->section->data + site->offset,
                        link->encoding.big_endian);
}

/* Writes INSTRUCTION, which has TYPE's size, over the one at SITE, and drops the relocation. */
static inline void arm_replace_instruction(const struct link *link, struct site *site,
                                           uint32_t type, uint32_t instruction) {
  uint8_t code[sizeof instruction];
  arm_store_place(arm_type(link, type), code, link->encoding.big_endian, instruction);
  patch_site(site, 0, code, arm_type(link, type)->size);
  retype_site(link, site, R_ARM_NONE);
}

/* Relocation types by which to load and store any instruction of a size: an Arm one, a 16-bit Thumb
   one, or a 32-bit Thumb one. */
enum { ARM_WORD = R_ARM_CALL, ARM_NARROW = R_ARM_THM_JUMP11, ARM_WIDE = R_ARM_THM_CALL };

#define ARM_MOV_R0_R0 0xe1a00000U
#define THUMB_MOV_R8_R8 0x46c0U
#define THUMB_B_W 0xf0009000U

/* Instructions that do nothing, on the processor of the link. */
static inline uint32_t arm_nop(void) { return arm_processor.has_nop ? 0xe320f000 : ARM_MOV_R0_R0; }

/* Without Thumb-2 there is no wide one, so a short branch skips the second half. */
static inline uint32_t arm_wide_nop(void) {
  return arm_processor.has_thumb2 ? 0xf3af8000 : 0xe000bf00;
}

#endif
