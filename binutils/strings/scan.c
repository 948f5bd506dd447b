/* The search has two steps. Bit masks find each long run of the bytes that strings are made of.
   In most encodings such a run is a string; in the others it is then split into strings. */
#include "binutils/strings/scan.h"

#include "support/bits.h"
#include "support/buffer.h"
#include "support/parallel.h"
#include "support/program.h"

#include <errno.h>
#include <unistd.h>

enum {
  WINDOW_SIZE = 16 << 10, /* Its bytes are still in the nearest cache when they are copied. */
  WINDOW_MASKS = WINDOW_SIZE / BYTES_PER_MASK,
  WIDE_WINDOW_MASKS = WINDOW_MASKS + 3, /* One before the window, and two to look ahead. */
  TASK_SIZE = 1 << 20,
  READ_SIZE = 4 << 20,
  SHORT_RUN = 32,
  OFFSET_WIDTH = 7,
};

#define NOWHERE UINT64_MAX

struct scan {
  const struct scan_options *options;
  const char *name;
  struct span bytes;
  uint64_t offset;
  uint64_t resumes_at; /* The offset of the rest of a string whose start has been written. */
  const struct input_file *file; /* The one that holds `bytes`, or null. */
};

static uint64_t offset_of(const struct scan *scan, const uint8_t *at) {
  return scan->offset + (uint64_t)(at - scan->bytes.data);
}

static bool has_labels(const struct scan_options *options) {
  return options->print_file_name || options->radix;
}

static void write_label(struct writer *out, const struct scan *scan, const uint8_t *at) {
  const struct scan_options *options = scan->options;
  if (offset_of(scan, at) == scan->resumes_at)
    return;
  if (options->print_file_name) {
    write_text(out, scan->name);
    write_text(out, ": ");
  }
  if (options->radix) {
    write_padded(out, offset_of(scan, at), options->radix, OFFSET_WIDTH, ' ');
    write_char(out, ' ');
  }
}

static inline void write_unterminated(struct writer *out, const struct scan *scan,
                                      struct span string) {
  const struct scan_options *options = scan->options;
  if (has_labels(options))
    write_label(out, scan, string.data);
  if (options->alphabet.is_bytewise)
    write_bytes(out, string.data, string.size);
  else
    write_characters(out, &options->alphabet, string);
}

static inline void write_found(struct writer *out, const struct scan *scan, struct span string) {
  struct string separator = scan->options->separator;
  write_unterminated(out, scan, string);
  if (separator.length == 1)
    write_char(out, separator.data[0]);
  else
    write_string(out, separator);
}

/* Writes the strings in RUN. Stops at a stretch that ends within MARGIN bytes of RUN's end, since
   more input could lengthen it, and returns that stretch. */
static struct stretch split_run(struct writer *out, const struct scan *scan, struct span run,
                                size_t margin) {
  for (;;) {
    struct stretch stretch = leading_characters(&scan->options->alphabet, run, SIZE_MAX);
    if (run.size - stretch.bytes.size < margin || !run.size)
      return stretch;
    if (stretch.characters >= scan->options->minimum)
      write_found(out, scan, stretch.bytes);
    run = span_from(run, stretch.bytes.size + 1);
  }
}

/* A piece of the input, with a bit for each byte that can be in a string. */
struct window {
  size_t start, size;
  uint64_t masks[WINDOW_MASKS + 1];
};

/* MASKS[0], moved down by SHIFT places, from 0 to 63, and continued by MASKS[1]. */
static inline uint64_t mask_from(const uint64_t *masks, unsigned shift) {
  return masks[0] >> shift | masks[1] << 1 << (BYTES_PER_MASK - 1 - shift);
}

/* The length of the run that starts at POSITION in WINDOW. It may end past the window. */
static inline size_t run_length(const struct scan *scan, const struct window *window,
                                size_t position) {
  for (size_t at = position; at < WINDOW_SIZE; at += BYTES_PER_MASK) {
    uint64_t gaps = ~mask_from(window->masks + at / BYTES_PER_MASK, at % BYTES_PER_MASK);
    if (LIKELY(gaps))
      return at - position + lowest_set_bit(gaps);
  }
  const bool *in_strings = scan->options->alphabet.in_strings.holds;
  size_t end = window->start + WINDOW_SIZE;
  while (end < scan->bytes.size && in_strings[scan->bytes.data[end]])
    end++;
  return end - window->start - position;
}

/* Where runs start that may be long enough. Whether a mask has any cannot be predicted, so those
   that do are first gathered, without a branch. */
struct run_starts {
  size_t count;
  uint64_t bits[WINDOW_MASKS];
  uint16_t positions[WINDOW_MASKS]; /* Of the first byte of each mask. */
};

