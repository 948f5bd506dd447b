/* Cutting a section into blocks at its labels, and long blocks into stretches. */
#include "binutils/objdump/disassembly/disassembly.h"
#include "support/bits.h"

enum {
  ADDRESS_WIDTH_STEP = 4,
  LONGEST_INSTRUCTION = 24, /* Of any machine. */
  EVEN_BITS = 0x55555555,
  EVERY_FOURTH_BIT = 0x11111111,
  HALFWORD_BYTES = 2,
  CUT_SEARCH_BYTES = 256,
  LARGEST_BLANK_SECTION = 1 << 30,
};

/* A32 and Thumb instructions start at a multiple of 4 or 2 bytes from the start of their run of
   code. Narrows CANDIDATES to those offsets. Fails in data, and near the end of the run. */
static bool find_aligned_starts(const struct stretch *block, uint64_t from, uint64_t *candidates) {
  struct mode_run run = mode_run_at(block->code->modes, from, block->machine);
  struct line line;
  if ((block->code->data.count && read_number(block, from, &line)) ||
      mode_run_at(block->code->modes, from + LONGEST_INSTRUCTION, block->machine).start !=
          run.start)
    return false;
  unsigned step = run.machine->set->bytes_per_group;
  uint64_t phase = (max_u64(run.start, block->start) - from) % step;
  *candidates &= (uint64_t)(step == HALFWORD_BYTES ? EVEN_BITS : EVERY_FOURTH_BIT) << phase;
  return true;
}

/* Finds where a line is sure to start, soon after FROM, without reading the block from its top.
   Some line starts within the longest instruction's length of FROM. Follow every one of those
   candidates: they soon fall into step, and where they all meet, the true one is among them. */
static bool find_cut(const struct disassembly *disassembly, const struct stretch *block,
                     uint64_t from, uint64_t *cut) {
  static const uint8_t zeros[LONGEST_INSTRUCTION];
  if (!options.disassemble_zeros && !memcmp(block->code->bytes.data + from, zeros, sizeof zeros))
    return false; /* A skip could pass over all the candidates. */
  *cut = from;
  if (disassembly->machine.set->has_fixed_length && !block->code->data.count)
    return load_le32(block->code->bytes.data + from) != 0; /* No skip passes over this word. */
  uint64_t candidates = low_bits(LONGEST_INSTRUCTION);     /* Bit N stands for *cut + N. */
  if (disassembly->machine.set->has_halfwords && !block->code->data.count)
    candidates &= EVEN_BITS;
  if (disassembly->machine.set->enter_unmapped_code &&
      !find_aligned_starts(block, from, &candidates))
    return false;
  unsigned first = lowest_set_bit(candidates);
  *cut += first;
  for (candidates >>= first; candidates != 1;) {
    struct line line;
    read_line(block, *cut, &line);
    if (line.bytes.size >= 64 || *cut - from > CUT_SEARCH_BYTES)
      return false;
    candidates = (candidates & ~UINT64_C(1)) | UINT64_C(1) << line.bytes.size;
    unsigned step = lowest_set_bit(candidates);
    candidates >>= step;
    *cut += step;
  }
  return true;
}

/* On a machine with several sizes of instruction, GNU objdump groups the bytes of a block of data
   as it did those of the last line of code, and singly before any. */
static unsigned find_data_group(const struct disassembly *disassembly) {
  if (!disassembly->machine.set->enter_unmapped_code)
    return disassembly->machine.set->bytes_per_group;
  if (!disassembly->stretches.count)
    return 1;
  const struct stretch *last = VECTOR_END(&disassembly->stretches) - 1;
  unsigned group = last->is_data ? last->data_group : 1;
  struct line line;
  for (uint64_t at = last->start; !last->is_data && at < last->stop; at += line.bytes.size) {
    read_line(last, at, &line);
    if (line.kind != LINE_ZEROS)
      group =
          line.kind == LINE_NUMBER ? (unsigned)line.bytes.size : line.machine->set->bytes_per_group;
  }
  return group;
}

