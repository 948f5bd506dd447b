/* The Arm target's table, its modes, and its smaller directives. */
#include "gas/target/arm/arm.h"

#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/literal_pool.h"
#include "gas/mapping.h"
#include "gas/messages.h"
#include "gas/number.h"
#include "gas/target/arm/blocks.h"
#include "gas/target/arm/registers.h"
#include "gas/target/arm/relaxation.h"
#include "gas/target/arm/relocations.h"
#include "gas/target/arm/unwind.h"
#include "support/bits.h"

#define SHF_ARM_PURECODE 0x20000000U

static const char data_mapping_name[] = "$d";

static const char *mapping_name(bool is_thumb) {
  static const char names[][3] = {"$a", "$t"};
  return names[is_thumb];
}

void arm_begin_code(struct assembler *as) {
  bool is_thumb = arm_state(as)->is_thumb;
  struct arm_flow *flow = arm_flow(as);
  flow->has_code = true;
  flow->ends_in_thumb = is_thumb;
  section_raise_alignment(current_section(as), is_thumb ? 2 : 4);
  set_mapping_run(as, MAPPING_CODE, mapping_name(is_thumb));
}

static void align_with_zeros(struct assembler *as, int power) {
  emit_alignment(as, (struct alignment){.power = (unsigned)power, .pattern_size = 1});
}

/* The pool gets a mapping symbol of its own, after any that its padding has. */
static void directive_pool(struct assembler *as, int unused) {
  if (!has_pooled_literals(as))
    return;
  align_with_zeros(as, 2);
  add_mapping_symbol(as, MAPPING_DATA, data_mapping_name);
  directive_ltorg(as, unused);
}

static void start(struct assembler *as) {
  struct arm_state *state = ARENA_NEW(&as->arena, struct arm_state);
  as->target_state = state;
  state->is_divided = true;
  arm_apply_options(as);
}

static void finish(struct assembler *as) {
  arm_check_open_blocks(as);
  emit_remaining_literals(as, directive_pool);
  arm_emit_attributes(as);
  arm_state(as)->is_finished = true;
}

void arm_enter_mode(struct assembler *as, bool is_thumb) {
  struct arm_state *state = arm_state(as);
  if (is_thumb == state->is_thumb)
    return;
  /* Pad for Arm code now, but leave the section's own alignment to the first Arm instruction. */
  uint64_t alignment = max_u64(current_section(as)->alignment, 2);
  if (!is_thumb)
    align_with_zeros(as, 2);
  current_section(as)->alignment = alignment;
  state->is_thumb = is_thumb;
}

static void directive_mode(struct assembler *as, int is_thumb) {
  const struct arm_state *state = arm_state(as);
  if (is_thumb != state->is_thumb &&
      !feature_set_has(&state->features, is_thumb ? ARM_FEATURE_THUMB : ARM_FEATURE_A32))
    error_in_statement(as, "selected processor does not support %s opcodes",
                       is_thumb ? "THUMB" : "ARM");
  arm_enter_mode(as, is_thumb);
}

static void directive_force_thumb(struct assembler *as, int unused) {
  (void)unused;
  arm_enter_mode(as, true);
}

static void directive_code(struct assembler *as, int unused) {
  (void)unused;
  int64_t bits;
  if (!parse_constant(as, &bits))
    return;
  if (bits == 16 || bits == 32)
    directive_mode(as, bits == 16);
  else
    error_in_statement(as, "invalid operand to .code directive (expecting 16 or 32)");
}

static void directive_syntax(struct assembler *as, int unused) {
  (void)unused;
  if (take_keyword(as, "unified"))
    arm_state(as)->is_divided = false;
  else if (take_keyword(as, "divided"))
    arm_state(as)->is_divided = true;
  else
    error_here(as, "expected `unified' or `divided'");
}

static void directive_thumb_func(struct assembler *as, int unused) {
  (void)unused;
  directive_mode(as, true);
  arm_state(as)->names_thumb_function = true;
}

static void make_thumb_function(struct symbol *symbol) {
  symbol->flags |= SYMBOL_SECOND_MODE;
  if (symbol->type != STT_GNU_IFUNC)
    symbol->type = STT_FUNC;
}

/* .thumb_set NAME, VALUE */
static void directive_thumb_set(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  struct expression value;
  if (!expect_name(as, &name) || !expect(as, ',') || !parse_expression(as, &value))
    return;
  struct symbol *symbol = symbol_to_define(as, name);
  if (!symbol)
    return;
  symbol_assign(as, symbol, &value);
  symbol->flags |= SYMBOL_REDEFINABLE;
  make_thumb_function(symbol);
}

