/* Reads the input as Intel HEX or S-records, and writes it in every raw format. What is written
   as records must be read back with as many bytes. */
#include "bfdlite/raw/raw.h"
#include "testsuite/fuzz/joined.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint64_t total_size(const struct raw_memory *memory) {
  uint64_t total = 0;
  for (size_t i = 0; i < memory->count; i++)
    total += memory->blocks[i].bytes.size;
  return total;
}

static void convert(const struct raw_memory *memory, enum raw_format format, struct arena *arena) {
  struct piece_list pieces = {0};
  struct span bytes;
  struct raw_memory copy;
  if (raw_write(format, memory, &(struct raw_style){.title = "out"}, arena, &pieces, NULL) &&
      (format == RAW_IHEX || format == RAW_SREC) && join_pieces(&pieces, arena, &bytes) &&
      (!raw_read(format, bytes, arena, &copy, NULL) || total_size(&copy) != total_size(memory)))
    abort();
  VECTOR_RELEASE(&pieces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct span bytes = {data, size};
  struct arena arena = {0};
  struct raw_memory memory;
  if (raw_recognise(bytes) && raw_read(raw_recognise(bytes), bytes, &arena, &memory, NULL))
    for (enum raw_format format = RAW_NONE + 1; format < RAW_FORMAT_COUNT; format++)
      convert(&memory, format, &arena);
  arena_release(&arena);
  return 0;
}
