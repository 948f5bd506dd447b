/* What addr2line must know of a machine to follow a thread's calls. Registers have DWARF's numbers.
   The machines are all 64-bit and little-endian. */
#ifndef BINLITE_BINUTILS_ADDR2LINE_MACHINE_H
#define BINLITE_BINUTILS_ADDR2LINE_MACHINE_H

#include "bfdlite/elf/file.h"

enum { REGISTER_LIMIT = 33, WORD_SIZE = 8, LONGEST_CALL = 7, NO_REGISTER = UINT8_MAX };

struct machine {
  uint16_t number;
  uint8_t register_count, pc, sp, frame_pointer;
  uint8_t link_register;      /* NO_REGISTER where a call pushes its return address. */
  bool frame_record_is_first; /* The saved frame pointer and return address top a frame. */

  /* For each register, which word holds it in a core's NT_PRSTATUS and in a signal's context. */
  const uint8_t *status_words, *context_words;
  unsigned context_offset; /* From the stack pointer, in the code that returns from a signal. */
  struct span signal_return_code;

  /* A signed return address has its signature in the bits that addresses leave free. The note that
     says which those are has two words, and the second is for code. */
  uint64_t signature_bits;
  uint32_t signature_note;

  /* Whether the LONGEST_CALL bytes of CODE end with a call. */
  bool (*ends_with_call)(const uint8_t *code);
};

/* Null for a machine that is not known. */
const struct machine *machine_of(const struct elf_file *file);

#endif
