/* The fields of a PE header that options and directives spell out in text. */
#ifndef BINLITE_BFDLITE_COFF_HEADER_OPTIONS_H
#define BINLITE_BFDLITE_COFF_HEADER_OPTIONS_H

#include "bfdlite/coff/file.h"

/* TEXT is NAME[:MAJOR[.MINOR]], where NAME may be a number, and a comma may stand for the colon.
   Without a version, the header keeps the one that it has. */
bool pe_parse_subsystem(struct string text, struct pe_header *header, struct error *error);

/* TEXT is RESERVE[,COMMIT], for a stack or a heap. Without its second part, COMMIT stays. */
bool pe_parse_memory_size(struct string text, uint64_t *reserve, uint64_t *commit,
                          struct error *error);

#endif
