/* The numbers in the columns of the reports. With printf, they take half of a run's time. */
#include "binutils/gprof/reports.h"

void write_fixed(struct writer *out, double value, unsigned width, unsigned decimals) {
  const double largest = 1e9, doubt = 1e-4;
  unsigned scale = decimals == 1 ? 10 : 100;
  bool is_usual = value >= 0 && value < largest;
  double raised = is_usual ? value * scale + 0.5 : 0;
  uint64_t rounded = (uint64_t)raised;
  /* Near a tie, only printf's exact arithmetic knows which way the number rounds. */
  double excess = raised - (double)rounded;
  if (excess < doubt || excess > 1 - doubt) {
    write_format(out, "%*.*f", (int)width, (int)decimals, value);
    return;
  }
  write_padded(out, rounded / scale, 10, width - decimals - 1, ' ');
  write_char(out, '.');
  write_padded(out, rounded % scale, 10, decimals, '0');
}

void write_time(struct writer *out, double time, unsigned width) {
  write_char(out, ' ');
  write_fixed(out, time, width, 2);
}

void write_count(struct writer *out, uint64_t count, unsigned width) {
  write_char(out, ' ');
  write_padded(out, count, 10, width, ' ');
}

void write_count_left(struct writer *out, uint64_t count, unsigned width) {
  char text[FORMAT_NUMBER_ROOM];
  *format_decimal(text, count) = '\0';
  write_left(out, text, width);
}