/* The bits of MASKS[0] that begin LENGTH set bits in a row, for a LENGTH of 1, 2, 4 or 8. */
static ALWAYS_INLINE uint64_t sieve(const uint64_t *masks, unsigned length) {
  uint64_t mask = masks[0];
  uint64_t next = masks[1];
  UNROLLED
  for (unsigned shift = 1; shift < length; shift *= 2) {
    mask &= mask >> shift | next << (BYTES_PER_MASK - shift);
    next &= next >> shift;
  }
  return mask;
}

static ALWAYS_INLINE void find_starts_of_length(const struct scan *scan,
                                                const struct window *window, unsigned length,
                                                struct run_starts *starts) {
  const uint8_t *data = scan->bytes.data + window->start;
  const uint8_t *next_window =
      scan->bytes.size - window->start >= 2 * WINDOW_SIZE ? data + WINDOW_SIZE : data;
  uint64_t carry = window->start && scan->options->alphabet.in_strings.holds[data[-1]];
  size_t count = 0;
  for (size_t i = 0; i * BYTES_PER_MASK < window->size; i++) {
    PREFETCH(next_window + i * BYTES_PER_MASK);
    uint64_t bits = sieve(window->masks + i, length) & ~(window->masks[i] << 1 | carry);
    carry = window->masks[i] >> (BYTES_PER_MASK - 1);
    starts->bits[count] = bits;
    starts->positions[count] = (uint16_t)(i * BYTES_PER_MASK);
    count += bits != 0;
  }
  starts->count = count;
}

/* Longer runs are rare enough to be measured one by one. */
static void find_starts(const struct scan *scan, const struct window *window,
                        struct run_starts *starts) {
  size_t shortest = scan->options->minimum;
  if (shortest >= 8)
    find_starts_of_length(scan, window, 8, starts);
  else if (shortest >= 4)
    find_starts_of_length(scan, window, 4, starts);
  else
    find_starts_of_length(scan, window, shortest >= 2 ? 2 : 1, starts);
}

/* The usual string: short, and shown as it is. A copy of a fixed size needs no call. */
static inline void write_short_line(struct writer *out, struct span run, char separator) {
  char *to = memcpy(writer_reserve(out, SHORT_RUN + 1), run.data, SHORT_RUN);
  to[run.size] = separator;
  writer_commit(out, to + run.size + 1);
}

/* Writes the runs that start in the window at START, wherever they end. */
static void scan_window(struct writer *out, const struct scan *scan, size_t start) {
  const struct alphabet *alphabet = &scan->options->alphabet;
  const uint8_t *data = scan->bytes.data + start;
  size_t rest = scan->bytes.size - start;
  struct window window = {.start = start, .size = min_u64(rest, WINDOW_SIZE)};
  byte_class_masks(&alphabet->in_strings,
                   (struct span){data, min_u64(rest, WINDOW_SIZE + BYTES_PER_MASK)}, window.masks);
  struct run_starts starts;
  find_starts(scan, &window, &starts);

  size_t shortest = scan->options->minimum;
  struct string separator = scan->options->separator;
  bool copies_freely = alphabet->is_bytewise && !has_labels(scan->options) &&
                       separator.length == 1 && rest >= WINDOW_SIZE + SHORT_RUN;
  for (size_t i = 0; i < starts.count; i += !starts.bits[i]) {
    size_t position = starts.positions[i] + lowest_set_bit(starts.bits[i]);
    starts.bits[i] &= starts.bits[i] - 1;
    struct span run = {data + position, run_length(scan, &window, position)};
    if (run.size < shortest)
      continue;
    if (copies_freely && run.size <= SHORT_RUN)
      write_short_line(out, run, separator.data[0]);
    else if (alphabet->is_bytewise)
      write_found(out, scan, run);
    else
      split_run(out, scan, run, 0);
  }
}

/* Gives all but the last of MASKS a bit for each wide character that starts there. Two such
   characters cannot overlap, since each has one printable byte and the rest are zeros. */
static void find_wide_characters(const struct alphabet *alphabet, struct span bytes,
                                 uint64_t masks[WIDE_WINDOW_MASKS]) {
  uint64_t zeros[WIDE_WINDOW_MASKS] = {0};
  bytes.size = min_u64(bytes.size, (size_t)WIDE_WINDOW_MASKS * BYTES_PER_MASK);
  byte_class_masks(&alphabet->printable, bytes, masks);
  byte_class_masks(&alphabet->zero, bytes, zeros);
  for (size_t i = 0; i + 1 < WIDE_WINDOW_MASKS; i++) {
    masks[i] = mask_from(masks + i, alphabet->low_byte);
    for (unsigned byte = 0; byte < alphabet->unit_size; byte++)
      masks[i] &= byte == alphabet->low_byte ? UINT64_MAX : mask_from(zeros + i, byte);
  }
}

