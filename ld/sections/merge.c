/* Each step runs for all of a pool's sections at once, on all cores: cutting them into pieces,
   finding the first copy of each piece, giving those copies places, and pointing the rest there. */
#include "ld/sections/merge.h"

#include "ld/sections/sections.h"
#include "ld/sections/tails.h"
#include "support/memory.h"

enum { PREFETCH_DISTANCE = 8, SMALLEST_SHARED_POOL = 256 << 10, PIECE_LIMIT = 1 << 30 };

struct pool {
  struct link *link;
  struct section_list sections;
  uint64_t input_size;
  bool is_gathered; /* Its first section holds every piece that is kept. */

  /* A hash table of contents, which all threads fill without a lock. A slot ends up with the first
     piece that has them, and with the largest alignment of any, whichever thread came first. */
  _Atomic(struct piece *) *first_copies;
  atomic_uchar *alignment_logs; /* Null if the sections need no alignment. */
  uint32_t slot_count;
};

static bool is_zero(const uint8_t *bytes, size_t size) {
  while (size && !bytes[size - 1])
    size--;
  return !size;
}

bool is_mergeable(const struct link *link, const struct input_section *section) {
  size_t unit = section->entry_size;
  if (is_relocatable(link) || section->form != FORM_PLAIN || !section->data || !unit ||
      !section->size || section->size % unit || section->size > INT32_MAX ||
      section->relocation_count || section->flags & SHF_WRITE)
    return false;
  if (section->flags & SHF_STRINGS)
    return is_zero(section->data + section->size - unit, unit);
  return unit % section_alignment(section) == 0;
}

size_t piece_size_at(const struct input_section *section, size_t start) {
  const uint8_t *bytes = section->data + start;
  size_t unit = section->entry_size;
  if (!(section->flags & SHF_STRINGS))
    return unit;
  if (unit == 1)
    return strlen((const char *)bytes) + 1;
  size_t size = 0;
  while (!is_zero(bytes + size, unit))
    size += unit;
  return size + unit;
}

static size_t count_pieces(const struct input_section *section) {
  if (!(section->flags & SHF_STRINGS) || section->entry_size > 1)
    return section->size / section->entry_size;
  enum { RUN = 64 }; /* A fixed length lets the compiler use vectors. */
  size_t count = 0;
  size_t at = 0;
  for (; at + RUN <= section->size; at += RUN) {
    uint8_t zeros = 0;
    for (size_t i = 0; i < RUN; i++)
      zeros += section->data[at + i] == 0;
    count += zeros;
  }
  for (; at < section->size; at++)
    count += section->data[at] == 0;
  return count;
}

static void split_section(void *context, size_t index) {
  struct pool *pool = context;
  struct arena *arena = link_arena(pool->link);
  struct input_section *section = pool->sections.items[index];
  struct merge_table *table = ARENA_NEW(arena, struct merge_table);
  table->pool = pool->sections.items;
  table->pieces = ARENA_ARRAY(arena, struct piece, count_pieces(section) + 1);
  table->blocks = ARENA_ARRAY(arena, struct merge_block, section->size / MERGE_BLOCK_SIZE + 1);
  uint32_t count = 0;
  for (size_t start = 0, size; start < section->size; start += size) {
    size = piece_size_at(section, start);
    table->pieces[count++] =
        (struct piece){.start = (uint32_t)start,
                       .owner = (uint32_t)index,
                       .hash = (uint32_t)hash_bytes(section->data + start, size)};
    table->blocks[start / MERGE_BLOCK_SIZE].starts |= UINT32_C(1) << start % MERGE_BLOCK_SIZE;
  }
  for (struct merge_block *at = table->blocks;
       at < table->blocks + section->size / MERGE_BLOCK_SIZE; at++)
    at[1].earlier_pieces = at->earlier_pieces + count_set_bits(at->starts);
  table->pieces[table->count = count].start = (uint32_t)section->size;
  section->form = FORM_MERGED;
  section->pieces = table;
}

/* Most pieces are duplicates, so the table is seldom near to being as full as it could get. */
static void make_table(struct pool *pool) {
  uint64_t count = 0;
  for (size_t i = 0; i < pool->sections.count; i++)
    count += pool->sections.items[i]->pieces->count;
  if (count > PIECE_LIMIT)
    fatal("section `%s' has more than the limit of %d pieces to merge",
          pool->sections.items[0]->name, PIECE_LIMIT);
  pool->slot_count = (uint32_t)(count + count / 3 + 1);
  struct arena *arena = link_arena(pool->link);
  pool->first_copies = arena_allocate_array(arena, pool->slot_count, sizeof *pool->first_copies);
  if (pool->sections.items[0]->alignment_log)
    pool->alignment_logs = ARENA_ARRAY(arena, atomic_uchar, pool->slot_count);
}

