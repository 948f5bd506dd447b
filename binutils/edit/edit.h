/* Editing one object: a list of passes over its image. */
#ifndef BINLITE_BINUTILS_EDIT_EDIT_H
#define BINLITE_BINUTILS_EDIT_EDIT_H

#include "bfdlite/image/image.h"
#include "binutils/edit/settings.h"

struct edit;

/* How the kinds of file differ, as far as the passes that they share need to know. */
struct format_traits {
  bool (*write)(struct edit *edit, struct piece_list *pieces);
  uint64_t new_section_alignment;
  bool has_compression_headers; /* Without them, only the ".zdebug" form can be compressed. */
  /* Whether a linked file, and a section without contents, can have the linker's relocations. */
  bool keeps_unused_relocations;
  bool assigns_addresses;   /* The writer chooses the address of a section that is not allocated. */
  bool has_addend_fields;   /* A relocation can hold its addend, whatever the target's habit. */
  bool refuses_relocations; /* The writer fails if there are any, so they are not translated. */
  bool has_classes;         /* A 32-bit target stores addresses and symbols' values in 32 bits. */
  /* Named as the input's format, it accepts ELF too. Scripts that make UEFI applications name the
     output with --target, which names both. */
  bool accepts_elf_input;

  /* Any of these may be null. The first three are for the input, and the last is for the output. */
  bool (*prepare)(struct edit *edit); /* Called before anything is changed. */
  /* Marks the symbols that the format needs although no relocation names them. */
  void (*find_needed_symbols)(const struct edit *edit, bool *is_needed);
  /* Whether --strip-debug removes a symbol. By default those of files and sections go. */
  bool (*is_for_debuggers)(const struct image_symbol *symbol);
  void (*settle_symbols)(struct edit *edit); /* Called once symbols have had all their edits. */
};

struct edit {
  /* The caller fills in these. */
  const struct edit_settings *settings;
  const char *name; /* For messages, and for the symbols of a binary input. */
  const char *output_name;
  struct span input;
  struct arena *arena; /* Has whatever the result needs besides the input. */
  struct error *error;

  struct file_format input_format, output_format;
  const struct format_traits *input_traits, *output_traits;
  struct elf_file file; /* Each is zeroed for an input of any other format. */
  struct coff_file coff;
  struct image image;
  uint32_t input_section_count, input_symbol_count; /* Those after these are new. */
  struct name_map sections_by_name;                 /* For find_section. */
};

/* Whether edit_object would know what BYTES are. */
bool is_editable(const struct edit_settings *settings, struct span bytes);

/* Appends the edited file to PIECES. Release the edit's image afterwards, even after a failure. */
bool edit_object(struct edit *edit, struct piece_list *pieces);

/* Each pass sets the edit's error if it fails. See edit.c for their order. */
typedef bool edit_pass(struct edit *edit);

edit_pass load_input;                                     /* formats.c */
edit_pass find_dumped_sections;                           /* dumps.c */
edit_pass remove_sections;                                /* select_sections.c */
edit_pass remove_relocations, edit_symbols, add_symbols;  /* symbols.c */
edit_pass add_sections, update_sections, change_sections; /* change_sections.c */
edit_pass rearrange_bytes, fill_gaps;                     /* memory_image.c */
edit_pass change_compression;                             /* compression.c */
edit_pass merge_build_notes;                              /* build_notes.c */
edit_pass convert_to_target, check_narrow_values;         /* conversion.c */

edit_pass load_coff; /* coff_files.c */
bool write_coff(struct edit *edit, struct piece_list *pieces);
void convert_format(struct edit *edit); /* coff_conversion.c */

/* What the words of --set-section-flags mean in COFF, for a section that has its new type. */
uint32_t coff_characteristics_for(const struct image_section *section, unsigned flags);

/* coff_symbols.c: the hooks of COFF's format_traits. */
edit_pass find_symbol_numbers;
void find_needed_coff_symbols(const struct edit *edit, bool *is_needed);
bool is_coff_debugging_symbol(const struct image_symbol *symbol);
void settle_coff_symbols(struct edit *edit);

/* What the renamings and the prefix make of NAME. */
const char *new_symbol_name(const struct edit *edit, const char *name);

/* The index of the first section with NAME that is not removed, or 0. The first call in a pass
   fills sections_by_name, which a pass that adds sections must keep up. */
uint32_t find_section(struct edit *edit, const char *name);

bool is_debug_section(const struct image_section *section);

/* Whether --only-keep-debug empties the section. */
bool is_left_out_of_debug_file(const struct edit_settings *settings,
                               const struct image_section *section);

/* Whether gcc's code for link-time optimisation is among the sections that are left. */
bool has_intermediate_code(const struct image *image);

static inline bool is_linked(const struct image *image) {
  return image->header.type == ET_EXEC || image->header.type == ET_DYN;
}

/* Whether the section's bytes belong in a memory image. */
static inline bool is_loaded_section(const struct image_section *section) {
  return !section->is_removed && section->flags & SHF_ALLOC && !section->is_not_loaded &&
         image_section_has_contents(section);
}

static inline struct span contents_of_section(const struct image_section *section) {
  return (struct span){section->data, section->size};
}

static inline void set_section_contents(struct image_section *section, struct span contents) {
  section->data = contents.data;
  section->size = contents.size;
  section->coff.checksum = section->coff.padding = 0;
}

#endif
