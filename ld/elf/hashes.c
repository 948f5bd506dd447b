/* The two kinds of hash table through which the loader finds a symbol. */
#include "bfdlite/elf/lookup.h"
#include "ld/elf/parts.h"

enum { ENTRY_SIZE = 4, GNU_HEADER_SIZE = 16, SYSV_HEADER_SIZE = 8 };
enum { FILTER_BITS_PER_SYMBOL = 12, FILTER_SHIFT = 26 };

static size_t hashed_count(const struct dynamic_tables *tables) {
  return tables->symbols.count - tables->first_hashed;
}

/* The loader needs a power of two. */
static size_t filter_words(const struct link *link) {
  size_t word_bits = (size_t)8 * link->word_size;
  return (size_t)1 << bit_width(hashed_count(link->dynamic) * FILTER_BITS_PER_SYMBOL / word_bits);
}

static size_t sysv_bucket_count(const struct dynamic_tables *tables) {
  return tables->symbols.count / 2 | 1;
}

void size_hash_tables(struct link *link) {
  const struct dynamic_tables *tables = link->dynamic;
  if (link->settings->hash_style & HASH_STYLE_GNU)
    link->synthetic.gnu_hash->size = GNU_HEADER_SIZE + filter_words(link) * link->word_size +
                                     (tables->bucket_count + hashed_count(tables)) * ENTRY_SIZE;
  if (link->settings->hash_style & HASH_STYLE_SYSV)
    link->synthetic.sysv_hash->size =
        SYSV_HEADER_SIZE + (sysv_bucket_count(tables) + tables->symbols.count + 1) * ENTRY_SIZE;
}

static void add_to_filter(const struct link *link, uint8_t *filter, size_t words, uint32_t hash) {
  unsigned word_bits = 8 * link->word_size;
  uint8_t *word = filter + (hash / word_bits & (words - 1)) * link->word_size;
  uint64_t bits = UINT64_C(1) << hash % word_bits | UINT64_C(1)
                                                        << (hash >> FILTER_SHIFT) % word_bits;
  store_word(link, word, load_uint(word, link->word_size, link->encoding.big_endian) | bits);
}

/* The chains hold the hashes, whose lowest bit marks the last symbol of a bucket. */
void write_gnu_hash(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  const struct dynamic_tables *tables = link->dynamic;
  size_t words = filter_words(link);
  uint32_t first_index = (uint32_t)tables->first_hashed + 1;
  const uint32_t header[] = {tables->bucket_count, first_index, (uint32_t)words, FILTER_SHIFT};
  for (size_t i = 0; i < COUNT_OF(header); i++)
    store_u32(link, out + i * ENTRY_SIZE, header[i]);
  uint8_t *filter = out + GNU_HEADER_SIZE;
  uint8_t *buckets = filter + words * link->word_size;
  uint8_t *chains = buckets + (size_t)tables->bucket_count * ENTRY_SIZE;
  for (size_t i = hashed_count(tables); i-- > 0;) {
    uint32_t hash = tables->symbols.items[tables->first_hashed + i].hash;
    uint8_t *bucket = buckets + (size_t)(hash % tables->bucket_count) * ENTRY_SIZE;
    add_to_filter(link, filter, words, hash);
    store_u32(link, chains + i * ENTRY_SIZE, (hash & ~1U) | !load_u32(link, bucket));
    store_u32(link, bucket, first_index + (uint32_t)i);
  }
}

void write_sysv_hash(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  const struct dynamic_tables *tables = link->dynamic;
  struct writer name = {0};
  size_t bucket_count = sysv_bucket_count(tables);
  store_u32(link, out, (uint32_t)bucket_count);
  store_u32(link, out + ENTRY_SIZE, (uint32_t)tables->symbols.count + 1);
  uint8_t *buckets = out + SYSV_HEADER_SIZE;
  uint8_t *chains = buckets + bucket_count * ENTRY_SIZE;
  for (size_t index = 1; index <= tables->symbols.count; index++) {
    const struct dynamic_symbol *entry = &tables->symbols.items[index - 1];
    writer_clear(&name);
    write_string(&name, (struct string){entry->name, entry->name_length});
    uint32_t hash = elf_sysv_hash(writer_c_string(&name));
    uint8_t *bucket = buckets + hash % bucket_count * ENTRY_SIZE;
    store_u32(link, chains + index * ENTRY_SIZE, load_u32(link, bucket));
    store_u32(link, bucket, (uint32_t)index);
  }
  writer_release(&name);
}
