/* All the jumps to one target make one arrow. Short arrows get the lanes nearest the code, and
   arrows that do not overlap share a lane. */
#include "binutils/objdump/disassembly/jumps.h"

#include "binutils/objdump/disassembly/colour.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/sort.h"

enum {
  LANE_WIDTH = 3,
  FIRST_BASIC_COLOUR = 31,
  BASIC_COLOURS = 7,
  FIRST_EXTENDED_COLOUR = 124,
  EXTENDED_COLOURS = 108,
};

struct arrow {
  uint64_t target, top, bottom;
  const struct sort_key *sources; /* Each item is the address of a jump, in rising order. */
  size_t source_count;
  uint8_t colour;
};

/* Its arrows are in order of address, and those before `next` have been drawn. */
struct lane {
  struct VECTOR(struct arrow) arrows;
  size_t next;
};

struct cell {
  char mark;
  uint8_t colour; /* Zero for none. */
};

struct jumps {
  struct VECTOR(struct sort_key) all; /* From the target of each to its address. */
  struct VECTOR(struct lane) lanes;
  struct cell *cells;
};

/* Bob Jenkins's hash of 1996, for a key of eight bytes. Colouring an arrow by this hash of its
   target gives the colours that users of GNU objdump see. */
static uint8_t colour_of_target(uint64_t target) {
  static const int shifts[] = {13, -8, 13, 12, -16, 5, 3, -10, 15};
  const uint32_t golden_ratio = 0x9e3779b9;
  uint32_t state[] = {golden_ratio + (uint32_t)target, golden_ratio + (uint32_t)(target >> 32),
                      sizeof target};
  for (size_t round = 0; round < COUNT_OF(shifts); round++) {
    uint32_t last = state[(round + 2) % 3];
    state[round % 3] -= state[(round + 1) % 3] + last;
    state[round % 3] ^= shifts[round] > 0 ? last >> shifts[round] : last << -shifts[round];
  }
  return (uint8_t)state[2];
}

static void collect_jumps(struct jumps *jumps, const struct disassembly *disassembly,
                          const struct stretch *block) {
  uint64_t base = block->code->section->address;
  struct decoded_instruction decoded;
  for (uint64_t offset = block->start; offset < block->stop; offset += decoded.length) {
    struct span rest = {block->code->bytes.data + offset, block->stop - offset};
    disassembler_decode(machine_at(block->code->modes, offset, &disassembly->machine), rest,
                        base + offset, &decoded);
    if (decoded.flow != FLOW_NEXT &&
        decoded.target - base - block->start < block->stop - block->start)
      VECTOR_PUSH(&jumps->all, (struct sort_key){decoded.target, base + offset});
  }
  sort_keys(jumps->all.items, jumps->all.count);
}

/* The arrow for the first of JUMPS and those after it that share its target. */
static struct arrow first_arrow(const struct sort_key *jumps, size_t count) {
  struct arrow arrow = {.target = jumps[0].key, .sources = jumps};
  while (arrow.source_count < count && jumps[arrow.source_count].key == arrow.target)
    arrow.source_count++;
  arrow.top = min_u64(arrow.target, jumps[0].item);
  arrow.bottom = max_u64(arrow.target, jumps[arrow.source_count - 1].item);
  arrow.colour = options.jump_colour ? colour_of_target(arrow.target) : 0;
  return arrow;
}

static int compare_arrows(const void *first, const void *second, void *context) {
  (void)context;
  const struct arrow *a = first;
  const struct arrow *b = second;
  int order = compare_u64(a->bottom - a->top, b->bottom - b->top);
  return order ? order : compare_u64(a->top, b->top);
}

static bool try_lane(struct lane *lane, const struct arrow *arrow) {
  size_t at = 0;
  for (size_t end = lane->arrows.count; at < end;) {
    size_t middle = at + (end - at) / 2;
    if (lane->arrows.items[middle].bottom < arrow->top)
      at = middle + 1;
    else
      end = middle;
  }
  if (at < lane->arrows.count && lane->arrows.items[at].top <= arrow->bottom)
    return false;
  VECTOR_RESERVE(&lane->arrows, 1);
  struct arrow *place = &lane->arrows.items[at];
  memmove(place + 1, place, (lane->arrows.count++ - at) * sizeof *place);
  *place = *arrow;
  return true;
}

