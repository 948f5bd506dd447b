/* Keeping a block in step with the parser, and assembling its lines. */
#include "gas/preparse/preparse.h"

#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/preparse/read_ahead.h"
#include "support/bits.h"
#include "support/memory.h"

enum { SMALLEST_READ_AHEAD = 256 << 10 };

/* Another core wrote the lines, so they are fetched this many bytes ahead, within the block. */
enum { PREFETCH_DISTANCE = 768 };

struct preparser {
  const struct block *block;
  const struct plain_line *line; /* The first of its lines that the parser has not passed. */
  struct read_ahead *ahead;      /* Null unless it is reading this file. */
  bool has_read_ahead;           /* Only one file gets the thread, whose memory is never freed. */
  struct scanner *scanner;
  struct block own_block;
  struct literal_lines nested_lines; /* Those of macros, repetitions and included files. */
};

void preparse_start(struct assembler *as) {
  /* A listing must hear of every statement. */
  as->next_plain_line = as->listing ? UINT32_MAX : 0;
  if (!as->preparser) {
    as->preparser = allocate_zeroed(1, sizeof *as->preparser);
    as->preparser->scanner = scanner_new(as);
  }
  struct preparser *preparser = as->preparser;
  preparser->block = NULL;
  struct string text = string_between(as->input.frame.start, as->input.frame.end);
  if (text.length >= SMALLEST_READ_AHEAD && !preparser->has_read_ahead && !as->listing &&
      !as->input.pipe.is_open) {
    preparser->ahead = read_ahead_start(as, text);
    preparser->has_read_ahead = true;
  }
}

void preparse_stop(struct assembler *as) {
  if (as->preparser->ahead)
    read_ahead_stop(as->preparser->ahead);
  as->preparser->ahead = NULL;
}

static NEVER_INLINE void enter_block(struct assembler *as, uint32_t offset) {
  struct preparser *preparser = as->preparser;
  const struct frame *file = &as->input.frame;
  size_t end = min_u64((uint64_t)offset + BLOCK_TEXT_LIMIT, (size_t)(file->end - file->start));
  const struct block *block =
      preparser->ahead ? read_ahead_take(preparser->ahead, offset, &end) : NULL;
  if (!block) {
    scan_block(preparser->scanner, file->start, offset, end, &preparser->own_block);
    block = &preparser->own_block;
  }
  symbol_names_prefetch(&as->symbols.names, block->names, block->name_count);
  preparser->block = block;
  preparser->line = block->lines;
}

/* At least READABLE bytes can be read at DATA. That is a constant, so the copy needs no call. */
static ALWAYS_INLINE void emit_plain_bytes(struct assembler *as, const uint8_t *data, size_t size,
                                           size_t readable) {
  announce_content(as, CONTENT_DATA);
  struct buffer *bytes = &as->subsection->bytes;
  if (UNLIKELY(size > readable)) {
    buffer_append(bytes, data, size);
    return;
  }
  memcpy(buffer_reserve(bytes, readable), data, readable);
  bytes->size += size;
}

static ALWAYS_INLINE bool emit_plain_value(struct assembler *as, const struct plain_line *line,
                                           const struct symbol_key *names, unsigned count) {
  announce_content(as, CONTENT_DATA);
  struct expression value;
  if (!refer_to_difference(as, &names[0], count == 2 ? &names[1] : NULL, &value))
    return false;
  if (line->kind == PLAIN_ULEB)
    emit_leb_expression(as, &value, TAIL_ULEB);
  else
    emit_expression(as, &value, line->size);
  return true;
}

/* False if the parser must read the line after all. */
static ALWAYS_INLINE bool assemble_line(struct assembler *as, const struct block *block,
                                        const struct plain_line *line) {
  unsigned count = line->end_index - line->index;
  switch (line->kind) {
  case PLAIN_BYTES:
    emit_plain_bytes(as, &block->bytes[line->index], count, BLOCK_BYTE_PADDING);
    return true;
  case PLAIN_LABEL:
    define_label(as, &block->names[line->index]);
    if (UNLIKELY(as->marks_labels))
      line_table_mark_label(as);
    return true;
  case PLAIN_LOC:
    return line_table_add_loc(as, &line->loc, count ? &block->names[line->index] : NULL);
  default:
    return emit_plain_value(as, line, &block->names[line->index], count);
  }
}

bool read_lines_from_block(struct assembler *as, const char *text) {
  struct preparser *preparser = as->preparser;
  const char *file = as->input.frame.start;
  uint32_t offset = (uint32_t)(text - file);
  if (UNLIKELY(!preparser->block || offset >= preparser->block->end))
    enter_block(as, offset);
  const struct plain_line *first = preparser->line;
  while (UNLIKELY(first->start < offset))
    first++;
  const struct plain_line *line = first;
  for (bool is_next = line->start == offset; is_next; is_next = (++line)->is_adjacent) {
    PREFETCH((const char *)line + PREFETCH_DISTANCE);
    as->statement = file + line->start;
    as->statement_failed = false;
    if (!assemble_line(as, preparser->block, line))
      break;
    as->pos = file + line->end;
  }
  preparser->line = line;
  as->next_plain_line = location_of(as, file + line->start);
  return line != first;
}

/* Null unless LINE is short, and is literal data. Other short lines are remembered too, with no
   bytes, since macros repeat those as often. */
static ALWAYS_INLINE const struct literal_line *find_literal_line(struct preparser *preparser,
                                                                  struct string line) {
  if (line.length > LONGEST_LITERAL_LINE)
    return NULL;
  uint64_t key[2];
  struct literal_line *literal = literal_line_slot(&preparser->nested_lines, line, key);
  if (UNLIKELY(!literal_line_has_key(literal, key))) {
    *literal = (struct literal_line){{key[0], key[1]}, .size = 0};
    scan_literal_line(preparser->scanner, line.data, literal);
  }
  return literal->size ? literal : NULL;
}

bool read_literal_lines(struct assembler *as, const char *text) {
  if (as->skipping || as->listing)
    return false;
  const char *first = text;
  while (*text == '.' && text < as->input.frame.end) {
    struct string line = {text, count_before_line_end(text)};
    const struct literal_line *literal = find_literal_line(as->preparser, line);
    if (!literal)
      break;
    as->statement = text;
    emit_plain_bytes(as, literal->bytes, literal->size, sizeof literal->bytes);
    text += line.length;
    as->pos = text;
    while (has_class(as, *text, CLASS_BLANK | CLASS_SEPARATOR))
      text++;
  }
  return text != first;
}
