#include "support/output_file.h"

#include "support/bits.h"
#include "support/cleanup.h"
#include "support/input_file.h"
#include "support/links.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { PIECES_PER_CALL = 1024, ZEROS_SIZE = 64 << 10, TEMPORARY_NAME_ROOM = 64 };
enum { SMALLEST_PREALLOCATION = 1 << 20 };
enum { MODE_BITS = 07777, PERMISSION_BITS = 0777, DATA_FILE_MODE = 0666 };

bool write_fully(int descriptor, const void *data, size_t size) {
  const char *rest = data;
  while (size) {
    ssize_t written = write(descriptor, rest, size);
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0) {
      rest += written;
      size -= (size_t)written;
    }
  }
  return true;
}

static char *copy_text(const char *text) {
  size_t size = strlen(text) + 1;
  return memcpy(allocate(size, 1), text, size);
}

/* If the caller has closed a standard stream, a message must not end up in the output. */
static int open_aside(const char *path, int flags, mode_t mode) {
  int descriptor = open(path, flags | O_CLOEXEC, mode);
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

/* Not mkstemp: open applies the umask and a folder's default ACL to MODE, as users expect. */
static bool create_temporary(struct output_file *file, mode_t mode) {
  struct string folder = path_folder(file->target);
  size_t room = folder.length + TEMPORARY_NAME_ROOM;
  char *name = allocate(room, 1);
  unsigned attempt = 0;
  do {
    snprintf(name, room, "%.*s.binlite-%ld-%u", STRING_ARGUMENTS(folder), (long)getpid(),
             attempt++);
    file->descriptor = open_aside(name, O_RDWR | O_CREAT | O_EXCL, mode);
  } while (file->descriptor < 0 && errno == EEXIST);
  if (file->descriptor < 0) {
    free(name);
    return false;
  }
  file->temporary = name;
  cleanup_add(name);
  return true;
}

/* Signals wait, so that none falls between making the file and noting it for removal. */
static bool open_temporary(struct output_file *file, mode_t mode) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  bool created = create_temporary(file, mode);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return created;
}

/* An access list, and the user's own attributes. Those for security describe the old contents. */
static bool copy_attributes(const struct output_file *file) {
  enum { ROOM = 64 << 10 }; /* The most that Linux allows, for the names and for each value. */
  if (listxattr(file->target, NULL, 0) <= 0)
    return true;
  char *names = allocate(2, ROOM);
  char *value = names + ROOM;
  ssize_t end = listxattr(file->target, names, ROOM);
  bool is_copied = end >= 0;
  for (const char *name = names; is_copied && name < names + end; name += strlen(name) + 1) {
    if (!starts_with(name, "user.") && !starts_with(name, "system.posix_acl_"))
      continue;
    ssize_t size = getxattr(file->target, name, value, ROOM);
    is_copied = size >= 0 && fsetxattr(file->descriptor, name, value, (size_t)size, 0) == 0;
  }
  free(names);
  return is_copied;
}

static bool open_for_edit(struct output_file *file, const char *path, const struct stat *old) {
  file->target = realpath(path, NULL);
  if (!file->target || !open_temporary(file, S_IRUSR | S_IWUSR))
    return false;
  /* Where we may not give the new file the old one's owner, only the old inode can keep it. */
  bool owner_kept = fchown(file->descriptor, old->st_uid, old->st_gid) == 0;
  bool is_alike = copy_attributes(file) && owner_kept;
  file->copy_back = old->st_nlink > 1 || (!is_alike && access(file->target, W_OK) == 0);
  file->mode = old->st_mode & (owner_kept || file->copy_back ? MODE_BITS : PERMISSION_BITS);
  return fchmod(file->descriptor, file->mode & PERMISSION_BITS) == 0;
}

/* Such as /dev/stdout, which may lead to a regular file that must not be renamed over. */
static bool names_a_descriptor(const char *path) {
  return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
         starts_with(path, "/proc/self/fd/");
}

