/* AArch64: its facts and options, and the filling in of its instructions. */
#include "ld/target/aarch64/aarch64.h"

#include "ld/elf/synthetic.h"
#include "ld/target/targets.h"

enum { THREAD_BLOCK_SIZE = 16 };

struct aarch64_settings aarch64_settings;

static void handle_erratum(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"full", FIX_BY_ADR | FIX_BY_VENEER}, {"adr", FIX_BY_ADR}, {"adrp", FIX_BY_VENEER}, {0}};
  aarch64_settings.fixes_843419 = option_keyword(row, word ? word : "full", words);
}

static const struct option_row options[] = {
    {NULL, "fix-cortex-a53-843419", "[HOW]", "Avoid that erratum: full, adr or adrp",
     .handle = handle_erratum, .heading = "AArch64"},
    {NULL, "no-apply-dynamic-relocs", NULL, "Leave zeros where the loader will write",
     .set = &aarch64_settings.leaves_dynamic_fields},
    {NULL, "apply-dynamic-relocs", NULL, "Fill those fields in",
     .clear = &aarch64_settings.leaves_dynamic_fields},
    {NULL, "stub-group-size", "SIZE", "Arm, AArch64: veneers are shared as far as they reach",
     .no_effect = true},
    {NULL, "fix-cortex-a53-835769", NULL, "Avoid that erratum too",
     .set = &aarch64_settings.fixes_835769},
    {0},
};

static void handle_claim(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"always", FEATURE_FORCED}, {"never", FEATURE_OFF}, {"implicit", FEATURE_AS_INPUTS}, {0}};
  aarch64_settings.features[row->code].claim = option_keyword(row, word ? word : "always", words);
}

static void handle_report(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"none", LACK_IS_IGNORED}, {"warning", LACK_IS_WARNING}, {"error", LACK_IS_ERROR}, {0}};
  aarch64_settings.features[row->code].report = option_keyword(row, word ? word : "warning", words);
}

static void handle_library_report(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"none", REACT_IGNORE}, {"warning", REACT_WARN}, {"error", REACT_ERROR}, {0}};
  aarch64_settings.library_gcs_reaction = option_keyword(row, word, words);
}

static void handle_tagging(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"none", TAGGING_NONE}, {"sync", TAGGING_SYNC}, {"async", TAGGING_ASYNC}, {0}};
  aarch64_settings.tagging_mode = option_keyword(row, word ? word : "sync", words);
}

static void add_dynamic_entries(struct link *link) {
  enum { TAG_MEMTAG_MODE = DT_LOPROC + 9, TAG_MEMTAG_STACK = DT_LOPROC + 12 };
  aarch64_add_plt_tags(link);
  if (aarch64_settings.tagging_mode != TAGGING_NONE)
    add_dynamic_entry(link, TAG_MEMTAG_MODE, aarch64_settings.tagging_mode == TAGGING_ASYNC);
  if (aarch64_settings.tags_stack)
    add_dynamic_entry(link, TAG_MEMTAG_STACK, 1);
}

static const struct option_row keywords[] = {
    {NULL, "force-bti", NULL, "AArch64: claim branch target identification", .handle = handle_claim,
     .code = FEATURE_BTI},
    {NULL, "bti-report", "[HOW]", "AArch64: a file without it is none, a warning or an error",
     .handle = handle_report, .code = FEATURE_BTI},
    {NULL, "gcs", "[WHEN]", "AArch64: claim a guarded control stack: always, never or implicit",
     .handle = handle_claim, .code = FEATURE_GCS},
    {NULL, "gcs-report", "[HOW]", "AArch64: a file without it is none, a warning or an error",
     .handle = handle_report, .code = FEATURE_GCS},
    {NULL, "gcs-report-dynamic", "HOW", "AArch64: the same for a shared library",
     .handle = handle_library_report},
    {NULL, "memtag-mode", "[MODE]", "AArch64: have memory tags checked: none, sync or async",
     .handle = handle_tagging},
    {NULL, "memtag-stack", NULL, "AArch64: have the stack tagged",
     .set = &aarch64_settings.tags_stack},
    {NULL, "pac-plt", NULL, "AArch64: authenticate the addresses in the PLT",
     .set = &aarch64_settings.authenticates_plt},
    {0},
};

