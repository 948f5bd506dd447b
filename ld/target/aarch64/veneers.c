/* AArch64's veneers, for branches beyond 128 MiB and for two errata of the Cortex-A53. */
#include "ld/input/inputs.h"
#include "ld/relocate/address.h"
#include "ld/symbols/versions.h"
#include "ld/target/aarch64/aarch64.h"

#define ADR_X17 (A64_ADR | 17)
#define ADD_X17_TO_X16 0x8b110210U
#define BRANCH_TO_X16 0xd61f0200U

enum { X16 = 16, BRANCH_BITS = 28, BRANCH_REACH = 1 << (BRANCH_BITS - 1), NEAR_BITS = 32 };

static bool is_branch(const struct site *site) {
  return site->type == R_AARCH64_CALL26 || site->type == R_AARCH64_JUMP26;
}

static bool reaches(uint64_t place, uint64_t destination) {
  return fits_signed((int64_t)(destination - place), BRANCH_BITS);
}

static uint64_t destination_of(const struct link *link, const struct veneer *veneer) {
  return veneer->landing ? veneer_address(veneer->landing)
                         : site_destination(link, &veneer->need.site);
}

static void write_near(struct link *link, const struct veneer *veneer, uint8_t *code) {
  uint64_t destination = destination_of(link, veneer);
  code = put_instruction(link, code, A64_ADRP | X16, R_AARCH64_ADR_PREL_PG_HI21,
                         page_distance(veneer_address(veneer), destination));
  code =
      put_instruction(link, code, A64_ADD | X16 << 5 | X16, R_AARCH64_ADD_ABS_LO12_NC, destination);
  put_plain(code, BRANCH_TO_X16);
}

static void write_far(struct link *link, const struct veneer *veneer, uint8_t *code) {
  static const uint32_t types[] = {R_AARCH64_MOVW_UABS_G0_NC, R_AARCH64_MOVW_UABS_G1_NC,
                                   R_AARCH64_MOVW_UABS_G2_NC, R_AARCH64_MOVW_UABS_G3};
  uint64_t distance = destination_of(link, veneer) - veneer_address(veneer);
  code = put_plain(code, ADR_X17);
  for (uint32_t i = 0; i < COUNT_OF(types); i++)
    code = put_instruction(link, code, (i ? A64_MOVK : A64_MOVZ) | i * A64_SHIFT_16 | X16, types[i],
                           distance);
  put_plain(put_plain(code, ADD_X17_TO_X16), BRANCH_TO_X16);
}

/* The second instruction of a veneer, at CODE, goes on to NEXT. */
static void write_exit(struct link *link, const struct veneer *veneer, uint8_t *code,
                       uint64_t next) {
  uint64_t address = veneer_address(veneer) + A64_INSTRUCTION_SIZE;
  if (!reaches(address, next))
    report_error("%s: a veneer is out of reach of its code; make the input section smaller",
                 input_name(link, veneer->need.site.section->file));
  put_instruction(link, code, A64_B, R_AARCH64_JUMP26, next - address);
}

static void write_landing(struct link *link, const struct veneer *veneer, uint8_t *code) {
  write_exit(link, veneer, put_plain(code, A64_BTI_C), destination_of(link, veneer));
}

static void write_moved(struct link *link, const struct veneer *veneer, uint8_t *code) {
  const struct site *site = &veneer->need.site;
  uint64_t pages =
      site->type ? page_distance(veneer_address(veneer), site_destination(link, site)) : 0;
  code = put_instruction(link, code, load_le32(site->section->data + site->offset),
                         site->type ? R_AARCH64_ADR_PREL_PG_HI21 : R_AARCH64_NONE, pages);
  write_exit(link, veneer, code, site_address(site) + A64_INSTRUCTION_SIZE);
}

/* A branch of up to 2 GiB, and one of any length. */
static const struct veneer_form near_branch = {write_near, .size = 12};
static const struct veneer_form far_branch = {write_far, .size = 28};
/* Both end in `br x16`, so under BTI a destination without a landing pad gets one nearby. */
static const struct veneer_form landing_pad = {write_landing, .size = 8};
/* An instruction that is moved out of line: an adrp for erratum 843419, or a multiply-accumulate
   for 835769. Only the site of the adrp has a relocation type. */
static const struct veneer_form moved_page = {write_moved, 8, true, .keeps_page_offsets = true};
static const struct veneer_form moved_multiply = {write_moved, 8, .is_detour = true};

static struct veneer_need need_of(const struct link *link, const struct site *site) {
  struct veneer_need need = {*site, site->type ? &moved_page : &moved_multiply, BRANCH_REACH};
  if (is_branch(site))
    need.form = fits_signed((int64_t)(site_destination(link, site) - site_address(site)), NEAR_BITS)
                    ? &near_branch
                    : &far_branch;
  return need;
}

