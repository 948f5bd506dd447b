/* The format-neutral view of an object file: its sections, symbols and relocations as nm, size,
   objdump and addr2line show them. Opening reads the section table alone. Everything else is
   decoded on request into the object's arena, so one thread at a time may make requests; what
   they return may be read from any thread. */
#ifndef BINLITE_BFDLITE_OBJECT_OBJECT_H
#define BINLITE_BFDLITE_OBJECT_OBJECT_H

#include "bfdlite/elf/file.h"
#include "bfdlite/target/target.h"
#include "support/arena.h"

enum object_section_flag {
  OBJECT_SECTION_CONTENTS = 1 << 0,
  OBJECT_SECTION_ALLOC = 1 << 1,
  OBJECT_SECTION_LOAD = 1 << 2,
  OBJECT_SECTION_RELOCATED = 1 << 3,
  OBJECT_SECTION_READ_ONLY = 1 << 4,
  OBJECT_SECTION_CODE = 1 << 5,
  OBJECT_SECTION_DATA = 1 << 6,
  OBJECT_SECTION_DEBUGGING = 1 << 7,
  OBJECT_SECTION_EXCLUDE = 1 << 8,
  OBJECT_SECTION_OCTETS = 1 << 9,
  OBJECT_SECTION_THREAD_LOCAL = 1 << 10,
  OBJECT_SECTION_GROUP = 1 << 11,
  OBJECT_SECTION_LINK_ONCE = 1 << 12,
  OBJECT_SECTION_UNPACKED = 1 << 13,
  /* These mark the stand-ins for symbols that lie in no section. */
  OBJECT_SECTION_UNDEFINED = 1 << 14,
  OBJECT_SECTION_ABSOLUTE = 1 << 15,
  OBJECT_SECTION_COMMON = 1 << 16,
  /* Only COFF has these. The first two are other kinds of LINK_ONCE. */
  OBJECT_SECTION_SAME_SIZE = 1 << 17,
  OBJECT_SECTION_SAME_CONTENTS = 1 << 18,
  OBJECT_SECTION_SHARED = 1 << 19,
  OBJECT_SECTION_UNREADABLE = 1 << 20,
  OBJECT_SECTION_COMPRESSED = 1 << 21, /* In the file, whether or not it is UNPACKED. */
  OBJECT_SECTION_PRESUMED = 1 << 22,   /* A stand-in, for a file that has no table of sections. */
};

struct object_section {
  const char *name;
  uint32_t flags;
  uint32_t index;        /* Among the object's sections. */
  uint32_t native_index; /* In the format's own table, or 0 for a section that is made up. */
  uint32_t native_relocations[2]; /* The tables that apply to it; 0 for none. */
  uint8_t alignment_power;
  uint64_t address, load_address, file_offset;
  uint64_t size; /* As stored, until object_unpack_sections. */
};

extern const struct object_section object_undefined_section, object_absolute_section,
    object_common_section;

enum object_symbol_flag {
  OBJECT_SYMBOL_LOCAL = 1 << 0,
  OBJECT_SYMBOL_GLOBAL = 1 << 1, /* Only for a definition that is not weak, unique or common. */
  OBJECT_SYMBOL_WEAK = 1 << 2,
  OBJECT_SYMBOL_UNIQUE = 1 << 3,
  OBJECT_SYMBOL_FUNCTION = 1 << 4,
  OBJECT_SYMBOL_INDIRECT_FUNCTION = 1 << 5,
  OBJECT_SYMBOL_DATA = 1 << 6,
  OBJECT_SYMBOL_THREAD_LOCAL = 1 << 7,
  OBJECT_SYMBOL_SECTION = 1 << 8,
  OBJECT_SYMBOL_FILE = 1 << 9,
  OBJECT_SYMBOL_DEBUGGING = 1 << 10,
  OBJECT_SYMBOL_DYNAMIC = 1 << 11,
  OBJECT_SYMBOL_SYNTHETIC = 1 << 12, /* Made up, as "puts@plt" is. */
  OBJECT_SYMBOL_SPECIAL = 1 << 13,   /* A machine's own marker, such as a mapping symbol. */
  OBJECT_SYMBOL_BORROWED = 1 << 14,  /* From another file, so the object's versions do not apply. */
  OBJECT_SYMBOL_MODE_BIT = 1 << 15,  /* A Thumb function. Its address here lacks the Thumb bit. */
};

struct object_symbol {
  const char *name;                     /* A section's symbol has the section's name. */
  const struct object_section *section; /* Never null. */
  uint64_t address;                     /* For a common symbol, its size. */
  uint64_t size;                        /* For a common symbol, its alignment. */
  uint16_t flags;
  uint16_t version; /* For object_symbol_version. */
  uint8_t native_type, native_other;
};

struct object_symbols {
  struct object_symbol *items; /* In the file's order, less ELF's null symbol. */
  size_t count;
};

