/* The lock is a read lock on one byte far past the file's end, and it counts as held when nobody
   else has one there. The usual locks would do harm. With flock, `flock lib.a ar r lib.a x.o` would
   wait for itself. A write lock needs the file open for writing, which keeps a program from being
   run, and has no form for a folder. A file that does not exist yet is locked by a byte of its
   folder, so no lock file can be left behind. */
#include "support/edit_lock.h"

#include "support/bits.h"
#include "support/hash.h"
#include "support/links.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_BYTE_BIT = 62, SHORTEST_PAUSE = 200 * 1000, LONGEST_PAUSE = 50 * 1000 * 1000 };

enum attempt { ATTEMPT_WON, ATTEMPT_LOST, ATTEMPT_IMPOSSIBLE };

/* What stands for a file in one attempt. */
struct stand_in {
  int descriptor;
  bool is_folder;
  off_t byte;
};

static struct stand_in open_stand_in(const char *path) {
  const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;
  struct stand_in stand_in = {-1, .byte = (off_t)1 << FIRST_BYTE_BIT};
  struct stat status;
  if (stat(path, &status) == 0) {
    stand_in.descriptor = S_ISREG(status.st_mode) ? open(path, flags) : -1;
  } else if (errno == ENOENT) {
    char last[PATH_MAX];
    follow_links(path, NULL, last);
    stand_in.is_folder = true;
    stand_in.byte += (uint32_t)hash_string(string_of(path_base_name(last)));
    last[path_folder(last).length] = '\0';
    stand_in.descriptor = open(*last ? last : ".", flags);
  }
  return stand_in;
}

/* The holder before this one may have made the file, or renamed a new one over it. */
static bool is_current(const struct stand_in *stand_in, const char *path) {
  struct stat named;
  struct stat opened;
  if (stat(path, &named) != 0)
    return stand_in->is_folder;
  return fstat(stand_in->descriptor, &opened) == 0 && is_same_file(&opened, &named);
}

/* A lock of any other shape is the caller's own way of taking turns, and is not waited for. */
static enum attempt try_to_lock(const struct stand_in *stand_in, const char *path) {
  struct flock ours = {.l_type = F_RDLCK, .l_start = stand_in->byte, .l_len = 1};
  struct flock rival = {.l_type = F_WRLCK, .l_start = stand_in->byte, .l_len = 1};
  if (fcntl(stand_in->descriptor, F_OFD_SETLK, &ours) != 0 ||
      fcntl(stand_in->descriptor, F_OFD_GETLK, &rival) != 0)
    return ATTEMPT_IMPOSSIBLE;
  bool has_rival = rival.l_type != F_UNLCK && rival.l_start == stand_in->byte;
  return !has_rival && is_current(stand_in, path) ? ATTEMPT_WON : ATTEMPT_LOST;
}

/* Two commands can lose to each other, so each waits for a time of its own. */
static void pause_for_up_to(uint64_t nanoseconds) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  uint64_t chance = multiply_and_fold((uint64_t)now.tv_nsec, UINT64_C(0x9e3779b97f4a7c15));
  nanosleep(&(struct timespec){.tv_nsec = (long)(chance % nanoseconds)}, NULL);
}

struct edit_lock edit_lock_take(const char *path) {
  for (uint64_t pause = SHORTEST_PAUSE;; pause = min_u64(2 * pause, LONGEST_PAUSE)) {
    struct stand_in stand_in = open_stand_in(path);
    if (stand_in.descriptor < 0)
      return (struct edit_lock){0};
    enum attempt attempt = try_to_lock(&stand_in, path);
    if (attempt == ATTEMPT_WON)
      return (struct edit_lock){true, stand_in.descriptor};
    close(stand_in.descriptor);
    if (attempt == ATTEMPT_IMPOSSIBLE)
      return (struct edit_lock){0};
    pause_for_up_to(pause);
  }
}

void edit_lock_release(struct edit_lock *lock) {
  if (lock->is_held)
    close(lock->descriptor);
  lock->is_held = false;
}
