/* The tree in a .rsrc section. It is directories, then names, then data entries, then the data. */
#include "bfdlite/coff/resource.h"

#include "support/bits.h"
#include "support/sort.h"

enum level { LEVEL_TYPE, LEVEL_NAME, LEVEL_LANGUAGE, LEVEL_COUNT };
enum { DIRECTORY_SIZE = 16, COUNTS_OFFSET = 12, ENTRY_SIZE = 8, DATA_ENTRY_SIZE = 16 };
enum { UNIT_SIZE = 2 };

/* In an entry's key, this marks the offset of a name, and in its value that of a directory. */
#define IS_OFFSET UINT32_C(0x80000000)

/* Entries may share directories, names and data, but not so that they stand for more than this
   many times the bytes that they come from. */
enum { SHARING_LIMIT = 64 };

struct tree_reader {
  struct span tree;
  uint32_t base;
  const struct coff_file *file;
  /* In an object: each relocation's offset in the tree, sorted, and its symbol. */
  struct sort_key *relocations;
  size_t relocation_count;
  uint64_t budget;
  struct resource_list *list;
  struct resource resource; /* What the path to the current entry says. */
};

static bool spend(struct tree_reader *reader, uint64_t size) {
  bool is_affordable = size <= reader->budget;
  reader->budget -= is_affordable ? size : 0;
  return is_affordable;
}

static struct span contents_of(const struct coff_file *file, const struct coff_section *section) {
  struct span contents;
  span_slice(file->bytes, section->offset, section->offset ? section->file_size : 0, &contents);
  return contents;
}

/* What an image holds from ADDRESS to the end of its section. */
static struct span image_bytes_at(const struct coff_file *file, uint32_t address) {
  for (uint32_t i = 0; i < file->section_count; i++) {
    struct coff_section section = coff_section_at(file, i);
    if (address >= section.address && address - section.address < section.file_size)
      return span_from(contents_of(file, &section), address - section.address);
  }
  return (struct span){file->bytes.data, 0};
}

/* What an object holds from the symbol of the relocation at OFFSET to the end of its section. */
static struct span relocated_bytes_at(const struct tree_reader *reader, uint32_t offset) {
  const struct coff_file *file = reader->file;
  const struct span nothing = {file->bytes.data, 0};
  size_t index = count_keys_below(reader->relocations, reader->relocation_count, offset);
  if (index == reader->relocation_count || reader->relocations[index].key != offset ||
      reader->relocations[index].item >= file->symbol_count)
    return nothing;
  struct coff_symbol symbol = coff_symbol_at(file, (uint32_t)reader->relocations[index].item);
  if (symbol.section <= 0 || (uint32_t)symbol.section > file->section_count)
    return nothing;
  struct coff_section section = coff_section_at(file, (uint32_t)symbol.section - 1);
  return span_from(contents_of(file, &section), symbol.value);
}

static bool read_data_entry(struct tree_reader *reader, uint32_t offset) {
  struct resource *resource = &reader->resource;
  struct cursor entry = cursor_at(reader->tree, offset, false);
  uint32_t address = cursor_u32(&entry);
  uint32_t size = cursor_u32(&entry);
  resource->code_page = cursor_u32(&entry);
  struct span rest = span_from(reader->tree, address - reader->base);
  if (!reader->file->is_image)
    rest = span_from(relocated_bytes_at(reader, offset), address);
  else if (rest.size == 0 && spend(reader, reader->file->section_count))
    rest = image_bytes_at(reader->file, address);
  if (entry.failed || !span_slice(rest, 0, size, &resource->data) ||
      !spend(reader, (uint64_t)size + resource->type.name.size + resource->name.name.size))
    return false;
  VECTOR_PUSH(reader->list, *resource);
  return true;
}

