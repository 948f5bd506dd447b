/* What is known about each machine: its names, its file format and its relocation types.
   Generic code asks a target, and never tests for a machine. */
#ifndef BINLITE_BFDLITE_TARGET_TARGET_H
#define BINLITE_BFDLITE_TARGET_TARGET_H

#include "bfdlite/elf/records.h"
#include "support/named_value.h"

/* What a relocation computes, from the symbol S, the addend A and the place P. */
enum relocation_kind {
  RELOCATION_NONE,
  RELOCATION_ABSOLUTE,    /* S + A */
  RELOCATION_PC_RELATIVE, /* S + A - P */
  RELOCATION_PLT,         /* S + A - P, where S may be the symbol's PLT entry */
  RELOCATION_PLT_OFFSET,  /* the PLT entry + A - GOT */
  RELOCATION_GOT_SLOT,    /* the symbol's GOT slot + A - GOT */
  RELOCATION_GOT_SLOT_PC, /* the symbol's GOT slot + A - P */
  RELOCATION_GOT_OFFSET,  /* S + A - GOT */
  RELOCATION_GOT_BASE_PC, /* GOT + A - P */
  RELOCATION_SIZE,        /* the symbol's size + A */
  RELOCATION_ADD,         /* the field + S + A */
  RELOCATION_SUBTRACT,    /* the field - S - A */
  RELOCATION_TLS_GD,      /* a module and offset pair in the GOT */
  RELOCATION_TLS_LD,      /* this module's pair in the GOT */
  RELOCATION_TLS_OFFSET,  /* S + A within its module's TLS block */
  RELOCATION_TLS_IE,      /* a GOT slot with the offset from the thread pointer */
  RELOCATION_TLS_LE,      /* the offset from the thread pointer */
  RELOCATION_TLS_DESC,    /* a descriptor in the GOT */
  RELOCATION_TLS_DESC_CALL,
  RELOCATION_DYNAMIC, /* only the loader applies it */
  RELOCATION_MARKER,  /* a hint that changes no bytes */

  RELOCATION_IMAGE_RELATIVE,   /* S + A - the image's base */
  RELOCATION_SECTION_RELATIVE, /* S + A - the start of the symbol's output section */
  RELOCATION_SECTION_INDEX,    /* the number of the symbol's output section + A */
};

static inline bool relocation_is_thread_local(enum relocation_kind kind) {
  return 1U << kind &
         (1U << RELOCATION_TLS_GD | 1U << RELOCATION_TLS_LD | 1U << RELOCATION_TLS_OFFSET |
          1U << RELOCATION_TLS_IE | 1U << RELOCATION_TLS_LE | 1U << RELOCATION_TLS_DESC |
          1U << RELOCATION_TLS_DESC_CALL);
}

/* Whether it is no more than an address or a distance: it needs no table, size or TLS block. */
static inline bool relocation_is_plain(enum relocation_kind kind) {
  return kind == RELOCATION_NONE || kind == RELOCATION_ABSOLUTE || kind == RELOCATION_PC_RELATIVE ||
         kind == RELOCATION_PLT;
}

/* Which values fit the field. */
enum relocation_range { RANGE_ANY, RANGE_SIGNED, RANGE_UNSIGNED, RANGE_EITHER };

struct relocation_type {
  /* "R_X86_64_PC32". Pointers here would have every program relocate the tables as it starts. */
  char name[42];
  uint8_t size; /* Of the field, in bytes. */
  enum relocation_kind kind;
  enum relocation_range range;
  /* Where the field is only part of an instruction: which part, in the machine's own terms, and
     how many low bits of the value are left out of it. */
  uint8_t field, shift;
  uint8_t kept_bits; /* Of a one-byte field: those that belong to something else. */
  uint8_t bias;      /* A distance counts from this many bytes past P, as COFF's REL32 does. */
};

/* What a mapping symbol says about the bytes from its address on. */
enum mapping { MAPPING_NONE, MAPPING_CODE, MAPPING_DATA };

/* A name that applies if the header's flags, under MASK, equal VALUE. A table ends with {0}. */
struct header_flag {
  uint32_t mask, value;
  const char *name;
  uint32_t any_of; /* If not zero, one of these bits must be set too. */
};

static inline bool header_flag_applies(const struct header_flag *flag, uint32_t flags) {
  return (flags & flag->mask) == flag->value && (!flag->any_of || flags & flag->any_of);
}

struct elf_file;
struct plt_entries;

enum target_format { FORMAT_ELF, FORMAT_COFF };

