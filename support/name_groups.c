#include "support/name_groups.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"

/* A shard is small enough for its hash table to stay in the cache. */
enum { MENTIONS_PER_SHARD = 4 << 10, MOST_SHARD_BITS = 9, GROUPS_PER_TASK = 4096, LOOK_AHEAD = 8 };

struct shard {
  size_t start, count; /* Of the values of its mentions. */
  struct VECTOR(struct name_group) groups;
};

struct grouping {
  struct mention_list *lists;
  size_t list_count;
  unsigned shard_bits;
  size_t shard_count;
  size_t *run_ends; /* For each list, once it is sorted by shard: where each shard's run ends. */
  struct shard *shards;
  uint64_t *values;
};

/* The top bits, since a shard's own table uses the bottom ones. */
static size_t shard_of(const struct grouping *grouping, const struct mention *mention) {
  return (uint64_t)mention->hash << grouping->shard_bits >> 32;
}

static void sort_list(void *context, size_t index) {
  const struct grouping *grouping = context;
  struct mention_list *list = &grouping->lists[index];
  size_t *places = grouping->run_ends + index * grouping->shard_count;
  if (list->count == 0)
    return;
  for (size_t i = 0; i < list->count; i++)
    places[shard_of(grouping, &list->items[i])]++;
  for (size_t shard = 0, start = 0; shard < grouping->shard_count; shard++) {
    size_t count = places[shard];
    places[shard] = start;
    start += count;
  }
  struct mention *sorted = allocate(list->count, sizeof *sorted);
  for (size_t i = 0; i < list->count; i++)
    sorted[places[shard_of(grouping, &list->items[i])]++] = list->items[i];
  memcpy(list->items, sorted, list->count * sizeof *sorted);
  free(sorted);
}

/* Sets START to where SHARD's run in the list begins, and returns its length. */
static size_t find_run(const struct grouping *grouping, size_t list, size_t shard, size_t *start) {
  const size_t *ends = grouping->run_ends + list * grouping->shard_count;
  *start = shard ? ends[shard - 1] : 0;
  return ends[shard] - *start;
}

static void measure_shards(const struct grouping *grouping) {
  size_t start;
  for (size_t list = 0; list < grouping->list_count; list++)
    for (size_t shard = 0; shard < grouping->shard_count; shard++)
      grouping->shards[shard].count += find_run(grouping, list, shard, &start);
  for (size_t shard = 1; shard < grouping->shard_count; shard++)
    grouping->shards[shard].start =
        grouping->shards[shard - 1].start + grouping->shards[shard - 1].count;
}

/* The caller frees them. */
static struct mention *collect_mentions(const struct grouping *grouping, size_t shard) {
  struct mention *mentions = allocate(grouping->shards[shard].count, sizeof *mentions);
  for (size_t list = 0, count = 0; list < grouping->list_count; list++) {
    size_t start;
    size_t length = find_run(grouping, list, shard, &start);
    for (size_t i = 0; i < length; i++)
      mentions[count++] = grouping->lists[list].items[start + i];
  }
  return mentions;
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
  struct mention *mentions = collect_mentions(grouping, index);
  size_t count = shard.count;
  size_t slot_count = (size_t)1 << bit_width(count + count / 4);
  struct slot *slots = allocate_zeroed(slot_count, sizeof *slots);
  uint32_t *group_of = allocate(count, sizeof *group_of);
  for (size_t i = 0; i < count; i++) {
    const struct mention *ahead = &mentions[min_u64(i + LOOK_AHEAD, count - 1)];
    PREFETCH(ahead->text);
    PREFETCH(ahead->text + ahead->length / 2);
    PREFETCH(ahead->text + ahead->length);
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
  free(mentions);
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
  struct grouping grouping = {.lists = lists, .list_count = list_count};
  grouping.shard_bits = (unsigned)min_u64(bit_width(count / MENTIONS_PER_SHARD), MOST_SHARD_BITS);
  grouping.shard_count = (size_t)1 << grouping.shard_bits;
  grouping.run_ends = allocate_zeroed(list_count, grouping.shard_count * sizeof *grouping.run_ends);
  grouping.shards = allocate_zeroed(grouping.shard_count, sizeof *grouping.shards);
  grouping.values = allocate_pages(count * sizeof *grouping.values);

  parallel_for(list_count, sort_list, &grouping);
  measure_shards(&grouping);
  parallel_for(grouping.shard_count, group_shard, &grouping);
  for (size_t i = 0; i < list_count; i++)
    VECTOR_RELEASE(&lists[i]);
  struct name_groups groups = join_shards(&grouping);
  free(grouping.run_ends);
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
