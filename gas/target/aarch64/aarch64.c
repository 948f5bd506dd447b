/* The AArch64 target's table, and its directives. */
#include "gas/target/aarch64/aarch64.h"

#include "gas/debug/call_frames.h"
#include "gas/debug/line_table.h"
#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/literal_pool.h"
#include "gas/mapping.h"
#include "gas/number.h"
#include "gas/target/aarch64/attributes.h"
#include "gas/target/aarch64/registers.h"
#include "gas/target/aarch64/relocations.h"

static void start(struct assembler *as) {
  as->target_state = ARENA_NEW(&as->arena, struct aarch64_state);
  aarch64_apply_options(as);
}

static void finish(struct assembler *as) {
  aarch64_end_sequence(as);
  emit_remaining_literals(as, directive_ltorg);
  aarch64_emit_attributes(as);
}

/* Instructions are little-endian, whatever the order of data. */
static void directive_inst(struct assembler *as, int unused) {
  (void)unused;
  int64_t word;
  if (at_statement_end(as))
    return;
  aarch64_begin_code(as);
  aarch64_state(as)->sequence.subsection = NULL; /* The word may well be what has to follow. */
  do {
    if (!parse_constant(as, &word))
      return;
    if (as->wants_line_row)
      line_table_mark_instruction(as);
    buffer_append_uint(&as->subsection->bytes, (uint64_t)word, AARCH64_INSTRUCTION_SIZE, false);
  } while (take(as, ','));
}

static void directive_even(struct assembler *as, int unused) {
  (void)unused;
  emit_alignment(as, (struct alignment){.power = 1, .pattern_size = 1});
}

/* Marks a function that keeps more registers than usual, so that it is never bound lazily. */
static void directive_variant_pcs(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (expect_name(as, &name))
    symbol_named(as, name)->other |= STO_AARCH64_VARIANT_PCS;
}

static const struct directive directives[] = {
    {".arch", aarch64_directive_architecture, AARCH64_ARCHITECTURE},
    {".cpu", aarch64_directive_architecture, AARCH64_PROCESSOR},
    {".arch_extension", aarch64_directive_architecture, AARCH64_EXTENSION},
    {".aeabi_subsection", aarch64_directive_subsection, 0},
    {".aeabi_attribute", aarch64_directive_attribute, 0},
    {".inst", directive_inst, 0},
    {".ltorg", directive_ltorg, 0},
    {".pool", directive_ltorg, 0},
    {".unreq", aarch64_directive_unreq, 0},
    {".even", directive_even, 0},
    {".xword", directive_integers, 8},
    {".dword", directive_integers, 8},
    {".float16", directive_floats, FLOAT_HALF},
    {".bfloat16", directive_floats, FLOAT_BRAIN},
    {".tlsdescadd", aarch64_directive_marker, R_AARCH64_TLSDESC_ADD},
    {".tlsdescldr", aarch64_directive_marker, R_AARCH64_TLSDESC_LDR},
    {".tlsdesccall", aarch64_directive_marker, R_AARCH64_TLSDESC_CALL},
    {".variant_pcs", directive_variant_pcs, 0},
    {".cfi_b_key_frame", directive_augmentation, 'B'},
    {".cfi_mte_tagged_frame", directive_augmentation, 'G'},
    {0},
};

/* A section that holds only plain data needs no symbol to say so. */
static void before_content(struct assembler *as, enum content content) {
  const struct section *section = current_section(as);
  if (content != CONTENT_DATA || section->mapping || (section->flags & SHF_EXECINSTR))
    set_mapping(as, content == CONTENT_CODE_PADDING ? MAPPING_CODE : MAPPING_DATA);
}

static uint8_t code_variant(struct assembler *as) {
  (void)as;
  return 0;
}

static void write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                       uint64_t size) {
  const uint32_t nop = 0xd503201f;
  (void)as;
  (void)fragment;
  memset(at, 0, size % AARCH64_INSTRUCTION_SIZE);
  for (uint64_t done = size % AARCH64_INSTRUCTION_SIZE; done < size; done += sizeof nop)
    store_le32(at + done, nop);
}

static unsigned smallest_nop(const struct fragment *fragment) {
  (void)fragment;
  return AARCH64_INSTRUCTION_SIZE;
}

static struct call_frame_facts call_frame_facts(struct assembler *as) {
  enum { LR = 30, SP = 31 };
  (void)as;
  return (struct call_frame_facts){.cie_version = 1,
                                   .code_alignment = AARCH64_INSTRUCTION_SIZE,
                                   .data_alignment = -8,
                                   .return_column = LR,
                                   .stack_pointer = SP};
}

const struct assembler_target aarch64_assembler_target = {
    .machines = {EM_AARCH64},
    .options = aarch64_options,
    .start = start,
    .finish = finish,

    .comment_characters = "",
    .line_comment_characters = "#",
    .has_double_slash_comments = true,
    .word_characters = "",
    .aligns_by_power = true,
    .word_size = 4,
    .directives = directives,
    .writes_all_section_symbols = true,

    .assemble = aarch64_assemble,
    .before_content = before_content,

    .code_variant = code_variant,
    .write_nops = write_nops,
    .smallest_nop = smallest_nop,

    .choose_relocation = aarch64_choose_relocation,
    .keeps_relocation = aarch64_keeps_relocation,
    .needs_symbol = aarch64_needs_symbol,
    .patch = aarch64_patch,

    .call_frame_facts = call_frame_facts,
    .parse_frame_register = aarch64_parse_frame_register,
    .minimum_instruction_size = AARCH64_INSTRUCTION_SIZE,
};
