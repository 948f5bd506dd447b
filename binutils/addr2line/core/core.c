/* addr2line --core: unwinds each thread of a core file, and finds the source of its calls. */
#include "binutils/addr2line/core/process.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/sort.h"

enum { CALL_LIMIT = 1 << 22 }; /* Of all threads together. */

/* The calls of all threads by address, so that those of one module are neighbours. */
struct call_order {
  struct VECTOR(struct call *) calls;
  struct sort_key *by_address;
  struct arena *arenas;                /* One for each thread. */
  struct VECTOR(size_t) module_starts; /* Positions in `by_address`, and then its end. */
};

static struct call *call_at(const struct call_order *order, size_t position) {
  return order->calls.items[order->by_address[position].item];
}

static void answer_module(void *context, size_t index) {
  const struct call_order *order = context;
  size_t start = order->module_starts.items[index];
  struct module *module = call_at(order, start)->module;
  struct subject *subject = &module->found.subject;
  for (size_t i = start; i < order->module_starts.items[index + 1]; i++) {
    uint64_t address = order->by_address[i].key;
    call_at(order, i)->answer = i > start && address == order->by_address[i - 1].key
                                    ? call_at(order, i - 1)->answer
                                    : find_answer(subject, address - module->bias, true,
                                                  &order->arenas[parallel_thread_index()]);
  }
}

/* Each module's debug information is read on a core of its own. */
static void answer_calls(struct process *process) {
  static struct arena arenas[PARALLEL_MAX_THREADS];
  struct call_order order = {.arenas = arenas};
  for (size_t i = 0; i < process->threads.count; i++) {
    const struct thread *thread = &process->threads.items[i];
    for (struct call *call = thread->calls.items; call != VECTOR_END(&thread->calls); call++)
      if (call->module && call->module->found.file)
        VECTOR_PUSH(&order.calls, call);
  }
  order.by_address = allocate(order.calls.count, sizeof *order.by_address);
  for (size_t i = 0; i < order.calls.count; i++)
    order.by_address[i] = (struct sort_key){address_in_call(order.calls.items[i]), i};
  sort_keys(order.by_address, order.calls.count);
  for (size_t i = 0; i < order.calls.count; i++)
    if (!i || call_at(&order, i)->module != call_at(&order, i - 1)->module)
      VECTOR_PUSH(&order.module_starts, i);
  VECTOR_PUSH(&order.module_starts, order.calls.count);
  parallel_for(order.module_starts.count - 1, answer_module, &order);
  VECTOR_RELEASE(&order.module_starts);
  VECTOR_RELEASE(&order.calls);
  free(order.by_address);
}

void explain_core(const char *path, const struct module_search *search,
                  const struct answer_style *style) {
  static struct process process;
  struct input_file input;
  struct error error;
  process.path = path;
  if (!input_open(&input, path, &error) || !open_process(&process, input.bytes, &error))
    fatal("%s: %s", path, error.message);
  find_modules(&process, search);
  size_t room = CALL_LIMIT;
  for (size_t i = 0; i < process.threads.count; i++) {
    unwind_thread(&process, &process.threads.items[i], room);
    room -= process.threads.items[i].calls.count;
  }
  answer_calls(&process);
  write_process(standard_output(), &process, style);
  if (!room)
    report_error("%s: the threads have more calls than the limit of %d", path, CALL_LIMIT);
}
