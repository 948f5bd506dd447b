#include "ld/link.h"

enum { SYMBOLS_PER_TASK = 4096, OBJECTS_PER_TASK = 4 };

struct object_job {
  struct link *link;
  input_task *task;
};

static void run_object_task(void *context, size_t index) {
  const struct object_job *job = context;
  const struct input_list *objects = &job->link->objects;
  size_t end = min_u64((index + 1) * OBJECTS_PER_TASK, objects->count);
  for (size_t i = index * OBJECTS_PER_TASK; i < end; i++)
    job->task(job->link, objects->items[i]);
}

void for_each_object(struct link *link, input_task *task) {
  parallel_for((link->objects.count + OBJECTS_PER_TASK - 1) / OBJECTS_PER_TASK, run_object_task,
               &(struct object_job){link, task});
}

struct symbol_job {
  struct link *link;
  const struct symbol_list *list;
  symbol_task *task;
  void *context;
};

static void run_symbol_task(void *context, size_t index) {
  const struct symbol_job *job = context;
  size_t end = min_u64((index + 1) * SYMBOLS_PER_TASK, job->list->count);
  for (size_t i = index * SYMBOLS_PER_TASK; i < end; i++)
    job->task(job->link, job->list->items[i], job->context);
}

void for_each_symbol(struct link *link, const struct symbol_list *list, symbol_task *task,
                     void *context) {
  parallel_for((list->count + SYMBOLS_PER_TASK - 1) / SYMBOLS_PER_TASK, run_symbol_task,
               &(struct symbol_job){link, list, task, context});
}
