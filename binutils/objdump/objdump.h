/* objdump shows the parts of object files. Each part is one function over a view of one object,
   and writes either text or its member of the object's line of JSON. */
#ifndef BINLITE_BINUTILS_OBJDUMP_OBJDUMP_H
#define BINLITE_BINUTILS_OBJDUMP_OBJDUMP_H

#include "binutils/inspect/records.h"
#include "binutils/inspect/walk.h"
#include "support/hex_word.h"

enum colour_depth { COLOUR_OFF, COLOUR_BASIC, COLOUR_EXTENDED };
enum raw_bytes { RAW_BYTES_BY_FORM, RAW_BYTES_SHOWN, RAW_BYTES_HIDDEN };
enum assumed_order { ORDER_OF_FILE, ORDER_BIG, ORDER_LITTLE };

struct objdump_options {
  /* The parts to show. */
  bool archive_header, file_header, private_headers, section_headers;
  bool symbols, dynamic_symbols, relocations, dynamic_relocations;
  bool contents, decompress, stabs, disassemble, process_links, info;
  const char *sframe_section;

  /* What to show them of. */
  struct string_list sections;
  bool has_start, has_stop;
  uint64_t start, stop; /* The whole address space, unless an option narrows it. */
  uint64_t address_shift;
  const char *target;
  bool special_symbols;

  bool json, wide, file_offsets;
  struct name_style names;

  /* Disassembly. */
  bool disassemble_all, disassemble_zeros, all_symbols;
  struct string_list only_symbols;
  const char *architecture;
  struct string_list machine_options;
  enum assumed_order byte_order;
  bool prefix_addresses, no_addresses, draw_jumps;
  int raw_bytes; /* enum raw_bytes */
  uint64_t bytes_per_line;
  enum colour_depth text_colour, jump_colour;

  /* Source. */
  bool line_numbers, inlines, source, file_start_context;
  const char *source_comment, *path_prefix;
  uint64_t path_levels_stripped;
  struct string_list source_folders;
};

extern struct objdump_options options;

/* Fills in `options`, and returns the files. */
struct string_list parse_options(int argc, char **argv);

struct view {
  const struct inspected_file *file;
  struct object *object;
  struct writer *out;
  struct json *json; /* Null for text. */
  /* Each is empty unless a part needs it. */
  struct object_symbols symbols, dynamic_symbols;
};

/* Reports an error in the view's file. */
void report_problem(const struct view *view, const struct error *error);

/* Whether -j allows the section. */
bool section_is_chosen(const struct object_section *section);

/* Reports the names of -j if no file had any of them. */
void report_missing_sections(void);

/* Whether --disassemble asks for NAME. If so, it counts as found. */
bool choose_symbol(struct string name);

/* Reports the symbols of --disassemble that no file had. */
void report_missing_symbols(void);

/* Makes the questions above quick. It is called once, before any thread starts. */
void index_choices(void);

/* The offsets in a section that --start-address and --stop-address allow. */
struct extent {
  uint64_t start, stop;
};

struct extent chosen_extent(const struct object_section *section);

/* VALUE in as many digits as the object's addresses have. */
static inline void write_word(struct writer *out, const struct object *object, uint64_t value) {
  char *to = writer_reserve(out, FORMAT_NUMBER_ROOM);
  writer_commit(out, format_hex_word(to, value, object->address_bits / 4));
}

static inline char shown_as_text(uint8_t byte) {
  return byte >= ' ' && byte <= '~' ? (char)byte : '.';
}

/* The line of -l that names a source file and a line in it. */
static inline void write_source_line(struct writer *out, const struct source_position *position,
                                     bool shows_discriminator) {
  write_name(out, &options.names, position->file ? position->file : "???");
  write_char(out, ':');
  write_decimal(out, position->line);
  if (shows_discriminator) {
    write_text(out, " (discriminator ");
    write_decimal(out, position->discriminator);
    write_char(out, ')');
  }
  write_char(out, '\n');
}

/* The version with which code and relocations refer to a symbol, even if that is "Base". */
struct object_version version_in_reference(const struct object *object,
                                           const struct object_symbol *symbol);

/* A failure is reported, and gives none. */
struct object_relocations read_dynamic_relocations(const struct view *view);

/* What a relocation refers to, less its addend. */
void write_relocation_symbol(struct writer *out, const struct object *object,
                             const struct object_relocation *relocation);

/* ADDRESS is where it applies. */
void json_relocation_fields(struct json *json, const struct object *object,
                            const struct object_relocation *relocation, uint64_t address);

/* Writes items FIRST to END of a long list. JSON is null for text. */
typedef void list_writer(const void *list, size_t first, size_t end, struct writer *out,
                         struct json *json);

/* Writes all COUNT items, on every core if they are many. Each item must write something. */
void write_list(const struct view *view, const void *list, size_t count, list_writer *write);

void show_archive_header(const struct view *view);
void show_file_header(const struct view *view);
void show_elf_headers(const struct view *view);
void show_coff_headers(const struct view *view);
void show_section_headers(const struct view *view);
void show_symbols(const struct view *view, enum object_table table);
void show_coff_symbols(const struct view *view);
void write_comdat_symbol(const struct view *view, const struct object_section *section);
void show_stabs(const struct view *view);
void show_relocations(const struct view *view);
void show_dynamic_relocations(const struct view *view);
void show_contents(const struct view *view);
void show_disassembly(const struct view *view);

#endif
