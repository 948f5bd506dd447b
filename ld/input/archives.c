/* Opening archives and their members. */
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/versions.h"
#include "support/program.h"

static bool is_excluded(const struct link *link, const char *path) {
  const struct string_list *lists = &link->settings->excluded_archives;
  const char *name = path_base_name(path);
  for (const char *const *list = lists->items; list < VECTOR_END(lists); list++) {
    for (const char *at = *list; *at; at += strspn(at, ",:")) {
      struct string word = {at, strcspn(at, ",:")};
      bool starts_name = strncmp(name, at, word.length) == 0;
      if (string_is(word, "ALL") ||
          (starts_name && (!name[word.length] || same_text(name + word.length, ".a"))))
        return true;
      at += word.length;
    }
  }
  return false;
}

struct collection *open_archive(struct link *link, const char *path, struct span bytes) {
  struct name_entry *entry = name_map_insert(&link->loader->archives, string_of(path));
  if (entry->pointer)
    return entry->pointer;
  struct collection *collection = entry->pointer = ARENA_NEW(link_arena(link), struct collection);
  struct error error;
  if (!archive_open(&collection->archive, path, bytes, &error))
    fatal("%s: %s", path, error.message);
  collection->is_excluded = link->settings->excluded_archives.count && is_excluded(link, path);
  return collection;
}

/* Moves OFFSET on to the next member. */
static struct input *open_member(struct link *link, const struct collection *collection,
                                 uint64_t *offset) {
  const struct archive *archive = &collection->archive;
  struct arena *arena = link_arena(link);
  struct archive_member member;
  struct error error;
  if (!archive_member_at(archive, *offset, &member, &error) ||
      !archive_load_member(archive, &member, arena, &error))
    fatal("%s: %s", archive->path, error.message);
  *offset = member.next_offset;
  struct input *input = new_input(link, INPUT_OBJECT, archive->path, member.bytes);
  input->member = arena_copy_string(arena, member.name);
  input->is_excluded = collection->is_excluded;
  input->stored_path = archive->is_thin ? member.path : archive->path;
  input->stored_offset = member.contents_offset;
  return input;
}

/* Moves OFFSET on to the next member. */
static struct input *cached_member(struct link *link, struct collection *collection,
                                   uint64_t *offset) {
  struct string key = {arena_copy(link_arena(link), offset, sizeof *offset), sizeof *offset};
  struct input *input = open_member(link, collection, offset);
  struct name_entry *entry = name_map_insert(&collection->members, key);
  if (!entry->pointer)
    entry->pointer = input;
  return entry->pointer;
}

struct input *member_of(struct link *link, struct collection *collection, uint64_t member) {
  if (collection->objects.count)
    return collection->objects.items[member];
  const struct name_entry *known =
      name_map_find(&collection->members, (struct string){(const char *)&member, sizeof member});
  return known ? known->pointer : cached_member(link, collection, &member);
}

void take_member(struct link *link, struct input *input) {
  input->is_taken = true;
  if (link->settings->trace_level > 1 && input->member)
    write_format(standard_output(), "(%s)%s\n", input->path, input->member);
}

static void open_all_members(void *context, size_t index) {
  struct link *link = context;
  struct collection *collection = link->loader->whole_archives.items[index];
  const struct archive *archive = &collection->archive;
  for (uint64_t offset = archive->first_offset; !archive_ends_at(archive, offset);) {
    struct input *input = cached_member(link, collection, &offset);
    if (!is_object(input->elf.bytes))
      bad_input(link, input, "file format not recognized: the member is not an object");
    VECTOR_PUSH(&collection->all_members, input);
  }
}

/* Each member's header costs a page fault, so neighbouring archives are read side by side. */
void queue_whole_archives(struct link *link) {
  struct collection_list *list = &link->loader->whole_archives;
  parallel_for(list->count, open_all_members, link);
  for (size_t i = 0; i < list->count; i++) {
    const struct input_list *members = &list->items[i]->all_members;
    for (size_t j = 0; j < members->count; j++) {
      if (!members->items[j]->is_taken) {
        take_member(link, members->items[j]);
        queue_object(link, members->items[j]);
      }
    }
  }
  list->count = 0;
}

void take_whole_archive(struct link *link, struct collection *collection) {
  if (!collection->is_taken_whole)
    VECTOR_PUSH(&link->loader->whole_archives, collection);
  collection->is_taken_whole = true;
  if (link->settings->trace_level ||
      link->loader->queued_size + collection->archive.bytes.size < SMALLEST_SHARED_WORK)
    queue_whole_archives(link);
}

static void add_entry(struct collection *collection, struct string name, uint64_t member) {
  VECTOR_PUSH(&collection->lazy_symbols,
              (struct lazy_symbol){name.data, (uint32_t)name.length, (uint32_t)hash_string(name),
                                   member, 0});
}

/* An imported function has that name already, most often in the entry before its "__imp_" one. */
static void add_plain_import_name(struct collection *collection, struct string name,
                                  uint64_t member) {
  size_t count = collection->lazy_symbols.count;
  const struct lazy_symbol *before = count > 1 ? &collection->lazy_symbols.items[count - 2] : NULL;
  if (!before || before->member != member ||
      !string_equal(name, (struct string){before->name, before->length}))
    add_entry(collection, name, member);
}

/* "f@@V" answers to "f" and to "f@V", and a DLL's "__imp_f" to "f". */
static void add_lazy_symbol(struct link *link, struct collection *collection, const char *text,
                            uint64_t member) {
  struct versioned_name name = parse_symbol_name(link, text);
  add_entry(collection, name.is_default ? name.base : table_name(link, name), member);
  if (name.version)
    start_using_versions(link);
  if (name.is_default)
    add_entry(collection, explicit_name(link, name), member);
  if (link->import_prefix && string_starts_with(name.base, link->import_prefix))
    add_plain_import_name(collection, string_of(text + strlen(link->import_prefix)), member);
}

static void read_index(struct link *link, struct collection *collection) {
  struct archive_index index;
  struct error error;
  if (!archive_read_index(&collection->archive, link_arena(link), &index, &error))
    fatal("%s: %s", collection->archive.path, error.message);
  VECTOR_RESERVE(&collection->lazy_symbols, index.count);
  for (size_t i = 0; i < index.count; i++)
    add_lazy_symbol(link, collection, index.symbols[i].name.data, index.symbols[i].member_offset);
}

static void make_index(struct link *link, struct collection *collection) {
  const struct archive *archive = &collection->archive;
  for (uint64_t offset = archive->first_offset; !archive_ends_at(archive, offset);) {
    struct input *input = cached_member(link, collection, &offset);
    if (is_object(input->elf.bytes))
      VECTOR_PUSH(&collection->objects, input);
  }
  for (size_t i = 0; i < collection->objects.count; i++) {
    struct input *input = collection->objects.items[i];
    parse_object(link, input);
    if (input->has_ir && !input->is_taken)
      bad_input(link, input, "an object for link-time optimisation needs an archive with an index");
    for (uint32_t j = 0; j < input->symbol_count - input->first_global; j++)
      if (input->keys[j].rank != RANK_NONE)
        add_lazy_symbol(link, collection, input->keys[j].name, i);
  }
}

void list_lazy_symbols(struct link *link, struct collection *collection) {
  if (collection->is_indexed)
    return;
  collection->is_indexed = true;
  if (collection->archive.index_kind == ARCHIVE_INDEX_NONE)
    make_index(link, collection);
  else
    read_index(link, collection);
}
