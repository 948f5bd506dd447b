/* The flat profile: the time that each function spent in its own code. */
#include "binutils/gprof/reports.h"

static const char explanation[] =
    "\n"
    " % time      this function's share of all samples\n"
    " cumulative  the self time of this row and of those above it\n"
    " self        time in the function's own code, in all and for each call\n"
    " calls       calls from other functions; blank if it was not built with -pg\n"
    " total       time for each call, with the functions that it called\n";

struct scale {
  char prefix;
  double factor;
};

/* The prefix that gives the slowest call one to three digits before the point. */
static struct scale scale_of_calls(const struct profile *profile, struct function_list rows) {
  static const struct scale scales[] = {{'T', 1e-12}, {'G', 1e-9}, {'M', 1e-6}, {'K', 1e-3},
                                        {' ', 1},     {'m', 1e3},  {'u', 1e6},  {'n', 1e9},
                                        {'p', 1e12},  {'f', 1e15}, {'a', 1e18}};
  double slowest = 0;
  for (size_t i = 0; i < rows.count; i++) {
    const struct function *row = rows.items[i];
    double each = row->calls ? (row->self_time + row->child_time) / (double)row->calls : 0;
    slowest = each > slowest ? each : slowest;
  }
  for (size_t i = 0; i < COUNT_OF(scales); i++) {
    double scaled = slowest / profile->samples_per_unit * scales[i].factor;
    if (scaled >= 1 && scaled < 1000)
      return scales[i];
  }
  return scales[0];
}

static void write_heading(struct writer *out, const struct profile *profile, struct scale scale) {
  write_format(out, "Flat profile:\n\nEach sample counts as %g %s.\n",
               1 / profile->samples_per_unit, profile->unit);
  if (profile->total_time <= 0)
    write_text(out, " no time accumulated\n\n");
  write_text(out, "  %   cumulative   self              self     total           \n");
  write_format(out, " time  %8.8s  %8.8s    calls  %c%c/call  %c%c/call  name    \n", profile->unit,
               profile->unit, scale.prefix, profile->unit_letter, scale.prefix,
               profile->unit_letter);
}

void write_flat_profile(struct writer *out, const struct profile *profile,
                        const struct report_style *style) {
  struct function_list rows = flat_order(profile, style);
  struct scale scale = scale_of_calls(profile, rows);
  write_heading(out, profile, scale);
  double rate = profile->samples_per_unit, cumulative = 0;
  for (size_t i = 0; i < rows.count; i++) {
    const struct function *row = rows.items[i];
    cumulative += row->self_time;
    write_fixed(out, profile->total_time > 0 ? 100 * row->self_time / profile->total_time : 0, 6,
                2);
    write_time(out, cumulative / rate, 9);
    write_time(out, row->self_time / rate, 8);
    if (row->calls) {
      write_count(out, row->calls, 8);
      write_time(out, scale.factor * row->self_time / rate / (double)row->calls, 8);
      write_time(out, scale.factor * (row->self_time + row->child_time) / rate / (double)row->calls,
                 8);
    } else {
      write_spaces(out, 27);
    }
    write_spaces(out, 2);
    write_text(out, row->name);
    write_char(out, '\n');
  }
  if (!style->is_brief)
    write_text(out, explanation);
  VECTOR_RELEASE(&rows);
}
