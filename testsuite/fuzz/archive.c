/* Reads the input as an archive, and checks that its members survive being written anew. */
#include "bfdlite/archive/definitions.h"
#include "bfdlite/plugin/symbols.h"
#include "testsuite/fuzz/joined.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_members(struct span bytes, const struct archive_member_list *wanted,
                          struct arena *arena) {
  struct archive archive;
  struct archive_index index;
  struct archive_member_list members = {0};
  if (!archive_open(&archive, "out", bytes, NULL) ||
      !archive_read_index(&archive, arena, &index, NULL) ||
      !archive_list_members(&archive, &members, NULL) || members.count != wanted->count)
    abort();
  for (size_t i = 0; i < members.count; i++) {
    struct span got = members.items[i].bytes;
    if (got.size != wanted->items[i].bytes.size ||
        memcmp(got.data, wanted->items[i].bytes.data, got.size) != 0)
      abort();
  }
  VECTOR_RELEASE(&members);
}

static void write_anew(const struct archive_member_list *members, struct arena *arena) {
  struct archive_entry *entries = ARENA_ARRAY(arena, struct archive_entry, members->count);
  for (size_t i = 0; i < members->count; i++) {
    const struct archive_member *member = &members->items[i];
    entries[i] = (struct archive_entry){member->name, archive_member_attributes(member),
                                        member->bytes.size, &member->bytes, .piece_count = 1};
    /* Only an object's own symbols: the compiler's plugin is not ours to fuzz. */
    if (elf_has_magic(member->bytes) && !plugin_is_needed(member->bytes))
      archive_find_definitions(member->bytes, NULL, arena, &entries[i].definitions, NULL);
  }
  struct archive_description description = {entries, members->count, .has_index = true};
  struct piece_list pieces = {0};
  struct span bytes;
  if (archive_write(&description, arena, &pieces, NULL) && join_pieces(&pieces, arena, &bytes))
    check_members(bytes, members, arena);
  VECTOR_RELEASE(&pieces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct archive archive;
  if (!archive_open(&archive, "in", (struct span){data, size}, NULL))
    return 0;
  struct arena arena = {0};
  struct archive_index index;
  struct archive_member_list members = {0};
  archive_read_index(&archive, &arena, &index, NULL);
  if (archive_list_members(&archive, &members, NULL) && !archive.is_thin)
    write_anew(&members, &arena);
  VECTOR_RELEASE(&members);
  arena_release(&arena);
  return 0;
}
