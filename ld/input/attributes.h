/* Merging the inputs' build attributes into one section, by the rules in the machine's table. A
   target calls the two steps from its `prepare` hook, and may change the result in between. */
#ifndef BINLITE_LD_INPUT_ATTRIBUTES_H
#define BINLITE_LD_INPUT_ATTRIBUTES_H

#include "bfdlite/elf/attributes.h"
#include "ld/link.h"

enum { MAX_ATTRIBUTE_VENDORS = 2 };

/* For each of the machine's vendors. */
struct link_attributes {
  struct elf_attributes of_vendor[MAX_ATTRIBUTE_VENDORS];
};

/* Merges the tags that are ATTRIBUTE_MERGED_BY_TARGET, from an input's OWN attributes into MERGED,
   which is empty for the first. It is called before the table's rules are applied, but not for a
   file with the same attributes as the one before. */
typedef void attribute_merger(struct link *link, const struct input *input,
                              const struct elf_attributes *own, struct elf_attributes *merged);

/* Reports those that clash, and discards the inputs' own sections. MERGE_BY_TARGET may be null. */
void merge_attributes(struct link *link, attribute_merger *merge_by_target,
                      struct link_attributes *merged);

/* Adds the section for the output. Gives null, and adds none, if there are no attributes. */
struct input_section *add_attribute_section(struct link *link,
                                            const struct link_attributes *merged);

/* Adds the attributes that VENDOR has in an object. */
void read_input_attributes(struct link *link, const struct input *input,
                           const struct attribute_vendor *vendor,
                           struct elf_attributes *attributes);

#endif
