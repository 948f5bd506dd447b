/* The text and JSON modes of gcov. Each loads the units and writes all of its reports. */
#ifndef BINLITE_BINUTILS_GCOV_REPORTS_H
#define BINLITE_BINUTILS_GCOV_REPORTS_H

#include "binutils/gcov/unit.h"

/* One listing for each source file, with the counts of all units summed. */
void report_as_text(struct unit *units, size_t count);

/* One document for each unit. */
void report_as_json(struct unit *units, size_t count);

#endif
