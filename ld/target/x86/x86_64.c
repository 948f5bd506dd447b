/* x86-64: its facts, and the cheaper code that its ABI lets the linker put in place of loads from
   the GOT and of calls to __tls_get_addr. */
#include "ld/target/targets.h"
#include "ld/target/x86/x86.h"

#define LOAD_THREAD_POINTER "\x64\x48\x8b\x04\x25\0\0\0\0" /* mov %fs:0, %rax */
#define NOP_3 "\x0f\x1f\x00"
#define NOP_4 "\x0f\x1f\x40\x00"
#define NOP_6 "\x66\x0f\x1f\x44\x00\x00"

enum { REX = 0x40, REX_B = 1, REX_R = 4, REX_W = 8 };

/* APX's two-byte prefix. Its second byte is a REX with a fifth bit for each register. */
enum { REX2_R4 = 0x40, REX2_MAP = 0x80 };

/* Turns a PC-relative SITE into an absolute one of TYPE, and takes the -4 out of its addend. */
static void retype_as_value(const struct link *link, struct site *site, uint32_t type) {
  retype_site(link, site, type);
  site->addend += X86_FIELD_SIZE;
}

static bool has_rex2(const struct site *site) {
  return site->type == R_X86_64_CODE_4_GOTPCRELX || site->type == R_X86_64_CODE_4_GOTTPOFF ||
         site->type == R_X86_64_CODE_4_GOTPC32_TLSDESC;
}

/* The last prefix byte, the opcode and the ModRM byte of an instruction with a REX or a REX2. Null
   for any other encoding, in which those bytes mean something else. */
static const uint8_t *prefixed_code(const struct site *site) {
  const uint8_t *code = code_at(site, -3, 3);
  if (!code || !modrm_has_no_base(code[2]))
    return NULL;
  if (has_rex2(site))
    return code_is(site, -4, CODE("\xd5")) && !(code[0] & REX2_MAP) ? code : NULL;
  bool may_have_rex = site->type == R_X86_64_REX_GOTPCRELX || site->type == R_X86_64_GOTTPOFF ||
                      site->type == R_X86_64_GOTPC32_TLSDESC;
  return may_have_rex && (code[0] & 0xf0) == REX ? code : NULL;
}

/* The register moves to the ModRM byte's other field, and so do its bits in the prefix. OPCODE is
   that of an instruction which reads the register's operand from memory. */
static void use_immediate(const struct link *link, struct site *site, uint8_t opcode,
                          uint32_t type) {
  const uint8_t *code = prefixed_code(site);
  unsigned register_bits = has_rex2(site) ? REX_R | REX2_R4 : REX_R;
  unsigned kept = code[0] & ~(register_bits | register_bits >> 2);
  uint8_t patch[] = {(uint8_t)(kept | (code[0] & register_bits) >> 2), opcode, code[2]};
  if (!x86_to_immediate(patch + 1))
    return;
  patch_site(site, -3, patch, sizeof patch);
  retype_as_value(link, site, type);
}

static void load_immediate(const struct link *link, struct site *site, uint32_t type) {
  const uint8_t *code = prefixed_code(site);
  if (code)
    use_immediate(link, site, code[1], type);
}

static bool is_near(const struct site *site) {
  return is_at_fixed_distance(site->symbol) && is_within_2_gib(site);
}

/* In a static PIE, a load becomes a lea even under --no-relax: its start-up code runs before the
   GOT is relocated. */
static void refine_got_load(const struct link *link, struct site *site) {
  const struct symbol *symbol = site->symbol;
  const uint8_t *code = code_at(site, -2, 2);
  if (!code || site->addend != -X86_FIELD_SIZE || !modrm_has_no_base(code[1]) ||
      !(site->section->flags & SHF_EXECINSTR) || (has_rex2(site) && !prefixed_code(site)))
    return;
  bool may_relax = site->type != R_X86_64_GOTPCREL && link->settings->relaxes;
  bool is_zero = symbol->state == SYMBOL_UNDEFINED && !symbol->is_preemptible;
  if (code[0] == X86_LOAD && is_near(site) &&
      (link->settings->relaxes || link->settings->no_interpreter)) {
    patch_site(site, -2, (const uint8_t[]){X86_LEA}, 1);
    retype_site(link, site, R_X86_64_PC32);
  } else if (may_relax && code[0] == X86_INDIRECT) {
    if (site->type == R_X86_64_GOTPCRELX && is_near(site))
      x86_to_direct_branch(link, site, R_X86_64_PC32, site->addend);
  } else if (may_relax &&
             (is_zero || (!is_position_independent(link) && is_at_fixed_distance(symbol) &&
                          has_32_bit_address(symbol)))) {
    load_immediate(link, site, R_X86_64_32S);
  }
}

