/* Finding the member that an operand names. The indexes follow the list as it changes, since an
   MRI script may alternate searches and changes for thousands of lines. */
#include "binutils/ar/library.h"

#include "binutils/ar/paths.h"

/* The members that share a key, in the order of the list. Removed ones may linger among them. */
struct namesakes {
  struct member *first, *last;
  struct member *unclaimed; /* In this round, all before this one are claimed. */
  uint64_t round;
};

static struct string key_of(struct library *library, enum member_key key, const char *name) {
  if (key == KEY_REAL_PATH || (library->is_thin && library->settings->uses_full_paths))
    return string_of(resolved_path(name, &library->arena));
  return name_for_file(library->settings, name);
}

static struct namesakes *namesakes_of(struct library *library, enum member_key key,
                                      const char *name) {
  struct name_entry *entry = name_map_insert(&library->indexes[key], key_of(library, key, name));
  if (!entry->pointer)
    entry->pointer = ARENA_NEW(&library->arena, struct namesakes);
  return entry->pointer;
}

/* A null BEFORE puts MEMBER first. */
static void link_after(struct namesakes *namesakes, enum member_key key, struct member *before,
                       struct member *member) {
  struct member **link = before ? &before->next_namesake[key] : &namesakes->first;
  member->next_namesake[key] = *link;
  *link = member;
  if (!member->next_namesake[key])
    namesakes->last = member;
}

/* A script puts a member at the front, at the end, or ahead of the one that it replaces. A command
   line may put it anywhere, but has only one round. */
void library_index_member(struct library *library, struct member *member) {
  member->claimed_round = 0;
  for (enum member_key key = 0; key < KEY_COUNT; key++) {
    if (library->indexes[key].count == 0)
      continue;
    member->claimed_round = library->round;
    struct namesakes *namesakes = namesakes_of(library, key, member->name);
    struct member *next = library_after(library, member);
    if (member == library_first(library))
      link_after(namesakes, key, NULL, member);
    else if (next && namesakes == namesakes_of(library, key, next->name))
      link_after(namesakes, key, next, member);
    else
      link_after(namesakes, key, namesakes->last, member);
  }
}

static void make_index(struct library *library, enum member_key key) {
  for (struct member *member = library_first(library); member;
       member = library_after(library, member)) {
    struct namesakes *namesakes = namesakes_of(library, key, member->name);
    link_after(namesakes, key, namesakes->last, member);
  }
}

static struct member *skip_claimed(const struct library *library, enum member_key key,
                                   struct member *member) {
  while (member && (member->is_removed || member->claimed_round == library->round))
    member = member->next_namesake[key];
  return member;
}

static struct member *first_unclaimed(struct library *library, enum member_key key,
                                      const char *operand) {
  if (library->indexes[key].count == 0)
    make_index(library, key);
  struct namesakes *namesakes = namesakes_of(library, key, operand);
  if (namesakes->round != library->round) {
    while (namesakes->first != namesakes->last && namesakes->first->is_removed)
      namesakes->first = namesakes->first->next_namesake[key];
    namesakes->round = library->round;
    namesakes->unclaimed = namesakes->first;
  }
  return namesakes->unclaimed = skip_claimed(library, key, namesakes->unclaimed);
}

struct member *library_claim(struct library *library, const char *operand) {
  uint64_t instance = library->settings->instance;
  struct member *member = first_unclaimed(library, KEY_NAME, operand);
  for (uint64_t passed = 1; member && passed < instance; passed++)
    member = skip_claimed(library, KEY_NAME, member->next_namesake[KEY_NAME]);
  /* Thin members in several folders may share a base name. The very file is the best match. */
  if (member && member->next_namesake[KEY_NAME] && library->is_thin && !instance) {
    struct member *same_file = first_unclaimed(library, KEY_REAL_PATH, operand);
    member = same_file ? same_file : member;
  }
  if (member)
    member->claimed_round = library->round;
  return member;
}
