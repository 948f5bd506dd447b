#include "binutils/gcov/text.h"

#include "bfdlite/demangle/demangle.h"
#include "binutils/gcov/colour.h"
#include "binutils/gcov/settings.h"

enum { THOUSAND = 1000 };

/* VALUE with PLACES decimals, from 0 to 2, rounded as printf does it: a tie goes to the even digit.
   The scaling is exact, since a double has more than twice the bits of a float. */
static char *format_fixed(char *to, float value, unsigned places) {
  static const unsigned scales[] = {1, 10, 100};
  static const double largest = 1e18;
  unsigned scale = scales[places];
  if (value < 0)
    *to++ = '-';
  double scaled = (double)(value < 0 ? -value : value) * scale;
  uint64_t units = (uint64_t)(scaled < largest ? scaled : largest);
  double rest = scaled - (double)units;
  units += rest > 0.5 || (rest == 0.5 && units % 2);
  to = format_decimal(to, units / scale);
  if (places == 0)
    return to;
  *to++ = '.';
  return format_padded(to, units % scale, 10, places, '0');
}

char *format_count(char *to, uint64_t count) {
  if (!settings.abbreviates_counts || (int64_t)count < THOUSAND)
    return format_signed(to, (int64_t)count);
  const char *unit = "kMGTPE";
  uint64_t divisor = THOUSAND;
  for (; unit[1] && count + divisor / 2 >= THOUSAND * divisor; unit++)
    divisor *= THOUSAND;
  char digits[2 * FORMAT_NUMBER_ROOM];
  char *end = format_fixed(digits, (float)count / (float)divisor, 1);
  *end++ = *unit;
  return format_bytes(to, digits, (size_t)(end - digits));
}

void write_count(struct writer *out, uint64_t count) {
  writer_commit(out, format_count(writer_reserve(out, FORMAT_NUMBER_ROOM), count));
}

/* In single precision, which decides how gcc's gcov rounds. */
static float percentage(uint64_t part, uint64_t whole) {
  return whole ? 100.0F * (float)(int64_t)part / (float)(int64_t)whole : 0;
}

static void write_percentage(struct writer *out, float value, unsigned places) {
  writer_commit(out,
                format_fixed(writer_reserve(out, 2 * (size_t)FORMAT_NUMBER_ROOM), value, places));
  write_char(out, '%');
}

void write_whole_percentage(struct writer *out, uint64_t part, uint64_t whole) {
  float value = percentage(part, whole);
  write_percentage(out, value > 0 && value < 0.5F ? 1 : value, 0);
}

void write_exact_percentage(struct writer *out, uint64_t part, uint64_t whole) {
  write_percentage(out, percentage(part, whole), 2);
}

void write_function_name(struct writer *out, struct string name, bool demangles) {
  static const struct demangle_options options = {.style = DEMANGLE_GNU_V3};
  if (!demangles || !demangle(out, name, &options))
    write_uncoloured(out, name);
}
