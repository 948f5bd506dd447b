/* The names that -ggnu-pubnames lists. A set of them has a header that names a unit, and then for
   each name an offset, a byte for its kind, and its text. */
#include "ld/debug/sections.h"
#include "ld/debug/units.h"
#include "ld/relocate/address.h"
#include "ld/relocate/site.h"

enum { KIND_SHIFT = 24, USUAL_ENTRY_SIZE = 48 };

struct listing {
  struct debug_units *units;
  const struct output_section *output;
  struct mention_list *names; /* For each member. */
};

/* The unit that the relocation at OFFSET names. NEXT is the first relocation to try. */
static struct debug_unit *relocated_unit(const struct debug_units *units,
                                         const struct input_section *section, uint64_t offset,
                                         uint32_t *next) {
  while (*next < section->relocation_count) {
    struct site site;
    read_site(units->link, section, (*next)++, &site);
    if (site.offset == offset && site.symbol->state == SYMBOL_DEFINED)
      return unit_holding(&units->in_info, pointer_to(units->link, site.symbol, site.addend));
  }
  return NULL;
}

static void read_set(struct mention_list *names, struct cursor *set, unsigned offset_size,
                     uint32_t unit) {
  while (cursor_uint(set, offset_size)) {
    uint32_t kind = cursor_u8(set);
    struct string name = string_in_field(set->pos, cursor_remaining(set));
    if (cursor_take(set, name.length + 1))
      VECTOR_PUSH(names, mention_of(name, kind << KIND_SHIFT | unit));
  }
}

static void read_member(void *context, size_t index) {
  const struct listing *listing = context;
  const struct input_section *section = listing->output->members.items[index];
  struct span bytes = {section->data, section->data ? section->input_size : 0};
  struct mention_list names = {0};
  VECTOR_RESERVE(&names, bytes.size / USUAL_ENTRY_SIZE);
  uint32_t next_relocation = 0;
  for (struct cursor rest = cursor_over(bytes, false); !cursor_at_end(&rest);) {
    uint8_t offset_size;
    struct cursor set = cursor_split(&rest, dwarf_read_length(&rest, &offset_size));
    cursor_u16(&set); /* The version. */
    struct debug_unit *unit =
        relocated_unit(listing->units, section, dwarf_offset_in(bytes, &set), &next_relocation);
    cursor_take(&set, 2 * (uint64_t)offset_size); /* The unit's offset and size. */
    if (!unit)
      continue;
    read_set(&names, &set, offset_size, unit->number);
    /* The unit of a set that is damaged is scanned as if it had none. */
    if (!set.failed)
      unit->has_listed_names = true;
  }
  listing->names[index] = names;
}

void read_listed_names(struct debug_units *units, const char *section_name) {
  const struct output_section *output = find_debug_output(units->link, section_name);
  if (!output)
    return;
  VECTOR_RESERVE(&units->names, output->members.count);
  parallel_for(output->members.count, read_member,
               &(struct listing){units, output, VECTOR_END(&units->names)});
  units->names.count += output->members.count;
}
