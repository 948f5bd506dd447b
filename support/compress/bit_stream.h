/* Streams of bits that fill each byte from its lowest bit up, as deflate's and zstd's do.
   Readers give zeros once their bytes run out, so a loop need only test for that at its end. */
#ifndef BINLITE_SUPPORT_COMPRESS_BIT_STREAM_H
#define BINLITE_SUPPORT_COMPRESS_BIT_STREAM_H

#include "support/bits.h"
#include "support/buffer.h"

/* `condition ? a : b` without a branch. No processor can predict what compressed data holds. */
static ALWAYS_INLINE uint32_t select_u32(bool condition, uint32_t a, uint32_t b) {
  return b ^ ((a ^ b) & (0 - (uint32_t)condition));
}

/* As many may be read between two refills. */
enum { MOST_BITS_PER_FLUSH = 56 };

struct bit_reader {
  const uint8_t *pos, *end;
  uint64_t bits; /* The next bit is the lowest. */
  int count;     /* Negative once more has been read than there is. */
};

static inline struct bit_reader bit_reader_over(struct span bytes) {
  return (struct bit_reader){bytes.data, bytes.data + bytes.size, 0, 0};
}

static ALWAYS_INLINE void bits_refill(struct bit_reader *in) {
  if (LIKELY(in->end - in->pos >= 8)) {
    in->bits |= load_le64(in->pos) << in->count;
    in->pos += (63 - in->count) >> 3;
    in->count |= 56;
    return;
  }
  for (; in->count < 56 && in->pos < in->end; in->count += 8)
    in->bits |= (uint64_t)*in->pos++ << in->count;
}

static ALWAYS_INLINE uint32_t bits_peek(const struct bit_reader *in, unsigned width) {
  return (uint32_t)(in->bits & ((UINT64_C(1) << width) - 1));
}

static ALWAYS_INLINE uint32_t bits_take(struct bit_reader *in, unsigned width) {
  uint32_t value = bits_peek(in, width);
  in->bits >>= width;
  in->count -= (int)width;
  return value;
}

static inline uint32_t bits_read(struct bit_reader *in, unsigned width) {
  bits_refill(in);
  return bits_take(in, width);
}

/* The bytes of which no bit has been read. */
static inline struct span bits_unread_bytes(const struct bit_reader *in) {
  const uint8_t *next = in->count > 0 ? in->pos - in->count / 8 : in->pos;
  return (struct span){next, (size_t)(in->end - next)};
}

/* Reads a stream from its end, which a single set bit marks. */
struct backward_reader {
  const uint8_t *start;
  int64_t remaining; /* In bits. Negative once more has been read than there is. */
  uint64_t bits;     /* The next bit is the highest. */
};

static inline struct backward_reader backward_reader_over(struct span bytes) {
  uint8_t last = bytes.size ? bytes.data[bytes.size - 1] : 0;
  int64_t remaining = last ? (int64_t)(bytes.size * 8 + bit_width(last) - 9) : -1;
  return (struct backward_reader){bytes.data, remaining, 0};
}

static ALWAYS_INLINE void backward_refill(struct backward_reader *in) {
  int64_t size = (in->remaining + 7) >> 3;
  if (LIKELY(size >= 8))
    in->bits = load_le64(in->start + size - 8) << (-in->remaining & 7);
  else
    in->bits = size > 0 ? load_uint(in->start, (unsigned)size, false) << (64 - in->remaining) : 0;
}

static ALWAYS_INLINE void backward_skip(struct backward_reader *in, unsigned width) {
  in->bits <<= width;
  in->remaining -= width;
}

static ALWAYS_INLINE uint32_t backward_take(struct backward_reader *in, unsigned width) {
  uint32_t value = (uint32_t)(in->bits >> 1 >> (63 - width));
  backward_skip(in, width);
  return value;
}

/* Writes into room that has been reserved at the end of a buffer. */
struct bit_writer {
  uint8_t *pos;
  uint64_t bits;
  unsigned count;
};

static inline struct bit_writer bit_writer_start(struct buffer *out, size_t max_size) {
  return (struct bit_writer){buffer_reserve(out, max_size + sizeof(uint64_t)), 0, 0};
}

/* VALUE must fit in WIDTH bits. */
static ALWAYS_INLINE void bits_put(struct bit_writer *out, uint64_t value, unsigned width) {
  out->bits |= value << out->count;
  out->count += width;
}

static ALWAYS_INLINE void bits_flush(struct bit_writer *out) {
  store_le64(out->pos, out->bits);
  out->pos += out->count / 8;
  out->bits >>= out->count & ~7U;
  out->count %= 8;
}

static ALWAYS_INLINE void bits_write(struct bit_writer *out, uint64_t value, unsigned width) {
  bits_put(out, value, width);
  bits_flush(out);
}

static inline void bits_pad_to_byte(struct bit_writer *out) { bits_write(out, 0, -out->count & 7); }

/* Pads to a whole byte, and adds what was written to the buffer. */
static inline void bit_writer_finish(struct bit_writer *bits, struct buffer *out) {
  bits_pad_to_byte(bits);
  out->size = (size_t)(bits->pos - out->data);
}

/* The same for a stream that is to be read backward. */
static inline void bit_writer_finish_marked(struct bit_writer *bits, struct buffer *out) {
  bits_write(bits, 1, 1);
  bit_writer_finish(bits, out);
}

#endif
