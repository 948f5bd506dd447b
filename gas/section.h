/* Sections, and the subsections, fragments and fixups that they are made of.

   A fragment is some fixed bytes and then a tail whose size may not be known until layout. A label
   is an offset into a fragment, so it stays right while the tails before it grow. */
#ifndef BINLITE_GAS_SECTION_H
#define BINLITE_GAS_SECTION_H

#include "bfdlite/image/image.h"
#include "bfdlite/target/target.h"
#include "gas/symbol.h"
#include "support/buffer.h"

#define SHF_GNU_MBIND 0x01000000U

enum tail_kind {
  TAIL_NONE,
  TAIL_FILL,  /* `operand` copies of the pattern. */
  TAIL_ALIGN, /* The pattern up to a multiple of 1 << `power`, unless that takes over `operand`. */
  /* The same, but only if the next fragment would reach that multiple. If `operand` has a label, up
     to `variant` bytes of such padding for the label's fragment, which is `addend` bytes further
     on. */
  TAIL_GUARD,
  TAIL_ORG,  /* The pattern up to the offset `operand`. */
  TAIL_NOPS, /* `operand` bytes of instructions, none longer than `pattern` unless that is 0. */
  TAIL_ULEB, /* `operand` in LEB128. Layout leaves its value in `pattern`. */
  TAIL_SLEB,
  TAIL_BRANCH, /* An instruction of the target's whose size depends on how far `operand` is. */
};

struct fragment {
  struct fragment *next;
  struct section *section;
  /* Until layout, this counts from the start of the run: fragments with only fixed sizes between
     them. During layout, a run ends at each alignment, which may absorb growth before it. */
  uint64_t address;
  uint32_t run;
  uint32_t start, fixed_size; /* Of the fixed bytes, in the subsection's. */
  uint32_t ordinal;           /* Its place in the section, during layout. */

  uint64_t tail_size;
  struct value operand;
  uint64_t pattern;
  uint32_t location;
  uint8_t kind;         /* enum tail_kind */
  uint8_t pattern_size; /* Zero pads with instructions. */
  union {
    uint8_t power;
    bool is_final;  /* The branch will not change again. */
    bool is_faulty; /* The size cannot be computed. */
  };
  uint8_t variant; /* The target's: the form of a branch, or the mode for padding code. */
};

/* A type for fields that are whole bytes. The target names the relocation, if one is needed. */
enum { FIXUP_DATA = UINT16_MAX };

enum fixup_flag {
  FIXUP_PC_RELATIVE = 1 << 0,    /* The field's own address is subtracted. */
  FIXUP_SIGNED = 1 << 1,         /* The processor extends the field's sign. */
  FIXUP_BRANCH = 1 << 2,         /* The value is where a jump or a call goes. */
  FIXUP_EXPLICIT = 1 << 3,       /* Always a relocation of this very type, as from .reloc. */
  FIXUP_WAS_DIFFERENCE = 1 << 4, /* It became pc-relative by subtracting a nearby label. */
  FIXUP_BINDS_LOCALLY = 1 << 6,  /* A label in the field's section counts even if it is global. */
  FIXUP_SECTION_OFFSET = 1 << 7, /* Debuggers read it as an offset into the label's section. */
};

/* A field whose value is not known yet. It is either filled in after layout or left to the linker
   as a relocation. */
struct fixup {
  struct fixup *next;
  struct fragment *fragment;
  struct value value;
  uint32_t offset; /* In the fragment. */
  uint32_t location;
  uint32_t detail; /* The target's. */
  uint16_t type;   /* FIXUP_DATA, a relocation type, or a number that only the target knows. */
  uint8_t size;
  uint8_t flags;
};

struct subsection {
  struct subsection *next; /* By rising number, once all is read. */
  struct section *section;
  int64_t number;
  struct buffer bytes;
  struct fragment *first, *last;
  struct pool fragments;

  struct call_frame *open_frame;
  struct line_sequence *lines;
  struct literal_pool *literals;
  const char *mapping_name; /* Of the run of code or data that it ends in. */
  void *target_state;
};

/* Sections with one name are still different if any of the rest differs. */
struct section_identity {
  struct string name, group, linked_symbol;
  uint64_t unique; /* One more than the number that was given, or 0. */
  uint32_t info;   /* The kind of memory that an SHF_GNU_MBIND section asks for. */
  bool is_retained;
};

