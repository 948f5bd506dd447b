#include "ld/link.h"

#include "support/memory.h"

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

struct relay {
  parallel_task *prepare, *finish;
  void *context;
  atomic_bool *is_ready; /* With one more at the end, which never is. */
  atomic_size_t next;
  atomic_bool is_finishing;
};

/* The load is spelled out, since gcc reads an atomic subscript as a plain number. */
static bool next_is_ready(struct relay *relay) {
  return relay->is_ready[atomic_load(&relay->next)];
}

/* No thread waits: one that finds another finishing goes on to prepare more. */
static void run_relay_task(void *context, size_t index) {
  struct relay *relay = context;
  relay->prepare(relay->context, index);
  relay->is_ready[index] = true;
  while (next_is_ready(relay) && !atomic_exchange(&relay->is_finishing, true)) {
    for (; next_is_ready(relay); relay->next++)
      relay->finish(relay->context, relay->next);
    relay->is_finishing = false;
  }
}

void for_each_in_turn(size_t count, parallel_task *prepare, parallel_task *finish, void *context) {
  struct relay relay = {.prepare = prepare, .finish = finish, .context = context};
  relay.is_ready = allocate_zeroed(count + 1, sizeof *relay.is_ready);
  parallel_for(count, run_relay_task, &relay);
  free((void *)relay.is_ready);
}
