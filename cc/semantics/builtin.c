/* Builtins for hints, bits, overflow and the stack, and the way to every table of builtins. */
#include "cc/semantics/builtin.h"

#include "support/bits.h"

static const struct {
  const char *signature, *names;
} library_functions[] = {
    {"ppPz", "memcpy memmove mempcpy"},
    {"ppiz", "memset"},
    {"iPPz", "memcmp bcmp"},
    {"pPiz", "memchr"},
    {"vpz", "bzero"},
    {"zS", "strlen"},
    {"zSz", "strnlen"},
    {"iSS", "strcmp strcasecmp"},
    {"iSSz", "strncmp strncasecmp"},
    {"ssS", "strcpy strcat stpcpy"},
    {"ssSz", "strncpy strncat"},
    {"sSi", "strchr strrchr"},
    {"sSS", "strstr strpbrk"},
    {"zSS", "strspn strcspn"},
    {"sS", "strdup"},
    {"pz", "malloc"},
    {"pzz", "calloc"},
    {"ppz", "realloc"},
    {"vp", "free"},
    {"v", "abort"},
    {"vi", "exit _exit"},
    {"iS.", "printf"},
    {"isS.", "sprintf"},
    {"iszS.", "snprintf"},
    {"iS", "puts"},
    {"ii", "abs putchar"},
    {"ll", "labs"},
    {"qq", "llabs"},
    {"dd", "sqrt floor ceil trunc round rint sin cos tan atan exp log log2 log10 fabs"},
    {"ff", "sqrtf floorf ceilf truncf roundf rintf sinf cosf expf logf"},
    {"ee", "sqrtl floorl ceill"},
    {"ddd", "pow fmod fmin fmax atan2 copysign"},
    {"fff", "powf fmodf fminf fmaxf copysignf"},
    {"eee", "copysignl"},
    {"ddi", "ldexp"},
};

const char *library_signature(struct string name) {
  for (size_t i = 0; i < COUNT_OF(library_functions); i++) {
    struct string rest = string_of(library_functions[i].names);
    for (struct string word; string_next_field(&rest, ' ', &word);)
      if (string_equal(word, name))
        return library_functions[i].signature;
  }
  return NULL;
}

struct node *reusable(struct builder *builder, struct node *value, struct node **setup) {
  return value->kind <= NODE_REAL ? value : symbol_node(builder, save_value(builder, value, setup));
}

static struct type *result_type(const struct builtin_call *call) {
  return signature_type(call->builder, call->row->signature[0]);
}

static struct node *evaluate_only(const struct builtin_call *call) { return call->arguments[0]; }

static struct node *constant_p(const struct builtin_call *call) {
  const struct node *node = call->arguments[0];
  bool is_string = node->kind == NODE_ADDRESS && node->left->kind == NODE_SYMBOL &&
                   node->left->symbol->is_string;
  return int_node(call->builder, node->kind <= NODE_REAL || is_string);
}

static struct node *unknown_object_size(const struct builtin_call *call) {
  const struct node *kind = call->arguments[1];
  return size_node(call->builder, kind->kind == NODE_INTEGER && kind->integer & 2 ? 0 : UINT64_MAX);
}

/* A builtin that is one node. */
static struct node *primitive(const struct builtin_call *call) {
  return new_effect(call->builder, call->row->code, result_type(call),
                    call->row->signature[1] ? call->arguments[0] : NULL, NULL);
}

static struct node *follow(struct builder *builder, struct node *frame, int64_t slot) {
  struct node *slots = convert(builder, frame, pointer_type(builder, frame->type));
  return value_of(builder, build_dereference(builder, build_binary(builder, NODE_ADD, slots,
                                                                   int_node(builder, slot))));
}

/* A frame starts with the caller's frame pointer, then the return address. */
static struct node *walk_frames(const struct builtin_call *call) {
  const struct node *level = call->arguments[0];
  if (level->kind != NODE_INTEGER)
    refuse(call->builder, "the level must be a constant");
  struct node *frame = new_effect(call->builder, NODE_FRAME_ADDRESS, result_type(call), NULL, NULL);
  for (int64_t i = 0; i < level->integer; i++)
    frame = follow(call->builder, frame, 0);
  return call->row->code ? follow(call->builder, frame, 1) : frame;
}

