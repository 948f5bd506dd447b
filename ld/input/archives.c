/* Taking members from archives, in the order in which GNU ld would. */
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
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
  struct span stored = archive->is_thin ? member.file->bytes : archive->bytes;
  input->stored_offset = (uint64_t)(member.bytes.data - stored.data);
  return input;
}

/* Returns false if the member was taken before. */
static bool take(struct link *link, struct collection *collection, uint64_t member) {
  struct string key = {arena_copy(link_arena(link), &member, sizeof member), sizeof member};
  return !name_map_insert(&collection->taken, key)->number++;
}

static void trace_member(struct link *link, const struct input *input) {
  if (link->settings->trace_level > 1 && input->member)
    write_format(standard_output(), "(%s)%s\n", input->path, input->member);
}

static bool is_linkable(const struct input *input) {
  return elf_has_magic(input->elf.bytes) || is_bitcode(input->elf.bytes);
}

void queue_all_members(struct link *link, struct collection *collection) {
  const struct archive *archive = &collection->archive;
  for (uint64_t offset = archive->first_offset; !archive_ends_at(archive, offset);) {
    bool is_new = take(link, collection, offset);
    struct input *input = open_member(link, collection, &offset);
    if (!is_linkable(input))
      bad_input(link, input, "file format not recognized: the member is not an object");
    if (is_new) {
      trace_member(link, input);
      queue_object(link, input);
    }
  }
}

/* "NAME@@VERSION" answers to NAME. */
static struct offer new_offer(struct string name, uint64_t member) {
  const char *suffix = memchr(name.data, '@', name.length);
  if (suffix && suffix[1] == '@')
    name = string_between(name.data, suffix);
  return (struct offer){name.data, (uint32_t)name.length, (uint32_t)hash_string(name), NULL,
                        member};
}

static void read_index(struct link *link, struct collection *collection) {
  struct archive_index index;
  struct error error;
  if (!archive_read_index(&collection->archive, link_arena(link), &index, &error))
    fatal("%s: %s", collection->archive.path, error.message);
  collection->offers = ARENA_ARRAY(link_arena(link), struct offer, index.count);
  collection->offer_count = index.count;
  for (size_t i = 0; i < index.count; i++)
    collection->offers[i] = new_offer(index.symbols[i].name, index.symbols[i].member_offset);
}

static void make_index(struct link *link, struct collection *collection) {
  const struct archive *archive = &collection->archive;
  for (uint64_t offset = archive->first_offset; !archive_ends_at(archive, offset);) {
    struct input *input = open_member(link, collection, &offset);
    if (is_linkable(input))
      VECTOR_PUSH(&collection->objects, input);
  }
  struct VECTOR(struct offer) offers = {0};
  for (size_t i = 0; i < collection->objects.count; i++) {
    struct input *input = collection->objects.items[i];
    parse_object(link, input);
    if (input->has_ir)
      bad_input(link, input, "an object for link-time optimisation needs an archive with an index");
    for (uint32_t j = 0; j < input->symbol_count - input->first_global; j++) {
      const struct symbol_key *key = &input->keys[j];
      if (key->state != SYMBOL_UNDEFINED)
        VECTOR_PUSH(&offers, (struct offer){key->name, key->length, key->hash, NULL, i});
    }
  }
  collection->offers = offers.items;
  collection->offer_count = offers.count;
}

static bool defines_data(const struct input *input, const struct symbol *symbol) {
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol_key *key = &input->keys[i - input->first_global];
    if (string_equal((struct string){key->name, key->length}, symbol_name(symbol)))
      return key->state == SYMBOL_DEFINED && key->binding != STB_WEAK &&
             stored_symbol(input, i).type != STT_FUNC;
  }
  return false;
}

/* A common symbol brings a member in only if that has a true definition of the variable. */
static bool accept_offer(struct link *link, struct collection *collection,
                         const struct offer *offer) {
  uint64_t offset = offer->member;
  struct input *input = collection->objects.count ? collection->objects.items[offer->member]
                                                  : open_member(link, collection, &offset);
  parse_object(link, input);
  if ((offer->symbol->state == SYMBOL_COMMON && !defines_data(input, offer->symbol)) ||
      !take(link, collection, offer->member))
    return false;
  input->wanted_symbol = offer->symbol;
  input->wanted_by = offer->symbol->file;
  trace_member(link, input);
  add_object(link, input);
  return true;
}

/* One pass over the index. Offers that can never be wanted again are dropped on the way. */
static bool search_once(struct link *link, struct collection *collection) {
  bool has_taken = false;
  size_t kept = 0;
  for (size_t i = 0; i < collection->offer_count; i++) {
    struct offer offer = collection->offers[i];
    if (!offer.symbol)
      offer.symbol =
          find_symbol_hashed(link, (struct string){offer.name, offer.length}, offer.hash);
    if (offer.symbol && (symbol_is_wanted(offer.symbol) || offer.symbol->state == SYMBOL_COMMON))
      has_taken |= accept_offer(link, collection, &offer);
    else if (!offer.symbol || offer.symbol->state != SYMBOL_DEFINED ||
             offer.symbol->file->kind == INPUT_IR)
      collection->offers[kept++] = offer;
  }
  collection->offer_count = kept;
  return has_taken;
}

bool search_collection(struct link *link, struct collection *collection) {
  if (!collection->is_indexed)
    (collection->archive.index_kind == ARCHIVE_INDEX_NONE ? make_index : read_index)(link,
                                                                                     collection);
  collection->is_indexed = true;
  bool has_taken = false;
  while (search_once(link, collection))
    has_taken = true;
  return has_taken;
}
