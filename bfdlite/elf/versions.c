#include "bfdlite/elf/versions.h"

#include "bfdlite/elf/dynamic.h"
#include "support/bits.h"

struct elf_version_chain elf_version_chain(const struct elf_file *file,
                                           const struct elf_section *section) {
  struct elf_version_chain chain = {.big_endian = file->encoding.big_endian,
                                    .remaining = section->info};
  elf_section_bytes(file, section, &chain.section, NULL);
  return chain;
}

static struct cursor start_record(const struct elf_version_chain *chain) {
  return cursor_at(chain->section, chain->offset, chain->big_endian);
}

/* Reads vd_aux or vn_aux: the distance to the current record's COUNT auxiliary records. */
static struct elf_version_chain read_auxiliary_chain(const struct elf_version_chain *chain,
                                                     struct cursor *record, uint16_t count) {
  return (struct elf_version_chain){chain->section, chain->big_endian,
                                    .offset = chain->offset + cursor_u32(record),
                                    .remaining = count};
}

/* Every record ends with the distance to the next, which is zero in the last. */
static bool finish_record(struct elf_version_chain *chain, struct cursor *record) {
  uint32_t distance = cursor_u32(record);
  if (chain->remaining == 0)
    return false;
  chain->offset += distance;
  chain->remaining = distance ? chain->remaining - 1 : 0;
  chain->failed |= record->failed;
  return !record->failed;
}

bool elf_next_version_definition(struct elf_version_chain *chain,
                                 struct elf_version_definition *definition) {
  struct cursor record = start_record(chain);
  definition->offset = chain->offset;
  definition->revision = cursor_u16(&record);
  definition->flags = cursor_u16(&record);
  definition->index = cursor_u16(&record);
  definition->name_count = cursor_u16(&record);
  definition->hash = cursor_u32(&record);
  definition->names = read_auxiliary_chain(chain, &record, definition->name_count);
  return finish_record(chain, &record);
}

bool elf_next_version_name(struct elf_version_chain *chain, struct elf_version_name *name) {
  struct cursor record = start_record(chain);
  name->offset = chain->offset;
  name->name_offset = cursor_u32(&record);
  return finish_record(chain, &record);
}

bool elf_next_version_library(struct elf_version_chain *chain,
                              struct elf_version_library *library) {
  struct cursor record = start_record(chain);
  library->offset = chain->offset;
  library->revision = cursor_u16(&record);
  library->need_count = cursor_u16(&record);
  library->name_offset = cursor_u32(&record);
  library->needs = read_auxiliary_chain(chain, &record, library->need_count);
  return finish_record(chain, &record);
}

bool elf_next_version_need(struct elf_version_chain *chain, struct elf_version_need *need) {
  struct cursor record = start_record(chain);
  need->offset = chain->offset;
  need->hash = cursor_u32(&record);
  need->flags = cursor_u16(&record);
  need->index = cursor_u16(&record);
  need->name_offset = cursor_u32(&record);
  return finish_record(chain, &record);
}

/* Where a file keeps its versions. */
struct version_tables {
  struct elf_version_chain definitions, libraries;
  struct span symbol_versions, definition_names, library_names;
};

static struct version_tables tables_from_sections(const struct elf_file *file) {
  struct elf_section definitions =
      elf_section_at(file, elf_find_section_of_type(file, SHT_GNU_verdef));
  struct elf_section libraries =
      elf_section_at(file, elf_find_section_of_type(file, SHT_GNU_verneed));
  struct elf_section symbols = elf_section_at(file, elf_find_section_of_type(file, SHT_GNU_versym));
  struct version_tables tables = {
      .definitions = elf_version_chain(file, &definitions),
      .libraries = elf_version_chain(file, &libraries),
      .definition_names = elf_string_table(file, definitions.link),
      .library_names = elf_string_table(file, libraries.link),
  };
  elf_section_bytes(file, &symbols, &tables.symbol_versions, NULL);
  return tables;
}

struct elf_version_chain elf_dynamic_version_chain(const struct elf_file *file,
                                                   const struct elf_dynamic *dynamic,
                                                   uint64_t address_tag, uint64_t count_tag) {
  return (struct elf_version_chain){elf_dynamic_table(file, dynamic, address_tag, UINT64_MAX),
                                    file->encoding.big_endian,
                                    .remaining = (uint32_t)elf_dynamic_value(dynamic, count_tag)};
}

static struct version_tables tables_from_dynamic(const struct elf_file *file) {
  struct elf_dynamic dynamic;
  elf_open_dynamic(file, &dynamic, NULL);
  return (struct version_tables){
      .definitions = elf_dynamic_version_chain(file, &dynamic, DT_VERDEF, DT_VERDEFNUM),
      .libraries = elf_dynamic_version_chain(file, &dynamic, DT_VERNEED, DT_VERNEEDNUM),
      .symbol_versions = elf_dynamic_table(file, &dynamic, DT_VERSYM, UINT64_MAX),
      .definition_names = dynamic.strings,
      .library_names = dynamic.strings,
  };
}

/* The first pass, before `by_index` is allocated, only finds the highest index. */
static void record_version(struct elf_versions *versions, uint16_t index,
                           struct elf_version version) {
  index &= ELF_VERSION_INDEX_MASK;
  if (!versions->by_index)
    versions->count = (uint32_t)max_u64(versions->count, index + 1U);
  else if (!versions->by_index[index].name)
    versions->by_index[index] = version;
}

static void record_versions(struct elf_versions *versions, struct version_tables tables) {
  struct elf_version_definition definition;
  struct elf_version_name name;
  while (elf_next_version_definition(&tables.definitions, &definition))
    if (elf_next_version_name(&definition.names, &name))
      record_version(versions, definition.index,
                     (struct elf_version){span_string(tables.definition_names, name.name_offset),
                                          NULL, definition.flags});

  /* Damaged libraries may all share one long chain, so the count is bounded by the indexes. */
  struct elf_version_library library;
  struct elf_version_need need;
  for (unsigned seen = 0; elf_next_version_library(&tables.libraries, &library);) {
    const char *library_name = span_string(tables.library_names, library.name_offset);
    for (; seen <= ELF_VERSION_INDEX_MASK && elf_next_version_need(&library.needs, &need); seen++)
      record_version(versions, need.index,
                     (struct elf_version){span_string(tables.library_names, need.name_offset),
                                          library_name ? library_name : "", need.flags});
  }
}

struct elf_versions elf_read_versions(const struct elf_file *file, struct arena *arena) {
  struct version_tables tables =
      file->section_count ? tables_from_sections(file) : tables_from_dynamic(file);
  struct elf_versions versions = {.big_endian = file->encoding.big_endian,
                                  .symbol_versions = tables.symbol_versions};
  record_versions(&versions, tables);
  versions.by_index = ARENA_ARRAY(arena, struct elf_version, versions.count);
  record_versions(&versions, tables);
  return versions;
}
