/* The strings are sorted from their last byte back, so that each comes just after those that end
   with it. Lengths that differ in the bits below the alignment sort apart, since the shorter
   string would not be aligned inside the longer. */
#include "ld/sections/tails.h"

#include "support/memory.h"
#include "support/sort.h"

enum { KEYS_PER_TASK = 2048, PREFETCH_DISTANCE = 8 };

struct tail_sort {
  struct tail *tails;
  struct sort_key *keys; /* Each item is an index in `tails`. */
  size_t count, terminator_size;
  uint64_t alignment_mask;
  size_t *task_starts; /* With one more at the end. */
};

/* The eight bytes that end SKIPPED bytes before TEXT does, with the last as the highest. Zeros
   stand for those that would come before its start. */
static uint64_t word_from_end(struct string text, size_t skipped) {
  size_t left = text.length - min_u64(text.length, skipped);
  if (left >= sizeof(uint64_t))
    return load_le64((const uint8_t *)text.data + left - sizeof(uint64_t));
  uint64_t word = 0;
  for (size_t i = 0; i < left; i++)
    word = word >> 8 | (uint64_t)(uint8_t)text.data[i] << 56;
  return word;
}

static int compare_tails(const void *a, const void *b, void *context) {
  const struct tail_sort *sort = context;
  struct string left = sort->tails[((const struct sort_key *)a)->item].text;
  struct string right = sort->tails[((const struct sort_key *)b)->item].text;
  uint64_t mask = sort->alignment_mask;
  int order = compare_u64(left.length & mask, right.length & mask);
  size_t longest = max_u64(left.length, right.length);
  for (size_t skipped = 0; !order && skipped < longest; skipped += sizeof(uint64_t))
    order = compare_u64(word_from_end(right, skipped), word_from_end(left, skipped));
  return order ? order : compare_u64(right.length, left.length);
}

/* A number that orders the strings as compare_tails does, as far as their last bytes tell. */
static uint64_t rough_key(const struct tail_sort *sort, struct string text) {
  uint64_t key = ~word_from_end(text, sort->terminator_size);
  if (!sort->alignment_mask)
    return key;
  unsigned width = bit_width(sort->alignment_mask);
  return (text.length & sort->alignment_mask) << (64 - width) | key >> width;
}

static void make_keys(void *context, size_t task) {
  const struct tail_sort *sort = context;
  for (size_t i = task * KEYS_PER_TASK; i < min_u64((task + 1) * KEYS_PER_TASK, sort->count); i++)
    sort->keys[i] = (struct sort_key){rough_key(sort, sort->tails[i].text), i};
}

/* A task starts where a run of equal keys does. */
static void divide_runs(const struct tail_sort *sort, size_t task_count) {
  for (size_t task = 1; task < task_count; task++) {
    size_t start = task * KEYS_PER_TASK;
    size_t previous = sort->task_starts[task - 1];
    sort->task_starts[task] = previous >= start ? previous
                                                : skip_equal_keys(sort->keys, sort->count, start,
                                                                  sort->keys[start - 1].key);
  }
  sort->task_starts[task_count] = sort->count;
}

static void sort_runs(void *context, size_t task) {
  const struct tail_sort *sort = context;
  size_t stop = sort->task_starts[task + 1];
  for (size_t first = sort->task_starts[task], end; first < stop; first = end) {
    end = skip_equal_keys(sort->keys, stop, first, sort->keys[first].key);
    sort_stable(sort->keys + first, end - first, sizeof *sort->keys, compare_tails, context);
  }
}

static bool can_host(const struct tail *host, const struct tail *guest) {
  size_t lead = host->text.length - guest->text.length;
  return host->text.length >= guest->text.length && host->alignment >= guest->alignment &&
         !(lead & (guest->alignment - 1)) &&
         memcmp(host->text.data + lead, guest->text.data, guest->text.length) == 0;
}

static void pair_neighbours(const struct tail_sort *sort) {
  const struct tail *host = NULL;
  for (size_t i = 0; i < sort->count; i++) {
    if (i + 2 * (size_t)PREFETCH_DISTANCE < sort->count) {
      PREFETCH(&sort->tails[sort->keys[i + 2 * (size_t)PREFETCH_DISTANCE].item]);
      PREFETCH(sort->tails[sort->keys[i + PREFETCH_DISTANCE].item].text.data);
    }
    struct tail *tail = &sort->tails[sort->keys[i].item];
    if (host && can_host(host, tail))
      tail->host = host->piece;
    else
      host = tail;
  }
}

void choose_hosts(const struct input_section *model, struct tail *tails, size_t count) {
  size_t task_count = (count + KEYS_PER_TASK - 1) / KEYS_PER_TASK;
  struct tail_sort sort = {.tails = tails,
                           .keys = allocate(count, sizeof *sort.keys),
                           .count = count,
                           .terminator_size = model->entry_size,
                           .alignment_mask = section_alignment(model) - 1,
                           .task_starts = allocate_zeroed(task_count + 1, sizeof(size_t))};
  parallel_for(task_count, make_keys, &sort);
  sort_keys(sort.keys, count);
  divide_runs(&sort, task_count);
  parallel_for(task_count, sort_runs, &sort);
  pair_neighbours(&sort);
  free(sort.task_starts);
  free(sort.keys);
}
