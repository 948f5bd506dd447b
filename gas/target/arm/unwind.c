#include "gas/target/arm/unwind.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/arm/arm.h"
#include "gas/target/arm/registers.h"
#include "support/bits.h"

/* The unwinder's opcodes. It keeps a virtual stack pointer, vsp. */
enum {
  ADD_TO_VSP = 0x00, /* Six bits count words, less one. */
  SUBTRACT_FROM_VSP = 0x40,
  POP_UNDER_MASK = 0x8000, /* Of r4 to r15. */
  SET_VSP = 0x90,
  POP_FROM_R4 = 0xa0,
  POP_FROM_R4_AND_LR = 0xa8,
  FINISH = 0xb0,
  POP_ARGUMENTS = 0xb100, /* Under a mask of r0 to r3. */
  ADD_MUCH_TO_VSP = 0xb2,
  POP_FSTMX = 0xb300,
  POP_AUTHENTICATION_CODE = 0xb4,
  AUTHENTICATE_WITH_VSP = 0xb5,
  POP_FSTMX_FROM_D8 = 0xb8,
  POP_DOUBLES_FROM_D16 = 0xc800,
  POP_DOUBLES = 0xc900,
};

enum { IP = 12, WORD = 4, CANNOT_UNWIND = 1, COMPACT_MODEL = 0x80 };
enum { NO_INDEX = -1, INDEX_COUNT = 3, SHORT_OPCODE_ROOM = 3 };

struct arm_unwind {
  struct symbol *start; /* Null outside a function. */
  struct subsection *home;
  struct symbol *table_entry; /* In .ARM.extab, once that is written. */
  struct symbol *personality;
  int personality_index;
  bool cannot_unwind;

  /* In the order of the prologue, which is the opposite of the unwinder's, byte by byte. */
  struct buffer opcodes;
  int64_t frame_size;
  int64_t pending_offset; /* Of the .pad directives that have no opcode yet. */
  bool has_frame_pointer;
  bool follows_movsp;
  unsigned frame_register;
  int64_t frame_offset; /* How far below the entry's stack pointer that register points. */
};

static void push_byte(struct arm_unwind *unwind, unsigned byte) {
  buffer_append_byte(&unwind->opcodes, (uint8_t)byte);
}

static void push_large_adjustment(struct arm_unwind *unwind, uint64_t words) {
  struct buffer number = {0};
  buffer_append_uleb(&number, words);
  for (size_t i = number.size; i-- > 0;)
    push_byte(unwind, number.data[i]);
  push_byte(unwind, ADD_MUCH_TO_VSP);
  buffer_release(&number);
}

/* More opcodes than an entry can hold are left out, since it is refused anyway. */
static void flush_pending_offset(struct arm_unwind *unwind) {
  enum { STEP = 0x100, TOO_MANY = 0x1000 };
  int64_t offset = unwind->pending_offset;
  unwind->pending_offset = 0;
  if (offset > 2 * STEP) {
    push_large_adjustment(unwind, (uint64_t)(offset - 2 * STEP - WORD) / WORD);
    return;
  }
  unsigned opcode = offset < 0 ? SUBTRACT_FROM_VSP : ADD_TO_VSP;
  for (int64_t left = offset < 0 ? -offset : offset; left > 0 && unwind->opcodes.size < TOO_MANY;
       left -= STEP)
    push_byte(unwind, opcode | (unsigned)(min_u64((uint64_t)left, STEP) / WORD - 1));
}

static void begin_opcode(struct arm_unwind *unwind) {
  flush_pending_offset(unwind);
  unwind->follows_movsp = false;
}

/* OPCODE has one byte or two. */
static void add_opcode(struct arm_unwind *unwind, unsigned opcode) {
  begin_opcode(unwind);
  push_byte(unwind, opcode);
  if (opcode > UINT8_MAX)
    push_byte(unwind, opcode >> 8);
}