static bool read_key(struct tree_reader *reader, uint32_t key, enum level level) {
  struct resource_id id = {.number = (uint16_t)key};
  struct cursor name = cursor_at(reader->tree, key & IS_OFFSET ? key & ~IS_OFFSET : 0, false);
  if (key & IS_OFFSET)
    id = (struct resource_id){.name = cursor_span(&name, (size_t)cursor_u16(&name) * UNIT_SIZE)};
  if (level == LEVEL_LANGUAGE)
    reader->resource.language = id.number;
  else
    *(level == LEVEL_TYPE ? &reader->resource.type : &reader->resource.name) = id;
  return !name.failed && !(level == LEVEL_LANGUAGE && id.name.data);
}

static bool read_directory(struct tree_reader *reader, uint32_t offset, enum level level) {
  struct cursor table = cursor_at(reader->tree, (uint64_t)offset + COUNTS_OFFSET, false);
  unsigned count = cursor_u16(&table);
  for (count += cursor_u16(&table); count; count--) {
    uint32_t key = cursor_u32(&table);
    uint32_t value = cursor_u32(&table);
    bool is_leaf = level == LEVEL_LANGUAGE;
    if (table.failed || !spend(reader, SHARING_LIMIT) || !read_key(reader, key, level) ||
        is_leaf == (bool)(value & IS_OFFSET) ||
        !(is_leaf ? read_data_entry(reader, value)
                  : read_directory(reader, value & ~IS_OFFSET, level + 1)))
      return false;
  }
  return !table.failed;
}

static bool read_tree(struct tree_reader *reader, struct error *error) {
  reader->budget = reader->file->bytes.size * SHARING_LIMIT;
  return reader->tree.size == 0 || read_directory(reader, 0, LEVEL_TYPE) ||
         FAIL(error, "the resource directory is cut short or damaged");
}

static bool read_object_tree(struct tree_reader *reader, const struct coff_section *section,
                             struct error *error) {
  struct span table;
  if (!coff_relocation_table(reader->file, section, &table, error))
    return false;
  struct arena scratch = {0};
  reader->tree = contents_of(reader->file, section);
  reader->relocation_count = table.size / COFF_RELOCATION_SIZE;
  reader->relocations = ARENA_ARRAY(&scratch, struct sort_key, reader->relocation_count);
  for (size_t i = 0; i < reader->relocation_count; i++) {
    struct coff_relocation relocation = coff_relocation_at(table, i);
    reader->relocations[i] =
        (struct sort_key){relocation.address - section->address, relocation.symbol};
  }
  sort_keys(reader->relocations, reader->relocation_count);
  size_t earlier = reader->list->count;
  bool is_read = read_tree(reader, error) &&
                 (reader->list->count - earlier >= reader->relocation_count ||
                  FAIL(error, "the resource section holds more than its directory lists"));
  arena_release(&scratch);
  return is_read;
}

bool resources_read_coff(struct resource_list *list, const struct coff_file *file,
                         const char *origin, struct error *error) {
  struct tree_reader reader = {.file = file, .list = list, .resource = {.origin = origin}};
  if (file->is_image) {
    reader.base = file->header.directories[PE_DIRECTORY_RESOURCES].address;
    reader.tree = image_bytes_at(file, reader.base);
    if (reader.base && reader.tree.size == 0)
      return FAIL(error, "the resource directory is outside the file");
    return !reader.base || read_tree(&reader, error);
  }
  for (uint32_t i = 0; i < file->section_count; i++) {
    struct coff_section section = coff_section_at(file, i);
    if (string_is(section.name, ".rsrc") || string_is(section.name, ".rsrc$01"))
      return read_object_tree(&reader, &section, error);
  }
  return true;
}

/* The tree is walked twice: first with no `bytes`, which measures each of the four parts, and then
   with each part's place as its start. */
struct tree_writer {
  uint8_t *bytes;
  uint64_t directories, names, data_entries, data; /* Where the next of each goes. */
  struct resource_fields *fields;
  bool overflows;
};

static struct resource_id key_at(const struct resource *resource, enum level level) {
  if (level == LEVEL_LANGUAGE)
    return (struct resource_id){.number = resource->language};
  return level == LEVEL_TYPE ? resource->type : resource->name;
}