static const struct disassembler *machine_for(const struct disassembly *disassembly,
                                              const struct stretch *block) {
  bool has_mode_bit = block->label &&
                      block->label->address <= block->code->section->address + block->start &&
                      block->label->symbol->flags & OBJECT_SYMBOL_MODE_BIT;
  if (!has_mode_bit && !(block->code->section->flags & OBJECT_SECTION_CODE))
    return &disassembly->machine;
  return &disassembly->unmapped[has_mode_bit];
}

/* Mapping symbols say where code starts. Without them, it may run on from the block before. */
static uint64_t find_code_start(const struct disassembly *disassembly,
                                const struct stretch *block) {
  if (block->code->modes.count)
    return 0;
  const struct stretch *last =
      disassembly->stretches.count ? VECTOR_END(&disassembly->stretches) - 1 : NULL;
  bool runs_on = last && last->code == block->code && last->machine == block->machine &&
                 !last->is_data && last->stop == block->start;
  return runs_on ? last->start : block->start;
}

static void add_block(struct disassembly *disassembly, struct stretch stretch) {
  stretch.machine = machine_for(disassembly, &stretch);
  stretch.code_start = find_code_start(disassembly, &stretch);
  if (stretch.is_data)
    stretch.data_group = find_data_group(disassembly);
  bool may_cut = !stretch.is_data && !options.draw_jumps;
  for (uint64_t from = stretch.start + STRETCH_BYTES;
       may_cut && from + STRETCH_BYTES < stretch.block_stop; from += STRETCH_BYTES) {
    if (!find_cut(disassembly, &stretch, from, &stretch.stop))
      continue;
    VECTOR_PUSH(&disassembly->stretches, stretch);
    stretch.start = stretch.stop;
    stretch.opens_block = stretch.opens_section = false;
  }
  stretch.stop = stretch.block_stop;
  VECTOR_PUSH(&disassembly->stretches, stretch);
}

/* The label that ends the block that LABEL names from ADDRESS on, or null. */
static const struct label *next_label(struct label_list labels, const struct label *label,
                                      uint64_t address) {
  for (; label && label < labels.items + labels.count; label++)
    if (label->address > address)
      return label;
  return NULL;
}

/* Adds the blocks from LABEL on, until EXTENT ends. */
static void add_blocks(struct disassembly *disassembly, const struct code_section *code,
                       const struct label *label, struct extent extent, bool opens_section) {
  const struct object_section *section = code->section;
  struct label_list labels = disassembly->labels.by_section[section->index];
  for (uint64_t start = extent.start, stop; start < extent.stop; start = stop) {
    uint64_t address = section->address + start;
    const struct label *next = next_label(labels, label, address);
    stop = next ? min_u64(next->address - section->address, extent.stop) : extent.stop;
    if (stop <= start)
      stop = extent.stop;
    add_block(disassembly,
              (struct stretch){
                  .code = code,
                  .label = label,
                  .start = start,
                  .block_stop = stop,
                  .is_data = !options.disassemble_all && label && label->address <= address &&
                             label->symbol->flags & OBJECT_SYMBOL_DATA,
                  .opens_section = opens_section && start == extent.start,
                  .opens_block = true,
              });
    label = next;
  }
}

/* Whether --disassemble names the symbol, as it is stored or, with -C, as in the source. */
static bool is_chosen_symbol(const struct object_symbol *symbol, struct writer *scratch) {
  bool is_chosen = choose_symbol(string_of(symbol->name));
  writer_clear(scratch);
  if (options.names.demangle->style != DEMANGLE_NONE &&
      demangle_symbol(scratch, string_of(symbol->name), options.names.demangle))
    is_chosen |= choose_symbol(writer_text(scratch));
  return is_chosen;
}

/* A function reaches as far as its size says or, with none, to the next function. Any other
   symbol reaches to the next label that is not the compiler's own. */
