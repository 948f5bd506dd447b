/* What the linker knows of a machine: one table of facts and hooks. The rest of the linker never
   tests for a machine. To add one, fill in a link_target and list it in target.c.

   The loops over relocations are generic. A relocation has a kind, which says what it refers to
   (the symbol, its PLT entry, one of its GOT slots, its place in the TLS block), and from which the
   linker works out which tables and dynamic relocations it needs (ld/relocate/policy.h). A target
   steps in at three points, and only for the types that it calls special:
     refine     turns a relocation into a cheaper or simpler one, and may patch the code around it;
     relax_tls  does the same for a TLS sequence, into the model that the linker has chosen;
     store      puts a value into a field that is not a plain little-endian number. */
#ifndef BINLITE_LD_TARGET_TARGET_H
#define BINLITE_LD_TARGET_TARGET_H

#include "bfdlite/target/target.h"
#include "ld/input/input.h"
#include "support/options.h"

/* What is subtracted from a relocation's destination. */
enum relocation_base { BASE_NONE, BASE_PLACE, BASE_GOT, BASE_NEGATED };

/* How a relocation uses its symbol. These are the rows of the table in ld/relocate/policy.c. */
enum relocation_use {
  USE_NOTHING,
  USE_POINTER,           /* The address, in a word that the loader can fill. */
  USE_READ_ONLY_POINTER, /* The same, in a section that is not writable. */
  USE_ADDRESS_BITS,      /* The address or a part of it, in any other field. */
  USE_PAGE_OFFSET,       /* The bits of the address below the page size. */
  USE_DISTANCE,          /* The address, less that of the place or of the GOT. */
  USE_DYNAMIC_DISTANCE,  /* The same, where the target's `defers_to_loader` says so. */
  USE_CALL,
  USE_GOT_SLOT,
  USE_SIZE,
  USE_TERM, /* One term of a difference between two symbols. */
  USE_TLSGD,
  USE_TLSLD,
  USE_TLSDESC,
  USE_DTPOFF,
  USE_GOTTP,         /* The GOT slot with its offset from the thread pointer, by distance. */
  USE_GOTTP_ADDRESS, /* That slot, by its address. */
  USE_GOTTP_NEGATED, /* A slot with the negative of that offset. */
  USE_TPOFF,
  USE_TPOFF_WORD,  /* That offset, in a word that the loader can fill. */
  USE_UNSUPPORTED, /* A GOT slot with an addend that no slot can hold. */
  USE_COUNT,
};

enum tls_model { TLS_AS_COMPILED, TLS_INITIAL_EXEC, TLS_LOCAL_EXEC };

/* What the loops over relocations need to know of a type, packed into one word. */
struct relocation_rule {
  uint8_t kind;  /* enum relocation_kind */
  uint8_t base;  /* enum relocation_base */
  uint8_t use;   /* enum relocation_use */
  uint8_t range; /* enum relocation_range */
  uint8_t size;
  bool is_known, is_special;
  bool is_number : 1;  /* The field is a plain little-endian number. */
  bool is_simple : 1;  /* A number that is not special, with BASE_NONE or BASE_PLACE. */
  bool is_routine : 1; /* Simple, and a 32- or 64-bit address of the symbol or distance to it. */
};

enum { LONGEST_PATCH = 24 };

/* One relocation in the course of being scanned or applied. */
struct site {
  const struct input_section *section;
  struct symbol *symbol;
  uint64_t offset; /* In the input section. The field is known to be in bounds. */
  int64_t addend;  /* From the entry or, where entries have none, from the field. */
  uint32_t type, index;
  struct relocation_rule rule;

  /* Set by `refine`. */
  uint8_t absorbed; /* How many of the following relocations have been dealt with too. */
  uint8_t patch_size;
  uint64_t patch_offset;
  uint8_t patch[LONGEST_PATCH]; /* Written before the field is. */
};

/* Where one PLT entry and the things that it uses are. */
struct plt_entry {
  uint32_t index;
  uint64_t address, slot_address;
  uint64_t header_address, got_address; /* The starts of .plt and of .got.plt. */
};

