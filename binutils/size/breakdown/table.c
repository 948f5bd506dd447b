/* A breakdown as text: a row for each node, with those of inner levels indented. */
#include "binutils/size/breakdown/report.h"
#include "support/bits.h"

#include <langinfo.h>
#include <locale.h>

enum { GAP = 2, SHARE_WIDTH = 7, BAR_WIDTH = 12, EIGHTHS = 8, INDENT = 2, NARROWEST_COLUMN = 6 };

#define FULL_BLOCK "\xe2\x96\x88"

struct table {
  struct writer *out;
  struct tree *tree;
  size_t width;         /* Of a column of numbers, with its gap. */
  uint64_t longest_bar; /* The size that fills a bar. */
  bool has_unicode;
};

static bool locale_has_unicode(void) {
  setlocale(LC_CTYPE, "");
  bool is_utf8 = same_text(nl_langinfo(CODESET), "UTF-8");
  setlocale(LC_CTYPE, "C");
  return is_utf8;
}

/* Unicode has blocks of one to seven eighths, in falling order after the full one. */
static void write_bar(const struct table *table, int64_t size) {
  double filled = table->longest_bar ? (double)magnitude(size) / (double)table->longest_bar : 0;
  size_t eighths = (size_t)((filled < 1 ? filled : 1) * BAR_WIDTH * EIGHTHS);
  bool uses_blocks = table->has_unicode && !options.diff;
  const char *mark = options.diff ? (size < 0 ? "-" : "+") : uses_blocks ? FULL_BLOCK : "#";
  size_t whole = (eighths + (uses_blocks ? 0 : EIGHTHS / 2)) / EIGHTHS;
  for (size_t i = 0; i < whole; i++)
    write_text(table->out, mark);
  bool has_part = uses_blocks && eighths % EIGHTHS;
  if (has_part) {
    char part[] = FULL_BLOCK;
    part[2] = (char)(part[2] + EIGHTHS - eighths % EIGHTHS);
    write_text(table->out, part);
  }
  write_spaces(table->out, BAR_WIDTH - whole - has_part);
}

static void write_change(const struct table *table, uint64_t before, uint64_t after) {
  char text[1 + NUMBER_TEXT_ROOM] = {after < before ? '-' : '+'};
  number_text(text + 1, magnitude((int64_t)(after - before)));
  write_right(table->out, after == before ? "0" : text, table->width);
}

static void write_relative_change(struct writer *out, uint64_t before, uint64_t after) {
  const double largest_shown = 999.9;
  double percent = before ? 100 * ((double)after - (double)before) / (double)before : 0;
  if (before == after)
    write_spaces(out, SHARE_WIDTH);
  else if (!before || !after)
    write_right(out, after ? "new" : "gone", SHARE_WIDTH);
  else if (percent > largest_shown)
    write_format(out, "%*.0fx", SHARE_WIDTH - 1, (double)after / (double)before);
  else
    write_format(out, "%+*.1f%%", SHARE_WIDTH - 1, percent);
}

static void write_numbers(const struct table *table, const struct node *node) {
  struct cost before = node->costs[SIDE_OLD];
  struct cost after = node->costs[SIDE_NEW];
  if (options.diff) {
    write_change(table, before.file, after.file);
    write_change(table, before.memory, after.memory);
    write_number(table->out, measure(after), table->width);
    write_spaces(table->out, GAP);
    write_relative_change(table->out, measure(before), measure(after));
    return;
  }
  uint64_t whole = measure(table->tree->root.costs[SIDE_NEW]);
  write_number(table->out, after.file, table->width);
  write_number(table->out, after.memory, table->width);
  write_format(table->out, "%*.1f%%", GAP + SHARE_WIDTH - 1,
               whole ? 100 * (double)measure(after) / (double)whole : 0);
}

static void write_rows(const struct table *table, struct rows rows, size_t depth) {
  for (size_t i = 0; i < rows.count; i++) {
    const struct node *node = rows.items[i];
    write_numbers(table, node);
    write_spaces(table->out, GAP);
    write_bar(table, node->parent ? growth(node) : 0);
    write_spaces(table->out, GAP + depth * INDENT);
    write_printable(table->out, node->name);
    write_char(table->out, '\n');
    if (!repeats_itself(node))
      write_rows(table, rows_of(table->tree, node), depth + 1);
  }
}

static void write_heading(const struct table *table) {
  write_right(table->out, "file", table->width);
  write_right(table->out, "memory", table->width);
  if (options.diff)
    write_right(table->out, "now", table->width);
  write_right(table->out, options.diff ? "change" : "share", GAP + SHARE_WIDTH);
  write_spaces(table->out, GAP + BAR_WIDTH + GAP);
  for (size_t i = 0; i < options.level_count; i++) {
    write_text(table->out, i ? ", " : "");
    write_text(table->out, level_names[options.levels[i]].word);
  }
  write_char(table->out, '\n');
}

static size_t column_width(const struct node *root) {
  uint64_t largest = 0;
  for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
    largest = max_u64(largest, max_u64(root->costs[side].file, root->costs[side].memory));
  char text[NUMBER_TEXT_ROOM];
  return GAP + max_u64(strlen(number_text(text, largest)) + options.diff, NARROWEST_COLUMN);
}

void write_table(struct writer *out, struct report *report) {
  struct tree *tree = &report->tree;
  struct table table = {out, tree, column_width(&tree->root), 0, locale_has_unicode()};
  struct rows rows = rows_of(tree, &tree->root);
  for (size_t i = 0; i < rows.count; i++)
    if (rows.items[i]->parent)
      table.longest_bar = max_u64(table.longest_bar, magnitude(growth(rows.items[i])));
  write_heading(&table);
  write_rows(&table, rows, 0);
  write_numbers(&table, &tree->root);
  write_spaces(out, GAP + BAR_WIDTH + GAP);
  write_text(out, "total\n");
}
