/* 32-bit Arm: its facts and options, and the filling in of its relocations. */
#include "ld/target/arm/arm.h"

#include "ld/relocate/address.h"
#include "ld/target/targets.h"

enum { THREAD_BLOCK_SIZE = 8 };

#define CONDITION_BITS 0xf0000000U

struct arm_settings arm_settings;

static void handle_target2(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"rel", R_ARM_REL32}, {"abs", R_ARM_ABS32}, {"got-rel", R_ARM_GOT_PREL}, {0}};
  arm_settings.target2_type = option_keyword(row, word, words);
}

static void handle_absent_fix(const struct option_row *row, const char *word) {
  if (!word || !same_text(word, "none"))
    fatal("--%s is not supported: that erratum has no workaround here", row->names);
}

static const struct option_row options[] = {
    {NULL, "be8", NULL, "Make big-endian data and little-endian code",
     .set = &arm_settings.makes_be8, .heading = "32-bit Arm"},
    {NULL, "target1-rel", NULL, "R_ARM_TARGET1 is a distance", .choice = &arm_settings.target1_type,
     .code = R_ARM_REL32},
    {NULL, "target1-abs", NULL, "It is an address, as by default",
     .choice = &arm_settings.target1_type, .code = R_ARM_ABS32},
    {NULL, "target2", "KIND", "R_ARM_TARGET2 is rel, abs or got-rel", .handle = handle_target2},
    {NULL, "pic-veneer", NULL, "Make veneers position-independent, as AArch64's always are",
     .set = &arm_settings.wants_pic_veneers},
    {NULL, "use-blx", NULL, "Use blx, whatever the attributes say", .set = &arm_settings.uses_blx},
    {NULL, "fix-v4bx", NULL, "Turn bx into mov pc, for Armv4", .set = &arm_settings.replaces_bx},
    {NULL, "fix-cortex-a8", NULL, "Avoid its branch erratum, as by default for Armv7-A",
     .choice = &arm_settings.cortex_a8_fix, .code = CHOICE_YES},
    {NULL, "no-fix-cortex-a8", NULL, "Do not", .choice = &arm_settings.cortex_a8_fix,
     .code = CHOICE_NO},
    {NULL, "fix-arm1176", NULL, "Avoid blx before Armv6T2, as by default",
     .clear = &arm_settings.ignores_arm1176},
    {NULL, "no-fix-arm1176", NULL, "Use it from Armv5T on", .set = &arm_settings.ignores_arm1176},
    {NULL, "no-merge-exidx-entries", NULL, "Keep like entries of the unwind index apart",
     .set = &arm_settings.keeps_index_entries},
    {NULL, "no-enum-size-warning", NULL, "Accept enums of different sizes silently",
     .set = &arm_settings.ignores_enum_size},
    {NULL, "no-wchar-size-warning", NULL, "The same for wchar_t",
     .set = &arm_settings.ignores_wchar_size},
    {NULL, "cmse-implib", NULL, "--out-implib lists only the secure gateways",
     .set = &arm_settings.makes_gateway_library},
    {NULL, "in-implib", "FILE", "Keep the gateways where that import library has them",
     .value = &arm_settings.old_import_library},
    {NULL, "long-plt", NULL, "Every PLT entry reaches all addresses", .no_effect = true},
    {NULL, "vfp11-denorm-fix", "HOW", NULL, .handle = handle_absent_fix},
    {NULL, "fix-stm32l4xx-629360", "[HOW]", NULL, .handle = handle_absent_fix},
    {NULL, "fix-v4bx-interworking", NULL, NULL, .refusal = "link for Armv4 and Armv4T apart"},
    {NULL, "thumb-entry", "SYMBOL", NULL,
     .refusal = "mark the symbol with .thumb_func, and use -e"},
    {0},
};

/* What R_ARM_TARGET1 and R_ARM_TARGET2 mean is up to the platform. */
static uint32_t platform_type(const struct link *link, uint32_t type) {
  if (type == R_ARM_TARGET1)
    return arm_settings.target1_type ? (uint32_t)arm_settings.target1_type : R_ARM_ABS32;
  if (arm_settings.target2_type)
    return (uint32_t)arm_settings.target2_type;
  return is_for_bare_metal(link) ? R_ARM_REL32 : R_ARM_GOT_PREL;
}

static uint32_t platform_types[2]; /* Those of R_ARM_TARGET1 and R_ARM_TARGET2. */

/* Code that is position-independent in its data (RWPI) has the static base in r9. */
static bool counts_from_static_base(const struct relocation_type *type, uint32_t number) {
  return type->kind == RELOCATION_GOT_OFFSET && number != R_ARM_GOTOFF32 &&
         number != R_ARM_GOTOFF12;
}

