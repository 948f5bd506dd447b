#include "opcodes/name_index.h"

/* Names are so short that a call to memcmp would cost more than this loop. */
static bool is_same_name(struct string a, struct string b) {
  if (a.length != b.length)
    return false;
  for (size_t i = 0; i < a.length; i++)
    if (a.data[i] != b.data[i])
      return false;
  return true;
}

static ALWAYS_INLINE unsigned find_exactly(const struct name_slot *slots, size_t slot_count,
                                           const char *pool, struct string name) {
  for (size_t at = hash_string(name);; at++) {
    struct name_slot slot = slots[at & (slot_count - 1)];
    if (!slot.value || is_same_name(pooled_name(pool, slot.name), name))
      return slot.value;
  }
}

unsigned name_index_find(const struct name_slot *slots, size_t slot_count, const char *pool,
                         struct string name) {
  unsigned value = find_exactly(slots, slot_count, pool, name);
  if (LIKELY(value) || name.length > POOLED_NAME_ROOM)
    return value;

  char lowered[POOLED_NAME_ROOM];
  bool changed = false;
  for (size_t i = 0; i < name.length; i++) {
    bool is_capital = name.data[i] >= 'A' && name.data[i] <= 'Z';
    lowered[i] = (char)(is_capital ? name.data[i] - 'A' + 'a' : name.data[i]);
    changed |= is_capital;
  }
  return changed ? find_exactly(slots, slot_count, pool, (struct string){lowered, name.length}) : 0;
}
