#include "binutils/gcov/listing.h"

#include "binutils/gcov/colour.h"
#include "binutils/gcov/filter.h"
#include "binutils/gcov/order.h"
#include "binutils/gcov/settings.h"
#include "binutils/gcov/summary.h"
#include "binutils/gcov/text.h"
#include "support/bits.h"
#include "support/diagnostics.h"

enum { COUNT_WIDTH = 9, NUMBER_WIDTH = 5, INDEX_WIDTH = 2 };

#define HEADING "        -:    0:"

struct listing {
  struct writer *out;
  const struct coverage *coverage;
  const struct source *source;
  const struct source_text *text;
};

/* How a count of zero is shown. */
struct zero_mark {
  const char *text, *colour;
};

static const struct zero_mark dead_line = {"    #####", WHITE_ON_RED};
static const struct zero_mark dead_handler_line = {"    =====", WHITE_ON_CYAN};
static const struct zero_mark dead_block = {"    %%%%%", WHITE_ON_CYAN};
static const struct zero_mark dead_handler_block = {"    $$$$$", WHITE_ON_RED};

static void write_count_column(struct writer *out, uint64_t count, bool is_partial,
                               const struct zero_mark *zero) {
  bool is_dead = (int64_t)count <= 0;
  if (is_dead && !settings.colours_counts) {
    write_bytes(out, zero->text, COUNT_WIDTH);
    return;
  }
  bool is_coloured = settings.colours_counts && (is_dead || is_partial);
  char digits[FORMAT_NUMBER_ROOM + 1];
  char *end = format_count(digits, is_dead ? 0 : count);
  if (is_coloured)
    write_colour(out, is_dead ? zero->colour : WHITE_ON_MAGENTA);
  else if (is_partial)
    *end++ = '*';
  size_t length = (size_t)(end - digits);
  write_spaces(out, length < COUNT_WIDTH ? COUNT_WIDTH - length : 0);
  write_bytes(out, digits, length);
  if (is_coloured)
    write_colour(out, NO_COLOUR);
}

static void write_line_number(const struct listing *listing, uint32_t number, uint64_t count) {
  static const struct {
    unsigned share; /* The count is more than one such part of the highest. */
    const char *colour;
  } heats[] = {{2, ON_RED}, {5, ON_YELLOW}, {10, ON_GREEN}};
  uint64_t hottest = settings.colours_hotness ? listing->source->hottest : 0;
  write_char(listing->out, ':');
  for (size_t i = 0; hottest && i < COUNT_OF(heats); i++)
    if (count * heats[i].share > hottest) {
      write_colour(listing->out, heats[i].colour);
      break;
    }
  write_padded(listing->out, number, 10, NUMBER_WIDTH, ' ');
  if (hottest)
    write_colour(listing->out, NO_COLOUR);
}

static void write_block_number(struct writer *out, uint32_t id) {
  if (!settings.shows_block_numbers)
    return;
  write_text(out, " (BB ");
  write_decimal(out, id);
  write_char(out, ')');
}

/* "branch  0 taken 67%". */
static void write_outcome(struct writer *out, const char *label, unsigned index, const char *verb,
                          struct ratio times) {
  write_text(out, label);
  write_padded(out, index, 10, INDEX_WIDTH, ' ');
  write_text(out, times.total ? verb : " never executed");
  if (times.total && settings.branches_as_counts)
    write_count(out, times.covered);
  else if (times.total)
    write_whole_percentage(out, times.covered, times.total);
}

/* Returns whether the arc is one that is shown. */
static bool write_arc(const struct listing *listing, const struct block *block,
                      const struct arc *arc, unsigned index) {
  struct writer *out = listing->out;
  struct ratio taken = {arc->count, block->count};
  if (arc_is_call(arc)) {
    write_outcome(out, "call   ", index, " returned ",
                  (struct ratio){block->count - arc->count, block->count});
  } else if (arc_is_branch(arc)) {
    write_outcome(out, "branch ", index, " taken ", taken);
    if (block->count || listing->coverage->release >= SINCE_KINDS_OF_DEAD_BRANCHES)
      write_text(out, arc->flags & ARC_FALLS_THROUGH ? " (fallthrough)"
                      : arc->flags & ARC_THROWS      ? " (throw)"
                                                     : "");
    write_block_number(out, arc->target);
  } else if (settings.shows_unconditional && !block->function->blocks[arc->target].follows_call) {
    write_outcome(out, "unconditional ", index, " taken ", taken);
  } else {
    return false;
  }
  write_char(out, '\n');
  return true;
}

