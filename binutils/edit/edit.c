/* The passes of an edit, in their order. */
#include "binutils/edit/edit.h"

static bool prepare_input(struct edit *edit) {
  return !edit->input_traits->prepare || edit->input_traits->prepare(edit);
}

static bool settle_symbols(struct edit *edit) {
  if (edit->output_traits->settle_symbols)
    edit->output_traits->settle_symbols(edit);
  return true;
}

static edit_pass *const passes[] = {
    load_input,
    find_dumped_sections,
    prepare_input,
    /* What goes. Options name sections as the input has them. */
    remove_sections,
    remove_relocations,
    edit_symbols,
    /* What changes. After these, sections have their new names and addresses. */
    merge_build_notes,
    update_sections,
    change_sections,
    add_sections,
    add_symbols,
    /* How the bytes are stored. */
    rearrange_bytes,
    convert_to_target,
    settle_symbols,
    check_narrow_values,
    change_compression,
    fill_gaps,
};

bool edit_object(struct edit *edit, struct piece_list *pieces) {
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    bool succeeded = passes[i](edit);
    name_map_release(&edit->sections_by_name);
    if (!succeeded)
      return false;
  }
  return edit->output_traits->write(edit, pieces);
}

uint32_t find_section(struct edit *edit, const char *name) {
  const struct image_section_list *sections = &edit->image.sections;
  if (edit->sections_by_name.count == 0)
    for (size_t i = sections->count; i-- > 1;)
      if (!sections->items[i].is_removed)
        name_map_insert(&edit->sections_by_name, string_of(sections->items[i].name))->number = i;
  const struct name_entry *entry = name_map_find(&edit->sections_by_name, string_of(name));
  return entry ? (uint32_t)entry->number : 0;
}