static bool open_target(struct output_file *file, const char *path, enum output_kind kind) {
  if (!path) {
    file->descriptor = dup(STDOUT_FILENO);
    return file->descriptor >= 0;
  }
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && S_ISREG(old.st_mode) && kind == OUTPUT_EDIT)
    return open_for_edit(file, path, &old);
  char linked[PATH_MAX];
  follow_links(path, names_a_descriptor, linked);
  if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(linked))) {
    file->descriptor = open_aside(path, O_WRONLY | O_TRUNC, 0);
    return file->descriptor >= 0;
  }
  file->target = copy_text(kind == OUTPUT_EDIT ? linked : path);
  return open_temporary(file, kind == OUTPUT_EXECUTABLE ? PERMISSION_BITS : DATA_FILE_MODE);
}

bool output_open(struct output_file *file, const char *path, enum output_kind kind,
                 struct error *error) {
  *file = (struct output_file){.descriptor = -1};
  if (open_target(file, path, kind))
    return true;
  error_set_from_errno(error);
  output_discard(file);
  return false;
}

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

/* Claiming all blocks at once takes a third off the time of a large write on ext4. An edit does
   without: ext4 makes a rename wait for the data only if the blocks have yet to be claimed. */
void output_reserve(struct output_file *file, uint64_t size) {
  if (file->temporary && !file->mode && (file->reserved || size >= SMALLEST_PREALLOCATION))
    fallocate(file->descriptor, FALLOC_FL_KEEP_SIZE, (off_t)atomic_fetch_add(&file->reserved, size),
              (off_t)size);
}

static void preallocate(struct output_file *file, const struct span *pieces, size_t count) {
  uint64_t size = 0;
  for (size_t i = 0; i < count; i++)
    size += pieces[i].size;
  if (size > file->reserved)
    output_reserve(file, size - file->reserved);
}

bool output_write(struct output_file *file, const struct span *pieces, size_t count,
                  struct error *error) {
  preallocate(file, pieces, count);
  struct batch batch;
  batch.descriptor = file->descriptor;
  batch.count = 0;
  for (size_t i = 0; i < count; i++)
    if (!add_to_batch(&batch, pieces[i]))
      return FAIL_WITH_ERRNO(error);
  return write_batch(&batch) || FAIL_WITH_ERRNO(error);
}

/* Memory that is written out at the commit, and not a map of the file: huge pages make it the
   faster of the two, it works for pipes, and a full disk is an error and not a signal. */
uint8_t *output_map(struct output_file *file, size_t size, struct error *error) {
  if (size > PTRDIFF_MAX) {
    error_set(error, "%s", strerror(EFBIG));
    return NULL;
  }
  file->contents = allocate_pages(size);
  file->contents_size = size;
  return file->contents;
}

/* A pipe or a device cannot seek, so its pieces are gathered in memory until the commit. */
bool output_set_size(struct output_file *file, uint64_t size, struct error *error) {
  if (!file->temporary)
    return output_map(file, size, error) != NULL;
  return ftruncate(file->descriptor, (off_t)size) == 0 || FAIL_WITH_ERRNO(error);
}

bool output_write_at(const struct output_file *file, uint64_t offset, struct span piece,
                     struct error *error) {
  if (file->contents && piece.size) {
    memcpy(file->contents + offset, piece.data, piece.size);
    return true;
  }
  while (piece.size) {
    ssize_t written = pwrite(file->descriptor, piece.data, piece.size, (off_t)offset);
    if (written < 0 && errno != EINTR)
      return FAIL_WITH_ERRNO(error);
    if (written > 0) {
      piece = span_from(piece, (uint64_t)written);
      offset += (uint64_t)written;
    }
  }
  return true;
}

static void write_to_output(void *context, struct string text) {
  struct output_file *file = context;
  if (!file->deferred_errno && !write_fully(file->descriptor, text.data, text.length))
    file->deferred_errno = errno;
}

