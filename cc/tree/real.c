/* Constants are computed in the host's long double, which on x86-64 is the target's. */
#include "cc/tree/real.h"

#include "support/byte_order.h"

enum { EXTENDED_VALUE_BYTES = 10 };

long double round_real(const struct type *type, long double value) {
  if (type->kind == TYPE_FLOAT)
    return (float)value;
  return type->kind == TYPE_DOUBLE ? (double)value : value;
}

void encode_real(const struct type *type, long double value, uint8_t *bytes) {
  memset(bytes, 0, type->size);
  if (type->kind == TYPE_FLOAT)
    memcpy(bytes, &(float){(float)value}, sizeof(float));
  else if (type->kind == TYPE_DOUBLE)
    memcpy(bytes, &(double){(double)value}, sizeof(double));
  else
    memcpy(bytes, &value,
           sizeof value < EXTENDED_VALUE_BYTES ? sizeof value : EXTENDED_VALUE_BYTES);
}
