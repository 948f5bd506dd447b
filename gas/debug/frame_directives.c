/* The .cfi_ directives. Each is encoded at once, except for the distances between them. */
#include "bfdlite/dwarf/constants.h"
#include "gas/debug/call_frames.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"

static struct call_frames *all_frames(struct assembler *as) {
  if (!as->call_frames) {
    as->call_frames = ARENA_NEW(&as->arena, struct call_frames);
    as->call_frames->facts = as->target->call_frame_facts(as);
    as->call_frames->tables = TABLE_EH_FRAME;
  }
  return as->call_frames;
}

/* Null after an error. */
static struct call_frame *open_frame(struct assembler *as) {
  if (!as->subsection->open_frame)
    error_in_statement(as, "CFI instruction used without previous .cfi_startproc");
  return as->subsection->open_frame;
}

static struct frame_step *add_step(struct assembler *as, enum frame_step_kind kind) {
  struct call_frame *frame = as->subsection->open_frame;
  struct frame_step *step = POOL_NEW(&as->call_frames->step_pool, &as->arena, struct frame_step);
  step->kind = (uint8_t)kind;
  *(frame->last_step ? &frame->last_step->next : &frame->first_step) = step;
  return frame->last_step = step;
}

/* The open frame, which has been told that the next step holds from here on. */
static struct call_frame *advanced_frame(struct assembler *as) {
  struct call_frame *frame = open_frame(as);
  if (frame && !is_label_here(as, frame->last_place))
    add_step(as, STEP_ADVANCE)->symbol = frame->last_place = symbol_here(as);
  return frame;
}

static struct frame_step *add_rule(struct assembler *as, unsigned opcode) {
  struct frame_step *step = add_step(as, STEP_RULE);
  step->bytes[step->size++] = (uint8_t)opcode;
  return step;
}

static struct frame_step *with_uleb(struct frame_step *step, int64_t value) {
  step->size += store_uleb(step->bytes + step->size, (uint64_t)value);
  return step;
}

static struct frame_step *with_sleb(struct frame_step *step, int64_t value) {
  step->size += store_sleb(step->bytes + step->size, value);
  return step;
}

static int64_t factored(struct assembler *as, int64_t offset) {
  int64_t remainder;
  int64_t alignment = as->call_frames->facts.data_alignment;
  compute(EXPRESSION_REMAINDER, offset, alignment, &remainder);
  if (remainder)
    error_in_statement(as, "register save offset not a multiple of %lld", llabs(alignment));
  compute(EXPRESSION_DIVIDE, offset, alignment, &offset);
  return offset;
}

static void add_saved_register(struct assembler *as, int64_t number, int64_t offset) {
  offset = factored(as, offset);
  if (offset < 0)
    with_sleb(with_uleb(add_rule(as, DW_CFA_offset_extended_sf), number), offset);
  else if (number <= DW_CFA_OPERAND_MASK)
    with_uleb(add_rule(as, DW_CFA_offset + (unsigned)number), offset);
  else
    with_uleb(with_uleb(add_rule(as, DW_CFA_offset_extended), number), offset);
}

static void add_def_cfa(struct assembler *as, int64_t number, int64_t offset) {
  as->subsection->open_frame->cfa_offset = offset;
  if (offset < 0)
    with_sleb(with_uleb(add_rule(as, DW_CFA_def_cfa_sf), number), factored(as, offset));
  else
    with_uleb(with_uleb(add_rule(as, DW_CFA_def_cfa), number), offset);
}

static bool parse_register(struct assembler *as, int64_t *number) {
  if (is_digit(peek(as)) || !as->target->parse_frame_register(as, number))
    parse_constant(as, number);
  if (*number < 0)
    error_in_statement(as, "bad register expression");
  return !as->statement_failed;
}

