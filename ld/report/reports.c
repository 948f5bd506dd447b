/* Which reports are written and where, and the small ones themselves. */
#include "ld/report/reports.h"

#include "ld/report/map.h"
#include "support/input_search.h"
#include "support/make_rule.h"
#include "support/output_file.h"
#include "support/program.h"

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

void write_report(struct link *link, const char *path, report_writer *write) {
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
