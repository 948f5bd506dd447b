#include "opcodes/aarch64/generator/pattern.h"

#include "opcodes/generator/table.h"

#include <ctype.h>

enum { REGISTER_FIELD_WIDTH = 5, BYTE_SHIFT_WIDTH = 3 };

struct pattern pattern_read(const char *text) {
  struct pattern pattern = {0};
  size_t count = 0;
  for (const char *at = text; *at; at++) {
    size_t width = *at == '_' ? 0 : isupper((unsigned char)*at) ? REGISTER_FIELD_WIDTH : 1;
    if (count + width <= WORD_BITS)
      memset(pattern.bits + count, tolower((unsigned char)*at), width);
    count += width;
  }
  if (count != WORD_BITS)
    table_fail("%s has %zu bits", text, count);
  return pattern;
}

unsigned pattern_sizes(const struct pattern *pattern) {
  if (strstr(pattern->bits, "zz") || strpbrk(pattern->bits, "ej"))
    return 1 << SIZE_B | 1 << SIZE_H | 1 << SIZE_S | 1 << SIZE_D;
  if (strchr(pattern->bits, 'y'))
    return 1 << SIZE_H | 1 << SIZE_S | 1 << SIZE_D;
  return strchr(pattern->bits, 'z') ? 1 << SIZE_S | 1 << SIZE_D : 0;
}

static void put_opcode(struct pattern *pattern, const char *opcode) {
  const char *next = opcode;
  for (char *at = strchr(pattern->bits, 'o'); at; at = strchr(at + 1, 'o')) {
    next += strspn(next, "_");
    if (!*next)
      table_fail("the opcode \"%s\" is too short", opcode);
    *at = *next++;
  }
  if (*next)
    table_fail("the opcode \"%s\" is too long", opcode);
}

/* A one in the field of LETTER, at bit MARKER, tells the size. The bits on one side of it are zero,
   and those on the other stay a field. */
static void put_size_marker(struct pattern *pattern, char letter, unsigned marker,
                            bool field_is_below) {
  unsigned place = 0;
  for (size_t i = WORD_BITS; i-- > 0;) {
    if (pattern->bits[i] != letter)
      continue;
    if (place == marker)
      pattern->bits[i] = '1';
    else if ((place < marker) != field_is_below)
      pattern->bits[i] = '0';
    place++;
  }
  if (place && place <= marker)
    table_fail("the field %c is too narrow for the size", letter);
}

void pattern_settle(struct pattern *pattern, const char *opcode, struct variant variant) {
  static const char sizes[SIZE_COUNT][2] = {"00", "01", "10", "11", "00"};
  static const char float_types[SIZE_COUNT][2] = {"10", "11", "00", "01", "10"};
  put_opcode(pattern, opcode);
  for (char *at = pattern->bits; *at; at++) {
    if (*at == 'q')
      *at = variant.is_full ? '1' : '0';
    else if (starts_with(at, "yy"))
      memcpy(at, float_types[variant.size], 2);
    else if (starts_with(at, "zz"))
      memcpy(at, sizes[variant.size], 2);
    else if (*at == 'z')
      *at = sizes[variant.size][1];
  }
  put_size_marker(pattern, 'e', BYTE_SHIFT_WIDTH + variant.size, true);
  put_size_marker(pattern, 'j', variant.size, false);
}

static void add_run(struct aarch64_bits *bits, size_t *runs, const struct pattern *pattern,
                    const char *start, size_t width) {
  table_check_room(*runs + 1, AARCH64_MAX_RUNS, "runs of bits in a field");
  bits->position[*runs] = (uint8_t)(WORD_BITS - (size_t)(start - pattern->bits) - width);
  bits->width[(*runs)++] = (uint8_t)width;
}

static const char *find_zeros(const struct pattern *pattern, size_t count) {
  const char *at = pattern->bits;
  while (*at && strspn(at, "0") < count)
    at++;
  if (!*at)
    table_fail("the pattern has no run of %zu zeros", count);
  return at;
}

struct aarch64_bits pattern_find(const struct pattern *pattern, struct string letters) {
  struct aarch64_bits bits = {0};
  size_t runs = 0;
  for (size_t i = 0; i < letters.length; i++) {
    const char letter[] = {letters.data[i], '\0'};
    if (*letter == '0') {
      size_t count = strspn(letters.data + i, letter);
      add_run(&bits, &runs, pattern, find_zeros(pattern, count), count);
      i += count - 1;
      continue;
    }
    for (const char *at = pattern->bits; (at = strchr(at, *letter)); at += strspn(at, letter))
      add_run(&bits, &runs, pattern, at, strspn(at, letter));
  }
  return bits;
}

uint32_t pattern_mask(const struct pattern *pattern, const char *characters) {
  uint32_t mask = 0;
  for (const char *at = pattern->bits; *at; at++)
    mask = mask << 1 | (strchr(characters, *at) != NULL);
  return mask;
}
