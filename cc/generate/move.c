/* Moves values between memory and registers, and blocks within memory. No byte outside an object is
   read or written, since it may be another thread's, or on another page. */
#include "cc/generate/internal.h"

enum { LONGEST_UNROLLED_BLOCK = 128, VECTOR_SIZE = 16 };

void load_word(struct generator *generator, const struct type *type, struct operand source,
               unsigned target) {
  if (type->size < 4)
    emit_extend(generator, (unsigned)type->size, type->is_unsigned, source, 4, target);
  else
    emit_move(generator, (unsigned)type->size, source, in_register(target));
}

static const char *sse_move(const struct type *type) {
  return type->kind == TYPE_FLOAT ? "movss" : "movsd";
}

void load_value(struct generator *generator, const struct type *type, struct operand source) {
  if (is_word(type)) {
    load_word(generator, type, source, RAX);
  } else if (uses_sse(type)) {
    emit_binary(generator, sse_move(type), 0, source, in_register(XMM0));
  } else if (type->kind == TYPE_LONG_DOUBLE) {
    emit_unary(generator, "fldt", 0, source);
  } else if (is_int128(type)) {
    emit_move(generator, 8, further(source, 8), in_register(RDX));
    emit_move(generator, 8, source, in_register(RAX));
  } else {
    emit_address(generator, source, RAX);
  }
}

/* For a scalar. A long double leaves the x87 stack. */
void store_value(struct generator *generator, const struct type *type, struct operand target) {
  if (is_word(type)) {
    emit_move(generator, target.kind == OPERAND_REGISTER ? word_size(type) : (unsigned)type->size,
              in_register(RAX), target);
  } else if (uses_sse(type)) {
    emit_binary(generator, sse_move(type), 0, in_register(XMM0), target);
  } else if (type->kind == TYPE_LONG_DOUBLE) {
    emit_unary(generator, "fstpt", 0, target);
  } else {
    emit_move(generator, 8, in_register(RAX), target);
    emit_move(generator, 8, in_register(RDX), further(target, 8));
  }
}

static bool is_held_in_rax(const struct type *type) { return is_word(type) || is_record(type); }

/* Keeps the current value until the end of the step. Of a structure, it keeps the address. */
struct operand spill(struct generator *generator, const struct type *type) {
  uint64_t size = is_held_in_rax(type) ? 8 : type->size;
  struct operand slot = new_slot(generator, size, size);
  if (is_held_in_rax(type))
    emit_move(generator, 8, in_register(RAX), slot);
  else
    store_value(generator, type, slot);
  return slot;
}

void reload(struct generator *generator, const struct type *type, struct operand slot) {
  if (is_held_in_rax(type))
    emit_move(generator, 8, slot, in_register(RAX));
  else
    load_value(generator, type, slot);
}

static unsigned largest_piece(uint64_t count, unsigned limit) {
  return count >= limit ? limit : 1U << (bit_width(count) - 1);
}

/* From 1 to 8 bytes, extended with zeros. SOURCE must not depend on TARGET or r11. */
void load_bytes(struct generator *generator, struct operand source, unsigned count,
                unsigned target) {
  unsigned first = largest_piece(count, 8);
  emit_extend(generator, first, true, source, 8, target);
  if (first == count)
    return;
  /* The last piece overlaps the first. */
  emit_extend(generator, first, true, further(source, count - first), 8, R11);
  emit_binary(generator, "shl", 8, immediate(8 * (count - first)), in_register(R11));
  emit_binary(generator, "or", 8, in_register(R11), in_register(target));
}

static void move_piece(struct generator *generator, unsigned size, struct operand source,
                       struct operand target) {
  emit_binary(generator, size == VECTOR_SIZE ? "movups" : "mov", size, source, target);
}

