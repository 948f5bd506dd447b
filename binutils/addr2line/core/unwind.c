/* Walking up a thread's stack. Each step makes the registers of a function's caller from its own:
   from a signal's saved context, by the unwind tables or, where there are none, by a guess. */
#include "binutils/addr2line/core/process.h"

#include "bfdlite/dwarf/evaluate.h"
#include "bfdlite/dwarf/frame_table.h"
#include "bfdlite/dwarf/links.h"

/* A step from a signal's handler may go down to another stack. Few do, but damage could loop. */
enum { STACK_CHANGE_LIMIT = 64 };

enum { SCANNED_WORDS = 512 };

struct frame {
  const struct process *process;
  uint64_t registers[REGISTER_LIMIT];
  bool is_known[REGISTER_LIMIT];
  bool is_interrupted; /* Its pc is the next instruction to run, and no return address. */
  bool has_rough_sp;   /* Its sp is only known to be no lower than this. */
};

enum step { STEP_FAILED, STEP_TAKEN, STEP_OUTERMOST };

static bool read_register(const void *context, uint64_t number, uint64_t *value) {
  const struct frame *frame = context;
  *value = number < REGISTER_LIMIT ? frame->registers[number] : 0;
  return number < REGISTER_LIMIT && frame->is_known[number];
}

static bool read_memory(const void *context, uint64_t address, unsigned size, uint64_t *value) {
  const struct frame *frame = context;
  struct span bytes = bytes_at(frame->process, address);
  *value = bytes.size >= size ? load_uint(bytes.data, size, false) : 0;
  return bytes.size >= size;
}

static void set_register(struct frame *frame, unsigned number, uint64_t value) {
  frame->registers[number] = value;
  frame->is_known[number] = true;
}

/* Loads all registers from SAVED, where WORDS says they are. */
static bool load_frame(struct frame *frame, const struct process *process, struct span saved,
                       const uint8_t *words) {
  *frame = (struct frame){.process = process, .is_interrupted = true};
  for (unsigned i = 0; i < process->machine->register_count; i++) {
    if (!span_holds(saved, words[i] * WORD_SIZE, WORD_SIZE))
      return false;
    set_register(frame, i, load_le64(saved.data + words[i] * WORD_SIZE));
  }
  return true;
}

static bool is_signal_return(const struct process *process, uint64_t address) {
  struct span code = process->machine->signal_return_code;
  return span_starts_with(bytes_at(process, address), code.data, code.size);
}

static enum step leave_signal(const struct frame *frame, struct frame *caller) {
  const struct machine *machine = frame->process->machine;
  struct span context =
      dumped_bytes_at(frame->process, frame->registers[machine->sp] + machine->context_offset);
  return load_frame(caller, frame->process, context, machine->context_words) ? STEP_TAKEN
                                                                             : STEP_FAILED;
}

static struct dwarf_frame_search open_frame_search(struct dwarf_file *file, size_t rank) {
  if (rank < 2)
    return rank ? dwarf_search_debug_frames(file) : dwarf_search_exception_frames(file);
  struct dwarf_file *debug = dwarf_follow_build_id(file);
  debug = debug ? debug : dwarf_follow_debug_link(file);
  return debug ? dwarf_search_debug_frames(debug) : (struct dwarf_frame_search){0};
}

/* Returns the section of the record, or null. */
static const struct dwarf_frame_section *find_record(struct module *module, uint64_t address,
                                                     struct dwarf_frame_record *record) {
  for (size_t i = 0; module && module->found.file && i < FRAME_SEARCH_COUNT; i++) {
    struct dwarf_frame_search *search = &module->frame_searches[i];
    if (i == module->frame_search_count)
      *search = open_frame_search(module->found.file, module->frame_search_count++);
    if (dwarf_find_frame_record(search, address - module->bias, record))
      return &search->section;
  }
  return NULL;
}

static bool evaluate(const struct frame *frame, const struct dwarf_frame_table *table,
                     struct dwarf_frame_rule rule, const uint64_t *first, uint64_t *value) {
  struct dwarf_process process = {frame, read_register, read_memory, .big_endian = false};
  return dwarf_evaluate(dwarf_rule_expression(table, rule), &process, first, value);
}

static struct dwarf_frame_rule rule_for(const struct dwarf_frame_table *table, uint64_t number) {
  for (size_t i = 0; i < table->column_count; i++)
    if (table->registers[i] == number)
      return table->row.rules[i];
  return (struct dwarf_frame_rule){.kind = DWARF_RULE_NONE};
}

