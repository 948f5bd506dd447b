#include "support/input_file.h"

#include "support/buffer.h"
#include "support/cleanup.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/program.h"
#include "support/vector.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  SMALLEST_MAPPED_FILE = 16 << 10, /* Below this, one read is cheaper than a map and its fault. */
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

static bool map_file(struct input_file *file, int descriptor, size_t padding, struct error *error) {
  static pthread_once_t guarded = PTHREAD_ONCE_INIT;
  pthread_once(&guarded, guard_maps);

  size_t size = (size_t)file->status.st_size;
  void *place = NULL;
  int flags = MAP_PRIVATE;
  if (padding) {
    /* The file goes over the start of a longer run of zeros. Text is read whole, so prefault it. */
    place = mmap(NULL, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (place == MAP_FAILED)
      return FAIL_WITH_ERRNO(error);
    flags |= MAP_FIXED | MAP_POPULATE;
  }
  void *map = mmap(place, size, PROT_READ, flags, descriptor, 0);
  if (map == MAP_FAILED)
    return FAIL_WITH_ERRNO(error);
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

struct file_identity {
  dev_t device;
  ino_t inode;
};

static struct VECTOR(struct file_identity) opened_files;
static pthread_mutex_t opened_files_lock = PTHREAD_MUTEX_INITIALIZER;

static void note_opened(const struct stat *status) {
  pthread_mutex_lock(&opened_files_lock);
  VECTOR_PUSH(&opened_files, (struct file_identity){status->st_dev, status->st_ino});
  pthread_mutex_unlock(&opened_files_lock);
}

bool input_was_opened(const struct stat *status) {
  bool is_found = false;
  pthread_mutex_lock(&opened_files_lock);
  for (size_t i = 0; i < opened_files.count && !is_found; i++)
    is_found = opened_files.items[i].device == status->st_dev &&
               opened_files.items[i].inode == status->st_ino;
  pthread_mutex_unlock(&opened_files_lock);
  return is_found;
}

static bool load(struct input_file *file, int descriptor, size_t padding, struct error *error) {
  if (fstat(descriptor, &file->status) != 0)
    return FAIL_WITH_ERRNO(error);
  note_opened(&file->status);
  /* Standard input may be a file that someone else has already read a part of. */
  bool mappable = S_ISREG(file->status.st_mode) && file->status.st_size >= SMALLEST_MAPPED_FILE &&
                  (descriptor != STDIN_FILENO || lseek(descriptor, 0, SEEK_CUR) == 0);
  return (mappable ? map_file : read_file)(file, descriptor, padding, error);
}

static bool open_padded(struct input_file *file, const char *path, size_t padding,
                        struct error *error) {
  *file = (struct input_file){0};
  if (!path)
    return load(file, STDIN_FILENO, padding, error);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return FAIL_WITH_ERRNO(error);
  bool loaded = load(file, descriptor, padding, error);
  close(descriptor);
  return loaded;
}

bool input_open(struct input_file *file, const char *path, struct error *error) {
  return open_padded(file, path, 0, error);
}

bool input_open_regular(struct input_file *file, const char *path, struct error *error) {
  struct stat status;
  *file = (struct input_file){0};
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return FAIL(error, "not an ordinary file");
  return input_open(file, path, error);
}

void input_prefault(const struct input_file *file) {
  enum { POPULATE_READ = 22 }; /* Linux's MADV_POPULATE_READ, which not every C library names. */
  if (file->mapped_size)
    madvise(file->storage, file->bytes.size, POPULATE_READ);
}

void input_close(struct input_file *file) {
  if (file->mapped_size)
    munmap(file->storage, file->mapped_size);
  else
    free(file->storage);
  *file = (struct input_file){0};
}

/* To a lexer a CR is a blank, so a file with no other line ends might be one long comment. */
static void give_line_feeds(struct input_file *file) {
  struct span text = file->bytes;
  if (memchr(text.data, '\n', text.size) || !memchr(text.data, '\r', text.size))
    return;
  uint8_t *copy = allocate_zeroed(text.size + TEXT_INPUT_PADDING, 1);
  for (size_t i = 0; i < text.size; i++)
    copy[i] = text.data[i] == '\r' ? '\n' : text.data[i];
  struct input_file original = *file;
  input_close(&original);
  file->storage = copy;
  file->bytes.data = copy;
  file->mapped_size = 0;
}

bool text_input_open(struct input_file *file, const char *path, struct string *text,
                     struct error *error) {
  if (!open_padded(file, path, TEXT_INPUT_PADDING, error))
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
