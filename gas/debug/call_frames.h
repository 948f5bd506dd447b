/* Call frame information. The .cfi_ directives record a list of steps for each function, and after
   layout these become .eh_frame, .debug_frame or .sframe. */
#ifndef BINLITE_GAS_DEBUG_CALL_FRAMES_H
#define BINLITE_GAS_DEBUG_CALL_FRAMES_H

#include "gas/assembler.h"

enum frame_table_kind {
  TABLE_EH_FRAME = 1 << 0,
  TABLE_DEBUG_FRAME = 1 << 1,
  TABLE_SFRAME = 1 << 2
};

enum frame_step_kind {
  STEP_RULE,    /* Bytes that may move into a CIE, if only such steps come before them. */
  STEP_BYTES,   /* Bytes that stay in the FDE. */
  STEP_ADVANCE, /* What follows holds from `symbol` on. */
  STEP_FIELD,   /* `value`, stored as `encoding` says. A LEB128 has no `size`. */
  STEP_LABEL,   /* `symbol` is to be defined here. */
};

enum { FRAME_STEP_ROOM = 24, AUGMENTATION_ROOM = 4 };

struct frame_step {
  struct frame_step *next;
  uint8_t kind, size, encoding;
  union {
    uint8_t bytes[FRAME_STEP_ROOM];
    struct symbol *symbol;
    struct value value;
  };
};

struct encoded_pointer {
  uint8_t encoding; /* DW_EH_PE_omit if there is none. */
  struct value value;
};

struct saved_cfa_offset {
  struct saved_cfa_offset *next;
  int64_t offset;
};

struct call_frame {
  struct call_frame *next;
  struct symbol *start, *end;
  struct frame_step *first_step, *last_step;
  struct encoded_pointer personality, lsda;
  uint64_t return_column;
  char augmentation[AUGMENTATION_ROOM]; /* The letters that have no data, such as 'S'. */
  uint32_t location;
  uint8_t tables; /* Of enum frame_table_kind: those that it goes in. */

  /* Between .cfi_startproc and .cfi_endproc. */
  struct symbol *last_place;
  int64_t cfa_offset; /* From the CFA's register. */
  struct saved_cfa_offset *saved_offsets;
};

struct call_frames {
  struct call_frame *first, *last;
  struct pool frame_pool, step_pool;
  struct call_frame_facts facts;
  uint8_t tables; /* As .cfi_sections has them. From the first frame on, they only grow. */
};

extern const struct directive call_frame_directives[];

/* Adds LETTER to the CIE's augmentation string, as AArch64's .cfi_b_key_frame does. */
void directive_augmentation(struct assembler *as, int letter);

/* The size of a pointer with this DW_EH_PE encoding, or 0 if it has no fixed one. */
unsigned encoded_pointer_size(const struct assembler *as, unsigned encoding);

/* After layout: appends the bytes of a STEP_FIELD, unless its value is left to the linker. */
bool append_constant_field(struct assembler *as, const struct frame_step *step, struct buffer *out);

/* After layout: writes each table that .cfi_sections or an option asks for. */
void write_call_frames(struct assembler *as);

/* The part of write_call_frames that writes .sframe. */
void write_sframe(struct assembler *as);

#endif