static void save_core_registers(struct arm_unwind *unwind, unsigned mask) {
  unsigned upper = mask >> 4;
  unsigned below_lr = (mask & ~(1U << ARM_LR)) >> 4;
  bool is_run_from_r4 = below_lr && below_lr <= UINT8_MAX && is_power_of_two(below_lr + 1);
  if (is_run_from_r4)
    add_opcode(unwind,
               (upper == below_lr ? POP_FROM_R4 : POP_FROM_R4_AND_LR) | (bit_width(below_lr) - 1));
  else if (upper)
    add_opcode(unwind, POP_UNDER_MASK | upper);
  if (mask & 0xf)
    add_opcode(unwind, POP_ARGUMENTS | (mask & 0xf));
  for (; mask; mask &= mask - 1)
    unwind->frame_size += WORD;
}

static void save_core_list(struct arm_unwind *unwind, const struct arm_argument *list) {
  const unsigned ip = 1U << IP;
  const unsigned sp = 1U << ARM_SP;
  unsigned mask = (unsigned)list->value;
  /* To save ip just after `mov ip, sp` is to save the stack pointer. */
  if (unwind->follows_movsp && unwind->frame_register == IP && (mask & (ip | sp)) == ip) {
    unwind->opcodes.size--;
    unwind->pending_offset = 0;
    mask ^= ip | sp;
  }
  /* The authentication code is kept in the place of ip. */
  if (list->marks & ARM_WITH_STATUS) {
    save_core_registers(unwind, mask & ~(sp - 1));
    add_opcode(unwind, POP_AUTHENTICATION_CODE);
    unwind->frame_size += WORD;
    mask &= ip - 1;
  }
  save_core_registers(unwind, mask);
}

static void save_doubles(struct arm_unwind *unwind, unsigned first, unsigned count) {
  enum { BANK = 16 };
  unsigned end = first + count;
  unsigned split = first > BANK ? first : end < BANK ? end : BANK;
  if (split < end)
    add_opcode(unwind, POP_DOUBLES_FROM_D16 | (split - BANK) << 4 | (end - split - 1));
  if (first < split)
    add_opcode(unwind, POP_DOUBLES | first << 4 | (split - first - 1));
  unwind->frame_size += 8 * (int64_t)count;
}

/* fstmx stores one word more than the registers. */
static void save_by_fstmx(struct arm_unwind *unwind, unsigned first, unsigned count) {
  add_opcode(unwind, (first == 8 ? POP_FSTMX_FROM_D8 : POP_FSTMX | first << 4) | (count - 1));
  unwind->frame_size += 8 * (int64_t)count + WORD;
}

static void read_saved_list(struct assembler *as, struct arm_unwind *unwind, bool is_vsave) {
  struct arm_argument list = {0};
  if (!expect(as, '{') || !arm_parse_register_list(as, &list, NULL))
    return;
  unsigned scale = list.class == ARM_QUAD ? 2 : 1;
  unsigned first = list.number * scale;
  unsigned count = list.count * scale;
  if (list.class == ARM_CORE_LIST)
    save_core_list(unwind, &list);
  else if (list.class == ARM_SINGLE || list.stride != 1 || list.marks != ARM_LIST)
    error_in_statement(as, "expected core registers, or double ones that follow each other");
  else if (is_vsave)
    save_doubles(unwind, first, count);
  else if (first + count > 16)
    error_in_statement(as, "only .vsave describes the registers from d16 on");
  else
    save_by_fstmx(unwind, first, count);
}

static void read_save(struct assembler *as, struct arm_unwind *unwind) {
  read_saved_list(as, unwind, false);
}

static void read_vsave(struct assembler *as, struct arm_unwind *unwind) {
  read_saved_list(as, unwind, true);
}

static bool parse_offset(struct assembler *as, int64_t *offset) {
  if (!take(as, '#'))
    take(as, '$');
  if (!parse_constant(as, offset))
    return false;
  *offset = sign_extend((uint64_t)*offset, 32);
  return *offset % WORD == 0 || REJECT(as, "stack increment must be multiple of 4");
}

