/* The files of a link, and their sections. Contents are views into the mapped files. */
#ifndef BINLITE_LD_INPUT_INPUT_H
#define BINLITE_LD_INPUT_INPUT_H

#include "bfdlite/elf/lookup.h"
#include "bfdlite/elf/tables.h"
#include "bfdlite/elf/versions.h"
#include "support/name_map.h"
#include "support/sort.h"
#include "support/vector.h"

#include <stdatomic.h>

/* How the bytes of a section reach the output. */
enum section_form {
  FORM_PLAIN,
  FORM_MERGED,    /* Only the strings or constants that no earlier section has. */
  FORM_FRAMES,    /* Only the unwind records that are still needed. */
  FORM_GENERATED, /* A function writes them, once all addresses are known. */
};

struct link;
struct input_section;

/* OUT is the section's own bytes, which start as zeros. Any thread may be the caller. */
typedef void section_writer(struct link *link, const struct input_section *section, uint8_t *out);

struct input_section {
  struct output_section *output; /* Null until it is placed, and if it is left out. */
  uint64_t offset;               /* In the output section. */
  uint64_t size;                 /* In the output. */
  uint8_t form;                  /* enum section_form */
  uint8_t alignment_log;
  atomic_bool is_live;
  bool is_kept;      /* A script or the linker protects it from garbage collection. */
  bool is_discarded; /* A script throws it away. */
  bool has_addends;
  uint32_t type;
  uint64_t flags;

  struct input *file;
  const uint8_t *relocations; /* As they are stored. */
  uint32_t relocation_count;
  uint32_t entry_size;
  const uint8_t *data; /* Null for zeros. */
  uint64_t input_size;
  const char *name;

  /* These are indexes of sections in the same file, or zero. */
  uint32_t index;
  uint32_t next_in_group;                   /* The members of a group form a ring. */
  uint32_t linked_to;                       /* For SHF_LINK_ORDER. */
  uint32_t first_dependent, next_dependent; /* The sections that are linked to this one. */
  union {
    uint32_t fold_class;   /* While identical code is being sought. */
    uint32_t order_rank;   /* While --symbol-ordering-file is applied. Zero for none. */
    uint32_t target_index; /* During layout, for the target's own use. */
  };

  union {
    struct frame_record *first_frame; /* The unwind records that describe it. */
    const void *subject;              /* FORM_GENERATED: for the writer's own use. */
  };
  struct input_rule *rule; /* The line of the script that takes it, or null for an orphan. */
  union {
    struct merge_table *pieces;        /* FORM_MERGED */
    struct frame_table *frames;        /* FORM_FRAMES */
    section_writer *write;             /* FORM_GENERATED */
    struct input_section *folded_into; /* FORM_PLAIN: an identical section stands in for it. */
  };
};

struct section_list VECTOR(struct input_section *);

/* A COMDAT group, or a .gnu.linkonce section, which is a group of one. */
struct group {
  struct input *file;
  struct string signature;
  uint32_t section;          /* The SHT_GROUP section, or the .gnu.linkonce one. */
  uint32_t signature_symbol; /* Its index, if the signature is a global symbol's name. */
  uint32_t first_member;     /* Once sections are read. */
  bool is_comdat;
  const struct group *winner; /* The earlier group that is used in its place, or null. */
};

/* What resolution needs of a global symbol. These are made ahead, on any thread. */
struct symbol_key {
  const char *name;
  uint32_t length, hash;
  uint32_t group; /* One more than the index in the file of the group that defines it, or 0. */
  uint8_t rank;   /* enum rank. RANK_NONE for a reference. */
  uint8_t binding, other;
  bool has_version_suffix;
};

/* The common symbol that marks an object of GCC's as having only intermediate code. */
#define SLIM_OBJECT_MARK "__gnu_lto_slim"

/* A relocation that is left for the loader. */
struct dynamic_relocation {
  const struct input_section *section;
  uint64_t offset; /* In the input section. */
  struct symbol *symbol;
  int64_t addend;
  uint32_t type;
  uint8_t value; /* enum dynamic_value */
};

/* What becomes of the symbol of a dynamic relocation. */
enum dynamic_value {
  DYNAMIC_BY_NAME,    /* The loader looks it up. */
  DYNAMIC_ADDRESS,    /* Its address is added to the addend, */
  DYNAMIC_RESOLVER,   /* or that of its resolver, for an indirect function, */
  DYNAMIC_TLS_OFFSET, /* or its offset in the TLS block. */
  DYNAMIC_NO_SYMBOL,
};

struct dynamic_relocation_list VECTOR(struct dynamic_relocation);

/* A use of a symbol that has to be reported. */
struct reference {
  const struct input_section *section;
  uint64_t offset;
  struct symbol *symbol;
};

struct reference_list VECTOR(struct reference);

struct key_list VECTOR(struct sort_key);

/* What a shared library has beyond its symbols. */
struct library {
  const char *soname, *run_path, *audit;
  struct string_list dependencies;
  struct elf_versions versions;
  struct elf_lookup_table lookup;
  bool copies_needed; /* --copy-dt-needed-entries */
  bool is_linked;
  bool is_used;               /* After LTO: some reference is bound to it. */
  struct key_list by_address; /* Its symbols, once one is copied into the program. */
  uint16_t *output_versions;  /* By its own version index: the output's index for it, or zero. */
};

enum input_kind {
  INPUT_OBJECT,
  INPUT_LIBRARY,
  INPUT_IR,       /* A compiler's intermediate code, which a plugin has claimed. */
  INPUT_INTERNAL, /* Made by the linker. */
};