static void write_condition(struct writer *out, const struct condition *condition) {
  struct ratio outcomes = condition_outcomes(condition);
  write_text(out, "condition outcomes covered ");
  write_decimal(out, outcomes.covered);
  write_char(out, '/');
  write_decimal(out, outcomes.total);
  write_char(out, '\n');
  for (uint32_t term = 0; term < condition->terms; term++) {
    bool was_true = condition->seen_true >> term & 1;
    bool was_false = condition->seen_false >> term & 1;
    if (was_true && was_false)
      continue;
    write_text(out, "condition ");
    write_padded(out, term, 10, INDEX_WIDTH, ' ');
    write_text(out, was_true    ? " not covered (false)\n"
                    : was_false ? " not covered (true)\n"
                                : " not covered (true false)\n");
  }
}

static void write_block(const struct listing *listing, const struct line *line,
                        const struct block *block, unsigned index) {
  struct writer *out = listing->out;
  write_count_column(out, block->count, false,
                     block->is_exceptional ? &dead_handler_block : &dead_block);
  write_char(out, ':');
  write_padded(out, line->number, 10, NUMBER_WIDTH, ' ');
  write_text(out, "-block ");
  if (listing->coverage->release >= SINCE_BLOCK_IDS)
    write_decimal(out, block_id(block));
  else
    write_padded(out, index, 10, INDEX_WIDTH, ' ');
  write_block_number(out, block_id(block));
  write_char(out, '\n');
}

static void write_line_details(const struct listing *listing, const struct line *line) {
  unsigned blocks_shown = 0;
  unsigned arcs_shown = 0;
  for (uint32_t i = 0; i < line->block_count; i++) {
    const struct block *block = line->blocks[i];
    if (settings.shows_blocks && !block->follows_call)
      write_block(listing, line, block, blocks_shown++);
    for (uint32_t j = 0; settings.shows_branches && j < block->arc_count; j++)
      arcs_shown += write_arc(listing, block, &block->arcs[j], arcs_shown);
    if (settings.shows_conditions && settings.shows_blocks && block->condition)
      write_condition(listing->out, block->condition);
  }
  for (uint32_t i = 0; settings.shows_conditions && !settings.shows_blocks && i < line->block_count;
       i++)
    if (line->blocks[i]->condition)
      write_condition(listing->out, line->blocks[i]->condition);
}

/* REST is the part of a table that is still to be written, and loses the lines up to NUMBER. */
static void write_line(const struct listing *listing, uint32_t number, struct line_table *rest) {
  struct writer *out = listing->out;
  while (rest->count && rest->items->number < number)
    *rest = (struct line_table){rest->items + 1, rest->count - 1};
  const struct line *line = rest->count && rest->items->number == number ? rest->items : NULL;
  if (line)
    write_count_column(out, line->count,
                       line->has_unexecuted_block && listing->coverage->marks_unexecuted_blocks,
                       line->is_ordinary ? &dead_line : &dead_handler_line);
  else
    write_text(out, "        -");
  if (number <= listing->source->last_line) {
    write_line_number(listing, number, line ? line->count : 0);
  } else {
    write_char(out, ':');
    write_padded(out, number, 10, NUMBER_WIDTH, ' ');
  }
  write_char(out, ':');
  write_uncoloured(out, listing->text->lines.items[number - 1]);
  write_char(out, '\n');
  if (line)
    write_line_details(listing, line);
}

static void write_function_heading(struct writer *out, const struct function *function) {
  if (settings.shows_branches) {
    uint64_t calls = function->blocks[ENTRY_BLOCK].count;
    write_text(out, "function ");
    write_function_name(out, function->name, settings.demangles);
    write_text(out, " called ");
    write_count(out, calls);
    write_text(out, " returned ");
    write_whole_percentage(out, function->returns, calls);
    write_text(out, " blocks executed ");
    write_whole_percentage(out, function->executed_blocks,
                           function->block_count - FIRST_CODE_BLOCK);
    write_char(out, '\n');
  }
  if (settings.shows_paths)
    write_paths(out, function);
}

