/* A disassembly as text. Each line has columns: the address, the jumps, the bytes and the
   instruction. Relocations follow the line that they apply to. */
#include "binutils/objdump/disassembly/jumps.h"
#include "binutils/objdump/disassembly/line_cache.h"
#include "binutils/objdump/disassembly/places.h"
#include "binutils/objdump/disassembly/source.h"
#include "support/bits.h"

enum {
  WIDEST_ADDRESS = 16,
  ADDRESS_ROOM = WIDEST_ADDRESS + FORMAT_NUMBER_ROOM,
  COLUMN_OF_BYTE = 3,
  DATA_GAP = 4,
  HALFWORD_BYTES = 2,
  WORD_BYTES = 4,
  LONE_BYTE_COLUMNS = 6,
  USUAL_LINE_BYTES = 8,
  USUAL_COLUMN = USUAL_LINE_BYTES * COLUMN_OF_BYTE,
  USUAL_LINE_ROOM = ADDRESS_ROOM + USUAL_COLUMN + INSTRUCTION_TEXT_ROOM,
};

struct lister {
  struct writer *out;
  const struct disassembly *disassembly;
  const struct stretch *stretch;
  struct jumps *jumps; /* Null unless some are drawn. */
  uint64_t usual_end;  /* See usual_lines_end. */
  struct hex_counter *addresses;
  uint64_t address_mask;
  unsigned address_width;
  size_t line_bytes, group_bytes;
  bool is_big_endian, has_halfwords;
};

static ALWAYS_INLINE char *format_short_address(char *to, const struct lister *lister,
                                                uint64_t address) {
  to = format_counted_hex(to, lister->addresses, address & lister->address_mask,
                          lister->address_width);
  return format_text(to, ":\t");
}

static void write_margin(const struct lister *lister, uint64_t address) {
  if (options.no_addresses) {
    write_char(lister->out, '\t');
  } else if (options.prefix_addresses) {
    write_own_address(lister->out, lister->disassembly, lister->stretch, address);
    write_char(lister->out, ' ');
  } else {
    writer_commit(lister->out,
                  format_short_address(writer_reserve(lister->out, ADDRESS_ROOM), lister, address));
  }
  if (lister->jumps)
    write_jumps(lister->out, lister->jumps, address);
}

static size_t group_size(const struct lister *lister, const struct line *line) {
  if (line->kind == LINE_DATA)
    return lister->line_bytes % lister->stretch->data_group ? 1 : lister->stretch->data_group;
  size_t most = line->kind == LINE_NUMBER ? WORD_BYTES : line->machine->set->bytes_per_group;
  size_t group = min_u64(most, line->bytes.size);
  return lister->has_halfwords && line->bytes.size % group ? HALFWORD_BYTES : group;
}

/* How many bytes fit beside LINE's text. A narrow --insn-width does not cut a group in two. */
static size_t column_bytes(const struct lister *lister, const struct line *line) {
  size_t group = group_size(lister, line);
  return (lister->line_bytes + group - 1) / group * group;
}

/* Machines whose instructions are words or halfwords show them as numbers. A broken word of data is
   left blank. */
static void write_groups(const struct lister *lister, const struct line *line, struct span bytes,
                         size_t padded_size) {
  size_t group = group_size(lister, line);
  if (lister->has_halfwords && group == 1 && !options.bytes_per_line)
    padded_size = LONE_BYTE_COLUMNS;
  bool is_big_endian =
      line->kind == LINE_INSTRUCTION ? line->machine->is_big_endian : lister->is_big_endian;
  for (size_t at = 0; at < bytes.size; at += group) {
    if (at + group <= bytes.size)
      write_hex_zeros(lister->out, load_uint(bytes.data + at, (unsigned)group, is_big_endian),
                      2 * (unsigned)group);
    write_char(lister->out, ' ');
  }
  for (size_t at = bytes.size; at < padded_size; at += group)
    write_spaces(lister->out, 2 * group + 1);
}