/* The size of the call to __tls_get_addr that follows the field, or zero if there is none. */
static unsigned call_size(const struct site *site) {
  static const struct {
    struct span start;
    unsigned size;
  } calls[] = {
      {CODE_SPAN("\xe8"), 5},             /* Direct, */
      {CODE_SPAN("\xff\x15"), 6},         /* through the GOT, */
      {CODE_SPAN("\x67\xe8"), 6},         /* and that made direct. */
      {CODE_SPAN("\x66\x66\x48\xe8"), 8}, /* The same three, padded. */
      {CODE_SPAN("\x66\x48\xff\x15"), 8},
      {CODE_SPAN("\x66\x48\x67\xe8"), 8},
      {CODE_SPAN("\x48\xb8"), 15}, /* The large model's movabs, add and call. */
  };
  for (size_t i = 0; i < COUNT_OF(calls); i++) {
    const uint8_t *code = code_at(site, X86_FIELD_SIZE, calls[i].size);
    if (code && memcmp(code, calls[i].start.data, calls[i].start.size) == 0 &&
        x86_is_followed_by_call(site, X86_FIELD_SIZE + calls[i].size))
      return calls[i].size;
  }
  return 0;
}

#define LOAD_ARGUMENT "\x48\x8d\x3d" /* lea FIELD(%rip), %rdi */

/* A sequence that is not recognised stays as it is, and still works. */
static void relax_general_dynamic(const struct link *link, struct site *site,
                                  enum tls_model model) {
  static const char by_offset[] = LOAD_THREAD_POINTER "\x48\x8d\x80\0\0\0\0" NOP_6; /* lea */
  static const char by_slot[] = LOAD_THREAD_POINTER "\x48\x03\x05\0\0\0\0" NOP_6;   /* add */
  enum { NEW_FIELD_OFFSET = 12 };
  unsigned call = call_size(site);
  bool is_padded = call == 8 && code_is(site, -4, CODE("\x66" LOAD_ARGUMENT));
  if (!is_padded && !(call == 15 && code_is(site, -3, CODE(LOAD_ARGUMENT))))
    return;
  unsigned lead = is_padded ? 4 : 3;
  patch_site(site, -(int)lead, model == TLS_INITIAL_EXEC ? by_slot : by_offset,
             lead + X86_FIELD_SIZE + call);
  site->offset += NEW_FIELD_OFFSET - lead;
  site->absorbed = 1;
  if (model == TLS_INITIAL_EXEC)
    retype_site(link, site, R_X86_64_GOTTPOFF);
  else
    retype_as_value(link, site, R_X86_64_TPOFF32);
}

/* Every DTPOFF in a program's code becomes a TPOFF, so this sequence must be rewritten to match. */
static void relax_local_dynamic(struct link *link, struct site *site) {
  unsigned call = code_is(site, -3, CODE(LOAD_ARGUMENT)) ? call_size(site) : 0;
  if (call == 5)
    patch_site(site, -3, CODE(NOP_3 LOAD_THREAD_POINTER));
  else if (call == 6)
    patch_site(site, -3, CODE(NOP_4 LOAD_THREAD_POINTER));
  else if (call == 15)
    patch_site(site, -3, CODE(NOP_3 NOP_4 NOP_6 LOAD_THREAD_POINTER));
  else
    report_site(link, site, "is not in the sequence of instructions that the ABI requires");
  site->absorbed = site->patch_size != 0;
  retype_site(link, site, R_X86_64_NONE);
}

static void relax_descriptor(struct link *link, struct site *site, enum tls_model model) {
  const uint8_t *code = prefixed_code(site);
  if (!code || !(code[0] & REX_W) || code[1] != X86_LEA) {
    report_site(link, site, "is not on the lea instruction that the ABI requires");
  } else if (model == TLS_INITIAL_EXEC) {
    patch_site(site, -2, (const uint8_t[]){X86_LOAD}, 1);
    retype_site(link, site, has_rex2(site) ? R_X86_64_CODE_4_GOTTPOFF : R_X86_64_GOTTPOFF);
  } else {
    use_immediate(link, site, X86_LOAD, R_X86_64_TPOFF32);
  }
}