typedef void plt_writer(const struct link *link, const struct plt_entry *entry, uint8_t *code);

/* One shape of PLT. A static link has entries, for indirect functions, but no header. */
struct plt_form {
  unsigned header_size, entry_size;
  plt_writer *write_header, *write_entry;
  /* If not zero, calls go to a second table, .plt.sec, and .plt is only for lazy binding. */
  unsigned second_entry_size;
  plt_writer *write_second_entry;
  /* Where a slot points until it is bound: this far into its entry, or at the header. */
  unsigned lazy_offset;
  bool starts_at_header;
  uint8_t mode_bit; /* 1 if it is Thumb code. */
  /* The call frame instructions of a .plt with a header, for after `frame_prologue`. */
  struct span frame_program;
  /* For SFrame: where the push ends in the header and in an entry. Zero if there is none. */
  unsigned header_push_end, entry_push_end;
  /* The width of the signed distance by which an entry finds its slot. Zero if it reaches any. */
  unsigned reach_bits;
};

/* How the inputs' values of a program property combine. */
enum property_merge {
  PROPERTY_DROP,
  PROPERTY_AND,       /* A missing one counts as zero. */
  PROPERTY_OR,        /* Likewise. */
  PROPERTY_OR_IF_ALL, /* Dropped if any input lacks it. */
  PROPERTY_MAXIMUM,
};

/* Lines that a target adds to the built-in script. Any may be null. */
struct script_additions {
  const char *after_constants, *in_data, *after_data, *before_bss, *after_bss;
  const char *end_symbols; /* Not for libraries. */
  /* Only for bare metal: lines after the data, after the zeros and after all that is loaded. */
  const char *bare_metal_data, *bare_metal_bss, *bare_metal_end;
  /* Where a program starts there. Its code comes first, so the file's headers are not loaded. Zero
     if it is laid out as for Linux. */
  uint64_t bare_metal_address;
};

struct link_target {
  const char *emulations[4];        /* For -m. A null one ends them. */
  const char *bare_metal_emulation; /* Among `emulations`, the one without Linux, or null. */
  const char *format_name;          /* Names the machine's facts in bfdlite. */
  const char *multiarch;            /* Its folder under /usr/lib. */
  const char *interpreter;
  uint64_t base_address; /* Of an executable that is not position-independent. */
  uint64_t common_page_size;
  bool separates_code;      /* The default for -z separate-code. */
  bool stack_is_executable; /* If an object has no .note.GNU-stack. */
  /* The linker deletes bytes from its code, as on RISC-V. So objects keep their .L labels, which
     are left out of the output, and relocations are sorted by offset when they are read. */
  bool relaxes_code;
  unsigned got_header_words; /* The first holds the address of _DYNAMIC. */
  unsigned plt_got_header_words;
  bool got_base_is_plt_got; /* _GLOBAL_OFFSET_TABLE_ marks .got.plt, and not .got. */
  /* .got.plt is the first part of the output's .got, and GOT offsets count from its start. */
  bool has_one_got;
  /* Its loader takes no IRELATIVE relocation among those of the PLT. */
  bool keeps_irelative_out_of_plt;
  bool tlsdesc_starts_with_argument; /* The word for the resolver's address comes second. */
  /* The type of sections that index the unwind tables of the code that they are linked to, and of
     the segment for their output. Zero if there are none. */
  uint32_t unwind_index_type, unwind_index_segment;
  uint64_t tls_offset_bias; /* Subtracted from offsets within a TLS block. */
  /* In a program, `relax_tls` turns DTPOFF relocations in code into TPOFF ones. */
  bool rebases_tls_offsets;
  uint32_t negated_tpoff_type; /* The loader's relocation for USE_GOTTP_NEGATED, if it has that. */
  uint32_t frames_type;        /* A section type of its own for .eh_frame, or zero. */
  struct span frame_prologue;  /* A CIE for the PLT, from its version on. May be empty. */
  struct script_additions script;
  bool has_untyped_stubs; /* GNU ld makes an .iplt in every link, which no orphan follows. */

