/* Long lists of symbols, relocations or lines of bytes, cut into tasks for all cores. */
#include "binutils/objdump/objdump.h"
#include "support/bits.h"
#include "support/parallel.h"

enum { ITEMS_PER_TASK = 2048 };

struct list_job {
  const void *list;
  size_t count;
  list_writer *write;
};

static void write_task(void *context, size_t task, struct writer *out) {
  const struct list_job *job = context;
  struct json json = {.out = out, .follows_value = task > 0};
  size_t first = task * ITEMS_PER_TASK;
  job->write(job->list, first, min_u64(first + ITEMS_PER_TASK, job->count), out,
             options.json ? &json : NULL);
}

void write_list(const struct view *view, const void *list, size_t count, list_writer *write) {
  struct list_job job = {list, count, write};
  parallel_write(view->out, (count + ITEMS_PER_TASK - 1) / ITEMS_PER_TASK, write_task, &job);
}
