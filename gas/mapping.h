/* Mapping symbols, with which some machines tell the code in a section from its data. Each says
   what the bytes are from its place on. A target calls these as it adds to a section. */
#ifndef BINLITE_GAS_MAPPING_H
#define BINLITE_GAS_MAPPING_H

#include "gas/emit.h"

/* Puts a symbol with NAME here, whatever came before. NAME must last for the whole run. */
void add_mapping_symbol(struct assembler *as, enum mapping mapping, const char *name);

/* Puts "$x" or "$d" here, unless that is what holds already. */
static inline void set_mapping(struct assembler *as, enum mapping mapping) {
  if (UNLIKELY(current_section(as)->mapping != mapping))
    add_mapping_symbol(as, mapping, mapping == MAPPING_CODE ? "$x" : "$d");
}

void start_mapping_run(struct assembler *as, enum mapping mapping, const char *name);

/* For a machine whose code has modes: starts a run of what NAME stands for, such as "$t", unless
   one is under way. A target keeps one copy of each name. */
static inline void set_mapping_run(struct assembler *as, enum mapping mapping, const char *name) {
  if (UNLIKELY(current_section(as)->mapping_name != name || as->subsection->mapping_name != name))
    start_mapping_run(as, mapping, name);
}

/* After layout: drops the symbols that cover no bytes, and keeps code off odd addresses. */
void settle_mapping_symbols(struct assembler *as);

#endif
