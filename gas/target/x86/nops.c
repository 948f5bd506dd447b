/* Padding in code: as few instructions as will do, and a jump over a long stretch. */
#include "gas/target/x86/x86.h"
#include "support/bits.h"

enum { NOP = 0x90, SHORT_JMP = 0xeb, LONG_JMP = 0xe9, OTHER_DATA_SIZE = 0x66 };

/* A tail's `variant` is one of these, perhaps with AFTER_DATA added. */
enum style { REAL_MODE, ANY_PROCESSOR, ANY_64_BIT_PROCESSOR, LONG_NOPS, STYLE_COUNT };

/* Data may end in a prefix, so the padding after it starts with a nop that can take one. */
enum { AFTER_DATA = STYLE_COUNT };

static const struct nop_set {
  uint8_t longest;
  uint8_t jump_threshold; /* From this many bytes on, padding starts with a jump. */
  const char *by_size[12];
} sets[STYLE_COUNT] = {
    /* lea 0(%si), %si */
    [REAL_MODE] = {5,
                   15,
                   {"", "\x90", "\x89\xf6", "\x8d\x74\0", "\x8d\xb4\0\0", "\x2e\x8d\xb4\0\0"}},
    /* lea 0(%esi), %esi */
    [ANY_PROCESSOR] = {8,
                       24,
                       {"", "\x90", "\x66\x90", "\x8d\x76\0", "\x8d\x74\x26\0",
                        "\x2e\x8d\x74\x26\0", "\x8d\xb6\0\0\0\0", "\x8d\xb4\x26\0\0\0\0",
                        "\x2e\x8d\xb4\x26\0\0\0\0"}},
    /* lea 0(%rsi), %rsi */
    [ANY_64_BIT_PROCESSOR] = {9,
                              27,
                              {"", "\x90", "\x66\x90", "\x48\x89\xf6", "\x48\x8d\x76\0",
                               "\x48\x8d\x74\x26\0", "\x2e\x48\x8d\x74\x26\0",
                               "\x48\x8d\xb6\0\0\0\0", "\x48\x8d\xb4\x26\0\0\0\0",
                               "\x2e\x48\x8d\xb4\x26\0\0\0\0"}},
    /* nopl 0(%rax) */
    [LONG_NOPS] = {11,
                   88,
                   {"", "\x90", "\x66\x90", "\x0f\x1f\0", "\x0f\x1f\x40\0", "\x0f\x1f\x44\0\0",
                    "\x66\x0f\x1f\x44\0\0", "\x0f\x1f\x80\0\0\0\0", "\x0f\x1f\x84\0\0\0\0\0",
                    "\x66\x0f\x1f\x84\0\0\0\0\0", "\x66\x2e\x0f\x1f\x84\0\0\0\0\0",
                    "\x66\x66\x2e\x0f\x1f\x84\0\0\0\0\0"}},
};

static enum style current_style(const struct assembler *as) {
  const struct x86_processor_choice *processor = &x86_settings(as)->processor;
  if (x86_mode(as) == 16)
    return REAL_MODE;
  if (processor->nops == X86_NOPS_BY_FORMAT ? as->machine->machine == EM_X86_64
                                            : processor->nops == X86_NOPS_LONG)
    return LONG_NOPS;
  return x86_mode(as) == 64 ? ANY_64_BIT_PROCESSOR : ANY_PROCESSOR;
}

uint8_t x86_code_variant(struct assembler *as) {
  return (uint8_t)(current_style(as) + (x86_follows_data(as) ? AFTER_DATA : 0));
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

/* The one nop that is shorter than the rest comes first, but last in the objects of MinGW. */
void x86_write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                    uint64_t size) {
  enum style style = fragment->variant % STYLE_COUNT;
  const struct nop_set *set = &sets[style];
  uint64_t longest = set->longest;
  if (fragment->kind == TAIL_NOPS && fragment->pattern)
    longest = min_u64(longest, fragment->pattern);
  const uint8_t *end = at + size;
  if (size && fragment->variant >= AFTER_DATA)
    *at++ = NOP;
  if (end - at >= set->jump_threshold)
    at += write_jump_over(style, at, (uint64_t)(end - at));
  for (; x86_is_for_windows(as) && (uint64_t)(end - at) >= longest; at += longest)
    memcpy(at, set->by_size[longest], longest);
  for (uint64_t step = (uint64_t)(end - at) % longest; at < end; at += step, step = longest)
    memcpy(at, set->by_size[step], step);
}