static void write_group(const struct listing *listing, struct function **functions, size_t count) {
  struct writer *out = listing->out;
  sort_functions(functions, count);
  for (size_t i = 0; i < count; i++) {
    const struct function *function = functions[i];
    write_text(out, LISTING_RULE);
    if (settings.colours_counts)
      write_colour(out, CYAN);
    write_function_name(out, function->name, settings.demangles);
    if (settings.colours_counts)
      write_colour(out, NO_COLOUR);
    write_text(out, ":\n");
    write_function_heading(out, function);
    struct line_table rest = function->own_lines;
    for (uint32_t number = function->start_line; number <= function->end_line; number++)
      write_line(listing, number, &rest);
  }
  write_text(out, LISTING_RULE);
}

static uint32_t last_line_of(struct function *const *functions, size_t count) {
  uint32_t last = 0;
  for (size_t i = 0; i < count; i++)
    last = (uint32_t)max_u64(last, functions[i]->end_line);
  return last;
}

/* The functions of a group are listed one by one after its last line. A function that starts within
   those lines, as a lambda does, gets no heading. */
static void write_lines(const struct listing *listing) {
  const struct source *source = listing->source;
  struct function **functions = source->functions_by_line;
  struct line_table rest = source->lines;
  size_t next = 0;
  size_t group = 0;
  uint32_t group_end = 0;
  uint32_t shown_end = 0;
  for (uint32_t number = 1; number <= listing->text->lines.count; number++) {
    while (next < source->functions.count && functions[next]->start_line < number)
      next++;
    if (next < source->functions.count && functions[next]->start_line == number && !group_end &&
        number <= source->last_line) {
      uint32_t end = last_line_of(functions + next, functions_on_line(source, next));
      shown_end = (uint32_t)max_u64(shown_end, end);
      group = next;
      if (functions[next]->is_in_group)
        group_end = end;
      else
        write_function_heading(listing->out, functions[next]);
    }
    if (!has_filters() || number <= shown_end)
      write_line(listing, number, &rest);
    if (number == group_end && number <= source->last_line) {
      write_group(listing, functions + group, functions_on_line(source, group));
      group_end = 0;
    }
  }
}

static void write_swatch(struct writer *out, const char *colour, const char *meaning) {
  write_char(out, ' ');
  write_colour(out, colour);
  write_text(out, meaning);
  write_colour(out, NO_COLOUR);
}

static void write_legends(struct writer *out) {
  if (settings.colours_counts) {
    write_text(out, HEADING "Colorization: profile count:");
    write_swatch(out, ON_CYAN, "zero coverage (exceptional)");
    write_swatch(out, ON_RED, "zero coverage (unexceptional)");
    write_swatch(out, ON_MAGENTA, "unexecuted block");
    write_char(out, '\n');
  }
  if (settings.colours_hotness) {
    write_text(out, HEADING "Colorization: line numbers: hotness:");
    write_swatch(out, ON_RED, "> 50%");
    write_swatch(out, ON_YELLOW, "> 20%");
    write_swatch(out, ON_GREEN, "> 10%");
    write_char(out, '\n');
  }
}

void write_listing(struct writer *out, const struct coverage *coverage, struct source *source) {
  struct listing listing = {out, coverage, source, source_text(source)};
  write_legends(out);
  write_text(out, HEADING "Source:");
  write_uncoloured(out, string_of(source->name));
  write_char(out, '\n');
  const struct unit *unit = source->oldest_unit;
  if (!settings.has_many_inputs)
    write_format(out, HEADING "Graph:%s\n" HEADING "Data:%s\n" HEADING "Runs:%u\n",
                 unit->notes_path, unit->has_counts ? unit->counts_path : "-", unit->runs);
  if (!listing.text->is_found) {
    /* gcovr tries another working directory when it sees these words. */
    report_warning("Cannot open source file %s", source->path);
  } else if (listing.text->file.status.st_mtime > unit->notes.status.st_mtime) {
    report_warning("%s: source file is newer than notes file '%s'", source->path, unit->notes_path);
    write_text(out, HEADING "Source is newer than graph\n");
  }
  write_lines(&listing);
}