struct input {
  enum input_kind kind;
  const char *path;   /* Of the file or, for a member, of its archive. */
  const char *member; /* Null for a file of its own. */
  struct elf_file elf;
  const char *stored_path; /* The file on disk that holds its bytes, */
  uint64_t stored_offset;  /* and where they start. */
  struct elf_symbol_table table;

  struct symbol **symbols; /* By their index in the file. */
  uint32_t symbol_count, first_global;
  struct symbol **locals; /* Less the null one, and the labels that nothing uses. */
  uint32_t local_count;
  struct symbol_key *keys; /* For the globals. */

  struct input_section **sections; /* By their index. Null for those that are not linked. */
  uint32_t section_count;
  uint32_t group_count;
  struct group *groups;
  uint32_t *group_of_section; /* One more than the group's index. Null if there are no groups. */
  struct frame_table *frames; /* The first of a list. */
  struct sframe_list *sframe; /* Null if it has no SFrame. The linker's own is the output's. */
  struct span properties;     /* The contents of .note.gnu.property. */

  bool is_symbols_only, is_excluded; /* --just-symbols, --exclude-libs */
  bool is_taken;                     /* An archive has given this member up. */
  bool is_made_as_elf; /* The linker has made it, in ELF whatever the format of the link. */
  bool is_resolved, has_versioned_names;
  bool is_parsed, has_ir, has_stack_note, wants_executable_stack, has_warnings;
  bool drops_ir;             /* Its intermediate code, and any mark of that, is not passed on. */
  bool has_unloaded_members; /* Some group of its own has a section that is not loaded. */
  bool has_text_relocations, has_needy_locals;
  atomic_uint error_count; /* In its relocations. */

  /* Why an archive member or an --as-needed library is in the link. */
  const struct symbol *wanted_symbol;
  const struct input *wanted_by;

  struct name_map *variables; /* Of a member, once a common symbol has asked for it. */

  struct key_list mappings; /* See ld/input/mappings.h. Only kept where code is rewritten. */

  struct library *library;
  struct coff_input *coff; /* Null unless `elf` and `table` are a view of a Windows file. */
  struct dynamic_relocation_list relative_relocations, other_relocations;
  struct name_map slot_aliases; /* See ld/relocate/slot_aliases.c. */
  struct VECTOR(struct symbol *) alias_symbols;
  struct reference_list references_to_report;
  struct source_map *source_map; /* Opened for the first message. */
};

struct input_list VECTOR(struct input *);

/* NUMBER is one more than a group's index, or zero for no group. */
static inline bool group_has_lost(const struct input *input, uint32_t number) {
  return number && input->groups[number - 1].winner;
}

static inline bool section_is_live(const struct input_section *section) {
  return section &&
         atomic_load_explicit(&((struct input_section *)section)->is_live, memory_order_relaxed);
}

static inline void set_live(struct input_section *section, bool is_live) {
  atomic_store_explicit(&section->is_live, is_live, memory_order_relaxed);
}

static inline uint64_t section_alignment(const struct input_section *section) {
  return UINT64_C(1) << section->alignment_log;
}

static inline void raise_alignment(struct input_section *section, uint64_t alignment) {
  if (alignment > section_alignment(section))
    section->alignment_log = (uint8_t)(bit_width(alignment) - 1);
}

/* Sections come by the million, so ELF64 has a direct path, in which unused fields cost nothing.
   INDEX is below the count. */
static ALWAYS_INLINE struct elf_section section_header(const struct input *input, uint32_t index) {
  const struct elf_file *elf = &input->elf;
  if (!elf->encoding.is_64)
    return elf_section_at(elf, index);
  const uint8_t *at = elf->section_table + (size_t)index * elf->header.section_entry_size;
  return (struct elf_section){load_le32(at),      load_le32(at + 4),  load_le64(at + 8),
                              load_le64(at + 16), load_le64(at + 24), load_le64(at + 32),
                              load_le32(at + 40), load_le32(at + 44), load_le64(at + 48),
                              load_le64(at + 56)};
}

/* Every 64-bit target of the linker is little-endian, so those test nothing else. */
static ALWAYS_INLINE struct elf_encoding input_encoding(const struct input *input) {
  return LIKELY(input->elf.encoding.is_64)
             ? (struct elf_encoding){.is_64 = true}
             : (struct elf_encoding){.big_endian = input->elf.encoding.big_endian};
}

static ALWAYS_INLINE struct elf_symbol stored_symbol(const struct input *input, uint32_t index) {
  struct elf_encoding encoding = input_encoding(input);
  return elf_decode_symbol(encoding,
                           input->table.entries + index * elf_symbol_entry_size(encoding));
}

/* A library does not say what its variable needs, but it is no more than it has there. */
static inline uint64_t library_alignment(const struct input *library,
                                         const struct elf_symbol *stored) {
  enum { LARGEST = 1 << 16 };
  uint64_t bits =
      stored->value | LARGEST | elf_section_at(&library->elf, stored->section_field).alignment;
  return bits & (0 - bits);
}

/* INDEX is below the count. */
static ALWAYS_INLINE struct elf_relocation relocation_of(const struct input_section *section,
                                                         size_t index) {
  struct elf_encoding encoding = input_encoding(section->file);
  size_t size = elf_relocation_entry_size(encoding, section->has_addends);
  return elf_decode_relocation(encoding, section->has_addends, section->relocations + index * size);
}

#endif