/* Where the stack pointer is rough, the frame pointer still points at its own saved value. */
static bool find_cfa(const struct frame *frame, const struct dwarf_frame_table *table,
                     uint64_t *cfa) {
  const struct dwarf_frame_row *row = &table->row;
  unsigned frame_pointer = frame->process->machine->frame_pointer;
  if (frame->has_rough_sp) {
    struct dwarf_frame_rule rule = rule_for(table, frame_pointer);
    *cfa = frame->registers[frame_pointer] - (uint64_t)rule.operand;
    return rule.kind == DWARF_RULE_AT_OFFSET;
  }
  if (row->cfa_expression.kind != DWARF_RULE_NONE)
    return evaluate(frame, table, row->cfa_expression, NULL, cfa);
  bool is_known = read_register(frame, row->cfa_register, cfa);
  *cfa += (uint64_t)row->cfa_offset;
  return is_known;
}

/* The value that register NUMBER had in the caller. */
static bool recover_register(const struct frame *frame, const struct dwarf_frame_table *table,
                             uint64_t number, uint64_t cfa, uint64_t *value) {
  struct dwarf_frame_rule rule = rule_for(table, number);
  switch (rule.kind) {
  case DWARF_RULE_NONE:
  case DWARF_RULE_SAME_VALUE:
    return read_register(frame, number, value);
  case DWARF_RULE_IN_REGISTER:
    return read_register(frame, (uint64_t)rule.operand, value);
  case DWARF_RULE_IS_OFFSET:
    *value = cfa + (uint64_t)rule.operand;
    return true;
  case DWARF_RULE_AT_OFFSET:
    return read_word(frame->process, cfa + (uint64_t)rule.operand, value);
  case DWARF_RULE_IS_EXPRESSION:
    return evaluate(frame, table, rule, &cfa, value);
  case DWARF_RULE_AT_EXPRESSION:
    return evaluate(frame, table, rule, &cfa, value) && read_word(frame->process, *value, value);
  default:
    return false;
  }
}

static void set_return_address(struct frame *caller, uint64_t address) {
  const struct process *process = caller->process;
  set_register(caller, process->machine->pc, address & ~process->signature_bits);
  caller->is_interrupted = false;
}

/* Only a function that was interrupted can still have its return address in a register. */
static enum step apply_row(const struct frame *frame, const struct dwarf_frame_table *table,
                           struct frame *caller) {
  const struct machine *machine = frame->process->machine;
  uint64_t return_column = table->cie->return_column;
  enum dwarf_rule_kind return_rule = rule_for(table, return_column).kind;
  if (return_rule == DWARF_RULE_UNDEFINED)
    return STEP_OUTERMOST;
  uint64_t cfa;
  uint64_t return_address;
  if ((!frame->is_interrupted &&
       (return_rule == DWARF_RULE_NONE || return_rule == DWARF_RULE_SAME_VALUE)) ||
      !find_cfa(frame, table, &cfa) ||
      !recover_register(frame, table, return_column, cfa, &return_address))
    return STEP_FAILED;
  *caller = *frame;
  caller->has_rough_sp = false;
  set_register(caller, machine->sp, cfa);
  for (size_t i = 0; i < table->column_count; i++) {
    uint64_t number = table->registers[i];
    if (number < machine->register_count && table->row.rules[i].kind != DWARF_RULE_NONE)
      caller->is_known[number] =
          recover_register(frame, table, number, cfa, &caller->registers[number]);
  }
  set_return_address(caller, return_address);
  caller->is_interrupted = strchr(table->cie->augmentation, 'S');
  return return_address || caller->is_interrupted ? STEP_TAKEN : STEP_OUTERMOST;
}

static enum step step_by_table(const struct frame *frame, const struct call *call,
                               struct frame *caller) {
  struct dwarf_frame_record record;
  const struct dwarf_frame_section *section =
      find_record(call->module, address_in_call(call), &record);
  if (!section)
    return STEP_FAILED;
  uint64_t address = address_in_call(call) - call->module->bias;
  struct dwarf_frame_table table;
  dwarf_start_frame_table(&table, section, &record);
  while (dwarf_next_frame_row(&table) && table.next_address <= address)
    continue;
  return dwarf_finish_frame_table(&table) ? apply_row(frame, &table, caller) : STEP_FAILED;
}

static bool follows_call(const struct process *process, uint64_t address) {
  struct span code = bytes_at(process, address - LONGEST_CALL);
  return code.size >= LONGEST_CALL && process->machine->ends_with_call(code.data);
}

