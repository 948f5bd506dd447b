/* Opening the file that questions are about, and finding the frames of one of its addresses. */
#include "binutils/addr2line/addr2line.h"

/* In an object all sections start at zero, and the first is to answer. The index gives what was
   added last first. */
static void index_sections(struct subject *subject) {
  for (uint32_t i = subject->object.section_count; i-- > 0;) {
    const struct object_section *section = &subject->object.sections[i];
    if (section->flags & OBJECT_SECTION_ALLOC)
      range_index_add(&subject->loaded_sections, section->address, section->address + section->size,
                      i);
  }
  range_index_finish(&subject->loaded_sections);
}

bool open_subject(struct subject *subject, struct span bytes, const char *format_name,
                  struct error *error) {
  if (!object_open_as(&subject->object, bytes, format_name, &subject->arena, error))
    return false;
  subject->map = source_map_open(bytes, subject->path);
  index_sections(subject);
  return true;
}

static bool find_position(const struct subject *subject, uint64_t address,
                          struct source_position *position) {
  const struct object_section *section = subject->section;
  if (section)
    return (section->flags & OBJECT_SECTION_ALLOC) && address < section->size &&
           source_map_find(subject->map, section->native_index, address, position);
  const struct range_index *loaded = &subject->loaded_sections;
  for (const struct indexed_range *range = range_index_first(loaded, address); range;
       range = range_index_next(loaded, range, address))
    if (source_map_find(subject->map, subject->object.sections[range->item].native_index,
                        address - range->low, position))
      return true;
  return false;
}

struct answer find_answer(const struct subject *subject, uint64_t address, bool with_inlines,
                          struct arena *arena) {
  struct source_position position;
  if (!find_position(subject, address, &position))
    return (struct answer){0};
  struct answer answer = {.frame_count = with_inlines ? source_position_depth(&position) : 1};
  answer.frames = ARENA_ARRAY(arena, struct source_position, answer.frame_count);
  answer.frames[0] = position;
  for (size_t i = 1; i < answer.frame_count && source_position_to_caller(&position); i++)
    answer.frames[i] = position;
  return answer;
}
