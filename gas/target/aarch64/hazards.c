/* Warnings for instructions that have an encoding, but no effect that the architecture defines. */
#include "gas/messages.h"
#include "gas/target/aarch64/aarch64.h"
#include "opcodes/aarch64/usage.h"

enum { IS_LOAD = 1 << 22, IS_VECTOR = 1 << 26, MOVES_PAIR_BASE = 1 << 23 };

/* The general registers of a load or a store, by their numbers. */
struct transfer {
  unsigned first, second, base;
  bool is_pair, moves_base;
};

static ALWAYS_INLINE struct transfer read_transfer(uint32_t word) {
  struct transfer transfer = {.first = word & AARCH64_REGISTER_MASK,
                              .base = word >> 5 & AARCH64_REGISTER_MASK};
  bool is_tag_store = (word & 0xfe400000) == 0x68000000;
  bool is_exclusive_pair = (word & 0xbfa00000) == 0x88200000;
  if (((word & 0x3a000000) == 0x28000000 && !is_tag_store) || is_exclusive_pair) {
    transfer.is_pair = true;
    transfer.second = word >> 10 & AARCH64_REGISTER_MASK;
    transfer.moves_base = word & MOVES_PAIR_BASE;
  } else if (UNLIKELY((word & 0xbf200c00) == 0x99000800)) { /* The ordered ones of RCPC3. */
    transfer.is_pair = !(word >> 23 & 1) && (word & 0xe000) == 0;
    transfer.second = word >> 16 & AARCH64_REGISTER_MASK;
    transfer.moves_base = !(word >> 12 & 1);
  } else {
    bool is_authenticated = (word & 0xff200c00) == 0xf8200c00;
    transfer.moves_base = (word & 0x3b200400) == 0x38000400 || is_authenticated;
  }
  return transfer;
}

static bool stores_own_status(uint32_t word, struct transfer transfer) {
  unsigned status = word >> 16 & AARCH64_REGISTER_MASK;
  if ((word & 0x3ee00000) != 0x08000000 && (word & 0xbfe00000) != 0x88200000)
    return false;
  return status == transfer.first || (transfer.is_pair && status == transfer.second) ||
         (status == transfer.base && transfer.base != AARCH64_ZERO_REGISTER);
}

void aarch64_check_transfer(struct assembler *as, uint32_t word) {
  struct transfer transfer = read_transfer(word);
  unsigned base = transfer.base;
  if (transfer.is_pair && (word & IS_LOAD) && transfer.first == transfer.second)
    warn_in_statement(as, "unpredictable load of register pair");
  else if (transfer.moves_base && !(word & IS_VECTOR) && base != AARCH64_ZERO_REGISTER &&
           (base == transfer.first || (transfer.is_pair && base == transfer.second)))
    warn_in_statement(as, "unpredictable transfer with writeback");
  else if (stores_own_status(word, transfer))
    warn_in_statement(as, "unpredictable: the status register is also a source");
}

void aarch64_end_sequence(struct assembler *as) {
  struct aarch64_sequence *sequence = &aarch64_state(as)->sequence;
  if (sequence->subsection)
    warn_at(as, sequence->location, "previous `%.*s' sequence has not been closed",
            STRING_ARGUMENTS(pooled_name(aarch64_name_pool, sequence->opener.form->name)));
  sequence->subsection = NULL;
}

void aarch64_check_sequence(struct assembler *as, const struct aarch64_instruction *instruction) {
  struct aarch64_sequence *sequence = &aarch64_state(as)->sequence;
  if (sequence->subsection != as->subsection)
    aarch64_end_sequence(as);
  struct aarch64_note note =
      aarch64_check_usage(sequence->subsection ? &sequence->opener : NULL, instruction);
  if (note.breach) {
    char text[AARCH64_NOTE_ROOM];
    *aarch64_format_note(text, note) = '\0';
    warn_in_statement(as, "%s", text);
  }
  sequence->subsection = NULL;
  if (aarch64_opens_sequence(instruction->word))
    *sequence = (struct aarch64_sequence){as->subsection, statement_location(as), *instruction};
}
