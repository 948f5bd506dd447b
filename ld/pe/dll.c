/* A DLL as an input: its export table says what can be imported from it. */
#include "ld/pe/view.h"
#include "ld/report/messages.h"

/* The sections of an image, by their addresses. */
struct image_map {
  const struct coff_file *file;
  struct sort_key *starts;
};

/* A section with no flags if there is none. */
static struct coff_section section_with(const struct image_map *map, uint32_t address) {
  size_t count = count_keys_below(map->starts, map->file->section_count, (uint64_t)address + 1);
  return count ? coff_nameless_section_at(map->file, (uint32_t)map->starts[count - 1].item)
               : (struct coff_section){0};
}

/* From ADDRESS to the end of its section. */
static struct span bytes_from(const struct image_map *map, uint32_t address) {
  struct coff_section section = section_with(map, address);
  struct span bytes;
  span_slice(map->file->bytes, section.offset, section.file_size, &bytes);
  return span_from(bytes, address - section.address);
}

struct export_directory {
  const char *library;
  struct span addresses, names, indexes;
};

static bool read_export_directory(const struct image_map *map, struct export_directory *directory) {
  enum {
    NAME = 12,
    ADDRESS_COUNT = 20,
    NAME_COUNT = 24,
    ADDRESSES = 28,
    NAMES = 32,
    INDEXES = 36,
    SIZE = 40
  };
  struct span bytes = bytes_from(map, map->file->header.directories[PE_DIRECTORY_EXPORTS].address);
  if (bytes.size < SIZE)
    return false;
  const uint8_t *at = bytes.data;
  directory->library = span_string(bytes_from(map, load_le32(at + NAME)), 0);
  return directory->library &&
         span_table(bytes_from(map, load_le32(at + ADDRESSES)), 0, load_le32(at + ADDRESS_COUNT),
                    sizeof(uint32_t), &directory->addresses) &&
         span_table(bytes_from(map, load_le32(at + NAMES)), 0, load_le32(at + NAME_COUNT),
                    sizeof(uint32_t), &directory->names) &&
         span_table(bytes_from(map, load_le32(at + INDEXES)), 0, load_le32(at + NAME_COUNT),
                    sizeof(uint16_t), &directory->indexes);
}

/* An export outside the code is a variable, unless it is forwarded to another DLL. */
static bool add_dll_exports(struct view *view, const struct image_map *map) {
  struct pe_extent tables = map->file->header.directories[PE_DIRECTORY_EXPORTS];
  struct export_directory directory;
  if (!tables.size)
    return true;
  if (!read_export_directory(map, &directory))
    return false;
  for (size_t i = 0; i < directory.names.size / sizeof(uint32_t); i++) {
    const char *name =
        span_string(bytes_from(map, load_le32(directory.names.data + i * sizeof(uint32_t))), 0);
    uint64_t offset = load_le16(directory.indexes.data + i * sizeof(uint16_t)) * sizeof(uint32_t);
    if (!name || offset >= directory.addresses.size)
      return false;
    uint32_t address = load_le32(directory.addresses.data + offset);
    bool is_code = address - tables.address < tables.size ||
                   section_with(map, address).flags & COFF_SECTION_EXECUTE;
    add_import(view, directory.library,
               (struct def_export){name, .hint = (uint16_t)i, .is_data = !is_code});
  }
  return true;
}

void describe_dll(struct link *link, struct input *input) {
  struct image_map map = {&input->coff->file, NULL};
  if (!(map.file->flags & COFF_FILE_DLL) &&
      !map.file->header.directories[PE_DIRECTORY_EXPORTS].size)
    bad_input(link, input, "cannot use a program that exports nothing as input to a link");
  map.starts = ARENA_ARRAY(link_arena(link), struct sort_key, map.file->section_count);
  for (uint32_t i = 0; i < map.file->section_count; i++)
    map.starts[i] = (struct sort_key){coff_nameless_section_at(map.file, i).address, i};
  sort_keys(map.starts, map.file->section_count);
  struct view view = start_view(link, input);
  if (!add_dll_exports(&view, &map))
    bad_input(link, input, "its export table is damaged or truncated");
  finish_view(&view);
}
