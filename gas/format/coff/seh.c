/* The .seh_ directives, which describe a function's prologue for structured exception handling on
   x86-64. Each function gets an UNWIND_INFO record in .xdata and a RUNTIME_FUNCTION in .pdata. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/format/coff/coff.h"
#include "gas/lexer.h"
#include "gas/messages.h"

enum unwind_operation {
  UWOP_PUSH_NONVOL,
  UWOP_ALLOC_LARGE,
  UWOP_ALLOC_SMALL,
  UWOP_SET_FPREG,
  UWOP_SAVE_NONVOL,
  UWOP_SAVE_NONVOL_FAR,
  UWOP_SAVE_XMM128 = 8,
  UWOP_SAVE_XMM128_FAR,
  UWOP_PUSH_MACHFRAME,
};

enum { UNWIND_VERSION = 1, UNWIND_FLAG_SHIFT = 3, UNW_FLAG_EHANDLER = 1, UNW_FLAG_UHANDLER = 2 };
enum { SLOT_SIZE = 2, MOST_SLOTS = UINT8_MAX, REGISTER_COUNT = 16, RECORD_ALIGNMENT_POWER = 2 };

struct unwind_code {
  struct symbol *end; /* Of the instruction that it undoes. */
  uint8_t operation, info;
  uint8_t operand_size; /* 0, 2 or 4. */
  uint32_t operand;
};

struct seh_function {
  struct symbol *start; /* Null between functions. */
  struct symbol *prologue_end;
  struct subsection *code;
  struct subsection *record; /* The unwind record goes at its end, when the function is closed. */
  struct subsection *handler_data; /* Null, or the subsection that follows `record`. */
  struct value handler;
  uint8_t handler_flags, frame;
  unsigned slot_count;
  uint32_t location;
};

struct seh_state {
  struct seh_function function;
  struct VECTOR(struct unwind_code) codes;
  /* The tables for the section that the last function was in. */
  const struct section *code;
  struct section *xdata, *pdata;
};

static void directive_proc(struct assembler *as, int unused) {
  (void)unused;
  struct coff_state *coff = coff_state(as);
  if (!coff->seh)
    coff->seh = ARENA_NEW(&as->arena, struct seh_state);
  struct seh_state *seh = coff->seh;
  struct string name;
  if (seh->function.start)
    error_in_statement(as, "previous SEH entry not closed (missing .seh_endproc)");
  if (!expect_name(as, &name))
    return;
  if (seh->code != current_section(as)) {
    seh->code = current_section(as);
    seh->xdata = companion_section(as, ".xdata", seh->code);
    seh->pdata = companion_section(as, ".pdata", seh->code);
  }
  seh->codes.count = 0;
  seh->function = (struct seh_function){.start = symbol_here(as),
                                        .code = as->subsection,
                                        .record = seh->xdata->last_subsection,
                                        .location = statement_location(as)};
}

/* Null after an error. */
static struct seh_function *open_function(struct assembler *as) {
  struct seh_state *seh = coff_state(as)->seh;
  if (seh && seh->function.start)
    return &seh->function;
  error_in_statement(as, "this is used outside of a .seh_proc block");
  skip_statement(as);
  return NULL;
}

/* The same for a directive that marks a place in the function's code. */
static struct seh_function *current_function(struct assembler *as) {
  struct seh_function *function = open_function(as);
  if (!function || function->code->section == current_section(as))
    return function;
  error_in_statement(as, "this is used in another section than its .seh_proc, which is in %.*s",
                     STRING_ARGUMENTS(function->code->section->identity.name));
  skip_statement(as);
  return NULL;
}

static void add_code(struct assembler *as, struct unwind_code code) {
  struct seh_state *seh = coff_state(as)->seh;
  code.end = symbol_here(as);
  seh->function.slot_count += 1 + code.operand_size / SLOT_SIZE;
  if (seh->function.slot_count > MOST_SLOTS)
    error_in_statement(as, "a prologue has a limit of %d unwind codes", MOST_SLOTS);
  VECTOR_PUSH(&seh->codes, code);
}

