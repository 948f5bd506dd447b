/* Asks for the source of places in each section of the input, and for their callers. */
#include "bfdlite/dwarf/source_map.h"

enum { SECTION_COUNT = 20, LAST_OFFSET = 512, OFFSET_STEP = 23 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile size_t length;

/* Reads each name to its end, for the sanitizers to judge. */
static size_t text_length(const struct source_position *position) {
  return (position->file ? strlen(position->file) : 0) +
         (position->function ? strlen(position->function) : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct source_map *map = source_map_open((struct span){data, size}, "in");
  struct source_position position;
  for (uint32_t section = 0; section < SECTION_COUNT; section++) {
    for (uint64_t offset = 0; offset < LAST_OFFSET; offset += OFFSET_STEP)
      for (bool found = source_map_find(map, section, offset, &position); found;
           found = source_position_to_caller(&position))
        length += text_length(&position);
    source_map_find_declaration(map, section, 0, "origin", section % 2, &position);
    length += text_length(&position);
  }
  source_map_close(map);
  return 0;
}
