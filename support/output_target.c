/* The two ends of an output's life: deciding how it will reach its target, and putting it there. */
#include "support/output_file.h"

#include "support/copy_back.h"
#include "support/input_file.h"
#include "support/links.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MODE_BITS = 07777, PERMISSION_BITS = 0777, DATA_FILE_MODE = 0666, READ_BITS = 0444 };

static void set_target(struct output_file *file, const char *path) {
  file->target = copy_text(path, strlen(path));
}

static bool create_beside_target(struct output_file *file, mode_t mode) {
  file->descriptor = temporary_create(&file->temporary, path_folder(file->target), mode);
  return file->descriptor >= 0;
}

static bool create_elsewhere(struct output_file *file) {
  file->copies_back = true;
  file->descriptor = temporary_create_private(&file->temporary);
  return file->descriptor >= 0;
}

/* A file may be writable in a folder that is not. */
static bool create_for_old_file(struct output_file *file, mode_t mode) {
  if (create_beside_target(file, mode))
    return true;
  return (errno == EACCES || errno == EPERM || errno == EROFS) && access(file->target, W_OK) == 0 &&
         create_elsewhere(file);
}

/* An access list, and the user's own attributes. Those for security describe the old contents. */
static bool copy_attributes(const struct output_file *file) {
  enum { ROOM = 64 << 10 }; /* The most that Linux allows, for the names and for each value. */
  ssize_t end = listxattr(file->target, NULL, 0);
  if (end <= 0)
    return end == 0 || errno == ENOTSUP;
  char *names = allocate(2, ROOM);
  char *value = names + ROOM;
  end = listxattr(file->target, names, ROOM);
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

/* Others may know the old file by a descriptor, if it is empty, or by another name. And where the
   new file cannot be given its owner or attributes, only the old one can keep them. */
static bool open_for_rewrite(struct output_file *file, const struct stat *old) {
  if (access(file->target, W_OK) != 0 || !create_for_old_file(file, S_IRUSR | S_IWUSR))
    return false;
  file->replaces_contents = true;
  file->copies_back = file->copies_back || old->st_size == 0 || old->st_nlink > 1 ||
                      fchown(file->descriptor, old->st_uid, old->st_gid) != 0 ||
                      !copy_attributes(file);
  file->mode = old->st_mode & MODE_BITS;
  /* Writing clears the set-ID bits, so those must be set again even in the old file. */
  file->sets_mode = !file->copies_back || file->mode & ~(mode_t)PERMISSION_BITS;
  return true;
}

static bool names_own_descriptor(const char *path) {
  return starts_with(path, "/dev/fd/") || starts_with(path, "/proc/self/fd/");
}

/* As /dev/stdout does. It may lead to a regular file, which must not be renamed over. */
static bool names_a_descriptor(const char *path) {
  return names_own_descriptor(path) || (starts_with(path, "/proc/") && strstr(path, "/fd/"));
}

static bool open_directly(struct output_file *file, const char *path, int flags) {
  file->descriptor = open_for_writing(path, O_WRONLY | flags, 0);
  return file->descriptor >= 0;
}

/* Opening the name anew must not empty a file that is being read, or a log that `>>` keeps. */
static bool open_descriptor(struct output_file *file, const char *path, const struct stat *old) {
  if (S_ISREG(old->st_mode) && input_was_opened(old)) {
    set_target(file, path);
    return create_elsewhere(file);
  }
  uint64_t number;
  bool is_own = names_own_descriptor(path) && parse_number(path_base_name(path), 10, &number);
  int flags = is_own ? fcntl((int)number, F_GETFL) : 0;
  return flags >= 0 && open_directly(file, path, flags & O_APPEND ? O_APPEND : O_TRUNC);
}

static mode_t new_file_mode(enum output_kind kind) {
  return kind == OUTPUT_EXECUTABLE ? PERMISSION_BITS : DATA_FILE_MODE;
}

/* A program in a file that the caller made, often with mode 0600, is for those who may read it. */
static void make_executable(struct output_file *file) {
  output_set_permissions(file, file->mode | (file->mode & READ_BITS) >> 2);
}

static bool open_over_regular_file(struct output_file *file, const char *path, const char *linked,
                                   enum output_kind kind, const struct stat *old) {
  bool is_rewritten = kind == OUTPUT_REWRITE || old->st_size == 0;
  set_target(file, is_rewritten ? linked : path);
  if (!(is_rewritten ? open_for_rewrite(file, old)
                     : create_for_old_file(file, new_file_mode(kind))))
    return false;
  file->mode = old->st_mode & MODE_BITS;
  if (kind == OUTPUT_EXECUTABLE && file->copies_back)
    make_executable(file);
  return true;
}

static bool open_path(struct output_file *file, const char *path, enum output_kind kind) {
  struct stat old;
  bool exists = lstat(path, &old) == 0;
  if (!exists && errno != ENOENT)
    return false;
  char followed[PATH_MAX];
  const char *linked = path;
  if (exists && S_ISLNK(old.st_mode) && kind == OUTPUT_EXTRACTED) {
    exists = false;
  } else if (exists && S_ISLNK(old.st_mode)) {
    exists = stat(path, &old) == 0;
    if ((!exists && errno != ENOENT) || !follow_links(path, names_a_descriptor, followed))
      return false;
    linked = followed;
  }
  if (!exists) {
    set_target(file, linked);
    return create_beside_target(file, new_file_mode(kind));
  }
  if (names_a_descriptor(linked))
    return open_descriptor(file, linked, &old);
  if (!S_ISREG(old.st_mode))
    return open_directly(file, path, O_TRUNC);
  return (kind != OUTPUT_EXTRACTED || access(path, W_OK) == 0) &&
         open_over_regular_file(file, path, linked, kind, &old);
}

bool output_open(struct output_file *file, const char *path, enum output_kind kind,
                 struct error *error) {
  *file = (struct output_file){.descriptor = path ? -1 : dup(STDOUT_FILENO)};
  if (path ? open_path(file, path, kind) : file->descriptor >= 0)
    return true;
  error_set_from_errno(error);
  output_discard(file);
  return false;
}

void output_set_permissions(struct output_file *file, mode_t permissions) {
  file->sets_mode = true;
  file->mode = permissions;
}

void output_set_times(struct output_file *file, struct timespec accessed,
                      struct timespec modified) {
  file->sets_times = true;
  file->times[0] = accessed;
  file->times[1] = modified;
}

static bool set_attributes_of_temporary(const struct output_file *file) {
  return (!file->sets_mode || fchmod(file->descriptor, file->mode) == 0 ||
          attribute_was_refused()) &&
         (!file->sets_times || futimens(file->descriptor, file->times) == 0 ||
          attribute_was_refused());
}

static bool set_attributes_of_target(const struct output_file *file) {
  return (!file->sets_mode || chmod(file->target, file->mode) == 0 || attribute_was_refused()) &&
         (!file->sets_times || utimensat(AT_FDCWD, file->target, file->times, 0) == 0 ||
          attribute_was_refused());
}

static bool finish_writing(struct output_file *file) {
  if (file->deferred_errno) {
    errno = file->deferred_errno;
    return false;
  }
  if (!write_fully(file->descriptor, file->contents, file->contents_size) ||
      (file->temporary.path && !file->copies_back && !set_attributes_of_temporary(file)))
    return false;
  int descriptor = file->descriptor;
  file->descriptor = -1;
  return close(descriptor) == 0;
}

bool output_finish(struct output_file *file, struct error *error) {
  if (file->descriptor < 0 || finish_writing(file))
    return true;
  error_set_from_errno(error);
  output_discard(file);
  return false;
}

/* No rename can replace a mount point, or another user's file in a folder such as /tmp. */
static bool rename_was_forbidden(void) {
  return errno == EBUSY || errno == EPERM || errno == EXDEV;
}

/* Only a regular file can be copied into. It must become executable if the new file is. */
static bool turn_to_copying(struct output_file *file) {
  struct stat status;
  if (lstat(file->target, &status) != 0 || !S_ISREG(status.st_mode) ||
      stat(file->temporary.path, &status) != 0)
    return false;
  if (!file->sets_mode && status.st_mode & S_IXUSR)
    make_executable(file);
  return true;
}

static bool put_in_place(struct output_file *file, struct error *error) {
  if (!file->temporary.path)
    return true;
  if (!file->copies_back) {
    if (rename(file->temporary.path, file->target) == 0) {
      temporary_forget(&file->temporary);
      return true;
    }
    error_set_from_errno(error);
    if (!rename_was_forbidden() || !turn_to_copying(file))
      return false;
  }
  return copy_back(&file->temporary, file->target, error) &&
         (set_attributes_of_target(file) ||
          FAIL(error, "written, but its mode or date could not be set: %s", strerror(errno)));
}

bool output_commit(struct output_file *file, struct error *error) {
  bool committed = output_finish(file, error) && put_in_place(file, error);
  output_discard(file);
  return committed;
}

void output_discard(struct output_file *file) {
  if (file->descriptor >= 0)
    close(file->descriptor);
  temporary_remove(&file->temporary);
  if (file->contents)
    release_pages(file->contents, file->contents_size);
  free(file->target);
  *file = (struct output_file){.descriptor = -1};
}

/* A file that cannot be removed gets a date that is older than any input's. */
void output_remove_stale(const char *path) {
  struct stat status;
  if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size &&
      !input_was_opened(&status) && unlink(path) != 0)
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = 1}}, 0);
}