static struct node *byte_swap(const struct builtin_call *call) {
  struct node *value = call->arguments[0];
  if (value->kind != NODE_INTEGER)
    return new_node(call->builder, NODE_BYTE_SWAP, value->type, value, NULL);
  uint64_t swapped = 0;
  for (unsigned i = 0; i < value->type->size; i++)
    swapped = swapped << 8 | ((uint64_t)value->integer >> 8 * i & 0xff);
  return integer_node(call->builder, value->type, (int64_t)swapped);
}

static struct node *find_bit(struct builder *builder, enum node_kind kind, struct node *value) {
  uint64_t bits = (uint64_t)value->integer & low_bits((unsigned)value->type->size * 8);
  if (value->kind != NODE_INTEGER || !bits)
    return new_node(builder, kind, basic_type(builder, TYPE_INT), value, NULL);
  return int_node(builder, kind == NODE_LOWEST_BIT ? lowest_set_bit(bits) : bit_width(bits) - 1);
}

static struct node *trailing_zeros(const struct builtin_call *call) {
  return find_bit(call->builder, NODE_LOWEST_BIT, call->arguments[0]);
}

static struct node *leading_zeros(const struct builtin_call *call) {
  struct node *value = call->arguments[0];
  return build_binary(call->builder, NODE_XOR, find_bit(call->builder, NODE_HIGHEST_BIT, value),
                      int_node(call->builder, (int64_t)value->type->size * 8 - 1));
}

static struct node *first_set(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *setup = NULL;
  struct node *value = reusable(builder, call->arguments[0], &setup);
  struct node *position = build_binary(builder, NODE_ADD, find_bit(builder, NODE_LOWEST_BIT, value),
                                       int_node(builder, 1));
  return sequence(builder, setup,
                  build_conditional(builder, value, position, int_node(builder, 0)));
}

/* The code is a mask for the result: 1 gives the parity. */
static struct node *count_bits(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *value = call->arguments[0];
  struct node *count =
      value->kind == NODE_INTEGER
          ? int_node(builder, count_set_bits((uint64_t)value->integer))
          : build_call(builder, library_function(builder, "__popcountdi2", "iz"), &value, 1);
  return build_binary(builder, NODE_AND, count, int_node(builder, call->row->code));
}

/* The operation is done in 128 bits, where no result is mistaken for one that fits in 64. */
static struct node *checked_arithmetic(const struct builtin_call *call) {
  struct builder *builder = call->builder;
  struct node *const *arguments = call->arguments;
  struct node *target = build_dereference(builder, arguments[2]);
  const struct node *const operands[] = {arguments[0], arguments[1], target};
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    if (!is_integer(operands[i]->type) || is_int128(operands[i]->type))
      refuse(builder, "'%s' needs integers of up to 64 bits", call->row->name);
  struct type *wide = basic_type(builder, TYPE_INT128);
  struct node *setup = NULL;
  struct node *exact = reusable(
      builder,
      build_binary(builder, call->row->code, convert(builder, arguments[0], wide), arguments[1]),
      &setup);
  struct node *stored = build_assignment(builder, target, exact);
  struct node *differs = build_binary(builder, NODE_NOT_EQUAL, stored, exact);
  return sequence(builder, setup, convert(builder, differs, result_type(call)));
}

static struct node *list_of(const struct builtin_call *call, size_t index) {
  struct node *list = call->arguments[index];
  if (!is_pointer(list->type) || !is_record(list->type->base))
    refuse(call->builder, "'%s' needs a va_list", call->row->name);
  return list;
}

static struct node *start_arguments(const struct builtin_call *call) {
  const struct function *function = call->builder->function;
  if (!function || !function->symbol->type->is_variadic)
    refuse(call->builder, "'va_start' is used in a function with fixed arguments");
  return new_effect(call->builder, NODE_VA_START, result_type(call), list_of(call, 0), NULL);
}

static struct node *copy_arguments(const struct builtin_call *call) {
  return build_assignment(call->builder, build_dereference(call->builder, list_of(call, 0)),
                          build_dereference(call->builder, list_of(call, 1)));
}

