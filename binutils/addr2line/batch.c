/* Answering a batch. Its addresses are looked up in rising order, so that each thread reads its
   own units and stays in the cache, and then printed in the order in which they were asked. */
#include "binutils/addr2line/addr2line.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/sort.h"
#include "support/thread_arena.h"

enum { QUESTIONS_PER_TASK = 2048, PREFETCH_DISTANCE = 8 };

struct batch {
  struct subject *subject;
  const struct answer_style *style;
  const uint64_t *addresses;
  size_t count;
  struct sort_key *by_address;
  struct answer *answers; /* In the order of `by_address`. */
  uint32_t *ranks;        /* For each question, the index of its answer. */
  struct thread_arena *arenas;
};

static size_t task_end(const struct batch *batch, size_t task) {
  return min_u64((task + 1) * QUESTIONS_PER_TASK, batch->count);
}

static void look_up_task(void *context, size_t task) {
  const struct batch *batch = context;
  struct arena *arena = &batch->arenas[parallel_thread_index()].arena;
  for (size_t i = task * QUESTIONS_PER_TASK; i < task_end(batch, task); i++)
    batch->answers[i] =
        find_answer(batch->subject, batch->by_address[i].key, batch->style->inlines, arena);
}

/* The answers lie in the order of their addresses, so each would otherwise miss the cache. */
static void prefetch_answers(const struct batch *batch, size_t current) {
  if (current + (size_t)3 * PREFETCH_DISTANCE >= batch->count)
    return;
  const uint32_t *ranks = batch->ranks + current;
  const struct answer *near = &batch->answers[ranks[PREFETCH_DISTANCE]];
  const struct answer *far = &batch->answers[ranks[2 * PREFETCH_DISTANCE]];
  PREFETCH(&batch->answers[ranks[3 * PREFETCH_DISTANCE]]);
  for (size_t i = 0; i < far->frame_count; i++) {
    PREFETCH(&far->frames[i].file);
    PREFETCH(&far->frames[i].is_caller);
  }
  for (size_t i = 0; i < near->frame_count; i++) {
    PREFETCH(near->frames[i].function);
    PREFETCH(near->frames[i].file);
  }
}

static void write_task(void *context, size_t task, struct writer *out) {
  const struct batch *batch = context;
  for (size_t i = task * QUESTIONS_PER_TASK; i < task_end(batch, task); i++) {
    prefetch_answers(batch, i);
    write_answer(out, batch->subject, batch->addresses[i], &batch->answers[batch->ranks[i]],
                 batch->style);
  }
}

void answer_batch(struct subject *subject, const struct address_list *addresses,
                  const struct answer_style *style) {
  struct batch batch = {subject, style, addresses->items, .count = addresses->count};
  size_t task_count = (batch.count + QUESTIONS_PER_TASK - 1) / QUESTIONS_PER_TASK;
  size_t arena_count = task_count > 1 ? parallel_thread_count() : 1;
  batch.arenas = allocate_zeroed(arena_count, sizeof *batch.arenas);
  batch.by_address = allocate(batch.count, sizeof *batch.by_address);
  batch.answers = allocate(batch.count, sizeof *batch.answers);
  batch.ranks = allocate(batch.count, sizeof *batch.ranks);
  for (size_t i = 0; i < batch.count; i++)
    batch.by_address[i] = (struct sort_key){batch.addresses[i], i};
  sort_keys(batch.by_address, batch.count);
  for (size_t i = 0; i < batch.count; i++)
    batch.ranks[batch.by_address[i].item] = (uint32_t)i;

  parallel_for(task_count, look_up_task, &batch);
  parallel_write(standard_output(), task_count, write_task, &batch);

  for (size_t i = 0; i < arena_count; i++)
    arena_release(&batch.arenas[i].arena);
  free(batch.arenas);
  free(batch.ranks);
  free(batch.answers);
  free(batch.by_address);
}
