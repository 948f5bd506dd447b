/* A disassembly is planned and then listed. The plan cuts sections into blocks, one for each
   label, and long blocks into stretches. Stretches can be listed apart, so all cores share them. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_DISASSEMBLY_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_DISASSEMBLY_H

#include "binutils/objdump/disassembly/labels.h"
#include "binutils/objdump/disassembly/mapping.h"
#include "binutils/objdump/disassembly/modes.h"
#include "opcodes/disassembler.h"

struct code_section {
  const struct object_section *section;
  struct span bytes;
  struct object_relocations relocations; /* Those to show, sorted. */
  uint64_t relocation_base;              /* What their offsets have at the section's start. */
  struct object_relocations target_relocations; /* Those that say where branches go, sorted. */
  struct data_runs data;
  struct mode_runs modes;
  unsigned address_width;
};

/* Its bounds are offsets in its section. */
struct stretch {
  const struct code_section *code;
  const struct label *label; /* Null in a section without any. It may lie after the block. */
  const struct disassembler *machine; /* For code that no mapping symbol gives a mode. */
  uint64_t start, stop, block_stop;
  uint64_t code_start; /* What lies before this has no bearing on the code here. */
  unsigned data_group; /* How many bytes of a block of data are joined into one number. */
  bool is_data, opens_section, opens_block;
};

struct disassembly {
  const struct view *view;
  const struct object *object;
  struct disassembler machine;
  struct disassembler unmapped[2]; /* For code after a label, by its mode bit. */
  struct labels labels;
  struct data_runs *data_runs;                   /* By section, or null. */
  struct mode_runs *mode_runs;                   /* Likewise. */
  struct object_relocations dynamic_relocations; /* With -R, sorted. */
  struct VECTOR(struct stretch) stretches;
  struct source_listing *source; /* Null without -l or -S. */
};

/* Sets `machine` and `unmapped`. */
bool choose_machine(struct disassembly *disassembly);

/* A task's share of the code, in bytes. Its listing is some fifteen times as long. */
enum { STRETCH_BYTES = 12 << 10 };

/* Appends the stretches of SECTION. One that is empty only gives the section its heading. */
void plan_section(struct disassembly *disassembly, const struct object_section *section);

/* A number is data among code, which is shown as a directive. */
enum line_kind { LINE_INSTRUCTION, LINE_NUMBER, LINE_DATA, LINE_ZEROS };

struct line {
  enum line_kind kind;
  uint64_t address;
  struct span bytes;
  const struct disassembler *machine; /* What decoded an instruction. */
  struct decoded_instruction decoded;
};

enum { DATA_LINE_BYTES = 16, FEWEST_SKIPPED_ZEROS = 8, MOST_PADDING_ZEROS = 2 };

/* How many of the bytes that REST, the rest of a block, starts with are skipped as zeros. */
size_t skipped_zeros(struct span rest);

/* Makes LINE a number, if the bytes at OFFSET are data. */
static inline bool read_number(const struct stretch *stretch, uint64_t offset, struct line *line) {
  const struct code_section *code = stretch->code;
  line->kind = LINE_NUMBER;
  line->bytes.size =
      number_size_at(code->data, code->section->address, offset, stretch->block_stop);
  return line->bytes.size;
}

/* Reads the line at OFFSET in a stretch, but leaves an instruction undecoded: its `bytes` are then
   the rest of the block. The line depends on nothing that came before it. */
static inline void classify_line(const struct stretch *stretch, uint64_t offset,
                                 struct line *line) {
  struct span rest = {stretch->code->bytes.data + offset, stretch->block_stop - offset};
  line->address = stretch->code->section->address + offset;
  line->bytes = (struct span){rest.data, rest.data[0] ? 0 : skipped_zeros(rest)};
  if (UNLIKELY(line->bytes.size)) {
    line->kind = LINE_ZEROS;
  } else if (UNLIKELY(stretch->is_data)) {
    size_t most = options.bytes_per_line ? options.bytes_per_line : DATA_LINE_BYTES;
    line->kind = LINE_DATA;
    line->bytes.size = rest.size < most ? rest.size : most;
  } else if (LIKELY(!stretch->code->data.count) || !read_number(stretch, offset, line)) {
    line->kind = LINE_INSTRUCTION;
    line->machine = machine_at(stretch->code->modes, offset, stretch->machine);
    line->bytes = rest;
  }
}

static inline void decode_line(struct line *line) {
  if (LIKELY(line->kind == LINE_INSTRUCTION)) {
    disassembler_decode(line->machine, line->bytes, line->address, &line->decoded);
    line->bytes.size = line->decoded.length;
  }
}

static inline void read_line(const struct stretch *stretch, uint64_t offset, struct line *line) {
  classify_line(stretch, offset, line);
  decode_line(line);
}

/* Reads the lines of a stretch in order. */
struct line_reader {
  const struct stretch *stretch;
  struct address_parts *parts;
  uint32_t state; /* Of a block of conditional instructions. */
};

/* The stretch may start inside such a block, so this looks at the code before it. */
struct line_reader start_reading(const struct stretch *stretch, struct address_parts *parts);

/* decode_line, with the conditions and the addresses that earlier lines give to this one. */
static ALWAYS_INLINE void decode_next_line(struct line_reader *reader, struct line *line) {
  uint32_t state = reader->state;
  reader->state = 0;
  decode_line(line);
  if (line->kind != LINE_INSTRUCTION)
    return;
  const struct instruction_set *set = line->machine->set;
  reader->state = disassembler_follow_blocks(line->machine, state, &line->decoded);
  if (set->follow_addresses)
    set->follow_addresses(reader->stretch->machine, reader->parts, line->address, &line->decoded);
}

static ALWAYS_INLINE void read_next_line(struct line_reader *reader, uint64_t offset,
                                         struct line *line) {
  classify_line(reader->stretch, offset, line);
  decode_next_line(reader, line);
}

/* The relocations that a stretch has yet to show. */
struct pending_relocations {
  const struct object_relocation *next;
  size_t count;
};

struct pending_relocations relocations_from(const struct code_section *code, uint64_t offset);

/* Takes the next relocation if it applies before the offset END, and else gives null. */
static inline const struct object_relocation *take_relocation(struct pending_relocations *pending,
                                                              const struct code_section *code,
                                                              uint64_t end) {
  if (!pending->count || pending->next->offset - code->relocation_base >= end)
    return NULL;
  pending->count--;
  return pending->next++;
}

void write_stretch(struct writer *out, const struct disassembly *disassembly,
                   const struct stretch *stretch, struct address_parts *parts);
void json_stretch(struct json *json, const struct disassembly *disassembly,
                  const struct stretch *stretch, struct address_parts *parts);

/* The labels after the stretch's own that share its address, for --show-all-symbols. */
struct label_list other_labels(const struct disassembly *disassembly,
                               const struct stretch *stretch);

#endif
