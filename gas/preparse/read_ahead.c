/* The blocks wait in a queue. When that is full, the thread has the kernel supply the memory that
   the parser will need next, since clearing new pages is a tenth of a run. */
#include "gas/preparse/read_ahead.h"

#include "support/address_space.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/words.h"

#include <semaphore.h>
#include <stdatomic.h>

enum {
  QUEUE_SIZE = 64,
  BLOCKS_PER_WAKE = 8,     /* Waking the thread costs the parser a system call. */
  PARSER_SHARE = 16 << 10, /* The text that the parser scans when the queue is empty. */
  PREFAULT_STEP = HUGE_PAGE_SIZE,
  ARENA_PER_TEXT_BYTE = 3,  /* How much of the arena is reserved for the parser. */
  LARGEST_LEAD = 16 << 20,  /* The most that is prefaulted on a guess. */
  LARGEST_ARENA = 256 << 20 /* Beyond this, the parser takes its own faults. */
};

/* Memory that the parser will fill from its start on. */
struct region {
  struct span pages;
  size_t prefaulted;
};

struct read_ahead {
  struct string text;
  struct scanner *scanner;
  struct block *queue;
  atomic_size_t added, removed; /* Counts of blocks. The one in use has not been removed. */
  atomic_size_t parser_end;     /* The parser needs no block for the text before this offset. */
  sem_t has_room;

  struct region heap, arena;
  const struct arena *parser_arena; /* Only the parser reads this, and sets `arena_used`. */
  atomic_size_t arena_used;
};

/* Prefaults the next step of the region. False if its first SIZE bytes are done already. */
static bool prefault_region(struct region *region, size_t size) {
  if (region->prefaulted >= min_u64(size, region->pages.size))
    return false;
  size_t step = min_u64(PREFAULT_STEP, region->pages.size - region->prefaulted);
  prefault_pages(region->pages.data + region->prefaulted, step);
  region->prefaulted += step;
  return true;
}

/* Prefaults one step of the arena or the heap. False if both have EXTRA bytes ready beyond what is
   in use. malloc does not tell its use, which is guessed as half of the text that has been read. */
static bool prefault(struct read_ahead *ahead, size_t extra) {
  return prefault_region(&ahead->arena, ahead->arena_used + extra) ||
         prefault_region(&ahead->heap, ahead->parser_end / 2 + extra);
}

/* Adds the block that starts at OFFSET, unless the parser is past that. Returns where it ends. */
static size_t add_block(struct read_ahead *ahead, size_t offset) {
  const struct string text = ahead->text;
  size_t parser_end = ahead->parser_end;
  if (offset < parser_end) {
    /* The parser gets a further share, so that the two do not scan the same lines. */
    const char *middle = text.data + min_u64(parser_end + PARSER_SHARE, text.length);
    offset = (size_t)(find_line_end(middle) - text.data);
  }
  struct block *block = &ahead->queue[ahead->added % QUEUE_SIZE];
  scan_block(ahead->scanner, text.data, offset, min_u64(offset + BLOCK_TEXT_LIMIT, text.length),
             block);
  offset = block->end;
  ahead->added++;
  return offset;
}

static void *run_reader(void *context) {
  struct read_ahead *ahead = context;
  for (size_t offset = 0; max_u64(offset, ahead->parser_end) < ahead->text.length;) {
    if (ahead->added - ahead->removed < QUEUE_SIZE)
      offset = add_block(ahead, offset);
    else if (!prefault(ahead, 2 * (size_t)PREFAULT_STEP))
      sem_wait(&ahead->has_room);
  }
  /* Layout and output need about half the text's size again. */
  while (prefault(ahead, min_u64(ahead->text.length / 2, LARGEST_LEAD)))
    continue;
  return NULL;
}

struct read_ahead *read_ahead_start(struct assembler *as, struct string text) {
  size_t queue_size = QUEUE_SIZE * sizeof(struct block);
  size_t arena_size = min_u64(ARENA_PER_TEXT_BYTE * (uint64_t)text.length, LARGEST_ARENA);
  if (parallel_thread_count() == 1 || !can_spare_address_space(queue_size + arena_size))
    return NULL;
  struct read_ahead *ahead = ARENA_NEW(&as->arena, struct read_ahead);
  ahead->text = text;
  ahead->scanner = scanner_new(as);
  ahead->queue = allocate_pages(queue_size);
  sem_init(&ahead->has_room, false, 0);

  ahead->heap.pages = expect_large_heap(text.length);
  arena_reserve(&as->arena, arena_size);
  ahead->parser_arena = &as->arena;
  ahead->arena.pages =
      (struct span){(const uint8_t *)as->arena.next, (size_t)(as->arena.end - as->arena.next)};
  parallel_in_background(run_reader, ahead);
  return ahead;
}

/* Removes the blocks that end by OFFSET. Returns the first that is left, or null. */
static const struct block *advance_queue(struct read_ahead *ahead, size_t offset) {
  while (ahead->removed != ahead->added) {
    const struct block *block = &ahead->queue[ahead->removed % QUEUE_SIZE];
    if (block->end > offset)
      return block;
    if (++ahead->removed % BLOCKS_PER_WAKE == 0)
      sem_post(&ahead->has_room);
  }
  return NULL;
}

const struct block *read_ahead_take(struct read_ahead *ahead, size_t offset, size_t *end) {
  ahead->arena_used = (uintptr_t)ahead->parser_arena->next - (uintptr_t)ahead->arena.pages.data;
  const struct block *block = advance_queue(ahead, offset);
  if (block && block->start <= offset) {
    ahead->parser_end = offset;
    return block;
  }
  *end = min_u64(*end, block ? block->start : offset + PARSER_SHARE);
  ahead->parser_end = *end;
  return NULL;
}

void read_ahead_stop(struct read_ahead *ahead) {
  ahead->parser_end = ahead->text.length;
  sem_post(&ahead->has_room);
}
