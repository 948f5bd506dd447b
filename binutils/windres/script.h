/* Compiling a script: the state, and what the files for each kind of resource share. */
#ifndef BINLITE_BINUTILS_WINDRES_SCRIPT_H
#define BINLITE_BINUTILS_WINDRES_SCRIPT_H

#include "bfdlite/coff/resource.h"
#include "binutils/windres/lexer.h"
#include "support/name_map.h"

enum memory_flag { MOVEABLE = 0x10, PURE = 0x20, PRELOAD = 0x40, DISCARDABLE = 0x1000 };
enum { USUAL_MEMORY_FLAGS = MOVEABLE | PURE | DISCARDABLE };

/* Of expressions, menus and version blocks. */
enum { NESTING_LIMIT = 200 };

struct script {
  struct lexer lexer;
  struct arena *arena;
  const char *name;
  struct resource_list *resources;
  uint16_t language;
  unsigned depth;

  struct resource resource; /* The one that is being compiled. */
  struct buffer out;        /* Its data, unless that is a file's. */
  struct buffer units;      /* A string that is being read. */

  /* What several statements add to. */
  uint16_t icon_count, cursor_count;
  struct name_map string_blocks;
  struct buffer font_directory;
};

/* Adds the resources of TEXT, which is preprocessed, to LIST. A mistake ends the program. */
void compile_script(struct resource_list *list, struct arena *arena, const char *name,
                    struct string text);

/* Each reads what follows its keyword into `resource` and `out`. */
void compile_accelerators(struct script *script);
void compile_dialog(struct script *script);
void compile_extended_dialog(struct script *script);
void compile_menu(struct script *script);
void compile_extended_menu(struct script *script);
void compile_toolbar(struct script *script);
void compile_version(struct script *script);
void compile_bitmap(struct script *script);
void compile_cursor(struct script *script);
void compile_icon(struct script *script);
void compile_font(struct script *script);
void compile_string_table(struct script *script);

/* Once all is read, these add what the statements have gathered. */
void add_string_blocks(struct script *script);
void add_font_directory(struct script *script);

/* Reads a memory flag, a LANGUAGE, a VERSION or a CHARACTERISTICS of the resource, if one is next.
 */
bool take_attribute(struct script *script);

/* Reads as many of those as there are. */
void take_attributes(struct script *script);

/* Appends numbers and strings to `out`, up to END. */
void read_raw_data(struct script *script);

/* Reads a file's name, and gives the file's contents. */
struct span read_named_file(struct script *script);

/* A style may name, with NOT, bits to be taken from what the style is added to. */
struct number {
  uint32_t value, cleared;
  bool is_long;
};

bool at_number(const struct script *script);
struct number read_expression(struct script *script);

/* A number, after a comma if there is one. */
uint32_t read_number(struct script *script);

/* `, NUMBER`. If either is left out, this gives FALLBACK. */
uint32_t read_optional_number(struct script *script, uint32_t fallback);

/* A number of 16 bits, with or without a sign. A longer one is cut, as a program's MAKEINTRESOURCE
 * cuts it, with a warning. */
uint16_t read_short(struct script *script);

static inline uint32_t apply_style(uint32_t base, struct number style) {
  return (base & ~style.cleared) | style.value;
}

/* Strings in a row, as UTF-16LE. The result lasts until the next string is read. */
struct span read_units(struct script *script);

/* The same up to the first NUL, as a lasting copy. */
struct span read_text(struct script *script);

/* A number, or a name with or without quotes. Windows looks names up in upper case. */
struct resource_id read_id(struct script *script);

/* `depth` is to be lowered afterwards. */
void enter_nesting(struct script *script);

static inline void put16(struct script *script, uint32_t value) {
  buffer_append_uint(&script->out, value, 2, false);
}

static inline void put32(struct script *script, uint32_t value) {
  buffer_append_uint(&script->out, value, 4, false);
}

/* With a NUL after it. */
static inline void put_text(struct script *script, struct span text) {
  buffer_append(&script->out, text.data, text.size);
  put16(script, 0);
}

/* A lasting copy of `out`. */
static inline struct span keep_output(struct script *script) {
  return (struct span){arena_copy(script->arena, script->out.data, script->out.size),
                       script->out.size};
}

/* Fills in a 16-bit count or size, which must fit. */
void patch_count(struct script *script, size_t offset, size_t count);

#endif
