/* GNU symbol versions: those that a file defines, those that it needs, and each symbol's own. */
#ifndef BINLITE_BFDLITE_ELF_VERSIONS_H
#define BINLITE_BFDLITE_ELF_VERSIONS_H

#include "bfdlite/elf/file.h"
#include "support/arena.h"
#include "support/cursor.h"

enum { ELF_VERSION_HIDDEN = 0x8000, ELF_VERSION_INDEX_MASK = 0x7fff };

/* Version records are linked lists within one section. A chain walks one such list. */
struct elf_version_chain {
  struct span section;
  bool big_endian, failed;
  uint64_t offset;
  uint32_t remaining;
};

/* In these records `offset` is the record's own place in its section. */
struct elf_version_definition {
  uint64_t offset;
  uint16_t revision, flags, index, name_count;
  uint32_t hash;
  struct elf_version_chain names; /* Its own name, then those of its parents. */
};

struct elf_version_name {
  uint64_t offset;
  uint32_t name_offset;
};

struct elf_version_library {
  uint64_t offset;
  uint16_t revision, need_count;
  uint32_t name_offset;
  struct elf_version_chain needs;
};

struct elf_version_need {
  uint64_t offset;
  uint16_t flags, index;
  uint32_t hash, name_offset;
};

/* The chain of definitions in an SHT_GNU_verdef section, or of libraries in SHT_GNU_verneed. */
struct elf_version_chain elf_version_chain(const struct elf_file *file,
                                           const struct elf_section *section);

/* The same as the loader finds it, by DT_VERDEF and DT_VERDEFNUM or their like for needs. */
struct elf_dynamic;
struct elf_version_chain elf_dynamic_version_chain(const struct elf_file *file,
                                                   const struct elf_dynamic *dynamic,
                                                   uint64_t address_tag, uint64_t count_tag);

/* Each returns false at the end of its chain, which has failed if a record was out of bounds. */
bool elf_next_version_definition(struct elf_version_chain *chain,
                                 struct elf_version_definition *definition);
bool elf_next_version_name(struct elf_version_chain *chain, struct elf_version_name *name);
bool elf_next_version_library(struct elf_version_chain *chain, struct elf_version_library *library);
bool elf_next_version_need(struct elf_version_chain *chain, struct elf_version_need *need);

struct elf_version {
  const char *name;    /* Null for an index that nothing defines. */
  const char *library; /* Where a needed version comes from. Null for one defined here. */
  uint16_t flags;
};

/* All of the above, gathered for looking up the dynamic symbols. */
struct elf_versions {
  bool big_endian;
  struct span symbol_versions; /* SHT_GNU_versym. Empty if the file has no versions. */
  struct elf_version *by_index;
  uint32_t count;
};

/* Finds the tables by their sections or, in a file without any, through its dynamic section.
   What is damaged is left out. */
struct elf_versions elf_read_versions(const struct elf_file *file, struct arena *arena);

/* A dynamic symbol's version index, with its ELF_VERSION_HIDDEN bit. */
static inline uint16_t elf_symbol_version(const struct elf_versions *versions, uint32_t symbol) {
  uint64_t offset = (uint64_t)symbol * 2;
  if (!span_holds(versions->symbol_versions, offset, 2))
    return VER_NDX_GLOBAL;
  return (uint16_t)load_uint(versions->symbol_versions.data + offset, 2, versions->big_endian);
}

/* The version with that index, or null. Index 1 is the file's own name, if it defines versions. */
static inline const struct elf_version *elf_version_at(const struct elf_versions *versions,
                                                       uint16_t index) {
  index &= ELF_VERSION_INDEX_MASK;
  return index < versions->count && versions->by_index[index].name ? &versions->by_index[index]
                                                                   : NULL;
}

#endif
