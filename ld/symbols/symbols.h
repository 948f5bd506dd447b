/* The table of global symbols, and the passes that decide what each one means. */
#ifndef BINLITE_LD_SYMBOLS_SYMBOLS_H
#define BINLITE_LD_SYMBOLS_SYMBOLS_H

#include "ld/link.h"

/* Null if nothing has mentioned NAME. HASH is hash_string(NAME). */
static inline struct symbol *find_symbol_hashed(const struct link *link, struct string name,
                                                uint64_t hash) {
  const struct name_entry *entry = name_map_find_hashed(&link->symbols_by_name, name, hash);
  return entry ? entry->pointer : NULL;
}

static inline struct symbol *find_symbol(const struct link *link, struct string name) {
  return find_symbol_hashed(link, name, hash_string(name));
}

/* Makes an undefined symbol if there is none. NAME is not copied, and ends in NUL. */
struct symbol *intern_symbol(struct link *link, struct string name);

/* Whether a definition should be taken from an archive or an --as-needed library. */
static inline bool symbol_is_wanted(const struct symbol *symbol) {
  return symbol->state == SYMBOL_UNDEFINED && !symbol->is_assigned &&
         (symbol->is_strongly_referenced || symbol->is_needed_by_library);
}

/* Enters the groups and the global symbols of a parsed object. */
void resolve_object(struct link *link, struct input *input);

/* Entry INDEX of LIBRARY defines SYMBOL, unless something else does. */
void offer_shared_definition(struct link *link, struct symbol *symbol, struct input *library,
                             uint32_t index);

/* Before any input: marks the symbols that the command line and the scripts name. */
void mark_given_symbols(struct link *link);

/* The symbol where the program starts, or null. It need not be defined. */
const char *entry_name(const struct link *link);

/* Gives each common symbol room in a section of the file that has its largest definition. */
void allocate_commons(struct link *link);

/* Defines the symbols that scripts assign, and those of the linker's own that are in use. */
void define_linker_symbols(struct link *link);

/* Defines NAME, hidden, at OFFSET in SECTION, if it is used and has no definition yet. */
struct symbol *provide_symbol(struct link *link, const char *name, struct input_section *section,
                              uint64_t offset);

/* Once sections have their outputs: ties __start_NAME and __stop_NAME to theirs. */
void bind_boundaries(struct link *link);

/* After each pass of layout: sets the linker's symbols that depend on addresses. */
void update_linker_symbols(struct link *link);

/* Decides each global symbol's version, whether it is exported, and whether it is preemptible. */
void choose_exports(struct link *link);

/* Whether choose_exports will export a symbol that is defined. */
bool would_export(struct link *link, const struct symbol *symbol);

/* The name of the version that stands for the output itself. */
const char *base_version_name(const struct link *link);

/* Once sections have their outputs: marks the symbols of the others as discarded, and moves those
   of folded sections. */
void follow_sections(struct link *link);

#endif
