/* Linking for Windows: the state of such a link, and what the files of ld/pe offer each other.

   A COFF object takes part as a view in ELF's terms (view.h), so that resolution, scripts, garbage
   collection and layout need not know of it. Import tables are not made here at all. They are the
   sorted .idata$N sections of import libraries' members, and any other source of imports is first
   turned into such a library (imports.c). */
#ifndef BINLITE_LD_PE_PE_H
#define BINLITE_LD_PE_PE_H

#include "bfdlite/coff/def.h"
#include "bfdlite/coff/export_table.h"
#include "ld/link.h"
#include "ld/pe/options.h"

#define IMPORT_PREFIX "__imp_"

/* In a symbol's `other` field: it is a DLL's variable, and stands for that variable's slot in the
   import address table until start-up code has patched its uses. */
enum { SYMBOL_AUTO_IMPORTED = 0x80 };

/* The high half of a section's flags has those of its COFF characteristics that ELF lacks. */
enum { CHARACTERISTICS_SHIFT = 32 };

/* An entry of .pdata: where a function starts and ends, and how to unwind it. */
enum { FUNCTION_ENTRY_SIZE = 12 };

/* An entry of the debug directory. */
enum { DEBUG_ENTRY_SIZE = 28 };

/* The name that a symbol stands for if nothing defines it. */
struct fallback {
  const char *name, *target;
};

struct fallback_list VECTOR(struct fallback);

/* What a DLL, a short import member or a .def file offers. */
struct import {
  const char *library;
  struct def_export export;
};

struct import_list VECTOR(struct import);

/* How a COMDAT group competes with others of its name. */
struct comdat_rule {
  uint32_t size;
  uint8_t selection; /* enum coff_selection */
};

/* What an input has beside its view. */
struct coff_input {
  struct coff_file file;
  uint32_t *symbol_numbers;         /* By index in the file: the index in the view, or NO_SYMBOL. */
  struct comdat_rule *comdat_rules; /* For each group. */
  struct string_list directives;
  struct fallback_list fallbacks; /* Its weak externals whose defaults are undefined too. */
  struct import_list imports;     /* Of a stand-in. Each symbol's value is an index here. */
  bool is_surveyed;               /* Its directives and fallbacks have been taken. */
  bool has_import_tables, has_import_descriptor, has_resources, has_export_table;
  uint32_t import_order; /* See order_import_tables. */
};

#define NO_SYMBOL UINT32_MAX

/* A .res file of the command line. */
struct resource_file {
  const char *path;
  struct span bytes;
};

struct pe_link {
  struct pe_header header;
  uint32_t time;

  /* From the .def files and the directives. */
  struct def_file def;
  struct string_list included, default_libraries;
  size_t loaded_default_libraries;
  struct name_map
      refused_libraries; /* Those of /nodefaultlib, and those that are loaded already. */
  struct name_map mismatch_keys, common_alignments;
  bool refuses_default_libraries;
  struct fallback_list fallbacks;
  struct name_map fallbacks_by_name; /* To the names of their targets. */
  struct VECTOR(struct resource_file) resource_files;

  struct symbol_list exported; /* For each export of `def`. Null for a forwarder. */
  struct export_table export_table;
  struct symbol_list local_imports; /* Each `f` of the output that is used as "__imp_f". */
  struct symbol *tls_directory, *load_config;
  struct {
    struct input_section *exports, *import_end, *delayed_import_end, *local_imports;
    struct input_section *pseudo_relocations, *base_relocations, *debug_directory;
  } made;
  struct buffer base_relocations;

  struct output_list sections; /* Those of the section table. */
  struct buffer headers;
  _Atomic uint64_t checksum;
};

static inline uint32_t relative_address(const struct link *link, uint64_t address) {
  return (uint32_t)(address - link->pe->header.image_base);
}

/* Whether SECTION's name is GROUP, or GROUP and a suffix after a dollar sign. */
static inline bool is_in_group(const struct input_section *section, const char *group) {
  return starts_with(section->name, group) && strchr("$", section->name[strlen(group)]);
}

/* script.c */
const char *pe_script_text(struct link *link);
const char *coff_object_script_text(struct link *link);

/* object.c and comdat.c: see also view.h. */
void describe_coff_object(struct link *link, struct input *input);

struct comdat_rule comdat_rule_of(const struct group *group);

/* Applies the selections other than "any", once the files are final. */
void settle_comdats(struct link *link);

/* directives.c */
void read_def_file(struct link *link, const char *path);

/* Takes the directives of the objects that are new, and links what they and the .def files need. */
void follow_directives(struct link *link);
void align_commons(struct link *link);

/* Makes each symbol that is still undefined an alias of its fallback, if that is defined. */
void bind_fallbacks(struct link *link);

/* imports.c, dll.c and import_order.c. */

/* Each of these makes a stand-in, which defines what could be imported. */
void describe_short_import(struct link *link, struct input *input);
void describe_dll(struct link *link, struct input *input);
void offer_def_imports(struct link *link, const char *path, size_t first);

/* Replaces the stand-ins with import libraries of what is used. */
void make_import_libraries(struct link *link);

/* Puts each library's entries between its head and its tail, whatever the members are called. */
void order_import_tables(struct link *link);

/* An "__imp_f" whose `f` is in the output itself gets a pointer of its own. */
void define_local_imports(struct link *link);

/* exports.c */
void choose_pe_exports(struct link *link);
void write_pe_import_library(struct link *link);
void write_def_output(struct link *link);
section_writer write_export_table;

/* resources.c */
void merge_resources(struct link *link);

/* relocations.c */
void attach_coff_relocations(struct link *link, struct input *input);
void scan_pe_relocations(struct link *link);
void store_pe_field(struct link *link, const struct site *site, uint8_t *field, uint64_t place,
                    uint64_t destination);

/* fixups.c: what is left for the loader and for start-up code to patch. */
bool pack_base_relocations(struct link *link);
void size_pseudo_relocations(struct link *link);
section_writer write_base_relocations, write_pseudo_relocations;

/* synthetic.c */
void create_pe_sections(struct link *link);
void define_pe_symbols(struct link *link);
void follow_assigned_base(struct link *link);
void size_pe_sections(struct link *link);

/* Adds SECTION's address in the image to each of the 32-bit FIELDS, which are offsets in OUT. */
void add_section_address(const struct link *link, const struct input_section *section, uint8_t *out,
                         const uint32_t *fields, size_t count);

/* file_plan.c and headers.c */
void adjust_pe_outputs(struct link *link);
void place_unloaded_sections(struct link *link, bool is_final);
void plan_pe_file(struct link *link);
uint64_t pe_headers_room(const struct link *link);

/* The COFF_SECTION_ flags of OUTPUT. */
uint32_t characteristics_of(const struct link *link, const struct output_section *output);

/* Fills the link's `headers`, and adds any long names of sections to STRINGS. */
void encode_section_table(struct link *link, struct buffer *strings);
void encode_image_headers(struct link *link, uint32_t symbols_offset, uint32_t symbol_count);
void patch_tls_directory(struct link *link, const struct input_section *section, uint8_t *out);

/* partial.c */
void plan_coff_object(struct link *link);

/* symbol_table.c. Puts the symbols at the end of the file as planned so far, and after them the
   string table, which starts with STRINGS. Returns how many there are. */
uint32_t plan_coff_symbols(struct link *link, struct buffer *strings);

#endif