static void directive_startproc(struct assembler *as, int unused) {
  (void)unused;
  struct call_frames *frames = all_frames(as);
  if (as->subsection->open_frame || current_section(as) == as->sections.absolute) {
    error_in_statement(as, "previous CFI entry not closed (missing .cfi_endproc)");
    return;
  }
  struct call_frame *frame = as->subsection->open_frame =
      POOL_NEW(&frames->frame_pool, &as->arena, struct call_frame);
  frame->start = frame->last_place = symbol_here(as);
  frame->personality.encoding = frame->lsda.encoding = DW_EH_PE_omit;
  frame->return_column = frames->facts.return_column;
  frame->location = statement_location(as);
  if (options.sframe != SFRAME_AS_SOURCE_SAYS)
    frames->tables =
        (frames->tables & ~TABLE_SFRAME) | (options.sframe == SFRAME_ALWAYS ? TABLE_SFRAME : 0);
  frame->tables = frames->tables;
  *(frames->last ? &frames->last->next : &frames->first) = frame;
  frames->last = frame;
  if (take_keyword(as, "simple"))
    return;
  add_def_cfa(as, frames->facts.stack_pointer, frames->facts.entry_offset);
  if (frames->facts.return_address_is_pushed)
    add_saved_register(as, frames->facts.return_column, frames->facts.data_alignment);
}

static void directive_endproc(struct assembler *as, int unused) {
  (void)unused;
  if (as->subsection->open_frame)
    as->subsection->open_frame->end = symbol_here(as);
  else
    error_in_statement(as, ".cfi_endproc without corresponding .cfi_startproc");
  as->subsection->open_frame = NULL;
}

static void directive_sections(struct assembler *as, int unused) {
  (void)unused;
  struct call_frames *frames = all_frames(as);
  if (!frames->first)
    frames->tables = 0;
  do {
    if (take_keyword(as, ".eh_frame"))
      frames->tables |= TABLE_EH_FRAME;
    else if (take_keyword(as, ".debug_frame"))
      frames->tables |= TABLE_DEBUG_FRAME;
    else if (take_keyword(as, ".sframe"))
      frames->tables |= TABLE_SFRAME;
    else if (!at_statement_end(as))
      error_here(as, "expected .eh_frame, .debug_frame or .sframe");
  } while (take(as, ','));
}

enum register_rule { DEF_CFA, SAVED, SAVED_FROM_REGISTER, HAS_OFFSET_VALUE, IN_REGISTER };

/* REGISTER, OFFSET or REGISTER */
static void directive_register_pair(struct assembler *as, int rule) {
  const struct call_frame *frame = advanced_frame(as);
  int64_t number;
  int64_t operand;
  if (!frame || !parse_register(as, &number) || !expect(as, ',') ||
      !(rule == IN_REGISTER ? parse_register(as, &operand) : parse_constant(as, &operand)))
    return;
  if (rule == DEF_CFA)
    add_def_cfa(as, number, operand);
  else if (rule == SAVED || rule == SAVED_FROM_REGISTER)
    add_saved_register(as, number,
                       wrapping_subtract(operand, rule == SAVED ? 0 : frame->cfa_offset));
  else if (rule == IN_REGISTER)
    with_uleb(with_uleb(add_rule(as, DW_CFA_register), number), operand);
  else if ((operand = factored(as, operand)) < 0)
    with_sleb(with_uleb(add_rule(as, DW_CFA_val_offset_sf), number), operand);
  else
    with_uleb(with_uleb(add_rule(as, DW_CFA_val_offset), number), operand);
}

static void directive_registers(struct assembler *as, int opcode) {
  int64_t number;
  while (advanced_frame(as) && parse_register(as, &number)) {
    if (opcode == DW_CFA_restore_extended && number <= DW_CFA_OPERAND_MASK)
      add_rule(as, DW_CFA_restore + (unsigned)number);
    else
      with_uleb(add_rule(as, (unsigned)opcode), number);
    if (!take(as, ','))
      return;
  }
}

