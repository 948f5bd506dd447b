/* Writing .sframe. Each function's call frame instructions are run, and what they say of the CFA,
   the frame pointer and the return address becomes its rows. */
#include "bfdlite/sframe/sframe.h"

#include "bfdlite/dwarf/constants.h"
#include "bfdlite/dwarf/frames.h"
#include "gas/debug/call_frames.h"
#include "gas/emit.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "support/bits.h"

enum { LARGEST_REGISTER = UINT16_MAX };

struct translation {
  const struct sframe_header *header;
  const struct call_frame_facts *facts;
  struct VECTOR(struct sframe_row) rows, remembered;
  struct sframe_row row, initial;
  bool row_is_due;     /* An instruction at this place was about a value that rows hold. */
  const char *problem; /* What SFrame cannot say. */
  struct buffer code;
};

static struct sframe_rule make_rule(struct translation *state, bool from_register,
                                    bool is_in_memory, uint64_t base, int64_t offset) {
  if (!fits_signed(offset, 32) || base > LARGEST_REGISTER)
    state->problem = "an offset or a register is out of range";
  return (struct sframe_rule){from_register, is_in_memory, (uint32_t)base, (int32_t)offset};
}

/* SFrame can say a register plus an offset, and what is in memory there. */
static struct sframe_rule rule_for_expression(struct translation *state, struct span expression,
                                              bool gives_address) {
  struct cursor code = cursor_over(expression, false);
  uint8_t operation = cursor_u8(&code);
  int64_t offset = cursor_sleb(&code);
  bool is_in_memory = gives_address;
  if (!gives_address && !cursor_at_end(&code) && *code.pos == DW_OP_deref)
    is_in_memory = cursor_take(&code, 1);
  if (code.failed || !cursor_at_end(&code) || operation < DW_OP_breg0 || operation > DW_OP_breg31)
    state->problem = "a DWARF expression is too complex";
  return make_rule(state, true, is_in_memory, (uint8_t)(operation - DW_OP_breg0), offset);
}

static struct sframe_rule rule_for_register(struct translation *state,
                                            const struct dwarf_frame_instruction *instruction,
                                            struct sframe_rule initial) {
  switch (instruction->opcode) {
  case DW_CFA_restore:
  case DW_CFA_restore_extended:
    return initial;
  case DW_CFA_same_value:
    return (struct sframe_rule){0};
  case DW_CFA_register:
    return make_rule(state, true, false, (uint64_t)instruction->operand, 0);
  case DW_CFA_expression:
  case DW_CFA_val_expression:
    return rule_for_expression(state, instruction->expression,
                               instruction->opcode == DW_CFA_expression);
  case DW_CFA_undefined:
  case DW_CFA_val_offset:
  case DW_CFA_val_offset_sf:
    state->problem = "the frame pointer or the return address is neither saved nor in a register";
    return initial;
  default:
    return make_rule(state, false, true, 0, instruction->operand);
  }
}

static void change_return_address(struct translation *state,
                                  const struct dwarf_frame_instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  bool restores = opcode == DW_CFA_restore || opcode == DW_CFA_restore_extended;
  state->row.is_outermost = restores ? state->initial.is_outermost : opcode == DW_CFA_undefined;
  if (opcode == DW_CFA_undefined)
    return;
  struct sframe_rule rule = rule_for_register(state, instruction, state->initial.return_address);
  bool is_fixed =
      !rule.from_register && rule.offset && rule.offset == state->header->fixed_return_offset;
  state->row.return_address = is_fixed ? (struct sframe_rule){0} : rule;
}

/* A stack tracer takes the CFA for the caller's stack pointer. A copy of it in memory is no harm.
 */
static void check_stack_pointer(struct translation *state,
                                const struct dwarf_frame_instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  bool is_offset_value = opcode == DW_CFA_val_offset || opcode == DW_CFA_val_offset_sf;
  if (opcode == DW_CFA_undefined || opcode == DW_CFA_register || opcode == DW_CFA_expression ||
      opcode == DW_CFA_val_expression || (is_offset_value && instruction->operand))
    state->problem = "the caller's stack pointer is not the CFA";
}

