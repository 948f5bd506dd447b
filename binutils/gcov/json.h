/* The JSON of -j, with the fields that gcc's gcov of the same release gives. */
#ifndef BINLITE_BINUTILS_GCOV_JSON_H
#define BINLITE_BINUTILS_GCOV_JSON_H

#include "binutils/gcov/source.h"
#include "support/writer.h"

/* COVERAGE is that of one unit. */
void write_json_report(struct writer *out, const struct coverage *coverage);

#endif
