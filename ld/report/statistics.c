#include "ld/report/statistics.h"

#include "ld/report/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* In seconds. The processor time is that of all threads, so where it is no more than the elapsed
   time, one thread did the work. */
struct times {
  double elapsed, processor;
};

struct pass_time {
  const char *name;
  struct times taken;
};

struct statistics {
  struct VECTOR(struct pass_time) passes;
  struct times last_end;
};

static double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static struct times now(void) {
  return (struct times){seconds_on(CLOCK_MONOTONIC), seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
}

struct statistics *start_timing(struct link *link) {
  struct statistics *statistics = ARENA_NEW(link_arena(link), struct statistics);
  statistics->last_end = now();
  return statistics;
}

void record_pass(struct statistics *statistics, const char *name) {
  struct times start = statistics->last_end;
  struct times end = statistics->last_end = now();
  VECTOR_PUSH(
      &statistics->passes,
      (struct pass_time){name, {end.elapsed - start.elapsed, end.processor - start.processor}});
}

static void write_statistics(struct link *link, struct writer *out) {
  const struct statistics *statistics = link->statistics;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  write_format(out, "total time in link: %.6f\n", statistics->last_end.processor);
  write_format(out, "%zu objects, %zu libraries, %zu global symbols, %ld KiB of memory at most\n",
               link->objects.count - 1, link->libraries.count, link->symbols.count,
               usage.ru_maxrss);
  write_format(out, "%-24s %12s %12s\n", "pass", "elapsed ms", "processor ms");
  for (const struct pass_time *pass = statistics->passes.items;
       pass < VECTOR_END(&statistics->passes); pass++)
    write_format(out, "%-24s %12.3f %12.3f\n", pass->name, pass->taken.elapsed * 1e3,
                 pass->taken.processor * 1e3);
}

/* One write adds the whole text, since the links of a parallel build may share the file. */
static void append_text(const char *path, const char *text) {
  int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0 || write(file, text, strlen(text)) != (ssize_t)strlen(text) || close(file) != 0)
    fatal("cannot write %s: %s", path, strerror(errno));
}

void print_statistics(struct link *link) {
  const char *path = link->settings->statistics_file;
  if (*path && *path != '+') {
    write_report(link, path, write_statistics);
    return;
  }
  struct writer lines = {0};
  write_statistics(link, &lines);
  const char *text = writer_c_string(&lines);
  if (*path)
    append_text(path + 1, text);
  else
    report_note("%.*s", (int)strlen(text) - 1, text);
  writer_release(&lines);
}
