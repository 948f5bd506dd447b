#include "support/name_groups.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"

/* A shard is small enough for its hash table to stay in the cache. */
enum { MENTIONS_PER_SHARD = 16 << 10, MOST_SHARD_BITS = 9, GROUPS_PER_TASK = 4096, LOOK_AHEAD = 8 };

struct shard {
  size_t start, end; /* Of its mentions, and of their values. */
  struct VECTOR(struct name_group) groups;
};

struct grouping {
  struct mention_list *lists;
  unsigned shard_bits;
  size_t shard_count;
  size_t *places; /* For each list and shard: a count of mentions, and then where the next goes. */
  struct shard *shards;
  struct mention *mentions; /* By shard. */
  uint64_t *values;
};

/* The top bits, since a shard's own table uses the bottom ones. */
static size_t shard_of(const struct grouping *grouping, const struct mention *mention) {
  return (uint64_t)mention->hash << grouping->shard_bits >> 32;
}

static void count_list(void *context, size_t index) {
  const struct grouping *grouping = context;
  const struct mention_list *list = &grouping->lists[index];
  size_t *counts = grouping->places + index * grouping->shard_count;
  for (size_t i = 0; i < list->count; i++)
    counts[shard_of(grouping, &list->items[i])]++;
}

static void find_places(const struct grouping *grouping, size_t list_count) {
  size_t next = 0;
  for (size_t shard = 0; shard < grouping->shard_count; shard++) {
    grouping->shards[shard].start = next;
    for (size_t list = 0; list < list_count; list++) {
      size_t *place = &grouping->places[list * grouping->shard_count + shard];
      size_t count = *place;
      *place = next;
      next += count;
    }
    grouping->shards[shard].end = next;
  }
}

static void deal_list(void *context, size_t index) {
  const struct grouping *grouping = context;
  struct mention_list *list = &grouping->lists[index];
  size_t *places = grouping->places + index * grouping->shard_count;
  for (size_t i = 0; i < list->count; i++)
    grouping->mentions[places[shard_of(grouping, &list->items[i])]++] = list->items[i];
  VECTOR_RELEASE(list);
}

/* An entry of a shard's hash table. */
struct slot {
  uint32_t hash;
  uint32_t group; /* One more than its index, or zero in a free slot. */
};

static uint32_t find_group(struct shard *shard, struct slot *slots, size_t mask,
                           const struct mention *mention) {
  struct string name = {mention->text, mention->length};
  size_t at = mention->hash & mask;
  for (; slots[at].group; at = (at + 1) & mask)
    if (slots[at].hash == mention->hash &&
        string_equal(shard->groups.items[slots[at].group - 1].name, name))
      return slots[at].group - 1;
  VECTOR_PUSH(&shard->groups, (struct name_group){.name = name});
  slots[at] = (struct slot){mention->hash, (uint32_t)shard->groups.count};
  return slots[at].group - 1;
}

static void group_shard(void *context, size_t index) {
  const struct grouping *grouping = context;
  struct shard shard = grouping->shards[index];
  struct mention *mentions = grouping->mentions + shard.start;
  size_t count = shard.end - shard.start;
  size_t slot_count = (size_t)1 << bit_width(count + count / 4);
  struct slot *slots = allocate_zeroed(slot_count, sizeof *slots);
  uint32_t *group_of = allocate(count, sizeof *group_of);
  for (size_t i = 0; i < count; i++) {
    if (i + LOOK_AHEAD < count)
      PREFETCH(mentions[i + LOOK_AHEAD].text);
    group_of[i] = find_group(&shard, slots, slot_count - 1, &mentions[i]);
    shard.groups.items[group_of[i]].count++;
  }
  uint64_t *values = grouping->values + shard.start;
  for (size_t i = 0; i < shard.groups.count; i++) {
    struct name_group *group = &shard.groups.items[i];
    group->values = values;
    values += group->count;
    group->count = 0;
  }
  for (size_t i = 0; i < count; i++) {
    struct name_group *group = &shard.groups.items[group_of[i]];
    group->values[group->count++] = mentions[i].value;
  }
  grouping->shards[index] = shard;
  free(slots);
  free(group_of);
}

static struct name_groups join_shards(const struct grouping *grouping) {
  size_t count = 0;
  for (size_t i = 0; i < grouping->shard_count; i++)
    count += grouping->shards[i].groups.count;
  struct name_groups groups = {allocate(count, sizeof *groups.items), 0};
  for (struct shard *shard = grouping->shards; shard < grouping->shards + grouping->shard_count;
       shard++) {
    for (size_t i = 0; i < shard->groups.count; i++)
      groups.items[groups.count++] = shard->groups.items[i];
    VECTOR_RELEASE(&shard->groups);
  }
  return groups;
}

struct name_groups group_names(struct mention_list *lists, size_t list_count) {
  size_t count = 0;
  for (size_t i = 0; i < list_count; i++)
    count += lists[i].count;
  if (count == 0)
    return (struct name_groups){0};
  struct grouping grouping = {.lists = lists};
  grouping.shard_bits = (unsigned)min_u64(bit_width(count / MENTIONS_PER_SHARD), MOST_SHARD_BITS);
  grouping.shard_count = (size_t)1 << grouping.shard_bits;
  grouping.places = allocate_zeroed(list_count, grouping.shard_count * sizeof *grouping.places);
  grouping.shards = allocate_zeroed(grouping.shard_count, sizeof *grouping.shards);
  grouping.mentions = allocate_pages(count * sizeof *grouping.mentions);
  grouping.values = allocate_pages(count * sizeof *grouping.values);

  parallel_for(list_count, count_list, &grouping);
  find_places(&grouping, list_count);
  parallel_for(list_count, deal_list, &grouping);
  parallel_for(grouping.shard_count, group_shard, &grouping);
  struct name_groups groups = join_shards(&grouping);

  release_pages(grouping.mentions, count * sizeof *grouping.mentions);
  free(grouping.places);
  free(grouping.shards);
  return groups;
}

struct group_job {
  size_t count;
  name_group_task *task;
  void *context;
};

static void run_group_tasks(void *context, size_t index) {
  const struct group_job *job = context;
  size_t end = min_u64((index + 1) * GROUPS_PER_TASK, job->count);
  for (size_t i = index * GROUPS_PER_TASK; i < end; i++)
    job->task(job->context, i);
}

void for_each_name_group(struct name_groups groups, name_group_task *task, void *context) {
  parallel_for((groups.count + GROUPS_PER_TASK - 1) / GROUPS_PER_TASK, run_group_tasks,
               &(struct group_job){groups.count, task, context});
}