static void read_pad(struct assembler *as, struct arm_unwind *unwind) {
  int64_t size;
  if (!parse_offset(as, &size))
    return;
  unwind->frame_size += size;
  unwind->pending_offset += size;
}

/* .movsp REGISTER[, #OFFSET] */
static void read_movsp(struct assembler *as, struct arm_unwind *unwind) {
  unsigned number;
  int64_t offset = 0;
  if (!arm_expect_core_register(as, &number) || (take(as, ',') && !parse_offset(as, &offset)))
    return;
  if (number == ARM_SP || number == ARM_PC) {
    error_in_statement(as, "sp and pc are not permitted in .movsp");
  } else if (unwind->frame_register != ARM_SP) {
    error_in_statement(as, "the function has a frame pointer already");
  } else {
    add_opcode(unwind, SET_VSP | number);
    unwind->frame_register = number;
    unwind->frame_offset = unwind->frame_size - offset;
    unwind->follows_movsp = true;
  }
}

/* .setfp REGISTER, BASE[, #OFFSET] */
static void read_setfp(struct assembler *as, struct arm_unwind *unwind) {
  unsigned number;
  unsigned base;
  int64_t offset = 0;
  if (!arm_expect_core_register(as, &number) || !expect(as, ',') ||
      !arm_expect_core_register(as, &base) || (take(as, ',') && !parse_offset(as, &offset)))
    return;
  if (base != ARM_SP && base != unwind->frame_register) {
    error_in_statement(as, "the second register must be sp, or that of a .movsp before");
    return;
  }
  unwind->frame_offset = (base == ARM_SP ? unwind->frame_size : unwind->frame_offset) - offset;
  unwind->frame_register = number;
  unwind->has_frame_pointer = true;
}

static void read_pacspval(struct assembler *as, struct arm_unwind *unwind) {
  (void)as;
  add_opcode(unwind, AUTHENTICATE_WITH_VSP);
}

/* .unwind_raw OFFSET, BYTE... The bytes are in the unwinder's order. */
static void read_raw(struct assembler *as, struct arm_unwind *unwind) {
  int64_t offset;
  int64_t byte;
  struct buffer bytes = {0};
  if (!parse_offset(as, &offset) || !expect(as, ','))
    return;
  do {
    if (parse_constant(as, &byte) && !fits_unsigned((uint64_t)byte, 8))
      error_in_statement(as, "invalid unwind opcode");
    buffer_append_byte(&bytes, (uint8_t)byte);
  } while (take(as, ','));
  for (size_t i = bytes.size; i-- > 0;)
    add_opcode(unwind, bytes.data[i]);
  unwind->frame_size += offset;
  buffer_release(&bytes);
}

/* A function has one of .personality, .personalityindex and .cantunwind at most. */
static bool is_undecided(struct assembler *as, const struct arm_unwind *unwind) {
  if (unwind->cannot_unwind || unwind->personality || unwind->personality_index != NO_INDEX)
    error_in_statement(as, "the function has a personality routine or .cantunwind already");
  return !as->statement_failed;
}

static void read_cantunwind(struct assembler *as, struct arm_unwind *unwind) {
  unwind->cannot_unwind = unwind->cannot_unwind || is_undecided(as, unwind);
}

static void read_personality(struct assembler *as, struct arm_unwind *unwind) {
  struct string name;
  if (is_undecided(as, unwind) && expect_name(as, &name))
    unwind->personality = symbol_named(as, name);
}

static void read_personality_index(struct assembler *as, struct arm_unwind *unwind) {
  int64_t index;
  if (!is_undecided(as, unwind) || !parse_constant(as, &index))
    return;
  if (index < 0 || index >= INDEX_COUNT)
    error_in_statement(as, "the ABI's personality routines are 0, 1 and 2");
  else
    unwind->personality_index = (int)index;
}