/* BYTES in hex, in a column that has room for PADDED_SIZE of them. */
static void write_raw_bytes(const struct lister *lister, const struct line *line, struct span bytes,
                            size_t padded_size) {
  if (lister->group_bytes > 1) {
    write_groups(lister, line, bytes, padded_size);
    return;
  }
  size_t width = padded_size * COLUMN_OF_BYTE;
  char *to = writer_reserve(lister->out, width);
  format_repeated(to, ' ', width);
  for (size_t i = 0; i < bytes.size; i++)
    format_hex_byte(to + i * COLUMN_OF_BYTE, bytes.data[i]);
  writer_commit(lister->out, to + width);
}

static void write_instruction_target(const struct lister *lister, const struct line *line,
                                     const struct palette *palette) {
  struct place place = place_of_reference(lister->disassembly, lister->stretch->code, line);
  write_target(lister->out, lister->disassembly, &place, palette);
  if (line->decoded.text_after_target)
    write_text(lister->out, line->decoded.text_after_target);
}

static void write_number(const struct lister *lister, struct span bytes) {
  char text[INSTRUCTION_TEXT_ROOM];
  uint64_t value = load_uint(bytes.data, (unsigned)bytes.size, lister->is_big_endian);
  struct string directive =
      string_between(text, format_data_directive(text, value, (unsigned)bytes.size));
  if (options.text_colour)
    write_coloured(lister->out, &lister->disassembly->machine, directive);
  else
    write_string(lister->out, directive);
}

static void write_instruction(const struct lister *lister, const struct line *line) {
  struct writer *out = lister->out;
  const struct disassembler *machine = &lister->disassembly->machine;
  const struct palette *palette = NULL;
  if (options.text_colour) {
    char text[INSTRUCTION_TEXT_ROOM];
    char *end = disassembler_print(machine, &line->decoded, text);
    palette = write_coloured(out, machine, string_between(text, end));
  } else {
    char *to = writer_reserve(out, INSTRUCTION_TEXT_ROOM);
    writer_commit(out, disassembler_print(machine, &line->decoded, to));
  }
  if (line->decoded.has_target)
    write_instruction_target(lister, line, palette);
}

static void write_data(struct writer *out, struct span bytes) {
  for (size_t i = 0; i < bytes.size; i++)
    write_char(out, shown_as_text(bytes.data[i]));
}

/* The bytes that did not fit beside an instruction go on lines of their own. */
static void write_overflow(const struct lister *lister, const struct line *line, size_t shown) {
  size_t most = column_bytes(lister, line);
  for (; shown < line->bytes.size; shown += most) {
    struct span rest = span_from(line->bytes, shown);
    rest.size = min_u64(rest.size, most);
    write_char(lister->out, '\n');
    write_margin(lister, line->address + shown);
    write_raw_bytes(lister, line, rest, rest.size);
  }
}

/* All but the final line break. */
static void write_line(const struct lister *lister, const struct line *line) {
  bool is_data = line->kind == LINE_DATA;
  size_t shown = line->bytes.size;
  write_margin(lister, line->address);
  if (options.raw_bytes == RAW_BYTES_SHOWN) {
    if (!options.wide && !options.prefix_addresses)
      shown = min_u64(shown, column_bytes(lister, line));
    write_raw_bytes(lister, line, (struct span){line->bytes.data, shown},
                    max_u64(shown, lister->line_bytes));
    if (is_data)
      write_spaces(lister->out, DATA_GAP);
    else
      write_char(lister->out, '\t');
  }
  if (is_data)
    write_data(lister->out, line->bytes);
  else if (line->kind == LINE_NUMBER)
    write_number(lister, line->bytes);
  else
    write_instruction(lister, line);
  if (shown < line->bytes.size)
    write_overflow(lister, line, shown);
}

static ALWAYS_INLINE void format_four_bytes(char *to, uint32_t bytes) {
  format_hex_byte(to, (uint8_t)bytes);
  format_hex_byte(to += COLUMN_OF_BYTE, (uint8_t)(bytes >> 8));
  format_hex_byte(to += COLUMN_OF_BYTE, (uint8_t)(bytes >> 16));
  format_hex_byte(to + COLUMN_OF_BYTE, (uint8_t)(bytes >> 24));
}

