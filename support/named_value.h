/* Tables that give numbers their names. */
#ifndef BINLITE_SUPPORT_NAMED_VALUE_H
#define BINLITE_SUPPORT_NAMED_VALUE_H

#include <stddef.h>
#include <stdint.h>

/* A table ends with {0}. */
struct named_value {
  uint64_t value;
  const char *name;
};

/* The name of VALUE in TABLE, or null. TABLE may be null. */
static inline const char *name_of_value(const struct named_value *table, uint64_t value) {
  for (; table && table->name; table++)
    if (table->value == value)
      return table->name;
  return NULL;
}

#endif
