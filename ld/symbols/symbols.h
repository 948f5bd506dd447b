/* The passes that decide what each global symbol means.

   Every source of a definition (objects, shared libraries, intermediate code, scripts and the
   linker itself) calls offer_definition, and one ranking in resolve.c chooses. */
#ifndef BINLITE_LD_SYMBOLS_SYMBOLS_H
#define BINLITE_LD_SYMBOLS_SYMBOLS_H

#include "ld/symbols/table.h"

/* ---- resolve.c: the ranking. */

/* A candidate for what a symbol means. */
struct definition {
  enum rank rank;
  struct input *file;
  uint32_t index;             /* In the file's symbol table. Zero for the linker's own. */
  const char *versioned_name; /* "f@V" or "f@@V" if the file spells it so, or else null. */
  uint8_t binding, other;
};

/* Returns whether DEFINITION is now the symbol's. Two strong ones are reported. */
bool offer_definition(struct link *link, struct symbol *symbol,
                      const struct definition *definition);

/* Whether two entries name one place in an object, or one absolute value. */
bool is_same_stored_place(const struct input *first, uint32_t first_index,
                          const struct input *second, uint32_t second_index);

/* Entry INDEX of FILE is a second definition of SYMBOL. Heeds --allow-multiple-definition. */
void report_duplicate(struct link *link, const struct symbol *symbol, struct input *file,
                      uint32_t index);

/* Makes a common symbol a mere reference. */
void withdraw_common(struct symbol *symbol);

/* Makes a defined symbol undefined again. What refers to it stays on record. */
void withdraw_definition(struct symbol *symbol);

/* Entry INDEX of an object refers to SYMBOL. */
void add_reference(struct link *link, struct symbol *symbol, struct input *input, uint32_t index,
                   bool is_strong);

/* Who needs a definition: regular code, or a shared library. Either makes an archive give one. */
void demand_symbol(struct link *link, struct symbol *symbol);
void demand_for_library(struct link *link, struct symbol *symbol, struct input *library);

/* The strictest visibility that any object gives a symbol holds. */
void restrict_visibility(struct symbol *symbol, unsigned visibility);

/* Clears what the inputs have said of each symbol, so that they can be resolved again. */
void forget_resolution(struct link *link);

/* Whether a definition should be taken from an archive or an --as-needed library. */
static inline bool symbol_is_wanted(const struct symbol *symbol) {
  return symbol->state == SYMBOL_UNDEFINED && !symbol->is_assigned && !symbol->is_settled &&
         (symbol->is_strongly_referenced || symbol->is_needed_by_library);
}

/* ---- objects.c and libraries.c: the symbols of each kind of file. */

/* Enters the groups and the global symbols of a parsed object. */
void resolve_object(struct link *link, struct input *input);

/* Enters the symbols of a library that is linked, or of one that only others depend on. */
void resolve_library(struct link *link, struct input *library);

/* Enters only its "f@V" symbols. See start_using_versions. */
void resolve_library_versions(struct link *link, struct input *library);

/* Whether entry INDEX of LIBRARY is a definition that other modules can use. */
bool library_defines(const struct input *library, uint32_t index);

/* Whether that entry would replace a common symbol. */
bool library_overrides_common(const struct input *library, uint32_t index);

/* Whether a library would find the output's definition of SYMBOL, if that were exported. */
bool libraries_may_use(const struct symbol *symbol);

/* Whether some library of the link, or one that they depend on, meets the reference that entry
   INDEX of LIBRARY makes. */
bool is_met_by_libraries(const struct link *link, const struct input *library, uint32_t index);

/* ---- given.c: the names that the command line and the scripts use and assign. */

/* Makes NAME a root, which survives garbage collection and link-time optimisation. */
struct symbol *add_root(struct link *link, const char *name);

/* Marks the symbols that --wrap, --trace-symbol and their like name. */
void mark_given_symbols(struct link *link);

/* Enters the references of the command line, and then those of the scripts read so far. */
void enter_given_references(struct link *link);

/* Enters the names of the scripts that were read since the last call. */
void enter_script_names(struct link *link);

/* Enters the names that a PROVIDE uses, for each one that is needed by now. */
void enter_provided_names(struct link *link);

/* Defines the symbols that the scripts assign. */
void define_assigned_symbols(struct link *link);

/* The symbol where the program starts, or null. It need not be defined. */
const char *entry_name(const struct link *link);

/* ---- synthetic.c: the linker's own symbols. */

/* Whether something uses SYMBOL, which may be null, and no object defines it. */
bool lacks_definition(const struct symbol *symbol);

/* Offers a definition of the linker's, as yet absolute and zero. Returns whether it has won. */
bool define_in_linker(struct link *link, struct symbol *symbol, enum rank rank,
                      unsigned visibility);

/* Defines those that are in use, such as _GLOBAL_OFFSET_TABLE_. */
void define_linker_symbols(struct link *link);

/* Lists the uses of __start_NAME and __stop_NAME that nothing defines. */
void find_boundaries(struct link *link);

/* Defines NAME, hidden, at OFFSET in SECTION, if it is used and has no definition yet. */
struct symbol *provide_symbol(struct link *link, const char *name, struct input_section *section,
                              uint64_t offset);

/* Once sections have their outputs: ties __start_NAME and __stop_NAME to theirs. */
void bind_boundaries(struct link *link);

/* After each pass of layout: sets the linker's symbols that depend on addresses. */
void update_linker_symbols(struct link *link);

/* ---- exports.c: what the loader sees. */

struct export {
  uint16_t version;
  bool is_forced_local, is_exported, is_preemptible;
};

/* The one rule for a symbol that the output defines. */
struct export decide_export(struct link *link, const struct symbol *symbol);

/* Records that decision in the symbol. */
void apply_export_rule(struct link *link, struct symbol *symbol);

/* Decides each global symbol's version, whether it is exported, and whether it is preemptible. */
void choose_exports(struct link *link);

/* Whether every reference binds within the library, as DT_SYMBOLIC tells the loader. */
bool binds_all_symbolically(const struct link *link);

/* The name of the version that stands for the output itself. */
const char *base_version_name(const struct link *link);

/* ---- commons.c and follow.c. */

/* Gives each common symbol room in a section of the file that has its largest definition. */
void allocate_commons(struct link *link);

/* Once sections have their outputs: marks the global symbols of the others as discarded, and moves
   those of folded sections. */
void follow_sections(struct link *link);

/* The same for one object's local symbols. The scan of its relocations does this, since it needs
   them in the cache anyway. */
void follow_locals(struct link *link, struct input *input);

#endif
