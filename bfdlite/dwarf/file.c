/* Finding and loading the DWARF sections of an object file. */
#include "bfdlite/dwarf/file.h"

#include "bfdlite/elf/compression.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/sort.h"

static const char *const kind_suffixes[DWARF_SECTION_KIND_COUNT] = {
    [DWARF_ABBREV] = "abbrev",     [DWARF_ADDR] = "addr",
    [DWARF_ARANGES] = "aranges",   [DWARF_INFO] = "info",
    [DWARF_LINE] = "line",         [DWARF_LINE_STR] = "line_str",
    [DWARF_LOC] = "loc",           [DWARF_LOCLISTS] = "loclists",
    [DWARF_RANGES] = "ranges",     [DWARF_RNGLISTS] = "rnglists",
    [DWARF_STR] = "str",           [DWARF_STR_OFFSETS] = "str_offsets",
    [DWARF_TYPES] = "types",       [DWARF_CU_INDEX] = "cu_index",
    [DWARF_TU_INDEX] = "tu_index",
};

static const uint8_t no_bytes[1];
static const struct dwarf_section missing_section = {.bytes = {no_bytes, 0}, .is_loaded = true};

static void number_sections(struct dwarf_file *file) {
  const struct object *object = &file->object;
  file->number_count = object->elf ? max_u64(object->elf->section_count, 1) : 1;
  for (uint32_t i = 0; i < object->section_count; i++)
    file->number_count = max_u64(file->number_count, object->sections[i].native_index + 1);
  file->by_number = ARENA_ARRAY(&file->arena, const struct object_section *, file->number_count);
  for (uint32_t i = 0; i < object->section_count; i++)
    file->by_number[object->sections[i].native_index] = &object->sections[i];
}

struct dwarf_file *dwarf_file_open(struct span bytes, const char *path) {
  struct dwarf_file *file = allocate_zeroed(1, sizeof *file);
  if (!object_open(&file->object, bytes, &file->arena, NULL)) {
    dwarf_file_close(file);
    return NULL;
  }
  file->path = arena_copy_string(&file->arena, string_of(path));
  file->sections = ARENA_ARRAY(&file->arena, struct dwarf_section, file->object.section_count);
  number_sections(file);
  return file;
}

struct dwarf_file *dwarf_file_open_path(const char *path) {
  struct input_file input;
  if (!input_open_regular(&input, path, NULL))
    return NULL;
  struct dwarf_file *file = dwarf_file_open(input.bytes, path);
  if (file)
    file->input = input;
  else
    input_close(&input);
  return file;
}

void dwarf_file_close(struct dwarf_file *file) {
  if (!file)
    return;
  for (uint32_t i = 0; file->sections && i < file->object.section_count; i++)
    VECTOR_RELEASE(&file->sections[i].relocated);
  if (file->input.storage)
    input_close(&file->input);
  arena_release(&file->arena);
  free(file);
}

static bool is_relocatable(const struct object *object) {
  return !(object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC));
}

/* Firmware may keep code in a section that is not marked as code, so every loaded one counts. */
static uint64_t lowest_code_address(const struct object *object) {
  uint64_t lowest = UINT64_MAX;
  for (uint32_t i = 0; i < object->section_count; i++)
    if ((object->sections[i].flags & OBJECT_SECTION_ALLOC) && object->sections[i].size)
      lowest = min_u64(lowest, object->sections[i].address);
  return lowest == UINT64_MAX ? 0 : lowest;
}

void dwarf_place_sections(struct dwarf_file *file) {
  const struct object *object = &file->object;
  if (!is_relocatable(object)) {
    file->code_start = lowest_code_address(object);
    return;
  }
  file->placement = ARENA_ARRAY(&file->arena, uint64_t, file->number_count);

  uint64_t next = 0;
  for (uint32_t i = 0; i < object->section_count; i++) {
    const struct object_section *section = &object->sections[i];
    if (section->flags & OBJECT_SECTION_ALLOC) {
      file->placement[section->native_index] = next;
      next += section->size;
    }
  }
}

uint64_t dwarf_section_address(const struct dwarf_file *file,
                               const struct object_section *section) {
  return file->placement ? file->placement[section->native_index] : section->address;
}

