#include "binutils/objdump/disassembly/line_cache.h"

#include "support/memory.h"

enum { LEAST_CACHED_CODE = 32 << 10 };

struct line_cache *line_cache_for(uint64_t code_size) {
  static _Thread_local struct line_cache *cache;
  static _Thread_local uint64_t listed_size;
  listed_size += code_size;
  /* It is cleared here, since a fresh page that is read and then written faults twice. */
  if (!cache && listed_size >= LEAST_CACHED_CODE)
    cache = memset(allocate_pages(sizeof *cache), 0, sizeof *cache);
  return cache;
}

/* If only the padding differs, one machine gets two numbers, which does no harm. */
static bool same_machine(const struct disassembler *a, const struct disassembler *b) {
  return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

static unsigned number_of(struct line_cache *cache, const struct disassembler *machine) {
  for (unsigned i = 0; i < cache->machine_count; i++)
    if (same_machine(&cache->machines[i], machine))
      return i + 1;
  if (cache->machine_count == CACHED_MACHINE_LIMIT)
    return 0;
  memcpy(&cache->machines[cache->machine_count], machine, sizeof *machine);
  return ++cache->machine_count;
}

struct machine_lines lines_of_machine(struct line_cache *cache,
                                      const struct disassembler *machine) {
  unsigned number = cache && machine->set->is_repeatable ? number_of(cache, machine) : 0;
  return (struct machine_lines){cache, machine, number, machine->set->length_bits};
}