/* One row for each of int, long and long long. */
#define FOR_EACH_WIDTH(name, build, code)                                                          \
  {name, "iu", build, code}, {name "l", "iz", build, code}, { name "ll", "iQ", build, code }

#define CHECKED(name, kind)                                                                        \
  {"__builtin_" name "_overflow", "b???", checked_arithmetic, kind},                               \
      {"__builtin_s" name "_overflow", "bii?", checked_arithmetic, kind},                          \
      {"__builtin_s" name "l_overflow", "bll?", checked_arithmetic, kind},                         \
      {"__builtin_s" name "ll_overflow", "bqq?", checked_arithmetic, kind},                        \
      {"__builtin_u" name "_overflow", "buu?", checked_arithmetic, kind},                          \
      {"__builtin_u" name "l_overflow", "bzz?", checked_arithmetic, kind}, {                       \
    "__builtin_u" name "ll_overflow", "bQQ?", checked_arithmetic, kind                             \
  }

const struct builtin general_builtins[] = {
    {"__builtin_expect", "ll_", evaluate_only, 0},
    {"__builtin_expect_with_probability", "ll__", evaluate_only, 0},
    {"__builtin_unreachable", "v", primitive, NODE_TRAP},
    {"__builtin_trap", "v", primitive, NODE_TRAP},
    {"__builtin_va_start", "v?.", start_arguments, 0},
    {"__builtin_va_end", "v?", evaluate_only, 0},
    {"__builtin_va_copy", "v??", copy_arguments, 0},
    {"__builtin_constant_p", "i?", constant_p, 0},
    {"__builtin_prefetch", "v?.", evaluate_only, 0},
    {"__builtin_assume_aligned", "pP_.", evaluate_only, 0},
    {"__builtin_extract_return_addr", "pp", evaluate_only, 0},
    {"__builtin_object_size", "z?i", unknown_object_size, 0},
    {"__builtin_alloca", "pz", primitive, NODE_ALLOCA},
    {"alloca", "pz", primitive, NODE_ALLOCA},
    {"__builtin_frame_address", "pu", walk_frames, false},
    {"__builtin_return_address", "pu", walk_frames, true},
    {"__builtin_bswap16", "hh", byte_swap, 0},
    {"__builtin_bswap32", "uu", byte_swap, 0},
    {"__builtin_bswap64", "zz", byte_swap, 0},
    FOR_EACH_WIDTH("__builtin_ctz", trailing_zeros, 0),
    FOR_EACH_WIDTH("__builtin_clz", leading_zeros, 0),
    FOR_EACH_WIDTH("__builtin_ffs", first_set, 0),
    FOR_EACH_WIDTH("__builtin_popcount", count_bits, UINT8_MAX),
    FOR_EACH_WIDTH("__builtin_parity", count_bits, 1),
    CHECKED("add", NODE_ADD),
    CHECKED("sub", NODE_SUBTRACT),
    CHECKED("mul", NODE_MULTIPLY),
    {0},
};

const struct builtin *find_builtin(struct string name) {
  const struct builtin *const tables[] = {general_builtins, floating_builtins, atomic_builtins};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const struct builtin *row = tables[i]; row->name; row++)
      if (string_is(name, row->name))
        return row;
  return NULL;
}

struct node *build_builtin(struct builder *builder, const struct builtin *row,
                           struct node **arguments, size_t count) {
  const char *letters = row->signature + 1;
  size_t wanted = strcspn(letters, ".");
  if (count < wanted || (count > wanted && !letters[wanted]))
    refuse(builder, "too %s arguments to '%s'", count < wanted ? "few" : "many", row->name);
  struct node *effects = NULL;
  for (size_t i = 0; i < count; i++) {
    bool is_unused = i >= wanted || letters[i] == '_';
    arguments[i] = is_unused || letters[i] == '?'
                       ? value_of(builder, arguments[i])
                       : convert_implicitly(builder, arguments[i],
                                            signature_type(builder, letters[i]), "argument");
    if (is_unused && arguments[i]->has_effects)
      effects = sequence(builder, effects, arguments[i]);
  }
  struct builtin_call call = {builder, row, arguments};
  struct node *node = sequence(builder, effects, value_of(builder, row->build(&call)));
  return row->signature[0] == '?' ? node : convert(builder, node, result_type(&call));
}
