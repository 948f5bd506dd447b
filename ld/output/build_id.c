/* What --build-id puts in the output before that is written. */
#include "ld/output/output.h"
#include "support/digest/digest.h"

#include <errno.h>
#include <sys/random.h>

enum { RANDOM_ID_SIZE = 16 };

size_t build_id_size(const struct link *link) {
  int style = link->settings->build_id;
  return style == BUILD_ID_MD5 || style == BUILD_ID_SHORT ? MD5_SIZE : SHA1_SIZE;
}

/* Dashes and colons may stand between the bytes. */
static void parse_build_id(const char *digits, struct buffer *id) {
  for (const char *at = digits; *(at += strspn(at, "-:")); at += 2) {
    if (digit_value(at[0]) >= 16 || digit_value(at[1]) >= 16)
      fatal("invalid build ID '0x%s': it takes two hex digits for each byte", digits);
    buffer_append_byte(id, (uint8_t)(digit_value(at[0]) << 4 | digit_value(at[1])));
  }
}

struct buffer initial_build_id(const struct link *link) {
  struct buffer id = {0};
  if (link->settings->build_id == BUILD_ID_GIVEN)
    parse_build_id(link->settings->build_id_digits, &id);
  else if (link->settings->build_id != BUILD_ID_RANDOM)
    buffer_fill(&id, 0, build_id_size(link));
  else if (getrandom(buffer_extend(&id, RANDOM_ID_SIZE), RANDOM_ID_SIZE, 0) != RANDOM_ID_SIZE)
    fatal("cannot make a random build ID: %s", strerror(errno));
  return id;
}
