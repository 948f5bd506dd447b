/* Chooses one unit for each id, and gives every part its place in the package. */
#include "binutils/dwp/package.h"
#include "support/diagnostics.h"
#include "support/name_map.h"

#include <inttypes.h>

struct gathering {
  struct package *package;
  struct name_map type_ids;
  uint64_t sizes[COLUMN_COUNT];
};

static struct string id_as_name(const uint64_t *id) {
  return (struct string){(const char *)id, sizeof *id};
}

bool package_has_unit(const struct package *package, uint64_t id) {
  return name_map_find(&package->code_ids, id_as_name(&id));
}

/* Returns the offset of BYTES in the package's section. */
static uint32_t append(struct gathering *gathering, enum column column, struct span bytes) {
  uint64_t offset = gathering->sizes[column];
  gathering->sizes[column] += bytes.size;
  if (gathering->sizes[column] > UINT32_MAX)
    fatal("%s passes the limit of 4 GiB that a package's index sets", columns[column].section);
  if (bytes.size)
    VECTOR_PUSH(&gathering->package->sections[column], bytes);
  return (uint32_t)offset;
}

/* A type is the same wherever its signature occurs. A unit of code may come twice only as a copy.
 */
static bool is_first(struct gathering *gathering, struct unit *unit) {
  struct name_map *ids = unit->is_type ? &gathering->type_ids : &gathering->package->code_ids;
  struct name_entry *entry = name_map_insert(ids, id_as_name(&unit->id));
  const struct unit *first = entry->pointer;
  if (!first)
    entry->pointer = unit;
  else if (!unit->is_type && (first->bytes.size != unit->bytes.size ||
                              memcmp(first->bytes.data, unit->bytes.data, unit->bytes.size) != 0))
    fatal("%s: duplicate DWO ID %#018" PRIx64 ": %s has another unit with it", unit->input->path,
          unit->id, first->input->path);
  return !first;
}

static void add_input(struct gathering *gathering, const struct input *input) {
  struct package *package = gathering->package;
  uint32_t starts[COLUMN_COUNT];
  bool is_used = false;
  for (size_t i = 0; i < input->units.count; i++) {
    struct unit *unit = input->units.items[i];
    if (!is_first(gathering, unit))
      continue;
    for (enum column column = FIRST_SHARED_COLUMN; column < COLUMN_COUNT; column++) {
      if (!is_used)
        starts[column] = append(gathering, column, input->sections[column]);
      if (unit->parts[column].size)
        unit->parts[column].offset += starts[column];
    }
    is_used = true;
    unit->parts[unit->column] = (struct dwarf_contribution){
        append(gathering, unit->column, unit->bytes), (uint32_t)unit->bytes.size};
    struct unit_list *list = unit->is_type ? &package->type_units : &package->code_units;
    VECTOR_PUSH(list, unit);
  }
}

static void require_same_kind(const struct input *input, const struct input *first) {
  const struct object *object = &input->file->object;
  if (!same_text(object->format_name, first->file->object.format_name))
    fatal("%s is %s, but %s is %s", input->path, object->format_name, first->path,
          first->file->object.format_name);
  if (input->version != first->version)
    fatal("%s and %s cannot share a package, since one has DWARF 4 and the other DWARF 5",
          first->path, input->path);
}

void gather_units(struct package *package) {
  struct gathering gathering = {.package = package};
  const struct input *first = NULL;
  for (size_t i = 0; i < package->input_count; i++) {
    const struct input *input = &package->inputs[i];
    if (input->units.count == 0)
      continue;
    first = first ? first : input;
    require_same_kind(input, first);
    add_input(&gathering, input);
  }
  if (!first)
    fatal("the inputs have no units");
  package->version = first->version;
  package->model = first->file->object.elf;
}