static void directive_cfa_offset(struct assembler *as, int is_relative) {
  struct call_frame *frame = advanced_frame(as);
  int64_t offset;
  if (!frame || !parse_constant(as, &offset))
    return;
  frame->cfa_offset = wrapping_add(offset, is_relative ? frame->cfa_offset : 0);
  if (frame->cfa_offset < 0)
    with_sleb(add_rule(as, DW_CFA_def_cfa_offset_sf), factored(as, frame->cfa_offset));
  else
    with_uleb(add_rule(as, DW_CFA_def_cfa_offset), frame->cfa_offset);
}

static void directive_state(struct assembler *as, int opcode) {
  struct call_frame *frame = advanced_frame(as);
  if (!frame)
    return;
  struct frame_step *step = add_rule(as, (unsigned)opcode);
  struct saved_cfa_offset *saved = frame->saved_offsets;
  if (opcode == DW_CFA_remember_state) {
    step->kind = STEP_BYTES;
    frame->saved_offsets = ARENA_NEW(&as->arena, struct saved_cfa_offset);
    *frame->saved_offsets = (struct saved_cfa_offset){saved, frame->cfa_offset};
  } else if (opcode == DW_CFA_restore_state && saved) {
    frame->cfa_offset = saved->offset;
    frame->saved_offsets = saved->next;
  } else if (opcode == DW_CFA_restore_state) {
    error_in_statement(as, "CFI state restore without previous remember");
  }
}

/* Takes the name in a form such as `data2(VALUE)`, and describes FIELD as it says. */
static void take_escape_form(struct assembler *as, struct frame_step *field) {
  static const struct named_value forms[] = {
      {DW_EH_PE_udata2, "data2"}, {DW_EH_PE_udata4, "data4"},    {DW_EH_PE_udata8, "data8"},
      {DW_EH_PE_absptr, "addr"},  {DW_EH_PE_uleb128, "uleb128"}, {DW_EH_PE_sleb128, "sleb128"},
  };
  struct string word = take_word(as);
  for (size_t i = 0; peek(as) == '(' && i < COUNT_OF(forms); i++) {
    if (string_is(word, forms[i].name)) {
      field->encoding = (uint8_t)forms[i].value;
      field->size = (uint8_t)encoded_pointer_size(as, field->encoding);
      return;
    }
  }
  as->pos = word.data;
  field->size = 1;
}

static void directive_escape(struct assembler *as, int unused) {
  (void)unused;
  while (advanced_frame(as)) {
    struct frame_step *step = add_step(as, STEP_FIELD);
    struct expression value;
    take_escape_form(as, step);
    parse_expression(as, &value);
    step->value = value_of(as, &value);
    if (!take(as, ','))
      return;
  }
}

unsigned encoded_pointer_size(const struct assembler *as, unsigned encoding) {
  unsigned format = encoding & DW_EH_PE_FORMAT_MASK & ~DW_EH_PE_signed;
  if (format == DW_EH_PE_absptr)
    return address_size(as);
  return format >= DW_EH_PE_udata2 && format <= DW_EH_PE_udata8 ? 1U << (format - 1) : 0;
}

/* ENCODING[, VALUE] */
static bool parse_pointer(struct assembler *as, struct encoded_pointer *pointer) {
  int64_t encoding;
  struct expression value = constant_expression(0);
  if (!parse_constant(as, &encoding))
    return false;
  if (encoding != DW_EH_PE_omit) {
    if ((uint64_t)encoding > UINT8_MAX || !encoded_pointer_size(as, (unsigned)encoding) ||
        (encoding & DW_EH_PE_BASE_MASK) > DW_EH_PE_pcrel)
      return REJECT(as, "invalid or unsupported encoding");
    if (!expect(as, ',') || !parse_expression(as, &value))
      return false;
  }
  *pointer = (struct encoded_pointer){(uint8_t)encoding, value_of(as, &value)};
  return true;
}

static void directive_pointer(struct assembler *as, int is_personality) {
  struct call_frame *frame = open_frame(as);
  if (frame)
    parse_pointer(as, is_personality ? &frame->personality : &frame->lsda);
}

