#include "binutils/gcov/records.h"

#include "binutils/gcov/unit.h"

/* The version is four characters: "B62*" is gcc 16.2. The first counts tens from 'A'. */
static bool decode_version(uint32_t version, struct file_header *header) {
  unsigned tens = (version >> 24) - 'A';
  unsigned ones = (version >> 16 & UINT8_MAX) - '0';
  header->release = tens * 10 + ones;
  header->minor_release = (version >> 8 & UINT8_MAX) - '0';
  return tens < 26 && ones < 10;
}

bool read_file_header(struct span bytes, const char *magic, const char *kind,
                      struct file_header *header, struct cursor *cursor, struct error *error) {
  *cursor = cursor_over(bytes, span_starts_with(bytes, magic, sizeof(uint32_t)));
  if (cursor_u32(cursor) != load_uint((const uint8_t *)magic, sizeof(uint32_t), true))
    return FAIL(error, "not a gcov %s file", kind);
  uint32_t version = cursor_u32(cursor);
  header->stamp = cursor_u32(cursor);
  cursor_u32(cursor); /* A checksum, which only the program that writes the counts uses. */
  if (cursor->failed)
    return FAIL(error, "the file is cut short");
  if (!decode_version(version, header))
    return FAIL(error, "not from gcc %d to %d; for clang's files, use llvm-cov gcov",
                OLDEST_RELEASE, NEWEST_RELEASE);
  if (header->release < OLDEST_RELEASE || header->release > NEWEST_RELEASE)
    return FAIL(error,
                "written for gcc %u, but this gcov reads gcc %d to %d; use the compiler's own",
                header->release, OLDEST_RELEASE, NEWEST_RELEASE);
  return true;
}