/* SOURCE may depend on rsi, and TARGET on rdi. This changes those, rcx and xmm15. */
void copy_memory(struct generator *generator, struct operand source, struct operand target,
                 uint64_t size) {
  if (size > LONGEST_UNROLLED_BLOCK) {
    emit_address(generator, source, RSI);
    emit_address(generator, target, RDI);
    emit_constant(generator, (int64_t)size, 8, RCX);
    emit_text(generator, "rep movsb");
    return;
  }
  /* Pieces of eight suit data that has just been written a member at a time. */
  unsigned limit = size > LONGEST_UNROLLED_BLOCK / 4 ? VECTOR_SIZE : 8;
  for (unsigned done = 0, piece; done < size; done += piece) {
    piece = largest_piece(size - done, limit);
    struct operand carrier = in_register(piece == VECTOR_SIZE ? XMM15 : RCX);
    move_piece(generator, piece, further(source, done), carrier);
    move_piece(generator, piece, carrier, further(target, done));
  }
}

void clear_memory(struct generator *generator, struct operand target, uint64_t size) {
  if (size > LONGEST_UNROLLED_BLOCK) {
    emit_address(generator, target, RDI);
    emit_constant(generator, (int64_t)size, 8, RCX);
    emit_constant(generator, 0, 4, RAX);
    emit_text(generator, "rep stosb");
    return;
  }
  if (size >= VECTOR_SIZE)
    emit_text(generator, "xorps %xmm15,%xmm15");
  for (unsigned done = 0, piece; done < size; done += piece) {
    piece = largest_piece(size - done, VECTOR_SIZE);
    move_piece(generator, piece, piece == VECTOR_SIZE ? in_register(XMM15) : immediate(0),
               further(target, done));
  }
}

static void shift_left_by(struct generator *generator, int amount, unsigned target) {
  if (amount)
    emit_binary(generator, amount > 0 ? "shl" : "shr", 8, immediate(abs(amount)),
                in_register(target));
}

/* Takes the field's bits from position BOTTOM in rax, and extends them. */
static void extract_bits(struct generator *generator, const struct member *field, unsigned bottom) {
  if (field->type->is_unsigned && field->bit_width < 32) {
    shift_left_by(generator, -(int)bottom, RAX);
    emit_binary(generator, "and", 4, immediate((int64_t)low_bits(field->bit_width)),
                in_register(RAX));
    return;
  }
  shift_left_by(generator, 64 - field->bit_width - (int)bottom, RAX);
  emit_binary(generator, field->type->is_unsigned ? "shr" : "sar", 8,
              immediate(64 - field->bit_width), in_register(RAX));
}

static unsigned bytes_touched(const struct member *field) {
  return (field->bit_offset + field->bit_width + 7U) / 8;
}

void load_bit_field(struct generator *generator, const struct member *field, struct operand place) {
  unsigned count = bytes_touched(field);
  if (!is_power_of_two(count))
    place = settle(generator, place, RCX);
  load_bytes(generator, place, (unsigned)min_u64(count, 8), RAX);
  if (count <= 8) {
    extract_bits(generator, field, field->bit_offset);
    return;
  }
  emit_extend(generator, 1, true, further(place, 8), 4, RDX);
  emit_format(generator, "shrd $%u,%%rdx,%%rax", field->bit_offset);
  extract_bits(generator, field, 0);
}

/* Stores rax, and leaves there what the field now holds. PLACE must not depend on rdx. */
void store_bit_field(struct generator *generator, const struct member *field,
                     struct operand place) {
  unsigned count = bytes_touched(field);
  for (unsigned done = 0, piece; done < count; done += piece) {
    piece = largest_piece(count - done, 4);
    int shift = field->bit_offset - 8 * (int)done;
    uint64_t mask =
        shift >= 0 ? low_bits(field->bit_width) << shift : low_bits(field->bit_width) >> -shift;
    emit_move(generator, 8, in_register(RAX), in_register(RDX));
    shift_left_by(generator, shift, RDX);
    emit_binary(generator, "xor", piece, further(place, done), in_register(RDX));
    emit_binary(generator, "and", piece, immediate(sign_extend(mask, 8 * piece)), in_register(RDX));
    emit_binary(generator, "xor", piece, in_register(RDX), further(place, done));
  }
  extract_bits(generator, field, 0);
}
