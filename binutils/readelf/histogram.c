/* --histogram: the lengths of the chains in the loader's two kinds of hash table. */
#include "bfdlite/elf/lookup.h"
#include "binutils/readelf/text.h"
#include "support/parallel.h"

enum { BUCKETS_WORTH_A_THREAD = 8 << 10 };

struct histogram {
  struct elf_lookup_table table;
  struct VECTOR(size_t) buckets_of_length;
  size_t bucket_count, symbol_count;
};

static void measure(void *histograms, size_t index) {
  const struct elf_lookup_table *table = &((struct histogram *)histograms)[index].table;
  struct histogram histogram = {*table, .bucket_count = table->bucket_count};
  size_t budget = table->chains.size;
  for (uint32_t i = 0; i < histogram.bucket_count; i++) {
    size_t length = elf_hash_chain_length(table, i, &budget);
    while (histogram.buckets_of_length.count <= length)
      VECTOR_PUSH(&histogram.buckets_of_length, 0);
    histogram.buckets_of_length.items[length]++;
    histogram.symbol_count += length;
  }
  ((struct histogram *)histograms)[index] = histogram;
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

static void show_histogram(const struct view *view, struct histogram histogram, bool is_gnu) {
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
    struct histogram both[] = {{.table = elf_open_hash_table(&view->elf, &view->dynamic, false)},
                               {.table = elf_open_hash_table(&view->elf, &view->dynamic, true)}};
    if (both[0].table.bucket_count >= BUCKETS_WORTH_A_THREAD)
      parallel_for(COUNT_OF(both), measure, both);
    else
      for (size_t i = 0; i < COUNT_OF(both); i++)
        measure(both, i);
    show_histogram(view, both[0], false);
    show_histogram(view, both[1], true);
  }
  end_list(view);
}
