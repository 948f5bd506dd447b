/* A source has few different directives, mnemonics and registers, and most are short. What such a
   word means is remembered under its characters as a number, which needs no hash and no loop. */
#ifndef BINLITE_GAS_WORD_CACHE_H
#define BINLITE_GAS_WORD_CACHE_H

#include "support/hash.h"

enum { LONGEST_CACHED_WORD = sizeof(uint64_t) };

/* A zeroed cache is empty and ready. */
struct word_cache {
  struct cached_word {
    uint64_t key;
    const void *meaning;
  } slots[UINT8_MAX + 1];
};

/* A look-up whose answer for a word never changes. It may be null. */
typedef const void *word_finder(const void *context, struct string word);

/* What FIND gives for WORD, which is padded, as those in a source are. */
static ALWAYS_INLINE const void *word_cache_find(struct word_cache *cache, struct string word,
                                                 word_finder *find, const void *context) {
  if (word.length - 1 >= LONGEST_CACHED_WORD)
    return find(context, word);
  uint64_t key = load_le64((const uint8_t *)word.data) << (64 - 8 * word.length);
  struct cached_word *slot = &cache->slots[key * HASH_GOLDEN >> 56];
  if (UNLIKELY(slot->key != key))
    *slot = (struct cached_word){key, find(context, word)};
  return slot->meaning;
}

#endif
