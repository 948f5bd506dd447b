/* FSE distributions: their stored form, their choice, and the state tables that they define. */
#include "support/compress/fse.h"

/* After a share of zero, two-bit fields count further zeros, until one is not full. */
enum { LOG_BITS = 4, ZERO_RUN_BITS = 2, FULL_ZERO_RUN = 3 };

static unsigned states_of(int share) { return share < 0 ? 1 : (unsigned)share; }

/* A number from 0 to MOST takes WIDTH bits, but the first SHORT_VALUES take one bit fewer. */
struct number_code {
  unsigned width, short_values;
};

static struct number_code number_code_for(unsigned most) {
  unsigned width = bit_width(most);
  return (struct number_code){width, (1U << width) - 1 - most};
}

static unsigned read_number(struct bit_reader *in, struct number_code code) {
  unsigned low = bits_read(in, code.width - 1);
  if (low < code.short_values || !bits_take(in, 1))
    return low;
  return low + (1U << (code.width - 1)) - code.short_values;
}

static void write_number(struct bit_writer *out, struct number_code code, unsigned value) {
  if (value < code.short_values)
    bits_write(out, value, code.width - 1);
  else
    bits_write(out, value >> (code.width - 1) ? value + code.short_values : value, code.width);
}

bool fse_read_distribution(struct cursor *in, unsigned max_log, unsigned max_symbols,
                           struct fse_distribution *distribution) {
  struct bit_reader bits = bit_reader_over((struct span){in->pos, cursor_remaining(in)});
  *distribution = (struct fse_distribution){.log = FSE_MIN_LOG + bits_read(&bits, LOG_BITS)};
  if (distribution->log > max_log)
    return false;
  for (unsigned left = 1U << distribution->log; left;) {
    if (distribution->symbols >= max_symbols)
      return false;
    int share = (int)read_number(&bits, number_code_for(left + 1)) - 1;
    distribution->shares[distribution->symbols++] = (int16_t)share;
    left -= states_of(share);
    for (unsigned run = FULL_ZERO_RUN; !share && run == FULL_ZERO_RUN;) {
      run = bits_read(&bits, ZERO_RUN_BITS);
      distribution->symbols += run;
    }
  }
  in->pos = bits_unread_bytes(&bits).data;
  return bits.count >= 0;
}

void fse_write_distribution(struct buffer *out, const struct fse_distribution *distribution) {
  struct bit_writer bits = bit_writer_start(out, 2 * FSE_MAX_SYMBOLS);
  bits_write(&bits, distribution->log - FSE_MIN_LOG, LOG_BITS);
  const int16_t *next = distribution->shares;
  for (unsigned left = 1U << distribution->log; left;) {
    int share = *next++;
    write_number(&bits, number_code_for(left + 1), (unsigned)(share + 1));
    left -= states_of(share);
    for (unsigned run = FULL_ZERO_RUN; !share && run == FULL_ZERO_RUN;) {
      for (run = 0; run < FULL_ZERO_RUN && !*next; run++)
        next++;
      bits_write(&bits, run, ZERO_RUN_BITS);
    }
  }
  bit_writer_finish(&bits, out);
}

struct fse_distribution fse_single_symbol(unsigned symbol) {
  struct fse_distribution distribution = {.symbols = symbol + 1};
  distribution.shares[symbol] = 1;
  return distribution;
}

static unsigned largest_share(const struct fse_distribution *distribution) {
  unsigned largest = 0;
  for (unsigned symbol = 1; symbol < distribution->symbols; symbol++)
    if (distribution->shares[symbol] > distribution->shares[largest])
      largest = symbol;
  return largest;
}

struct fse_distribution fse_fit(const uint32_t *counts, unsigned symbols, unsigned max_log) {
  uint64_t total = 0;
  while (!counts[symbols - 1])
    symbols--;
  for (unsigned symbol = 0; symbol < symbols; symbol++)
    total += counts[symbol];
  if (total == counts[symbols - 1])
    return fse_single_symbol(symbols - 1);

  unsigned wanted_log = bit_width(max_u64(total / 4, symbols));
  struct fse_distribution fitted = {.symbols = symbols};
  fitted.log = (unsigned)min_u64(max_u64(wanted_log, FSE_MIN_LOG), max_log);
  int spare = 1 << fitted.log;
  for (unsigned symbol = 0; symbol < symbols; symbol++) {
    uint64_t rounded = (((uint64_t)counts[symbol] << fitted.log) + total / 2) / total;
    fitted.shares[symbol] = (int16_t)(counts[symbol] ? max_u64(rounded, 1) : 0);
    spare -= fitted.shares[symbol];
  }
  /* The commonest symbols absorb the rounding, since it costs them least. */
  for (; spare < 0; spare++)
    fitted.shares[largest_share(&fitted)]--;
  fitted.shares[largest_share(&fitted)] += spare;
  return fitted;
}

/* Rare symbols take the last states. The others are scattered by a fixed stride. */
static void spread_symbols(const struct fse_distribution *distribution, struct fse_state *states) {
  unsigned size = 1U << distribution->log;
  unsigned ordinary = size;
  for (unsigned symbol = 0; symbol < distribution->symbols; symbol++)
    if (distribution->shares[symbol] < 0)
      states[--ordinary].symbol = (uint8_t)symbol;
  unsigned stride = size / 2 + size / 8 + 3;
  unsigned at = 0;
  for (unsigned symbol = 0; symbol < distribution->symbols; symbol++)
    for (int i = 0; i < distribution->shares[symbol]; i++) {
      states[at].symbol = (uint8_t)symbol;
      do
        at = (at + stride) & (size - 1);
      while (at >= ordinary);
    }
}

void fse_build_states(const struct fse_distribution *distribution, struct fse_state *states) {
  unsigned size = 1U << distribution->log;
  unsigned next[FSE_MAX_SYMBOLS];
  for (unsigned symbol = 0; symbol < distribution->symbols; symbol++)
    next[symbol] = states_of(distribution->shares[symbol]);
  spread_symbols(distribution, states);
  for (struct fse_state *state = states; state < states + size; state++) {
    unsigned rank = next[state->symbol]++;
    state->width = (uint8_t)(distribution->log + 1 - bit_width(rank));
    state->base = (uint16_t)((rank << state->width) - size);
  }
}

void fse_build_encoder(const struct fse_distribution *distribution, struct fse_encoder *encoder) {
  struct fse_state states[FSE_MAX_STATES];
  uint16_t next[FSE_MAX_SYMBOLS];
  uint16_t used = 0;
  spread_symbols(distribution, states);
  encoder->log = distribution->log;
  for (unsigned symbol = 0; symbol < distribution->symbols; symbol++) {
    unsigned share = states_of(distribution->shares[symbol]);
    /* A state below `share << widest` takes one bit fewer. */
    unsigned widest = distribution->log + 1 - bit_width(share);
    encoder->symbols[symbol] =
        (struct fse_symbol){(widest << 16) - (share << widest), used, (int16_t)(used - share)};
    next[symbol] = used;
    used += share;
  }
  for (uint16_t state = 0; state < used; state++)
    encoder->states[next[states[state].symbol]++] = state + used;
}