/* The column of raw bytes, for write_usual_line. The length of an instruction cannot be predicted,
   so each layout shows a fixed number of bytes and then blanks those that follow the instruction.
 */
static ALWAYS_INLINE char *format_usual_bytes(char *to, const struct lister *lister,
                                              const struct line *line) {
  const uint8_t *bytes = line->bytes.data;
  size_t size = line->bytes.size;
  if (lister->has_halfwords) { /* One number of two or four bytes. */
    format_hex_digits(to, load_le32(bytes) << 8 * (WORD_BYTES - size), 2 * WORD_BYTES);
    format_repeated(to + 2 * size, ' ', USUAL_COLUMN);
    /* There is a blank after each group that the line has room for. */
    return format_text(to + 2 * lister->line_bytes + (size == WORD_BYTES ? 2 : 4), "\t");
  }
  if (line->machine->set->bytes_per_group == HALFWORD_BYTES) { /* One or two halfwords. */
    to = format_hex_digits(to, load_le16(bytes), 2 * HALFWORD_BYTES);
    format_hex_digits(format_text(to, " "), load_le16(bytes + HALFWORD_BYTES), 2 * HALFWORD_BYTES);
    format_repeated(to + (size == WORD_BYTES ? 5 : 0), ' ', USUAL_LINE_BYTES);
    return format_text(to + 6, "\t");
  }
  if (lister->group_bytes > 1) /* One word. */
    return format_text(format_hex_digits(to, load_le32(bytes), 2 * WORD_BYTES), " \t");
  uint64_t eight = load_le64(bytes);
  format_repeated(to, ' ', USUAL_COLUMN);
  format_four_bytes(to, (uint32_t)eight);
  format_four_bytes(to + USUAL_COLUMN / 2, (uint32_t)(eight >> 32));
  format_repeated(to + size * COLUMN_OF_BYTE, ' ', USUAL_COLUMN);
  return format_text(to + lister->line_bytes * COLUMN_OF_BYTE, "\t");
}

static ALWAYS_INLINE void write_usual_target(const struct lister *lister, const struct line *line) {
  if (!write_plain_target(lister->out, lister->disassembly, lister->stretch->code, line))
    write_instruction_target(lister, line, NULL);
}

/* A faster write_line, for nearly every line of nearly every listing. Unless KEEPER is null, the
   text is also kept there. */
static ALWAYS_INLINE void write_usual_line(const struct lister *lister, const struct line *line,
                                           const struct machine_lines *keeper) {
  char *text =
      format_short_address(writer_reserve(lister->out, USUAL_LINE_ROOM), lister, line->address);
  char *to = options.raw_bytes == RAW_BYTES_SHOWN ? format_usual_bytes(text, lister, line) : text;
  to = disassembler_print(&lister->disassembly->machine, &line->decoded, to);
  writer_commit(lister->out, to);
  if (keeper)
    keep_line(keeper, line, string_between(text, to));
  if (line->decoded.has_target)
    write_usual_target(lister, line);
}

/* Whether the line at OFFSET may be in the cache. Turns LINES to the machine of the line. */
static ALWAYS_INLINE bool can_cache(const struct lister *lister, struct machine_lines *lines,
                                    uint64_t offset, const struct line *line) {
  if (line->kind != LINE_INSTRUCTION || offset >= lister->usual_end)
    return false;
  if (UNLIKELY(line->machine != lines->machine))
    *lines = lines_of_machine(lines->cache, line->machine);
  return lines->number;
}