/* .cfi_val_encoded_addr REGISTER, ENCODING, VALUE */
static void directive_encoded_address(struct assembler *as, int unused) {
  (void)unused;
  int64_t number;
  struct encoded_pointer pointer;
  if (!advanced_frame(as) || !parse_register(as, &number) || !expect(as, ',') ||
      !parse_pointer(as, &pointer) || pointer.encoding == DW_EH_PE_omit)
    return;
  unsigned size = encoded_pointer_size(as, pointer.encoding);
  bool is_plain = pointer.encoding == DW_EH_PE_absptr;
  struct frame_step *step = with_uleb(add_rule(as, DW_CFA_val_expression), number);
  with_uleb(step, size + (is_plain ? 1 : 2))->kind = STEP_BYTES;
  step->bytes[step->size++] = is_plain ? DW_OP_addr : DW_OP_GNU_encoded_addr;
  if (!is_plain)
    step->bytes[step->size++] = pointer.encoding;
  step = add_step(as, STEP_FIELD);
  step->value = pointer.value;
  step->encoding = pointer.encoding;
  step->size = (uint8_t)size;
}

static void directive_label(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  struct symbol *label;
  if (advanced_frame(as) && expect_name(as, &name) && (label = symbol_to_define(as, name)))
    add_step(as, STEP_LABEL)->symbol = label;
}

static void directive_return_column(struct assembler *as, int unused) {
  (void)unused;
  int64_t number;
  if (open_frame(as) && parse_register(as, &number))
    as->subsection->open_frame->return_column = (uint64_t)number;
}

void directive_augmentation(struct assembler *as, int letter) {
  struct call_frame *frame = open_frame(as);
  if (frame && !strchr(frame->augmentation, letter) &&
      strlen(frame->augmentation) + 1 < AUGMENTATION_ROOM)
    frame->augmentation[strlen(frame->augmentation)] = (char)letter;
}

const struct directive call_frame_directives[] = {
    {".cfi_sections", directive_sections, 0},
    {".cfi_startproc", directive_startproc, 0},
    {".cfi_endproc", directive_endproc, 0},
    {".cfi_personality", directive_pointer, true},
    {".cfi_lsda", directive_pointer, false},
    {".cfi_return_column", directive_return_column, 0},
    {".cfi_signal_frame", directive_augmentation, 'S'},
    {".cfi_def_cfa", directive_register_pair, DEF_CFA},
    {".cfi_def_cfa_register", directive_registers, DW_CFA_def_cfa_register},
    {".cfi_def_cfa_offset", directive_cfa_offset, false},
    {".cfi_adjust_cfa_offset", directive_cfa_offset, true},
    {".cfi_offset", directive_register_pair, SAVED},
    {".cfi_rel_offset", directive_register_pair, SAVED_FROM_REGISTER},
    {".cfi_val_offset", directive_register_pair, HAS_OFFSET_VALUE},
    {".cfi_register", directive_register_pair, IN_REGISTER},
    {".cfi_restore", directive_registers, DW_CFA_restore_extended},
    {".cfi_undefined", directive_registers, DW_CFA_undefined},
    {".cfi_same_value", directive_registers, DW_CFA_same_value},
    {".cfi_remember_state", directive_state, DW_CFA_remember_state},
    {".cfi_restore_state", directive_state, DW_CFA_restore_state},
    {".cfi_window_save", directive_state, DW_CFA_GNU_window_save},
    {".cfi_negate_ra_state", directive_state, DW_CFA_AARCH64_negate_ra_state},
    {".cfi_negate_ra_state_with_pc", directive_state, DW_CFA_AARCH64_negate_ra_state_with_pc},
    {".cfi_escape", directive_escape, 0},
    {".cfi_val_encoded_addr", directive_encoded_address, 0},
    {".cfi_label", directive_label, 0},
    {0},
};
