#include "binutils/gprof/gmon.h"

#include "support/bits.h"
#include "support/cursor.h"
#include "support/memory.h"

static const char magic[4] = {'g', 'm', 'o', 'n'};

enum { HEADER_SIZE = 20, MOST_HISTOGRAMS = 1024 };
enum record_tag { TAG_HISTOGRAM, TAG_CALL, TAG_BLOCK_TABLE };

/* The histogram that covers the same addresses as WANTED, which is added if it is new. */
static struct histogram *matching_histogram(struct gmon *gmon, struct histogram wanted,
                                            struct error *error) {
  for (size_t i = 0; i < gmon->histograms.count; i++) {
    struct histogram *known = &gmon->histograms.items[i];
    if (known->low == wanted.low && known->high == wanted.high &&
        known->bin_count == wanted.bin_count)
      return known;
    if (known->low < wanted.high && wanted.low < known->high) {
      error_set(error, "overlapping histogram records: the profiles are of different programs");
      return NULL;
    }
  }
  if (gmon->histograms.count == MOST_HISTOGRAMS) {
    error_set(error, "more than %d histograms", MOST_HISTOGRAMS);
    return NULL;
  }
  wanted.bins = allocate_zeroed(wanted.bin_count, sizeof *wanted.bins);
  VECTOR_PUSH(&gmon->histograms, wanted);
  return &VECTOR_LAST(&gmon->histograms);
}

static bool read_histogram(struct gmon *gmon, struct cursor *cursor, struct error *error) {
  struct histogram header = {0};
  header.low = cursor_uint(cursor, gmon->address_size);
  header.high = cursor_uint(cursor, gmon->address_size);
  header.bin_count = cursor_u32(cursor);
  uint32_t rate = cursor_u32(cursor);
  const uint8_t *dimension = cursor_take(cursor, GMON_DIMENSION_SIZE);
  const uint8_t *bins = cursor_take(cursor, (uint64_t)header.bin_count * 2);
  if (!dimension || !bins)
    return FAIL(error, "unexpected end of file");
  if (!rate || !header.bin_count || header.high < header.low || header.high - header.low < 2)
    return FAIL(error, "a histogram has no rate, no bins or no addresses");
  if (gmon->histograms.count && rate != gmon->samples_per_unit)
    return FAIL(error, "profiling rate incompatible with first gmon file");
  gmon->samples_per_unit = rate;
  memcpy(gmon->dimension, dimension, GMON_DIMENSION_SIZE);

  struct histogram *histogram = matching_histogram(gmon, header, error);
  for (size_t i = 0; histogram && i < header.bin_count; i++)
    histogram->bins[i] += (uint32_t)load_uint(bins + 2 * i, 2, gmon->big_endian);
  return histogram;
}

static void read_call(struct gmon *gmon, struct cursor *cursor) {
  struct call_record call;
  call.from = cursor_uint(cursor, gmon->address_size);
  call.to = cursor_uint(cursor, gmon->address_size);
  call.count = cursor_u32(cursor);
  VECTOR_PUSH(&gmon->calls, call);
}

bool gmon_add(struct gmon *gmon, struct span bytes, struct gmon_counts *counts,
              struct error *error) {
  struct cursor cursor = cursor_at(bytes, sizeof magic, gmon->big_endian);
  if (!span_starts_with(bytes, magic, sizeof magic) || bytes.size < HEADER_SIZE)
    return FAIL(error, "not in gmon.out format");
  uint32_t version = cursor_u32(&cursor);
  if (version != GMON_VERSION)
    return FAIL(error, "unsupported version %u of the gmon.out format", version);

  *counts = (struct gmon_counts){0};
  cursor = cursor_at(bytes, HEADER_SIZE, gmon->big_endian);
  while (!cursor.failed && cursor.pos < cursor.end) {
    uint8_t tag = cursor_u8(&cursor);
    if (tag == TAG_HISTOGRAM) {
      counts->histograms++;
      if (!read_histogram(gmon, &cursor, error))
        return false;
    } else if (tag == TAG_CALL) {
      counts->calls++;
      read_call(gmon, &cursor);
    } else if (tag == TAG_BLOCK_TABLE) {
      counts->block_tables++;
      cursor_take(&cursor, (uint64_t)cursor_u32(&cursor) * 2 * gmon->address_size);
    } else {
      return FAIL(error, "found bad tag %u (file corrupted?)", tag);
    }
  }
  return !cursor.failed || FAIL(error, "unexpected end of file");
}

static void write_uint(const struct gmon *gmon, struct writer *out, uint64_t value, unsigned size) {
  uint8_t bytes[8];
  store_uint(bytes, value, size, gmon->big_endian);
  write_bytes(out, bytes, size);
}

/* A sum that is too large for its field takes several records, which add up again when read. */
static void write_histogram(const struct gmon *gmon, const struct histogram *histogram,
                            struct writer *out) {
  bool has_more = true;
  for (uint64_t written = 0; has_more; written += UINT16_MAX) {
    write_char(out, TAG_HISTOGRAM);
    write_uint(gmon, out, histogram->low, gmon->address_size);
    write_uint(gmon, out, histogram->high, gmon->address_size);
    write_uint(gmon, out, histogram->bin_count, 4);
    write_uint(gmon, out, gmon->samples_per_unit, 4);
    write_bytes(out, gmon->dimension, GMON_DIMENSION_SIZE);
    has_more = false;
    for (size_t i = 0; i < histogram->bin_count; i++) {
      uint64_t left = histogram->bins[i] - min_u64(written, histogram->bins[i]);
      write_uint(gmon, out, min_u64(left, UINT16_MAX), 2);
      has_more |= left > UINT16_MAX;
    }
  }
}

static void write_call(const struct gmon *gmon, struct call_record call, struct writer *out) {
  do {
    uint64_t part = min_u64(call.count, UINT32_MAX);
    write_char(out, TAG_CALL);
    write_uint(gmon, out, call.from, gmon->address_size);
    write_uint(gmon, out, call.to, gmon->address_size);
    write_uint(gmon, out, part, 4);
    call.count -= part;
  } while (call.count);
}

void gmon_write(const struct gmon *gmon, struct writer *out) {
  write_bytes(out, magic, sizeof magic);
  write_uint(gmon, out, GMON_VERSION, 4);
  for (size_t spare = sizeof magic + 4; spare < HEADER_SIZE; spare++)
    write_char(out, 0);
  for (size_t i = 0; i < gmon->histograms.count; i++)
    write_histogram(gmon, &gmon->histograms.items[i], out);
  for (size_t i = 0; i < gmon->calls.count; i++)
    write_call(gmon, gmon->calls.items[i], out);
}