struct writer output_writer(struct output_file *file) {
  return (struct writer){.sink = write_to_output, .sink_context = file};
}

/* Some file systems keep no modes or times, which is no reason to lose the file. */
void output_set_permissions(struct output_file *file, mode_t permissions) {
  file->mode = permissions;
  if (file->temporary)
    fchmod(file->descriptor, permissions);
}

void output_set_times(struct output_file *file, struct timespec accessed,
                      struct timespec modified) {
  if (file->temporary)
    futimens(file->descriptor, (struct timespec[]){accessed, modified});
}

/* So that a full disk is found before a byte is overwritten. */
static bool claim_space(int descriptor, uint64_t size) {
  struct stat old;
  if (fstat(descriptor, &old) != 0)
    return false;
  int cause = size ? posix_fallocate(descriptor, 0, (off_t)size) : 0;
  if (cause && ftruncate(descriptor, old.st_size) == 0)
    errno = cause;
  return !cause;
}

static bool overwrite(int descriptor, struct span contents, const struct stat *wanted) {
  if (!write_fully(descriptor, contents.data, contents.size) ||
      ftruncate(descriptor, (off_t)contents.size) != 0)
    return false;
  /* Only the owner may set these, and the contents are in place either way. */
  fchmod(descriptor, wanted->st_mode & MODE_BITS);
  futimens(descriptor, (struct timespec[]){wanted->st_atim, wanted->st_mtim});
  return true;
}

static void forget_temporary(struct output_file *file) {
  cleanup_drop(file->temporary);
  free(file->temporary);
  file->temporary = NULL;
}

/* If SIGKILL or a failing disk stops this halfway, the whole new file remains as the temporary. */
static bool copy_back(struct output_file *file, struct error *error) {
  struct input_file finished;
  if (!input_open(&finished, file->temporary, error))
    return false;
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  int descriptor = open_aside(file->target, O_RDWR, 0);
  bool has_begun = descriptor >= 0 && claim_space(descriptor, finished.bytes.size);
  bool copied = has_begun && overwrite(descriptor, finished.bytes, &finished.status);
  copied = descriptor >= 0 && close(descriptor) == 0 && copied;
  if (!copied && has_begun) {
    error_set(error, "%s; the whole new file is in %s", strerror(errno), file->temporary);
    forget_temporary(file);
  } else if (!copied) {
    error_set_from_errno(error);
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  input_close(&finished);
  return copied;
}

static bool finish_writing(struct output_file *file) {
  if (file->deferred_errno) {
    errno = file->deferred_errno;
    return false;
  }
  if (!write_fully(file->descriptor, file->contents, file->contents_size))
    return false;
  /* Writing clears the set-ID bits, so they go on last. */
  if (file->mode & ~(mode_t)PERMISSION_BITS && fchmod(file->descriptor, file->mode) != 0)
    return false;
  int descriptor = file->descriptor;
  file->descriptor = -1;
  return close(descriptor) == 0;
}

static bool put_in_place(struct output_file *file, struct error *error) {
  if (!file->temporary)
    return true;
  if (file->copy_back)
    return copy_back(file, error);
  if (rename(file->temporary, file->target) != 0)
    return FAIL_WITH_ERRNO(error);
  forget_temporary(file);
  return true;
}

bool output_commit(struct output_file *file, struct error *error) {
  bool committed = finish_writing(file) ? put_in_place(file, error) : FAIL_WITH_ERRNO(error);
  output_discard(file);
  return committed;
}

void output_discard(struct output_file *file) {
  if (file->descriptor >= 0)
    close(file->descriptor);
  if (file->temporary) {
    unlink(file->temporary);
    forget_temporary(file);
  }
  if (file->contents)
    release_pages(file->contents, file->contents_size);
  free(file->target);
  *file = (struct output_file){.descriptor = -1};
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

void output_remove_stale(const char *path) {
  struct stat status;
  if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && !input_was_opened(&status))
    unlink(path);
}
