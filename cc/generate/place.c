/* Finds the operand for an object, and uses the addressing modes to do as much as they can. */
#include "cc/generate/internal.h"

/* Asking whether a tree is simple must not cost more than generating it. */
enum { TALLEST_SIMPLE_TREE = 10, LARGEST_DISPLACEMENT_BITS = 25 };

const struct node *without_idle_conversions(const struct node *node) {
  for (; node->kind == NODE_CONVERT; node = node->left) {
    const struct type *to = node->type;
    const struct type *from = node->left->type;
    bool is_idle = is_word(to) && is_word(from) && to->size >= 4 && to->size <= from->size;
    if (!is_idle && to->kind != from->kind)
      break;
  }
  return node;
}

static bool is_displacement(const struct node *node) {
  return node->kind == NODE_INTEGER && fits_signed(node->integer, LARGEST_DISPLACEMENT_BITS);
}

static bool direct_symbol(const struct generator *generator, struct symbol *symbol,
                          struct operand *operand) {
  if (symbol->storage == STORAGE_AUTOMATIC) {
    *operand = variable_operand(symbol);
    return !symbol->is_indirect;
  }
  *operand = memory_at(NO_REGISTER, 0);
  operand->symbol = symbol;
  return is_reached_directly(generator, symbol);
}

static bool direct_place(const struct generator *generator, const struct node *node,
                         struct operand *operand) {
  if (node->kind == NODE_SYMBOL)
    return direct_symbol(generator, node->symbol, operand);
  if (node->kind == NODE_MEMBER) {
    if (node->height > TALLEST_SIMPLE_TREE || !direct_place(generator, node->left, operand))
      return false;
    operand->number += node->member->offset;
    return fits_signed(operand->number, 32);
  }
  if (node->kind != NODE_DEREFERENCE || node->height > TALLEST_SIMPLE_TREE)
    return false;
  const struct node *pointer = without_idle_conversions(node->left);
  int64_t offset = 0;
  if (pointer->kind == NODE_ADD && is_displacement(pointer->right)) {
    offset = pointer->right->integer;
    pointer = without_idle_conversions(pointer->left);
  }
  if (pointer->kind == NODE_SYMBOL && pointer->symbol->home_register)
    *operand = memory_at(pointer->symbol->home_register, 0);
  else if (pointer->kind != NODE_ADDRESS || !direct_place(generator, pointer->left, operand))
    return false;
  operand->number += offset;
  return fits_signed(operand->number, 32);
}

bool direct_operand(const struct generator *generator, const struct node *node,
                    struct operand *operand) {
  if (node->kind == NODE_INTEGER) {
    *operand =
        immediate(node->type->size > 4 ? node->integer : sign_extend((uint64_t)node->integer, 32));
    return fits_signed(operand->number, 32);
  }
  node = without_idle_conversions(node);
  return !is_bit_field(node) && direct_place(generator, node, operand);
}

static bool is_simple_value(const struct generator *generator, const struct node *node,
                            bool may_index);

static bool has_simple_address(const struct generator *generator, const struct node *node,
                               bool may_index) {
  while (node->kind == NODE_MEMBER)
    node = node->left;
  if (node->kind == NODE_SYMBOL)
    return !node->symbol->is_thread_local;
  return node->kind == NODE_DEREFERENCE && is_simple_value(generator, node->left, may_index);
}

/* An index goes in r11, so it cannot have an index of its own. */
static bool is_simple_value(const struct generator *generator, const struct node *node,
                            bool may_index) {
  if (!is_word(node->type))
    return false;
  switch (node->kind) {
  case NODE_INTEGER:
  case NODE_LABEL_ADDRESS:
    return true;
  case NODE_SYMBOL:
  case NODE_DEREFERENCE:
  case NODE_MEMBER:
    return !is_bit_field(node) && has_simple_address(generator, node, may_index);
  case NODE_ADDRESS:
    return has_simple_address(generator, node->left, may_index);
  case NODE_CONVERT:
    return node->type->kind != TYPE_BOOL && is_simple_value(generator, node->left, may_index);
  default:
    if (node->kind < NODE_ADD || node->kind > NODE_SHIFT_RIGHT)
      return false;
    return is_simple_value(generator, node->left, may_index) &&
           (is_displacement(node->right) || (may_index && is_pointer(node->type) &&
                                             is_simple_value(generator, node->right, false)));
  }
}

bool is_simple(const struct generator *generator, const struct node *node) {
  return node->height <= TALLEST_SIMPLE_TREE && is_simple_value(generator, node, true);
}

bool is_simple_place(const struct generator *generator, const struct node *node) {
  return node->height <= TALLEST_SIMPLE_TREE && has_simple_address(generator, node, true);
}

static void emit_with_modifier(struct generator *generator, const char *before,
                               struct symbol *symbol, const char *after, unsigned target) {
  write_text(generator->out, before);
  write_symbol(generator, symbol);
  write_text(generator->out, after);
  write_text(generator->out, register_name(target, 8));
  write_char(generator->out, '\n');
}

