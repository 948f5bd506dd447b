/* The object file, and the rule that tells make what it was made from. */
#include "bfdlite/image/write.h"
#include "gas/options.h"
#include "gas/output/output.h"
#include "support/diagnostics.h"
#include "support/make_rule.h"

bool save_object(struct assembler *as) {
  struct error error;
  if (image_save(&as->image, options.output, OUTPUT_DATA, &error))
    return true;
  report_error("%s: %s", options.output, error.message);
  return false;
}

bool save_dependencies(struct assembler *as) {
  struct writer rule = {0};
  struct name_map seen = {0};
  write_text(&rule, make_rule_word(&as->arena, options.output));
  write_char(&rule, ':');
  for (size_t i = 0; i < as->input.dependencies.count; i++) {
    const char *path = as->input.dependencies.items[i];
    if (name_map_insert(&seen, string_of(path))->number++)
      continue;
    write_char(&rule, ' ');
    write_text(&rule, make_rule_word(&as->arena, path));
  }
  write_char(&rule, '\n');
  struct error error;
  const struct span text = {(const uint8_t *)rule.start, writer_text(&rule).length};
  bool saved = output_save(options.dependency_file, OUTPUT_REWRITE, &text, 1, &error);
  if (!saved)
    report_error("%s: %s", options.dependency_file, error.message);
  name_map_release(&seen);
  writer_release(&rule);
  return saved;
}