struct relocation {
  uint64_t offset;
  struct symbol *symbol; /* Null for none. */
  int64_t addend;
  uint32_t type;
};

struct section {
  struct section_identity identity;
  uint32_t type;
  uint64_t flags, entry_size, alignment;
  bool is_comdat;
  struct image_coff_section coff;
  const struct section *linked_section; /* For sh_link, unless `linked_symbol` gives that. */
  uint32_t location;                    /* Where it was first named. */
  struct symbol *symbol;                /* At its start. */
  struct subsection *subsections, *last_subsection; /* Number 0, and the highest. */
  bool has_line_rows;
  struct fixup *first_fixup, *last_fixup;
  size_t fixup_count;
  struct pool fixups;

  bool may_shrink;        /* It is relaxable, and has an R_RISCV_RELAX or the like. */
  bool is_relaxable;      /* Linker relaxation may change the distances in it. */
  bool has_computed_tail; /* Some tail's size depends on addresses, maybe in other sections. */
  uint32_t target_state;
  enum mapping mapping;     /* What the last of its mapping symbols says. */
  const char *mapping_name; /* Its name, which tells the modes of code apart. */
  struct symbol_list mapping_symbols;

  /* During layout. */
  bool has_branches;
  bool is_measured; /* Some tail's size has been worked out from addresses in it. */
  bool has_faulty_tail;
  struct symbol *unpadded_end; /* Null unless padding has been added. */

  /* Known after layout. */
  uint64_t size;
  uint8_t *contents;
  struct VECTOR(struct relocation) relocations;
  uint32_t output_index;
};

/* One .reloc. Its place may not be known until layout. */
struct requested_relocation {
  struct requested_relocation *next;
  struct section *section;
  struct value place, value;
  uint32_t location;
  uint16_t type;
  uint8_t size;
};

/* What .previous and .popsection return to. */
struct section_choice {
  struct subsection *current, *previous;
};

struct section_table {
  struct VECTOR(struct section *) all;
  struct name_map by_identity;
  struct name_map subsections; /* From a section and a number other than 0. */
  struct section *text, *data, *bss;
  struct section *absolute; /* For .struct: labels in it are constants, and it is not written. */
  struct subsection *previous;
  struct VECTOR(struct section_choice) stack;
  uint32_t run_count;
  struct requested_relocation *first_request, *last_request;
};

static inline uint64_t label_address(const struct symbol *label) {
  return label->fragment->address + (uint64_t)label->value;
}

static inline uint64_t tail_address(const struct fragment *fragment) {
  return fragment->address + fragment->fixed_size;
}

static inline uint64_t fixup_address(const struct fixup *fixup) {
  return fixup->fragment->address + fixup->offset;
}

static inline bool is_label_in(const struct symbol *symbol, const struct section *section) {
  return symbol && symbol->kind == SYMBOL_LABEL && symbol->fragment->section == section;
}

/* Makes .text, .data and .bss, and starts in .text. */
void sections_init(struct assembler *as);

struct section *section_find(struct assembler *as, const struct section_identity *identity);

/* The names in IDENTITY must last for the whole run. */
struct section *section_new(struct assembler *as, const struct section_identity *identity,
                            uint32_t type, uint64_t flags);

/* Lets SECTION be found by its identity, as that is now. */
void section_register(struct assembler *as, struct section *section);

/* The plain section with this NAME, which is made if there is none. */
struct section *section_named(struct assembler *as, const char *name, uint32_t type,
                              uint64_t flags);

/* Whether the plain section with this NAME exists and has anything in it. */
bool section_has_contents(struct assembler *as, const char *name);

struct subsection *subsection_of(struct assembler *as, struct section *section, int64_t number);

/* Once all is read, puts each section's subsections in order. */
void order_subsections(struct assembler *as);

/* Sends what follows to SUBSECTION. */
void subsection_enter(struct assembler *as, struct subsection *subsection);

/* Sends what follows to the very end of SECTION. After layout, addresses there stay right. */
void section_append_to(struct assembler *as, struct section *section);

static inline void section_raise_alignment(struct section *section, uint64_t alignment) {
  if (section->alignment < alignment)
    section->alignment = alignment;
}

#endif
