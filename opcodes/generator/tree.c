#include "opcodes/generator/tree.h"

#include "opcodes/generator/table.h"
#include "support/byte_order.h"

#include <stdio.h>

/* The first field not yet TESTED that could rule CANDIDATE out, or else the number of fields. */
static size_t find_open_field(const struct tree *tree, const struct tree_candidate *candidate,
                              unsigned tested) {
  size_t field = 0;
  while (field < tree->field_count && (tested >> field & 1 || !candidate->refused[field]))
    field++;
  return field;
}

static uint32_t add_branch(struct tree *tree, struct tree_field field, const uint32_t *children) {
  size_t count = (size_t)1 << field.width;
  if (memcmp(children, children + 1, (count - 1) * sizeof *children) == 0)
    return children[0];

  /* Equal branches are shared. They are built one soon after another, so a short search finds most.
   */
  enum { SEARCHED_CELLS = 256 };
  for (size_t back = count; back < SEARCHED_CELLS && back <= tree->cell_count - tree->root_count;
       back++)
    if (memcmp(&tree->cells[tree->cell_count - back], children, count * sizeof *children) == 0)
      return tree_branch(tree->cell_count - back, field.shift, field.width);

  table_check_room(tree->cell_count + count, TREE_MAX_CELLS, "cells of a decoding tree");
  memcpy(&tree->cells[tree->cell_count], children, count * sizeof *children);
  tree->cell_count += count;
  return tree_branch(tree->cell_count - count, field.shift, field.width);
}

/* The lowest value of FIELD that rules out the same candidates as VALUE. */
static unsigned first_equal_value(const struct tree_candidate *const *candidates, size_t count,
                                  size_t field, unsigned value) {
  unsigned equal = UINT16_MAX;
  for (size_t i = 0; i < count; i++) {
    unsigned refused = candidates[i]->refused[field];
    equal &= refused >> value & 1 ? refused : ~refused;
  }
  return lowest_set_bit(equal);
}

static uint32_t build(struct tree *tree, const struct tree_candidate *const *candidates,
                      size_t count, unsigned tested) {
  if (count == 0)
    return tree_leaf(0);
  size_t field = find_open_field(tree, candidates[0], tested);
  if (field == tree->field_count || (count == 1 && tree->trusts_last_candidate))
    return tree_leaf(candidates[0]->result);

  uint32_t children[1 << TREE_MAX_FIELD_WIDTH];
  for (unsigned value = 0; value < 1U << tree->fields[field].width; value++) {
    unsigned twin = first_equal_value(candidates, count, field, value);
    if (twin < value) {
      children[value] = children[twin];
      continue;
    }
    const struct tree_candidate *remaining[TREE_MAX_CANDIDATES];
    size_t remaining_count = 0;
    for (size_t i = 0; i < count; i++)
      if (!(candidates[i]->refused[field] >> value & 1))
        remaining[remaining_count++] = candidates[i];
    children[value] = build(tree, remaining, remaining_count, tested | 1U << field);
  }
  return add_branch(tree, tree->fields[field], children);
}

uint32_t tree_build(struct tree *tree, const struct tree_candidate *candidates, size_t count) {
  table_check_room(count, TREE_MAX_CANDIDATES, "forms under one root");
  const struct tree_candidate *all[TREE_MAX_CANDIDATES];
  for (size_t i = 0; i < count; i++)
    all[i] = &candidates[i];
  return build(tree, all, count, 0);
}

void tree_print(const char *variable, const struct tree *tree) {
  printf("const uint32_t %s[%zu] = {", variable, tree->cell_count);
  for (size_t i = 0; i < tree->cell_count; i++)
    printf("%s%#x,", i % 8 ? "" : "\n  ", (unsigned)tree->cells[i]);
  printf("\n};\n\n");
}
