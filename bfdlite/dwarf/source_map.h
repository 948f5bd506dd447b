/* From a place in an object file to its source: file, line, function and inlined callers.
   Only the units that a question needs are parsed. Where DWARF is missing or damaged, the answer
   is what the symbol table knows. Any number of threads may ask at once. */
#ifndef BINLITE_BFDLITE_DWARF_SOURCE_MAP_H
#define BINLITE_BFDLITE_DWARF_SOURCE_MAP_H

#include "support/span.h"

/* The strings live as long as the map. */
struct source_position {
  const char *file;     /* Joined to its folders. Null if it is not known. */
  const char *function; /* Not demangled. Null if it is not known. */
  uint32_t line;        /* Zero if it is not known. */
  uint32_t discriminator;
  bool is_caller; /* It is the place of an inlined call. */
  /* Private to the calls below. */
  struct source_function *scope;
  const char *symbol;
};

/* BYTES are a whole object file, and must outlive the map. Separate debug files are looked for
   beside PATH and in the system's folders. Nothing is read before the first question. */
struct source_map *source_map_open(struct span bytes, const char *path);
void source_map_close(struct source_map *map);

/* Before the first question: do not guess at a stripped file's functions from what it exports. */
void source_map_ignore_dynamic_symbols(struct source_map *map);

/* Before the first question: a symbol that states its size names nothing beyond it. */
void source_map_trust_symbol_sizes(struct source_map *map);

/* Looks up OFFSET within the section that has number SECTION in the file's own table.
   Returns false, with POSITION zeroed, if nothing at all is known. */
bool source_map_find(struct source_map *map, uint32_t section, uint64_t offset,
                     struct source_position *position);

/* If POSITION is in an inlined function, moves it to the call and returns true. */
bool source_position_to_caller(struct source_position *position);

/* How many frames POSITION has: itself, and one for each such call. */
size_t source_position_depth(const struct source_position *position);

/* The file and line that declare the function or variable whose symbol is NAME, and which starts
   at OFFSET within SECTION. */
bool source_map_find_declaration(struct source_map *map, uint32_t section, uint64_t offset,
                                 const char *name, bool is_function,
                                 struct source_position *position);

/* A unit is what one source file was compiled to. */
struct unit_summary {
  const char *name;                  /* As the compiler was given it. Null if it is not known. */
  uint64_t offset, size;             /* In .debug_info. */
  uint64_t lines_offset, lines_size; /* In .debug_line. */
};

size_t source_map_unit_count(struct source_map *map);
struct unit_summary source_map_unit_at(struct source_map *map, size_t index);

/* Does now the reading that questions about the unit would do, so that threads can share it out. */
void source_map_read_unit(struct source_map *map, size_t index);

/* The name of the unit that holds the function or variable, or null. Link-time optimisation makes
   units of its own, and for those this is the file that declares it. */
const char *source_map_find_unit(struct source_map *map, uint32_t section, uint64_t offset,
                                 const char *name, bool is_function);

/* The first damage that the questions so far have met, or null. */
const char *source_map_problem(struct source_map *map);

#endif
