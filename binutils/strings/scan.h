/* Finding the strings in some bytes, and writing them to standard output. */
#ifndef BINLITE_BINUTILS_STRINGS_SCAN_H
#define BINLITE_BINUTILS_STRINGS_SCAN_H

#include "binutils/strings/characters.h"
#include "support/input_file.h"

struct scan_options {
  struct alphabet alphabet;
  size_t minimum; /* In characters. */
  unsigned radix; /* Of the offset before each string. Zero for none. */
  bool print_file_name;
  struct string separator;
};

/* BYTES lie at OFFSET in the file called NAME. */
void scan_bytes(const struct scan_options *options, const char *name, struct span bytes,
                uint64_t offset);

/* The same for all of FILE. Each task drops its own pages, since unmapping all at the end is slow.
 */
void scan_file(const struct scan_options *options, const char *name, const struct input_file *file);

/* For a pipe or a device, which may be larger than memory or never end. */
bool scan_stream(const struct scan_options *options, const char *name, int descriptor,
                 struct error *error);

#endif
