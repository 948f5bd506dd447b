/* The PLT of 32-bit Arm: Arm code, or Thumb code for the M profile. Each entry leaves the address
   of its slot in ip, and the header that of the GOT's third word in lr, as the loader expects. */
#include "ld/input/inputs.h"
#include "ld/target/arm/arm.h"

enum { ARM_HEADER_SIZE = 20, THUMB_HEADER_SIZE = 16, ENTRY_SIZE = 16 };

static const struct arm_step arm_header[] = {
    {STEP_ARM, .bits = 0xe52de004}, /* push {lr} */
    {STEP_ARM, .bits = 0xe59fe004}, /* ldr lr, [pc, #4] */
    {STEP_ARM, .bits = 0xe08fe00e}, /* add lr, pc, lr */
    {STEP_ARM, .bits = 0xe5bef008}, /* ldr pc, [lr, #8]! */
    {STEP_WORD, 0, R_ARM_REL32, 16}, {0},
};

static const struct arm_step thumb_header[] = {
    {STEP_NARROW, .bits = 0xb500},   /* push {lr} */
    {STEP_WIDE, .bits = 0xf8dfe008}, /* ldr.w lr, [pc, #8] */
    {STEP_NARROW, .bits = 0x44fe},   /* add lr, pc */
    {STEP_WIDE, .bits = 0xf85eff08}, /* ldr.w pc, [lr, #8]! */
    {STEP_WORD, 0, R_ARM_REL32, 10}, {0},
};

static const struct arm_step thumb_entry[] = {
    {STEP_WIDE, 0xf2400c00, R_ARM_THM_MOVW_PREL_NC, 12}, /* movw ip, #low */
    {STEP_WIDE, 0xf2c00c00, R_ARM_THM_MOVT_PREL, 12},    /* movt ip, #high */
    {STEP_NARROW, .bits = 0x44fc},                       /* add ip, pc */
    {STEP_WIDE, .bits = 0xf8dcf000},                     /* ldr.w pc, [ip] */
    {STEP_NARROW, .bits = 0xe7fc},                       /* b.n back, never reached */
    {0},
};

static const struct arm_step *header_steps(void) {
  return arm_processor.is_thumb_only ? thumb_header : arm_header;
}

static void write_header(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  arm_write_steps(link, header_steps(), code, entry->address, entry->got_address);
}

static void write_thumb_entry(const struct link *link, const struct plt_entry *entry,
                              uint8_t *code) {
  arm_write_steps(link, thumb_entry, code, entry->address, entry->slot_address);
}

/* Four instructions reach a slot anywhere, so no link needs --long-plt. */
static void write_arm_entry(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  uint32_t distance = (uint32_t)(entry->slot_address - entry->address - 8);
  const struct arm_step steps[] = {
      {STEP_ARM, .bits = 0xe28fc200 | distance >> 28},          /* add ip, pc, #0xN0000000 */
      {STEP_ARM, .bits = 0xe28cc600 | (distance >> 20 & 0xff)}, /* add ip, ip, #0xNN00000 */
      {STEP_ARM, .bits = 0xe28cca00 | (distance >> 12 & 0xff)}, /* add ip, ip, #0xNN000 */
      {STEP_ARM, .bits = 0xe5bcf000 | (distance & 0xfff)},      /* ldr pc, [ip, #0xNNN]! */
      {0},
  };
  arm_write_steps(link, steps, code, entry->address, 0);
}

const struct plt_form *arm_choose_plt(const struct link *link) {
  (void)link;
  static const struct plt_form arm = {ARM_HEADER_SIZE, ENTRY_SIZE, write_header, write_arm_entry,
                                      .starts_at_header = true};
  static const struct plt_form thumb = {
      THUMB_HEADER_SIZE,        ENTRY_SIZE,   write_header, write_thumb_entry,
      .starts_at_header = true, .mode_bit = 1};
  return arm_processor.is_thumb_only ? &thumb : &arm;
}

void arm_label_plt(struct link *link) {
  struct input_section *plt = link->synthetic.plt;
  if (!section_is_used(plt))
    return;
  if (arm_processor.is_thumb_only && !arm_processor.has_thumb2)
    report_error("`%s' needs a PLT entry, which a processor with only Thumb-1 can not run",
                 shown_name(link, link->tables.plt_symbols.items[0]));
  if (link->is_dynamic)
    arm_label_steps(link, header_steps(), plt, 0);
  add_label(link, arm_processor.is_thumb_only ? "$t" : "$a", plt,
            link->is_dynamic ? link->tables.plt_form->header_size : 0, 0);
}
