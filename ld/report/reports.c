/* Which reports are written and where, and the small ones themselves. */
#include "ld/report/reports.h"

#include "ld/report/map.h"
#include "support/input_search.h"
#include "support/make_rule.h"
#include "support/output_file.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#define RULE "==================================================\n"

bool answer_questions(struct link *link) {
  const struct settings *settings = link->settings;
  struct writer *out = standard_output();
  bool lists_emulations = settings->prints_emulations || settings->verbose;
  if (settings->prints_version || lists_emulations)
    write_version_line(out, "ld");
  if (lists_emulations)
    write_text(out, "  Supported emulations:\n");
  for (size_t i = 0; lists_emulations && link_target_at(i); i++)
    for (const char *const *name = link_target_at(i)->emulations; *name; name++)
      write_format(out, "   %s\n", *name);
  if (settings->verbose && link->script.default_text)
    write_format(out, "using internal linker script:\n" RULE "%s\n" RULE,
                 link->script.default_text);
  if (settings->prints_format)
    write_format(out, "%s\n",
                 link->raw_format ? raw_format_name(link->raw_format) : link->machine->format_name);
  if (settings->prints_sysroot && settings->sysroot)
    write_format(out, "%s\n", settings->sysroot);
  if (settings->prints_sysroot)
    return true;
  for (size_t i = 0; i < link->requests.count; i++)
    if (link->requests.items[i].name)
      return false;
  if (!settings->prints_version && !lists_emulations && !settings->prints_format &&
      !link->script.startup)
    fatal("no input files");
  return !link->script.startup;
}

typedef void report_writer(struct link *link, struct writer *out);

static void write_report(struct link *link, const char *path, report_writer *write) {
  if (same_text(path, "-")) {
    write(link, standard_output());
    return;
  }
  struct output_file file;
  struct error error;
  if (output_open(&file, path, OUTPUT_REWRITE, &error)) {
    struct writer out = output_writer(&file);
    write(link, &out);
    writer_flush(&out);
    writer_release(&out);
    if (output_commit(&file, &error))
      return;
  }
  fatal("cannot write %s: %s", path, error.message);
}

/* A folder gets a file that is named after the output, and a % stands for the output's path. */
static const char *map_path(struct link *link) {
  const char *path = link->settings->map_file;
  const char *percent = strchr(path, '%');
  struct stat status;
  if (percent)
    return arena_printf(link_arena(link), "%.*s%s%s", (int)(percent - path), path,
                        link->output_path, percent[1] ? percent + 1 : ".map");
  if (stat_if_present(path, &status) && S_ISDIR(status.st_mode))
    return arena_printf(link_arena(link), "%s/%s.map", path, path_base_name(link->output_path));
  return path;
}

void write_reports(struct link *link) {
  const struct settings *settings = link->settings;
  if (settings->map_file)
    write_report(link, map_path(link), settings->maps_as_json ? write_json_map : write_map);
  else if (settings->maps_as_json)
    write_json_map(link, standard_output());
  else if (settings->cross_references)
    write_cross_references(link, standard_output());
  if (settings->extraction_file)
    write_report(link, settings->extraction_file, write_extractions);
  if (settings->prints_memory)
    print_memory_usage(link, standard_output());
}

/* Each input also gets an empty rule, so that make goes on when one has been removed. */
static void write_dependencies(struct link *link, struct writer *out) {
  struct string_list paths = {0};
  struct name_map seen = {0};
  const struct string_list *lists[] = {&link->script.files, &link->opened_files};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t j = 0; j < lists[i]->count; j++)
      if (!name_map_insert(&seen, string_of(lists[i]->items[j]))->number++)
        VECTOR_PUSH(&paths, make_rule_word(link_arena(link), lists[i]->items[j]));
  write_text(out, make_rule_word(link_arena(link), link->output_path));
  write_char(out, ':');
  for (size_t i = 0; i < paths.count; i++) {
    write_text(out, " \\\n  ");
    write_text(out, paths.items[i]);
  }
  write_char(out, '\n');
  for (size_t i = 0; i < paths.count; i++) {
    write_char(out, '\n');
    write_text(out, paths.items[i]);
    write_text(out, ":\n");
  }
  name_map_release(&seen);
  VECTOR_RELEASE(&paths);
}

void write_dependency_file(struct link *link) {
  write_report(link, link->settings->dependency_file, write_dependencies);
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void write_statistics(struct link *link, struct writer *out) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  write_format(out, "total time in link: %.6f\n",
               seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
  write_format(out, "%zu objects, %zu libraries, %zu global symbols, %ld KiB of memory at most\n",
               link->objects.count - 1, link->libraries.count, link->symbols.count,
               usage.ru_maxrss);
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
