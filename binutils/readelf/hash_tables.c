/* The loader's two kinds of hash table: how many symbols they cover, and --histogram. */
#include "binutils/readelf/symbol_list.h"
#include "support/bits.h"

struct hash_table {
  bool is_gnu, big_endian;
  unsigned entry_size;
  uint64_t first_symbol; /* The one that the first chain entry is for. */
  struct span buckets, chains;
};

/* A table that is missing or damaged has no buckets. */
static struct hash_table open_table(const struct view *view, bool is_gnu) {
  struct elf_encoding encoding = view->elf.encoding;
  struct hash_table table = {is_gnu, encoding.big_endian, .entry_size = 4};
  if (!is_gnu && encoding.is_64 && view->machine->hash_entry_size_64)
    table.entry_size = view->machine->hash_entry_size_64;
  struct cursor cursor = cursor_over(
      elf_dynamic_table(&view->elf, &view->dynamic, is_gnu ? DT_GNU_HASH : DT_HASH, UINT64_MAX),
      encoding.big_endian);
  uint64_t bucket_count = min_u64(cursor_uint(&cursor, table.entry_size), UINT32_MAX);
  uint64_t second_word = min_u64(cursor_uint(&cursor, table.entry_size), UINT32_MAX);
  if (is_gnu) {
    table.first_symbol = second_word;
    uint64_t filter_words = cursor_u32(&cursor);
    cursor_take(&cursor, sizeof(uint32_t) + filter_words * elf_word_size(encoding));
  }
  table.buckets = cursor_span(&cursor, bucket_count * table.entry_size);
  table.chains =
      cursor_span(&cursor, is_gnu ? cursor_remaining(&cursor) : second_word * table.entry_size);
  return table;
}

static size_t entry_count(const struct hash_table *table, struct span entries) {
  return entries.size / table->entry_size;
}

static uint64_t entry_at(const struct hash_table *table, struct span entries, uint64_t index) {
  return load_uint(entries.data + index * table->entry_size, table->entry_size, table->big_endian);
}

/* A sound table has no loop and no shared tail, so BUDGET, the steps left for all chains, starts
   as the number of chain entries. */
static size_t chain_length(const struct hash_table *table, uint64_t symbol, size_t *budget) {
  size_t length = 0;
  while (symbol && *budget && symbol - table->first_symbol < entry_count(table, table->chains)) {
    uint64_t entry = entry_at(table, table->chains, symbol - table->first_symbol);
    if (table->is_gnu)
      symbol = entry & 1 ? 0 : symbol + 1;
    else
      symbol = entry;
    length++;
    --*budget;
  }
  return length;
}

uint32_t hashed_symbol_count(const struct view *view) {
  struct hash_table table = open_table(view, false);
  if (table.buckets.size)
    return (uint32_t)entry_count(&table, table.chains);
  table = open_table(view, true);
  uint64_t last_start = 0;
  for (size_t i = 0; i < entry_count(&table, table.buckets); i++)
    last_start = max_u64(last_start, entry_at(&table, table.buckets, i));
  size_t budget = entry_count(&table, table.chains);
  return (uint32_t)(last_start + chain_length(&table, last_start, &budget));
}

struct histogram {
  struct VECTOR(size_t) buckets_of_length;
  size_t bucket_count, symbol_count;
};

static struct histogram measure(const struct hash_table *table) {
  struct histogram histogram = {.bucket_count = entry_count(table, table->buckets)};
  size_t budget = entry_count(table, table->chains);
  for (size_t i = 0; i < histogram.bucket_count; i++) {
    size_t length = chain_length(table, entry_at(table, table->buckets, i), &budget);
    while (histogram.buckets_of_length.count <= length)
      VECTOR_PUSH(&histogram.buckets_of_length, 0);
    histogram.buckets_of_length.items[length]++;
    histogram.symbol_count += length;
  }
  return histogram;
}

static void write_histogram_text(struct writer *out, const struct histogram *histogram,
                                 bool is_gnu) {
  write_format(out, "\nHistogram for %sbucket list length (total of %zu bucket%s):\n",
               is_gnu ? "`.gnu.hash' " : "", histogram->bucket_count,
               histogram->bucket_count == 1 ? "" : "s");
  write_text(out, " Length  Number     % of total  Coverage\n");
  size_t covered = 0;
  for (size_t length = 0; length < histogram->buckets_of_length.count; length++) {
    size_t count = histogram->buckets_of_length.items[length];
    covered += count * length;
    write_format(out, "%7zu  %-10zu (%5.1f%%)", length, count,
                 (double)count * 100 / (double)histogram->bucket_count);
    if (length)
      write_format(out, "    %5.1f%%", (double)covered * 100 / (double)histogram->symbol_count);
    write_char(out, '\n');
  }
}

static void write_histogram_json(struct json *json, const struct histogram *histogram,
                                 bool is_gnu) {
  json_begin_object(json, NULL);
  json_text(json, "type", is_gnu ? "GNU_HASH" : "HASH");
  json_begin_array(json, "buckets_by_length");
  for (size_t length = 0; length < histogram->buckets_of_length.count; length++)
    json_number(json, NULL, histogram->buckets_of_length.items[length]);
  json_end_array(json);
  json_end_object(json);
}

static void show_histogram(const struct view *view, bool is_gnu) {
  struct hash_table table = open_table(view, is_gnu);
  struct histogram histogram = measure(&table);
  bool has_any = is_gnu ? histogram.symbol_count : histogram.bucket_count;
  if (has_any && view->json)
    write_histogram_json(view->json, &histogram, is_gnu);
  else if (has_any)
    write_histogram_text(view->out, &histogram, is_gnu);
  VECTOR_RELEASE(&histogram.buckets_of_length);
}

void show_histograms(const struct view *view) {
  begin_list(view, "histograms");
  if (view->dynamic.count) {
    show_histogram(view, false);
    show_histogram(view, true);
  }
  end_list(view);
}
