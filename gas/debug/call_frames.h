/* Call frame information. The .cfi_ directives record a list of steps for each function, and after
   layout these become .eh_frame or .debug_frame. */
#ifndef BINLITE_GAS_DEBUG_CALL_FRAMES_H
#define BINLITE_GAS_DEBUG_CALL_FRAMES_H

#include "gas/assembler.h"

enum frame_step_kind {
  STEP_RULE,    /* Bytes that may move into a CIE, if only such steps come before them. */
  STEP_BYTES,   /* Bytes that stay in the FDE. */
  STEP_ADVANCE, /* What follows holds from `symbol` on. */
  STEP_FIELD,   /* `value`, stored as `encoding` says. */
  STEP_LABEL,   /* `symbol` is to be defined here. */
};

enum { FRAME_STEP_ROOM = 24, FRAME_LETTER_ROOM = 4 };

struct frame_step {
  struct frame_step *next;
  uint8_t kind, size, encoding;
  union {
    uint8_t bytes[FRAME_STEP_ROOM];
    struct symbol *symbol;
    struct value value;
  };
};

struct frame_pointer {
  uint8_t encoding; /* DW_EH_PE_omit if there is none. */
  struct value value;
};

struct saved_frame_offset {
  struct saved_frame_offset *next;
  int64_t offset;
};

struct call_frame {
  struct call_frame *next;
  struct symbol *start, *end;
  struct frame_step *first_step, *last_step;
  struct frame_pointer personality, language_data;
  uint64_t return_column;
  char letters[FRAME_LETTER_ROOM]; /* Augmentations that have no data. */
  uint32_t location;

  /* While it is open. */
  struct symbol *last_place;
  int64_t offset; /* Of the frame's address from its register. */
  struct saved_frame_offset *saved_offsets;
};

struct call_frames {
  struct call_frame *first, *last;
  struct call_frame_facts facts;
  bool wants_eh_frame, wants_debug_frame;
};

extern const struct directive call_frame_directives[];

/* A handler for a target's own directives, such as AArch64's .cfi_b_key_frame. */
void directive_frame_letter(struct assembler *as, int letter);

/* The size of a pointer with this DW_EH_PE encoding, or 0 if it has no fixed one. */
unsigned encoded_pointer_size(const struct assembler *as, unsigned encoding);

/* After layout. */
void write_call_frames(struct assembler *as);

#endif
