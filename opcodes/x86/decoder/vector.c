/* Reads the VEX, EVEX and XOP prefixes, and adds what they say to a decoded instruction. */
#include "opcodes/x86/decoder/decoder.h"

enum {
  VEX_MAPS = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 5 | 1 << 7,
  XOP_MAPS = 1 << 8 | 1 << 9 | 1 << 10
};

/* The byte with W, vvvv, L and pp, which all the vector prefixes have. */
static void read_vvvv_byte(struct decoder *decoder, uint8_t byte, struct opcode *opcode) {
  decoder->vector.w = byte >> 7;
  decoder->vector.vvvv = ~byte >> 3 & 15;
  decoder->vector.length = byte >> 2 & 1;
  opcode->prefix = byte & 3;
}

static bool read_evex(struct decoder *decoder, struct opcode *opcode) {
  const uint8_t *bytes = decoder->at;
  opcode->map = bytes[0] & 7;
  decoder->high_rex = (bytes[0] & 8 ? X86_REX_B : 0) | (bytes[1] & 4 ? 0 : X86_REX_X);
  bool has_apx = decoder->dialect->mode == 64;
  if (opcode->map == 0 || (opcode->map == X86_APX_MAP && !has_apx))
    return false;
  decoder->vector.map = opcode->map;
  read_vvvv_byte(decoder, bytes[1], opcode);
  decoder->vector.high_reg = decoder->dialect->mode == 64 ? ~bytes[0] & 16 : 0;
  decoder->vector.high_vvvv = (~bytes[2] & 8) << 1;
  decoder->vector.b = bytes[2] >> 4 & 1;
  decoder->vector.length = bytes[2] >> 5 & 3;
  decoder->vector.last_byte = bytes[2];
  if (opcode->map == X86_APX_MAP) {
    decoder->data_bits = (opcode->prefix == X86_66) != (decoder->data_bits == 16) ? 16 : 32;
  } else {
    decoder->decoded->x86.mask = bytes[2] & 7;
    decoder->decoded->x86.zeroing = bytes[2] >> 7;
  }
  decoder->scheme = X86_EVEX;
  if (decoder->high_rex && !has_apx) {
    /* The byte that told EVEX from bound still counts as ModRM. */
    decoder->modrm = bytes[0];
    decoder->vector.vvvv = 0;
    decoder->at += 2;
    return false;
  }
  decoder->at += 3;
  return true;
}

bool x86_read_vector_prefix(struct decoder *decoder, struct opcode *opcode) {
  const uint8_t *bytes = decoder->at;
  unsigned extensions = ~bytes[0] >> 5 & 7;
  decoder->high_rex = 0;
  if (decoder->opcode != 0xc5)
    decoder->least_size = (size_t)(bytes - decoder->start) + (decoder->opcode == 0x62 ? 4 : 3);
  decoder->rex = decoder->dialect->mode == 64 ? extensions : 0;
  if (decoder->opcode == 0xc5) {
    opcode->map = 1;
    extensions &= X86_REX_R;
    read_vvvv_byte(decoder, bytes[0] & 0x7f, opcode);
    decoder->at++;
  } else if (decoder->opcode == 0x62) {
    if (!read_evex(decoder, opcode))
      return false;
  } else {
    opcode->map = bytes[0] & 31;
    if (!((decoder->opcode == 0x8f ? XOP_MAPS : VEX_MAPS) >> opcode->map & 1))
      return false;
    read_vvvv_byte(decoder, bytes[1], opcode);
    decoder->at += 2;
  }
  decoder->scheme = decoder->opcode == 0x62   ? X86_EVEX
                    : decoder->opcode == 0x8f ? X86_XOP
                                              : X86_VEX;
  decoder->rex =
      decoder->dialect->mode == 64 ? extensions | (decoder->vector.w ? X86_REX_W : 0) : 0;
  if (decoder->scheme == X86_XOP && decoder->dialect->mode != 64)
    decoder->rex = extensions & ~X86_REX_B;
  if (opcode->map == X86_APX_MAP) /* The byte registers are spl to dil, as after REX. */
    decoder->rex |= X86_REX;
  decoder->opcode = *decoder->at++;
  return !(decoder->high_rex & X86_REX_X) || *decoder->at < 0xc0; /* Only an index has that bit. */
}

static void add_rounding(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  instruction->rounding = form->vector & X86_SUPPRESSES
                              ? X86_SUPPRESS_EXCEPTIONS
                              : X86_ROUND_NEAREST + decoder->vector.length;
  instruction->misused_evex = !(form->vector & (X86_ROUNDS | X86_SUPPRESSES));
}

unsigned x86_broadcast_size(const struct decoder *decoder, const struct x86_form *form) {
  if (form->broadcast_size == 2)
    return decoder->vector.w ? 4 : 2;
  if (form->broadcast_size || form->quirks & X86_LOOSE_BROADCAST)
    return decoder->vector.w ? 8 : 4;
  return 0;
}

