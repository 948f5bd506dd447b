/* Objects that `ld -r` has made from both intermediate code and plain machine code. A plugin sees
   only the former, so the latter has to be linked beside what it compiles.

   GNU ld stores a second copy of the plain code, as a whole object in one section. We store none,
   and instead keep only the intermediate code of slim objects, which have no machine code. */
#include "ld/input/loader.h"
#include "ld/report/messages.h"

bool has_only_ir(const struct input *input) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++)
    if (same_text(input->keys[i - input->first_global].name, SLIM_OBJECT_MARK))
      return true;
  return is_bitcode(input->elf.bytes);
}

static struct input *new_part(struct link *link, const struct input *whole, struct span bytes) {
  struct input *part = new_input(link, INPUT_OBJECT, whole->path, bytes);
  part->member = whole->member;
  part->is_excluded = whole->is_excluded;
  part->wanted_symbol = whole->wanted_symbol;
  part->wanted_by = whole->wanted_by;
  parse_object(link, part);
  part->has_ir = false;
  part->drops_ir = true;
  return part;
}

static uint32_t find_embedded_object(const struct input *input) {
  return elf_find_section_of_type(&input->elf, SHT_GNU_OBJECT_ONLY);
}

static bool has_loaded_contents(const struct input *input) {
  for (uint32_t i = 1; i < input->elf.section_count; i++) {
    struct elf_section header = section_header(input, i);
    if (header.flags & SHF_ALLOC && header.size && header.type != SHT_NOTE)
      return true;
  }
  return false;
}

struct input *code_beside_ir(struct link *link, const struct input *input) {
  uint32_t embedded = find_embedded_object(input);
  if (!embedded && !(has_loaded_contents(input) && has_only_ir(input)))
    return NULL;
  struct elf_section header = elf_section_at(&input->elf, embedded);
  struct span bytes = input->elf.bytes;
  struct error error;
  if (embedded && !elf_section_bytes(&input->elf, &header, &bytes, &error))
    bad_input(link, input, "%s", error.message);
  return new_part(link, input, bytes);
}

static bool is_fat(const struct input *input) { return input->has_ir && !has_only_ir(input); }

void drop_redundant_ir(struct link *link) {
  const struct input_list *objects = &link->objects;
  bool has_other_code = false;
  for (size_t i = 0; i < objects->count && !has_other_code; i++) {
    const struct input *input = objects->items[i];
    has_other_code = input->kind == INPUT_OBJECT && (!is_fat(input) || find_embedded_object(input));
  }
  for (size_t i = 0; i < objects->count && has_other_code; i++)
    objects->items[i]->drops_ir |= is_fat(objects->items[i]);
}
