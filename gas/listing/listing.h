/* The listing that -a asks for. Statements are noted as they are read, and printed after the run
   beside the bytes that they came to. */
#ifndef BINLITE_GAS_LISTING_LISTING_H
#define BINLITE_GAS_LISTING_LISTING_H

#include "gas/assembler.h"

struct listed_place {
  const struct fragment *fragment;
  uint32_t offset;
};

struct listed_statement {
  struct listed_place start, end; /* Of its bytes. */
  uint32_t location;
  uint32_t line_location; /* In a file: for an expansion, the end of what caused it. */
  uint32_t high_level_file, high_level_line; /* As the last .loc before it has them. */
  uint8_t depth;                             /* How many expansions it is inside. */
  bool is_hidden, ends_page;
};

struct listing {
  struct VECTOR(struct listed_statement) statements;
  const struct subsection *subsection; /* Where the last statement began. */
  struct name_map definitions;         /* From a symbol's name to its location. */
  int64_t hidden_depth;                /* The count of .nolist, less that of .list. */
  int64_t page_length;                 /* Zero for no limit. */
  const char *title, *subtitle;
};

extern const struct directive listing_directives[];

void listing_init(struct assembler *as);
void listing_note_statement(struct assembler *as);

/* Once all is read. */
void listing_end_statement(struct assembler *as);

void write_listing(struct assembler *as);

#endif