static void after_label(struct assembler *as, struct symbol *label) {
  struct arm_state *state = arm_state(as);
  arm_end_implicit_block(as);
  if (state->is_thumb)
    label->flags |= SYMBOL_SECOND_MODE;
  if (UNLIKELY(state->names_thumb_function) && (current_section(as)->flags & SHF_EXECINSTR) &&
      !(label->flags & SYMBOL_NUMBERED) && !string_starts_with(label->name, ".L")) {
    make_thumb_function(label);
    state->names_thumb_function = false;
  }
}

static void directive_float16(struct assembler *as, int unused) {
  (void)unused;
  bool is_alternative = arm_state(as)->half_format == ARM_HALF_ALTERNATIVE;
  directive_floats(as, is_alternative ? FLOAT_FINITE_HALF : FLOAT_HALF);
}

static void directive_float16_format(struct assembler *as, int unused) {
  (void)unused;
  struct arm_state *state = arm_state(as);
  int format = take_keyword(as, "ieee") ? ARM_HALF_IEEE : ARM_HALF_ALTERNATIVE;
  if (format == ARM_HALF_ALTERNATIVE && !take_keyword(as, "alternative"))
    error_here(as, "expected `ieee' or `alternative'");
  else if (!state->half_format)
    state->half_format = format;
  else if (state->half_format != format)
    warn_in_statement(as, "float16 format cannot be set more than once, ignoring");
}

/* Marks the next instruction as a step of a TLS descriptor's call, for the linker to relax. */
static void directive_tlsdescseq(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (expect_name(as, &name))
    arm_add_marker(as, arm_state(as)->is_thumb ? R_ARM_THM_TLS_DESCSEQ16 : R_ARM_TLS_DESCSEQ,
                   symbol_named(as, name));
}

static const struct directive directives[] = {
    {".arch", arm_directive_processor, ARM_ARCHITECTURE},
    {".cpu", arm_directive_processor, ARM_CPU},
    {".arch_extension", arm_directive_processor, ARM_EXTENSION},
    {".fpu", arm_directive_processor, ARM_FPU},
    {".object_arch", arm_directive_object_arch, 0},
    {".eabi_attribute", arm_directive_attribute, 0},

    {".arm", directive_mode, false},
    {".thumb", directive_mode, true},
    {".code", directive_code, 0},
    {".force_thumb", directive_force_thumb, 0},
    {".syntax", directive_syntax, 0},
    {".thumb_func", directive_thumb_func, 0},
    {".thumb_set", directive_thumb_set, 0},
    {".unreq", arm_directive_unreq, 0},

    {".inst", arm_directive_inst, 0},
    {".inst.n", arm_directive_inst, 2},
    {".inst.w", arm_directive_inst, 4},
    {".ltorg", directive_pool, 0},
    {".pool", directive_pool, 0},
    {".even", align_with_zeros, 1},
    {".float16", directive_float16, 0},
    {".float16_format", directive_float16_format, 0},
    {".bfloat16", directive_floats, FLOAT_BRAIN},
    {".tlsdescseq", directive_tlsdescseq, 0},

    {".fnstart", arm_directive_fnstart, 0},
    {".fnend", arm_directive_unwind, ARM_UNWIND_FNEND},
    {".cantunwind", arm_directive_unwind, ARM_UNWIND_CANTUNWIND},
    {".personality", arm_directive_unwind, ARM_UNWIND_PERSONALITY},
    {".personalityindex", arm_directive_unwind, ARM_UNWIND_PERSONALITYINDEX},
    {".handlerdata", arm_directive_unwind, ARM_UNWIND_HANDLERDATA},
    {".save", arm_directive_unwind, ARM_UNWIND_SAVE},
    {".vsave", arm_directive_unwind, ARM_UNWIND_VSAVE},
    {".pad", arm_directive_unwind, ARM_UNWIND_PAD},
    {".movsp", arm_directive_unwind, ARM_UNWIND_MOVSP},
    {".setfp", arm_directive_unwind, ARM_UNWIND_SETFP},
    {".pacspval", arm_directive_unwind, ARM_UNWIND_PACSPVAL},
    {".unwind_raw", arm_directive_unwind, ARM_UNWIND_RAW},
    {0},
};

static const struct known_section known_sections[] = {
    {".ARM.exidx*", SHT_ARM_EXIDX, SHF_ALLOC | SHF_LINK_ORDER},
    {".ARM.attributes", SHT_ARM_ATTRIBUTES, 0},
    {0},
};

