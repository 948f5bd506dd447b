/* The output's name. A link that fails leaves no old file under it, which make would take for a
   good one, unless that file is also an input. */
#include "ld/output/output.h"
#include "support/output_file.h"

#include <stdlib.h>

static const struct link *unfinished;

static void remove_old_output(void) {
  if (unfinished && !unfinished->output_is_input)
    output_remove_stale(unfinished->output_path);
}

void note_input_file(struct link *link, const struct stat *status) {
  link->output_is_input |=
      status->st_ino == link->old_output.st_ino && status->st_dev == link->old_output.st_dev;
}

/* An input may be named after the one that fails, so all that have the output's name are
   looked for now. */
void claim_output(struct link *link) {
  const char *scripted = link->script.output;
  link->output_path = link->settings->output ? link->settings->output
                      : scripted             ? scripted
                                             : "a.out";
  if (stat(link->output_path, &link->old_output) != 0 || !S_ISREG(link->old_output.st_mode))
    return;
  for (size_t i = 0; i < link->settings->requests.count; i++) {
    const struct request *request = &link->settings->requests.items[i];
    struct stat status;
    if (request->name && request->kind != REQUEST_LIBRARY && stat(request->name, &status) == 0)
      note_input_file(link, &status);
  }
  if (link->output_is_input && !is_relocatable(link))
    fatal("input file '%s' is the same as output file", link->output_path);
  unfinished = link;
  atexit(remove_old_output);
}

void release_output(void) { unfinished = NULL; }
