/* The order of the entries in the import tables. Scripts sort them by file name, which fails if one
   library is named by two paths, so they are sorted again by what refers to what. */
#include "ld/pe/pe.h"

/* A library's head has the descriptor, and refers to its tail. Each stub refers to the head. */
enum { HEAD_ORDER, STUB_ORDER, TAIL_ORDER, ORDERS_PER_LIBRARY };

static struct coff_input *import_member_of(const struct input *input, uint32_t index) {
  const struct input *file = input->symbols[index]->file;
  return file && file != input && file->coff && file->coff->has_import_tables ? file->coff : NULL;
}

static void order_head(const struct input *head, uint32_t first_order) {
  head->coff->import_order = first_order + HEAD_ORDER;
  for (uint32_t i = head->first_global; i < head->symbol_count; i++) {
    struct coff_input *tail = import_member_of(head, i);
    if (tail && !tail->has_import_descriptor)
      tail->import_order = first_order + TAIL_ORDER;
  }
}

static void order_stub(const struct input *stub) {
  for (uint32_t i = stub->first_global; i < stub->symbol_count; i++) {
    const struct coff_input *head = import_member_of(stub, i);
    if (head && head->has_import_descriptor)
      stub->coff->import_order = head->import_order + STUB_ORDER;
  }
}

static int compare_orders(const void *a, const void *b, void *context) {
  (void)context;
  const struct coff_input *left = (*(struct input_section *const *)a)->file->coff;
  const struct coff_input *right = (*(struct input_section *const *)b)->file->coff;
  return compare_u64(left ? left->import_order : 0, right ? right->import_order : 0);
}

static void order_rule(struct link *link, struct statement *statement, void *context) {
  (void)link, (void)context;
  if (statement->kind != STATEMENT_RULE || !statement->rule->sections.count)
    return;
  struct section_list *sections = &statement->rule->sections;
  const char *name = sections->items[0]->name;
  if ((same_text(name, ".idata$4") || same_text(name, ".idata$5")) &&
      same_text(name, VECTOR_LAST(sections)->name))
    sort_stable((void *)sections->items, sections->count, sizeof *sections->items, compare_orders,
                NULL);
}

void order_import_tables(struct link *link) {
  const struct input_list *objects = &link->objects;
  for (size_t i = 0; i < objects->count; i++)
    if (objects->items[i]->coff && objects->items[i]->coff->has_import_descriptor)
      order_head(objects->items[i], (uint32_t)i * ORDERS_PER_LIBRARY);
  for (size_t i = 0; i < objects->count; i++) {
    const struct coff_input *coff = objects->items[i]->coff;
    if (coff && coff->has_import_tables && !coff->import_order)
      order_stub(objects->items[i]);
  }
  visit_statements(link, order_rule, NULL);
}
