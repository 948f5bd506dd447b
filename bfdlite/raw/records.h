/* The numbers of the two record formats, which their readers and writers share. */
#ifndef BINLITE_BFDLITE_RAW_RECORDS_H
#define BINLITE_BFDLITE_RAW_RECORDS_H

#include <stddef.h>
#include <stdint.h>

/* An Intel HEX record is ':', then in hex a data count, a 16-bit offset, a type, the data, and a
   byte that brings the sum to zero. */
enum ihex_type {
  IHEX_DATA,
  IHEX_END,
  IHEX_SEGMENT_BASE,
  IHEX_SEGMENT_ENTRY,
  IHEX_LINEAR_BASE,
  IHEX_LINEAR_ENTRY,
};

enum { IHEX_HEADER_SIZE = 4 };

/* An S-record is 'S' and a type digit, then in hex a count of the bytes to follow, an address,
   the data, and a byte that brings the sum to 0xff. Types 1 to 3 hold data with an address of 2 to
   4 bytes, and the type that ends such a file is 10 less theirs. */
enum { SREC_HEADER = 0, SREC_LAST_DATA = 3, SREC_FIRST_END = 7, SREC_TYPE_COUNT = 10 };

enum { RECORD_MOST_BYTES = IHEX_HEADER_SIZE + UINT8_MAX + 1 };

static inline unsigned srec_address_size(unsigned type) {
  static const uint8_t sizes[SREC_TYPE_COUNT] = {2, 2, 3, 4, 0, 2, 3, 4, 3, 2};
  return sizes[type];
}

static inline uint8_t record_sum(const uint8_t *bytes, size_t size) {
  uint8_t sum = 0;
  for (size_t i = 0; i < size; i++)
    sum += bytes[i];
  return sum;
}

#endif
