/* Where a pass over the script has got to, and the values of its expressions. */
#ifndef BINLITE_LD_LAYOUT_STATE_H
#define BINLITE_LD_LAYOUT_STATE_H

#include "ld/layout/layout.h"

/* What DATA_SEGMENT_ALIGN and its two companions have met. */
struct data_segment {
  bool is_declared, has_relro, has_end;
  uint64_t dot, start, end, max_page_size, common_page_size;
  uint64_t relro_end, relro_excess; /* RELRO's end, and how far that is past `.`. */
  bool is_moved;
  uint64_t moved_start; /* Where it starts in place of its natural address. */
};

struct layout {
  uint64_t dot;
  struct output_section *current;    /* Null between sections. */
  struct output_list order;          /* The enabled output sections, as they stand in the script. */
  size_t next;                       /* The index in `order` of the first that has not begun. */
  struct output_section *previous;   /* The last allocated one that the pass has not skipped. */
  struct output_section *first_home; /* The first that takes addresses. */
  bool has_moved_dot;                /* Since `previous`. */
  bool has_passed_end;               /* The symbol `end` or `_end` has been assigned. */
  bool has_read_dot;                 /* In the expression of the current assignment. */
  unsigned symbols_read;             /* How many symbols that expression has read, */
  const struct symbol *last_read;    /* and the last of them. */

  const struct output_section *first_thread_section;
  uint64_t thread_alignment;

  uint32_t pass;
  bool is_preview, is_final; /* Mistakes are reported only in the final pass. */
  uint64_t fingerprint;      /* Of all that a pass has decided. */
  size_t segment_room;       /* How many segments the headers have room for. */
  struct region default_region;
  struct data_segment data;
};

/* A number, an absolute address, or an address in a section. */
struct value {
  uint64_t number; /* For an address in a section, the offset. */
  struct output_section *section;
  bool is_address;
  /* An absolute address that came from `.` belongs with this section all the same. */
  struct output_section *home;
};

static inline uint64_t absolute_value(struct value value) {
  return value.number + (value.section ? value.section->address : 0);
}

struct value evaluate(struct link *link, const struct expression *expression);

static inline uint64_t evaluate_number(struct link *link, const struct expression *expression) {
  return absolute_value(evaluate(link, expression));
}

/* Rounds up to any multiple, which need not be a power of two. */
static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
  return multiple > 1 ? (value + multiple - 1) / multiple * multiple : value;
}

struct region *find_region(const struct link *link, const char *name, struct location location);

/* The section that a symbol belongs to if it is taken from `.` between sections. May be null. */
struct output_section *home_of_dot(const struct layout *layout);

/* Reports it if OUTPUT, which has just been put in REGION, ends outside it. */
void check_fit(const struct link *link, const struct output_section *output, struct region *region);

/* Goes once through the script. */
void run_pass(struct link *link);

/* Lists the enabled output sections in the layout's `order`. */
void order_sections(struct link *link);

/* Gives OUTPUT the type and flags that follow from its traits. */
void apply_traits(struct link *link, struct output_section *output);

/* Settles the attributes of each output section, and whether it is in the file. */
void prepare_outputs(struct link *link);

/* Lists the sections that are present in the link's `outputs`. */
void list_outputs(struct link *link);

#endif
