/* i386: its facts, and the cheaper code that its ABI lets the linker put in place of loads from
   the GOT and of calls to ___tls_get_addr. */
#include "ld/target/targets.h"
#include "ld/target/x86/x86.h"

#define LOAD_THREAD_POINTER "\x65\xa1\0\0\0\0" /* mov %gs:0, %eax */

enum { FROM_REGISTER = 0x80, REGISTER_EBX = 3, LONG_SEQUENCE = 12, SHORT_SEQUENCE = 11 };

static bool load_immediate(const struct link *link, struct site *site, uint32_t type) {
  const uint8_t *code = code_at(site, -2, 2);
  if (!code || (!modrm_has_no_base(code[1]) && (code[1] & 0xc0) != FROM_REGISTER))
    return false;
  uint8_t patch[] = {code[0], code[1]};
  if (!x86_to_immediate(patch))
    return false;
  patch_site(site, -2, patch, sizeof patch);
  retype_site(link, site, type);
  return true;
}

/* An operand with no base register gets the slot's address in place of its offset in the GOT. A lea
   reads no memory, so it still gets the offset. */
static void refine_got_load(struct link *link, struct site *site) {
  const uint8_t *code = code_at(site, -2, 2);
  if (!code || !(site->section->flags & SHF_EXECINSTR))
    return;
  bool is_absolute = modrm_has_no_base(code[1]) && code[0] != X86_LEA;
  if (site->type == R_386_GOT32X && !site->addend && is_at_fixed_distance(site->symbol) &&
      link->settings->relaxes) {
    if (x86_to_direct_branch(link, site, R_386_PC32, -X86_FIELD_SIZE) ||
        (!is_position_independent(link) && load_immediate(link, site, R_386_32)))
      return;
    if (code[0] == X86_LOAD && !is_absolute) {
      patch_site(site, -2, (const uint8_t[]){X86_LEA}, 1);
      retype_site(link, site, R_386_GOTOFF);
      return;
    }
  }
  if (is_absolute && is_position_independent(link))
    report_site(link, site, "without base register can not be used in position-independent code");
  else if (is_absolute)
    site->rule.base = BASE_NONE;
}

/* A lea of the argument into %eax, and the call that follows it. */
struct sequence {
  unsigned lead, size; /* The bytes before the field, and all of them. Zero if it is unknown. */
  unsigned got_register;
};

static struct sequence find_sequence(const struct site *site) {
  const uint8_t *code = code_at(site, -2, SHORT_SEQUENCE);
  if (!code || !x86_is_followed_by_call(site, SHORT_SEQUENCE - 2))
    return (struct sequence){0};
  bool is_direct = code[6] == 0xe8;
  if (is_direct && code_is(site, -3, CODE("\x8d\x04\x1d")))
    return (struct sequence){3, LONG_SEQUENCE, REGISTER_EBX};
  bool is_long = !is_direct || (site->type == R_386_TLS_GD && code_is(site, 9, CODE("\x90")));
  if (code[0] != X86_LEA || (code[1] & 0xf8) != FROM_REGISTER ||
      (is_long && !code_at(site, -2, LONG_SEQUENCE)))
    return (struct sequence){0};
  return (struct sequence){2, is_long ? LONG_SEQUENCE : SHORT_SEQUENCE, code[1] & 7U};
}

/* A sequence that is not recognised stays as it is, and still works. */
static void relax_general_dynamic(const struct link *link, struct site *site,
                                  enum tls_model model) {
  enum { OPCODE_OFFSET = 6, NEW_FIELD_OFFSET = 8 };
  struct sequence sequence = find_sequence(site);
  if (sequence.size != LONG_SEQUENCE)
    return;
  bool by_slot = model == TLS_INITIAL_EXEC;
  uint8_t patch[LONG_SEQUENCE] = LOAD_THREAD_POINTER;
  patch[OPCODE_OFFSET] = by_slot ? X86_ADD : X86_LEA;
  patch[OPCODE_OFFSET + 1] = (uint8_t)(FROM_REGISTER | (by_slot ? sequence.got_register : 0));
  patch_site(site, -(int)sequence.lead, patch, sizeof patch);
  site->offset += NEW_FIELD_OFFSET - sequence.lead;
  site->absorbed = 1;
  retype_site(link, site, by_slot ? R_386_TLS_GOTIE : R_386_TLS_LE);
}

/* Every DTPOFF in a program's code becomes a TPOFF, so this sequence must be rewritten to match. */
static void relax_local_dynamic(struct link *link, struct site *site) {
  struct sequence sequence = find_sequence(site);
  if (sequence.size == SHORT_SEQUENCE)
    patch_site(site, -(int)sequence.lead, CODE(LOAD_THREAD_POINTER "\x90\x8d\x74\x26\x00"));
  else if (sequence.size == LONG_SEQUENCE)
    patch_site(site, -(int)sequence.lead, CODE(LOAD_THREAD_POINTER "\x8d\xb6\0\0\0\0"));
  else
    report_site(link, site, "is not in the sequence of instructions that the ABI requires");
  site->absorbed = sequence.size != 0;
  retype_site(link, site, R_386_NONE);
}

