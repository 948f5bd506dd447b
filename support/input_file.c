#include "support/input_file.h"

#include "support/buffer.h"
#include "support/cleanup.h"
#include "support/descriptor.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  SMALLEST_MAPPED_FILE = 16 << 10, /* Below this, one read is cheaper than a map and its fault. */
  FREELY_GIVEN_MAPS = 32 << 10,
  MAPS_PER_DOUBLING = 2 << 10,
  READ_SIZE = 64 << 10,
  DEVICE_SIZE_LIMIT = 256 << 20, /* Some character devices never end. */
};

/* Touching a mapped page that is no longer in the file raises SIGBUS. */
static void report_lost_page(int signal_number) {
  static const char message[] = ": an input file shrank or became unreadable while in use\n";
  (void)signal_number;
  cleanup_run();
  write_fully(STDERR_FILENO, program_name(), strlen(program_name()));
  write_fully(STDERR_FILENO, message, sizeof message - 1);
  _exit(EXIT_FAILURE);
}

static void guard_maps(void) {
  struct sigaction action = {.sa_handler = report_lost_page};
  sigaction(SIGBUS, &action, NULL);
}

/* Linux allows a process 65,530 maps unless told otherwise, and its memory needs some of them. So
   once there are many, a file must be ever larger to get one, and the rest are read. */
static atomic_size_t map_count;

static bool is_worth_a_map(const struct stat *status) {
  size_t count = map_count;
  size_t doublings =
      count < FREELY_GIVEN_MAPS ? 0 : (count - FREELY_GIVEN_MAPS) / MAPS_PER_DOUBLING + 1;
  return S_ISREG(status->st_mode) && doublings < 64 &&
         (uint64_t)status->st_size >> doublings >= SMALLEST_MAPPED_FILE;
}

