#include "binutils/ldd/cache.h"

#include "support/bits.h"
#include "support/cursor.h"
#include "support/string.h"

static const char magic[] = "glibc-ld.so.cache1.1";
static const char old_magic[] = "ld.so-1.7.0";

enum {
  OLD_ENTRY_SIZE = 12,
  OLD_HEADER_SIZE = 16,
  COUNT_OFFSET = 20,
  EXTENSIONS_OFFSET = 32,
  HEADER_SIZE = 48,
  ENTRY_SIZE = 24,
  EXTENSION_SIZE = 16,
  LEVEL_NAMES_EXTENSION = 1,
  LEVEL_ENTRY_BIT = 62,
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

static struct span find_level_names(struct span bytes) {
  uint64_t directory = word_at(bytes, EXTENSIONS_OFFSET);
  struct span extensions, names = {0};
  if (!directory ||
      !span_table(bytes, directory + 8, word_at(bytes, directory + 4), EXTENSION_SIZE, &extensions))
    return names;
  for (size_t at = 0; at < extensions.size; at += EXTENSION_SIZE)
    if (word_at(extensions, at) == LEVEL_NAMES_EXTENSION)
      span_slice(bytes, word_at(extensions, at + 8), word_at(extensions, at + 12), &names);
  return names;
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
  return (struct library_cache){bytes, count, find_level_names(bytes)};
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

/* Lower is better. SIZE_MAX is for an entry that needs hardware that is not there. */
static size_t rank_of(const struct library_cache *cache, const struct cache_entry *entry,
                      struct string_list levels) {
  if (!entry->hardware)
    return levels.count;
  uint32_t name_offset = word_at(cache->level_names, (entry->hardware & UINT32_MAX) * 4);
  const char *level = span_string(cache->bytes, name_offset);
  for (size_t i = 0; level && (entry->hardware >> LEVEL_ENTRY_BIT & 1) && i < levels.count; i++)
    if (same_text(level, levels.items[i]))
      return i;
  return SIZE_MAX;
}

const char *find_in_cache(const struct library_cache *cache, const char *name, uint32_t flags,
                          struct string_list levels) {
  const char *best_path = NULL;
  size_t best_rank = SIZE_MAX;
  for (uint32_t i = 0; i < cache->count; i++) {
    struct cache_entry entry = entry_at(cache, i);
    /* A library that does not use libc has only the lowest bit, which says that it is ELF. */
    if ((entry.flags | 2) != flags || !entry.name || !same_text(entry.name, name))
      continue;
    size_t rank = rank_of(cache, &entry, levels);
    if (rank < best_rank) {
      best_rank = rank;
      best_path = entry.path;
    }
  }
  return best_path;
}