static void change_register(struct translation *state,
                            const struct dwarf_frame_instruction *instruction) {
  if (instruction->column == state->facts->return_column)
    change_return_address(state, instruction);
  else if (instruction->column == state->header->abi->frame_pointer)
    state->row.frame_pointer = rule_for_register(state, instruction, state->initial.frame_pointer);
  else if (instruction->column == state->header->abi->stack_pointer)
    check_stack_pointer(state, instruction);
  else
    return;
  state->row_is_due = true;
}

static void change_cfa(struct translation *state,
                       const struct dwarf_frame_instruction *instruction) {
  struct sframe_rule *cfa = &state->row.cfa;
  uint8_t opcode = instruction->opcode;
  if (opcode == DW_CFA_def_cfa_expression)
    *cfa = rule_for_expression(state, instruction->expression, false);
  else if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf)
    *cfa = make_rule(state, true, false, instruction->column, instruction->operand);
  else if (cfa->is_in_memory)
    state->problem = "half of a CFA expression is replaced";
  else if (opcode == DW_CFA_def_cfa_register)
    *cfa = make_rule(state, true, false, instruction->column, cfa->offset);
  else
    *cfa = make_rule(state, cfa->from_register, false, cfa->base_register, instruction->operand);
  state->row_is_due = true;
}

static void restore_state(struct translation *state) {
  uint32_t start = state->row.start;
  if (state->remembered.count)
    state->row = state->remembered.items[--state->remembered.count];
  state->row.start = start;
  state->row_is_due = true;
}

static void run_instruction(struct translation *state,
                            const struct dwarf_frame_instruction *instruction) {
  switch (instruction->opcode) {
  case DW_CFA_nop:
  case DW_CFA_GNU_args_size:
    break;
  case DW_CFA_remember_state:
    VECTOR_PUSH(&state->remembered, state->row);
    break;
  case DW_CFA_restore_state:
    restore_state(state);
    break;
  case DW_CFA_AARCH64_negate_ra_state:
    if (!state->header->abi->signs_return_addresses)
      state->problem = "it saves a register window";
    state->row.return_address_is_signed = !state->row.return_address_is_signed;
    state->row_is_due = true;
    break;
  case DW_CFA_def_cfa:
  case DW_CFA_def_cfa_sf:
  case DW_CFA_def_cfa_register:
  case DW_CFA_def_cfa_offset:
  case DW_CFA_def_cfa_offset_sf:
  case DW_CFA_def_cfa_expression:
    change_cfa(state, instruction);
    break;
  case DW_CFA_offset:
  case DW_CFA_offset_extended:
  case DW_CFA_offset_extended_sf:
  case DW_CFA_val_offset:
  case DW_CFA_val_offset_sf:
  case DW_CFA_restore:
  case DW_CFA_restore_extended:
  case DW_CFA_undefined:
  case DW_CFA_same_value:
  case DW_CFA_register:
  case DW_CFA_expression:
  case DW_CFA_val_expression:
    change_register(state, instruction);
    break;
  default:
    state->problem = "it has a call frame instruction that SFrame lacks";
  }
}

/* Runs the instructions for one place, and adds a row if they call for one. GNU as also gives the
   last place a row. */
static void finish_place(struct translation *state, bool is_last) {
  const struct dwarf_frame_section section = {.address_size = sizeof(uint64_t)};
  const struct dwarf_cie cie = {.code_factor = 1, .data_factor = state->facts->data_alignment};
  buffer_reserve(&state->code, 0);
  struct cursor code = cursor_over(buffer_span(&state->code), state->header->abi->big_endian);
  while (!cursor_at_end(&code)) {
    struct dwarf_frame_instruction instruction =
        dwarf_read_frame_instruction(&code, &section, &cie);
    run_instruction(state, &instruction);
  }
  if (code.failed)
    state->problem = "it has a call frame instruction that SFrame lacks";
  if ((state->row_is_due || is_last) && (state->row.cfa.from_register || state->row.is_outermost))
    VECTOR_PUSH(&state->rows, state->row);
  if (state->row.start == 0)
    state->initial = state->row;
  state->code.size = 0;
  state->row_is_due = false;
}

