/* The columns are those that POSIX gives for `ar tv`. */
#include "bfdlite/archive/describe.h"

#include <time.h>

enum { SIZE_COLUMNS = 6 };

static void write_permissions(struct writer *out, uint32_t mode) {
  static const char *const execute_letters[] = {"-xSs", "-xSs", "-xTt"};
  for (unsigned who = 0; who < 3; who++) {
    unsigned bits = mode >> (6 - 3 * who);
    bool is_special = mode & (S_ISUID >> who);
    write_char(out, bits & S_IROTH ? 'r' : '-');
    write_char(out, bits & S_IWOTH ? 'w' : '-');
    write_char(out, execute_letters[who][2 * is_special + (bits & S_IXOTH)]);
  }
}

void archive_describe_member(struct writer *out, struct archive_attributes attributes,
                             uint64_t size) {
  write_permissions(out, attributes.mode);
  write_char(out, ' ');
  write_decimal(out, attributes.owner);
  write_char(out, '/');
  write_decimal(out, attributes.group);
  write_char(out, ' ');
  write_padded(out, size, 10, SIZE_COLUMNS, ' ');
  time_t seconds = attributes.time;
  struct tm local = {0};
  localtime_r(&seconds, &local);
  char date[64];
  write_bytes(out, date, strftime(date, sizeof date, " %b %e %H:%M %Y ", &local));
}
