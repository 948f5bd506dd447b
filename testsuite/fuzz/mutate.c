/* The mutator of the whole programs, which run too slowly to waste inputs. Most of libFuzzer's own
   mutations insert or erase bytes. That breaks every later offset of a binary file, so the program
   refuses it at the first check. This one mostly overwrites fields in place. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 80, EDGE_SIZE = 2048, MOST_TRIES = 16, NEIGHBOURHOOD = 8, SMALL_STEP = 8 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static size_t below(size_t limit) { return (size_t)random() % limit; }

/* Headers and tables lie at the two ends of a file, so those get half of the choices. */
static size_t any_offset(size_t size) {
  size_t edge = size < EDGE_SIZE ? size : EDGE_SIZE;
  return below(2) ? below(size) : below(2) ? below(edge) : size - 1 - below(edge);
}

/* An offset with NEIGHBOURHOOD bytes after it, which is seldom in a run of padding. */
static size_t busy_offset(const uint8_t *data, size_t size) {
  static const uint8_t zeros[NEIGHBOURHOOD];
  size_t offset = 0;
  for (int i = 0; i < MOST_TRIES; i++) {
    offset = any_offset(size - NEIGHBOURHOOD + 1);
    if (memcmp(data + offset, zeros, NEIGHBOURHOOD) != 0)
      break;
  }
  return offset;
}

static void change_field(uint8_t *data, size_t size) {
  size_t width = (size_t)1 << below(4);
  size_t offset = busy_offset(data, size);
  uint8_t *field = data + (below(4) ? offset - offset % width : offset);
  uint64_t old = 0, other = 0;
  memcpy(&old, field, width);
  memcpy(&other, data + busy_offset(data, size) / width * width, width);
  uint64_t step = 1 + below(SMALL_STEP);
  uint64_t sign = (uint64_t)1 << (8 * width - 1);
  uint64_t bit = (uint64_t)1 << below(8 * width);
  const uint64_t values[] = {0,           step,        -step,     UINT64_MAX, sign,
                             sign - step, size - step, bit,       old ^ bit,  old + step,
                             old - step,  other,       below(256)};
  memcpy(field, &values[below(sizeof values / sizeof *values)], width);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  srandom(seed);
  bool is_binary = size >= HEADER_SIZE && memchr(data, 0, HEADER_SIZE);
  if (!is_binary || below(16) == 0)
    return LLVMFuzzerMutate(data, size, room);
  do
    change_field(data, size);
  while (below(2));
  return size;
}
