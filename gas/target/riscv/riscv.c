/* The RISC-V target's table, its directives and its padding. */
#include "gas/target/riscv/riscv.h"

#include "bfdlite/target/riscv.h"
#include "gas/directives/directives.h"
#include "gas/lexer.h"
#include "gas/mapping.h"
#include "gas/number.h"
#include "gas/target/riscv/branches.h"
#include "gas/target/riscv/relocations.h"
#include "opcodes/riscv/encoder.h"

enum { STO_VARIANT_CALL = 0x80, FIRST_FLOAT_COLUMN = 32, FIRST_VECTOR_COLUMN = 96 };
enum { FIRST_CSR_COLUMN = 4096 };

/* Beyond this, code is padded as data is, since the linker's way takes room for the worst case. */
enum { LARGEST_RELAXABLE_POWER = 24 };

static void start(struct assembler *as) {
  as->target_state = ARENA_NEW(&as->arena, struct riscv_state);
  riscv_apply_options(as);
  section_raise_alignment(as->sections.text, riscv_code_unit(as));
}

static void finish(struct assembler *as) {
  riscv_state(as)->is_finished = true;
  riscv_emit_attributes(as);
}

/* Marks a function that keeps more registers than usual, so that it is never bound lazily. */
static void directive_variant_cc(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (expect_name(as, &name))
    symbol_named(as, name)->other |= STO_VARIANT_CALL;
}

static void directive_dtprel(struct assembler *as, int size) {
  struct expression offset;
  if (!parse_expression(as, &offset))
    return;
  announce_content(as, CONTENT_DATA);
  struct fixup *fixup = emit_field(as, value_of(as, &offset), (unsigned)size);
  fixup->type = size == 4 ? R_RISCV_TLS_DTPREL32 : R_RISCV_TLS_DTPREL64;
  fixup->flags = FIXUP_EXPLICIT;
}

static const struct directive directives[] = {
    {".option", riscv_directive_option, 0},
    {".attribute", riscv_directive_attribute, 0},
    {".insn", riscv_directive_insn, 0},
    {".half", directive_integers, 2},
    {".dword", directive_integers, 8},
    {".dtprelword", directive_dtprel, 4},
    {".dtpreldword", directive_dtprel, 8},
    {".float16", directive_floats, FLOAT_HALF},
    {".bfloat16", directive_floats, FLOAT_BRAIN},
    {".variant_cc", directive_variant_cc, 0},
    {0},
};

static const struct known_section known_sections[] = {
    {".riscv.attributes", SHT_RISCV_ATTRIBUTES, 0},
    {0},
};

void riscv_map_code(struct assembler *as) {
  struct section *section = current_section(as);
  const struct riscv_architecture *architecture = riscv_state(as)->mode.architecture;
  if (!(section->flags & SHF_EXECINSTR))
    return;
  if (section->target_state != architecture->number || section->mapping != MAPPING_CODE)
    add_mapping_symbol(as, MAPPING_CODE, architecture->mapping_name);
  section->target_state = architecture->number;
}

/* Padding in code is marked by align_code, which knows whether there is any. */
static void before_content(struct assembler *as, enum content content) {
  if (content != CONTENT_CODE_PADDING && current_section(as)->flags & SHF_EXECINSTR)
    set_mapping(as, MAPPING_DATA);
}

/* Since the linker will move the code, this leaves the most padding that could be needed, for the
   linker to cut down. */