/* scan_window for characters of 16 and 32 bits, where the runs of zeros that fill most files
   would otherwise all look like strings. */
static void scan_wide_window(struct writer *out, const struct scan *scan, size_t start) {
  const struct alphabet *alphabet = &scan->options->alphabet;
  unsigned unit = alphabet->unit_size;
  uint64_t masks[WIDE_WINDOW_MASKS] = {0};
  size_t first = start ? 1 : 0; /* The mask before the window says which strings began earlier. */
  size_t base = start - first * BYTES_PER_MASK;
  find_wide_characters(alphabet, span_from(scan->bytes, base), masks);
  for (size_t i = first; i < first + WINDOW_MASKS; i++) {
    uint64_t starts =
        masks[i] & ~(i ? mask_from(masks + i - 1, BYTES_PER_MASK - unit) : masks[i] << unit);
    if (scan->options->minimum > 1)
      starts &= mask_from(masks + i, unit);
    for (; starts; starts &= starts - 1) {
      struct span rest = span_from(scan->bytes, base + i * BYTES_PER_MASK + lowest_set_bit(starts));
      struct stretch stretch = leading_characters(alphabet, rest, SIZE_MAX);
      if (stretch.characters >= scan->options->minimum)
        write_found(out, scan, stretch.bytes);
    }
  }
}

static void scan_task(void *context, size_t index, struct writer *out) {
  const struct scan *scan = context;
  size_t end = min_u64(scan->bytes.size, (index + 1) * TASK_SIZE);
  for (size_t start = index * TASK_SIZE; start < end; start += WINDOW_SIZE)
    (scan->options->alphabet.unit_size > 1 ? scan_wide_window : scan_window)(out, scan, start);
  if (scan->file)
    input_drop_part(scan->file,
                    (struct span){scan->bytes.data + index * TASK_SIZE, end - index * TASK_SIZE});
}

static void scan_all(struct scan *scan) {
  parallel_write(standard_output(), (scan->bytes.size + TASK_SIZE - 1) / TASK_SIZE, scan_task,
                 scan);
}

void scan_bytes(const struct scan_options *options, const char *name, struct span bytes,
                uint64_t offset) {
  scan_all(&(struct scan){options, name, bytes, offset, NOWHERE, NULL});
}

void scan_file(const struct scan_options *options, const char *name,
               const struct input_file *file) {
  scan_all(&(struct scan){options, name, file->bytes, 0, NOWHERE, file});
}

/* Scans as much of BYTES as later input cannot change, and returns how much that is. Of a long
   unfinished string, only enough is held back for the next scan to find it again. */
static size_t scan_front(struct scan *scan, struct span bytes) {
  const struct scan_options *options = scan->options;
  size_t finished = bytes.size;
  while (finished && options->alphabet.in_strings.holds[bytes.data[finished - 1]])
    finished--;
  scan->bytes = (struct span){bytes.data, finished};
  scan_all(scan);

  struct stretch open =
      split_run(standard_output(), scan, span_from(bytes, finished), LONGEST_CHARACTER);
  const uint8_t *held = open.bytes.data;
  if (open.characters > options->minimum) {
    size_t spare = open.characters - options->minimum;
    struct span front = leading_characters(&options->alphabet, open.bytes, spare).bytes;
    write_unterminated(standard_output(), scan, front);
    held += front.size;
    scan->resumes_at = offset_of(scan, held);
  }
  return (size_t)(held - bytes.data);
}

bool scan_stream(const struct scan_options *options, const char *name, int descriptor,
                 struct error *error) {
  struct scan scan = {.options = options, .name = name, .resumes_at = NOWHERE};
  struct buffer pending = {0};
  bool succeeded = true;
  for (;;) {
    ssize_t got = read(descriptor, buffer_reserve(&pending, READ_SIZE), READ_SIZE);
    if (got < 0 && errno == EINTR)
      continue;
    if (got < 0)
      succeeded = FAIL_WITH_ERRNO(error);
    if (got <= 0)
      break;
    pending.size += (size_t)got;
    size_t used = scan_front(&scan, buffer_span(&pending));
    scan.offset += used;
    pending.size -= used;
    memmove(pending.data, pending.data + used, pending.size);
    flush_standard_output();
  }
  scan.bytes = buffer_span(&pending);
  scan_all(&scan);
  buffer_release(&pending);
  return succeeded;
}
