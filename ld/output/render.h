/* Producing the bytes of output sections, a part at a time, on any thread. */
#ifndef BINLITE_LD_OUTPUT_RENDER_H
#define BINLITE_LD_OUTPUT_RENDER_H

#include "ld/link.h"

/* Small enough to stay in the cache between being relocated, digested and written. */
enum { PART_SIZE = 256 << 10 };

/* A run of an output section's members, with the gaps between them. */
struct part {
  const struct output_section *output;
  size_t first_member, end_member;
  uint64_t start, end; /* In the output section. */
};

struct part_list VECTOR(struct part);

/* Long stretches of zeros belong to no part. */
void cut_into_parts(const struct output_section *output, struct part_list *parts);

/* Sets every byte of OUT, which stands for the part's start. */
void render_part(struct link *link, const struct part *part, uint8_t *out);

/* All of OUTPUT, in pages from allocate_pages. */
uint8_t *render_output(struct link *link, const struct output_section *output);

#endif
