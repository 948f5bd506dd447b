/* .eh_frame is a series of records. A common one (CIE) holds what many functions share, and each
   of the others (FDE) points back to one, and tells how to unwind one function. */
#ifndef BINLITE_LD_SECTIONS_FRAMES_H
#define BINLITE_LD_SECTIONS_FRAMES_H

#include "ld/link.h"

/* Both kinds start with a length. In an FDE, the pointer to the CIE and the code's address follow.
 */
enum { FRAME_POINTER_OFFSET = 4, FRAME_CODE_OFFSET = 8 };

enum frame_kind { FRAME_COMMON, FRAME_FUNCTION, FRAME_END };

struct frame_record {
  uint32_t start, size, offset; /* In the input, and where it starts in the output. */
  uint32_t first_relocation, end_relocation;
  uint8_t kind; /* enum frame_kind */
  bool is_kept;
  struct frame_table *table;
  /* An FDE's CIE. For a CIE that is not kept, the copy that is. */
  struct frame_record *common;
  struct frame_record *next_for_section;
  const struct input_section *code;
};

struct frame_table {
  struct input_section *section;
  struct frame_record *records;
  uint32_t count, kept_functions;
  struct frame_table *next;
};

/* Where what was at OFFSET is in the section's output or, if it has gone, what follows it. */
uint64_t frame_offset(const struct input_section *section, uint64_t offset);

/* Copies the records that are kept. Their relocations are still to be applied. */
void copy_frames(const struct input_section *section, uint8_t *out);

#endif
