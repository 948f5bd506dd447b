/* File names as they stand in a rule for make, in the dependency files of as, cc and ld. */
#ifndef BINLITE_SUPPORT_MAKE_RULE_H
#define BINLITE_SUPPORT_MAKE_RULE_H

#include "support/arena.h"

const char *make_rule_word(struct arena *arena, const char *path);

#endif
