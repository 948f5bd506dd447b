/* ELF's sections in the neutral view. Tables that only describe other sections (symbols, their
   names, the linker's relocations) are left out. */
#include "bfdlite/elf/compression.h"
#include "bfdlite/elf/section_places.h"
#include "bfdlite/elf/tables.h"
#include "bfdlite/object/elf_view.h"

enum { SMALLEST_PAGE_SIZE = 0x1000 };

/* What the start of its name says about a section that is not loaded. */
static const struct {
  const char *prefix;
  uint32_t flags;
} unloaded_kinds[] = {
    {".debug", OBJECT_SECTION_DEBUGGING | OBJECT_SECTION_OCTETS},
    {".zdebug", OBJECT_SECTION_DEBUGGING | OBJECT_SECTION_OCTETS},
    {".gnu.debuglto_.debug_", OBJECT_SECTION_DEBUGGING | OBJECT_SECTION_OCTETS},
    {".gnu.linkonce.wi.", OBJECT_SECTION_DEBUGGING | OBJECT_SECTION_OCTETS},
    {".gnu.build.attributes", OBJECT_SECTION_OCTETS},
    {".note.gnu", OBJECT_SECTION_OCTETS},
    {".line", OBJECT_SECTION_DEBUGGING},
    {".stab", OBJECT_SECTION_DEBUGGING},
    {".gdb_index", OBJECT_SECTION_DEBUGGING},
};

struct section_reader {
  struct object *object;
  struct elf_view *view;
  uint32_t symbol_names, dynamic_names; /* The string tables of the two symbol tables. */
  const uint64_t *load_addresses;       /* By ELF index. May be null. */
};

/* Most names differ in their second letter, and that test needs no call. */
static inline bool name_starts_with(const char *name, const char *prefix) {
  return name[0] == prefix[0] && name[1] == prefix[1] && starts_with(name, prefix);
}

static uint32_t flags_by_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(unloaded_kinds); i++)
    if (name_starts_with(name, unloaded_kinds[i].prefix))
      return unloaded_kinds[i].flags;
  return 0;
}

static bool is_comdat_group(const struct elf_file *file, const struct elf_section *header) {
  struct cursor words = cursor_at(file->bytes, header->offset, file->encoding.big_endian);
  return header->size && cursor_u32(&words) & GRP_COMDAT;
}

static bool is_zdebug(const struct elf_file *file, const struct elf_section *header,
                      const char *name) {
  struct elf_packed_section packed;
  return name[1] == 'z' && elf_inspect_section(file, header, &packed, NULL) &&
         packed.compression == ELF_COMPRESSION_ZDEBUG;
}

static uint32_t section_flags(const struct elf_file *file, const struct elf_section *header,
                              const char *name) {
  uint32_t flags = header->type == SHT_NOBITS ? 0 : OBJECT_SECTION_CONTENTS;
  if (header->type == SHT_GROUP)
    return flags | OBJECT_SECTION_GROUP | OBJECT_SECTION_READ_ONLY |
           (is_comdat_group(file, header) ? OBJECT_SECTION_LINK_ONCE : 0);
  if (header->flags & SHF_ALLOC)
    flags |= OBJECT_SECTION_ALLOC | (flags ? OBJECT_SECTION_LOAD : 0);
  else
    flags |= flags_by_name(name);
  if (!(header->flags & SHF_WRITE))
    flags |= OBJECT_SECTION_READ_ONLY;
  if (header->flags & SHF_EXECINSTR)
    flags |= OBJECT_SECTION_CODE;
  else if (flags & OBJECT_SECTION_LOAD)
    flags |= OBJECT_SECTION_DATA;
  if (header->flags & SHF_TLS)
    flags |= OBJECT_SECTION_THREAD_LOCAL;
  if (header->flags & SHF_COMPRESSED ||
      (flags & OBJECT_SECTION_DEBUGGING && is_zdebug(file, header, name)))
    flags |= OBJECT_SECTION_COMPRESSED;
  if (header->flags & SHF_EXCLUDE)
    flags |= OBJECT_SECTION_EXCLUDE;
  if (!(header->flags & SHF_GROUP) && name_starts_with(name, ".gnu.linkonce"))
    flags |= OBJECT_SECTION_LINK_ONCE;
  return flags;
}

/* Shows section INDEX, if it is not shown yet. */
static void show_section(const struct section_reader *reader, uint32_t index,
                         const struct elf_section *header) {
  struct object *object = reader->object;
  const struct elf_file *file = object->elf;
  if (reader->view->sections[index])
    return;
  const char *name = elf_section_name(file, header);
  struct object_section *section = &object->sections[object->section_count];
  *section = (struct object_section){
      .name = name,
      .flags = section_flags(file, header, name),
      .index = object->section_count++,
      .native_index = index,
      .alignment_power = elf_view_alignment_power(header->alignment),
      .address = header->address,
      .load_address = reader->load_addresses ? reader->load_addresses[index] : header->address,
      .file_offset = header->offset,
      .size = header->size,
  };
  if (header->size && section->flags & OBJECT_SECTION_LOAD &&
      (header->address - header->offset) % SMALLEST_PAGE_SIZE)
    object->flags &= ~(uint32_t)OBJECT_PAGED;
  reader->view->sections[index] = section;
}

static void show_section_at(const struct section_reader *reader, uint32_t index) {
  struct elf_section header = elf_section_at(reader->object->elf, index);
  if (header.type != SHT_NULL)
    show_section(reader, index, &header);
}