static uint64_t end_of_symbol(struct label_list labels, const struct label *label) {
  bool is_function = label->symbol->flags & OBJECT_SYMBOL_FUNCTION;
  if (is_function && label->symbol->size)
    return label->address + label->symbol->size;
  while ((label = next_label(labels, label, label->address)))
    if (is_function ? label->symbol->flags & OBJECT_SYMBOL_FUNCTION
                    : !starts_with(label->symbol->name, ".L"))
      return label->address;
  return UINT64_MAX;
}

static void add_chosen_symbols(struct disassembly *disassembly, const struct code_section *code,
                               struct extent extent) {
  const struct object_section *section = code->section;
  struct label_list labels = disassembly->labels.by_section[section->index];
  struct writer scratch = {0};
  for (size_t i = 0; i < labels.count; i++) {
    const struct label *label = &labels.items[i];
    if (label->address < section->address || !is_chosen_symbol(label->symbol, &scratch))
      continue;
    struct extent own = {max_u64(label->address - section->address, extent.start),
                         min_u64(end_of_symbol(labels, label) - section->address, extent.stop)};
    add_blocks(disassembly, code, label, own, false);
    extent.start = max_u64(extent.start, own.stop);
  }
  writer_release(&scratch);
}

/* Addresses lose their leading zeros four at a time, while the section's end keeps one. */
static unsigned address_width(const struct object *object, const struct object_section *section) {
  unsigned full = object->address_bits / 4;
  uint64_t end = (section->address + section->size) & low_bits(object->address_bits);
  if (end < (section->address & low_bits(object->address_bits)))
    return full;
  return (unsigned)min_u64(align_up(hex_digit_count(end) + 1, ADDRESS_WIDTH_STEP), full);
}

static bool read_bytes(struct object *object, struct code_section *code, struct error *error) {
  const struct object_section *section = code->section;
  if (section->flags & OBJECT_SECTION_CONTENTS)
    return object_section_bytes(object, section, &code->bytes, error);
  if (section->size > LARGEST_BLANK_SECTION)
    return FAIL(error, "section %s has no contents, and is too large to list", section->name);
  code->bytes = (struct span){arena_allocate(object->arena, section->size), section->size};
  return true;
}

static bool read_relocations(const struct disassembly *disassembly, struct code_section *code,
                             struct error *error) {
  struct object *object = disassembly->view->object;
  if (disassembly->dynamic_relocations.count) {
    code->relocations = disassembly->dynamic_relocations;
    code->relocation_base = code->section->address;
    return true;
  }
  bool gives_targets = disassembly->machine.set->targets_follow_relocations &&
                       !(object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC));
  struct object_relocations own = {0};
  if ((options.relocations || gives_targets) &&
      !object_read_relocations(object, code->section, &own, error))
    return false;
  object_sort_relocations(object, &own);
  if (options.relocations)
    code->relocations = own;
  if (gives_targets)
    code->target_relocations = own;
  return true;
}

void plan_section(struct disassembly *disassembly, const struct object_section *section) {
  struct object *object = disassembly->view->object;
  struct extent extent = chosen_extent(section);
  if (extent.start >= extent.stop)
    return;
  struct code_section *code = ARENA_NEW(object->arena, struct code_section);
  code->section = section;
  if (disassembly->data_runs)
    code->data = disassembly->data_runs[section->index];
  if (disassembly->mode_runs)
    code->modes = disassembly->mode_runs[section->index];
  code->data.is_packed = disassembly->machine.set->has_halfwords;
  code->address_width = address_width(object, section);
  struct error error;
  if (!read_bytes(object, code, &error) || !read_relocations(disassembly, code, &error)) {
    report_problem(disassembly->view, &error);
    return;
  }
  if (!options.only_symbols.count) {
    struct label_list labels = disassembly->labels.by_section[section->index];
    add_blocks(disassembly, code, nearest_label(labels, section->address + extent.start), extent,
               true);
    return;
  }
  if (!options.json)
    VECTOR_PUSH(
        &disassembly->stretches,
        (struct stretch){.code = code, .machine = &disassembly->machine, .opens_section = true});
  add_chosen_symbols(disassembly, code, extent);
}
