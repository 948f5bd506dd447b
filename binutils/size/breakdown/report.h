/* The three forms of a breakdown. */
#ifndef BINLITE_BINUTILS_SIZE_BREAKDOWN_REPORT_H
#define BINLITE_BINUTILS_SIZE_BREAKDOWN_REPORT_H

#include "binutils/size/breakdown/tree.h"

struct report {
  struct tree tree;
  const char *file;     /* Null when several files are summed. */
  const char *old_file; /* Null without --diff. */
};

void write_table(struct writer *out, struct report *report);
void write_json_report(struct writer *out, struct report *report);

/* A page that holds the JSON, and draws it. */
void write_treemap(struct writer *out, struct report *report);

#endif
