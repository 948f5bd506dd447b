/* Symbol versions: the names "f@V" and "f@@V", and which symbols they stand for.

   The symbol table holds "f" and "f@V". A definition of "f@@V", the default version, is offered to
   both, and join_versions makes the two one symbol where it has won. With -r, "f@@V" is held under
   its own name and not as "f", since only the final link has the script that relates those two. */
#ifndef BINLITE_LD_SYMBOLS_VERSIONS_H
#define BINLITE_LD_SYMBOLS_VERSIONS_H

#include "ld/link.h"

struct versioned_name {
  struct string base;
  const char *version; /* Null if there is none. Empty for the output's own base version. */
  bool is_default;
};

/* TEXT is a name as an object, an archive's index or a script spells it. */
static inline struct versioned_name parse_versioned_name(const char *text) {
  const char *at = strchrnul(text, '@');
  bool is_default = at[0] && at[1] == '@';
  return (struct versioned_name){string_between(text, at), at[0] ? at + 1 + is_default : NULL,
                                 is_default};
}

/* The same for a name that has no version in some formats: Visual C++'s names are full of @. */
static inline struct versioned_name parse_symbol_name(const struct link *link, const char *text) {
  return link->format->has_symbol_versions ? parse_versioned_name(text)
                                           : (struct versioned_name){string_of(text), NULL, false};
}

/* The name under which the symbol table holds NAME, which was parsed from one text. */
static inline struct string table_name(const struct link *link, struct versioned_name name) {
  if (!name.version || (name.is_default && !is_relocatable(link)))
    return name.base;
  return string_between(name.base.data, name.version + strlen(name.version));
}

/* The version that the symbol's name spells out, if any. */
static inline struct versioned_name symbol_versioned_name(const struct symbol *symbol) {
  return symbol->has_version_suffix ? parse_versioned_name(symbol->name)
                                    : (struct versioned_name){symbol_name(symbol), NULL, false};
}

static inline struct string symbol_base_name(const struct symbol *symbol) {
  return symbol_versioned_name(symbol).base;
}

/* Entry INDEX of a shared library: the version that it defines or needs. The base is null if the
   entry is damaged. */
struct versioned_name library_versioned_name(const struct input *library, uint32_t index);

/* "BASE@VERSION", whether or not it is the default. It ends in NUL. */
struct string explicit_name(struct link *link, struct versioned_name name);

/* The symbol with that explicit name, or null. Any thread may ask. */
struct symbol *find_versioned_symbol(const struct link *link, struct versioned_name name);
struct symbol *intern_versioned_symbol(struct link *link, struct versioned_name name);

/* The symbol that an option or a script means by TEXT, which may spell a version. Null if nothing
   has mentioned it. */
struct symbol *find_named_symbol(const struct link *link, const char *text);

/* Whether an object's "f@@V" is the definition of SYMBOL. */
bool is_defined_as_default(const struct symbol *symbol);

/* Most links spell out no version, and so need none of their libraries' "f@V" symbols. This enters
   those from now on. Call it before an input's first versioned name is resolved. */
void start_using_versions(struct link *link);

/* Points every use of an alias at its target. */
void replace_aliases(struct link *link);

/* Once every definition is known: makes one symbol of each pair of names that mean the same. */
void join_versions(struct link *link);

#endif
