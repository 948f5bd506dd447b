#include "binutils/gcov/json.h"

#include "binutils/gcov/order.h"
#include "binutils/gcov/paths.h"
#include "binutils/gcov/settings.h"
#include "binutils/gcov/summary.h"
#include "binutils/gcov/text.h"
#include "support/json.h"

struct report {
  struct json json;
  bool is_version_2, has_paths;
  struct writer scratch;
};

static const char *edge_kind(uint32_t flags) {
  static const struct {
    uint32_t flag;
    const char *name;
  } kinds[] = {{ARC_IF_TRUE, "true"},
               {ARC_IF_FALSE, "false"},
               {ARC_FALLS_THROUGH, "fallthru"},
               {ARC_THROWS, "throw"}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (flags & kinds[i].flag)
      return kinds[i].name;
  return "";
}

static void write_step(struct json *json, const struct path_step *step) {
  json_begin_object(json, NULL);
  json_number(json, "block_id", block_id(step->block));
  json_begin_array(json, "locations");
  for (uint32_t i = 0; i < step->block->location_count; i++) {
    const struct location *location = &step->block->locations[i];
    json_begin_object(json, NULL);
    json_string(json, "file", location->file->name);
    json_begin_array(json, "line_numbers");
    for (uint32_t j = 0; j < location->line_count; j++)
      json_number(json, NULL, location->lines[j]);
    json_end_array(json);
    json_end_object(json);
  }
  json_end_array(json);
  json_text(json, "edge_kind", edge_kind(step->arc ? step->arc->flags : 0));
  json_end_object(json);
}

static void write_uncovered_path(void *context, const struct prime_path *path) {
  struct json *json = context;
  if (path->is_covered)
    return;
  json_begin_object(json, NULL);
  json_number(json, "id", path->id);
  json_begin_array(json, "sequence");
  for (size_t i = 0; i < path->length; i++)
    write_step(json, &path->steps[i]);
  json_end_array(json);
  json_end_object(json);
}

static void write_paths(struct json *json, const struct function *function) {
  struct ratio paths = path_coverage(function);
  json_number(json, "total_prime_paths", settings.shows_paths ? paths.total : 0);
  json_number(json, "covered_prime_paths", paths.covered);
  json_begin_array(json, "prime_path_coverage");
  if (settings.shows_paths)
    visit_prime_paths(function, write_uncovered_path, json);
  json_end_array(json);
}

static void write_function(struct report *report, const struct function *function) {
  struct json *json = &report->json;
  writer_clear(&report->scratch);
  write_function_name(&report->scratch, function->name, true);
  json_begin_object(json, NULL);
  json_string(json, "name", function->name);
  json_string(json, "demangled_name", writer_text(&report->scratch));
  json_number(json, "start_line", function->start_line);
  json_number(json, "start_column", function->start_column);
  json_number(json, "end_line", function->end_line);
  json_number(json, "end_column", function->end_column);
  json_number(json, "blocks", function->block_count - FIRST_CODE_BLOCK);
  json_number(json, "blocks_executed", function->executed_blocks);
  json_signed(json, "execution_count", (int64_t)function->blocks[ENTRY_BLOCK].count);
  if (report->has_paths)
    write_paths(json, function);
  json_end_object(json);
}

static void write_ends(struct json *json, const struct block *block, const struct arc *arc) {
  json_number(json, "source_block_id", block_id(block));
  json_number(json, "destination_block_id", arc->target);
}

static void write_branches(struct report *report, const struct block *block) {
  struct json *json = &report->json;
  for (uint32_t i = 0; i < block->arc_count; i++) {
    const struct arc *arc = &block->arcs[i];
    if (!arc_is_branch(arc))
      continue;
    json_begin_object(json, NULL);
    json_signed(json, "count", (int64_t)arc->count);
    json_boolean(json, "throw", arc->flags & ARC_THROWS);
    json_boolean(json, "fallthrough", arc->flags & ARC_FALLS_THROUGH);
    if (report->is_version_2)
      write_ends(json, block, arc);
    json_end_object(json);
  }
}

static void write_calls(struct report *report, const struct block *block) {
  for (uint32_t i = 0; i < block->arc_count; i++) {
    const struct arc *arc = &block->arcs[i];
    if (!arc_is_call(arc))
      continue;
    json_begin_object(&report->json, NULL);
    write_ends(&report->json, block, arc);
    json_signed(&report->json, "returned", (int64_t)(block->count - arc->count));
    json_end_object(&report->json);
  }
}

static void write_unseen_terms(struct json *json, const char *key, uint64_t seen, uint32_t terms) {
  json_begin_array(json, key);
  for (uint32_t term = 0; term < terms; term++)
    if (!(seen >> term & 1))
      json_number(json, NULL, term);
  json_end_array(json);
}

static void write_condition(struct report *report, const struct block *block) {
  struct json *json = &report->json;
  const struct condition *condition = block->condition;
  if (!condition)
    return;
  struct ratio outcomes = condition_outcomes(condition);
  json_begin_object(json, NULL);
  json_number(json, "count", outcomes.total);
  json_number(json, "covered", outcomes.covered);
  write_unseen_terms(json, "not_covered_true", condition->seen_true, condition->terms);
  write_unseen_terms(json, "not_covered_false", condition->seen_false, condition->terms);
  json_end_object(json);
}

static void write_block_id(struct report *report, const struct block *block) {
  json_number(&report->json, NULL, block_id(block));
}

typedef void block_writer(struct report *report, const struct block *block);

/* An array of what WRITE has to say of each block of LINE. It is empty unless IS_WANTED. */
static void write_per_block(struct report *report, const struct line *line, const char *key,
                            block_writer *write, bool is_wanted) {
  json_begin_array(&report->json, key);
  for (uint32_t i = 0; is_wanted && i < line->block_count; i++)
    write(report, line->blocks[i]);
  json_end_array(&report->json);
}

static void write_line(struct report *report, const struct line *line,
                       const struct function *function) {
  struct json *json = &report->json;
  json_begin_object(json, NULL);
  json_number(json, "line_number", line->number);
  if (function)
    json_string(json, "function_name", function->name);
  json_signed(json, "count", (int64_t)line->count);
  json_boolean(json, "unexecuted_block", line->has_unexecuted_block);
  if (report->is_version_2)
    write_per_block(report, line, "block_ids", write_block_id, true);
  write_per_block(report, line, "branches", write_branches, settings.shows_branches);
  if (report->is_version_2) {
    write_per_block(report, line, "calls", write_calls, settings.shows_branches);
    write_per_block(report, line, "conditions", write_condition, settings.shows_conditions);
  }
  json_end_object(json);
}

/* The functions around a line that are in no group, with the innermost last. */
struct nesting {
  struct function_list open;
  uint32_t line;
};

/* Like gcc's gcov, this ends at most one function on each line. */
static void move_to_line(struct nesting *nesting, uint32_t number) {
  for (struct function_list *open = &nesting->open; open->count; open->count--) {
    uint32_t end = VECTOR_LAST(open)->end_line;
    if (end < nesting->line || end >= number)
      break;
    nesting->line = end + 1;
  }
  nesting->line = number;
}

/* FUNCTIONS start on one line. If they are a group, all their lines come here. */
static void start_functions(struct report *report, struct nesting *nesting,
                            struct function **functions, size_t count) {
  move_to_line(nesting, functions[0]->start_line);
  if (count == 1)
    VECTOR_PUSH(&nesting->open, functions[0]);
  sort_functions(functions, count);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < functions[i]->own_lines.count; j++)
      write_line(report, &functions[i]->own_lines.items[j], functions[i]);
}