/* Code that is not at hand gets the benefit of the doubt, if it is in a module. */
static bool could_be_return_address(const struct process *process, uint64_t address) {
  address &= ~process->signature_bits;
  return follows_call(process, address) || is_signal_return(process, address) ||
         (module_at(process, address) && !bytes_at(process, address).size);
}

/* For a function that has made no frame yet, as after a call through a bad pointer. */
static bool guess_at_entry(const struct frame *frame, struct frame *caller) {
  const struct machine *machine = frame->process->machine;
  uint64_t address;
  *caller = *frame;
  if (machine->link_register != NO_REGISTER) {
    read_register(frame, machine->link_register, &address);
  } else {
    read_word(frame->process, frame->registers[machine->sp], &address);
    caller->registers[machine->sp] += WORD_SIZE;
  }
  set_return_address(caller, address);
  return frame->is_interrupted && could_be_return_address(frame->process, address);
}

/* A frame pointer points at a record of its caller's frame pointer and the return address. */
static bool guess_by_frame_pointer(const struct frame *frame, struct frame *caller) {
  const struct process *process = frame->process;
  const struct machine *machine = process->machine;
  uint64_t record;
  uint64_t next_record;
  uint64_t address;
  if (!read_register(frame, machine->frame_pointer, &record) ||
      record < frame->registers[machine->sp] || !read_word(process, record, &next_record) ||
      !read_word(process, record + WORD_SIZE, &address))
    return false;
  *caller = (struct frame){.process = process, .has_rough_sp = !machine->frame_record_is_first};
  set_register(caller, machine->frame_pointer, next_record);
  set_register(caller, machine->sp, record + 2 * WORD_SIZE);
  set_return_address(caller, address);
  return could_be_return_address(process, address);
}

/* The last resort is the first word up the stack that points just after a call, although an earlier
   call may have left it there. */
static bool guess_by_scanning(const struct frame *frame, struct frame *caller) {
  const struct process *process = frame->process;
  const struct machine *machine = process->machine;
  uint64_t place = frame->registers[machine->sp];
  uint64_t address;
  for (unsigned i = 0; i < SCANNED_WORDS && read_word(process, place, &address);
       i++, place += WORD_SIZE) {
    address &= ~process->signature_bits;
    if (!module_at(process, address) ||
        !(follows_call(process, address) || is_signal_return(process, address)))
      continue;
    *caller = *frame;
    caller->has_rough_sp = !machine->frame_record_is_first;
    if (caller->has_rough_sp)
      read_word(process, place - WORD_SIZE, &caller->registers[machine->frame_pointer]);
    set_register(caller, machine->sp, place + WORD_SIZE);
    set_return_address(caller, address);
    return true;
  }
  return false;
}

static bool guess(const struct frame *frame, struct frame *caller) {
  return guess_at_entry(frame, caller) || guess_by_frame_pointer(frame, caller) ||
         guess_by_scanning(frame, caller);
}

/* Whether the step went up the stack. A function that was interrupted may have no frame. */
static bool has_climbed(const struct frame *frame, const struct frame *caller) {
  unsigned sp = frame->process->machine->sp;
  return caller->registers[sp] > frame->registers[sp] ||
         (caller->registers[sp] == frame->registers[sp] && frame->is_interrupted &&
          !caller->is_interrupted);
}

void unwind_thread(const struct process *process, struct thread *thread, size_t limit) {
  const struct machine *machine = process->machine;
  struct frame frame;
  struct frame caller;
  bool is_guess = false;
  unsigned stack_changes = 0;
  if (!load_frame(&frame, process, thread->status.registers, machine->status_words))
    return;
  for (; thread->calls.count < limit && stack_changes < STACK_CHANGE_LIMIT; frame = caller) {
    uint64_t pc = frame.registers[machine->pc];
    struct call call = {.address = pc,
                        .is_return_address = !frame.is_interrupted,
                        .is_signal_return = is_signal_return(process, pc),
                        .is_guess = is_guess};
    call.module = module_at(process, address_in_call(&call));
    VECTOR_PUSH(&thread->calls, call);
    enum step step = call.is_signal_return ? leave_signal(&frame, &caller)
                                           : step_by_table(&frame, &call, &caller);
    thread->is_complete = step == STEP_OUTERMOST;
    is_guess = step == STEP_FAILED && guess(&frame, &caller);
    if (step != STEP_TAKEN && !is_guess)
      return;
    stack_changes += !has_climbed(&frame, &caller);
  }
}