struct object_relocation {
  uint64_t offset; /* In its section or, for a dynamic relocation, an address. */
  int64_t addend;
  const struct object_symbol *symbol; /* Null for none. */
  const char *type_name;              /* Null for a type that is not known. */
  uint32_t type;
};

struct object_relocations {
  struct object_relocation *items;
  size_t count;
};

enum object_flag {
  OBJECT_HAS_RELOCATIONS = 0x1,
  OBJECT_EXECUTABLE = 0x2,
  OBJECT_HAS_LINE_NUMBERS = 0x4,
  OBJECT_HAS_DEBUG = 0x8,
  OBJECT_HAS_SYMBOLS = 0x10,
  OBJECT_HAS_LOCALS = 0x20,
  OBJECT_DYNAMIC = 0x40,
  OBJECT_PAGED = 0x100,
};

enum object_table { OBJECT_SYMBOL_TABLE, OBJECT_DYNAMIC_TABLE, OBJECT_TABLE_COUNT };

struct object {
  const struct object_format *format;
  const char *format_name; /* "elf64-x86-64", "binary". */
  const struct target *target;
  struct span bytes;
  struct arena *arena;
  uint32_t flags;
  uint64_t entry;
  unsigned address_bits; /* 32 or 64. */
  bool big_endian;
  char symbol_prefix; /* What the compiler puts before every name, or 0. */
  bool is_core;
  const char *core_command; /* What dumped core, or null. */
  struct object_section *sections;
  uint32_t section_count;
  /* The file in its own terms. Each is null for any other format. */
  const struct elf_file *elf;
  const struct coff_file *coff;

  void *format_data;
  struct object_symbols symbols[OBJECT_TABLE_COUNT]; /* Filled by object_read_symbols. */
};

/* Recognises the format of BYTES, which must outlive OBJECT, as must ARENA. */
bool object_open(struct object *object, struct span bytes, struct arena *arena,
                 struct error *error);

/* The same for a format that the user named; null asks for any. */
bool object_open_as(struct object *object, struct span bytes, const char *format_name,
                    struct arena *arena, struct error *error);

/* Whether object_open_as knows the name. */
bool object_format_is_known(const char *format_name);

/* Every format's name in turn, then null. */
const char *object_format_name_at(size_t index);

/* The first section with that name, or null. */
const struct object_section *object_find_section(const struct object *object, const char *name);

/* From now on a compressed section has the size, alignment and bytes of what it holds. */
void object_unpack_sections(struct object *object);

/* All `section->size` bytes. Empty if the section has no contents. */
bool object_section_bytes(struct object *object, const struct object_section *section,
                          struct span *bytes, struct error *error);

/* Reads a table once and keeps it. A file without that table gives no symbols. */
bool object_read_symbols(struct object *object, enum object_table table,
                         struct object_symbols *symbols, struct error *error);

/* Makes up a symbol such as "puts@plt" for each entry of the procedure linkage table. */
struct object_symbols object_synthetic_symbols(struct object *object);

struct object_version {
  const char *name; /* Null in a file without versions, and empty for a symbol without one. */
  bool is_hidden;   /* Not the default version, or one that another file defines. */
  bool is_implied;  /* "Base", which is the file's own, or the version that the symbol names. */
};

struct object_version object_symbol_version(const struct object *object,
                                            const struct object_symbol *symbol);

/* The relocations that the linker applies to SECTION, in the file's order. */
bool object_read_relocations(struct object *object, const struct object_section *section,
                             struct object_relocations *relocations, struct error *error);

/* The relative relocations of a large library far outnumber the others, and name no symbol. */
enum object_relocation_choice { OBJECT_ALL_RELOCATIONS, OBJECT_SKIP_RELATIVE };

/* The relocations that the loader applies. */
bool object_read_dynamic_relocations(struct object *object, enum object_relocation_choice choice,
                                     struct object_relocations *relocations, struct error *error);

/* Sorts by offset, and keeps the file's order among equals. */
void object_sort_relocations(struct object *object, struct object_relocations *relocations);

/* In sorted RELOCATIONS, the position of the first at or after OFFSET. */
size_t object_first_relocation_from(struct object_relocations relocations, uint64_t offset);

/* nm's letter for the symbol: 'T', 'u', 'W' and so on. */
char object_symbol_letter(const struct object_symbol *symbol);

static inline bool object_symbol_is_undefined(const struct object_symbol *symbol) {
  return symbol->section->flags & OBJECT_SECTION_UNDEFINED;
}

static inline bool object_symbol_is_common(const struct object_symbol *symbol) {
  return symbol->section->flags & OBJECT_SECTION_COMMON;
}

/* Whether the symbol lies in one of its object's own sections. */
static inline bool object_symbol_has_section(const struct object_symbol *symbol) {
  return !(symbol->section->flags & (OBJECT_SECTION_UNDEFINED | OBJECT_SECTION_ABSOLUTE |
                                     OBJECT_SECTION_COMMON | OBJECT_SECTION_PRESUMED));
}

#endif
