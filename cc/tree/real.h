/* Floating values as the target stores them. */
#ifndef BINLITE_CC_TREE_REAL_H
#define BINLITE_CC_TREE_REAL_H

#include "cc/tree/type.h"

/* VALUE with the precision and range of TYPE. */
long double round_real(const struct type *type, long double value);

/* Fills as many bytes as TYPE has. */
void encode_real(const struct type *type, long double value, uint8_t *bytes);

#endif