/* Gives the number that instructions use for the register, which the source may also write. */
static bool read_register(struct assembler *as, bool is_vector, uint8_t *result) {
  static const uint8_t from_dwarf[REGISTER_COUNT] = {0, 2, 1,  3,  6,  7,  5,  4,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
  enum { DWARF_XMM0 = 17 };
  int64_t number = -1;
  bool is_named = !is_digit(peek(as));
  if (!is_named)
    parse_constant(as, &number);
  else if (as->target->parse_frame_register(as, &number))
    number -= is_vector ? DWARF_XMM0 : 0;
  else
    number = -1;
  if ((uint64_t)number >= REGISTER_COUNT)
    return REJECT(as, "expected %s register", is_vector ? "an xmm" : "a general");
  *result = is_named && !is_vector ? from_dwarf[number] : (uint8_t)number;
  return true;
}

static bool read_offset(struct assembler *as, unsigned unit, uint32_t limit, uint32_t *result) {
  int64_t offset;
  if (!parse_constant(as, &offset))
    return false;
  *result = (uint32_t)offset;
  if ((uint64_t)offset <= limit && offset % unit == 0)
    return true;
  error_in_statement(as, "%lld is not a multiple of %u from 0 to %u", (long long)offset, unit,
                     (unsigned)limit);
  return false;
}

static void directive_pushreg(struct assembler *as, int unused) {
  (void)unused;
  struct unwind_code code = {.operation = UWOP_PUSH_NONVOL};
  if (current_function(as) && read_register(as, false, &code.info))
    add_code(as, code);
}

/* .seh_pushframe [code] */
static void directive_pushframe(struct assembler *as, int unused) {
  (void)unused;
  if (!current_function(as))
    return;
  take(as, '@');
  add_code(
      as, (struct unwind_code){.operation = UWOP_PUSH_MACHFRAME, .info = take_keyword(as, "code")});
}

static void directive_stackalloc(struct assembler *as, int unused) {
  enum { UNIT = 8, LARGEST_SMALL = 128 };
  (void)unused;
  uint32_t size;
  if (!current_function(as) || !read_offset(as, UNIT, UINT32_MAX, &size) || size == 0)
    return;
  if (size <= LARGEST_SMALL)
    add_code(as, (struct unwind_code){NULL, UWOP_ALLOC_SMALL, (uint8_t)(size / UNIT - 1), 0, 0});
  else if (size / UNIT <= UINT16_MAX)
    add_code(as, (struct unwind_code){NULL, UWOP_ALLOC_LARGE, 0, 2, size / UNIT});
  else
    add_code(as, (struct unwind_code){NULL, UWOP_ALLOC_LARGE, 1, 4, size});
}

/* .seh_savereg and .seh_savexmm: REGISTER, OFFSET. Each operation's far form is the next one. */
static void directive_save(struct assembler *as, int operation) {
  bool is_vector = operation == UWOP_SAVE_XMM128;
  unsigned unit = is_vector ? 16 : 8;
  uint8_t saved;
  uint32_t offset;
  if (!current_function(as) || !read_register(as, is_vector, &saved) || !expect(as, ',') ||
      !read_offset(as, 1, UINT32_MAX, &offset))
    return;
  if (offset % unit == 0 && offset / unit <= UINT16_MAX)
    add_code(as, (struct unwind_code){NULL, (uint8_t)operation, saved, 2, offset / unit});
  else
    add_code(as, (struct unwind_code){NULL, (uint8_t)(operation + 1), saved, 4, offset});
}

/* .seh_setframe REGISTER, OFFSET */
static void directive_setframe(struct assembler *as, int unused) {
  enum { UNIT = 16, LARGEST_OFFSET = 240 };
  (void)unused;
  struct seh_function *function = current_function(as);
  uint8_t base;
  uint32_t offset;
  if (!function || !read_register(as, false, &base) || !expect(as, ',') ||
      !read_offset(as, UNIT, LARGEST_OFFSET, &offset))
    return;
  if (function->frame || base == 0)
    error_in_statement(as, "a function has one frame register, which cannot be rax");
  function->frame = (uint8_t)(offset | base);
  add_code(as, (struct unwind_code){.operation = UWOP_SET_FPREG});
}

static void directive_endprologue(struct assembler *as, int unused) {
  (void)unused;
  struct seh_function *function = current_function(as);
  if (function && function->prologue_end)
    warn_in_statement(as, "duplicate .seh_endprologue");
  else if (function)
    function->prologue_end = symbol_here(as);
}

/* .seh_handler HANDLER[, @except][, @unwind] */
static void directive_handler(struct assembler *as, int unused) {
  (void)unused;
  struct seh_function *function = open_function(as);
  struct expression handler;
  if (!function || !parse_expression(as, &handler))
    return;
  function->handler = value_of(as, &handler);
  function->handler_flags = 0;
  while (take(as, ',') && expect(as, '@')) {
    if (take_keyword(as, "except"))
      function->handler_flags |= UNW_FLAG_EHANDLER;
    else if (take_keyword(as, "unwind"))
      function->handler_flags |= UNW_FLAG_UHANDLER;
    else
      error_here(as, "expected @except or @unwind");
  }
}

static void directive_handlerdata(struct assembler *as, int unused) {
  (void)unused;
  struct seh_function *function = open_function(as);
  if (!function)
    return;
  if (!function->handler_data)
    function->handler_data =
        subsection_of(as, function->record->section, wrapping_add(function->record->number, 1));
  subsection_enter(as, function->handler_data);
}

static void directive_code(struct assembler *as, int unused) {
  (void)unused;
  const struct seh_function *function = open_function(as);
  if (function)
    subsection_enter(as, function->code);
}

/* One byte with the distance of END from the start of the function. */
static void emit_prologue_offset(struct assembler *as, const struct seh_function *function,
                                 struct symbol *end) {
  int64_t distance;
  if (symbol_distance(as, function->start, end, &distance) && (uint64_t)distance <= UINT8_MAX)
    emit_byte(as, (uint8_t)distance);
  else
    emit_field(as, (struct value){end, function->start, 0}, 1);
}

static void emit_unwind_info(struct assembler *as, const struct seh_state *seh) {
  const struct seh_function *function = &seh->function;
  emit_byte(as, (uint8_t)(UNWIND_VERSION | function->handler_flags << UNWIND_FLAG_SHIFT));
  emit_prologue_offset(as, function,
                       function->prologue_end ? function->prologue_end : function->start);
  emit_byte(as, (uint8_t)function->slot_count);
  emit_byte(as, function->frame);
  for (size_t i = seh->codes.count; i-- > 0;) {
    const struct unwind_code *code = &seh->codes.items[i];
    emit_prologue_offset(as, function, code->end);
    emit_byte(as, (uint8_t)(code->operation | code->info << 4));
    emit_uint(as, code->operand, code->operand_size);
  }
  emit_uint(as, 0, function->slot_count % 2 * SLOT_SIZE);
  if (function->handler_flags)
    emit_image_address(as, function->handler);
}

static void directive_endproc(struct assembler *as, int unused) {
  (void)unused;
  struct seh_function *function = current_function(as);
  if (!function)
    return;
  const struct seh_state *seh = coff_state(as)->seh;
  struct subsection *home = as->subsection;
  struct symbol *end = symbol_here(as);
  subsection_enter(as, function->record);
  emit_alignment(as, (struct alignment){.power = RECORD_ALIGNMENT_POWER});
  struct symbol *record = symbol_here(as);
  emit_unwind_info(as, seh);
  subsection_enter(as, seh->pdata->subsections);
  emit_image_address(as, (struct value){.plus = function->start});
  emit_image_address(as, (struct value){.plus = end});
  emit_image_address(as, (struct value){.plus = record});
  subsection_enter(as, home);
  function->start = NULL;
}

void finish_seh(struct assembler *as) {
  const struct seh_state *seh = coff_state(as)->seh;
  if (seh && seh->function.start)
    error_at(as, seh->function.location, "open SEH entry at end of file (missing .seh_endproc)");
}

const struct directive seh_directives[] = {
    {".seh_proc", directive_proc, 0},
    {".seh_pushreg", directive_pushreg, 0},
    {".seh_pushframe", directive_pushframe, 0},
    {".seh_stackalloc", directive_stackalloc, 0},
    {".seh_savereg", directive_save, UWOP_SAVE_NONVOL},
    {".seh_savexmm", directive_save, UWOP_SAVE_XMM128},
    {".seh_setframe", directive_setframe, 0},
    {".seh_endprologue", directive_endprologue, 0},
    {".seh_handler", directive_handler, 0},
    {".seh_handlerdata", directive_handlerdata, 0},
    {".seh_code", directive_code, 0},
    {".seh_endproc", directive_endproc, 0},
    /* Version 1 of the records does not describe epilogues, and the rest are for other machines. */
    {".seh_startepilogue", directive_ignore, 0},
    {".seh_endepilogue", directive_ignore, 0},
    {".seh_eh", directive_ignore, 0},
    {".seh_32", directive_ignore, 0},
    {".seh_no32", directive_ignore, 0},
    {0},
};
