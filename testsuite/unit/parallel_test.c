/* Parallel work gives what a plain loop gives. */
#include "support/parallel.h"
#include "testsuite/unit/unit.h"

enum { TASKS = 500, LONG_TASK_LINES = 200000 };

static void count_visit(void *context, size_t index) { ((unsigned *)context)[index]++; }

static bool every_index_runs_once(void) {
  unsigned visits[TASKS] = {0};
  parallel_for(TASKS, count_visit, visits);
  bool once = true;
  for (size_t i = 0; i < TASKS; i++)
    once &= visits[i] == 1;
  return once;
}

/* A few tasks write more than they may hold, and must wait for their turn. */
static void write_lines(void *context, size_t index, struct writer *out) {
  (void)context;
  size_t lines = index % 100 == 7 ? LONG_TASK_LINES : index % 13;
  for (size_t line = 0; line < lines; line++) {
    write_decimal(out, index * line);
    write_char(out, '\n');
  }
}

static bool text_arrives_in_order(void) {
  struct writer serial = {0};
  struct writer parallel = {0};
  for (size_t index = 0; index < TASKS; index++)
    write_lines(NULL, index, &serial);
  parallel_write(&parallel, TASKS, write_lines, NULL);
  bool same = string_equal(writer_text(&serial), writer_text(&parallel));
  writer_release(&serial);
  writer_release(&parallel);
  return same;
}

int main(void) {
  check("every index runs once", every_index_runs_once());
  check("the text of parallel tasks arrives in order", text_arrives_in_order());
  return 0;
}
