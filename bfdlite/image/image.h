/* An object file or a program as something to build or edit: sections, symbols and relocations that
   refer to each other by their index in the image. An index never changes, since nothing is taken
   out of the lists: an entry is only marked as removed. The writer numbers what is left.

   The image holds no section for what the writer makes by itself: the symbol table, the string
   tables, and the relocation section that follows each section with relocations.
   ELF's types and flags are the vocabulary for every format. What only COFF can say is in the
   fields called `coff`, where zero asks for what follows from the rest.
   Names and contents are not copied, and must stay valid until the image has been written. */
#ifndef BINLITE_BFDLITE_IMAGE_IMAGE_H
#define BINLITE_BFDLITE_IMAGE_IMAGE_H

#include "bfdlite/coff/format.h"
#include "bfdlite/elf/tables.h"
#include "support/arena.h"
#include "support/vector.h"

/* As a section's `link`, the symbol table that the writer makes. */
#define IMAGE_LINK_TO_SYMBOLS UINT32_MAX

/* As a symbol's `special_section`, COFF's stand-in for a symbol that only debuggers read. */
enum { IMAGE_SECTION_DEBUG = SHN_LOOS };

struct image_coff_section {
  /* COFF_SECTION_ flags. The writer sets those for the alignment, COMDAT and many relocations. */
  uint32_t characteristics;
  uint32_t associate; /* With COFF_SELECT_ASSOCIATED, the section that decides whether it stays. */
  uint32_t checksum;
  uint32_t padding;  /* How many of its last bytes the size in its definition leaves out. */
  uint8_t selection; /* An enum coff_selection, or 0 for a section that is not COMDAT. */
  /* Its relocations are not written. Each marks 32 bits that take its symbol's number. */
  bool lists_symbols;
};

struct image_section {
  const char *name;
  uint32_t type;
  uint64_t flags, address, alignment, entry_size;
  uint64_t size;

  /* The contents are the SIZE bytes at `data` or, if there are any, the pieces, which add up to
     SIZE. Null data stands for zeros, in a piece too. */
  const uint8_t *data;
  const struct span *pieces;
  size_t piece_count;

  /* `link` is a section's index. So is `info` with SHF_INFO_LINK, SHT_REL or SHT_RELA. */
  uint32_t link, info;

  /* A member of a group names its SHT_GROUP section here, and the writer adds SHF_GROUP. That
     section has its signature symbol in `info`, and the writer makes its contents. */
  uint32_t group;
  uint32_t group_flags; /* In the SHT_GROUP section: GRP_COMDAT or 0. */

  /* Each `symbol` is an index in the image. For a section that was loaded from a file, the array
     is null and the entries are still as they were stored: see image_relocation_at. */
  const struct elf_relocation *relocations;
  size_t relocation_count;
  const uint8_t *stored_relocations;
  bool relocations_have_addends;
  bool relocations_are_compact; /* They are written as SHT_CREL. */

  struct image_coff_section coff;

  uint32_t symbol; /* Its STT_SECTION symbol, or 0. */
  bool is_removed;
  bool is_not_loaded; /* Allocated, yet left out of a raw memory image. */

  /* For a linked file. A section that is placed keeps its file offset; the others follow. */
  bool is_placed;
  uint64_t offset, load_address;
  uint64_t stored_load_address; /* In the file that it was loaded from. */
};

struct image_symbol {
  const char *name;
  uint64_t value, size;
  uint32_t section;         /* Or 0, and then `special_section` says what the symbol is. */
  uint16_t special_section; /* SHN_UNDEF, SHN_ABS, SHN_COMMON, or one of the machine's. */
  uint8_t binding, type, other;
  bool is_removed;

  uint8_t coff_class;      /* Its storage class. */
  uint32_t coff_auxiliary; /* From image_add_auxiliary. */
};

/* The rest of a COFF symbol. One that has none of these gets what is usual: an STT_FILE symbol its
   name in auxiliary records, an STT_SECTION symbol the section's definition, any other no records.
 */
struct image_auxiliary {
  uint16_t symbol_type; /* COFF's own type, if it says more than STT_FUNC does. */
  uint8_t count;        /* Of the records. */
  /* Symbols that the first record names, or 0: a weak external's default or a function's tag, and
     the symbol that follows a function or a block. */
  uint32_t tag, next;
  uint8_t weak_search; /* An enum coff_weak_search. */
  struct span records; /* As a file stored them. If this is empty, the rest of them is zeros. */
};

struct image_auxiliary_list VECTOR(struct image_auxiliary);

struct image_coff {
  const struct target *target; /* Null in an ELF image. */
  enum coff_kind kind; /* An object with too many sections for COFF_OBJECT is written as big. */
  uint16_t flags;      /* COFF_FILE_ flags. */
  uint32_t time;
  struct image_auxiliary_list auxiliaries;
  /* For each record of the file that was loaded, its symbol. Zero for an auxiliary record. */
  const uint32_t *indexes_of_records;
};

