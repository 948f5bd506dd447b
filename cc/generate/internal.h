/* What the files of the code generator ask of each other.

   An expression leaves its value where the ABI would return it: an integer or a pointer in rax, a
   float or a double in xmm0, a long double on the x87 stack, an __int128 in rdx:rax. For a
   structure, rax holds its address. An integer narrower than int is extended to 32 bits, and the
   bits above 32 mean nothing unless the type has 64.

   Values that must wait go to slots in the frame, so rsp moves only around calls and for alloca,
   and a jump may leave an expression at any point. The callee-saved registers hold variables. */
#ifndef BINLITE_CC_GENERATE_INTERNAL_H
#define BINLITE_CC_GENERATE_INTERNAL_H

#include "cc/generate/generator.h"
#include "cc/source/message.h"
#include "support/bits.h"

/* clang-format off */
enum machine_register {
  RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  XMM0, XMM1, XMM15 = XMM0 + 15,
  NO_REGISTER,
};
/* clang-format on */

enum {
  INTEGER_ARGUMENT_REGISTERS = 6,
  SSE_ARGUMENT_REGISTERS = 8,
  STACK_ALIGNMENT = 16,
  SAVED_REGISTERS = 5,
  FRAME_SIZE_LIMIT = 1 << 30,
};

/* The saved rbp and the return address lie between the frame and the stack arguments. */
enum { FIRST_STACK_ARGUMENT = 16 };

extern const uint8_t argument_registers[INTEGER_ARGUMENT_REGISTERS];
extern const uint8_t saved_registers[SAVED_REGISTERS];

enum operand_kind { OPERAND_IMMEDIATE, OPERAND_REGISTER, OPERAND_MEMORY };

/* Memory with no base is relative to rip, at `symbol` or else at `label`. */
struct operand {
  uint8_t kind, base, index, scale;
  uint32_t label;
  int64_t number; /* The immediate, or the displacement. */
  struct symbol *symbol;
};

static inline struct operand immediate(int64_t value) {
  return (struct operand){OPERAND_IMMEDIATE, NO_REGISTER, NO_REGISTER, .number = value};
}

static inline struct operand in_register(unsigned number) {
  return (struct operand){OPERAND_REGISTER, (uint8_t)number, NO_REGISTER, .number = 0};
}

static inline struct operand memory_at(unsigned base, int64_t offset) {
  return (struct operand){OPERAND_MEMORY, (uint8_t)base, NO_REGISTER, .number = offset};
}

static inline struct operand further(struct operand memory, int64_t offset) {
  memory.number += offset;
  return memory;
}

/* Conditions, each beside its opposite. */
enum flag_test {
  IF_EQUAL,
  IF_NOT_EQUAL,
  IF_LESS,
  IF_GREATER_EQUAL,
  IF_LESS_EQUAL,
  IF_GREATER,
  IF_BELOW,
  IF_ABOVE_EQUAL,
  IF_BELOW_EQUAL,
  IF_ABOVE,
  IF_SIGN,
  IF_NO_SIGN,
  ALWAYS,
};

/* How a value crosses a call (System V ABI, 3.2.3). */
enum eightbyte_class { CLASS_NONE, CLASS_SSE, CLASS_INTEGER, CLASS_X87, CLASS_MEMORY };

struct passing {
  bool in_memory, on_x87;
  uint8_t classes[2];
  uint8_t registers[2]; /* NO_REGISTER for an eightbyte that is only padding. */
  int64_t stack_offset;
};

/* What the arguments so far have used up. */
struct argument_space {
  unsigned integers, vectors;
  uint64_t stack, stack_alignment;
};

struct frame {
  uint64_t used, size;
  unsigned saved_count;
  struct argument_space named_arguments;
  struct operand result_address, register_area;
  struct operand canary;      /* Its kind is OPERAND_MEMORY if the frame is guarded. */
  struct operand stack_floor; /* Below the frame and everything that alloca has given. */
};

struct debug_information {
  struct writer entries, types, ranges;
  struct name_map files;
  const char *path; /* Of the file that was last looked up. */
  uint32_t path_number;
  struct VECTOR(struct type *) pending_types;
  uint32_t file, line; /* Of the last .loc. */
};

struct generator {
  struct unit *unit;
  struct program *program;
  struct writer *file;
  struct writer code;      /* The function's body, which waits for the size of its frame. */
  struct writer *out;      /* One of the two above. */
  struct writer constants; /* For .rodata. */
  const char *section;
  struct VECTOR(struct symbol *) needed;
  struct name_map by_link_name; /* Filled when an alias first needs it. */
  struct debug_information debug;

  struct function *function;
  struct frame frame;
  struct label epilogue;
  struct location location;
  bool is_reachable;
};

/* The size that instructions work in for an integer or pointer TYPE. */
static inline unsigned word_size(const struct type *type) { return type->size > 4 ? 8 : 4; }

static inline bool uses_sse(const struct type *type) {
  return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE;
}

/* emit.c. SIZE names the registers, and gives a suffix if there are none. Zero gives no suffix. */
void emit_text(struct generator *generator, const char *line);
void emit_format(struct generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);
void emit_unary(struct generator *generator, const char *mnemonic, unsigned size,
                struct operand operand);
void emit_binary(struct generator *generator, const char *mnemonic, unsigned size,
                 struct operand source, struct operand target);
void emit_move(struct generator *generator, unsigned size, struct operand source,
               struct operand target);
void emit_extend(struct generator *generator, unsigned from_size, bool is_unsigned,
                 struct operand source, unsigned to_size, unsigned target);
