/* Finite state entropy coding, as zstd uses it (RFC 8878, section 4.1). */
#ifndef BINLITE_SUPPORT_COMPRESS_FSE_H
#define BINLITE_SUPPORT_COMPRESS_FSE_H

#include "support/compress/bit_stream.h"
#include "support/cursor.h"

enum { FSE_MIN_LOG = 5, FSE_MAX_LOG = 9, FSE_MAX_STATES = 1 << FSE_MAX_LOG, FSE_MAX_SYMBOLS = 53 };

/* Each symbol's share of the 1 << LOG states. A share of -1 is one state, for a rare symbol. */
struct fse_distribution {
  unsigned log, symbols;
  int16_t shares[FSE_MAX_SYMBOLS];
};

/* The next state is BASE plus a number of WIDTH bits. */
struct fse_state {
  uint16_t base;
  uint8_t width, symbol;
};

bool fse_read_distribution(struct cursor *in, unsigned max_log, unsigned max_symbols,
                           struct fse_distribution *distribution);
void fse_write_distribution(struct buffer *out, const struct fse_distribution *distribution);

/* A single state, which stands for SYMBOL and needs no bits. */
struct fse_distribution fse_single_symbol(unsigned symbol);

/* Fits a distribution to COUNTS, not all zero. One symbol alone gives fse_single_symbol. */
struct fse_distribution fse_fit(const uint32_t *counts, unsigned symbols, unsigned max_log);

void fse_build_states(const struct fse_distribution *distribution, struct fse_state *states);

struct fse_symbol {
  uint32_t width_bias; /* Added to a state, it has the number of bits to write in its upper half. */
  uint16_t first;      /* Where the symbol's run starts in `states`. */
  int16_t rank_bias;   /* That, less the run's length. */
};

/* Symbols are encoded last first, since the decoder reads backward. */
struct fse_encoder {
  unsigned log;
  struct fse_symbol symbols[FSE_MAX_SYMBOLS];
  uint16_t
      states[FSE_MAX_STATES]; /* Each plus 1 << LOG, as the functions below take and give them. */
};

void fse_build_encoder(const struct fse_distribution *distribution, struct fse_encoder *encoder);

/* The state for a stream's last symbol: of that symbol's states, the one that reads most bits. */
static inline unsigned fse_final_state(const struct fse_encoder *encoder, unsigned symbol) {
  return encoder->states[encoder->symbols[symbol].first];
}

/* Returns a state for SYMBOL, and puts the bits that lead from there to NEXT. */
static ALWAYS_INLINE unsigned fse_encode(const struct fse_encoder *encoder, struct bit_writer *out,
                                         unsigned symbol, unsigned next) {
  const struct fse_symbol *entry = &encoder->symbols[symbol];
  unsigned width = (next + entry->width_bias) >> 16;
  unsigned rank = next >> width;
  bits_put(out, next - (rank << width), width);
  return encoder->states[(ptrdiff_t)rank + entry->rank_bias];
}

/* Ends a stream with the state that the decoder starts in. */
static inline void fse_put_state(const struct fse_encoder *encoder, struct bit_writer *out,
                                 unsigned state) {
  bits_write(out, state - (1U << encoder->log), encoder->log);
}

#endif
