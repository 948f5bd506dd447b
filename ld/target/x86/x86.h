/* What x86-64 and i386 share: their keywords, their program properties and much of their code. */
#ifndef BINLITE_LD_TARGET_X86_X86_H
#define BINLITE_LD_TARGET_X86_X86_H

#include "ld/relocate/site.h"

/* The bytes of a string literal, as the last two arguments of code_is or patch_site. */
#define CODE(bytes) bytes, sizeof(bytes) - 1
#define CODE_SPAN(bytes)                                                                           \
  { (const uint8_t *)(bytes), sizeof(bytes) - 1 }

enum {
  X86_FIELD_SIZE = 4,
  X86_PLT_ENTRY_SIZE = 16,

  X86_ADD = 0x03,
  X86_ARITHMETIC_IMMEDIATE = 0x81,
  X86_TEST = 0x85,
  X86_LOAD = 0x8b,
  X86_LEA = 0x8d,
  X86_MOVE_IMMEDIATE = 0xc7,
  X86_TEST_IMMEDIATE = 0xf7,
  X86_INDIRECT = 0xff, /* A call or a jump, as the ModRM byte's register field says. */
  X86_INDIRECT_CALL = 2,
  X86_INDIRECT_JUMP = 4,
  X86_REGISTER_DIRECT = 0xc0,
};

static inline unsigned modrm_register(uint8_t modrm) { return modrm >> 3 & 7; }

/* The operand is a bare 32-bit field: an address on i386, and a distance on x86-64. */
static inline bool modrm_has_no_base(uint8_t modrm) { return (modrm & 0xc7) == 5; }

/* Turns the opcode and ModRM byte at CODE, of an instruction that reads a register's operand
   from memory, into those of one that has it as an immediate. Fails if there is none such. */
bool x86_to_immediate(uint8_t code[2]);

/* Turns a call or jump through a GOT slot into a direct one, with a relocation of TYPE whose
   addend is ADDEND. Fails if the instruction is something else. */
bool x86_to_direct_branch(const struct link *link, struct site *site, uint32_t type,
                          int64_t addend);

static inline bool x86_may_relax_tls(const struct relocation_rule *rule) {
  return relocation_is_thread_local(rule->kind) && rule->kind != RELOCATION_TLS_LE;
}

/* Whether the relocation after SITE is within SIZE bytes, as that of a call to __tls_get_addr. */
bool x86_is_followed_by_call(const struct site *site, unsigned size);

/* Turns the call of a TLS descriptor into a nop, whose relocation has the type NONE. */
void x86_drop_descriptor_call(struct link *link, struct site *site, uint32_t none);

/* Stores the distance to DESTINATION from the end of the field at OFFSET in a PLT entry. */
void x86_store_distance(const struct plt_entry *entry, uint8_t *code, unsigned offset,
                        uint64_t destination);

/* Whether PLT entries must be valid targets of indirect branches. */
bool x86_marks_branch_targets(const struct link *link);

struct x86_settings {
  uint8_t call_padding; /* The byte that makes a direct call as long as one through the GOT. */
  bool pads_after_call, marks_plt;
  int tags_descriptors, tags_tls_calls; /* enum choice. By default, if libc has the version. */
};

extern struct x86_settings x86_settings;
extern const struct option_row x86_options[], x86_keywords[];
void x86_need_versions(struct link *link);
uint64_t x86_thread_pointer(const struct elf_segment *tls);
bool x86_is_branch(const struct site *site);
void x86_fill_code(uint8_t *gap, size_t size);
enum property_merge x86_property_merge(uint32_t type);
void x86_prepare(struct link *link);

const struct plt_form *x86_64_choose_plt(const struct link *link);
void x86_64_add_plt_entries(struct link *link);
uint64_t x86_64_jump_slot_addend(const struct link *link, const struct symbol *symbol);
const struct plt_form *i386_choose_plt(const struct link *link);

#endif
