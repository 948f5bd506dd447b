/* nm --diff: how the exports of a shared library changed, and whether a program that was linked to
   the old one could break. */
#ifndef BINLITE_BINUTILS_NM_DIFF_H
#define BINLITE_BINUTILS_NM_DIFF_H

#include "binutils/nm/nm.h"
#include "support/name_map.h"

struct export {
  const struct object_symbol *symbol;
  const char *version; /* Empty if it has none. */
  bool is_default;     /* New links bind to it. */
  bool is_writable;    /* It lies in memory that stays writable while a program runs. */
  bool is_matched;     /* With an export of the other library. */
  struct export *next; /* With the same name. */
};

struct library {
  const char *path, *soname;
  struct arena arena;
  struct object object;
  struct VECTOR(struct export) exports;
  struct name_map defined_versions;
};

/* What differs between two exports. */
enum difference {
  DIFFERS_IN_VERSION = 1 << 0,
  DIFFERS_IN_KIND = 1 << 1,
  DIFFERS_IN_SIZE = 1 << 2,
  DIFFERS_IN_BINDING = 1 << 3,
  DIFFERS_IN_VISIBILITY = 1 << 4,
  DIFFERS_IN_ACCESS = 1 << 5,
};

struct change {
  const struct export *before, *after; /* One is null for an export that came or went. */
  unsigned differences;
  bool breaks;
};

struct comparison {
  struct library before, after;
  struct VECTOR(struct change) changes; /* By name. */
  size_t breaking_count;
};

static inline const struct export *changed_export(const struct change *change) {
  return change->before ? change->before : change->after;
}

void write_comparison(struct writer *out, const struct comparison *comparison);

#endif
