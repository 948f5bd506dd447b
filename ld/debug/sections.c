#include "ld/debug/sections.h"

#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/output/render.h"

struct output_section *find_debug_output(const struct link *link, const char *name) {
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (same_text(output->name, name) && output->type != SHT_NOBITS && output->size &&
        output->size < FILE_SIZE_LIMIT)
      return output;
  }
  return NULL;
}

struct span debug_output_bytes(struct link *link, const char *name) {
  struct output_section *output = find_debug_output(link, name);
  if (!output)
    return (struct span){(const uint8_t *)"", 0};
  const struct input_section *first = output->members.count ? output->members.items[0] : NULL;
  if (first && first->file == link->internal && first->data && first->size == output->size)
    return (struct span){first->data, first->size};
  struct span bytes = {render_output(link, output), output->size};
  replace_contents(link, output, bytes);
  return bytes;
}