/* Writes LINE, which has not been decoded, and sets its size. Fails if it is not in the cache. */
static ALWAYS_INLINE bool write_cached_line(const struct lister *lister,
                                            const struct machine_lines *lines, uint64_t offset,
                                            struct line *line) {
  unsigned length;
  const struct cached_line *cached = find_cached_line(lines, line->bytes.data, &length);
  if (!cached || length > line->bytes.size)
    return false;
  line->bytes.size = length;
  char *to =
      format_short_address(writer_reserve(lister->out, USUAL_LINE_ROOM), lister, line->address);
  memcpy(to, cached->text, CACHED_TEXT_ROOM);
  writer_commit(lister->out, to + cached->text_length);
  if (cached->has_target) {
    if (offset + length < lister->usual_end)
      prefetch_line(lines, line->bytes.data + length);
    line->decoded.target = line->address + (uint64_t)(int64_t)cached->target_distance;
    line->decoded.text_after_target = NULL;
    write_usual_target(lister, line);
  }
  return true;
}

/* The offset before which write_usual_line may serve, since all that it reads is there. */
static uint64_t usual_lines_end(const struct lister *lister) {
  size_t size = lister->stretch->code->bytes.size;
  bool is_usual = !options.no_addresses && !options.prefix_addresses && !options.text_colour &&
                  !lister->jumps && !lister->disassembly->machine.is_big_endian &&
                  (lister->group_bytes == 1 ||
                   lister->line_bytes == lister->disassembly->machine.set->bytes_per_line) &&
                  lister->line_bytes <= USUAL_LINE_BYTES;
  return is_usual && size >= USUAL_LINE_BYTES ? size - USUAL_LINE_BYTES : 0;
}

static size_t shortest_usual_line(const struct lister *lister, const struct line *line) {
  return lister->has_halfwords ? HALFWORD_BYTES : line->machine->set->bytes_per_group;
}

static bool is_cut_short(const struct line *line) {
  return line->kind == LINE_INSTRUCTION && line->machine->set->is_cut_short &&
         line->machine->set->is_cut_short(&line->decoded);
}

static void write_cut_short(const struct lister *lister, const struct line *line) {
  write_margin(lister, line->address);
  write_text(lister->out, "Address 0x");
  write_hex(lister->out, line->address);
  write_text(lister->out, " is out of bounds.\n\n");
}

static void write_skip(const struct lister *lister, uint64_t end, size_t count) {
  write_text(lister->out, "\t...");
  if (options.file_offsets && end < lister->stretch->block_stop) {
    write_text(lister->out, " (skipping ");
    write_decimal(lister->out, count);
    write_text(lister->out, " zeroes, resuming at file offset: 0x");
    write_hex(lister->out, lister->stretch->code->section->file_offset + end);
    write_char(lister->out, ')');
  }
}

static void write_relocation(const struct lister *lister,
                             const struct object_relocation *relocation) {
  struct writer *out = lister->out;
  const struct code_section *code = lister->stretch->code;
  uint64_t mask = low_bits(lister->disassembly->object->address_bits);
  write_text(out, options.wide ? "\t" : "\t\t\t");
  if (!options.no_addresses) {
    write_hex(out, (code->section->address + relocation->offset - code->relocation_base) & mask);
    write_text(out, ": ");
  }
  write_text(out, relocation->type_name ? relocation->type_name : "UNKNOWN");
  write_char(out, '\t');
  write_relocation_symbol(out, lister->disassembly->object, relocation);
  uint64_t addend = (uint64_t)relocation->addend;
  if (addend) {
    write_text(out, relocation->addend < 0 ? "-0x" : "+0x");
    write_hex(out, (relocation->addend < 0 ? 0 - addend : addend) & mask);
  }
  write_char(out, '\n');
}

static ALWAYS_INLINE bool is_usual(const struct lister *lister, uint64_t offset,
                                   const struct line *line) {
  return offset < lister->usual_end && line->kind == LINE_INSTRUCTION &&
         line->bytes.size <= (lister->has_halfwords ? WORD_BYTES : lister->line_bytes) &&
         line->bytes.size >= shortest_usual_line(lister, line);
}

/* Writes the line at OFFSET without its line break, and fills in LINE's kind and bytes. Fails if it
   is an instruction that the block's end cuts short. */
