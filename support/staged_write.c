#include "support/staged_write.h"

#include "support/bits.h"
#include "support/descriptor.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/vector.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

enum { BLOCK_SIZE = 128 << 10, SMALLEST_STAGED_FILE = 2 << 20 };

/* Two threads keep the file busy. More would only queue for it. */
enum { STAGING_THREADS = 2 };

/* Where a block starts among the pieces. */
struct block_start {
  size_t piece, offset;
};

struct staging {
  int descriptor;
  const struct span *pieces;
  uint64_t file_offset, size;
  struct VECTOR(struct block_start) blocks;
  uint8_t *buffers; /* A block for each thread. */
  atomic_size_t next_block;
  atomic_int failure; /* An errno, or zero. */
};

bool is_worth_staging(uint64_t size) {
  return size >= SMALLEST_STAGED_FILE && parallel_would_share(STAGING_THREADS);
}

static void find_blocks(struct staging *staging, size_t piece_count) {
  for (size_t i = 0; i < piece_count; i++) {
    uint64_t end = staging->size + staging->pieces[i].size;
    for (uint64_t at = align_up(staging->size, BLOCK_SIZE); at < end; at += BLOCK_SIZE)
      VECTOR_PUSH(&staging->blocks, (struct block_start){i, at - staging->size});
    staging->size = end;
  }
}

static void gather(const struct span *pieces, struct block_start from, uint8_t *out, size_t size) {
  for (; size; from = (struct block_start){from.piece + 1, 0}) {
    struct span piece = pieces[from.piece];
    size_t taken = min_u64(size, piece.size - from.offset);
    if (piece.data)
      memcpy(out, piece.data + from.offset, taken);
    else
      memset(out, 0, taken);
    out += taken;
    size -= taken;
  }
}

static void write_blocks(void *context, size_t thread) {
  struct staging *staging = context;
  uint8_t *buffer = staging->buffers + thread * BLOCK_SIZE;
  for (size_t index; !staging->failure &&
                     (index = atomic_fetch_add(&staging->next_block, 1)) < staging->blocks.count;) {
    uint64_t start = (uint64_t)index * BLOCK_SIZE;
    struct span block = {buffer, min_u64(BLOCK_SIZE, staging->size - start)};
    gather(staging->pieces, staging->blocks.items[index], buffer, block.size);
    if (!write_fully_at(staging->descriptor, staging->file_offset + start, block))
      staging->failure = errno;
  }
}

bool write_staged(int descriptor, const struct span *pieces, size_t count) {
  off_t start = lseek(descriptor, 0, SEEK_CUR);
  if (start < 0)
    return false;
  struct staging staging = {.descriptor = descriptor,
                            .pieces = pieces,
                            .file_offset = (uint64_t)start,
                            .buffers = allocate(STAGING_THREADS, BLOCK_SIZE)};
  find_blocks(&staging, count);
  parallel_for(STAGING_THREADS, write_blocks, &staging);
  VECTOR_RELEASE(&staging.blocks);
  free(staging.buffers);
  errno = staging.failure;
  return !errno && lseek(descriptor, (off_t)staging.size, SEEK_CUR) >= 0;
}
