#include "ld/sections/merge.h"

#include "ld/sections/sections.h"
#include "support/memory.h"
#include "support/sort.h"

enum { PREFETCH_DISTANCE = 8, SMALLEST_SHARED_POOL = 256 << 10 };

struct pool {
  struct link *link;
  struct section_list sections;
  uint64_t input_size;
  bool is_gathered;       /* Its first section holds every piece that is kept. */
  struct name_map copies; /* From contents to the piece that is kept. */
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
  table->first_of_block = ARENA_ARRAY(arena, uint32_t, section->size / MERGE_BLOCK_SIZE + 1);
  size_t block = 0;
  for (size_t start = 0; start < section->size; table->count++) {
    size_t size = piece_size_at(section, start);
    table->pieces[table->count] = (struct piece){
        .start = (uint32_t)start, .hash = (uint32_t)hash_bytes(section->data + start, size)};
    for (start += size; block * MERGE_BLOCK_SIZE < start; block++)
      table->first_of_block[block] = table->count;
  }
  table->pieces[table->count].start = (uint32_t)section->size;
  section->form = FORM_MERGED;
  section->pieces = table;
}

static struct string piece_bytes(const struct input_section *section, const struct piece *piece) {
  return (struct string){(const char *)section->data + piece->start, piece[1].start - piece->start};
}

/* A piece is as well aligned as it was in its input. */
static uint32_t piece_alignment(const struct input_section *section, const struct piece *piece) {
  uint64_t both = piece->start | section_alignment(section);
  return (uint32_t)(both & (0 - both));
}

static void keep_piece(struct pool *pool, size_t index, struct piece *piece, uint32_t alignment) {
  const struct input_section *section = pool->sections.items[index];
  piece->is_kept = true;
  piece->owner = pool->is_gathered ? 0 : (uint32_t)index;
  struct input_section *owner = pool->sections.items[piece->owner];
  piece->offset = (uint32_t)align_up(owner->size, alignment);
  owner->size = piece->offset + piece_bytes(section, piece).length;
}

static void look_up_pieces(void *context, size_t index) {
  struct pool *pool = context;
  struct input_section *section = pool->sections.items[index];
  const struct merge_table *table = section->pieces;
  name_map_reserve(&pool->copies, pool->copies.count + table->count);
  section->size = 0;
  for (uint32_t i = 0; i < table->count; i++) {
    struct piece *piece = &table->pieces[i];
    if (i + PREFETCH_DISTANCE < table->count)
      name_map_prefetch(&pool->copies, piece[PREFETCH_DISTANCE].hash);
    struct name_entry *entry =
        name_map_insert_hashed(&pool->copies, piece_bytes(section, piece), piece->hash);
    uint32_t offset = (uint32_t)entry->number;
    if (entry->number && !(offset & (piece_alignment(section, piece) - 1))) {
      piece->owner = (uint32_t)(entry->number >> 32) - 1;
      piece->offset = offset;
    } else {
      keep_piece(pool, index, piece, piece_alignment(section, piece));
      entry->number = (uint64_t)(piece->owner + 1) << 32 | piece->offset;
    }
  }
}

struct tail {
  struct string text;
  struct piece *piece;
  const struct piece *host; /* The piece that ends with this one, or null. */
  uint32_t alignment;
};

/* From the last byte back, so that each string comes just after those that end with it, among
   those whose lengths leave it aligned there. */
static int compare_tails(const void *a, const void *b, void *context) {
  uint64_t mask = section_alignment(context) - 1;
  const struct tail *left = a;
  const struct tail *right = b;
  if ((left->text.length ^ right->text.length) & mask)
    return compare_u64(left->text.length & mask, right->text.length & mask);
  size_t shared = min_u64(left->text.length, right->text.length);
  for (size_t i = 1; i <= shared; i++) {
    int order = (uint8_t)right->text.data[right->text.length - i] -
                (uint8_t)left->text.data[left->text.length - i];
    if (order)
      return order;
  }
  return compare_u64(right->text.length, left->text.length);
}

static bool can_host(const struct tail *host, const struct tail *guest) {
  size_t lead = host->text.length - guest->text.length;
  return host->text.length >= guest->text.length && host->alignment >= guest->alignment &&
         lead % guest->alignment == 0 &&
         memcmp(host->text.data + lead, guest->text.data, guest->text.length) == 0;
}

/* The first copy of a string is the one that may be kept, as well aligned as any copy. */
static void choose_hosts(struct tail *tails, size_t count) {
  for (size_t i = count; i-- > 1;)
    if (string_equal(tails[i - 1].text, tails[i].text))
      tails[i - 1].alignment = (uint32_t)max_u64(tails[i - 1].alignment, tails[i].alignment);
  for (size_t i = 0, host = 0; i < count; i++) {
    if (i && can_host(&tails[host], &tails[i])) {
      tails[i].host = tails[host].piece;
    } else {
      tails[host = i].piece->is_kept = true;
      tails[i].piece->alignment = tails[i].alignment;
    }
  }
}

/* Like look_up_pieces for the whole pool, but a string may also be the end of a longer one. */
static void share_tails(struct pool *pool) {
  struct VECTOR(struct tail) tails = {0};
  for (size_t i = 0; i < pool->sections.count; i++) {
    const struct input_section *section = pool->sections.items[i];
    for (uint32_t j = 0; j < section->pieces->count; j++) {
      struct piece *piece = &section->pieces->pieces[j];
      VECTOR_PUSH(&tails, (struct tail){piece_bytes(section, piece), piece, NULL,
                                        piece_alignment(section, piece)});
    }
  }
  sort_stable(tails.items, tails.count, sizeof *tails.items, compare_tails,
              pool->sections.items[0]);
  choose_hosts(tails.items, tails.count);
  for (size_t i = 0; i < pool->sections.count; i++) {
    struct input_section *section = pool->sections.items[i];
    section->size = 0;
    for (uint32_t j = 0; j < section->pieces->count; j++)
      if (section->pieces->pieces[j].is_kept)
        keep_piece(pool, i, &section->pieces->pieces[j], section->pieces->pieces[j].alignment);
  }
  for (size_t i = 0; i < tails.count; i++) {
    const struct tail *tail = &tails.items[i];
    if (!tail->host)
      continue;
    tail->piece->owner = tail->host->owner;
    tail->piece->offset = tail->host->offset + (tail->host[1].start - tail->host->start) -
                          (uint32_t)tail->text.length;
  }
  VECTOR_RELEASE(&tails);
}

/* Under a user's script, what is loaded must have the same addresses as with GNU ld, which shares
   the tails of strings and gathers a pool in one place. Elsewhere that is not worth its time. */
static void merge_pool(struct pool *pool) {
  const struct link *link = pool->link;
  struct input_section *first = pool->sections.items[0];
  bool follows_gnu = first->flags & SHF_ALLOC && !link->script.default_text;
  pool->is_gathered = follows_gnu && pool->input_size <= INT32_MAX;
  if (first->flags & SHF_STRINGS && (follows_gnu || link->settings->optimization >= 2)) {
    parallel_for(pool->sections.count, split_section, pool);
    share_tails(pool);
  } else {
    for_each_in_turn(pool->sections.count, split_section, look_up_pieces, pool);
    name_map_release(&pool->copies);
  }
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
