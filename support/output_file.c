/* The ways to fill an output. output_target.c opens it and puts it in place. */
#include "support/output_file.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/staged_write.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/statfs.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIECES_PER_CALL = 1024, ZEROS_SIZE = 64 << 10 };
enum { SMALLEST_PREALLOCATION = 1 << 20, SMALLEST_HOLE = 16 << 10 };

/* Pieces that are waiting for one writev. */
struct batch {
  int descriptor;
  int count;
  struct iovec pieces[PIECES_PER_CALL];
};

static bool write_batch(struct batch *batch) {
  ssize_t written = batch->count ? writev(batch->descriptor, batch->pieces, batch->count) : 0;
  if (written < 0 && errno != EINTR)
    return false;
  size_t done = written > 0 ? (size_t)written : 0;
  for (int i = 0; i < batch->count; i++) {
    const struct iovec *piece = &batch->pieces[i];
    size_t skipped = min_u64(done, piece->iov_len);
    done -= skipped;
    if (!write_fully(batch->descriptor, (char *)piece->iov_base + skipped,
                     piece->iov_len - skipped))
      return false;
  }
  batch->count = 0;
  return true;
}

static bool add_to_batch(struct batch *batch, struct span piece) {
  static uint8_t zeros[ZEROS_SIZE]; /* Not const, so that it takes no room in the program. */
  for (size_t left = piece.size; left;) {
    size_t size = piece.data ? left : min_u64(left, sizeof zeros);
    batch->pieces[batch->count++] = (struct iovec){piece.data ? (void *)piece.data : zeros, size};
    left -= size;
    if (batch->count == PIECES_PER_CALL && !write_batch(batch))
      return false;
  }
  return true;
}

static bool is_hole(const struct output_file *file, struct span piece) {
  return !piece.data && piece.size >= SMALLEST_HOLE && file->temporary.path;
}

static bool add_hole(struct batch *batch, size_t size) {
  if (!write_batch(batch))
    return false;
  off_t end = lseek(batch->descriptor, (off_t)size, SEEK_CUR);
  return end >= 0 && ftruncate(batch->descriptor, end) == 0;
}

/* Claiming all blocks at once takes a third off the time of a large write on ext4. An edit does
   without: ext4 makes a rename wait for the data only if the blocks have yet to be claimed. */
void output_reserve(struct output_file *file, uint64_t size) {
  if (!file->temporary.path || file->replaces_contents ||
      atomic_exchange(&file->is_reserving, true))
    return;
  if (file->reserved || size >= SMALLEST_PREALLOCATION) {
    fallocate(file->descriptor, FALLOC_FL_KEEP_SIZE, (off_t)file->reserved, (off_t)size);
    file->reserved += size;
  }
  file->is_reserving = false;
}

/* tmpfs clears the pages that are claimed, and they have left the cache before they are filled. */
static bool is_worth_reserving(const struct output_file *file, uint64_t size) {
  enum { TMPFS_TYPE = 0x01021994 };
  struct statfs system;
  return size >= file->reserved + SMALLEST_PREALLOCATION &&
         fstatfs(file->descriptor, &system) == 0 && system.f_type != TMPFS_TYPE;
}

/* How many of the pieces come before any hole, and in *SIZE their bytes. */
static size_t count_solid_pieces(const struct output_file *file, const struct span *pieces,
                                 size_t count, uint64_t *size) {
  size_t solid = 0;
  for (*size = 0; solid < count && !is_hole(file, pieces[solid]); solid++)
    *size += pieces[solid].size;
  return solid;
}

static bool write_in_batches(const struct output_file *file, const struct span *pieces,
                             size_t count) {
  struct batch batch;
  batch.descriptor = file->descriptor;
  batch.count = 0;
  for (size_t i = 0; i < count; i++)
    if (!(is_hole(file, pieces[i]) ? add_hole(&batch, pieces[i].size)
                                   : add_to_batch(&batch, pieces[i])))
      return false;
  return write_batch(&batch);
}

bool output_write(struct output_file *file, const struct span *pieces, size_t count,
                  struct error *error) {
  uint64_t size;
  size_t solid = count_solid_pieces(file, pieces, count, &size);
  if (is_worth_reserving(file, size))
    output_reserve(file, size - file->reserved);
  if (!file->temporary.path || !is_worth_staging(size))
    return write_in_batches(file, pieces, count) || FAIL_WITH_ERRNO(error);
  return (write_staged(file->descriptor, pieces, solid) &&
          write_in_batches(file, pieces + solid, count - solid)) ||
         FAIL_WITH_ERRNO(error);
}

static bool gather_in_memory(struct output_file *file, uint64_t size, struct error *error) {
  if (size > PTRDIFF_MAX)
    return FAIL(error, "%s", strerror(EFBIG));
  file->contents = allocate_pages(size);
  file->contents_size = size;
  return true;
}

/* A pipe or a device cannot seek, so its pieces are gathered in memory until the commit. */
bool output_set_size(struct output_file *file, uint64_t size, struct error *error) {
  if (!file->temporary.path)
    return gather_in_memory(file, size, error);
  return ftruncate(file->descriptor, (off_t)size) == 0 || FAIL_WITH_ERRNO(error);
}

bool output_write_at(const struct output_file *file, uint64_t offset, struct span piece,
                     struct error *error) {
  if (file->contents && piece.size) {
    memcpy(file->contents + offset, piece.data, piece.size);
    return true;
  }
  return write_fully_at(file->descriptor, offset, piece) || FAIL_WITH_ERRNO(error);
}

static void write_to_output(void *context, struct string text) {
  struct output_file *file = context;
  if (!file->deferred_errno && !write_guarded(file->descriptor, &file->guard, text))
    file->deferred_errno = errno;
}

struct writer output_writer(struct output_file *file) {
  return (struct writer){.sink = write_to_output, .sink_context = file};
}

bool output_save(const char *path, enum output_kind kind, const struct span *pieces, size_t count,
                 struct error *error) {
  struct output_file file;
  if (!output_open(&file, path, kind, error))
    return false;
  if (output_write(&file, pieces, count, error))
    return output_commit(&file, error);
  output_discard(&file);
  return false;
}