/* Each section of code has tables of its own, in its group. KIND is "exidx" or "extab". */
static struct section *enter_table(struct assembler *as, const struct section *code,
                                   const char *kind, uint32_t type, uint64_t flags) {
  static const char linkonce[] = ".gnu.linkonce.t.";
  struct string name = code->identity.name;
  const char *suffix = string_is(name, ".text") ? "" : arena_copy_string(&as->arena, name);
  const struct section_identity identity = {
      .name = string_of(
          starts_with(suffix, linkonce)
              ? arena_printf(&as->arena, ".gnu.linkonce.arm%s.%s", kind, suffix + strlen(linkonce))
              : arena_printf(&as->arena, ".ARM.%s%s", kind, suffix)),
      .group = code->identity.group,
      .unique = code->identity.unique,
      .is_retained = code->identity.is_retained,
  };
  struct section *table = section_find(as, &identity);
  if (!table)
    table = section_new(as, &identity, type, flags | (code->flags & SHF_GROUP));
  table->is_comdat = code->is_comdat;
  subsection_enter(as, table->subsections);
  return table;
}

static void enter_extab(struct assembler *as, const struct arm_unwind *unwind) {
  enter_table(as, unwind->home->section, "extab", SHT_PROGBITS, SHF_ALLOC);
}

static void emit_prel31(struct assembler *as, struct symbol *symbol) {
  struct fixup *fixup = emit_field(as, (struct value){.plus = symbol}, WORD);
  fixup->type = R_ARM_PREL31;
  fixup->flags = FIXUP_PC_RELATIVE;
}

static void align_to_word(struct assembler *as) {
  emit_alignment(as, (struct alignment){.power = 2, .pattern_size = 1});
}

/* With a frame pointer, the unwinder starts from that, and not from where sp has gone since. */
static void finish_opcodes(struct arm_unwind *unwind) {
  if (unwind->has_frame_pointer) {
    unwind->pending_offset += unwind->frame_offset - unwind->frame_size;
    add_opcode(unwind, SET_VSP | unwind->frame_register);
  }
  flush_pending_offset(unwind);
  if (!unwind->personality && unwind->personality_index == NO_INDEX)
    unwind->personality_index = unwind->opcodes.size > SHORT_OPCODE_ROOM;
}

/* Takes the opcodes that come next, for a word that starts with the SIZE bytes of HEADER. */
static uint32_t next_word(struct arm_unwind *unwind, uint32_t header, unsigned size) {
  struct buffer *opcodes = &unwind->opcodes;
  for (; size < WORD; size++)
    header = header << 8 | (opcodes->size ? opcodes->data[--opcodes->size] : FINISH);
  return header;
}

/* The entry's first word has the index, unless the routine is named, and then the number of
   further words, unless the index is 0. */
static void emit_table_entry(struct assembler *as, struct arm_unwind *unwind) {
  int index = unwind->personality_index;
  unsigned header_size = index > 0 ? 2 : 1;
  size_t further_words = (header_size + unwind->opcodes.size - 1) / WORD;
  if (further_words > (index == 0 ? 0 : UINT8_MAX))
    error_in_statement(as, "too many unwind opcodes for the personality routine");
  uint32_t header = index == NO_INDEX ? 0 : (COMPACT_MODEL | (uint32_t)index) << (index ? 8 : 0);
  align_to_word(as);
  unwind->table_entry = symbol_here(as);
  if (unwind->personality)
    emit_prel31(as, unwind->personality);
  emit_uint(as, next_word(unwind, header | (uint8_t)further_words, header_size), WORD);
  while (unwind->opcodes.size)
    emit_uint(as, next_word(unwind, 0, 0), WORD);
}

static void read_handlerdata(struct assembler *as, struct arm_unwind *unwind) {
  if (unwind->cannot_unwind) {
    error_in_statement(as, "handlerdata in cantunwind frame");
    return;
  }
  enter_extab(as, unwind);
  finish_opcodes(unwind);
  emit_table_entry(as, unwind);
}

/* For a function without .handlerdata. Returns the second word of its row in the index, unless
   that has to point into .ARM.extab. */