static void adjust_rule(const struct link *link, uint32_t number, struct relocation_rule *rule) {
  const struct relocation_type *type = arm_type(link, number);
  if (number == R_ARM_TARGET1 || number == R_ARM_TARGET2)
    platform_types[number == R_ARM_TARGET2] = platform_type(link, number);
  /* An unwind table may name a personality routine in another module. */
  if (number == R_ARM_PREL31)
    rule->use = USE_CALL;
  if (counts_from_static_base(type, number))
    rule->base = BASE_NONE;
  rule->is_special = type->field || counts_from_static_base(type, number) ||
                     type->kind == RELOCATION_TLS_DESC || type->kind == RELOCATION_TLS_DESC_CALL ||
                     number == R_ARM_TARGET1 || number == R_ARM_TARGET2 ||
                     number == R_ARM_ABS32_NOI || number == R_ARM_REL32_NOI ||
                     (number == R_ARM_V4BX && arm_settings.replaces_bx);
}

/* The ABI makes a branch to a missing weak function do nothing. */
static void skip_branch(const struct link *link, struct site *site) {
  const struct relocation_type *type = arm_type(link, site->type);
  uint32_t nop = type->size == 2 ? THUMB_MOV_R8_R8 : arm_wide_nop();
  arm_replace_instruction(link, site, site->type,
                          arm_place_is_thumb(type->field) ? nop : arm_nop());
}

static void replace_bx(const struct link *link, struct site *site) {
  enum { REGISTER_BITS = 0xf, MOV_PC = 0x01a0f000 };
  if (code_at(site, 0, sizeof(uint32_t)))
    arm_replace_instruction(
        link, site, ARM_WORD,
        (arm_instruction_at(link, site, ARM_WORD) & (CONDITION_BITS | REGISTER_BITS)) | MOV_PC);
}

static void refine(struct link *link, struct site *site) {
  if (site->rule.kind == RELOCATION_PLT) {
    if (UNLIKELY(site->symbol->state == SYMBOL_UNDEFINED) && !site->symbol->is_preemptible &&
        symbol_is_undefined_weak(site->symbol))
      skip_branch(link, site);
  } else if (site->type == R_ARM_TARGET1 || site->type == R_ARM_TARGET2) {
    retype_site(link, site, platform_types[site->type == R_ARM_TARGET2]);
  } else if (site->type == R_ARM_TLS_GOTDESC) {
    arm_aim_at_descriptor(link, site);
  } else if (site->type == R_ARM_V4BX) {
    replace_bx(link, site);
  }
}

/* A value that may be branched to has the Thumb bit. One that is loaded from, or that a branch adds
   to the pc, does not. */
static bool keeps_mode_bit(const struct site *site, enum arm_place place) {
  if (place == ARM_PLACE_DATA)
    return site->type != R_ARM_ABS32_NOI && site->type != R_ARM_REL32_NOI;
  return place == ARM_PLACE_PREL31 || place == ARM_PLACE_MOVE || place == ARM_PLACE_THUMB_MOVE ||
         place == ARM_PLACE_THUMB_BYTE || place == ARM_PLACE_ALU || place == ARM_PLACE_THUMB_ADR;
}

/* The static base of a symbol is the start of the segment that holds it. */
static uint64_t static_base(const struct link *link, const struct symbol *symbol) {
  const struct output_section *output = symbol->section ? symbol->section->output : NULL;
  for (size_t i = 0; output && i < link->segments.count; i++) {
    const struct segment *segment = &link->segments.items[i];
    for (size_t j = 0; segment->header.type == PT_LOAD && j < segment->sections.count; j++)
      if (segment->sections.items[j] == output)
        return segment->sections.items[0]->address;
  }
  return 0;
}

static void store(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                  uint64_t destination) {
  const struct relocation_type *type = arm_type(link, site->type);
  if (arm_is_long_branch(link, site->type) && site->section->flags & SHF_ALLOC) {
    arm_store_branch(link, site, field);
    return;
  }
  if (!type->size)
    return;
  if (type->kind == RELOCATION_PLT && type->size == 2) {
    arm_check_short_branch(link, site, destination);
    destination &= ~UINT64_C(1);
  } else if (!keeps_mode_bit(site, type->field)) {
    destination -= mode_bit_of(link, site->symbol);
  }
  if (counts_from_static_base(type, site->type))
    destination -= static_base(link, site->symbol);
  /* Thumb's adr and its loads of literals count from a multiple of four. */
  if (type->field == ARM_PLACE_THUMB_ADR || type->field == ARM_PLACE_THUMB_LDR12 ||
      type->field == ARM_PLACE_THUMB_LDR8)
    place = align_down(place, 4);
  enum arm_fit fit = arm_relocate(type, field, link->encoding.big_endian,
                                  (int64_t)site_value(link, site, place, destination));
  if (fit == ARM_MISALIGNED)
    report_site(link, site, "is not aligned as the instruction requires");
  else if (fit == ARM_OUT_OF_RANGE && !is_call_to_nothing(link, site))
    report_overflow(link, site);
}

