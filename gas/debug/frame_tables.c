/* Writing .eh_frame and .debug_frame. Functions that start with the same rules share a CIE. */
#include "bfdlite/dwarf/constants.h"
#include "gas/debug/call_frames.h"
#include "gas/emit.h"
#include "gas/fixup.h"
#include "gas/messages.h"
#include "gas/options.h"

enum {
  ADDRESS_ENCODING = DW_EH_PE_pcrel | DW_EH_PE_sdata4,
  EH_ENTRY_ALIGNMENT = 4,
  PREFIXES_TRIED = 64
};

struct frame_table {
  const char *name;
  uint64_t flags;
  struct section *section; /* Null if the format chooses one for each function. */
  bool is_for_exceptions;
  struct name_map cies; /* From all that a CIE holds, to a label at its start. */
};

static void emit_pointer(struct assembler *as, struct value value, unsigned encoding,
                         unsigned size) {
  if ((encoding & DW_EH_PE_BASE_MASK) == DW_EH_PE_pcrel)
    emit_field(as, value, size)->flags = FIXUP_PC_RELATIVE;
  else if (value.plus || value.minus)
    emit_field(as, value, size);
  else
    emit_uint(as, (uint64_t)value.addend, size);
}

static unsigned pointer_size(const struct assembler *as, const struct encoded_pointer *pointer) {
  return pointer->encoding == DW_EH_PE_omit ? 0 : encoded_pointer_size(as, pointer->encoding);
}

static void emit_advance(struct assembler *as, struct symbol *from, struct symbol *to) {
  uint64_t units =
      (label_address(to) - label_address(from)) / as->call_frames->facts.code_alignment;
  if (units == 0)
    return;
  unsigned size = units <= DW_CFA_OPERAND_MASK ? 0
                  : units <= UINT8_MAX         ? 1
                  : units <= UINT16_MAX        ? 2
                                               : 4;
  static const uint8_t opcodes[] = {DW_CFA_advance_loc, DW_CFA_advance_loc1, DW_CFA_advance_loc2, 0,
                                    DW_CFA_advance_loc4};
  emit_byte(as, opcodes[size] | (size ? 0 : units));
  if (may_change_at_link(from, to))
    emit_relaxable_distance(as, from, to, size);
  else
    emit_uint(as, units, size);
}

bool append_constant_field(struct assembler *as, const struct frame_step *step,
                           struct buffer *out) {
  struct value value = step->value;
  if ((step->encoding & DW_EH_PE_BASE_MASK) || is_relaxable_distance(as, value) ||
      !evaluate_value(as, &value) || value.plus || value.minus)
    return false;
  if (step->size)
    buffer_append_uint(out, (uint64_t)value.addend, step->size, as->machine->encoding.big_endian);
  else if (step->encoding == DW_EH_PE_uleb128)
    buffer_append_uleb(out, (uint64_t)value.addend);
  else
    buffer_append_sleb(out, value.addend);
  return true;
}

/* Emits the frame's steps from STEP on. */
static void emit_steps(struct assembler *as, const struct frame_table *table,
                       const struct call_frame *frame, const struct frame_step *step) {
  struct symbol *place = frame->start;
  for (; step; step = step->next) {
    if (step->kind == STEP_ADVANCE) {
      emit_advance(as, place, step->symbol);
      place = step->symbol;
    } else if (step->kind == STEP_FIELD && step->size) {
      emit_pointer(as, step->value, step->encoding, step->size);
    } else if (step->kind == STEP_FIELD) {
      if (!append_constant_field(as, step, &as->subsection->bytes))
        error_at(as, frame->location, "a LEB128 in this function's .cfi_escape is not a constant");
    } else if (step->kind != STEP_LABEL) {
      emit_bytes(as, step->bytes, step->size);
    } else if (table->is_for_exceptions || step->symbol->kind == SYMBOL_UNDEFINED) {
      symbol_place_here(as, step->symbol);
    }
  }
}

static void emit_augmentation_string(struct assembler *as, const struct frame_table *table,
                                     const struct call_frame *frame) {
  if (table->is_for_exceptions) {
    emit_byte(as, 'z');
    if (pointer_size(as, &frame->personality))
      emit_byte(as, 'P');
    if (pointer_size(as, &frame->lsda))
      emit_byte(as, 'L');
    emit_byte(as, 'R');
  }
  emit_string(as, string_of(frame->augmentation));
}

static void emit_augmentation_data(struct assembler *as, const struct call_frame *frame) {
  unsigned personality_size = pointer_size(as, &frame->personality);
  bool has_lsda = pointer_size(as, &frame->lsda);
  emit_uleb(as, 1 + has_lsda + (personality_size ? 1 + personality_size : 0));
  if (personality_size) {
    emit_byte(as, frame->personality.encoding);
    emit_pointer(as, frame->personality.value, frame->personality.encoding, personality_size);
  }
  if (has_lsda)
    emit_byte(as, frame->lsda.encoding);
  emit_byte(as, ADDRESS_ENCODING);
}