static uint32_t finish_plain_function(struct assembler *as, struct arm_unwind *unwind) {
  enter_extab(as, unwind);
  if (unwind->cannot_unwind)
    return CANNOT_UNWIND;
  finish_opcodes(unwind);
  if (unwind->personality_index == 0 && unwind->opcodes.size <= SHORT_OPCODE_ROOM)
    return next_word(unwind, COMPACT_MODEL, 1);
  emit_table_entry(as, unwind);
  emit_uint(as, 0, WORD); /* It ends an empty list of handlers. */
  return 0;
}

/* An empty relocation makes the linker bring in the routine. One in each section is enough. */
static void require_routine(struct assembler *as, struct section *index_table, int index) {
  static const char *const routines[INDEX_COUNT] = {
      "__aeabi_unwind_cpp_pr0", "__aeabi_unwind_cpp_pr1", "__aeabi_unwind_cpp_pr2"};
  if (index == NO_INDEX || (index_table->target_state >> index & 1))
    return;
  index_table->target_state |= 1U << index;
  struct fixup *fixup =
      add_fixup_at(as, as->fragment, offset_in_fragment(as) - WORD, 0,
                   (struct value){.plus = symbol_named(as, string_of(routines[index]))});
  fixup->type = R_ARM_NONE;
  fixup->flags = FIXUP_EXPLICIT;
}

static void read_fnend(struct assembler *as, struct arm_unwind *unwind) {
  uint32_t inline_entry = unwind->table_entry ? 0 : finish_plain_function(as, unwind);
  const struct section *code = unwind->home->section;
  struct section *table = enter_table(as, code, "exidx", SHT_ARM_EXIDX, SHF_ALLOC | SHF_LINK_ORDER);
  table->linked_section = code;
  align_to_word(as);
  emit_prel31(as, unwind->start);
  require_routine(as, table, unwind->personality_index);
  if (unwind->table_entry)
    emit_prel31(as, unwind->table_entry);
  else
    emit_uint(as, inline_entry, WORD);
  subsection_enter(as, unwind->home);
  unwind->start = NULL;
}

void arm_directive_fnstart(struct assembler *as, int unused) {
  (void)unused;
  struct arm_state *state = arm_state(as);
  if (!state->unwind)
    state->unwind = ARENA_NEW(&as->arena, struct arm_unwind);
  if (state->unwind->start)
    error_in_statement(as, "duplicate .fnstart directive");
  else if (current_section(as) == as->sections.absolute)
    error_in_statement(as, "a function cannot be in the absolute section");
  struct buffer opcodes = state->unwind->opcodes;
  opcodes.size = 0;
  *state->unwind = (struct arm_unwind){.start = symbol_here(as),
                                       .home = as->subsection,
                                       .personality_index = NO_INDEX,
                                       .opcodes = opcodes,
                                       .frame_register = ARM_SP};
}

void arm_directive_unwind(struct assembler *as, int directive) {
  static void (*const readers[])(struct assembler * as, struct arm_unwind * unwind) = {
      [ARM_UNWIND_FNEND] = read_fnend,
      [ARM_UNWIND_CANTUNWIND] = read_cantunwind,
      [ARM_UNWIND_PERSONALITY] = read_personality,
      [ARM_UNWIND_PERSONALITYINDEX] = read_personality_index,
      [ARM_UNWIND_HANDLERDATA] = read_handlerdata,
      [ARM_UNWIND_SAVE] = read_save,
      [ARM_UNWIND_VSAVE] = read_vsave,
      [ARM_UNWIND_PAD] = read_pad,
      [ARM_UNWIND_MOVSP] = read_movsp,
      [ARM_UNWIND_SETFP] = read_setfp,
      [ARM_UNWIND_PACSPVAL] = read_pacspval,
      [ARM_UNWIND_RAW] = read_raw,
  };
  struct arm_unwind *unwind = arm_state(as)->unwind;
  if (!unwind || !unwind->start)
    error_in_statement(as, "missing .fnstart before unwinding directive");
  else if (unwind->table_entry && directive != ARM_UNWIND_FNEND)
    error_in_statement(as, "only data and .fnend can follow .handlerdata");
  else
    readers[directive](as, unwind);
}
