/* Under -r, section groups pass on to the output, where their members have new indexes. */
#include "ld/elf/output.h"
#include "ld/input/inputs.h"
#include "ld/report/messages.h"

struct symbol *group_signature(const struct output_section *output) {
  const struct input_section *group = output->members.items[0];
  const struct input *input = group->file;
  return input->symbols[section_header(input, group->index).info];
}

static void append_index(const struct link *link, struct buffer *words,
                         const struct output_section *output) {
  if (output && output->is_present)
    buffer_append_uint(words, output->index, sizeof output->index, link->encoding.big_endian);
}

static void renumber_members(struct link *link, struct output_section *output) {
  struct input_section *group = output->members.items[0];
  struct input_section **all = group->file->sections;
  struct buffer words = {0};
  buffer_append(&words, group->data, sizeof(uint32_t));
  for (size_t at = sizeof(uint32_t); at + sizeof(uint32_t) <= group->size; at += sizeof(uint32_t)) {
    const struct input_section *member = all[load_u32(link, group->data + at)];
    if (member && member->output) {
      append_index(link, &words, member->output);
      append_index(link, &words, member->output->relocations);
    }
  }
  set_contents(group,
               (struct span){arena_copy(link_arena(link), words.data, words.size), words.size});
  output->size = words.size;
  buffer_release(&words);
}

void plan_groups(struct link *link) {
  for (size_t i = 0; i < link->outputs.count && link->outputs.items[i]->type == SHT_GROUP; i++) {
    struct output_section *output = link->outputs.items[i];
    if (!keeps_groups(link) || !output->is_apart)
      fatal("section `%s' cannot have the type of a group", output->name);
    renumber_members(link, output);
    struct symbol *signature = group_signature(output);
    signature->is_retained = signature->is_referenced = true;
  }
}
