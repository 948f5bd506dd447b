#include "binutils/gcov/summary.h"

#include "binutils/gcov/paths.h"
#include "binutils/gcov/settings.h"
#include "binutils/gcov/text.h"
#include "support/bits.h"

static void add_one(struct ratio *ratio, bool is_covered) {
  ratio->covered += is_covered;
  ratio->total++;
}

struct ratio condition_outcomes(const struct condition *condition) {
  return (struct ratio){count_set_bits(condition->seen_true) +
                            count_set_bits(condition->seen_false),
                        2 * (uint64_t)condition->terms};
}

static void add_block(struct summary *summary, const struct block *block) {
  for (uint32_t i = 0; i < block->arc_count; i++) {
    const struct arc *arc = &block->arcs[i];
    if (arc_is_call(arc) && block_id(block) != ENTRY_BLOCK) {
      add_one(&summary->calls, block->count);
    } else if (!(arc->flags & ARC_UNCONDITIONAL)) {
      add_one(&summary->branches, block->count);
      summary->taken_branches += arc->count != 0;
    }
  }
  if (block->condition)
    ratio_add(&summary->conditions, condition_outcomes(block->condition));
}

static void add_lines(struct summary *summary, struct line_table table) {
  for (size_t i = 0; i < table.count; i++) {
    const struct line *line = &table.items[i];
    add_one(&summary->lines, line->count);
    for (uint32_t j = 0; j < line->block_count; j++)
      add_block(summary, line->blocks[j]);
  }
}

struct summary summarize_source(const struct source *source, bool counts_groups_apart) {
  struct summary summary = {0};
  add_lines(&summary, source->lines);
  for (size_t i = 0; i < source->functions.count; i++) {
    if (counts_groups_apart)
      add_lines(&summary, source->functions.items[i]->own_lines);
    ratio_add(&summary.paths, path_coverage(source->functions.items[i]));
  }
  return summary;
}

static void write_ratio(struct writer *out, const char *label, struct ratio ratio,
                        const char *none) {
  if (ratio.total == 0) {
    write_text(out, none);
    return;
  }
  write_text(out, label);
  write_exact_percentage(out, ratio.covered, ratio.total);
  write_text(out, " of ");
  write_decimal(out, ratio.total);
  write_char(out, '\n');
}

void write_line_summary(struct writer *out, struct ratio lines) {
  write_ratio(out, "Lines executed:", lines, "No executable lines\n");
}

static void write_details(struct writer *out, const struct summary *summary, bool shows_branches) {
  if (shows_branches) {
    struct ratio taken = {summary->taken_branches, summary->branches.total};
    write_ratio(out, "Branches executed:", summary->branches, "No branches\n");
    write_ratio(out, "Taken at least once:", taken, "");
    write_ratio(out, "Calls executed:", summary->calls, "No calls\n");
  }
  if (settings.shows_conditions)
    write_ratio(out, "Condition outcomes covered:", summary->conditions, "No conditions\n");
  if (settings.shows_paths)
    write_ratio(out, "Prime paths covered:", summary->paths, "No path information\n");
}

static void write_function_summary(struct writer *out, const struct function *function,
                                   unsigned release) {
  write_text(out, "Function '");
  write_function_name(out, function->name, settings.demangles);
  write_text(out, "'\n");
  write_line_summary(out, (struct ratio){function->new_executed_lines, function->new_lines});
  if (release >= SINCE_FULL_FUNCTION_SUMMARIES) {
    struct summary summary = {.paths = path_coverage(function)};
    for (uint32_t id = 0; id < function->block_count; id++)
      add_block(&summary, &function->blocks[id]);
    write_details(out, &summary, true);
  }
  write_char(out, '\n');
}

void write_function_summaries(struct writer *out, const struct coverage *coverage) {
  for (size_t i = 0; i < coverage->unit_count; i++) {
    const struct function_list *functions = &coverage->units[i].functions;
    for (size_t j = 0; j < functions->count; j++)
      if (!functions->items[j]->is_hidden)
        write_function_summary(out, functions->items[j], coverage->release);
  }
}

void write_source_summary(struct writer *out, const struct source *source) {
  write_format(out, "File '%s'\n", source->name);
  write_line_summary(out, source->summary.lines);
  write_details(out, &source->summary, settings.shows_branches);
}