struct image_section_list VECTOR(struct image_section);
struct image_symbol_list VECTOR(struct image_symbol);
struct image_segment_list VECTOR(struct elf_segment);

struct image {
  struct elf_encoding encoding;
  /* The writer fills in the sizes, the counts and the offset of the section table. */
  struct elf_header header;
  bool uses_addends; /* The kind of relocations that a new section gets. */

  /* Entry 0 of both is the null one. Symbols may come in any order: the writer puts the local
     ones first, and otherwise keeps the order. It also puts group sections first. */
  struct image_section_list sections;
  struct image_symbol_list symbols;
  struct image_segment_list segments; /* Written as they are. */

  struct image_coff coff;

  bool keeps_empty_symbol_table;
  bool omits_section_table; /* Then the file has only what its segments hold. */

  /* Of the file that the image was loaded from. */
  struct elf_encoding stored_encoding;
  struct span stored_symbol_names;
  bool swaps_relocation_fields;
  struct arena arena; /* For names and relocations that could not be used as they were stored. */
};

/* An image with only the null section and the null symbol. TYPE is ET_REL or another. */
void image_init(struct image *image, struct elf_encoding encoding, uint16_t type, uint16_t machine,
                bool uses_addends);

/* The same for an object in TARGET's format, whichever that is. */
void image_init_object(struct image *image, const struct target *target);

void image_release(struct image *image);

/* These return the new index. They may move the list, and so spoil pointers into it. */
uint32_t image_add_section(struct image *image, const struct image_section *section);

static inline uint32_t image_add_symbol(struct image *image, const struct image_symbol *symbol) {
  VECTOR_PUSH(&image->symbols, *symbol);
  return (uint32_t)image->symbols.count - 1;
}

/* Returns the value for a symbol's `coff_auxiliary`. */
static inline uint32_t image_add_auxiliary(struct image *image,
                                           const struct image_auxiliary *auxiliary) {
  VECTOR_PUSH(&image->coff.auxiliaries, *auxiliary);
  return (uint32_t)image->coff.auxiliaries.count;
}

/* Null for a symbol that has none. */
static inline const struct image_auxiliary *image_auxiliary_of(const struct image *image,
                                                               const struct image_symbol *symbol) {
  return symbol->coff_auxiliary ? &image->coff.auxiliaries.items[symbol->coff_auxiliary - 1] : NULL;
}

/* The symbol that a COFF weak external stands for if nothing defines it, or 0. */
static inline uint32_t image_weak_default(const struct image *image,
                                          const struct image_symbol *symbol) {
  const struct image_auxiliary *auxiliary = image_auxiliary_of(image, symbol);
  return auxiliary && auxiliary->weak_search ? auxiliary->tag : 0;
}

/* The index of the section's STT_SECTION symbol, which is added on first use. */
uint32_t image_section_symbol(struct image *image, uint32_t section);

/* The index of the first section with NAME that is not removed, or 0. It tries them all. */
uint32_t image_find_section(const struct image *image, const char *name);

/* Gives the section a copy of its relocations in ARENA, for the caller to change. */
struct elf_relocation *image_own_relocations(const struct image *image,
                                             struct image_section *section, struct arena *arena);

static inline bool image_info_is_section(const struct image_section *section) {
  return (section->flags & SHF_INFO_LINK) || section->type == SHT_REL || section->type == SHT_RELA;
}

static inline bool image_symbol_is_undefined(const struct image_symbol *symbol) {
  return !symbol->section && symbol->special_section == SHN_UNDEF;
}

/* Whether the section takes room in the file. */
static inline bool image_section_has_contents(const struct image_section *section) {
  return section->type != SHT_NOBITS;
}

/* Little-endian MIPS64 alone stores a relocation's symbol and type the other way round.
   This turns either order into the other. */
static ALWAYS_INLINE struct elf_relocation
image_reorder_relocation(const struct image *image, struct elf_relocation relocation) {
  if (LIKELY(!image->swaps_relocation_fields))
    return relocation;
  return (struct elf_relocation){relocation.offset, relocation.symbol, relocation.type,
                                 relocation.addend};
}

/* INDEX is below the section's count. A stored entry's symbol has not been checked. */
static ALWAYS_INLINE struct elf_relocation
image_relocation_at(const struct image *image, const struct image_section *section, size_t index) {
  if (section->relocations)
    return section->relocations[index];
  struct elf_relocation_table table = {image->stored_encoding, section->relocations_have_addends,
                                       section->relocation_count, section->stored_relocations};
  return image_reorder_relocation(image, elf_relocation_at(&table, index));
}

#endif
