/* Adding to the current subsection: bytes, fields that wait for a value, and tails. */
#ifndef BINLITE_GAS_EMIT_H
#define BINLITE_GAS_EMIT_H

#include "gas/assembler.h"

static inline struct section *current_section(const struct assembler *as) {
  return as->fragment->section;
}

static inline uint32_t offset_in_fragment(const struct assembler *as) {
  return (uint32_t)as->subsection->bytes.size - as->fragment->start;
}

static inline bool is_label_here(const struct assembler *as, const struct symbol *symbol) {
  return symbol->kind == SYMBOL_LABEL && symbol->fragment == as->fragment &&
         symbol->value == offset_in_fragment(as);
}

/* The offset in the section. Only after layout is it the true one. */
static inline uint64_t current_address(const struct assembler *as) {
  return as->fragment->address + offset_in_fragment(as);
}

/* Tells a target that marks code and data what comes next. */
static inline void announce_content(struct assembler *as, enum content content) {
  if (UNLIKELY(as->target->before_content))
    as->target->before_content(as, content);
}

static inline void emit_bytes(struct assembler *as, const void *data, size_t size) {
  buffer_append(&as->subsection->bytes, data, size);
}

static inline void emit_byte(struct assembler *as, uint8_t byte) {
  buffer_append_byte(&as->subsection->bytes, byte);
}

/* AT has room for eight bytes. Storing them all needs no branch on the SIZE. */
static inline void store_uint_with_room(uint8_t *at, uint64_t value, unsigned size,
                                        bool big_endian) {
  if (UNLIKELY(big_endian))
    store_uint(at, value, size, true);
  else
    store_le64(at, value);
}

/* SIZE is up to 8. */
static inline void emit_uint(struct assembler *as, uint64_t value, unsigned size) {
  struct buffer *bytes = &as->subsection->bytes;
  store_uint_with_room(buffer_reserve(bytes, sizeof value), value, size,
                       as->machine->encoding.big_endian);
  bytes->size += size;
}

static inline void emit_uleb(struct assembler *as, uint64_t value) {
  if (value < 0x80)
    emit_byte(as, (uint8_t)value);
  else
    buffer_append_uleb(&as->subsection->bytes, value);
}

static inline void emit_sleb(struct assembler *as, int64_t value) {
  buffer_append_sleb(&as->subsection->bytes, value);
}

/* With a NUL after it. */
static inline void emit_string(struct assembler *as, struct string text) {
  emit_bytes(as, text.data, text.length);
  emit_byte(as, 0);
}

/* A fixup of type FIXUP_DATA with no flags, which the caller may change. */
struct fixup *add_fixup_at(struct assembler *as, struct fragment *fragment, uint32_t offset,
                           unsigned size, struct value value);

/* The same for a field that starts SKIP bytes after the current place. */
static inline struct fixup *add_fixup(struct assembler *as, unsigned skip, unsigned size,
                                      struct value value) {
  return add_fixup_at(as, as->fragment, offset_in_fragment(as) + skip, size, value);
}

/* SIZE bytes that will hold VALUE. */
struct fixup *emit_field(struct assembler *as, struct value value, unsigned size);

/* A number of 9 to 16 bytes. */
void emit_wide(struct assembler *as, uint64_t high, uint64_t low, unsigned size);

/* Warns if SIZE bytes cannot hold VALUE. */
void warn_if_truncated(struct assembler *as, int64_t value, unsigned size);

/* SIZE bytes with the value of EXPRESSION, now or later. SIZE is up to 16. */
void emit_expression(struct assembler *as, const struct expression *expression, unsigned size);

/* Ends the current fragment with a tail, and returns it for the caller to fill in further.
   With TAIL_NONE, this only keeps distances across the place from being folded. */
struct fragment *emit_tail(struct assembler *as, enum tail_kind kind, struct value operand);

/* Says that the tail just added has a known SIZE, so that distances across it are known too. */
static inline void continue_run(struct assembler *as, const struct fragment *ended, uint64_t size) {
  as->fragment->run = ended->run;
  as->fragment->address = tail_address(ended) + size;
}

/* COUNT copies of the lowest SIZE bytes of PATTERN. SIZE is from 1 to 8. */
void emit_fill(struct assembler *as, uint64_t count, uint64_t pattern, unsigned size);

struct alignment {
  unsigned power;
  uint64_t limit; /* The most bytes to skip, or zero for any number. */
  uint64_t pattern;
  unsigned pattern_size; /* Zero for the default: instructions in code, and zeros elsewhere. */
};

void emit_alignment(struct assembler *as, struct alignment alignment);

/* After layout, when a tail can no longer be added: zeros up to a multiple of ALIGNMENT. */
static inline void emit_zeros_to_align(struct assembler *as, unsigned alignment) {
  announce_content(as, CONTENT_DATA_PADDING);
  while (current_address(as) % alignment)
    emit_byte(as, 0);
}

/* After layout: a four-byte length that counts what follows it, up to the call of end_length. */
static inline size_t begin_length(struct assembler *as) {
  emit_uint(as, 0, 4);
  return as->subsection->bytes.size;
}

static inline void end_length(struct assembler *as, size_t start) {
  struct buffer *bytes = &as->subsection->bytes;
  store_uint(bytes->data + start - 4, bytes->size - start, 4, as->machine->encoding.big_endian);
}

/* SIZE bytes with the place of what is OFFSET bytes into SECTION, once that is linked. */
static inline void emit_section_offset(struct assembler *as, const struct section *section,
                                       uint64_t offset, unsigned size) {
  struct symbol *place = symbol_at(as, section->subsections->first, offset);
  emit_field(as, (struct value){.plus = place}, size)->flags = FIXUP_SECTION_OFFSET;
}

/* In the absolute section, goes on from ADDRESS. */
void emit_absolute_origin(struct assembler *as, uint64_t address);

/* Whether VALUE fits SIZE bytes, as a signed number or as an unsigned one. */
static inline bool fits_field(int64_t value, unsigned size) {
  uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  return size >= sizeof magnitude || magnitude >> (size * 8) == 0;
}

#endif
