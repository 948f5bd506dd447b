/* Work on all cores, with results that do not depend on how many there are.
   Threads start on first use, so a caller keeps small jobs to one task and starts none.
   A parallel call made from inside a task runs on that task's thread. */
#ifndef BINLITE_SUPPORT_PARALLEL_H
#define BINLITE_SUPPORT_PARALLEL_H

#include "support/writer.h"

enum { PARALLEL_MAX_THREADS = 64 };

/* The cores that this process may use, capped by its quota, by BINLITE_THREADS and by
 * parallel_limit. */
unsigned parallel_thread_count(void);

/* Lowers the thread count, for an option or for an input too small to repay a thread. */
void parallel_limit(unsigned threads);

/* Below parallel_thread_count, and 0 on the main thread: an index for per-thread scratch data. */
unsigned parallel_thread_index(void);

/* Whether a job of COUNT tasks, started here, would be shared with other threads. */
bool parallel_would_share(size_t count);

typedef void parallel_task(void *context, size_t index);

/* Runs TASK for each index below COUNT, and returns when all are done. Indexes are handed out one
   at a time in rising order, so make each worth a microsecond or more. */
void parallel_for(size_t count, parallel_task *task, void *context);

/* For work with a part that any thread can do ahead, and a part that must be done in order.
   FINISH runs for one index at a time, in rising order, each after its PREPARE. */
void parallel_in_turn(size_t count, parallel_task *prepare, parallel_task *finish, void *context);

/* For work that only saves time, such as reading ahead. RUN gets a thread of its own if there is
   one to spare, and is otherwise not called. Nothing waits for it, so what it uses must last. */
void parallel_in_background(void *(*run)(void *), void *context);

typedef void parallel_writing_task(void *context, size_t index, struct writer *out);

/* Like parallel_for, but what the tasks write reaches OUT in index order. Memory is bounded: a
   task that has written a lot waits for its turn, then streams. Tasks of some 100 KiB do best.
   Messages that a task reports appear in the same order, after the text written before them. */
void parallel_write(struct writer *out, size_t count, parallel_writing_task *task, void *context);

/* Inside a task of parallel_write, waits for that task's turn and flushes what it has written.
   Returns false anywhere else. This is how messages stay in order. */
bool parallel_write_catch_up(void);

#endif