/* What only a COFF target has. */
struct coff_traits {
  uint16_t machine;                             /* COFF's number for it. */
  const char *big_object_format, *image_format; /* "pe-bigobj-x86-64", "pei-x86-64". */
  const char *efi_machine;                      /* How format names such as "efi-app-ia32" end. */
  char symbol_prefix;                           /* What goes before every C name, or 0. */
  uint8_t code_alignment_power;                 /* Where a section states none. */
  /* The relocation types in an import's stub: for a name's address, and for the jump. */
  uint16_t image_address_type, jump_type;
};

struct target {
  enum target_format format;
  const char *format_name;  /* "elf64-x86-64". */
  const char *architecture; /* "i386:x86-64". */
  const char *triple;       /* "x86_64-linux-gnu". */
  uint16_t machine;         /* ELF's number for it, in every format. */
  struct elf_encoding encoding;
  bool uses_addends; /* Its objects have SHT_RELA sections. */
  uint64_t max_page_size;

  const struct relocation_type *relocations; /* Indexed by type. Gaps have an empty name. */
  uint32_t relocation_count;
  /* The types that the loader applies, by what they do. */
  struct {
    uint32_t word, relative, indirect, copy, got_slot, jump_slot;
    uint32_t tls_module, tls_offset, tls_thread_offset, tls_descriptor;
  } dynamic;

  bool lists_header_flags;       /* Among the private headers, as objdump shows them. */
  uint16_t large_common_section; /* The section field of a large common symbol, or 0. */
  uint32_t large_section_flag;   /* Marks a section of the medium or the large code model, or 0. */

  struct coff_traits coff;

  const struct attribute_scheme *attributes; /* Its build attributes, or null. */

  /* The lowest bit of a function symbol's value is not a part of its address. It selects the
     machine's second instruction set, such as Thumb. */
  bool has_mode_bit;
  /* In the header of a big-endian file, this flag says that the code is little-endian. */
  uint32_t little_endian_code_flag;

  /* Any of these may be null. */
  const char *const *variants;            /* Of `architecture`, such as "armv7". Null ends them. */
  const struct header_flag *header_flags; /* What objdump says of them. */
  const struct named_value *former_names; /* Of relocation types, which objdump still uses. */

  /* Any hook may be null. */

  /* Appends the entries of a linked file's procedure linkage tables. */
  void (*find_plt_entries)(const struct elf_file *file, struct plt_entries *entries);
  /* Whether it is one of the machine's own markers, which listings of symbols leave out. */
  bool (*is_special_symbol)(const char *name);
  /* Whether a disassembly shows that special symbol as a label even so. */
  bool (*is_code_label)(const char *name);
  /* What a mapping symbol starts. Where code has several modes, the name also tells which. */
  enum mapping (*symbol_mapping)(const char *name);
  /* The variant of `architecture` that a file was built for. */
  const char *(*file_architecture)(const struct elf_file *file);
  /* For the REL addends of types that have a `field`. Call target_read_addend and
     target_write_addend instead. */
  int64_t (*read_addend)(const struct relocation_type *type, const uint8_t *place, bool big_endian);
  bool (*write_addend)(const struct relocation_type *type, uint8_t *place, bool big_endian,
                       int64_t addend);
};

/* The target for an ELF file. A machine that binlite does not know gets a generic one, such as
   "elf32-little", with machine EM_NONE and no relocation types. Never null. */
const struct target *target_for_machine(uint16_t machine, struct elf_encoding encoding);

/* Whether it is one of those, which say nothing of the machine. */
static inline bool target_is_generic(const struct target *target) {
  return target->machine == EM_NONE;
}

/* These give null for a name that is not known. */
const struct target *target_for_format(const char *format_name);
const struct target *target_for_architecture(const char *architecture);

/* The target of the triple that starts PROGRAM_NAME, as in "i686-linux-gnu-as", or else x86-64. */
const struct target *target_for_program(const char *program_name);

/* Every ELF target in turn, then null. */
const struct target *target_at(size_t index);

/* Null for a type that the target does not have. */
static inline const struct relocation_type *target_relocation(const struct target *target,
                                                              uint32_t type) {
  return type < target->relocation_count && target->relocations[type].name[0]
             ? &target->relocations[type]
             : NULL;
}

bool target_find_relocation(const struct target *target, const char *name, uint32_t *type);

/* The addend that a REL relocation of TYPE keeps in its field, which starts at PLACE. */
int64_t target_read_addend(const struct target *target, const struct relocation_type *type,
                           const uint8_t *place);

/* Fails if the field is part of an instruction that cannot hold ADDEND. A plain number wraps. */
bool target_write_addend(const struct target *target, const struct relocation_type *type,
                         uint8_t *place, int64_t addend);

#endif