static bool map_file(struct input_file *file, int descriptor, size_t padding) {
  static pthread_once_t guarded = PTHREAD_ONCE_INIT;
  pthread_once(&guarded, guard_maps);

  size_t size = (size_t)file->status.st_size;
  void *place = NULL;
  int flags = MAP_PRIVATE;
  if (padding) {
    /* The file goes over the start of a longer run of zeros. Text is read whole, so prefault it. */
    place = mmap(NULL, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (place == MAP_FAILED)
      return false;
    flags |= MAP_FIXED | MAP_POPULATE;
  }
  void *map = mmap(place, size, PROT_READ, flags, descriptor, 0);
  if (map == MAP_FAILED) {
    if (place)
      munmap(place, size + padding);
    return false;
  }
  atomic_fetch_add(&map_count, 1);
  file->storage = map;
  file->mapped_size = size + padding;
  file->bytes = (struct span){map, size};
  return true;
}

static bool read_to_end(int descriptor, const struct stat *status, struct buffer *contents,
                        struct error *error) {
  size_t expected = S_ISREG(status->st_mode) ? (size_t)status->st_size : 0;
  do {
    size_t wanted = expected ? expected - contents->size : READ_SIZE;
    ssize_t got = read(descriptor, buffer_reserve(contents, wanted), wanted);
    if (got == 0)
      return true;
    if (got < 0 && errno != EINTR)
      return FAIL_WITH_ERRNO(error);
    contents->size += got > 0 ? (size_t)got : 0;
    if (S_ISCHR(status->st_mode) && contents->size > DEVICE_SIZE_LIMIT)
      return FAIL(error, "the device gives more than the limit of %d MiB", DEVICE_SIZE_LIMIT >> 20);
  } while (!expected || contents->size < expected);
  return true;
}

static bool read_file(struct input_file *file, int descriptor, size_t padding,
                      struct error *error) {
  struct buffer contents = {0};
  buffer_reserve(&contents,
                 (S_ISREG(file->status.st_mode) ? (size_t)file->status.st_size : 0) + padding);
  if (!read_to_end(descriptor, &file->status, &contents, error)) {
    buffer_release(&contents);
    return false;
  }
  size_t size = contents.size;
  buffer_fill(&contents, 0, padding);
  file->storage = contents.data;
  file->bytes = (struct span){contents.data, size};
  return true;
}

struct opened_file {
  dev_t device;
  ino_t inode;
  struct opened_file *next;
};

static struct opened_file *opened_files;
static pthread_mutex_t opened_files_lock = PTHREAD_MUTEX_INITIALIZER;

/* The allocation comes before the lock: if it fails, the program's exit consults this list. */
static void note_opened(const struct stat *status) {
  struct opened_file *file = allocate(1, sizeof *file);
  pthread_mutex_lock(&opened_files_lock);
  *file = (struct opened_file){status->st_dev, status->st_ino, opened_files};
  opened_files = file;
  pthread_mutex_unlock(&opened_files_lock);
}

bool input_was_opened(const struct stat *status) {
  pthread_mutex_lock(&opened_files_lock);
  const struct opened_file *file = opened_files;
  pthread_mutex_unlock(&opened_files_lock);
  while (file && (file->device != status->st_dev || file->inode != status->st_ino))
    file = file->next;
  return file != NULL;
}

static bool load(struct input_file *file, int descriptor, size_t padding, bool may_map,
                 struct error *error) {
  if (fstat(descriptor, &file->status) != 0)
    return FAIL_WITH_ERRNO(error);
  note_opened(&file->status);
  /* Standard input may be a file that someone else has already read a part of. */
  bool is_mapped = may_map && is_worth_a_map(&file->status) &&
                   (descriptor != STDIN_FILENO || lseek(descriptor, 0, SEEK_CUR) == 0) &&
                   map_file(file, descriptor, padding);
  return is_mapped || read_file(file, descriptor, padding, error);
}

/* A caller that asks for no error goes on without the file. That must not happen, and change the
   answer, only because the system is short of something. */
static void refuse_shortage(const char *path, const struct error *error) {
  if (!error && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
    fatal("%s: %s", path, strerror(errno));
}

static bool open_padded(struct input_file *file, const char *path, size_t padding, bool may_map,
                        struct error *error) {
  *file = (struct input_file){0};
  if (!path)
    return load(file, STDIN_FILENO, padding, may_map, error);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    refuse_shortage(path, error);
    return FAIL_WITH_ERRNO(error);
  }
  bool loaded = load(file, descriptor, padding, may_map, error);
  int cause = errno;
  close(descriptor);
  errno = cause;
  return loaded;
}

bool input_open(struct input_file *file, const char *path, struct error *error) {
  return open_padded(file, path, 0, true, error);
}

bool input_read(struct input_file *file, const char *path, struct error *error) {
  return open_padded(file, path, 0, false, error);
}

bool input_open_regular(struct input_file *file, const char *path, struct error *error) {
  struct stat status;
  *file = (struct input_file){0};
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return FAIL(error, "not an ordinary file");
  return input_open(file, path, error);
}

bool input_is_absent(const char *path) {
  int cause = errno;
  bool is_absent = cause == EACCES ? access(path, F_OK) != 0
                                   : cause == ENOENT || cause == ENOTDIR || cause == EISDIR ||
                                         cause == ELOOP || cause == ENAMETOOLONG;
  errno = cause;
  return is_absent;
}

void input_prefault(const struct input_file *file) {
  enum { POPULATE_READ = 22 }; /* Linux's MADV_POPULATE_READ, which not every C library names. */
  if (file->mapped_size)
    madvise(file->storage, file->bytes.size, POPULATE_READ);
}

void input_drop_part(const struct input_file *file, struct span part) {
  uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
  size_t lead = (uintptr_t)part.data % page_size;
  if (file->mapped_size)
    madvise((char *)part.data - lead, lead + part.size, MADV_DONTNEED);
}

void input_drop_pages(const struct input_file *file) { input_drop_part(file, file->bytes); }

void input_close(struct input_file *file) {
  if (file->mapped_size) {
    munmap(file->storage, file->mapped_size);
    atomic_fetch_add(&map_count, (size_t)-1);
  } else {
    free(file->storage);
  }
  *file = (struct input_file){0};
}

bool has_only_carriage_returns(struct string text) {
  return !memchr(text.data, '\n', text.length) && memchr(text.data, '\r', text.length);
}

void copy_with_line_feeds(char *copy, struct string text) {
  for (size_t i = 0; i < text.length; i++)
    copy[i] = (char)(text.data[i] == '\r' ? '\n' : text.data[i]);
}

static void give_line_feeds(struct input_file *file) {
  const struct string text = {(const char *)file->bytes.data, file->bytes.size};
  if (!has_only_carriage_returns(text))
    return;
  uint8_t *copy = allocate_zeroed(text.length + TEXT_INPUT_PADDING, 1);
  copy_with_line_feeds((char *)copy, text);
  struct input_file original = *file;
  input_close(&original);
  file->storage = copy;
  file->bytes.data = copy;
  file->mapped_size = 0;
}

bool text_input_open(struct input_file *file, const char *path, struct string *text,
                     struct error *error) {
  if (!open_padded(file, path, TEXT_INPUT_PADDING, true, error))
    return false;
  give_line_feeds(file);
  *text =
      without_byte_order_mark((struct string){(const char *)file->bytes.data, file->bytes.size});
  return true;
}

struct string without_byte_order_mark(struct string text) {
  static const char mark[] = "\xef\xbb\xbf";
  if (!string_starts_with(text, mark))
    return text;
  return string_between(text.data + strlen(mark), text.data + text.length);
}

bool text_next_line(struct string *rest, struct string *line) {
  if (!string_next_field(rest, '\n', line))
    return false;
  if (line->length && line->data[line->length - 1] == '\r')
    line->length--;
  return true;
}
