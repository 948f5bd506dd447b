/* Taking members from an archive, in the order in which GNU ld would: that of the index, pass after
   pass, until a pass takes nothing. Only the first pass reads the whole index. After it, each
   symbol that comes to be wanted queues its own entries, so a chain of members costs no more than
   its length. */
#include "ld/input/loader.h"
#include "ld/symbols/symbols.h"

/* A visit is the number of a pass in its high half, and an index entry in its low half. */
enum { PASS_SHIFT = 32 };

/* A binary heap, with the earliest visit first. */
struct visit_queue VECTOR(uint64_t);

static void push_visit(struct visit_queue *queue, uint64_t visit) {
  VECTOR_PUSH(queue, visit);
  size_t at = queue->count - 1;
  for (; at && queue->items[(at - 1) / 2] > visit; at = (at - 1) / 2)
    queue->items[at] = queue->items[(at - 1) / 2];
  queue->items[at] = visit;
}

static uint64_t pop_visit(struct visit_queue *queue) {
  uint64_t first = queue->items[0];
  uint64_t last = queue->items[--queue->count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
    child += child + 1 < queue->count && queue->items[child + 1] < queue->items[child];
    if (last <= queue->items[child])
      break;
    queue->items[at] = queue->items[child];
  }
  queue->items[at] = last;
  return first;
}

static bool may_take_member(const struct symbol *symbol) {
  return symbol_is_wanted(symbol) || (symbol->state == SYMBOL_COMMON && !symbol->is_settled);
}

void list_object_variables(const struct input *input, struct name_map *names) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol_key *key = &input->keys[i - input->first_global];
    if (key->rank == RANK_STRONG && stored_symbol(input, i).type != STT_FUNC)
      name_map_insert(names, (struct string){key->name, key->length});
  }
}

static bool defines_variable(struct link *link, struct input *input, const struct symbol *symbol) {
  if (!input->variables) {
    input->variables = ARENA_NEW(link_arena(link), struct name_map);
    if (input->has_ir)
      list_ir_variables(link, input, input->variables);
    else
      list_object_variables(input, input->variables);
  }
  return name_map_find(input->variables, symbol_name(symbol));
}

/* A common symbol brings a member in only if that has a true definition of the variable. */
static bool visit_entry(struct link *link, struct collection *collection, size_t index) {
  const struct lazy_symbol *lazy = &collection->lazy_symbols.items[index];
  struct symbol *symbol =
      find_symbol_hashed(link, (struct string){lazy->name, lazy->length}, lazy->hash);
  if (!symbol || !may_take_member(symbol))
    return false;
  struct input *input = member_of(link, collection, lazy->member);
  parse_object(link, input);
  if (input->is_taken || (symbol->state == SYMBOL_COMMON && !defines_variable(link, input, symbol)))
    return false;
  input->wanted_symbol = symbol;
  input->wanted_by = symbol->file;
  take_member(link, input);
  add_object(link, input);
  return true;
}

static uint32_t *bucket_of(const struct collection *collection, uint32_t hash) {
  return &collection->buckets[(uint64_t)hash * collection->lazy_symbols.count >> 32];
}

/* There are as many buckets as entries. A name_map would take several times the pages. */
static void fill_buckets(struct link *link, struct collection *collection) {
  collection->buckets = ARENA_ARRAY(link_arena(link), uint32_t, collection->lazy_symbols.count);
  for (uint32_t i = 0; i < collection->lazy_symbols.count; i++) {
    struct lazy_symbol *lazy = &collection->lazy_symbols.items[i];
    uint32_t *bucket = bucket_of(collection, lazy->hash);
    lazy->next_in_bucket = *bucket;
    *bucket = i + 1;
  }
}

/* NOW is the next visit in order: an entry before it waits for the next pass. */
static void queue_entries(const struct collection *collection, struct string name, uint64_t now,
                          struct visit_queue *queue) {
  uint32_t hash = (uint32_t)hash_string(name);
  for (uint32_t next = *bucket_of(collection, hash); next;) {
    uint32_t index = next - 1;
    const struct lazy_symbol *lazy = &collection->lazy_symbols.items[index];
    uint64_t pass = (now >> PASS_SHIFT) + (index < (uint32_t)now);
    if (lazy->hash == hash)
      push_visit(queue, pass << PASS_SHIFT | index);
    next = lazy->next_in_bucket;
  }
}

/* Queues the entries of the symbols that have been demanded since the last call. */
static void queue_demands(struct link *link, struct collection *collection, uint64_t now,
                          struct visit_queue *queue) {
  const struct symbol_list *demanded = &link->resolution.demanded;
  for (; collection->seen_demands < demanded->count; collection->seen_demands++) {
    const struct symbol *symbol = demanded->items[collection->seen_demands];
    if (!may_take_member(symbol) || !collection->lazy_symbols.count)
      continue;
    if (!collection->buckets)
      fill_buckets(link, collection);
    queue_entries(collection, symbol_name(symbol), now, queue);
  }
}

static bool visit_all(struct link *link, struct collection *collection) {
  collection->seen_demands = link->resolution.demanded.count;
  collection->is_searched = true;
  bool has_taken = false;
  for (size_t i = 0; i < collection->lazy_symbols.count; i++)
    has_taken |= visit_entry(link, collection, i);
  return has_taken;
}

bool answer_new_demands(struct link *link, struct collection *collection) {
  struct visit_queue queue = {0};
  bool has_taken = false;
  queue_demands(link, collection, 0, &queue);
  while (queue.count) {
    uint64_t visit = pop_visit(&queue);
    has_taken |= visit_entry(link, collection, (uint32_t)visit);
    queue_demands(link, collection, visit + 1, &queue);
  }
  VECTOR_RELEASE(&queue);
  return has_taken;
}

bool search_collection(struct link *link, struct collection *collection) {
  list_lazy_symbols(link, collection);
  size_t news = link->resolution.demanded.count - collection->seen_demands;
  if (collection->is_searched && news <= collection->lazy_symbols.count)
    return answer_new_demands(link, collection);
  if (!visit_all(link, collection))
    return false;
  answer_new_demands(link, collection);
  return true;
}
