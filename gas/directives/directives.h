/* The directives that every target and format has. Each file of this folder has a table of its own.
 */
#ifndef BINLITE_GAS_DIRECTIVES_DIRECTIVES_H
#define BINLITE_GAS_DIRECTIVES_DIRECTIVES_H

#include "gas/assembler.h"

extern const struct directive conditional_directives[], control_directives[], data_directives[],
    section_directives[], space_directives[], symbol_directives[];

void directives_init(struct assembler *as);

/* Null if there is none. */
const struct directive *find_directive(const struct assembler *as, struct string name);

static inline const void *directive_finder(const void *as, struct string name) {
  return find_directive(as, name);
}

/* The same for a NAME in a source, by way of a CACHE that only this thread uses. */
static ALWAYS_INLINE const struct directive *
find_directive_in_source(const struct assembler *as, struct word_cache *cache, struct string name) {
  return word_cache_find(cache, name, directive_finder, as);
}

/* Reports that NAME is no directive. */
void reject_directive(struct assembler *as, struct string name);

bool is_conditional_directive(const struct directive *directive);

/* Handlers that a target or a format may give other names, or that gas/preparse knows. */
void directive_integers(struct assembler *as, int variant);
void directive_floats(struct assembler *as, int format); /* enum float_format */
void directive_ignore(struct assembler *as, int unused);
void directive_binding(struct assembler *as, int binding);
void directive_leb(struct assembler *as, int kind); /* TAIL_ULEB or TAIL_SLEB */
void directive_strings(struct assembler *as, int terminator_size);

/* The variant of directive_integers is the size of each operand, or one of these. */
enum { INTEGER_OF_WORD = -1, INTEGER_OF_ADDRESS = -2 };

static inline unsigned integer_size(const struct assembler *as, int variant) {
  if (variant > 0)
    return (unsigned)variant;
  return variant == INTEGER_OF_ADDRESS ? address_size(as) : as->target->word_size;
}

/* NUMBER in LEB128, now or after layout. KIND is TAIL_ULEB or TAIL_SLEB. */
void emit_leb_expression(struct assembler *as, const struct expression *number,
                         enum tail_kind kind);

/* Reads a symbol's name. Null after an error. */
struct symbol *expect_symbol(struct assembler *as);

/* Reads the symbols of a list in turn, and then gives null. A comma may end the list. */
struct symbol *next_listed_symbol(struct assembler *as, const struct symbol *previous);

/* The operands of .comm and .lcomm. */
struct storage {
  struct symbol *symbol;
  int64_t size, alignment; /* The alignment is 0 if none was given. */
};

enum alignment_unit { ALIGNMENT_IN_BYTES, ALIGNMENT_AS_POWER };

/* Reads `NAME, SIZE[, ALIGNMENT]`. */
bool read_storage(struct assembler *as, struct storage *storage, enum alignment_unit unit);
void declare_common(struct assembler *as, const struct storage *storage);

/* Reads the strings of .ident into SECTION. */
void read_identification(struct assembler *as, struct section *section);

/* Reads the operands of .comm. Returns the symbol if it has become a common one. A local symbol
   gets its room in LOCAL_HOME. */
struct symbol *read_common(struct assembler *as, struct section *local_home);

/* `NAME = VALUE`, from the equals sign. */
void read_assignment(struct assembler *as, struct string name);
void define_command_line_symbols(struct assembler *as);

/* Pads with the byte FILL up to the offset DESTINATION. */
void move_origin(struct assembler *as, const struct expression *destination, uint8_t fill);

/* Around instructions that must stay in one bundle. */
void bundle_open(struct assembler *as);
void bundle_close(struct assembler *as);

/* Once all is read: puts subsections in order, and reports a bundle that is still open. */
void finish_sections(struct assembler *as);

/* After layout: reports each .errif and .warnif whose expression is true. */
void check_assertions(struct assembler *as);

#endif
