/* Writes a package: its sections, and the two indexes from ids to units. */
#include "bfdlite/image/write.h"
#include "binutils/dwp/package.h"
#include "support/buffer.h"
#include "support/diagnostics.h"

enum { CELL_SIZE = 4, ID_SIZE = 8 };

struct index_writer {
  const struct unit_list *units;
  struct buffer bytes;
  bool big_endian;
  enum column used[COLUMN_COUNT];
  unsigned used_count;
};

static void put(struct index_writer *index, uint64_t value, unsigned size) {
  buffer_append_uint(&index->bytes, value, size, index->big_endian);
}

static void find_used_columns(struct index_writer *index, unsigned version) {
  for (enum column column = 0; column < COLUMN_COUNT; column++) {
    size_t i = 0;
    while (i < index->units->count && index->units->items[i]->parts[column].size == 0)
      i++;
    if (i < index->units->count && column_number(column, version))
      index->used[index->used_count++] = column;
  }
}

/* The ids, and then the rows, of a table that is at most two thirds full. Rows count from 1. */
static void put_hash_table(struct index_writer *index, size_t slot_count, struct arena *arena) {
  uint32_t *rows = ARENA_ARRAY(arena, uint32_t, slot_count);
  size_t mask = slot_count - 1;
  for (uint32_t row = 1; row <= index->units->count; row++) {
    uint64_t id = index->units->items[row - 1]->id;
    size_t slot = id & mask;
    while (rows[slot])
      slot = (slot + ((id >> 32 & mask) | 1)) & mask;
    rows[slot] = row;
  }
  for (size_t slot = 0; slot < slot_count; slot++)
    put(index, rows[slot] ? index->units->items[rows[slot] - 1]->id : 0, ID_SIZE);
  for (size_t slot = 0; slot < slot_count; slot++)
    put(index, rows[slot], CELL_SIZE);
}

static struct span make_index(struct package *package, const struct unit_list *units) {
  struct index_writer index = {.units = units, .big_endian = package->model->encoding.big_endian};
  size_t slot_count = (size_t)1 << bit_width(units->count + units->count / 2);
  find_used_columns(&index, package->version);
  /* GNU's version takes four bytes. The standard's takes two, and two of padding. */
  unsigned version_size = package->version == GNU_INDEX ? CELL_SIZE : CELL_SIZE / 2;
  put(&index, package->version, version_size);
  buffer_fill(&index.bytes, 0, CELL_SIZE - version_size);
  put(&index, index.used_count, CELL_SIZE);
  put(&index, units->count, CELL_SIZE);
  put(&index, slot_count, CELL_SIZE);
  put_hash_table(&index, slot_count, &package->arena);
  for (unsigned i = 0; i < index.used_count; i++)
    put(&index, column_number(index.used[i], package->version), CELL_SIZE);
  for (size_t row = 0; row < units->count; row++)
    for (unsigned i = 0; i < index.used_count; i++)
      put(&index, units->items[row]->parts[index.used[i]].offset, CELL_SIZE);
  for (size_t row = 0; row < units->count; row++)
    for (unsigned i = 0; i < index.used_count; i++)
      put(&index, units->items[row]->parts[index.used[i]].size, CELL_SIZE);
  return buffer_span(&index.bytes);
}

static void add_section(struct image *image, const char *name, const struct span *pieces,
                        size_t count, uint64_t flags) {
  struct image_section section = {.name = name,
                                  .type = SHT_PROGBITS,
                                  .flags = flags,
                                  .alignment = 1,
                                  .entry_size = flags & SHF_STRINGS ? 1 : 0,
                                  .pieces = pieces,
                                  .piece_count = count};
  for (size_t i = 0; i < count; i++)
    section.size += pieces[i].size;
  if (section.size)
    image_add_section(image, &section);
}

void save_package(struct package *package, const char *path) {
  const struct elf_header *model = &package->model->header;
  struct image image;
  image_init(&image, package->model->encoding, ET_REL, model->machine, true);
  image.header.flags = model->flags;
  for (enum column column = 0; column < COLUMN_COUNT; column++)
    add_section(&image, columns[column].section, package->sections[column].items,
                package->sections[column].count, SHF_EXCLUDE);
  add_section(&image, ".debug_str.dwo", &package->strings, 1,
              SHF_EXCLUDE | SHF_MERGE | SHF_STRINGS);
  struct span code_index = make_index(package, &package->code_units);
  struct span type_index = make_index(package, &package->type_units);
  add_section(&image, ".debug_cu_index", &code_index, 1, 0);
  add_section(&image, ".debug_tu_index", &type_index, package->type_units.count ? 1 : 0, 0);
  struct error error;
  if (!image_save(&image, path, OUTPUT_DATA, &error))
    fatal("%s: %s", path, error.message);
}
