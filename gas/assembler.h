/* The state of one run of the assembler, which every part shares. */
#ifndef BINLITE_GAS_ASSEMBLER_H
#define BINLITE_GAS_ASSEMBLER_H

#include "bfdlite/elf/attributes.h"
#include "bfdlite/image/image.h"
#include "bfdlite/target/target.h"
#include "gas/directives/conditionals.h"
#include "gas/expression.h"
#include "gas/format/format.h"
#include "gas/macros/macros.h"
#include "gas/section.h"
#include "gas/source.h"
#include "gas/symbol.h"
#include "gas/target/target.h"
#include "gas/word_cache.h"
#include "support/arena.h"
#include "support/writer.h"

#include <limits.h>
#include <setjmp.h>

/* Instructions that must not cross a multiple of 1 << `power`, as .bundle_align_mode asks. */
struct bundle {
  unsigned power, depth;
  struct fragment *padding; /* Before the open group. */
};

/* One .errif or .warnif. */
struct assertion {
  struct expression failure;
  uint32_t location;
  bool is_error;
};

/* The instructions that gas/memo.h remembers. */
struct memo_table {
  struct memo *slots;
  uint32_t slot_count, added_count, generation;
};

struct assembler {
  const struct assembler_target *target;
  const struct assembler_format *format;
  const struct target *machine;
  void *target_state, *format_state;
  uint32_t elf_flags;    /* For the header's e_flags. */
  uint8_t nop_byte;      /* If not zero, asking to pad code with this byte asks for instructions. */
  bool wraps_at_32_bits; /* A larger constant in four bytes gets no warning. */
  struct arena arena;
  jmp_buf abandon; /* Where a run goes when it meets a limit. */
  unsigned message_count;

  /* The statement that is being read. */
  const char *pos;
  const char *statement;
  bool statement_failed; /* It has had its one error, and the rest of it will be skipped. */
  bool skipping;         /* It is in the false branch of a conditional. */
  uint8_t character_classes[UCHAR_MAX + 1];
  struct input input;
  struct expression_state expressions;
  struct name_map directives;
  struct word_cache directive_cache;
  struct preparser *preparser;
  uint32_t next_plain_line; /* The location where gas/preparse may next have a line. */
  struct memo_table memos;
  struct writer scratch; /* For text that is needed during one directive only. */

  struct symbol_table symbols;
  struct section_table sections;
  struct subsection *subsection; /* Where bytes go. */
  struct fragment *fragment;     /* Its last fragment. */
  bool has_addresses;            /* Layout has begun, so every fragment has an address. */

  /* The state of single modules. */
  struct conditionals conditionals;
  struct macros macros;
  struct bundle bundle;
  struct elf_attributes gnu_attributes;
  struct VECTOR(struct assertion) assertions;
  bool wants_line_row, marks_labels; /* The line table must hear of an instruction, or a label. */
  struct call_frames *call_frames;
  struct line_table *lines;
  struct stabs *stabs;
  struct listing *listing; /* Null if none was asked for. */

  struct image image; /* The result. */
};

/* The location of TEXT, which is in the source that is being read. */
static inline uint32_t location_of(const struct assembler *as, const char *text) {
  return as->input.frame.start_location + (uint32_t)(text - as->input.frame.start);
}

static inline uint32_t statement_location(const struct assembler *as) {
  return location_of(as, as->statement);
}

static inline unsigned address_size(const struct assembler *as) {
  return elf_word_size(as->machine->encoding);
}

#endif