static bool is_low_part(enum aarch64_field field) {
  return field == AARCH64_FIELD_ADD || field == AARCH64_FIELD_LOAD;
}

static void adjust_rule(const struct link *link, uint32_t type, struct relocation_rule *rule) {
  enum aarch64_field field = link->machine->relocations[type].field;
  bool is_move = field == AARCH64_FIELD_MOVE || field == AARCH64_FIELD_SIGNED_MOVE;
  rule->is_special = field != AARCH64_FIELD_DATA || rule->kind == RELOCATION_TLS_DESC_CALL ||
                     (type == R_AARCH64_ABS64 && aarch64_settings.leaves_dynamic_fields);
  if (is_low_part(field) && rule->kind == RELOCATION_ABSOLUTE)
    rule->use = USE_PAGE_OFFSET;
  if (is_low_part(field))
    rule->base = BASE_NONE;
  else if (is_move && relocation_is_thread_local(rule->kind) && rule->base == BASE_PLACE)
    rule->base = BASE_GOT;
}

static bool has_own_slot(const struct site *site) {
  enum relocation_use use = site->rule.use;
  return use == USE_GOT_SLOT || use == USE_TLSGD || use == USE_GOTTP || use == USE_TLSDESC;
}

static void replace_instruction(const struct link *link, struct site *site, uint32_t instruction) {
  uint8_t code[A64_INSTRUCTION_SIZE];
  put_plain(code, instruction);
  patch_site(site, 0, code, sizeof code);
  retype_site(link, site, R_AARCH64_NONE);
}

/* The ABI makes a call to a missing weak function do nothing. An adr or an adrp may not reach
   address zero, so it becomes a move of zero. */
static void refine_missing_weak(const struct link *link, struct site *site) {
  const struct relocation_type *type = &link->machine->relocations[site->type];
  bool is_address = type->field == AARCH64_FIELD_ADDRESS || type->field == AARCH64_FIELD_PAGE;
  if (type->field == AARCH64_FIELD_OFFSET26 && !site->symbol->is_preemptible)
    replace_instruction(link, site, A64_NOP);
  else if (is_address && site->rule.use == USE_DISTANCE &&
           (!site->symbol->is_preemptible || is_executable(link)))
    replace_instruction(link, site,
                        A64_MOVZ | (load_le32(code_at(site, 0, type->size)) & A64_REGISTER_MASK));
}

static void refine(struct link *link, struct site *site) {
  if (UNLIKELY(site->addend) && has_own_slot(site))
    move_addend_into_slot(link, site);
  else if (UNLIKELY(symbol_is_undefined_weak(site->symbol)))
    refine_missing_weak(link, site);
}

static bool fix_erratum_843419(struct link *link, const struct site *site, uint8_t *field,
                               uint64_t place, uint64_t destination) {
  if (!aarch64_settings.fixes_843419 || !meets_erratum_843419(site->section, site->offset))
    return false;
  uint64_t veneer = aarch64_veneer_for(link, site);
  if (adr_fixes_843419(place, destination))
    put_instruction(link, field, A64_ADR | (load_le32(field) & A64_REGISTER_MASK),
                    R_AARCH64_ADR_PREL_LO21, align_down(destination, A64_PAGE_SIZE) - place);
  else if (veneer)
    put_instruction(link, field, A64_B, R_AARCH64_JUMP26, veneer - place);
  else
    report_site(link, site, "meets erratum 843419, and needs --fix-cortex-a53-843419=full");
  return true;
}

static void store_word_field(struct link *link, const struct site *site, uint8_t *field,
                             uint64_t destination) {
  bool is_left = site->section->flags & SHF_ALLOC && !link->settings->packs_relative &&
                 action_for(link, site) == ACTION_RELATIVE;
  store_le64(field, is_left ? 0 : destination);
}

