/* The rules that an instruction with a valid encoding can still break: those for what follows
   movprfx, for the three stages of a copy or a fill of memory, and for system registers that are
   only read or only written. as warns of them, and objdump -M notes shows them. */
#ifndef BINLITE_OPCODES_AARCH64_USAGE_H
#define BINLITE_OPCODES_AARCH64_USAGE_H

#include "opcodes/aarch64/form.h"

enum aarch64_breach {
  AARCH64_NO_BREACH,
  AARCH64_WRITES_READ_ONLY,
  AARCH64_READS_WRITE_ONLY,
  AARCH64_SEQUENCE_IN_SEQUENCE,
  AARCH64_EXPECTED_SVE,
  AARCH64_EXPECTED_PREFIXABLE,
  AARCH64_EXPECTED_PREDICATE,
  AARCH64_EXPECTED_MERGING,
  AARCH64_OTHER_PREDICATE,
  AARCH64_OTHER_ELEMENT_SIZE,
  AARCH64_PREFIX_UNUSED,
  AARCH64_PREFIX_NOT_OUTPUT,
  AARCH64_PREFIX_IS_INPUT,
  AARCH64_EXPECTED_NEXT_STAGE,
  AARCH64_EXPECTED_EARLIER_STAGE,
  AARCH64_OTHER_DESTINATION,
  AARCH64_OTHER_SOURCE,
  AARCH64_OTHER_COUNT,
};

#define AARCH64_EXPECTED_SVE_TEXT "SVE instruction expected after `movprfx'"

/* These take the word of a valid instruction. */
static inline bool aarch64_is_movprfx(uint32_t word) {
  return (word & 0xfffffc00) == 0x0420bc00 || (word & 0xff3ee000) == 0x04102000;
}

/* A stage of cpy or of set. */
static inline bool aarch64_is_memory_stage(uint32_t word) {
  return (word & 0xfb200c00) == 0x19000400 || (word & 0xffff0c00) == 0x1ddf0000;
}

/* Whether the instruction is incomplete without a next one. */
bool aarch64_opens_sequence(uint32_t word);

/* PREVIOUS is the instruction before, or null. It need only be given if it opens a sequence. */
struct aarch64_note aarch64_check_usage(const struct aarch64_instruction *previous,
                                        const struct aarch64_instruction *instruction);

enum { AARCH64_NOTE_ROOM = 192 };

/* Writes the text at TO, and returns its end. */
char *aarch64_format_note(char *to, struct aarch64_note note);

#endif