static ALWAYS_INLINE bool write_next_line(const struct lister *lister, struct line_reader *reader,
                                          struct machine_lines *lines, uint64_t offset,
                                          struct line *line) {
  const struct stretch *stretch = lister->stretch;
  classify_line(stretch, offset, line);
  bool may_cache = !reader->state && can_cache(lister, lines, offset, line);
  if (may_cache && write_cached_line(lister, lines, offset, line))
    return true;
  decode_next_line(reader, line);
  uint64_t end = offset + line->bytes.size;
  if (may_cache && end < lister->usual_end)
    prefetch_line(lines, line->bytes.data + line->bytes.size);
  if (UNLIKELY(line->kind == LINE_ZEROS)) {
    write_skip(lister, end, line->bytes.size);
    return true;
  }
  if (UNLIKELY(end + 1 >= stretch->block_stop) && is_cut_short(line)) {
    write_cut_short(lister, line);
    return false;
  }
  if (UNLIKELY(lister->disassembly->source))
    write_source(lister->out, lister->disassembly->source, stretch->code->section, offset);
  may_cache &= !reader->state; /* Not a line that opens a conditional block. */
  if (LIKELY(is_usual(lister, offset, line)))
    write_usual_line(lister, line, may_cache ? lines : NULL);
  else
    write_line(lister, line);
  return true;
}

static void write_lines(const struct lister *lister, struct address_parts *parts) {
  const struct stretch *stretch = lister->stretch;
  const struct code_section *code = stretch->code;
  struct pending_relocations pending = relocations_from(code, stretch->start);
  struct line_reader reader = start_reading(stretch, parts);
  struct machine_lines lines = {0};
  if (lister->usual_end && !lister->disassembly->source)
    lines.cache = line_cache_for(stretch->stop - stretch->start);
  for (uint64_t offset = stretch->start, end; offset < stretch->stop; offset = end) {
    struct line line;
    if (!write_next_line(lister, &reader, &lines, offset, &line))
      return;
    end = offset + line.bytes.size;
    const struct object_relocation *relocation = take_relocation(&pending, code, end);
    if (!relocation || !options.wide || line.kind == LINE_ZEROS)
      write_char(lister->out, '\n');
    for (; relocation; relocation = take_relocation(&pending, code, end))
      write_relocation(lister, relocation);
  }
}

static void write_headings(struct writer *out, const struct disassembly *disassembly,
                           const struct stretch *stretch) {
  const struct object_section *section = stretch->code->section;
  if (stretch->opens_section) {
    write_text(out, "\nDisassembly of section ");
    write_name(out, &options.names, section->name);
    write_text(out, ":\n");
  }
  if (!stretch->opens_block || options.prefix_addresses)
    return;
  struct place place = place_in(stretch, section->address + stretch->start);
  write_char(out, '\n');
  write_block_heading(out, disassembly->object, &place);
  struct label_list others = other_labels(disassembly, stretch);
  for (size_t i = 0; i < others.count; i++) {
    place.label = others.items[i];
    write_block_heading(out, disassembly->object, &place);
  }
}

void write_stretch(struct writer *out, const struct disassembly *disassembly,
                   const struct stretch *stretch, struct address_parts *parts) {
  const struct instruction_set *set = disassembly->machine.set;
  size_t usual_bytes = stretch->is_data ? DATA_LINE_BYTES : set->bytes_per_line;
  struct lister lister = {
      .out = out,
      .disassembly = disassembly,
      .stretch = stretch,
      .jumps = options.draw_jumps ? find_jumps(stretch) : NULL,
      .addresses = &(struct hex_counter){0},
      .address_mask = low_bits(4 * stretch->code->address_width),
      .address_width = stretch->code->address_width,
      .line_bytes = options.bytes_per_line ? options.bytes_per_line : usual_bytes,
      .group_bytes = set->bytes_per_group,
      .has_halfwords = set->has_halfwords,
      .is_big_endian =
          options.byte_order ? options.byte_order == ORDER_BIG : disassembly->object->big_endian,
  };
  lister.usual_end = usual_lines_end(&lister);
  write_headings(out, disassembly, stretch);
  write_lines(&lister, parts);
  if (lister.jumps)
    release_jumps(lister.jumps);
}