static void write_lines(struct report *report, const struct source *source) {
  struct function **functions = source->functions_by_line;
  struct nesting nesting = {0};
  for (size_t i = 0, next = 0; i <= source->lines.count; i++) {
    const struct line *line = i < source->lines.count ? &source->lines.items[i] : NULL;
    uint32_t number = line ? line->number : UINT32_MAX;
    while (next < source->functions.count && functions[next]->start_line <= number) {
      size_t count = functions_on_line(source, next);
      start_functions(report, &nesting, functions + next, count);
      next += count;
    }
    move_to_line(&nesting, number);
    if (line)
      write_line(report, line, nesting.open.count ? VECTOR_LAST(&nesting.open) : NULL);
  }
  VECTOR_RELEASE(&nesting.open);
}

static void write_source(struct report *report, const struct source *source) {
  struct json *json = &report->json;
  json_begin_object(json, NULL);
  json_text(json, "file", source->path);
  json_begin_array(json, "functions");
  sort_functions(source->functions.items, source->functions.count);
  for (size_t i = 0; i < source->functions.count; i++)
    write_function(report, source->functions.items[i]);
  json_end_array(json);
  json_begin_array(json, "lines");
  write_lines(report, source);
  json_end_array(json);
  json_end_object(json);
}

void write_json_report(struct writer *out, const struct coverage *coverage) {
  const struct unit *unit = coverage->units;
  struct report report = {.json = {.out = out},
                          .is_version_2 =
                              unit->release >= SINCE_BLOCK_IDS || settings.writes_json_2,
                          .has_paths = unit->release >= SINCE_PRIME_PATHS};
  struct json *json = &report.json;
  /* The notes do not have the third number, which is zero in every release of gcc. */
  write_format(&report.scratch, "%u.%u.0", unit->release, unit->minor_release);
  json_begin_object(json, NULL);
  json_text(json, "format_version", report.is_version_2 ? "2" : "1");
  json_string(json, "gcc_version", writer_text(&report.scratch));
  json_string(json, "current_working_directory", unit->directory);
  json_text(json, "data_file", unit->argument);
  json_begin_array(json, "files");
  for (size_t i = 0; i < coverage->sources.count; i++)
    if (source_is_reported(coverage->sources.items[i]))
      write_source(&report, coverage->sources.items[i]);
  json_end_array(json);
  json_end_object(json);
  writer_release(&report.scratch);
}
