/* Shell wildcards, compiled so that the usual ones cost one comparison. */
#ifndef BINLITE_LD_SCRIPT_PATTERN_H
#define BINLITE_LD_SCRIPT_PATTERN_H

#include "support/string.h"
#include "support/vector.h"

enum pattern_shape {
  PATTERN_EXACT,
  PATTERN_PREFIX,   /* "abc*" */
  PATTERN_ONE_STAR, /* "abc*def" */
  PATTERN_GENERAL,
};

struct pattern {
  const char *text;
  size_t prefix_length; /* What comes before the first wildcard. */
  enum pattern_shape shape;
};

struct pattern_list VECTOR(struct pattern);

struct pattern compile_pattern(const char *text);

/* A pattern that matches TEXT alone, whatever characters it holds. */
struct pattern literal_pattern(const char *text);

bool pattern_matches(const struct pattern *pattern, const char *name);

#endif
