/* The PLT of x86-64, in its plain form and in that for indirect branch tracking. */
#include "ld/elf/synthetic.h"
#include "ld/relocate/address.h"
#include "ld/target/x86/x86.h"

enum { TAG_PLT = DT_LOPROC, TAG_PLT_SIZE, TAG_PLT_ENTRY_SIZE = DT_LOPROC + 3, ENDBR_SIZE = 4 };

static void write_header(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  memcpy(code, CODE("\xff\x35\0\0\0\0"    /* push GOT+8(%rip) */
                    "\xff\x25\0\0\0\0"    /* jmp *GOT+16(%rip) */
                    "\x0f\x1f\x40\x00")); /* nop */
  x86_store_distance(entry, code, 2, entry->got_address + link->word_size);
  x86_store_distance(entry, code, 8, entry->got_address + 2 * (uint64_t)link->word_size);
}

static void write_entry(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  (void)link;
  memcpy(code, CODE("\xff\x25\0\0\0\0" /* jmp *slot(%rip) */
                    "\x68\0\0\0\0"     /* push $index */
                    "\xe9\0\0\0\0"));  /* jmp header */
  x86_store_distance(entry, code, 2, entry->slot_address);
  store_le32(code + 7, entry->index);
  x86_store_distance(entry, code, 12, entry->header_address);
}

static void write_lazy_entry(const struct link *link, const struct plt_entry *entry,
                             uint8_t *code) {
  (void)link;
  memcpy(code, CODE("\xf3\x0f\x1e\xfa" /* endbr64 */
                    "\x68\0\0\0\0"     /* push $index */
                    "\xe9\0\0\0\0"     /* jmp header */
                    "\x66\x90"));      /* nop */
  store_le32(code + 5, entry->index);
  x86_store_distance(entry, code, 10, entry->header_address);
}

static void write_marked_entry(const struct link *link, const struct plt_entry *entry,
                               uint8_t *code) {
  (void)link;
  memcpy(code, CODE("\xf3\x0f\x1e\xfa"            /* endbr64 */
                    "\xff\x25\0\0\0\0"            /* jmp *slot(%rip) */
                    "\x66\x0f\x1f\x44\x00\x00")); /* nop */
  x86_store_distance(entry, code, 6, entry->slot_address);
}

/* The frame is 16 bytes deep in the header, and 24 after its push. In an entry it is
   %rsp + 8, and 8 more from the end of the push on: PUSH_END is a DW_OP_lit for that offset. */
#define FRAME_PROGRAM(push_end)                                                                    \
  CODE_SPAN("\x0e\x10\x46\x0e\x18\x4a\x0f\x0b\x77\x08\x80\x00\x3f\x1a" push_end "\x2a\x33\x24\x22")

const struct plt_form *x86_64_choose_plt(const struct link *link) {
  static const struct plt_form plain = {
      .header_size = X86_PLT_ENTRY_SIZE,
      .entry_size = X86_PLT_ENTRY_SIZE,
      .write_header = write_header,
      .write_entry = write_entry,
      .lazy_offset = 6,
      .frame_program = FRAME_PROGRAM("\x3b"),
      .reach_bits = 32,
      .header_push_end = 6,
      .entry_push_end = 11,
  };
  static const struct plt_form marked = {
      .header_size = X86_PLT_ENTRY_SIZE,
      .entry_size = X86_PLT_ENTRY_SIZE,
      .write_header = write_header,
      .write_entry = write_lazy_entry,
      .second_entry_size = X86_PLT_ENTRY_SIZE,
      .write_second_entry = write_marked_entry,
      .frame_program = FRAME_PROGRAM("\x39"),
      .reach_bits = 32,
      .header_push_end = 6,
      .entry_push_end = 9,
  };
  return x86_marks_branch_targets(link) ? &marked : &plain;
}

/* With -z mark-plt, these tags and the addends tell the loader which jumps it may make direct. */
void x86_64_add_plt_entries(struct link *link) {
  const struct synthetic_sections *made = &link->synthetic;
  if (x86_settings.marks_plt &&
      add_table_entries(link, made->second_plt ? made->second_plt : made->plt, TAG_PLT,
                        TAG_PLT_SIZE))
    add_dynamic_entry(link, TAG_PLT_ENTRY_SIZE, X86_PLT_ENTRY_SIZE);
}

uint64_t x86_64_jump_slot_addend(const struct link *link, const struct symbol *symbol) {
  if (!x86_settings.marks_plt)
    return 0;
  return plt_address(link, symbol) + (link->synthetic.second_plt ? ENDBR_SIZE : 0);
}
