/* The link map, in GNU ld's layout and as JSON, and what the two forms share. */
#ifndef BINLITE_LD_REPORT_MAP_H
#define BINLITE_LD_REPORT_MAP_H

#include "ld/link.h"
#include "support/writer.h"

void write_map(struct link *link, struct writer *out);
void write_json_map(struct link *link, struct writer *out);
void write_cross_references(struct link *link, struct writer *out);

/* The global symbols that lie in input sections, by section and then by address. Under
   --print-map-locals, the local ones follow those of their section. */
struct map_index {
  struct sort_key *keys; /* The address of each one's struct input_section. */
  struct symbol **symbols;
  size_t count;
};

struct map_index index_map_symbols(struct link *link);

/* The run of INDEX that is in SECTION. Its items belong to the index. */
struct symbol_list symbols_in(const struct map_index *index, const struct input_section *section);

typedef void discard_visitor(void *context, const char *name, uint64_t size,
                             const struct input *input);

/* Visits the sections of INPUT that could have been in the output, and are not. */
void visit_discarded(const struct input *input, discard_visitor *visit, void *context);

/* One file's use of a global symbol. */
struct symbol_use {
  const struct symbol *symbol;
  const struct input *input;
};

struct use_list VECTOR(struct symbol_use);

/* By the symbols' names, with each definition first. */
struct use_list list_uses(const struct link *link);

#endif
