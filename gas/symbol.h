/* Symbols: what each name stands for, and the anonymous ones that name a place or part of an
   expression. */
#ifndef BINLITE_GAS_SYMBOL_H
#define BINLITE_GAS_SYMBOL_H

#include "gas/expression.h"
#include "gas/pool.h"
#include "gas/symbol_names.h"

#include <elf.h>

enum symbol_kind {
  SYMBOL_UNDEFINED,
  SYMBOL_LABEL,    /* `value` bytes into `fragment`. */
  SYMBOL_CONSTANT, /* `value`. */
  SYMBOL_REGISTER, /* `value` is the target's number for it. */
  SYMBOL_EQUATE,   /* `equate`, which cannot be worked out yet. */
  SYMBOL_FORMULA,  /* An `equate` whose text is read again at each use, as .eqv asks. */
  SYMBOL_COMMON,   /* `value` is the alignment. */
};

enum symbol_flag {
  SYMBOL_LISTED = 1 << 0,      /* It is in the table's `listed`, so it may be written. */
  SYMBOL_CAPTURED = 1 << 1,    /* An expression refers to this very definition. */
  SYMBOL_REDEFINABLE = 1 << 2, /* It was defined by .set or `=`. */
  SYMBOL_DECLARED_LOCAL = 1 << 3,
  SYMBOL_OMITTED = 1 << 4,        /* It is written only if a relocation needs it. */
  SYMBOL_WEAK_TARGET = 1 << 5,    /* Only .weakref has mentioned it. */
  SYMBOL_NUMBERED = 1 << 6,       /* A label such as `1:` or `1$:`. */
  SYMBOL_LARGE_COMMON = 1 << 7,   /* It goes in the machine's `large_common_section`. */
  SYMBOL_RELOCATED = 1 << 8,      /* A relocation refers to it. */
  SYMBOL_WEAK_REFERENCE = 1 << 9, /* It is an alias from .weakref, and never becomes a label. */
  SYMBOL_EVALUATED = 1 << 10,     /* The value of some equate rests on what it is now. */
  SYMBOL_SECTION_NAME = 1 << 11,  /* It stands for the start of the section with its name. */
  SYMBOL_SECOND_MODE = 1 << 14,   /* It labels code of a second instruction set, such as Thumb. */
};

struct equate {
  struct expression expression;
  uint32_t location;
  const char *formula;
  /* The result of the last evaluation, and the conditions under which it holds. */
  uint64_t stamp;
  const char *problem; /* Null if there is a value. */
  struct value value;
};

/* What an expression needs comes first, so that one line of the cache mostly holds it. */
struct symbol {
  union {
    struct fragment *fragment;
    struct equate *equate;
  };
  int64_t value;
  uint16_t flags;
  uint8_t kind;                 /* enum symbol_kind */
  uint8_t binding, type, other; /* As in ELF. */
  uint8_t coff_class;           /* These two are from .def, or 0. */
  uint16_t coff_type;
  uint32_t output_index;
  struct string name;  /* Empty in an anonymous symbol. */
  struct symbol *size; /* From .size, or null. */
};

/* A symbol with SYMBOL_NUMBERED is the start of one of these. */
struct numbered_symbol {
  struct symbol symbol;
  uint32_t instance; /* Among the labels with its number, from 1. */
};

struct symbol_list VECTOR(struct symbol *);

/* One .symver. */
struct symbol_version {
  struct symbol *symbol;
  struct string name; /* With its "@", "@@" or "@@@". */
  enum { ORIGINAL_KEPT, ORIGINAL_LOCAL, ORIGINAL_HIDDEN, ORIGINAL_REMOVED } original;
  uint32_t location;
};

struct symbol_table {
  struct symbol_names names;
  struct pool named, places;
  struct name_map numbered_labels;
  uint32_t dollar_scope; /* Counts the labels that end the scope of one such as `1$:`. */
  /* What may be written, in order of first mention. Temporary labels, which are most symbols, are
     here only once something calls for them. */
  struct symbol_list listed;
  struct symbol_list equates;
  struct VECTOR(struct symbol_version) versions;
};

/* NAME must last for the whole run. The symbol is made, undefined, if it is new. */
struct symbol *symbol_named(struct assembler *as, struct string name);
struct symbol *symbol_in_source(struct assembler *as, struct string name); /* NAME is padded. */
struct symbol *symbol_with_key(struct assembler *as, const struct symbol_key *key);
struct symbol *symbol_find(const struct assembler *as, struct string name);

/* A symbol that no name leads to, such as a mapping symbol. It is written if it has a NAME. */
struct symbol *symbol_new(struct assembler *as, struct string name);

/* Makes sure that the symbol is considered for the output. */
void symbol_list(struct assembler *as, struct symbol *symbol);

/* Whether the name is one that compilers give to labels which are not to be written. */
static inline bool is_temporary_name(struct string name) {
  if (name.length >= 2 && name.data[0] == '.')
    return name.data[1] == 'L' || name.data[1] == '.';
  return string_starts_with(name, "_.L_");
}

/* Whether the symbol is written with its lowest bit set, as a Thumb function is. That bit is no
   part of its value in expressions, so only a relocation can bring it into an address. */
static inline bool has_mode_bit(const struct symbol *symbol) {
  return (symbol->flags & SYMBOL_SECOND_MODE) &&
         (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC);
}

/* Whether TO - FROM needs a relocation for the mode bit of TO. Two such bits cancel. */
static inline bool distance_has_mode_bit(const struct symbol *to, const struct symbol *from) {
  return has_mode_bit(to) && !(from && has_mode_bit(from));
}

/* Makes SYMBOL a label at the current place. */
void symbol_place_here(struct assembler *as, struct symbol *symbol);

/* An anonymous label at the current place. */
struct symbol *symbol_here(struct assembler *as);

/* An anonymous label at OFFSET in FRAGMENT. */
struct symbol *symbol_at(struct assembler *as, struct fragment *fragment, uint64_t offset);

/* A symbol with the value of EXPRESSION: an anonymous one, unless it is just a symbol. */
struct symbol *symbol_for_expression(struct assembler *as, const struct expression *expression);

/* The symbol that a new definition of NAME is to fill in, or null after an error. If a .set is
   replaced, earlier uses keep the earlier value. */
struct symbol *symbol_to_define(struct assembler *as, struct string name);

void symbol_assign(struct assembler *as, struct symbol *symbol,
                   const struct expression *expression);

/* The same for .eqv. TEXT is what EXPRESSION was read from. */
void symbol_assign_formula(struct assembler *as, struct symbol *symbol,
                           const struct expression *expression, const char *text);

void define_label(struct assembler *as, const struct symbol_key *key);

/* NUMBER is digits, and then a `$` for a label that holds only up to the next named one. */
void define_numbered_label(struct assembler *as, struct string number);

/* What `1b` or `1f` means now. Null after an error. */
struct symbol *numbered_label(struct assembler *as, struct string digits, bool is_forward);

/* What `1$` means now: the label with that NUMBER in this scope, or else the next one. */
struct symbol *dollar_label(struct assembler *as, struct string number);

/* After layout, what .size gave the symbol, or 0. Reports a size that is no constant. */
uint64_t symbol_size(struct assembler *as, const struct symbol *symbol);

/* Once all is read, makes the name of a section stand for its start, unless a symbol has been given
   that name. */
void settle_section_names(struct assembler *as);

/* Once all is read, gives each equate that is a constant or an offset from a label that form. */
void settle_symbols(struct assembler *as);

#endif
