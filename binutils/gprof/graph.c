/* The call graph: an entry for each function, between its callers and its callees. */
#include "binutils/gprof/reports.h"
#include "support/sort.h"

enum { COLUMN_WIDTH = 7, INDEX_WIDTH = 6, INDEX_ROOM = FORMAT_NUMBER_ROOM + 1 };

static const char explanation[] =
    "\n"
    " Each entry has a line that starts with an index. Callers are above it, callees below.\n"
    "\n"
    " % time    the function's share of all samples, with the functions that it called\n"
    " self      time in its own code; on another line, the part that belongs to those calls\n"
    " children  the same for the functions that it called\n"
    " called    calls+recursive calls; on another line, those calls/all calls of the callee\n"
    "\n"
    " Functions that call each other form a cycle, which passes its time up as a whole.\n"
    " A function with no known caller is <spontaneous>.\n";

/* "[INDEX]", in TEXT. An index in round brackets has no entry. */
static const char *index_text(char text[INDEX_ROOM], const struct function *function) {
  text[0] = function->in_graph ? '[' : '(';
  *format_text(format_decimal(text + 1, function->index), function->in_graph ? "]" : ")") = '\0';
  return text;
}

static void write_name_line(struct writer *out, const struct function *function) {
  char index[INDEX_ROOM];
  if (function->symbol)
    write_text(out, function->name);
  else
    write_format(out, "<cycle %u as a whole>", function->cycle_number);
  write_char(out, ' ');
  if (function->cycle) {
    write_text(out, function->cycle->name);
    write_char(out, ' ');
  }
  write_text(out, index_text(index, function));
  write_char(out, '\n');
}

static void write_times(struct writer *out, const struct profile *profile, double self_time,
                        double child_time) {
  write_time(out, self_time / profile->samples_per_unit, COLUMN_WIDTH);
  write_time(out, child_time / profile->samples_per_unit, COLUMN_WIDTH);
}

static void write_calls(struct writer *out, const struct function *function) {
  write_count(out, function->calls, COLUMN_WIDTH);
  if (function->recursive_calls) {
    write_char(out, '+');
    write_count_left(out, function->recursive_calls, COLUMN_WIDTH);
    write_char(out, ' ');
  } else {
    write_spaces(out, COLUMN_WIDTH + 2);
  }
}

/* OTHER is the end of the arc that is not the entry's own function. */
static void write_arc(struct writer *out, const struct profile *profile, const struct arc *arc,
                      const struct function *other) {
  write_spaces(out, 12);
  if (arc_is_internal(arc)) {
    write_spaces(out, 16);
    write_count(out, arc->count, COLUMN_WIDTH);
    write_spaces(out, COLUMN_WIDTH + 1);
  } else {
    write_times(out, profile, arc->self_time, arc->child_time);
    write_count(out, arc->count, COLUMN_WIDTH);
    write_char(out, '/');
    write_count_left(out, whole_of(arc->callee)->calls, COLUMN_WIDTH);
  }
  write_spaces(out, 5);
  write_name_line(out, other);
}

static void write_own_line(struct writer *out, const struct profile *profile,
                           const struct function *function, double total_time) {
  char index[INDEX_ROOM];
  /* As in GNU gprof, an index that passes its column loses its closing bracket. */
  size_t length = strlen(index_text(index, function));
  index[length - (length > INDEX_WIDTH)] = '\0';
  write_left(out, index, INDEX_WIDTH);
  write_char(out, ' ');
  write_fixed(out, 100 * (function->graph_self_time + function->graph_child_time) / total_time, 5,
              1);
  write_times(out, profile, function->graph_self_time, function->graph_child_time);
  if (function->calls || function->recursive_calls)
    write_calls(out, function);
  else
    write_spaces(out, 17);
  write_name_line(out, function);
}