/* The sequences are those of the ABI, which a linker recognises and may shorten. */
static void load_thread_local_address(struct generator *generator, struct symbol *symbol) {
  bool is_library = generator->unit->settings.code_model == CODE_FOR_LIBRARY;
  if (is_library && !generator->unit->settings.has_static_tls &&
      !(symbol->attributes.flags & ATTRIBUTE_INITIAL_EXEC)) {
    emit_text(generator, ".byte 0x66");
    emit_with_modifier(generator, "\tlea ", symbol, "@tlsgd(%rip),", RDI);
    emit_text(generator, ".byte 0x66,0x66,0x48");
    emit_text(generator, "call __tls_get_addr@PLT");
    return;
  }
  emit_text(generator, "mov %fs:0,%rax");
  if (!is_library && is_fixed_in_module(generator, symbol))
    emit_with_modifier(generator, "\tlea ", symbol, "@tpoff(%rax),", RAX);
  else
    emit_with_modifier(generator, "\tadd ", symbol, "@gottpoff(%rip),", RAX);
}

struct operand locate_symbol(struct generator *generator, struct symbol *symbol, unsigned scratch) {
  struct operand operand;
  if (direct_symbol(generator, symbol, &operand))
    return operand;
  if (symbol->is_indirect)
    emit_move(generator, 8, operand, in_register(scratch));
  else if (symbol->is_thread_local)
    load_thread_local_address(generator, symbol);
  else
    emit_with_modifier(generator, "\tmov ", symbol, "@GOTPCREL(%rip),", scratch);
  return memory_at(scratch, 0);
}

static struct operand collapse(struct generator *generator, struct operand memory,
                               unsigned scratch) {
  emit_address(generator, memory, scratch);
  return memory_at(scratch, 0);
}

struct operand settle(struct generator *generator, struct operand memory, unsigned scratch) {
  bool is_fragile = memory.index != NO_REGISTER || memory.base == RAX || memory.base == RCX;
  return is_fragile ? collapse(generator, memory, scratch) : memory;
}

/* Leaves a margin, since a caller may go on to reach a few eightbytes further. */
static struct operand displace(struct generator *generator, struct operand memory, int64_t offset,
                               unsigned scratch) {
  if (!fits_signed(memory.number + offset, 31))
    memory = collapse(generator, memory, scratch);
  memory.number += offset;
  return fits_signed(memory.number, 31) ? memory : collapse(generator, memory, scratch);
}

static struct operand locate_element(struct generator *generator, const struct node *sum,
                                     unsigned scratch) {
  const struct node *index = without_idle_conversions(sum->right);
  int64_t scale = 1;
  if (index->kind == NODE_MULTIPLY && index->right->kind == NODE_INTEGER &&
      is_power_of_two((uint64_t)index->right->integer) && (uint64_t)index->right->integer <= 8) {
    scale = index->right->integer;
    index = without_idle_conversions(index->left);
  }
  struct operand element = memory_at(RAX, 0);
  struct operand count;
  if (index->height <= TALLEST_SIMPLE_TREE && is_simple_value(generator, index, false)) {
    element = locate_target(generator, sum->left, scratch);
    if (element.base == NO_REGISTER || element.index != NO_REGISTER)
      element = collapse(generator, element, scratch);
    if (!direct_operand(generator, index, &count) || count.kind != OPERAND_REGISTER) {
      generate_into(generator, index, R11);
      count = in_register(R11);
    }
    element.index = count.base;
  } else {
    emit_move(generator, 8, generate_pair(generator, sum->left, index), in_register(RCX));
    element.index = RCX;
  }
  element.scale = (uint8_t)scale;
  return element;
}

struct operand locate_target(struct generator *generator, const struct node *pointer,
                             unsigned scratch) {
  pointer = without_idle_conversions(pointer);
  if (pointer->kind == NODE_ADDRESS)
    return locate(generator, pointer->left, scratch);
  if (pointer->kind == NODE_ADD && is_displacement(pointer->right))
    return displace(generator, locate_target(generator, pointer->left, scratch),
                    pointer->right->integer, scratch);
  if (pointer->kind == NODE_ADD)
    return locate_element(generator, pointer, scratch);
  if (pointer->kind == NODE_SYMBOL && pointer->symbol->home_register)
    return memory_at(pointer->symbol->home_register, 0);
  generate_into(generator, pointer, scratch);
  return memory_at(scratch, 0);
}

struct operand locate(struct generator *generator, const struct node *place, unsigned scratch) {
  switch (place->kind) {
  case NODE_SYMBOL:
    return locate_symbol(generator, place->symbol, scratch);
  case NODE_DEREFERENCE:
    return locate_target(generator, place->left, scratch);
  case NODE_MEMBER:
    return displace(generator, locate(generator, place->left, scratch), place->member->offset,
                    scratch);
  default:
    generate(generator, place); /* It is a structure, so this gives its address. */
    return memory_at(RAX, 0);
  }
}
