/* Compiled code repeats its instructions: over half of a program's lines are, but for their
   address, the same as a recent one. Each thread keeps those texts, since copying one is several
   times faster than decoding and printing it again. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LINE_CACHE_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LINE_CACHE_H

#include "binutils/objdump/disassembly/disassembly.h"
#include "support/bits.h"
#include "support/hash.h"

enum {
  LINE_CACHE_BITS = 12,
  LENGTH_GUESS_BITS = 13,
  LONGEST_CACHED_INSTRUCTION = 7,
  CACHED_TEXT_ROOM = 52,
  CACHED_MACHINE_LIMIT = 15,
  CACHED_DISTANCE_BITS = 9,
};

struct cached_line {
  uint64_t key;                /* From line_key. Zero in an empty slot. */
  char text[CACHED_TEXT_ROOM]; /* What follows the address, up to any target. */
  uint8_t text_length;
  bool has_target;
  int16_t target_distance;
};

struct line_cache {
  struct cached_line slots[1 << LINE_CACHE_BITS];
  /* A key needs the instruction's length before it is decoded. That is guessed to be the length of
     the last one that started alike. A wrong guess makes a key that no line has. */
  uint8_t lengths[1 << LENGTH_GUESS_BITS];
  struct disassembler machines[CACHED_MACHINE_LIMIT]; /* Copies, since the cache outlives a file. */
  unsigned machine_count;
};

/* The calling thread's cache, for a stretch of CODE_SIZE bytes. Null until the thread has listed
   enough code, in any number of files, to repay one. */
struct line_cache *line_cache_for(uint64_t code_size);

/* The cache as one machine's code sees it. The calls below read eight bytes at an instruction. */
struct machine_lines {
  struct line_cache *cache;
  const struct disassembler *machine;
  unsigned number; /* Of the machine in the cache, from 1. Zero if its lines cannot be kept. */
  uint32_t length_bits;
};

/* CACHE may be null. */
struct machine_lines lines_of_machine(struct line_cache *cache, const struct disassembler *machine);

static ALWAYS_INLINE uint8_t *length_guess(const struct machine_lines *lines, const uint8_t *code) {
  uint64_t start = load_le32(code) & lines->length_bits;
  return &lines->cache->lengths[start * HASH_GOLDEN >> (64 - LENGTH_GUESS_BITS)];
}

/* The bytes of the instruction, and then four bits each for its machine and its length. */
static ALWAYS_INLINE uint64_t line_key(const struct machine_lines *lines, const uint8_t *code,
                                       unsigned length) {
  return (load_le64(code) & ~(UINT64_MAX << 8 * length)) << 8 | lines->number << 4 | length;
}

/* The only slot that can hold KEY. A later line takes it over. */
static ALWAYS_INLINE struct cached_line *line_slot(const struct machine_lines *lines,
                                                   uint64_t key) {
  return &lines->cache->slots[key * HASH_GOLDEN >> (64 - LINE_CACHE_BITS)];
}

/* The line of the instruction at CODE, or null. Sets LENGTH to that of the instruction. */
static ALWAYS_INLINE const struct cached_line *
find_cached_line(const struct machine_lines *lines, const uint8_t *code, unsigned *length) {
  *length = *length_guess(lines, code);
  uint64_t key = line_key(lines, code, *length);
  const struct cached_line *slot = line_slot(lines, key);
  return slot->key == key ? slot : NULL;
}

/* CACHED_TEXT_ROOM bytes of TEXT can be read, whatever its length. A line with a distant target is
   unlikely to come again, and is not kept. */
static ALWAYS_INLINE void keep_line(const struct machine_lines *lines, const struct line *line,
                                    struct string text) {
  int64_t distance = line->decoded.has_target ? (int64_t)(line->decoded.target - line->address) : 0;
  if (line->bytes.size > LONGEST_CACHED_INSTRUCTION || text.length > CACHED_TEXT_ROOM ||
      !fits_signed(distance, CACHED_DISTANCE_BITS) ||
      !line->machine->set->is_repeatable(&line->decoded))
    return;
  *length_guess(lines, line->bytes.data) = (uint8_t)line->bytes.size;
  uint64_t key = line_key(lines, line->bytes.data, (unsigned)line->bytes.size);
  struct cached_line *slot = line_slot(lines, key);
  slot->key = key;
  memcpy(slot->text, text.data, CACHED_TEXT_ROOM);
  slot->text_length = (uint8_t)text.length;
  slot->has_target = line->decoded.has_target;
  slot->target_distance = (int16_t)distance;
}

/* For the next instruction, when the present one will take a while to write. */
static ALWAYS_INLINE void prefetch_line(const struct machine_lines *lines, const uint8_t *code) {
  PREFETCH(line_slot(lines, line_key(lines, code, *length_guess(lines, code))));
}

#endif