static void add_broadcast(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  struct x86_operand *memory = instruction->operands;
  while (memory < instruction->operands + instruction->operand_count && !memory->size)
    memory++;
  if (memory == instruction->operands + instruction->operand_count)
    return;

  unsigned element = x86_broadcast_size(decoder, form);
  if (form->broadcast_size == 2)
    element = 2;
  /* With W, GNU counts quadwords for nearly any operand: in AT&T syntax, even for one that is no
     vector. */
  bool is_full_of_halves = element == 2 && form->quirks & X86_LOOSE_BROADCAST;
  if (element && (!decoder->vector.w || is_full_of_halves))
    instruction->broadcast = memory->size / element;
  else
    instruction->broadcast = 2U << decoder->vector.length;
  instruction->misused_evex =
      !element && (decoder->dialect->syntax == X86_INTEL || !decoder->vector.w ||
                   (form->quirks & X86_SCALAR && instruction->operands[0].kind != X86_INVALID));
  memory->size = (uint8_t)element;
}

static bool needs_evex(const struct decoder *decoder) {
  const struct vector_prefix *vector = &decoder->vector;
  return vector->b || decoder->decoded->x86.mask || vector->length >= 2 || vector->high_reg ||
         vector->high_vvvv || decoder->high_rex ||
         (!has_memory_modrm(decoder) && decoder->rex & X86_REX_X && vector->map != X86_APX_MAP);
}

/* The number of the vector or tile that an operand is, or has for an index. Else, -1. */
static int vector_number(const struct x86_operand *operand) {
  if (operand->reg.class == X86_TILE && operand->reg.number >= X86_TILE_COUNT)
    return -1;
  if (operand->reg.class)
    return operand->reg.number;
  return x86_is_vector_class(operand->index.class) ? operand->index.number : -1;
}

static void mark_pair(struct x86_operand *a, struct x86_operand *b) {
  if (vector_number(a) >= 0 && vector_number(a) == vector_number(b))
    a->clashes = b->clashes = true;
}

static void mark_clashes(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  struct x86_operand *operands = instruction->operands;
  if (form->scheme == X86_VEX) {
    mark_pair(&operands[0], &operands[1]);
    mark_pair(&operands[0], &operands[2]);
    mark_pair(&operands[1], &operands[2]);
  } else if (form->layout & X86_HAS_VSIB) {
    if (instruction->operand_count == 2 && operands[0].kind == X86_REGISTER &&
        decoder->dialect->syntax == X86_ATT)
      operands[1].clashes = vector_number(&operands[0]) == vector_number(&operands[1]);
  } else if (vector_number(&operands[0]) == vector_number(&operands[1]) ||
             vector_number(&operands[0]) == vector_number(&operands[2])) {
    operands[0].kind = X86_INVALID;
  }
}

/* APX's own reading of EVEX's last byte. */
static void finish_promoted_form(struct decoder *decoder, const struct x86_form *form) {
  const struct vector_prefix *vector = &decoder->vector;
  struct x86_instruction *instruction = &decoder->decoded->x86;
  if (form->vector & X86_CONDITIONAL) {
    instruction->default_flags = X86_HAS_DEFAULT_FLAGS | (~vector->vvvv & 15);
    instruction->misused_evex = vector->b;
    return;
  }
  instruction->mask &= ~X86_APX_NF;
  bool has_nf = vector->last_byte & X86_APX_NF && !(form->vector & X86_SETS_NF);
  instruction->misused_nf = has_nf && !(form->vector & X86_TAKES_NF);
  if (has_nf && !instruction->misused_nf)
    add_shown_prefix(instruction, X86_PREFIX_NO_FLAGS);
  else if (form->text & X86_MARKS_EVEX && !needs_evex(decoder))
    add_shown_prefix(instruction, X86_PREFIX_EVEX);
}

/* Whether the prefix has bits set that leave nothing but "(bad)". */
static bool has_reserved_bits(const struct decoder *decoder, const struct x86_form *form) {
  enum { ZEROING = 0x80, LENGTH = 0x60, MASK = 0x03 };
  const struct vector_prefix *vector = &decoder->vector;
  if (form->vector & X86_CONDITIONAL)
    return vector->last_byte & (ZEROING | LENGTH);
  if (vector->map == X86_APX_MAP &&
      (vector->last_byte & (ZEROING | LENGTH | MASK) || (vector->high_vvvv && !vector->b)))
    return true;
  return vector->vvvv && !(form->layout & X86_HAS_VVVV);
}

void x86_finish_vector_form(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  if (!(form->layout & X86_HAS_MODRM) && !decoder->modrm)
    decoder->modrm = *decoder->after_opcode; /* "(bad)" has none, but shows rounding. */
  if (has_reserved_bits(decoder, form)) {
    x86_reject(decoder, decoder->after_opcode);
    return;
  }
  if (form->scheme == X86_APX || decoder->vector.map == X86_APX_MAP) {
    finish_promoted_form(decoder, form);
    return;
  }
  if (form->layout & X86_DISTINCT)
    mark_clashes(decoder, form);
  if (form->text & X86_MARKS_VEX)
    add_shown_prefix(instruction, X86_PREFIX_VEX);
  if (decoder->vector.b && has_memory_modrm(decoder))
    add_broadcast(decoder, form);
  else if (decoder->vector.b && !(form->quirks & X86_IGNORES_ROUNDING))
    add_rounding(decoder, form);
  if (form->text & X86_MARKS_EVEX && !needs_evex(decoder))
    add_shown_prefix(instruction, X86_PREFIX_EVEX);
}
