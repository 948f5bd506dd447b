/* Giving every section an address and a place in the file. */
#ifndef BINLITE_LD_LAYOUT_LAYOUT_H
#define BINLITE_LD_LAYOUT_LAYOUT_H

#include "ld/link.h"

#define FILE_SIZE_LIMIT (UINT64_C(64) << 30)

/* Runs the script with every section empty, to learn which of its symbols are absolute. */
void preview_layout(struct link *link);

/* Runs the script until nothing moves, and makes the segments. All sizes must be known. */
void assign_addresses(struct link *link);

/* Reports sections that overlap, regions that overflow, and references that a script bans. */
void check_layout(struct link *link);

/* An output section that no script knows of, and that is not loaded. */
struct output_section *new_table(struct link *link, const char *name, uint32_t type,
                                 uint64_t entry_size);
void append_member(struct output_section *output, struct input_section *section);

/* The st_shndx of symbols in OUTPUT names this section, which is a neighbour if that is absent. */
static inline const struct output_section *holder_of(const struct output_section *output) {
  return output->is_present || !output->stand_in ? output : output->stand_in;
}

static inline bool is_loaded(const struct output_section *output) {
  return output->flags & SHF_ALLOC;
}

static inline bool is_thread_zeros(const struct output_section *output) {
  return output->type == SHT_NOBITS && output->flags & SHF_TLS;
}

/* .tbss is only a pattern for each thread's copy, and takes no addresses of its own. */
static inline uint64_t occupied_size(const struct output_section *output) {
  return is_thread_zeros(output) ? 0 : output->size;
}

/* The offset follows from the LMA. It is the same as by the VMA, except in an overlay. */
static inline uint64_t offset_in_segment(const struct segment *segment,
                                         const struct output_section *output) {
  const struct output_section *first = segment->sections.items[0];
  uint64_t lead = first->address - segment->header.address;
  if (output->type == SHT_NOBITS && output->address >= first->address)
    return lead + (output->address - first->address);
  return lead + (output->load_address - first->load_address);
}

#endif
