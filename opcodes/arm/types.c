/* The names of data types, which the generator reads as the assembler does. */
#include "opcodes/arm/form.h"

#include <ctype.h>

enum { SIZE_32 = 2, SIZE_64 = 3 };

static const struct {
  char prefix[3];
  uint8_t kind;
} kinds[] = {
    {"", ARM_UNTYPED},     {"i", ARM_INTEGER},  {"s", ARM_SIGNED},       {"u", ARM_UNSIGNED},
    {"p", ARM_POLYNOMIAL}, {"f", ARM_FLOATING}, {"bf", ARM_BRAIN_FLOAT},
};

static const char sizes[][3] = {"8", "16", "32", "64"};

enum arm_type arm_parse_type(struct string text) {
  char lower[sizeof "bf16"] = "";
  if (text.length >= sizeof lower)
    return ARM_NO_TYPE;
  for (size_t i = 0; i < text.length; i++)
    lower[i] = (char)tolower((unsigned char)text.data[i]);
  if (same_text(lower, "f") || same_text(lower, "d"))
    return ARM_FLOATING + (lower[0] == 'f' ? SIZE_32 : SIZE_64);
  for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
    for (unsigned size = 0; starts_with(lower, kinds[kind].prefix) && size < COUNT_OF(sizes);
         size++)
      if (same_text(lower + strlen(kinds[kind].prefix), sizes[size]))
        return kinds[kind].kind + size;
  return ARM_NO_TYPE;
}
