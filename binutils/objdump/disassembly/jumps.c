/* All the jumps to one target make one arrow. Short arrows get the lanes nearest the code, and
   arrows that do not overlap share a lane. */
#include "binutils/objdump/disassembly/jumps.h"

#include "binutils/objdump/disassembly/places.h"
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

struct arrow_list VECTOR(struct arrow);

/* Its arrows are in order of address, and those before `next` have been drawn. */
struct lane {
  struct arrow_list arrows;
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

static void collect_jumps(struct jumps *jumps, const struct stretch *block) {
  uint64_t base = block->code->section->address;
  if (base + block->stop < base)
    return; /* The addresses wrap around, so they do not say which end of an arrow is its top. */
  struct line line;
  for (uint64_t offset = block->start; offset < block->stop; offset += line.bytes.size) {
    read_line(block, offset, &line);
    uint64_t target;
    if (line.kind == LINE_INSTRUCTION && line.decoded.flow != FLOW_NEXT &&
        find_local_target(block->code, &line, &target) &&
        target - base - block->start < block->stop - block->start)
      VECTOR_PUSH(&jumps->all, (struct sort_key){target, line.address});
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

static int compare_tops(const void *first, const void *second, void *context) {
  (void)context;
  return compare_u64(((const struct arrow *)first)->top, ((const struct arrow *)second)->top);
}

/* Moves to a new lane each of the WAITING arrows that still fits there. TAKEN has a byte for each
   address of the block, which starts at START. */
static struct lane fill_lane(struct arrow_list *waiting, uint8_t *taken, uint64_t start) {
  struct lane lane = {0};
  size_t left = 0;
  for (size_t i = 0; i < waiting->count; i++) {
    struct arrow arrow = waiting->items[i];
    uint8_t *span = taken + (arrow.top - start);
    size_t length = arrow.bottom - arrow.top + 1;
    if (span[length - 1] || memchr(span, true, length)) {
      waiting->items[left++] = arrow;
    } else {
      memset(span, true, length);
      VECTOR_PUSH(&lane.arrows, arrow);
    }
  }
  waiting->count = left;
  sort_stable(lane.arrows.items, lane.arrows.count, sizeof *lane.arrows.items, compare_tops, NULL);
  return lane;
}

static void assign_lanes(struct jumps *jumps, const struct stretch *block) {
  struct arrow_list arrows = {0};
  for (size_t at = 0; at < jumps->all.count; at += VECTOR_LAST(&arrows).source_count)
    VECTOR_PUSH(&arrows, first_arrow(jumps->all.items + at, jumps->all.count - at));
  sort_stable(arrows.items, arrows.count, sizeof *arrows.items, compare_arrows, NULL);
  size_t size = block->stop - block->start;
  uint8_t *taken = allocate(size, 1);
  while (arrows.count) {
    struct lane lane = fill_lane(&arrows, memset(taken, false, size),
                                 block->code->section->address + block->start);
    VECTOR_PUSH(&jumps->lanes, lane);
  }
  free(taken);
  VECTOR_RELEASE(&arrows);
}

struct jumps *find_jumps(const struct stretch *block) {
  if (!block->label)
    return NULL;
  struct jumps *jumps = allocate_zeroed(1, sizeof *jumps);
  collect_jumps(jumps, block);
  if (!jumps->all.count) {
    release_jumps(jumps);
    return NULL;
  }
  assign_lanes(jumps, block);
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
