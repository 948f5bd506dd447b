#include "opcodes/generator/names.h"

#include "opcodes/generator/table.h"

#include <stdio.h>

enum { POOL_ROOM = UINT16_MAX, POOL_SLOTS = 1 << 15 };

/* Offset zero is the empty name. */
static char pool[POOL_ROOM];
static size_t pool_size = 1;
static struct name_slot pool_slots[POOL_SLOTS];

struct string names_text(uint16_t offset) {
  return pooled_name(pool, offset);
}

static struct name_slot *find_slot(struct name_slot *slots, size_t slot_count, struct string name) {
  for (size_t at = hash_string(name), probes = 1;; at++, probes++) {
    table_check_room(probes, slot_count / 2, "probes in an index of names");
    struct name_slot *slot = &slots[at & (slot_count - 1)];
    if (!slot->value || string_equal(names_text(slot->name), name))
      return slot;
  }
}

uint16_t names_intern(struct string name) {
  struct name_slot *slot = find_slot(pool_slots, POOL_SLOTS, name);
  if (slot->value)
    return slot->name;
  table_check_room(name.length, POOLED_NAME_ROOM, "characters in a name");
  table_check_room(pool_size + 1 + name.length, POOL_ROOM, "bytes of names");
  *slot = (struct name_slot){.name = (uint16_t)pool_size, .value = 1};
  pool[pool_size++] = (char)name.length;
  memcpy(pool + pool_size, name.data, name.length);
  pool_size += name.length;
  return slot->name;
}

struct name_slot *names_claim_slot(struct name_slot *slots, size_t slot_count, struct string name) {
  struct name_slot *slot = find_slot(slots, slot_count, name);
  slot->name = names_intern(name);
  return slot;
}

void names_print_pool(const char *variable) {
  printf("const char %s[%zu] =\n", variable, pool_size + POOLED_NAME_ROOM + 1);
  for (size_t at = 0; at < pool_size; at += 1 + names_text(at).length)
    printf("  \"\\%03zo%.*s\"\n", names_text(at).length, STRING_ARGUMENTS(names_text(at)));
  printf(";\n\n");
}

void names_print_index(const char *variable, const struct name_slot *slots, size_t slot_count) {
  printf("const struct name_slot %s[%zu] = {", variable, slot_count);
  for (size_t i = 0; i < slot_count; i++)
    printf("%s{%u,%u},", i % 8 ? "" : "\n  ", slots[i].name, slots[i].value);
  printf("\n};\n\n");
}
