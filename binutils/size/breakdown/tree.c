/* Nodes are found by name while bytes are charged, and are put in order only for the report. */
#include "binutils/size/breakdown/tree.h"

#include "support/bits.h"
#include "support/sort.h"

struct node *child_named(struct tree *tree, struct node *parent, struct string name) {
  struct name_entry *entry = name_map_insert(&parent->children, name);
  if (!entry->pointer) {
    struct node *child = ARENA_NEW(&tree->arena, struct node);
    entry->name = arena_copy_string(&tree->arena, name);
    child->name = (struct string){entry->name, name.length};
    child->parent = parent;
    entry->pointer = child;
  }
  return entry->pointer;
}

static void add_cost(struct cost *sum, struct cost cost) {
  sum->file += cost.file;
  sum->memory += cost.memory;
}

void charge_node(const struct tree *tree, struct node *node, struct cost cost) {
  for (; node; node = node->parent)
    add_cost(&node->costs[tree->side], cost);
}

void charge_overhead(struct tree *tree, const char *name, struct cost cost) {
  struct node *node = &tree->root;
  for (size_t level = 0; level < options.level_count; level++)
    node = child_named(tree, node, string_of(name));
  charge_node(tree, node, cost);
}

static struct node *child_in_slot(const struct node *node, size_t slot) {
  return node->children.slots[slot].name ? node->children.slots[slot].pointer : NULL;
}

static void release_children(struct node *node) {
  for (size_t slot = 0; slot < node->children.capacity; slot++)
    if (child_in_slot(node, slot))
      release_children(child_in_slot(node, slot));
  name_map_release(&node->children);
}

void clear_tree(struct tree *tree) {
  release_children(&tree->root);
  tree->root = (struct node){0};
  arena_release(&tree->arena);
}

bool repeats_itself(const struct node *node) {
  struct string name = node->name;
  if (node->children.count != 1)
    return false;
  bool is_bracketed = name.length > 2 && name.data[0] == '[';
  return name_map_find(&node->children, name) ||
         (is_bracketed &&
          name_map_find(&node->children, (struct string){name.data + 1, name.length - 2}));
}

/* The larger of the changes in the file and in memory. */
static uint64_t any_change(const struct node *node) {
  struct cost before = node->costs[SIDE_OLD];
  struct cost after = node->costs[SIDE_NEW];
  return max_u64(magnitude((int64_t)(after.file - before.file)),
                 magnitude((int64_t)(after.memory - before.memory)));
}

/* One child may have grown by what another has lost. */
static bool is_shown(const struct node *node) {
  if (growth(node) || (!options.by_memory && any_change(node)))
    return true;
  for (size_t slot = 0; slot < node->children.capacity; slot++)
    if (child_in_slot(node, slot) && is_shown(child_in_slot(node, slot)))
      return true;
  return false;
}

static int compare_growth(const void *first, const void *second, void *context) {
  (void)context;
  const struct node *a = *(const struct node *const *)first;
  const struct node *b = *(const struct node *const *)second;
  if (growth(a) != growth(b))
    return growth(a) > growth(b) ? -1 : 1;
  int order = compare_u64(any_change(b), any_change(a));
  return order ? order : strcmp(a->name.data, b->name.data);
}

/* Which rows deserve a place. In a diff, a change to zeroed memory counts like any other. */
static uint64_t importance(const struct node *node) {
  return options.diff && !options.by_memory ? any_change(node) : magnitude(growth(node));
}

static int compare_importance(const void *first, const void *second, void *context) {
  int order = compare_u64(importance(*(const struct node *const *)second),
                          importance(*(const struct node *const *)first));
  return order ? order : compare_growth(first, second, context);
}

static const struct node *sum_of(struct tree *tree, const struct node *const *nodes, size_t count) {
  struct node *sum = ARENA_NEW(&tree->arena, struct node);
  sum->name = string_of(arena_printf(&tree->arena, "[%zu others]", count));
  for (size_t i = 0; i < count; i++)
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
      add_cost(&sum->costs[side], nodes[i]->costs[side]);
  return sum;
}

struct rows rows_of(struct tree *tree, const struct node *node) {
  struct rows rows = {ARENA_ARRAY(&tree->arena, const struct node *, node->children.count), 0};
  for (size_t slot = 0; slot < node->children.capacity; slot++)
    if (child_in_slot(node, slot) && is_shown(child_in_slot(node, slot)))
      rows.items[rows.count++] = child_in_slot(node, slot);
  size_t item_size = sizeof(const struct node *);
  /* A sum of one row would take as much room as that row. */
  size_t kept = rows.count && rows.count - 1 > options.most_rows ? options.most_rows : rows.count;
  if (kept < rows.count) {
    sort_stable((void *)rows.items, rows.count, item_size, compare_importance, NULL);
    rows.items[kept] = sum_of(tree, rows.items + kept, rows.count - kept);
    rows.count = kept + 1;
  }
  sort_stable((void *)rows.items, kept, item_size, compare_growth, NULL);
  return rows;
}
