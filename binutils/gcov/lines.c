/* Turns the visits of blocks to a file's lines into tables of lines: one for the file, and one for
   each function of a group. */
#include "binutils/gcov/line_count.h"
#include "binutils/gcov/settings.h"
#include "binutils/gcov/source.h"
#include "binutils/gcov/summary.h"
#include "support/bits.h"
#include "support/sort.h"

/* The input for one table of lines. A key is a line number, and its item points to a visit or a
 * line. */
struct line_parts VECTOR(struct sort_key);

struct counting {
  struct source *source;
  bool counts_groups_apart;
  struct line_parts of_file, of_function;
  struct arena scratch;
};

static const struct visit *visit_of(struct sort_key key) {
  return (const struct visit *)(uintptr_t)key.item;
}

static void find_groups(struct source *source, struct arena *scratch) {
  for (size_t i = 0; i < source->contributions.count; i++) {
    const struct function_list *functions = &source->contributions.items[i]->functions;
    for (size_t j = 0; j < functions->count; j++)
      VECTOR_PUSH(&source->functions, functions->items[j]);
  }
  size_t count = source->functions.count;
  struct sort_key *starts = ARENA_ARRAY(scratch, struct sort_key, count);
  for (size_t i = 0; i < count; i++)
    starts[i] = (struct sort_key){source->functions.items[i]->start_line, i};
  sort_keys(starts, count);
  struct function **sorted = ARENA_ARRAY(&source->arena, struct function *, count);
  for (size_t i = 0; i < count; i++) {
    sorted[i] = source->functions.items[starts[i].item];
    if (i && starts[i].key == starts[i - 1].key)
      sorted[i]->is_in_group = sorted[i - 1]->is_in_group = true;
  }
  source->functions_by_line = sorted;
}

/* A line is credited to the first function that has it, and to the first that executes it. */
static void add_count(struct line *line, const struct block *block, bool is_first, bool credits) {
  if (credits && is_first)
    atomic_fetch_add(&block->function->new_lines, 1);
  if (credits && !line->count && block->count)
    atomic_fetch_add(&block->function->new_executed_lines, 1);
  line->count += block->count;
  line->is_ordinary |= !block->is_exceptional;
  line->has_unexecuted_block |= !block->is_exceptional && !block->count;
}

/* Makes a table from VISITS, and empties the list. If CREDITS, its lines count for the summaries of
 * -f. */
static struct line_table make_table(struct counting *counting, struct line_parts *visits,
                                    bool credits) {
  struct source *source = counting->source;
  sort_keys(visits->items, visits->count);
  size_t line_count = 0;
  for (size_t i = 0; i < visits->count; i++)
    line_count += i == 0 || visits->items[i].key != visits->items[i - 1].key;
  struct line_table table = {ARENA_ARRAY(&source->arena, struct line, line_count), line_count};
  struct block **blocks = ARENA_ARRAY(&source->arena, struct block *, visits->count);

  for (size_t i = 0, next = 0; i < line_count; i++) {
    struct line *line = &table.items[i];
    *line = (struct line){.blocks = blocks, .number = (uint32_t)visits->items[next].key};
    for (size_t first = next; next < visits->count && visits->items[next].key == line->number;
         next++) {
      const struct visit *visit = visit_of(visits->items[next]);
      if (visit->adds_count)
        add_count(line, visit->block, next == first, credits && settings.summarizes_functions);
      if (visit->ends_here)
        line->blocks[line->block_count++] = visit->block;
    }
    blocks += line->block_count;
    if (line->block_count) {
      line->count = count_line(line->blocks, line->block_count, &counting->scratch);
      source->hottest = max_u64(source->hottest, line->count);
    }
    source->last_line = (uint32_t)max_u64(source->last_line, line->number);
  }
  visits->count = 0;
  return table;
}

static bool is_own_line(const struct contribution *file, const struct visit *visit) {
  const struct function *function = visit->block->function;
  return function->file == file && function->is_in_group && visit->line >= function->start_line &&
         visit->line <= function->end_line;
}

/* The visits of one function are next to each other. */
static void sort_out_visits(struct counting *counting, const struct contribution *file) {
  for (size_t i = 0; i < file->visits.count; i++) {
    const struct visit *visit = &file->visits.items[i];
    struct function *function = visit->block->function;
    struct line_parts *list =
        is_own_line(file, visit) ? &counting->of_function : &counting->of_file;
    VECTOR_PUSH(list, (struct sort_key){visit->line, (uintptr_t)visit});
    bool is_last = i + 1 == file->visits.count || visit[1].block->function != function;
    if (is_last && counting->of_function.count)
      function->own_lines =
          make_table(counting, &counting->of_function, counting->counts_groups_apart);
  }
}

static void list_lines(struct line_parts *list, struct line_table table) {
  for (size_t i = 0; i < table.count; i++)
    VECTOR_PUSH(list, (struct sort_key){table.items[i].number, (uintptr_t)&table.items[i]});
}

/* A listing shows the sum of a group's functions above them. */
static void add_groups_to_file(struct counting *counting) {
  struct source *source = counting->source;
  struct line_parts *parts = &counting->of_file;
  list_lines(parts, source->lines);
  for (size_t i = 0; i < source->functions.count; i++)
    list_lines(parts, source->functions.items[i]->own_lines);
  if (parts->count == source->lines.count)
    return;
  sort_keys(parts->items, parts->count);
  struct VECTOR(struct line) sums = {0};
  for (size_t i = 0; i < parts->count; i++) {
    const struct line *part = (const struct line *)(uintptr_t)parts->items[i].item;
    /* The sort is stable, so the file's own line, which keeps its blocks, comes first. */
    bool is_of_file = source->lines.count && part == source->lines.items;
    if (is_of_file) {
      VECTOR_PUSH(&sums, *part);
      source->lines = (struct line_table){source->lines.items + 1, source->lines.count - 1};
      continue;
    }
    if (sums.count == 0 || VECTOR_LAST(&sums).number != part->number)
      VECTOR_PUSH(&sums, (struct line){.number = part->number});
    struct line *sum = &VECTOR_LAST(&sums);
    sum->count += part->count;
    sum->is_ordinary |= part->is_ordinary;
    sum->has_unexecuted_block |= part->has_unexecuted_block;
  }
  source->lines.items = arena_copy(&source->arena, sums.items, sums.count * sizeof *sums.items);
  source->lines.count = sums.count;
  VECTOR_RELEASE(&sums);
}

void count_lines(const struct coverage *coverage, struct source *source) {
  struct counting counting = {
      .source = source, .counts_groups_apart = coverage->release >= SINCE_GROUPS_IN_SUMMARIES};
  find_groups(source, &counting.scratch);
  arena_release(&counting.scratch);
  for (size_t i = 0; i < source->contributions.count; i++)
    sort_out_visits(&counting, source->contributions.items[i]);
  source->lines = make_table(&counting, &counting.of_file, true);
  for (size_t i = 0; coverage->release >= SINCE_WHOLE_FUNCTIONS && i < source->functions.count; i++)
    source->last_line = (uint32_t)max_u64(source->last_line, source->functions.items[i]->end_line);
  if (!settings.writes_json)
    add_groups_to_file(&counting);
  source->summary = summarize_source(source, counting.counts_groups_apart);
  VECTOR_RELEASE(&counting.of_file);
  VECTOR_RELEASE(&counting.of_function);
  arena_release(&counting.scratch);
}
