/* Finding the first rule of the script that takes a section. */
#ifndef BINLITE_LD_SECTIONS_RULE_INDEX_H
#define BINLITE_LD_SECTIONS_RULE_INDEX_H

#include "ld/link.h"

/* Which rules an index holds. */
enum rule_choice {
  ENABLED_RULES, /* Those of the output sections whose constraint holds. */
  KEEPING_RULES, /* Those with KEEP. */
};

struct rule_index *index_rules(struct link *link, enum rule_choice choice);

/* Null if no rule takes SECTION. Any thread may ask. */
struct input_rule *find_rule(const struct link *link, const struct rule_index *index,
                             const struct input_section *section);

#endif
