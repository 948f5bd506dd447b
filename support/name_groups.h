/* Gathering the equal names of many lists, on all cores. Names are dealt into shards by their
   hashes, so that no thread needs a lock. */
#ifndef BINLITE_SUPPORT_NAME_GROUPS_H
#define BINLITE_SUPPORT_NAME_GROUPS_H

#include "support/hash.h"
#include "support/vector.h"

struct mention {
  const char *text;
  uint32_t length, hash;
  uint64_t value; /* The caller's own. */
};

struct mention_list VECTOR(struct mention);

static inline struct mention mention_of(struct string name, uint64_t value) {
  return (struct mention){name.data, (uint32_t)name.length, (uint32_t)hash_string(name), value};
}

struct name_group {
  struct string name;
  uint64_t *values; /* Of its mentions, in the order of the lists. */
  size_t count;
};

struct name_groups {
  struct name_group *items;
  size_t count;
};

/* One group for each name, in an order that does not depend on the number of threads. The lists are
   released, and the groups last as long as the program. */
struct name_groups group_names(struct mention_list *lists, size_t list_count);

typedef void name_group_task(void *context, size_t index);

/* Runs TASK for the index of each group, on all cores. */
void for_each_name_group(struct name_groups groups, name_group_task *task, void *context);

#endif