static uint64_t field_value(const struct link *link, const struct site *site, uint64_t place,
                            uint64_t destination) {
  if (link->machine->relocations[site->type].field == AARCH64_FIELD_PAGE)
    return page_distance(place, destination);
  uint64_t value = site_value(link, site, place, destination);
  if (site->type == R_AARCH64_LD64_GOTPAGE_LO15)
    value += (destination - value) % A64_PAGE_SIZE;
  return value;
}

static void store(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                  uint64_t destination) {
  const struct relocation_type *type = &link->machine->relocations[site->type];
  if (UNLIKELY(type->field == AARCH64_FIELD_DATA)) {
    if (site->type == R_AARCH64_ABS64)
      store_word_field(link, site, field, destination);
    return;
  }
  if (type->field == AARCH64_FIELD_PAGE &&
      fix_erratum_843419(link, site, field, place, destination))
    return;
  enum aarch64_fit fit = aarch64_relocate(type, field, field_value(link, site, place, destination));
  if (LIKELY(fit == AARCH64_FITS))
    return;
  if (symbol_is_undefined_weak(site->symbol) && !site->symbol->slots &&
      (site->rule.use == USE_CALL || type->field == AARCH64_FIELD_OFFSET19)) {
    aarch64_relocate(type, field, 0); /* The ABI has it mean the place itself. */
    return;
  }
  uint64_t veneer = type->field == AARCH64_FIELD_OFFSET26 ? aarch64_veneer_for(link, site) : 0;
  if (fit == AARCH64_MISALIGNED)
    report_site(link, site, "is not aligned as the instruction requires");
  else if (veneer)
    aarch64_relocate(type, field, veneer - place);
  else
    report_overflow(link, site);
}

static uint64_t thread_pointer(const struct elf_segment *tls) {
  return tls->address - align_up(THREAD_BLOCK_SIZE, tls->alignment);
}

/* The parts of .init come from several files, and one runs on into the next. */
static void fill_code(uint8_t *gap, size_t size) {
  size_t odd = size % A64_INSTRUCTION_SIZE;
  memset(gap, 0, odd);
  for (size_t at = odd; at < size; at += A64_INSTRUCTION_SIZE)
    put_plain(gap + at, A64_NOP);
}

static enum property_merge property_merge(uint32_t type) {
  return type == GNU_PROPERTY_AARCH64_FEATURE_1_AND ? PROPERTY_AND : PROPERTY_DROP;
}

const struct link_target aarch64_link_target = {
    .emulations = {"aarch64linux", "aarch64elf"},
    .bare_metal_emulation = "aarch64elf",
    .format_name = "elf64-littleaarch64",
    .multiarch = "aarch64-linux-gnu",
    .interpreter = "/lib/ld-linux-aarch64.so.1",
    .base_address = 0x400000,
    .common_page_size = 0x1000,
    .got_header_words = 1,
    .plt_got_header_words = 3,
    .script = {.in_data = "PROVIDE (__data_start = .); ",
               .before_bss = "  PROVIDE (__bss_start__ = .);\n",
               .after_bss = "  PROVIDE (_bss_end__ = .);\n  PROVIDE (__bss_end__ = .);\n",
               .end_symbols = "  PROVIDE (__end__ = .);\n",
               .bare_metal_end = "  .stack 0x80000 : { _stack = .; *(.stack) }\n",
               .bare_metal_address = 0x400000},
    .options = options,
    .keywords = keywords,
    .thread_pointer = thread_pointer,
    .choose_plt = aarch64_choose_plt,
    .adjust_rule = adjust_rule,
    .refine = refine,
    .relax_tls = aarch64_relax_tls,
    .store = store,
    .fill_code = fill_code,
    .property_merge = property_merge,
    .prepare = aarch64_merge_features,
    .adjust_layout = aarch64_add_veneers,
    .patch_section = aarch64_branch_to_moved,
    .add_dynamic_entries = add_dynamic_entries,
};