  /* Options and -z keywords of its own, which store into the target's file. Either may be null. */
  const struct option_row *options, *keywords;
  /* Options that only its own emulation takes, since builds probe for them, and rows that there
     replace generic ones. Either may be null. */
  const struct option_row *private_options, *overriding_options;

  /* Where the thread pointer would be if the TLS block were at its link-time address. */
  uint64_t (*thread_pointer)(const struct elf_segment *tls);

  /* Called once program properties are merged. */
  const struct plt_form *(*choose_plt)(const struct link *link);

  /* Called once for each type, with the rule that its kind implies. Only a type that it marks as
     special goes through `refine` and `store`. */
  void (*adjust_rule)(const struct link *link, uint32_t type, struct relocation_rule *rule);

  /* The rest may be null. */

  /* May change anything in SITE: see the helpers in ld/relocate/site.h. It is called when the
     relocation is scanned, applied and emitted, from any thread, and must ask for the same tables
     each time. It is not called for sections that are not loaded. */
  void (*refine)(struct link *link, struct site *site);

  /* The same for a TLS relocation in a program. A sequence that stays as it is must still work. */
  void (*relax_tls)(struct link *link, struct site *site, enum tls_model model);

  /* Fills the field at FIELD, whose address is PLACE. DESTINATION includes the addend, and nothing
     has been subtracted from it. The default is store_plain_field. */
  void (*store)(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                uint64_t destination);

  /* Whether the loader is to apply a PC-relative SITE, in place of a PLT entry or a copy. */
  bool (*defers_to_loader)(const struct link *link, const struct site *site);

  /* Whether a PC-relative SITE is a call or a jump, and so shows the program no address. */
  bool (*is_branch)(const struct site *site);

  /* Asks for the versions of glibc that mark a loader which can run the output. */
  void (*need_versions)(struct link *link);

  /* The addend of the relocation for SYMBOL's slot in .got.plt. The default is zero. */
  uint64_t (*jump_slot_addend)(const struct link *link, const struct symbol *symbol);

  /* Fills a gap in code. The default is zeros. */
  void (*fill_code)(uint8_t *gap, size_t size);

  /* For properties in the processor's range. */
  enum property_merge (*property_merge)(uint32_t type);

  /* Called once the inputs' sections are read and their properties merged, and before sections
     are matched to the script. This is the place to check the inputs against each other, to merge
     attributes, to add properties, and to make sections with add_synthetic_section. */
  void (*prepare)(struct link *link);

  /* Called once, after the first layout has put the sections in their final order, even for -r. If
     it changes a size it returns true. */
  bool (*finish_sections)(struct link *link);

  /* Called each time that layout has settled. It may shrink sections, by giving them private
     copies of their data and relocations and moving their symbols, or add and grow veneers, with
     insert_section_after. If it changes a size it returns true, and layout runs again. */
  bool (*adjust_layout)(struct link *link);

  /* Called once a loaded section is relocated. OUT holds its bytes. Any thread may call it. */
  void (*patch_section)(struct link *link, const struct input_section *section, uint8_t *out);

  /* The e_flags of the output. The default is zero. */
  uint32_t (*header_flags)(const struct link *link);

  /* Whether a defined global SYMBOL belongs in --out-implib. By default all do. */
  bool (*is_for_import_library)(const struct link *link, const struct symbol *symbol);

  /* An entry of .dynamic, or a segment, that only this machine has. */
  void (*add_dynamic_entries)(struct link *link);
  void (*add_segments)(struct link *link);
};

/* Every target in turn, then null. */
const struct link_target *link_target_at(size_t index);

/* Null for a name that -m does not know. */
const struct link_target *link_target_for_emulation(const char *emulation);

/* Sets the link's target from -m, the scripts, the first input or the program's name. */
void choose_target(struct link *link);

/* Whether the emulation, or else the program's triple, is one without an operating system. */
bool is_for_bare_metal(const struct link *link);

#endif
