/* What the files of the AArch64 target offer each other. */
#ifndef BINLITE_LD_TARGET_AARCH64_AARCH64_H
#define BINLITE_LD_TARGET_AARCH64_AARCH64_H

#include "bfdlite/target/aarch64.h"
#include "ld/layout/veneers.h"
#include "ld/relocate/site.h"

enum { A64_INSTRUCTION_SIZE = 4, A64_PAGE_SIZE = 0x1000, A64_REGISTER_MASK = 31 };

/* Instructions whose registers are x0, and whose numbers are zero. */
#define A64_NOP 0xd503201fU
#define A64_BTI_C 0xd503245fU
#define A64_B 0x14000000U
#define A64_BL 0x94000000U
#define A64_ADR 0x10000000U
#define A64_ADRP 0x90000000U
#define A64_ADD 0x91000000U
#define A64_LDR 0xf9400000U
#define A64_MOVZ 0xd2800000U
#define A64_MOVK 0xf2800000U
#define A64_SHIFT_16 0x00200000U /* The `lsl 16` of movz and movk. */

/* The ways round erratum 843419 of the Cortex-A53 that the user allows. */
enum erratum_fix { FIX_BY_ADR = 1, FIX_BY_VENEER = 2 };

/* What the user says of a feature that all of the code has to support. */
struct feature_choice {
  enum { FEATURE_AS_INPUTS, FEATURE_FORCED, FEATURE_OFF } claim;
  enum { LACK_IS_WARNING, LACK_IS_ERROR, LACK_IS_IGNORED } report; /* Where it is forced. */
};

enum { FEATURE_BTI, FEATURE_GCS, CHOSEN_FEATURE_COUNT };

enum tagging_mode { TAGGING_NONE, TAGGING_SYNC, TAGGING_ASYNC };

struct aarch64_settings {
  struct feature_choice features[CHOSEN_FEATURE_COUNT];
  int library_gcs_reaction; /* enum reaction. By default, a warning unless objects get none. */
  int tagging_mode;         /* enum tagging_mode */
  bool tags_stack;
  int fixes_843419; /* A set of enum erratum_fix. */
  bool authenticates_plt, leaves_dynamic_fields, fixes_835769;
};

extern struct aarch64_settings aarch64_settings;

static inline uint64_t page_distance(uint64_t place, uint64_t destination) {
  return align_down(destination, A64_PAGE_SIZE) - align_down(place, A64_PAGE_SIZE);
}

/* Writes INSTRUCTION, with VALUE in the field of the relocation TYPE. Returns the next place. */
static inline uint8_t *put_instruction(const struct link *link, uint8_t *code, uint32_t instruction,
                                       uint32_t type, uint64_t value) {
  store_le32(code, instruction);
  if (type != R_AARCH64_NONE)
    aarch64_relocate(&link->machine->relocations[type], code, value);
  return code + A64_INSTRUCTION_SIZE;
}

static inline uint8_t *put_plain(uint8_t *code, uint32_t instruction) {
  store_le32(code, instruction);
  return code + A64_INSTRUCTION_SIZE;
}

/* plt.c */
bool aarch64_uses_bti(const struct link *link);
bool aarch64_plt_has_landing_pad(const struct link *link, const struct symbol *symbol);
const struct plt_form *aarch64_choose_plt(const struct link *link);
void aarch64_add_plt_tags(struct link *link);

/* tls.c: for a program, whose own variables are at fixed offsets from the thread pointer. */
void aarch64_relax_tls(struct link *link, struct site *site, enum tls_model model);

/* erratum.c: whether the instruction at OFFSET is an adrp that erratum 843419 affects. */
bool meets_erratum_843419(const struct input_section *section, uint64_t offset);

struct site_list VECTOR(struct site);

/* Adds a site with no type for each instruction of INPUT that erratum 835769 affects. */
void find_erratum_835769(const struct link *link, const struct input *input,
                         struct site_list *found);

/* veneers.c: the target's `adjust_layout` and `patch_section`. */
bool aarch64_add_veneers(struct link *link);
void aarch64_branch_to_moved(struct link *link, const struct input_section *section, uint8_t *out);

/* The address of the veneer that stands in for SITE, or zero. */
uint64_t aarch64_veneer_for(const struct link *link, const struct site *site);

/* Whether an adr at PLACE can do the work of an adrp. */
static inline bool adr_fixes_843419(uint64_t place, uint64_t destination) {
  return aarch64_settings.fixes_843419 & FIX_BY_ADR &&
         fits_signed((int64_t)(align_down(destination, A64_PAGE_SIZE) - place), 21);
}

/* features.c. Merges the build attributes, and the property that says the same. */
void aarch64_merge_features(struct link *link);

#endif