static void write_entry(struct writer *out, const struct profile *profile,
                        const struct function *function, double total_time) {
  if (function->symbol && function->callers.count == 0)
    write_format(out, "%49s<spontaneous>\n", "");
  for (size_t i = 0; i < function->callers.count; i++)
    write_arc(out, profile, function->callers.items[i], function->callers.items[i]->caller);
  write_own_line(out, profile, function, total_time);
  for (size_t i = 0; i < function->callees.count; i++)
    write_arc(out, profile, function->callees.items[i], function->callees.items[i]->callee);
  for (size_t i = 0; i < function->members.count; i++) {
    const struct function *member = function->members.items[i];
    write_spaces(out, 12);
    write_times(out, profile, member->graph_self_time, member->graph_child_time);
    write_calls(out, member);
    write_spaces(out, 4);
    write_name_line(out, member);
  }
  write_text(out, "-----------------------------------------------\n");
}

static int by_symbol(const void *left, const void *right, void *context) {
  (void)context;
  return strcmp((*(struct function *const *)left)->symbol,
                (*(struct function *const *)right)->symbol);
}

static struct function_list index_order(const struct profile *profile,
                                        const struct report_style *style) {
  struct function_list list = {0};
  for (size_t i = 0; i < profile->function_count; i++)
    if (style->shows_unused || !function_is_unused(&profile->functions[i]))
      VECTOR_PUSH(&list, &profile->functions[i]);
  sort_stable((void *)list.items, list.count, sizeof(struct function *), by_symbol, NULL);
  for (size_t i = 0; i < profile->cycles.count; i++)
    VECTOR_PUSH(&list, profile->cycles.items[i]);
  return list;
}

/* Adds a cell to LINE. Its number ends at column NUMBER_END, unless the cell before overran. */
static void write_index_cell(struct writer *line, const struct function *function,
                             size_t number_end) {
  char index[INDEX_ROOM];
  size_t used = writer_text(line).length + strlen(index_text(index, function));
  write_spaces(line, used < number_end ? number_end - used : 1);
  write_text(line, index);
  write_char(line, ' ');
  write_text(line, function->name);
  if (function->file) {
    write_text(line, " (");
    write_printable(line, string_of(path_base_name(function->file)));
    write_char(line, ')');
  }
}

static void write_name_index(struct writer *out, const struct profile *profile,
                             const struct report_style *style) {
  enum { COLUMNS = 3, NUMBER_WIDTH = 6 };
  write_text(out, "\f\nIndex by function name\n\n");
  struct function_list cells = index_order(profile, style);
  size_t rows = (cells.count + COLUMNS - 1) / COLUMNS;
  size_t column_width = (style->width - 1) / COLUMNS + 2;
  struct writer line = {0};
  for (size_t row = 0; row < rows; row++) {
    for (size_t i = row; i < cells.count; i += rows)
      write_index_cell(&line, cells.items[i], i / rows * column_width + NUMBER_WIDTH);
    write_string(out, writer_text(&line));
    write_char(out, '\n');
    writer_clear(&line);
  }
  writer_release(&line);
  VECTOR_RELEASE(&cells);
}

void write_call_graph(struct writer *out, struct profile *profile,
                      const struct report_style *style) {
  double total_time = 0;
  for (size_t i = 0; i < profile->function_count; i++)
    total_time += profile->functions[i].graph_self_time;
  write_text(out, style->is_brief ? "\t\t\tCall graph\n\n"
                                  : "\t\t     Call graph (explanation follows)\n\n");
  write_format(out, "\ngranularity: each sample hit covers %ju byte(s)",
               (uintmax_t)profile->bin_size);
  if (total_time > 0)
    write_format(out, " for %.2f%% of %.2f seconds\n\n", 100 / total_time,
                 total_time / profile->samples_per_unit);
  else
    write_text(out, " no time propagated\n\n");
  write_text(out, "index % time    self  children    called     name\n");

  struct function_list entries = graph_order(profile, style);
  for (size_t i = 0; i < entries.count; i++)
    write_entry(out, profile, entries.items[i], total_time > 0 ? total_time : 1);
  VECTOR_RELEASE(&entries);
  if (!style->is_brief)
    write_text(out, explanation);
  write_name_index(out, profile, style);
}