static bool align_code(struct assembler *as, unsigned power) {
  const struct riscv_state *state = riscv_state(as);
  unsigned unit = riscv_code_unit(as);
  if (current_section(as)->type == SHT_NOBITS)
    return false;
  if (!state->is_finished || current_section(as)->mapping == MAPPING_DATA)
    riscv_map_code(as);
  if (state->is_finished || !state->mode.relaxes || power > LARGEST_RELAXABLE_POWER ||
      (UINT64_C(1) << power) <= unit)
    return false;
  /* The worst case counts from where an instruction can start. */
  emit_tail(as, TAIL_ALIGN, (struct value){0})->power = (uint8_t)lowest_set_bit(unit);
  uint64_t size = (UINT64_C(1) << power) - unit;
  struct fixup *fixup = add_fixup(as, 0, 0, (struct value){.addend = (int64_t)size});
  current_section(as)->may_shrink = true;
  fixup->type = R_RISCV_ALIGN;
  fixup->flags = FIXUP_EXPLICIT;
  riscv_write_nops(buffer_extend(&as->subsection->bytes, size), size);
  emit_tail(as, TAIL_NONE, (struct value){0});
  return true;
}

static uint8_t code_variant(struct assembler *as) {
  (void)as;
  return 0;
}

static void write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                       uint64_t size) {
  (void)as, (void)fragment;
  riscv_write_nops(at, size);
}

static unsigned smallest_nop(const struct fragment *fragment) {
  (void)fragment;
  return sizeof(uint16_t);
}

static struct call_frame_facts call_frame_facts(struct assembler *as) {
  (void)as;
  return (struct call_frame_facts){.cie_version = 3,
                                   .code_alignment = 1,
                                   .data_alignment = -4,
                                   .return_column = RISCV_RA,
                                   .stack_pointer = RISCV_SP};
}

static bool parse_frame_register(struct assembler *as, int64_t *number) {
  static const uint16_t first_columns[] = {[RISCV_TYPE_F] = FIRST_FLOAT_COLUMN,
                                           [RISCV_TYPE_V] = FIRST_VECTOR_COLUMN,
                                           [RISCV_TYPE_CSR] = FIRST_CSR_COLUMN};
  peek(as);
  struct string name = string_between(as->pos, end_of_name(as, as->pos));
  const struct riscv_keyword *word = name.length ? riscv_find_keyword(name) : NULL;
  if (!word || word->type >= COUNT_OF(first_columns))
    return false;
  as->pos += name.length;
  *number = first_columns[word->type] + word->value;
  return true;
}

static const struct difference_relocations differences = {
    .add = {[1] = R_RISCV_ADD8, [2] = R_RISCV_ADD16, [4] = R_RISCV_ADD32, [8] = R_RISCV_ADD64},
    .set = {R_RISCV_SET6, R_RISCV_SET8, R_RISCV_SET16, [4] = R_RISCV_SET32},
    .subtract = {R_RISCV_SUB6, R_RISCV_SUB8,
                 R_RISCV_SUB16, [4] = R_RISCV_SUB32, [8] = R_RISCV_SUB64},
};

const struct assembler_target riscv_assembler_target = {
    .machines = {EM_RISCV},
    .options = riscv_options,
    .start = start,
    .finish = finish,

    .comment_characters = "#",
    .line_comment_characters = "#",
    .word_characters = "",
    .aligns_by_power = true,
    .word_size = 4,
    .directives = directives,
    .known_sections = known_sections,
    .writes_all_section_symbols = true,

    .assemble = riscv_assemble,
    .before_content = before_content,

    .code_variant = code_variant,
    .write_nops = write_nops,
    .align_code = align_code,
    .smallest_nop = smallest_nop,
    .code_section_boundary = UINT64_MAX,

    .start_branch = riscv_start_branch,
    .relax_branch = riscv_relax_branch,
    .uses_last_addresses = true,
    .write_branch = riscv_write_branch,

    .choose_relocation = riscv_choose_relocation,
    .keeps_relocation = riscv_keeps_relocation,
    .needs_symbol = riscv_needs_symbol,
    .patch = riscv_patch,
    .differences = &differences,
    .relocate_leb = riscv_relocate_leb,

    .call_frame_facts = call_frame_facts,
    .parse_frame_register = parse_frame_register,
    .minimum_instruction_size = 1,
};
