/* What the parts of readelf share: the options, the file being shown, and each part's entry point.
   A part decodes its records once, and writes each as text or, under --json, as JSON. */
#ifndef BINLITE_BINUTILS_READELF_READELF_H
#define BINLITE_BINUTILS_READELF_READELF_H

#include "bfdlite/archive/archive.h"
#include "bfdlite/elf/dynamic.h"
#include "bfdlite/elf/tables.h"
#include "bfdlite/elf/versions.h"
#include "binutils/inspect/names.h"
#include "binutils/readelf/machine.h"
#include "support/json.h"

/* In the order that they are shown, for a section that is asked for in several ways. */
enum dump_kind { DUMP_BY_TYPE, DUMP_HEX, DUMP_RELOCATED, DUMP_STRINGS, DUMP_KIND_COUNT };

struct readelf_options {
  bool header, sections, section_details, groups, segments, dynamic, relocations, unwind;
  bool symbols, dynamic_symbols, lto_symbols, histogram, versions, notes, attributes;
  bool archive_index, checks, got, audit, all;
  struct string_list requirements;           /* The words of --require. */
  struct string_list dumps[DUMP_KIND_COUNT]; /* Section names and numbers. */
  const char *sframe_section;

  bool use_dynamic, decompress, process_links, wide, silent_truncation, extra_symbol_info, json;
  int size_base; /* For the sizes of symbols. Zero is decimal, or hex where that is too long. */
  enum unicode_display unicode;
};

extern struct readelf_options options;

/* Sets the options, and returns the files. */
struct string_list parse_options(int argc, char **argv);

#define REQUIREMENT_WORDS                                                                          \
  "pie, relro, full-relro, now, nx, no-rwx, no-textrel, protector, fortify, no-rpath, cet, ibt, "  \
  "shstk, bti, pac, gcs, or the newest version allowed, such as GLIBC_2.28"

/* The handler of --require. */
void add_requirements(const struct option_row *row, const char *argument);

/* Whether any of `options.dumps` has a section. */
bool dumps_sections(void);

/* Whether the options ask for anything but an archive's index. */
bool shows_objects(void);

/* What the parts work out about a file when they first need it, so that none does so once for each
   section. Only the thread that walks the file may use it. */
struct view_cache {
  struct sort_key *relocation_tables; /* From the section that each applies to, sorted. */
  size_t relocation_table_count;
  struct symbol_list *symbols; /* The table that was last opened. */
  uint32_t symbols_index;
  const struct landmarks *landmarks;       /* For naming the addresses of a RELR table. */
  const struct region_names *region_names; /* For annobin's notes. */
};

/* One ELF file, and where its description goes. */
struct view {
  const char *name;
  bool is_linked; /* A separate debug file, shown for --process-links. */
  struct elf_file elf;
  const struct target *target;
  const struct machine *machine;
  struct elf_dynamic dynamic;
  struct elf_versions versions;
  struct view_cache *cache;
  struct arena *arena;
  struct writer *out;
  struct json *json; /* Null for text. */
};

void show_header(const struct view *view);
void show_sections(const struct view *view);
void show_groups(const struct view *view);
void show_segments(const struct view *view);
void show_dynamic(const struct view *view);
void show_relocations(const struct view *view);
void show_symbols(const struct view *view);
void show_histograms(const struct view *view);
void show_lto_symbols(const struct view *view);
void show_versions(const struct view *view);
void show_notes(const struct view *view);
void show_got(const struct view *view);
void show_arm_unwind(const struct view *view);
void show_attributes(const struct view *view);
void show_audit(const struct view *view); /* It also checks the requirements. */
void check_sections(const struct view *view);

/* For --display-section: each shows one section as --relocs, --syms or --notes would. */
void show_relocation_section(const struct view *view, uint32_t index);
void show_symbol_section(const struct view *view, uint32_t index);
void show_note_section(const struct view *view, uint32_t index);

/* Dumps the sections that the options name. DWARF is null unless debug sections are dumped too, and
   FILE is then the number that this file has in it. */
struct dwarf_dump;
void show_contents(const struct view *view, struct dwarf_dump *dwarf, size_t file);

/* The index of table number NTH, from 0, among those that relocate section TARGET. Zero if none. */
uint32_t relocation_table_of(const struct view *view, uint32_t target, size_t nth);

/* In an object, replaces BYTES, which are those of section INDEX, with a relocated copy. */
bool apply_relocations(const struct view *view, uint32_t index, struct span *bytes,
                       struct error *error);

void show_archive_index(const struct archive *archive, struct writer *out);

/* "lib.a(member.o)", or "thin.a[member.o]". */
const char *member_title(const struct archive *archive, uint64_t offset, struct arena *arena);

/* "EXEC (Executable file)". */
void write_file_type(struct writer *out, const struct view *view);

/* Sixteen bytes to a line, in hex and as text, and then an empty line. */
void write_hex_dump(struct writer *out, struct span bytes, uint64_t address);

#endif