void emit_address(struct generator *generator, struct operand memory, unsigned target);
void emit_constant(struct generator *generator, int64_t value, unsigned size, unsigned target);
void emit_call(struct generator *generator, struct symbol *symbol);
void emit_set(struct generator *generator, enum flag_test test, unsigned target);
void emit_jump(struct generator *generator, enum flag_test test, struct label *label);
void emit_label(struct generator *generator, struct label *label);
struct label fresh_label(struct generator *generator);
void write_operand(struct generator *generator, struct operand operand, unsigned size);
void write_symbol(struct generator *generator, struct symbol *symbol);
void write_quoted(struct writer *out, struct string text);
const char *register_name(unsigned number, unsigned size);

/* place.c */
const struct node *without_idle_conversions(const struct node *node);

/* Whether NODE can be an operand as it stands, with no instruction to prepare it. */
bool direct_operand(const struct generator *generator, const struct node *node,
                    struct operand *operand);

/* A simple integer or pointer can be computed in any register, and changes no other but r11. */
bool is_simple(const struct generator *generator, const struct node *node);
bool is_simple_place(const struct generator *generator, const struct node *node);

/* The operand for a place, or for what a pointer points to. SCRATCH is rax unless it is simple. */
struct operand locate(struct generator *generator, const struct node *place, unsigned scratch);
struct operand locate_symbol(struct generator *generator, struct symbol *symbol, unsigned scratch);
struct operand locate_target(struct generator *generator, const struct node *pointer,
                             unsigned scratch);

/* MEMORY as an operand that does not depend on r11, rax or rcx, but perhaps on SCRATCH. */
struct operand settle(struct generator *generator, struct operand memory, unsigned scratch);

/* move.c */
void load_word(struct generator *generator, const struct type *type, struct operand source,
               unsigned target);
void load_value(struct generator *generator, const struct type *type, struct operand source);
void store_value(struct generator *generator, const struct type *type, struct operand target);
struct operand spill(struct generator *generator, const struct type *type);
void reload(struct generator *generator, const struct type *type, struct operand slot);
void load_bytes(struct generator *generator, struct operand source, unsigned count,
                unsigned target);
void copy_memory(struct generator *generator, struct operand source, struct operand target,
                 uint64_t size);
void clear_memory(struct generator *generator, struct operand target, uint64_t size);
void load_bit_field(struct generator *generator, const struct member *field, struct operand place);
void store_bit_field(struct generator *generator, const struct member *field, struct operand place);

/* expression.c and assignment.c */
void generate(struct generator *generator, const struct node *node);
void generate_effects(struct generator *generator, const struct node *node);
void generate_assignment(struct generator *generator, const struct node *node, bool wants_value);
void generate_post_add(struct generator *generator, const struct node *node, bool wants_value);

/* integer.c. TARGET is rax unless NODE is simple. */
void generate_into(struct generator *generator, const struct node *node, unsigned target);
void generate_word_operation(struct generator *generator, const struct node *node, unsigned target);
const char *integer_mnemonic(const struct node *node);

/* Leaves LEFT in rax, and returns where RIGHT is: a direct operand, or rcx. */
struct operand generate_pair(struct generator *generator, const struct node *left,
                             const struct node *right);

/* real.c */
struct operand real_constant(struct generator *generator, const struct type *type,
                             long double value);
void generate_real_operation(struct generator *generator, const struct node *node);
enum flag_test compare_reals(struct generator *generator, const struct node *node);
void convert_real(struct generator *generator, const struct type *from, const struct type *to);

/* wide.c */
void generate_wide_operation(struct generator *generator, const struct node *node);
enum flag_test compare_wide(struct generator *generator, const struct node *node);
void convert_wide(struct generator *generator, const struct type *from, const struct type *to);

/* branch.c */
void generate_branch(struct generator *generator, const struct node *condition, bool when,
                     struct label *target);
void generate_truth(struct generator *generator, const struct node *condition);

/* abi.c */
struct passing pass_result(const struct generator *generator, const struct type *type);
/* On the stack. What a typedef adds does not count. */
uint64_t argument_alignment(const struct type *type);
struct passing pass_argument(const struct generator *generator, const struct type *type,
                             struct argument_space *space);
void load_eightbytes(struct generator *generator, const struct passing *passing, uint64_t size,
                     struct operand source);
void store_eightbytes(struct generator *generator, const struct passing *passing,
                      struct operand target);

/* call.c and varargs.c */
void generate_call(struct generator *generator, const struct node *node);
void save_argument_registers(struct generator *generator);
void generate_va_start(struct generator *generator, const struct node *node);
void generate_va_arg(struct generator *generator, const struct node *node);

/* frame.c */
void lay_out_frame(struct generator *generator);
struct operand new_slot(struct generator *generator, uint64_t size, uint64_t alignment);
struct operand variable_operand(const struct symbol *variable);

/* step.c, switch.c, asm.c and function.c */
void generate_steps(struct generator *generator, const struct step *step);
void generate_switch(struct generator *generator, const struct step *step);
void generate_asm(struct generator *generator, const struct asm_statement *statement);
void generate_return(struct generator *generator, const struct node *value);

/* symbol.c */
void require_symbol(struct generator *generator, struct symbol *symbol);
bool is_reached_directly(const struct generator *generator, const struct symbol *symbol);
bool is_fixed_in_module(const struct generator *generator, const struct symbol *symbol);
void begin_symbol(struct generator *generator, struct symbol *symbol);
void enter_section(struct generator *generator, const char *description);

/* data.c */
void write_static_data(struct generator *generator, const struct static_data *data);
void write_data_address(struct generator *generator, const struct data_address *address);

/* The files of cc/debug. These do nothing without -g. */
void mark_line(struct generator *generator, struct location location);
void mark_block(struct generator *generator, uint32_t *label);
void describe_function(struct generator *generator);
void describe_static(struct generator *generator, struct symbol *variable);
void finish_debug_information(struct generator *generator);

#endif
