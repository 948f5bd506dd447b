/* The object file, and the rule that tells make what it was made from. */
#include "bfdlite/image/write.h"
#include "gas/options.h"
#include "gas/output/output.h"
#include "support/diagnostics.h"
#include "support/make_rule.h"
#include "support/parallel.h"

/* The file will have at least this many bytes. */
static uint64_t least_size(const struct assembler *as) {
  size_t entry_size = as->format->relocation_size ? as->format->relocation_size(as) : 0;
  uint64_t size = 0;
  for (size_t i = 0; i < as->image.sections.count; i++) {
    const struct image_section *section = &as->image.sections.items[i];
    size += (section->data ? section->size : 0) + section->relocation_count * entry_size;
  }
  return size;
}

struct saving {
  struct assembler *as;
  struct output_file file;
  struct piece_list pieces;
  uint64_t least_size;
  bool is_encoded;
  struct error error;
};

enum { SMALLEST_EARLY_CLAIM = 2 << 20 };

/* Task 0 encodes the image. For a large object, task 1 claims the file's room meanwhile, which can
   take as long. */
static void prepare_to_write(void *context, size_t task) {
  struct saving *saving = context;
  struct assembler *as = saving->as;
  if (task == 0)
    saving->is_encoded = image_write(&as->image, &as->arena, &saving->pieces, &saving->error);
  else
    output_reserve(&saving->file, saving->least_size);
}

static bool write_object(struct saving *saving) {
  if (!output_open(&saving->file, options.output, OUTPUT_DATA, &saving->error))
    return false;
  parallel_for(saving->least_size < SMALLEST_EARLY_CLAIM ? 1 : 2, prepare_to_write, saving);
  if (saving->is_encoded &&
      output_write(&saving->file, saving->pieces.items, saving->pieces.count, &saving->error))
    return output_commit(&saving->file, &saving->error);
  output_discard(&saving->file);
  return false;
}

bool save_object(struct assembler *as) {
  struct saving saving = {.as = as, .least_size = least_size(as)};
  bool saved = write_object(&saving);
  if (!saved)
    report_error("%s: %s", options.output, saving.error.message);
  VECTOR_RELEASE(&saving.pieces);
  return saved;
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
