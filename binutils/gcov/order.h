/* The order in which gcc's gcov lists functions. */
#ifndef BINLITE_BINUTILS_GCOV_ORDER_H
#define BINLITE_BINUTILS_GCOV_ORDER_H

#include "binutils/gcov/unit.h"

/* Sorts by start line and column. Functions that start at the same place, as the instances of a
   template do, end up in the order that gcc's gcov gives them. */
void sort_functions(struct function **functions, size_t count);

#endif
