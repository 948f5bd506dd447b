/* gmon.out, which a program built with -pg leaves: where the clock found it, and who called whom.
 */
#ifndef BINLITE_BINUTILS_GPROF_GMON_H
#define BINLITE_BINUTILS_GPROF_GMON_H

#include "support/error.h"
#include "support/span.h"
#include "support/vector.h"
#include "support/writer.h"

enum { GMON_VERSION = 1, GMON_DIMENSION_SIZE = 16 };

/* The addresses from `low` up to `high`, cut into equal bins, each with its count of samples. */
struct histogram {
  uint64_t low, high;
  uint32_t bin_count;
  uint32_t *bins;
};

struct call_record {
  uint64_t from, to, count;
};

/* The sum of one or more files. Set the first two fields from the program. */
struct gmon {
  unsigned address_size;
  bool big_endian;
  uint32_t samples_per_unit;
  char dimension[GMON_DIMENSION_SIZE]; /* "seconds", padded with NULs, then a letter for it. */
  struct histograms VECTOR(struct histogram) histograms;
  struct call_records VECTOR(struct call_record) calls;
};

struct gmon_counts {
  size_t histograms, calls, block_tables;
};

/* Adds a file to GMON, and says how many records of each kind it had. */
bool gmon_add(struct gmon *gmon, struct span bytes, struct gmon_counts *counts,
              struct error *error);

void gmon_write(const struct gmon *gmon, struct writer *out);

#endif