/* The linker's relocations become a property of the section that they apply to. */
static bool attach_relocations(const struct section_reader *reader, uint32_t index,
                               const struct elf_section *header) {
  struct object *object = reader->object;
  bool is_linked = object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC);
  if ((is_linked && header->flags & SHF_ALLOC) || !header->link || !header->info ||
      header->link != reader->view->symbol_tables[OBJECT_SYMBOL_TABLE] ||
      header->info >= object->elf->section_count)
    return false;
  uint32_t subject_type = elf_section_type_at(object->elf, header->info);
  if (subject_type == SHT_NULL || elf_type_holds_relocations(subject_type))
    return false;
  if (!reader->view->sections[header->info])
    show_section_at(reader, header->info);
  struct object_section *section = reader->view->sections[header->info];
  section->native_relocations[header->type != SHT_REL] = index;
  section->flags |= OBJECT_SECTION_RELOCATED;
  object->flags |= OBJECT_HAS_RELOCATIONS;
  return true;
}

static bool is_hidden(const struct section_reader *reader, uint32_t index,
                      const struct elf_section *header) {
  switch (header->type) {
  case SHT_NULL:
  case SHT_SHLIB:
  case SHT_SYMTAB_SHNDX:
    return true;
  case SHT_SYMTAB:
    return !(header->flags & SHF_ALLOC && reader->object->flags & OBJECT_DYNAMIC);
  case SHT_STRTAB:
    return index == reader->view->file.section_names_index || index == reader->symbol_names;
  default:
    return elf_type_holds_relocations(header->type) && attach_relocations(reader, index, header);
  }
}

/* GNU's order lists the dynamic symbols ahead of their names and of their relocations. */
static void show_dependencies(const struct section_reader *reader, uint32_t index,
                              const struct elf_section *header) {
  uint32_t dynamic_symbols = reader->view->symbol_tables[OBJECT_DYNAMIC_TABLE];
  if (!dynamic_symbols || reader->view->sections[dynamic_symbols])
    return;
  if (elf_type_holds_relocations(header->type) && header->link == dynamic_symbols)
    show_section_at(reader, dynamic_symbols);
  for (uint32_t i = 1; index == reader->dynamic_names && i <= dynamic_symbols; i++)
    if (elf_section_at(reader->object->elf, i).link == index)
      show_section_at(reader, i);
}

static void note_symbol_table(struct section_reader *reader, uint32_t index) {
  struct elf_section header = elf_section_at(reader->object->elf, index);
  bool is_dynamic = header.type == SHT_DYNSYM;
  uint32_t *table =
      &reader->view->symbol_tables[is_dynamic ? OBJECT_DYNAMIC_TABLE : OBJECT_SYMBOL_TABLE];
  if (*table)
    return;
  *table = index;
  *(is_dynamic ? &reader->dynamic_names : &reader->symbol_names) = header.link;
  reader->object->flags |= OBJECT_HAS_SYMBOLS;
}

/* Finds the tables that decide how other sections are shown, and checks every name. */
static bool survey_sections(struct section_reader *reader, struct error *error) {
  const struct elf_file *file = reader->object->elf;
  bool has_symbol_versions = false;
  bool has_version_names = false;
  for (uint32_t i = 1; i < file->section_count; i++) {
    uint32_t type = elf_section_type_at(file, i);
    if (!elf_section_name_at(file, i))
      return FAIL(error, OBJECT_NOT_RECOGNIZED ": the name of section %u is out of bounds", i);
    if (type == SHT_SYMTAB || type == SHT_DYNSYM)
      note_symbol_table(reader, i);
    has_symbol_versions |= type == SHT_GNU_versym;
    has_version_names |= type == SHT_GNU_verdef || type == SHT_GNU_verneed;
  }
  reader->view->has_versions = has_symbol_versions && has_version_names;
  return true;
}

bool elf_view_read_sections(struct object *object, struct error *error) {
  const struct elf_file *file = object->elf;
  struct section_reader reader = {.object = object, .view = elf_view_of(object)};
  if (file->segment_count)
    object->flags |= OBJECT_PAGED;
  if (!survey_sections(&reader, error))
    return false;
  reader.load_addresses = elf_load_addresses(file, object->arena);
  object->sections = ARENA_ARRAY(object->arena, struct object_section, file->section_count);
  reader.view->sections = ARENA_ARRAY(object->arena, struct object_section *, file->section_count);
  for (uint32_t i = 1; i < file->section_count; i++) {
    struct elf_section header = elf_section_at(file, i);
    show_dependencies(&reader, i, &header);
    if (!is_hidden(&reader, i, &header))
      show_section(&reader, i, &header);
  }
  return true;
}

void elf_view_unpack_sections(struct object *object) {
  for (uint32_t i = 0; i < object->section_count; i++) {
    struct object_section *section = &object->sections[i];
    if (!(section->flags & OBJECT_SECTION_COMPRESSED) ||
        !(section->flags & OBJECT_SECTION_DEBUGGING))
      continue;
    struct elf_section header = elf_section_at(object->elf, section->native_index);
    struct elf_packed_section packed;
    if (!elf_inspect_section(object->elf, &header, &packed, NULL))
      continue;
    section->flags |= OBJECT_SECTION_UNPACKED;
    section->size = packed.size;
    section->alignment_power = elf_view_alignment_power(packed.alignment);
  }
}

bool elf_view_section_bytes(struct object *object, const struct object_section *section,
                            struct span *bytes, struct error *error) {
  if (!(section->flags & OBJECT_SECTION_UNPACKED))
    return object_stored_bytes(object, section, bytes, error);
  struct elf_section header = elf_section_at(object->elf, section->native_index);
  return elf_section_contents(object->elf, &header, object->arena, bytes, error);
}
