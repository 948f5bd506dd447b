/* DWARF expressions as text, for entries, location lists and call frames. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_EXPRESSIONS_H
#define BINLITE_BINUTILS_DWARF_DUMP_EXPRESSIONS_H

#include "binutils/dwarf_dump/dump.h"

struct expression_context {
  const struct dump_file *file;
  struct dwarf_encoding encoding;
  uint64_t unit_offset;
  bool has_frame_base;
};

/* "(DW_OP_breg7 (rsp): 8; DW_OP_deref)", with a remark if it uses a frame base that is missing. */
void write_expression(struct writer *out, const struct expression_context *context,
                      struct span bytes);

#endif