static uint32_t home_slot(const struct pool *pool, const struct piece *piece) {
  return (uint32_t)((uint64_t)piece->hash * pool->slot_count >> 32);
}

static struct piece *first_copy(const struct pool *pool, uint32_t slot) {
  return atomic_load_explicit(&pool->first_copies[slot], memory_order_acquire);
}

static bool comes_before(const struct piece *a, const struct piece *b) {
  return a->owner != b->owner ? a->owner < b->owner : a->start < b->start;
}

/* Returns the slot for the contents of PIECE, which are BYTES. */
static uint32_t enter_piece(const struct pool *pool, struct piece *piece, struct string bytes) {
  for (uint32_t slot = home_slot(pool, piece);; slot = slot + 1 < pool->slot_count ? slot + 1 : 0) {
    struct piece *held = first_copy(pool, slot);
    if (!held && atomic_compare_exchange_strong(&pool->first_copies[slot], &held, piece))
      return slot;
    if (held->hash != piece->hash ||
        !string_equal(bytes, piece_bytes(pool->sections.items[held->owner], held)))
      continue;
    while (comes_before(piece, held) &&
           !atomic_compare_exchange_strong(&pool->first_copies[slot], &held, piece))
      continue;
    return slot;
  }
}

/* A piece stays as well aligned as it was in its input. */
static void note_alignment(const struct pool *pool, const struct input_section *section,
                           const struct piece *piece) {
  atomic_uchar *largest = &pool->alignment_logs[piece->slot];
  unsigned char needed = (unsigned char)lowest_set_bit(piece->start | section_alignment(section));
  for (unsigned char known = atomic_load(largest);
       known < needed && !atomic_compare_exchange_strong(largest, &known, needed);)
    continue;
}

static uint64_t alignment_of(const struct pool *pool, const struct piece *piece) {
  return pool->alignment_logs ? UINT64_C(1) << atomic_load(&pool->alignment_logs[piece->slot]) : 1;
}

static void enter_pieces(void *context, size_t index) {
  const struct pool *pool = context;
  const struct input_section *section = pool->sections.items[index];
  struct piece *end = section->pieces->pieces + section->pieces->count;
  for (struct piece *piece = section->pieces->pieces; piece < end; piece++) {
    if (end - piece > PREFETCH_DISTANCE)
      PREFETCH(&pool->first_copies[home_slot(pool, piece + PREFETCH_DISTANCE)]);
    piece->slot = enter_piece(pool, piece, piece_bytes(section, piece));
    piece->is_kept = first_copy(pool, piece->slot) == piece;
    if (pool->alignment_logs)
      note_alignment(pool, section, piece);
  }
}

/* A piece that was first when it was entered may have lost its slot since. */
static bool is_first_copy(const struct pool *pool, const struct piece *piece) {
  return piece->is_kept && first_copy(pool, piece->slot) == piece;
}

static void place_pieces(void *context, size_t index) {
  const struct pool *pool = context;
  struct input_section *section = pool->sections.items[index];
  uint32_t owner = pool->is_gathered ? 0 : (uint32_t)index;
  section->size = 0;
  uint64_t size = pool->sections.items[owner]->size;
  struct piece *end = section->pieces->pieces + section->pieces->count;
  for (struct piece *piece = section->pieces->pieces; piece < end; piece++) {
    piece->is_kept = is_first_copy(pool, piece);
    if (!piece->is_kept)
      continue;
    piece->owner = owner;
    piece->offset = (uint32_t)align_up(size, alignment_of(pool, piece));
    size = piece->offset + piece_bytes(section, piece).length;
  }
  pool->sections.items[owner]->size = size;
}

static void place_first_copies(struct pool *pool) {
  if (!pool->is_gathered)
    parallel_for(pool->sections.count, place_pieces, pool);
  for (size_t i = 0; pool->is_gathered && i < pool->sections.count; i++)
    place_pieces(pool, i);
}

struct tail_list VECTOR(struct tail);

static struct tail_list list_first_copies(const struct pool *pool) {
  struct tail_list tails = {0};
  for (size_t i = 0; i < pool->sections.count; i++) {
    const struct input_section *section = pool->sections.items[i];
    struct piece *end = section->pieces->pieces + section->pieces->count;
    for (struct piece *piece = section->pieces->pieces; piece < end; piece++)
      if (is_first_copy(pool, piece))
        VECTOR_PUSH(&tails, (struct tail){piece_bytes(section, piece), piece, NULL,
                                          alignment_of(pool, piece)});
  }
  return tails;
}

