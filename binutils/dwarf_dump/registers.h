/* The names that each machine's ABI gives to DWARF's register numbers. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_REGISTERS_H
#define BINLITE_BINUTILS_DWARF_DUMP_REGISTERS_H

#include "bfdlite/object/object.h"

enum { NAMED_REGISTER_LIMIT = 146, REGISTER_NAME_SIZE = 8, REGISTER_ROOM = 64 };

struct register_names {
  char by_number[NAMED_REGISTER_LIMIT][REGISTER_NAME_SIZE]; /* Empty if it has no name. */
  bool signs_return_address; /* DW_CFA_GNU_window_save is DW_CFA_AARCH64_negate_ra_state. */
};

/* For a machine that is not known, no register has a name. */
void name_registers(struct register_names *names, const struct object *object);

/* These write at most REGISTER_ROOM bytes: "rsp", and "r7 (rsp)". Without a name, "r7". */
char *format_register_name(char *to, const struct register_names *names, uint64_t number);
char *format_register(char *to, const struct register_names *names, uint64_t number);

#endif