/* A program's own thread-local variables are at fixed offsets from the thread pointer. */
static void relax_tls(struct link *link, struct site *site, enum tls_model model) {
  switch ((enum relocation_kind)site->rule.kind) {
  case RELOCATION_TLS_GD:
    relax_general_dynamic(link, site, model);
    break;
  case RELOCATION_TLS_LD:
    relax_local_dynamic(link, site);
    break;
  case RELOCATION_TLS_OFFSET:
    if (site->section->flags & SHF_EXECINSTR)
      retype_site(link, site, site->rule.size == 4 ? R_X86_64_TPOFF32 : R_X86_64_TPOFF64);
    break;
  case RELOCATION_TLS_IE:
    if (model == TLS_LOCAL_EXEC)
      load_immediate(link, site, R_X86_64_TPOFF32);
    break;
  case RELOCATION_TLS_DESC:
    relax_descriptor(link, site, model);
    break;
  default:
    x86_drop_descriptor_call(link, site, R_X86_64_NONE);
  }
}

static void refine(struct link *link, struct site *site) {
  if (site->rule.use != USE_GOT_SLOT)
    return;
  if (site->rule.size == X86_FIELD_SIZE)
    refine_got_load(link, site);
  else if (site->symbol->type == STT_SECTION && site->addend)
    move_addend_into_slot(link, site); /* GNU as writes a local label so in these types. */
}

static void adjust_rule(const struct link *link, uint32_t type, struct relocation_rule *rule) {
  (void)link;
  rule->is_special = type == R_X86_64_GOTPCREL || type == R_X86_64_GOTPCRELX ||
                     type == R_X86_64_REX_GOTPCRELX || type == R_X86_64_CODE_4_GOTPCRELX ||
                     (rule->use == USE_GOT_SLOT && rule->size != X86_FIELD_SIZE) ||
                     x86_may_relax_tls(rule);
  if (type == R_X86_64_TPOFF64)
    rule->use = USE_TPOFF_WORD;
}

static bool defers_to_loader(const struct link *link, const struct site *site) {
  return is_shared(link) && site->type == R_X86_64_PC32 && site->section->flags & SHF_WRITE &&
         site->symbol->is_preemptible;
}

const struct link_target x86_64_link_target = {
    .emulations = {"elf_x86_64"},
    .format_name = "elf64-x86-64",
    .multiarch = "x86_64-linux-gnu",
    .interpreter = "/lib64/ld-linux-x86-64.so.2",
    .base_address = 0x400000,
    .common_page_size = 0x1000,
    .separates_code = true,
    .has_untyped_stubs = true,
    .stack_is_executable = true,
    .plt_got_header_words = 3,
    .got_base_is_plt_got = true,
    .rebases_tls_offsets = true,
    .frames_type = SHT_X86_64_UNWIND,
    /* "zR" with relative addresses. The frame is at %rsp + 8, with the return address below it. */
    .frame_prologue = CODE_SPAN("\1zR\0\x01\x78\x10\x01\x1b\x0c\x07\x08\x90\x01"),
    .script.after_bss =
        "  .lbss : { *(.lbss .lbss.* .gnu.linkonce.lb.*) *(LARGE_COMMON) }\n"
        "  . = SEGMENT_START(\"ldata-segment\", .);\n"
        "  .lrodata ALIGN(CONSTANT (MAXPAGESIZE)) + (. & (CONSTANT (MAXPAGESIZE) - 1)) :\n"
        "    { *(.lrodata .lrodata.* .gnu.linkonce.lr.*) }\n"
        "  .ldata ALIGN(CONSTANT (MAXPAGESIZE)) + (. & (CONSTANT (MAXPAGESIZE) - 1)) :\n"
        "    { *(.ldata .ldata.* .gnu.linkonce.l.*) }\n",
    .options = x86_options,
    .keywords = x86_keywords,
    .need_versions = x86_need_versions,
    .add_dynamic_entries = x86_64_add_plt_entries,
    .jump_slot_addend = x86_64_jump_slot_addend,
    .thread_pointer = x86_thread_pointer,
    .choose_plt = x86_64_choose_plt,
    .adjust_rule = adjust_rule,
    .refine = refine,
    .relax_tls = relax_tls,
    .defers_to_loader = defers_to_loader,
    .is_branch = x86_is_branch,
    .fill_code = x86_fill_code,
    .property_merge = x86_property_merge,
    .prepare = x86_prepare,
};