static void translate(struct assembler *as, struct translation *state,
                      const struct call_frame *frame) {
  state->rows.count = state->remembered.count = 0;
  state->row = state->initial = (struct sframe_row){0};
  state->problem = NULL;
  if (frame->return_column != state->facts->return_column)
    state->problem = "it has a return column of its own";
  for (const struct frame_step *step = frame->first_step; step; step = step->next) {
    if (step->kind == STEP_ADVANCE) {
      uint64_t start = label_address(step->symbol) - label_address(frame->start);
      if (start != state->row.start)
        finish_place(state, false);
      state->row.start = (uint32_t)start;
    } else if (step->kind == STEP_FIELD) {
      if (!append_constant_field(as, step, &state->code))
        state->problem = "a call frame instruction depends on the linker";
    } else if (step->kind != STEP_LABEL) {
      buffer_append(&state->code, step->bytes, step->size);
    }
  }
  finish_place(state, true);
  if (state->rows.count > UINT16_MAX)
    state->problem = "it has over 65535 rows";
}

static struct sframe_function encode(struct assembler *as, struct translation *state,
                                     const struct call_frame *frame) {
  uint32_t size = (uint32_t)(label_address(frame->end) - label_address(frame->start));
  struct sframe_function function = {.size = size,
                                     .row_count = (uint32_t)state->rows.count,
                                     .row_start_size = sframe_row_start_size(size),
                                     .is_signal_frame = strchr(frame->augmentation, 'S'),
                                     .uses_b_key = strchr(frame->augmentation, 'B')};
  for (size_t i = 0; i < state->rows.count; i++)
    function.is_flexible |= sframe_needs_flexible(state->header, &state->rows.items[i]);
  for (size_t i = 0; i < state->rows.count; i++)
    sframe_append_row(&state->code, state->header, &function, &state->rows.items[i]);
  function.rows =
      (struct span){arena_copy(&as->arena, state->code.data, state->code.size), state->code.size};
  state->code.size = 0;
  return function;
}

static void emit_table(struct assembler *as, const struct sframe_header *header,
                       const struct sframe_function *functions, const struct symbol_list *starts) {
  struct section *section = section_named(as, ".sframe", SHT_GNU_SFRAME, SHF_ALLOC);
  section->type = SHT_GNU_SFRAME;
  section->flags |= SHF_ALLOC;
  section_raise_alignment(section, SFRAME_ALIGNMENT);
  section_append_to(as, section);
  for (size_t i = 0; i < starts->count; i++)
    add_fixup(as, (unsigned)sframe_written_start_field(header->version, i),
              sframe_start_size(header->version), (struct value){.plus = starts->items[i]})
        ->flags = FIXUP_PC_RELATIVE;
  uint64_t rows_size = 0;
  for (size_t i = 0; i < starts->count; i++)
    rows_size += functions[i].rows.size;
  uint8_t *at =
      buffer_extend(&as->subsection->bytes, sframe_size(header->version, starts->count, rows_size));
  struct error error;
  if (!sframe_write(at, 0, header, functions, starts->count, &error))
    error_at(as, NO_LOCATION, "%s", error.message);
}

void write_sframe(struct assembler *as) {
  const struct sframe_abi *abi = sframe_abi_for(as->machine->machine, as->machine->encoding);
  if (!abi) {
    (options.sframe == SFRAME_ALWAYS ? error_at : warn_at)(as, NO_LOCATION,
                                                           ".sframe not supported for target");
    return;
  }
  const struct sframe_header header = sframe_new_header(abi, SFRAME_VERSION);
  struct translation state = {.header = &header, .facts = &as->call_frames->facts};
  struct VECTOR(struct sframe_function) functions = {0};
  struct symbol_list starts = {0};
  for (const struct call_frame *frame = as->call_frames->first; frame; frame = frame->next) {
    if (!(frame->tables & TABLE_SFRAME))
      continue;
    translate(as, &state, frame);
    if (state.problem) {
      warn_at(as, frame->location, "no SFrame FDE emitted; %s", state.problem);
      continue;
    }
    struct sframe_function function = encode(as, &state, frame);
    function.start = sframe_start_base(&header, functions.count);
    VECTOR_PUSH(&functions, function);
    VECTOR_PUSH(&starts, frame->start);
  }
  emit_table(as, &header, functions.items, &starts);
  VECTOR_RELEASE(&functions);
  VECTOR_RELEASE(&starts);
  VECTOR_RELEASE(&state.rows);
  VECTOR_RELEASE(&state.remembered);
  buffer_release(&state.code);
}
