/* Symbols. There is one for each global name in the link, and one for each local of each object. */
#ifndef BINLITE_LD_SYMBOLS_SYMBOL_H
#define BINLITE_LD_SYMBOLS_SYMBOL_H

#include "ld/input/input.h"

enum symbol_state {
  SYMBOL_UNDEFINED,
  SYMBOL_SHARED, /* A shared library defines it. */
  SYMBOL_COMMON, /* Until commons are allocated. `value` is the alignment. */
  SYMBOL_DEFINED,
  SYMBOL_DISCARDED, /* Its section is not part of the link. */
};

/* Where a definition comes from. One of a higher rank replaces one of a lower. */
enum rank {
  RANK_NONE,
  RANK_SHARED,   /* A shared library. Its initialised variables also beat common symbols. */
  RANK_PROVIDED, /* PROVIDE, or the linker itself. */
  RANK_WEAK,
  RANK_COMMON,
  RANK_STRONG,   /* Two of these are an error. */
  RANK_ASSIGNED, /* An assignment in a script, or --defsym. */
};

/* In a version table, 0 and 1 mean local and global. */
enum { FIRST_NAMED_VERSION = 2 };

/* What the relocations against a symbol ask for. */
enum symbol_need {
  NEEDS_GOT = 1 << 0,
  NEEDS_PLT = 1 << 1,
  NEEDS_CANONICAL_PLT = 1 << 2, /* Its PLT entry serves as its address. */
  NEEDS_COPY = 1 << 3,
  NEEDS_TLSGD = 1 << 4,
  NEEDS_GOTTP = 1 << 5,
  NEEDS_TLSDESC = 1 << 6,
  NEEDS_ENTRY = 1 << 7, /* A relocation in the output names it. */
  NEEDS_NEGATED_GOTTP = 1 << 8,
};

/* Where a symbol is in the linker's tables. Few symbols have any, so these are kept apart.
   A field means something only if the symbol has the matching need. */
struct symbol_slots {
  struct symbol *symbol;
  uint32_t got, tlsgd, gottp, negated_gottp, tlsdesc; /* In words from the start of .got. */
  uint32_t plt, dynamic_index;
};

struct symbol {
  /* Null for an absolute symbol, and until sections are read. */
  struct input_section *section;
  uint64_t value;

  uint32_t slots;      /* One more than its index in the link's slots, or zero. */
  uint16_t version;    /* Its index in the output's version table. Zero if none is chosen. */
  atomic_ushort needs; /* A set of enum symbol_need. */
  uint8_t state;       /* enum symbol_state */
  uint8_t type : 4, binding : 4;
  uint8_t other;
  bool is_preemptible; /* The loader decides which definition it means. */
  bool is_exported : 1;
  uint8_t rank : 3; /* enum rank */

  /* Who refers to it. "Regular" code is that of objects, scripts and the command line. */
  bool is_referenced : 1, is_strongly_referenced : 1, is_used_by_script : 1;
  bool is_seen_outside_ir : 1;
  bool is_seen_by_library : 1;   /* A library refers to it, or defines it with no version. */
  bool is_needed_by_library : 1; /* A linked library's reference is not weak. */

  /* Who else defines it. */
  bool is_offered_by_library : 1;
  bool is_in_dependency : 1; /* A library that the command line does not name. */
  bool has_versioned_function : 1, has_versioned_variable : 1; /* A library, as "NAME@@V". */
  bool is_assigned : 1;                                        /* A script. */
  bool is_settled : 1; /* While resolving again after LTO: the first round chose its file. */

  bool is_traced : 1, is_wrapped : 1, is_retained : 1, may_stay_undefined : 1;
  bool is_excluded : 1; /* Before LTO, a member of an --exclude-libs archive defined it. */
  bool is_forced_local : 1;
  bool has_version_suffix : 1; /* Its name goes on with "@VERSION" or "@@VERSION". */
  bool is_alias : 1;           /* It is only another name for `target`. */
  bool has_warning : 1;        /* A .gnu.warning section names it. */
  bool is_boundary : 1;        /* It is __start_NAME or __stop_NAME, if NAME is a section. */
  bool is_script_number : 1;   /* A script assigns it a plain number other than 0. */

  /* The file that defines it or, while it is undefined, the first that refers to it. */
  struct input *file;
  const char *name;     /* Ends in NUL, but only after any version suffix. */
  uint32_t name_length; /* Less any "@@VERSION". Zero for a local symbol. */
  uint32_t index;       /* In that file's table. */
  union {
    const struct group *group; /* While loading: the kept group with this signature, or null. */
    const struct assignment *assignment; /* During layout: the last that has set it. */
    struct symbol *target;               /* Of an alias. */
    uint32_t output_index; /* In the output's symbol table, if relocations are kept. */
  };
  uint64_t size;
};

struct symbol_list VECTOR(struct symbol *);

static inline struct string symbol_name(const struct symbol *symbol) {
  return symbol->name_length ? (struct string){symbol->name, symbol->name_length}
                             : string_of(symbol->name);
}

/* SYMBOL may be null. */
static inline struct symbol *unaliased(struct symbol *symbol) {
  while (symbol && symbol->is_alias)
    symbol = symbol->target;
  return symbol;
}

/* Whether it is the name of one of a compiler's own labels. */
static inline bool is_temporary_name(const char *name) {
  return name[0] == '.' && (name[1] == 'L' || name[1] == '.');
}

static inline unsigned symbol_visibility(const struct symbol *symbol) {
  return ELF64_ST_VISIBILITY(symbol->other);
}

static inline bool symbol_is_hidden(const struct symbol *symbol) {
  return symbol_visibility(symbol) == STV_HIDDEN || symbol_visibility(symbol) == STV_INTERNAL;
}

/* Whether the output itself holds the definition. */
static inline bool symbol_is_ours(const struct symbol *symbol) {
  return symbol->state == SYMBOL_DEFINED || symbol->state == SYMBOL_COMMON;
}

/* For a common symbol: whether it is one of x86-64's large ones. */
static inline bool symbol_is_large_common(const struct symbol *symbol) {
  return stored_symbol(symbol->file, symbol->index).section_field != SHN_COMMON;
}

static inline bool symbol_is_function(const struct symbol *symbol) {
  return symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
}

static inline unsigned symbol_needs(const struct symbol *symbol) {
  return atomic_load_explicit(&((struct symbol *)symbol)->needs, memory_order_relaxed);
}

/* Any thread may call this. */
static inline void add_needs(struct symbol *symbol, unsigned needs) {
  if ((symbol_needs(symbol) & needs) != needs)
    atomic_fetch_or(&symbol->needs, (unsigned short)needs);
}

static inline bool symbol_is_undefined_weak(const struct symbol *symbol) {
  return symbol->state == SYMBOL_UNDEFINED && !symbol->is_strongly_referenced;
}

/* Whether it is an indirect function whose resolver the output itself has to run. */
static inline bool symbol_is_indirect(const struct symbol *symbol) {
  return symbol->type == STT_GNU_IFUNC && !symbol->is_preemptible;
}

#endif
