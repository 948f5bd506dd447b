#include "binutils/ldd/cache.h"

#include "support/bits.h"
#include "support/cursor.h"
#include "support/string.h"

#include <stdlib.h>

static const char magic[] = "glibc-ld.so.cache1.1";
static const char old_magic[] = "ld.so-1.7.0";

enum {
  OLD_ENTRY_SIZE = 12,
  OLD_HEADER_SIZE = 16,
  COUNT_OFFSET = 20,
  HEADER_SIZE = 48,
  ENTRY_SIZE = 24,
};

struct cache_entry {
  uint32_t flags;
  const char *name, *path;
  uint64_t hardware;
};

static uint32_t word_at(struct span bytes, uint64_t offset) {
  struct cursor word = cursor_at(bytes, offset, false);
  return cursor_u32(&word);
}

static struct cache_entry entry_at(const struct library_cache *cache, uint32_t index) {
  const uint8_t *at = cache->bytes.data + HEADER_SIZE + (size_t)index * ENTRY_SIZE;
  return (struct cache_entry){
      .flags = (uint32_t)load_uint(at, 4, false),
      .name = span_string(cache->bytes, load_uint(at + 4, 4, false)),
      .path = span_string(cache->bytes, load_uint(at + 8, 4, false)),
      .hardware = load_uint(at + 16, 8, false),
  };
}

struct library_cache open_library_cache(struct span bytes) {
  /* Before glibc 2.32, a table in an older format came first. */
  if (span_starts_with(bytes, old_magic, sizeof old_magic)) {
    uint64_t old_count = word_at(bytes, sizeof old_magic);
    bytes = span_from(bytes, align_up(OLD_HEADER_SIZE + old_count * OLD_ENTRY_SIZE, 8));
  }
  uint32_t count = word_at(bytes, COUNT_OFFSET);
  if (!span_starts_with(bytes, magic, sizeof magic - 1) ||
      !span_holds(bytes, HEADER_SIZE, (uint64_t)count * ENTRY_SIZE))
    return (struct library_cache){0};
  return (struct library_cache){bytes, count};
}

/* Lower is better. SIZE_MAX is for an entry that needs hardware that is not there. */
static size_t rank_of(const struct cache_entry *entry, struct string_list subfolders) {
  if (!entry->hardware)
    return subfolders.count;
  struct string folder = path_folder(entry->path);
  for (size_t i = 0; i < subfolders.count; i++) {
    size_t length = strlen(subfolders.items[i]);
    const char *tail = folder.data + folder.length - min_u64(length, folder.length);
    if (length && length < folder.length && tail[-1] == '/' &&
        starts_with(tail, subfolders.items[i]))
      return i;
  }
  return SIZE_MAX;
}

/* The order of the cache, reversed: runs of digits are numbers, and come after other characters. */
static int compare_names(const char *a, const char *b) {
  while (*a && *b) {
    bool a_is_number = digit_value(*a) < 10;
    bool b_is_number = digit_value(*b) < 10;
    if (a_is_number != b_is_number)
      return a_is_number ? 1 : -1;
    char *a_end = (char *)a + 1;
    char *b_end = (char *)b + 1;
    int order =
        a_is_number ? compare_u64(strtoull(a, &a_end, 10), strtoull(b, &b_end, 10)) : *a - *b;
    if (order)
      return order;
    a = a_end;
    b = b_end;
  }
  return *a - *b;
}

/* The first entry that does not come before NAME. */
static uint32_t first_entry(const struct library_cache *cache, const char *name) {
  uint32_t low = 0;
  uint32_t high = cache->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    const char *found = entry_at(cache, middle).name;
    if (found && compare_names(found, name) > 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const char *find_in_cache(const struct library_cache *cache, const char *name, uint32_t flags,
                          struct string_list subfolders) {
  const char *best_path = NULL;
  size_t best_rank = SIZE_MAX;
  for (uint32_t i = first_entry(cache, name); i < cache->count; i++) {
    struct cache_entry entry = entry_at(cache, i);
    if (!entry.name || !entry.path || compare_names(entry.name, name) != 0)
      break;
    /* A library that does not use libc has only the lowest bit, which says that it is ELF. */
    size_t rank = (entry.flags | 2) == flags ? rank_of(&entry, subfolders) : SIZE_MAX;
    if (rank < best_rank) {
      best_rank = rank;
      best_path = entry.path;
    }
  }
  return best_path;
}
