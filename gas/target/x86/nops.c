/* Padding in code: as few instructions as will do, and a jump over a long stretch. */
#include "gas/lexer.h"
#include "gas/target/x86/x86.h"
#include "support/bits.h"

enum { SHORT_JMP = 0xeb, LONG_JMP = 0xe9, OTHER_DATA_SIZE = 0x66 };

/* A tail's `variant` is one of these. */
enum style { REAL_MODE, ANY_PROCESSOR, LONG_NOPS };

static const struct nop_set {
  uint8_t longest;
  uint8_t jump_threshold; /* From this many bytes on, padding starts with a jump. */
  const char *by_size[12];
} sets[] = {
    /* lea 0(%si), %si */
    [REAL_MODE] = {4, 12, {"", "\x90", "\x66\x90", "\x8d\x74\0", "\x8d\xb4\0\0"}},
    /* lea 0(%esi), %esi */
    [ANY_PROCESSOR] = {7,
                       21,
                       {"", "\x90", "\x66\x90", "\x8d\x76\0", "\x8d\x74\x26\0",
                        "\x8d\x74\x26\0\x90", "\x8d\xb6\0\0\0\0", "\x8d\xb4\x26\0\0\0\0"}},
    /* nopl 0(%rax) */
    [LONG_NOPS] = {11,
                   88,
                   {"", "\x90", "\x66\x90", "\x0f\x1f\0", "\x0f\x1f\x40\0", "\x0f\x1f\x44\0\0",
                    "\x66\x0f\x1f\x44\0\0", "\x0f\x1f\x80\0\0\0\0", "\x0f\x1f\x84\0\0\0\0\0",
                    "\x66\x0f\x1f\x84\0\0\0\0\0", "\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
                    "\x66\x66\x2e\x0f\x1f\x84\0\0\0\0\0"}},
};

void x86_tune_for(struct x86_settings *settings, struct string processor) {
  static const char *const without_long_nops[] = {"i8086", "i186",    "i286",       "i386",
                                                  "i486",  "i586",    "i686",       "iamcu",
                                                  "k6",    "pentium", "pentiumpro", "generic32"};
  settings->nops = is_word(processor, "default") ? X86_NOPS_BY_FORMAT : X86_NOPS_LONG;
  for (size_t i = 0; i < COUNT_OF(without_long_nops); i++)
    if (is_word(processor, without_long_nops[i]))
      settings->nops = X86_NOPS_FOR_ANY_PROCESSOR;
}

/* In 64-bit code, a lea into esi would clear the upper half of rsi. */
uint8_t x86_code_variant(struct assembler *as) {
  const struct x86_settings *settings = x86_settings(as);
  if (x86_mode(as) == 16)
    return REAL_MODE;
  bool has_long_nops = settings->nops == X86_NOPS_BY_FORMAT ? as->machine->machine == EM_X86_64
                                                            : settings->nops == X86_NOPS_LONG;
  return has_long_nops || x86_mode(as) == 64 ? LONG_NOPS : ANY_PROCESSOR;
}

/* Returns the size of the jump. */
static unsigned write_jump_over(enum style style, uint8_t *at, uint64_t size) {
  if (size - 2 <= INT8_MAX) {
    at[0] = SHORT_JMP;
    at[1] = (uint8_t)(size - 2);
    return 2;
  }
  unsigned length = 0;
  if (style == REAL_MODE)
    at[length++] = OTHER_DATA_SIZE;
  at[length++] = LONG_JMP;
  store_le32(at + length, (uint32_t)(size - length - 4));
  return length + 4;
}

void x86_write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                    uint64_t size) {
  (void)as;
  const struct nop_set *set = &sets[fragment->variant];
  uint64_t longest = set->longest;
  if (fragment->kind == TAIL_NOPS && fragment->pattern)
    longest = min_u64(longest, fragment->pattern);
  uint64_t done = 0;
  if (size >= set->jump_threshold)
    done = write_jump_over((enum style)fragment->variant, at, size);
  for (uint64_t step; (step = min_u64(longest, size - done)); done += step)
    memcpy(at + done, set->by_size[step], step);
}