static uint64_t thread_pointer(const struct elf_segment *tls) {
  return tls->address - align_up(THREAD_BLOCK_SIZE, tls->alignment);
}

static void prepare(struct link *link) {
  if (arm_settings.makes_be8 && !link->encoding.big_endian)
    fatal("BE8 images only valid in big-endian mode; add -EB");
  arm_merge_inputs(link);
  arm_create_gateways(link);
  if (arm_settings.makes_be8)
    arm_prepare_swapping(link);
}

/* An output section is execute-only if all that it holds is. */
static void check_pure_code(struct link *link, struct statement *statement, void *context) {
  (void)link, (void)context;
  if (statement->kind != STATEMENT_RULE)
    return;
  struct output_section *output = statement->rule->output;
  const struct section_list *sections = &statement->rule->sections;
  for (size_t i = 0; output->flags & SHF_ARM_PURE_CODE && i < sections->count; i++)
    if (sections->items[i]->size && !(sections->items[i]->flags & SHF_ARM_PURE_CODE))
      output->flags &= ~(uint64_t)SHF_ARM_PURE_CODE;
}

static bool finish_sections(struct link *link) {
  visit_statements(link, check_pure_code, NULL);
  arm_label_plt(link);
  bool has_gateways = arm_place_gateways(link);
  return arm_finish_unwind_index(link) || has_gateways;
}

static void patch_section(struct link *link, const struct input_section *section, uint8_t *out) {
  arm_branch_to_detours(link, section, out);
  if (arm_settings.makes_be8)
    arm_swap_code(section, out);
}

static const char unwind_sections[] = "  .ARM.extab : { *(.ARM.extab* .gnu.linkonce.armextab.*) }\n"
                                      "  .ARM.exidx :\n"
                                      "  {\n"
                                      "    PROVIDE_HIDDEN (__exidx_start = .);\n"
                                      "    *(.ARM.exidx* .gnu.linkonce.armexidx.*)\n"
                                      "    PROVIDE_HIDDEN (__exidx_end = .);\n"
                                      "  }\n";

/* Start-up code leaves these alone, so that they outlast a reset. */
#define LASTING_SECTION(name, type)                                                                \
  "  ." name type " : ALIGN(4)\n  {\n    PROVIDE (__" name "_start = .);\n"                        \
  "    *(." name " ." name ".*)\n    PROVIDE (__" name "_end = ALIGN(4));\n  }\n"

#define ARM_LINK_TARGET(format, linux_emulation, bare_emulation, folder)                           \
  {                                                                                                \
    .emulations = {linux_emulation, bare_emulation}, .bare_metal_emulation = bare_emulation,       \
    .format_name = format, .multiarch = folder, .interpreter = "/lib/ld-linux-armhf.so.3",         \
    .base_address = 0x10000, .common_page_size = 0x1000, .stack_is_executable = true,              \
    .plt_got_header_words = 3, .got_base_is_plt_got = true, .has_one_got = true,                   \
    .keeps_irelative_out_of_plt = true, .tlsdesc_starts_with_argument = true,                      \
    .unwind_index_type = SHT_ARM_EXIDX, .unwind_index_segment = PT_ARM_EXIDX,                      \
    .script = {.after_constants = unwind_sections,                                                 \
               .in_data = "PROVIDE (__data_start = .); ",                                          \
               .before_bss = "  PROVIDE (__bss_start__ = .);\n",                                   \
               .after_bss = "  PROVIDE (_bss_end__ = .);\n  PROVIDE (__bss_end__ = .);\n",         \
               .end_symbols = "  PROVIDE (__end__ = .);\n",                                        \
               .bare_metal_data = LASTING_SECTION("persistent", ""),                               \
               .bare_metal_bss = LASTING_SECTION("noinit", " (NOLOAD)"),                           \
               .bare_metal_end = "  .stack 0x80000 : { _stack = .; *(.stack) }\n",                 \
               .bare_metal_address = 0x8000},                                                      \
    .options = options, .thread_pointer = thread_pointer, .choose_plt = arm_choose_plt,            \
    .adjust_rule = adjust_rule, .refine = refine, .relax_tls = arm_relax_tls, .store = store,      \
    .prepare = prepare, .finish_sections = finish_sections, .adjust_layout = arm_add_veneers,      \
    .patch_section = patch_section, .header_flags = arm_header_flags,                              \
    .is_for_import_library = arm_is_for_import_library,                                            \
  }

const struct link_target arm_link_target =
    ARM_LINK_TARGET("elf32-littlearm", "armelf_linux_eabi", "armelf", "arm-linux-gnueabihf");
const struct link_target arm_big_link_target =
    ARM_LINK_TARGET("elf32-bigarm", "armelfb_linux_eabi", "armelfb", "armeb-linux-gnueabihf");