/* The first resource after FIRST whose key at LEVEL is another. */
static const struct resource *next_key(const struct resource *first, const struct resource *end,
                                       enum level level) {
  const struct resource *next = first + 1;
  while (next < end && resource_id_compare(key_at(first, level), key_at(next, level)) == 0)
    next++;
  return next;
}

static void put(const struct tree_writer *writer, uint64_t offset, uint64_t value, unsigned size) {
  if (writer->bytes)
    store_uint(writer->bytes + offset, value, size, false);
}

/* These three return the field that refers to what they have written. */
static uint64_t write_key(struct tree_writer *writer, struct resource_id id) {
  if (!id.name.data)
    return id.number;
  uint64_t offset = writer->names;
  writer->overflows |= id.name.size / UNIT_SIZE > UINT16_MAX;
  put(writer, offset, id.name.size / UNIT_SIZE, UNIT_SIZE);
  if (writer->bytes)
    memcpy(writer->bytes + offset + UNIT_SIZE, id.name.data, id.name.size);
  writer->names += UNIT_SIZE + id.name.size;
  return offset | IS_OFFSET;
}

static uint64_t write_data_entry(struct tree_writer *writer, const struct resource *resource) {
  uint64_t offset = writer->data_entries;
  put(writer, offset, writer->data, 4);
  put(writer, offset + 4, resource->data.size, 4);
  put(writer, offset + 8, resource->code_page, 4);
  if (writer->bytes)
    VECTOR_PUSH(writer->fields, (uint32_t)offset);
  writer->data_entries += DATA_ENTRY_SIZE;
  writer->data += align_up(resource->data.size, RESOURCE_DATA_ALIGNMENT);
  return offset;
}

static uint64_t write_directory(struct tree_writer *writer, const struct resource *first,
                                const struct resource *end, enum level level) {
  uint64_t names = 0;
  uint64_t numbers = 0;
  for (const struct resource *each = first; each < end; each = next_key(each, end, level))
    ++*(key_at(each, level).name.data ? &names : &numbers);
  uint64_t offset = writer->directories;
  writer->directories += DIRECTORY_SIZE + (names + numbers) * ENTRY_SIZE;
  writer->overflows |= names > UINT16_MAX || numbers > UINT16_MAX;
  put(writer, offset + COUNTS_OFFSET, names | numbers << 16, 4);
  for (uint64_t entry = offset + DIRECTORY_SIZE; first < end; entry += ENTRY_SIZE) {
    const struct resource *next = next_key(first, end, level);
    put(writer, entry, write_key(writer, key_at(first, level)), 4);
    put(writer, entry + 4,
        level == LEVEL_LANGUAGE ? write_data_entry(writer, first)
                                : write_directory(writer, first, next, level + 1),
        4);
    first = next;
  }
  return offset | IS_OFFSET;
}

bool resources_write_directory(const struct resource_list *list, struct buffer *out,
                               struct resource_fields *fields, struct error *error) {
  const struct resource *end = list->count ? list->items + list->count : list->items;
  struct tree_writer sizes = {0};
  write_directory(&sizes, list->items, end, LEVEL_TYPE);
  struct tree_writer writer = {.names = sizes.directories, .fields = fields};
  writer.data_entries = align_up(writer.names + sizes.names, RESOURCE_DATA_ALIGNMENT);
  writer.data = writer.data_entries + sizes.data_entries;
  if (sizes.overflows)
    return FAIL(error, "a resource directory or name is past the limit of %d entries", UINT16_MAX);
  if (writer.data + sizes.data >= IS_OFFSET)
    return FAIL(error, "the resources are past the limit of 2 GiB");
  buffer_fill(out, 0, writer.data);
  writer.bytes = out->data;
  write_directory(&writer, list->items, end, LEVEL_TYPE);
  return true;
}

bool resources_write_section(const struct resource_list *list, struct buffer *out,
                             struct resource_fields *fields, struct error *error) {
  if (!resources_write_directory(list, out, fields, error))
    return false;
  for (size_t i = 0; i < list->count; i++) {
    buffer_append(out, list->items[i].data.data, list->items[i].data.size);
    buffer_align(out, RESOURCE_DATA_ALIGNMENT);
  }
  return true;
}