uint64_t aarch64_veneer_for(const struct link *link, const struct site *site) {
  struct veneer_need need = need_of(link, site);
  const struct veneer *veneer = find_veneer(&need);
  return veneer ? veneer_address(veneer) : 0;
}

void aarch64_branch_to_moved(struct link *link, const struct input_section *section, uint8_t *out) {
  for (const struct veneer *at = first_detour(section); at; at = at->next_detour)
    if (at->need.form == &moved_multiply)
      put_instruction(link, out + at->need.site.offset, A64_B, R_AARCH64_JUMP26,
                      veneer_address(at) - site_address(&at->need.site));
}

/* The code before an island may run on into that after it, so it starts with a jump. */
static void write_jump(struct link *link, const struct input_section *section, uint8_t *out) {
  put_instruction(link, out, A64_B, R_AARCH64_JUMP26, section->size);
}

static bool needs_veneer(const struct link *link, const struct site *site) {
  if (is_branch(site))
    return !reaches(site_address(site), site_destination(link, site));
  return link->machine->relocations[site->type].field == AARCH64_FIELD_PAGE &&
         aarch64_settings.fixes_843419 & FIX_BY_VENEER &&
         meets_erratum_843419(site->section, site->offset) &&
         !adr_fixes_843419(site_address(site), site_destination(link, site));
}

static void search(struct link *link, const struct input *input, struct veneer_need_list *needs) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    const struct input_section *section = input->sections[i];
    if (!is_placed_code(section))
      continue;
    struct site site;
    for (uint32_t j = 0; j < section->relocation_count; j += 1U + site.absorbed) {
      read_refined_site(link, section, j, &site);
      if (needs_veneer(link, &site))
        VECTOR_PUSH(needs, need_of(link, &site));
    }
  }
  struct site_list multiplications = {0};
  if (aarch64_settings.fixes_835769)
    find_erratum_835769(link, input, &multiplications);
  for (size_t i = 0; i < multiplications.count; i++)
    VECTOR_PUSH(needs, need_of(link, &multiplications.items[i]));
  VECTOR_RELEASE(&multiplications);
}

static void introduce(struct link *link, struct veneer *veneer);

static const struct veneer_scheme scheme = {A64_INSTRUCTION_SIZE, A64_INSTRUCTION_SIZE, write_jump,
                                            search, introduce};

/* bti c, bti j, bti jc, paciasp and pacibsp all accept a branch through x16. */
static bool is_landing_pad(const struct input_section *section, uint64_t offset) {
  static const uint32_t pads[] = {A64_BTI_C, 0xd503249f, 0xd50324df, 0xd503233f, 0xd503237f};
  struct span code = {section->data, section->input_size};
  for (size_t i = 0; i < COUNT_OF(pads) && span_holds(code, offset, A64_INSTRUCTION_SIZE); i++)
    if (load_le32(code.data + offset) == pads[i])
      return true;
  return false;
}

/* A compiler leaves the pad out of a function that is only called directly. Null if the destination
   has one, or lies outside the output's code. */
static const struct veneer *landing_for(struct link *link, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  bool is_in_plt = symbol_needs(symbol) & NEEDS_PLT;
  const struct input_section *section = is_in_plt ? link->synthetic.plt : symbol->section;
  if (!aarch64_uses_bti(link) || !(is_in_plt || is_placed_code(section)))
    return NULL;
  uint64_t offset = site_destination(link, site) - section_address(section);
  if (is_in_plt ? aarch64_plt_has_landing_pad(link, symbol) : is_landing_pad(section, offset))
    return NULL;
  struct veneer_need need = {*site, &landing_pad, BRANCH_REACH};
  need.site.section = section;
  need.site.offset = offset;
  const struct veneer *landing = obtain_veneer(link, &scheme, &need);
  if (!landing)
    report_site(link, site, "needs a BTI landing pad, for which its section is too large");
  return landing;
}

static void introduce(struct link *link, struct veneer *veneer) {
  const struct veneer_need *need = &veneer->need;
  if (veneer->offset == scheme.header_size)
    add_label(link, "$x", veneer->section, 0, 0);
  if (need->form != &near_branch && need->form != &far_branch)
    return;
  veneer->landing = landing_for(link, &need->site);
  struct string name = symbol_base_name(need->site.symbol);
  add_label(link, arena_printf(link_arena(link), "__%.*s_veneer", STRING_ARGUMENTS(name)),
            veneer->section, veneer->offset, need->form->size);
}

bool aarch64_add_veneers(struct link *link) { return add_veneers(link, &scheme); }
