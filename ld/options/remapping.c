/* --remap-inputs: patterns that stand for other files, or for none. */
#include "ld/options/tables.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/input_file.h"

#include <fnmatch.h>

#define BLANKS " \t\r"

static void add_remapping(struct string pattern, struct string path) {
  static struct arena names;
  VECTOR_PUSH(&given.remappings, (struct remapping){arena_copy_string(&names, pattern),
                                                    arena_copy_string(&names, path)});
}

void handle_remapping(const struct option_row *row, const char *argument) {
  (void)row;
  const char *equals = strchr(argument, '=');
  if (!equals || equals == argument || !equals[1])
    usage_error("--remap-inputs takes PATTERN=FILE, and not '%s'", argument);
  add_remapping(string_between(argument, equals), string_of(equals + 1));
}

/* Each line has a pattern and a file, with blanks or `=` between them. A `#` starts a comment. */
void handle_remapping_file(const struct option_row *row, const char *path) {
  (void)row;
  struct input_file file;
  struct string text;
  struct error error;
  if (!text_input_open(&file, path, &text, &error))
    fatal("%s: %s", path, error.message);
  unsigned line = 1;
  for (const char *at = text.data; *at; at += *at == '\n', line++) {
    at += strspn(at, BLANKS);
    struct string pattern = {at, strcspn(at, BLANKS "=#\n")};
    at += pattern.length + strspn(at + pattern.length, BLANKS "=");
    struct string replacement = {at, strcspn(at, BLANKS "#\n")};
    at += replacement.length + strspn(at + replacement.length, BLANKS);
    if (!pattern.length != !replacement.length || !strchr("#\n", *at))
      fatal("%s:%u: a line takes one pattern and one file", path, line);
    if (pattern.length)
      add_remapping(pattern, replacement);
    at += strcspn(at, "\n");
  }
}

const char *remapped_input(const struct settings *settings, const char *name) {
  for (size_t i = 0; i < settings->remappings.count; i++) {
    const struct remapping *remapping = &settings->remappings.items[i];
    if (fnmatch(remapping->pattern, name, 0) != 0)
      continue;
    if (settings->verbose)
      report_note("remap input file '%s' to '%s' based upon pattern '%s'", name, remapping->path,
                  remapping->pattern);
    bool is_dropped = same_text(remapping->path, "/dev/null") || same_text(remapping->path, "NUL");
    return is_dropped ? NULL : remapping->path;
  }
  return name;
}
