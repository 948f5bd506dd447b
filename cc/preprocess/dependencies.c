/* The make rule that -M and its family write. */
#include "cc/preprocess/preprocessor.h"
#include "support/make_rule.h"

enum { LINE_WIDTH = 72 };

const char *quote_for_make(struct arena *arena, const char *path) {
  while (starts_with(path, "./"))
    path += 1 + strspn(path + 1, "/");
  return make_rule_word(arena, path);
}

static size_t write_word(struct writer *out, size_t column, const char *word) {
  if (column && column + strlen(word) > LINE_WIDTH) {
    write_text(out, " \\\n ");
    column = 1;
  } else if (column) {
    write_char(out, ' ');
    column++;
  }
  write_text(out, word);
  return column + strlen(word);
}

void write_dependencies(const struct preprocessor *preprocessor,
                        const struct dependency_format *format, struct writer *out) {
  struct string_list paths = {0};
  for (size_t i = 0; i < preprocessor->dependencies.count; i++) {
    const struct dependency *dependency = &preprocessor->dependencies.items[i];
    if (!dependency->is_system || !format->omits_system_headers)
      VECTOR_PUSH(&paths, quote_for_make(&preprocessor->unit->arena, dependency->path));
  }
  size_t column = 0;
  for (size_t i = 0; i < format->targets.count; i++)
    column = write_word(out, column, format->targets.items[i]);
  write_char(out, ':');
  column++;
  for (size_t i = 0; i < paths.count; i++)
    column = write_word(out, column, paths.items[i]);
  write_char(out, '\n');
  for (size_t i = 1; format->adds_phony_targets && i < paths.count; i++)
    write_format(out, "%s:\n", paths.items[i]);
  VECTOR_RELEASE(&paths);
}