static const struct named_value section_flags[] = {{SHF_ARM_PURECODE, "y"}, {0}};
static const struct named_value section_types[] = {{SHT_ARM_EXIDX, "exidx"}, {0}};

/* A fragment's `variant`, for padding. */
enum { PADS_THUMB = 1 << 0, PADS_WITH_HINTS = 1 << 1 };

/* The padding that ends a section is in the mode of the last instruction there. */
static bool pads_thumb(struct assembler *as) {
  const struct arm_state *state = arm_state(as);
  const struct arm_flow *flow = arm_flow(as);
  return state->is_finished && flow->has_code ? flow->ends_in_thumb : state->is_thumb;
}

/* A section that holds only plain data needs no symbol to say so. */
static void before_content(struct assembler *as, enum content content) {
  const struct section *section = current_section(as);
  if (content == CONTENT_DATA && section->mapping != MAPPING_CODE &&
      !(section->flags & SHF_EXECINSTR))
    return;
  if (as->has_addresses && !(section->flags & SHF_ALLOC)) /* One of the assembler's own tables. */
    return;
  arm_end_implicit_block(as);
  if (content == CONTENT_CODE_PADDING)
    set_mapping_run(as, MAPPING_CODE, mapping_name(pads_thumb(as)));
  else
    set_mapping_run(as, MAPPING_DATA, data_mapping_name);
}

static uint8_t code_variant(struct assembler *as) {
  const struct arm_state *state = arm_state(as);
  bool is_thumb = pads_thumb(as);
  bool has_hints =
      state->processor.architecture &&
      feature_set_has(&state->features, is_thumb ? ARM_FEATURE_THUMB2 : ARM_FEATURE_V6K);
  return (is_thumb ? PADS_THUMB : 0) | (has_hints ? PADS_WITH_HINTS : 0);
}

static unsigned smallest_nop(const struct fragment *fragment) {
  return fragment->variant & PADS_THUMB ? 2 : 4;
}

/* Zeros up to where an instruction can be, then a narrow nop if one is needed, then wide ones. */
static void write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                       uint64_t size) {
  static const struct {
    uint16_t narrow;
    uint32_t wide;
  } nops[] = {
      {0, 0xe1a00000},                     /* mov r0, r0 */
      [PADS_THUMB] = {0x46c0, 0x46c046c0}, /* mov r8, r8 */
      [PADS_WITH_HINTS] = {0, 0xe320f000},
      [PADS_THUMB | PADS_WITH_HINTS] = {0xbf00, 0xf3af8000},
  };
  bool big_endian = as->machine->encoding.big_endian;
  uint32_t wide =
      arm_in_stored_order(as, nops[fragment->variant].wide, 4, fragment->variant & PADS_THUMB);
  memset(at, 0, size % 4);
  if (size & 2)
    store_uint(at + size % 2, nops[fragment->variant].narrow, 2, big_endian);
  for (uint64_t done = size % 4; done < size; done += 4)
    store_uint(at + done, wide, 4, big_endian);
}

static struct call_frame_facts call_frame_facts(struct assembler *as) {
  (void)as;
  return (struct call_frame_facts){.cie_version = 1,
                                   .code_alignment = 2,
                                   .data_alignment = -4,
                                   .return_column = ARM_LR,
                                   .stack_pointer = ARM_SP};
}

const struct assembler_target arm_assembler_target = {
    .machines = {EM_ARM},
    .options = arm_options,
    .start = start,
    .finish = finish,

    .comment_characters = "@",
    .line_comment_characters = "#",
    .has_double_slash_comments = true,
    .word_characters = "[]{}",
    .aligns_by_power = true,
    .default_alignment_power = 2,
    .word_size = 4,
    .directives = directives,
    .known_sections = known_sections,
    .section_flags = section_flags,
    .section_types = section_types,
    .writes_all_section_symbols = true,

    .assemble = arm_assemble,
    .find_modifier = arm_find_modifier,
    .has_bracketed_modifiers = true,
    .emit_modified = arm_emit_modified,
    .before_content = before_content,
    .after_label = after_label,

    .code_variant = code_variant,
    .write_nops = write_nops,
    .smallest_nop = smallest_nop,
    .code_section_boundary = 4,

    .start_branch = arm_start_branch,
    .measure_branch = arm_measure_branch,
    .write_branch = arm_write_branch,

    .choose_relocation = arm_choose_relocation,
    .keeps_relocation = arm_keeps_relocation,
    .needs_symbol = arm_needs_symbol,
    .patch = arm_patch,

    .call_frame_facts = call_frame_facts,
    .parse_frame_register = arm_parse_frame_register,
    .minimum_instruction_size = 2,
};
