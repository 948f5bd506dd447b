/* The passes of an edit, in their order. */
#include "binutils/edit/edit.h"

static edit_pass *const passes[] = {
    load_input,
    find_dumped_sections,
    /* What goes. Options name sections as the input has them. */
    remove_sections,
    remove_relocations,
    edit_symbols,
    /* What changes. After these, sections have their new names and addresses. */
    merge_build_notes,
    update_sections,
    add_sections,
    change_sections,
    add_symbols,
    /* How the bytes are stored. */
    rearrange_bytes,
    convert_to_target,
    change_compression,
    fill_gaps,
};

bool edit_object(struct edit *edit, struct piece_list *pieces) {
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (!passes[i](edit))
      return false;
  return write_output(edit, pieces);
}