static void assign_lanes(struct jumps *jumps) {
  struct VECTOR(struct arrow) arrows = {0};
  for (size_t at = 0; at < jumps->all.count; at += VECTOR_LAST(&arrows).source_count)
    VECTOR_PUSH(&arrows, first_arrow(jumps->all.items + at, jumps->all.count - at));
  sort_stable(arrows.items, arrows.count, sizeof *arrows.items, compare_arrows, NULL);
  for (size_t i = 0; i < arrows.count; i++) {
    for (size_t lane = 0;; lane++) {
      if (lane == jumps->lanes.count)
        VECTOR_PUSH(&jumps->lanes, (struct lane){0});
      if (try_lane(&jumps->lanes.items[lane], &arrows.items[i]))
        break;
    }
  }
  VECTOR_RELEASE(&arrows);
}

struct jumps *find_jumps(const struct disassembly *disassembly, const struct stretch *block) {
  if (!block->label)
    return NULL;
  struct jumps *jumps = allocate_zeroed(1, sizeof *jumps);
  collect_jumps(jumps, disassembly, block);
  if (!jumps->all.count) {
    release_jumps(jumps);
    return NULL;
  }
  assign_lanes(jumps);
  jumps->cells = allocate(jumps->lanes.count * LANE_WIDTH, sizeof *jumps->cells);
  return jumps;
}

void release_jumps(struct jumps *jumps) {
  for (size_t i = 0; i < jumps->lanes.count; i++)
    VECTOR_RELEASE(&jumps->lanes.items[i].arrows);
  VECTOR_RELEASE(&jumps->lanes);
  VECTOR_RELEASE(&jumps->all);
  free(jumps->cells);
  free(jumps);
}

static struct arrow *arrow_at(struct lane *lane, uint64_t address) {
  while (lane->next < lane->arrows.count && lane->arrows.items[lane->next].bottom < address)
    lane->next++;
  bool has_begun = lane->next < lane->arrows.count && lane->arrows.items[lane->next].top <= address;
  return has_begun ? &lane->arrows.items[lane->next] : NULL;
}

static bool leaves_from(struct arrow *arrow, uint64_t address) {
  for (; arrow->source_count && arrow->sources->item < address; arrow->source_count--)
    arrow->sources++;
  return arrow->source_count && arrow->sources->item == address;
}

static char corner(const struct arrow *arrow, uint64_t address, bool leaves) {
  if (address == arrow->top)
    return ',';
  if (address == arrow->bottom)
    return '\'';
  return leaves ? '+' : '>';
}

/* CELLS run from the arrow's lane to the code. A line passes behind what is already drawn. */
static void draw_arrow(struct cell *cells, size_t count, struct arrow *arrow, uint64_t address) {
  bool leaves = leaves_from(arrow, address);
  if (!leaves && address != arrow->target) {
    cells[0] = (struct cell){'|', arrow->colour};
    return;
  }
  cells[0] = (struct cell){corner(arrow, address, leaves), arrow->colour};
  for (size_t i = 1; i + 1 < count; i++)
    if (cells[i].mark == ' ')
      cells[i] = (struct cell){'-', arrow->colour};
  struct cell *tip = &cells[count - 1];
  if (tip->mark == ' ')
    *tip = (struct cell){leaves ? '-' : '>', arrow->colour};
  else if (tip->mark == (leaves ? '>' : '-'))
    *tip = (struct cell){'X', arrow->colour};
}

static void write_colour(struct writer *out, uint8_t colour) {
  if (!colour) {
    write_text(out, COLOUR_RESET);
    return;
  }
  bool is_extended = options.jump_colour == COLOUR_EXTENDED;
  write_text(out, is_extended ? "\033[38;5;" : "\033[");
  write_decimal(out, is_extended ? FIRST_EXTENDED_COLOUR + colour % EXTENDED_COLOURS
                                 : FIRST_BASIC_COLOUR + colour % BASIC_COLOURS);
  write_char(out, 'm');
}

void write_jumps(struct writer *out, struct jumps *jumps, uint64_t address) {
  size_t width = jumps->lanes.count * LANE_WIDTH;
  for (size_t i = 0; i < width; i++)
    jumps->cells[i] = (struct cell){' ', 0};
  for (size_t lane = 0; lane < jumps->lanes.count; lane++) {
    struct arrow *arrow = arrow_at(&jumps->lanes.items[lane], address);
    size_t reach = (lane + 1) * LANE_WIDTH;
    if (arrow)
      draw_arrow(jumps->cells + width - reach, reach, arrow, address);
  }
  uint8_t colour = 0;
  for (size_t i = 0; i <= width; i++) {
    struct cell cell = i < width ? jumps->cells[i] : (struct cell){' ', 0};
    /* GNU objdump repeats the escapes of the upper half of its colours. */
    if (cell.colour != colour || cell.colour > INT8_MAX)
      write_colour(out, cell.colour);
    colour = cell.colour;
    write_char(out, cell.mark);
  }
}