static void emit_cie(struct assembler *as, const struct frame_table *table,
                     const struct call_frame *frame) {
  const struct call_frame_facts *facts = &as->call_frames->facts;
  int version = options.cie_version ? options.cie_version : facts->cie_version;
  size_t start = begin_length(as);
  emit_uint(as, table->is_for_exceptions ? 0 : UINT32_MAX, 4);
  emit_byte(as, (uint8_t)version);
  emit_augmentation_string(as, table, frame);
  if (version >= 4) {
    emit_byte(as, (uint8_t)address_size(as));
    emit_byte(as, 0);
  }
  emit_uleb(as, facts->code_alignment);
  emit_sleb(as, facts->data_alignment);
  if (version > 1)
    emit_uleb(as, frame->return_column);
  else if (frame->return_column <= UINT8_MAX)
    emit_byte(as, (uint8_t)frame->return_column);
  else
    error_at(as, frame->location, "the return column overflows in CIE version 1");
  if (table->is_for_exceptions)
    emit_augmentation_data(as, frame);
  for (const struct frame_step *step = frame->first_step; step && step->kind == STEP_RULE;
       step = step->next)
    emit_bytes(as, step->bytes, step->size);
  emit_zeros_to_align(as, table->is_for_exceptions ? EH_ENTRY_ALIGNMENT : address_size(as));
  end_length(as, start);
}

/* Returns the label of the frame's CIE, which is written if it is new. REST gets the steps that
   the CIE does not hold. */
static struct symbol *choose_cie(struct assembler *as, struct frame_table *table,
                                 const struct call_frame *frame, const struct frame_step **rest) {
  struct writer *key = &as->scratch;
  writer_clear(key);
  write_bytes(key, &as->subsection, sizeof(struct subsection *)); /* A CIE serves one section. */
  if (table->is_for_exceptions) {
    write_char(key, (char)frame->personality.encoding);
    write_char(key, (char)frame->lsda.encoding);
    write_bytes(key, &frame->personality.value, sizeof frame->personality.value);
  }
  write_bytes(key, &frame->return_column, sizeof frame->return_column);
  write_bytes(key, frame->augmentation, sizeof frame->augmentation);

  /* Any CIE will do whose rules are the first of the frame's. The latest is taken. */
  struct symbol *found = NULL;
  const struct frame_step *step = frame->first_step;
  for (unsigned count = 0;; count++, step = step->next) {
    bool is_whole = !step || step->kind != STEP_RULE;
    const struct name_entry *entry =
        is_whole || count < PREFIXES_TRIED ? name_map_find(&table->cies, writer_text(key)) : NULL;
    if (entry && (!found || label_address(entry->pointer) > label_address(found))) {
      found = entry->pointer;
      *rest = step;
    }
    if (is_whole)
      break;
    write_bytes(key, step->bytes, step->size);
  }
  if (!found) {
    struct string lasting = writer_text(key);
    lasting.data = arena_copy_string(&as->arena, lasting);
    found = name_map_insert(&table->cies, lasting)->pointer = symbol_here(as);
    *rest = step;
    emit_cie(as, table, frame);
  }
  return found;
}

/* The section that the frame's entry goes in. */
static struct section *section_for(struct assembler *as, const struct frame_table *table,
                                   const struct call_frame *frame) {
  if (table->section)
    return table->section;
  return as->format->frame_section(as, table->name, table->flags, frame->start->fragment->section);
}

static void emit_fde(struct assembler *as, struct frame_table *table,
                     const struct call_frame *frame) {
  struct section *section = section_for(as, table, frame);
  section_raise_alignment(section, address_size(as));
  section_append_to(as, section);
  const struct frame_step *steps = NULL;
  struct symbol *cie = choose_cie(as, table, frame, &steps);
  size_t start = begin_length(as);
  const struct value address = {.plus = frame->start};
  if (table->is_for_exceptions) {
    const struct encoded_pointer *data = &frame->lsda;
    emit_uint(as, current_address(as) - label_address(cie), 4);
    emit_pointer(as, address, ADDRESS_ENCODING, 4);
    emit_distance(as, frame->start, frame->end, 4);
    emit_uleb(as, pointer_size(as, data));
    if (pointer_size(as, data))
      emit_pointer(as, data->value, data->encoding, pointer_size(as, data));
  } else {
    emit_section_offset(as, current_section(as), label_address(cie), 4);
    emit_field(as, address, address_size(as));
    emit_distance(as, frame->start, frame->end, address_size(as));
  }
  emit_steps(as, table, frame, steps);
  bool is_last = !frame->next || section_for(as, table, frame->next) != section;
  emit_zeros_to_align(as,
                      table->is_for_exceptions && !is_last ? EH_ENTRY_ALIGNMENT : address_size(as));
  end_length(as, start);
}

static void write_table(struct assembler *as, const char *name, uint64_t flags,
                        enum frame_table_kind kind) {
  struct frame_table table = {name, flags, .is_for_exceptions = kind == TABLE_EH_FRAME};
  if (!as->format->frame_section)
    table.section = section_named(as, name, SHT_PROGBITS, flags);
  for (const struct call_frame *frame = as->call_frames->first; frame; frame = frame->next)
    if (frame->tables & kind)
      emit_fde(as, &table, frame);
  name_map_release(&table.cies);
}

void write_call_frames(struct assembler *as) {
  const struct call_frames *frames = as->call_frames;
  if (!frames || !frames->first)
    return;
  for (struct call_frame *frame = frames->first; frame; frame = frame->next) {
    if (!frame->end) {
      error_at(as, frame->location, "open CFI at the end of file; missing .cfi_endproc directive");
      frame->end = frame->last_place;
    }
  }
  uint8_t tables = frames->last->tables;
  if (tables & TABLE_EH_FRAME)
    write_table(as, ".eh_frame", SHF_ALLOC, TABLE_EH_FRAME);
  if (tables & TABLE_SFRAME)
    write_sframe(as);
  if (tables & TABLE_DEBUG_FRAME)
    write_table(as, ".debug_frame", 0, TABLE_DEBUG_FRAME);
}