/* Like place_first_copies, but a string may also be the end of a longer one. */
static void place_with_shared_tails(struct pool *pool) {
  struct tail_list tails = list_first_copies(pool);
  choose_hosts(pool->sections.items[0], tails.items, tails.count);
  for (const struct tail *tail = tails.items; tail < VECTOR_END(&tails); tail++)
    if (tail->host)
      tail->piece->is_kept = false;
  place_first_copies(pool);
  for (const struct tail *tail = tails.items; tail < VECTOR_END(&tails); tail++) {
    if (!tail->host)
      continue;
    uint32_t host_end = tail->host->offset + (tail->host[1].start - tail->host->start);
    tail->piece->owner = tail->host->owner;
    tail->piece->offset = host_end - (uint32_t)tail->text.length;
  }
  VECTOR_RELEASE(&tails);
}

static void point_to_first_copies(void *context, size_t index) {
  const struct pool *pool = context;
  const struct merge_table *table = pool->sections.items[index]->pieces;
  for (struct piece *piece = table->pieces; piece < table->pieces + table->count; piece++) {
    const struct piece *first = first_copy(pool, piece->slot);
    if (first == piece)
      continue;
    piece->owner = first->owner;
    piece->offset = first->offset;
  }
}

/* Under a user's script, what is loaded must have the same addresses as with GNU ld, which shares
   the tails of strings and gathers a pool in one place. Elsewhere that is not worth its time. */
static void merge_pool(struct pool *pool) {
  const struct link *link = pool->link;
  struct input_section *first = pool->sections.items[0];
  bool follows_gnu = first->flags & SHF_ALLOC && !link->script.default_text;
  pool->is_gathered = follows_gnu && pool->input_size <= INT32_MAX;
  parallel_for(pool->sections.count, split_section, pool);
  make_table(pool);
  parallel_for(pool->sections.count, enter_pieces, pool);
  if (first->flags & SHF_STRINGS && (follows_gnu || link->settings->optimization >= 2))
    place_with_shared_tails(pool);
  else
    place_first_copies(pool);
  parallel_for(pool->sections.count, point_to_first_copies, pool);
  first->pieces->guest_count = pool->is_gathered ? (uint32_t)pool->sections.count - 1 : 0;
}

struct pool_list VECTOR(struct pool);

static void merge_small_pool(void *context, size_t index) {
  struct pool *pool = &((struct pool_list *)context)->items[index];
  if (pool->input_size < SMALLEST_SHARED_POOL)
    merge_pool(pool);
}

/* Sections share a pool if they agree in all of this. */
struct pool_key {
  const struct output_section *output;
  uint32_t entry_size;
  uint16_t alignment_log, has_strings;
};

static struct pool *pool_for(struct link *link, struct pool_list *pools, struct name_map *indexes,
                             const struct input_section *section) {
  struct pool_key key = {section->output, section->entry_size, section->alignment_log,
                         (section->flags & SHF_STRINGS) != 0};
  struct name_entry *entry =
      name_map_find(indexes, (struct string){(const char *)&key, sizeof key});
  if (!entry) {
    const char *stored = arena_copy(link_arena(link), &key, sizeof key);
    entry = name_map_insert(indexes, (struct string){stored, sizeof key});
    entry->number = pools->count;
    VECTOR_PUSH(pools, (struct pool){.link = link});
  }
  return &pools->items[entry->number];
}

void merge_sections(struct link *link) {
  struct pool_list pools = {0};
  struct name_map indexes = {0};
  for (size_t i = 0; i < link->mergeable_sections.count; i++) {
    struct input_section *section = link->mergeable_sections.items[i];
    struct pool *pool = pool_for(link, &pools, &indexes, section);
    VECTOR_PUSH(&pool->sections, section);
    pool->input_size += section->size;
  }
  name_map_release(&indexes);
  for (size_t i = 0; i < pools.count; i++)
    if (pools.items[i].input_size >= SMALLEST_SHARED_POOL)
      merge_pool(&pools.items[i]);
  parallel_for(pools.count, merge_small_pool, &pools);
  VECTOR_RELEASE(&pools);
}

static void write_pieces(const struct input_section *section, uint8_t *out) {
  const struct merge_table *table = section->pieces;
  for (const struct piece *piece = table->pieces; piece < table->pieces + table->count; piece++)
    if (piece->is_kept)
      memcpy(out + piece->offset, section->data + piece->start, piece[1].start - piece->start);
}

void write_merged(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)link;
  write_pieces(section, out);
  for (uint32_t i = 1; i <= section->pieces->guest_count; i++)
    write_pieces(section->pieces->pool[i], out);
}