static void relax_initial_exec(const struct link *link, struct site *site) {
  if (site->type == R_386_TLS_IE && code_is(site, -1, CODE("\xa1"))) { /* mov FIELD, %eax */
    patch_site(site, -1, CODE("\xb8"));
    retype_site(link, site, R_386_TLS_LE);
  } else {
    load_immediate(link, site, site->type == R_386_TLS_IE_32 ? R_386_TLS_LE_32 : R_386_TLS_LE);
  }
}

static void relax_descriptor(struct link *link, struct site *site, enum tls_model model) {
  const uint8_t *code = code_at(site, -2, 2);
  if (!code || code[0] != X86_LEA) {
    report_site(link, site, "is not on the lea instruction that the ABI requires");
  } else if (model == TLS_INITIAL_EXEC) {
    patch_site(site, -2, (const uint8_t[]){X86_LOAD}, 1);
    retype_site(link, site, R_386_TLS_GOTIE);
  } else {
    uint8_t patch[] = {X86_MOVE_IMMEDIATE,
                       (uint8_t)(X86_REGISTER_DIRECT | modrm_register(code[1]))};
    patch_site(site, -2, patch, sizeof patch);
    retype_site(link, site, R_386_TLS_LE);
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
      retype_site(link, site, R_386_TLS_LE);
    break;
  case RELOCATION_TLS_IE:
    if (model == TLS_LOCAL_EXEC)
      relax_initial_exec(link, site);
    break;
  case RELOCATION_TLS_DESC:
    relax_descriptor(link, site, model);
    break;
  default:
    x86_drop_descriptor_call(link, site, R_386_NONE);
  }
}

static void refine(struct link *link, struct site *site) {
  if (site->rule.kind == RELOCATION_GOT_SLOT)
    refine_got_load(link, site);
}

/* The types of Sun's TLS sequences are in no use on Linux. */
static void adjust_rule(const struct link *link, uint32_t type, struct relocation_rule *rule) {
  (void)link;
  rule->is_special = x86_may_relax_tls(rule) || rule->kind == RELOCATION_GOT_SLOT;
  rule->is_known = type < R_386_TLS_GD_32 || type > R_386_TLS_LDM_POP;
  if (x86_may_relax_tls(rule) && rule->base == BASE_PLACE)
    rule->base = type == R_386_TLS_IE ? BASE_NONE : BASE_GOT;
  if (type == R_386_TLS_LE_32)
    rule->base = BASE_NEGATED;
  if (rule->kind == RELOCATION_TLS_LE)
    rule->use = USE_TPOFF_WORD;
  else if (type == R_386_TLS_IE)
    rule->use = USE_GOTTP_ADDRESS;
  else if (type == R_386_TLS_IE_32)
    rule->use = USE_GOTTP_NEGATED;
}

/* Code that uses R_386_PC32 has not set up %ebx, which a position-independent PLT needs. */
static bool defers_to_loader(const struct link *link, const struct site *site) {
  return site->type == R_386_PC32 &&
         (is_position_independent(link) ||
          (site->symbol->is_preemptible && site->section->flags & SHF_WRITE));
}

/* Processors before the Pentium Pro lack the longer nops. */
static void fill_code(uint8_t *gap, size_t size) {
  for (size_t at = 0; at < size; at += 2)
    x86_fill_code(gap + at, min_u64(size - at, 2));
}

const struct link_target i386_link_target = {
    .emulations = {"elf_i386"},
    .format_name = "elf32-i386",
    .multiarch = "i386-linux-gnu",
    .interpreter = "/lib/ld-linux.so.2",
    .base_address = 0x8048000,
    .common_page_size = 0x1000,
    .separates_code = true,
    .has_untyped_stubs = true,
    .stack_is_executable = true,
    .plt_got_header_words = 3,
    .got_base_is_plt_got = true,
    .rebases_tls_offsets = true,
    .negated_tpoff_type = R_386_TLS_TPOFF32,
    /* "zR" with relative addresses. The frame is at %esp + 4, with the return address below it. */
    .frame_prologue = CODE_SPAN("\1zR\0\x01\x7c\x08\x01\x1b\x0c\x04\x04\x88\x01"),
    .options = x86_options,
    .keywords = x86_keywords,
    .need_versions = x86_need_versions,
    .thread_pointer = x86_thread_pointer,
    .choose_plt = i386_choose_plt,
    .adjust_rule = adjust_rule,
    .refine = refine,
    .relax_tls = relax_tls,
    .defers_to_loader = defers_to_loader,
    .is_branch = x86_is_branch,
    .fill_code = fill_code,
    .property_merge = x86_property_merge,
    .prepare = x86_prepare,
};
