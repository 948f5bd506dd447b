/* --include and --exclude, which choose functions by regular expressions on their names. */
#ifndef BINLITE_BINUTILS_GCOV_FILTER_H
#define BINLITE_BINUTILS_GCOV_FILTER_H

#include "support/string.h"

/* A PATTERN that is not valid is a usage error. */
void add_filter(const char *pattern, bool includes);

bool has_filters(void);

/* The last filter that matches decides. If none does, the answer is the opposite of the first's. */
bool filters_admit(struct string name);

#endif
