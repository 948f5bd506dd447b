#include "gas/pipe_input.h"

#include "support/address_space.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* A short text has small pages, and the rest of a long one has huge pages. */
enum { FIRST_ROOM = 256 << 10, ROOM_STEP = 4 << 20, READ_SIZE = 64 << 10 };

/* The address space that the text grows in: more than the largest source, which is 4 GiB. */
#define RESERVED_SIZE ((UINT64_C(1) << 32) + 2 * (uint64_t)ROOM_STEP)

bool pipe_input_open(struct pipe_input *pipe) {
  struct stat status;
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISFIFO(status.st_mode) ||
      !can_spare_address_space(RESERVED_SIZE))
    return false;
  char *data = mmap(NULL, (size_t)RESERVED_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *pipe = (struct pipe_input){.data = data, .is_open = data != MAP_FAILED};
  return pipe->is_open;
}

static void add_room(struct pipe_input *pipe) {
  size_t step = pipe->room ? ROOM_STEP : FIRST_ROOM;
  if (pipe->room + step > RESERVED_SIZE)
    fatal("standard input is larger than the limit of 4 GiB");
  if (mprotect(pipe->data + pipe->room, step, PROT_READ | PROT_WRITE) != 0)
    out_of_memory();
  if (pipe->room)
    madvise(pipe->data + pipe->room, step, MADV_HUGEPAGE);
  pipe->room += step;
}

/* Returns how many bytes have come, which is zero at the end. */
static size_t read_more(struct pipe_input *pipe) {
  if (pipe->room - pipe->size < READ_SIZE + TEXT_INPUT_PADDING)
    add_room(pipe);
  ssize_t got;
  while ((got = read(STDIN_FILENO, pipe->data + pipe->size, READ_SIZE)) < 0)
    if (errno != EINTR)
      fatal("cannot read standard input: %s", strerror(errno));
  pipe->size += (size_t)got;
  return (size_t)got;
}

/* Finds the last line's end among the newest COUNT bytes. After a backslash, a string may go on. */
static bool find_whole_lines(struct pipe_input *pipe, size_t count) {
  for (size_t end = pipe->size; end > pipe->size - count; end--) {
    if (pipe->data[end - 1] == '\n' && (end == 1 || pipe->data[end - 2] != '\\')) {
      pipe->whole_size = end;
      return true;
    }
  }
  return false;
}

struct string pipe_input_read(struct pipe_input *pipe) {
  size_t got;
  while ((got = read_more(pipe)) && !find_whole_lines(pipe, got))
    continue;
  if (!got) {
    pipe->is_open = false;
    pipe->whole_size = pipe->size;
    if (has_only_carriage_returns((struct string){pipe->data, pipe->size}))
      copy_with_line_feeds(pipe->data, (struct string){pipe->data, pipe->size});
  }
  return without_byte_order_mark((struct string){pipe->data, pipe->whole_size});
}