const char *dwarf_section_suffix(const char *name) {
  if (starts_with(name, ".debug_"))
    return name + strlen(".debug_");
  return starts_with(name, ".zdebug_") ? name + strlen(".zdebug_") : NULL;
}

bool dwarf_section_is(const struct object_section *section, enum dwarf_section_kind kind,
                      bool split) {
  const char *suffix = dwarf_section_suffix(section->name);
  return suffix && starts_with(suffix, kind_suffixes[kind]) &&
         same_text(suffix + strlen(kind_suffixes[kind]), split ? ".dwo" : "");
}

const struct object_section *dwarf_find_section(const struct dwarf_file *file,
                                                enum dwarf_section_kind kind, bool split) {
  for (uint32_t i = 0; i < file->object.section_count; i++) {
    const struct object_section *section = &file->object.sections[i];
    if ((section->flags & OBJECT_SECTION_CONTENTS) && dwarf_section_is(section, kind, split))
      return section;
  }
  return NULL;
}

static int compare_offsets(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool relocate(struct dwarf_file *file, struct dwarf_section *section) {
  const struct object_section *header = section->header;
  if (!(header->flags & OBJECT_SECTION_RELOCATED) || !section->bytes.size)
    return true;
  struct section_copy copy = {arena_copy(&file->arena, section->bytes.data, section->bytes.size),
                              section->bytes.size, file->placement, &section->relocated};
  section->bytes.data = copy.bytes;
  bool sound =
      !file->object.coff || coff_relocate_copy(&file->object, header, &copy, &file->problem);
  for (size_t i = 0; i < COUNT_OF(header->native_relocations); i++)
    if (header->native_relocations[i])
      sound &=
          elf_relocate_copy(file->object.elf, header->native_relocations[i], &copy, &file->problem);
  sort_stable(section->relocated.items, section->relocated.count, sizeof(uint64_t), compare_offsets,
              NULL);
  return sound;
}

/* Outside ELF, only its name says that a section is compressed. */
static bool read_by_name(struct dwarf_file *file, struct dwarf_section *section) {
  struct elf_packed_section packed;
  if (!object_section_bytes(&file->object, section->header, &section->bytes, &file->problem) ||
      !inspect_zdebug_section(section->header->name, section->bytes, &packed, &file->problem))
    return false;
  if (!packed.compression)
    return true;
  uint8_t *contents = arena_allocate(&file->arena, packed.size);
  section->bytes = (struct span){contents, packed.size};
  return elf_unpack_section(&packed, contents, &file->problem);
}

static bool read_from_elf(struct dwarf_file *file, struct dwarf_section *section) {
  const struct elf_file *elf = file->object.elf;
  struct elf_section native = elf_section_at(elf, section->header->native_index);
  return elf_section_contents(elf, &native, &file->arena, &section->bytes, &file->problem);
}

static bool read_contents(struct dwarf_file *file, struct dwarf_section *section) {
  return (file->object.elf ? read_from_elf : read_by_name)(file, section) &&
         (!is_relocatable(&file->object) || relocate(file, section));
}

const struct dwarf_section *dwarf_load(struct dwarf_file *file,
                                       const struct object_section *header) {
  if (!header)
    return &missing_section;
  struct dwarf_section *section = &file->sections[header->index];
  if (section->is_loaded)
    return section;
  section->is_loaded = true;
  section->header = header;
  if (!read_contents(file, section))
    error_add_context(&file->problem, "section %s", header->name);
  if (!section->bytes.size)
    section->bytes = missing_section.bytes;
  return section;
}

const struct dwarf_section *dwarf_load_kind(struct dwarf_file *file, enum dwarf_section_kind kind,
                                            bool split) {
  if (!file->by_kind[split][kind])
    file->by_kind[split][kind] = dwarf_load(file, dwarf_find_section(file, kind, split));
  return file->by_kind[split][kind];
}

bool dwarf_is_relocated_at(const struct dwarf_section *section, uint64_t offset) {
  size_t low = 0;
  size_t high = section->relocated.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (section->relocated.items[middle] < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < section->relocated.count && section->relocated.items[low] == offset;
}
