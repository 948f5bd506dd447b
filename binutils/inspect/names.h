/* Writing the names that a file holds: demangled, with their versions, and made safe to show. */
#ifndef BINLITE_BINUTILS_INSPECT_NAMES_H
#define BINLITE_BINUTILS_INSPECT_NAMES_H

#include "bfdlite/demangle/demangle.h"
#include "bfdlite/object/object.h"
#include "support/options.h"

enum unicode_display {
  UNICODE_AS_IS,
  UNICODE_ESCAPE,    /* \u00e9 */
  UNICODE_HIGHLIGHT, /* The same, in red. */
  UNICODE_HEX,       /* <0xc3a9> */
  UNICODE_INVALID,   /* {0xc3a9} */
};

struct name_style {
  const struct demangle_options *demangle;
  enum unicode_display unicode;
  /* In caret form, such as ^[ for escape. Every `unicode` but UNICODE_AS_IS shows them so too. */
  bool shows_controls;
  bool shows_broken_bytes; /* With such a `unicode`, a byte that is not UTF-8 is shown as {0xff}. */
};

/* The argument of --unicode. */
enum unicode_display parse_unicode_display(const struct option_row *row, const char *argument);

bool output_is_terminal(void);

/* Whether every byte is from ' ' to '~'. */
bool is_plain_ascii(struct string text);

/* For the name of a section or a file. */
void write_name(struct writer *out, const struct name_style *style, const char *name);

/* The same in at least WIDTH columns. */
void write_name_left(struct writer *out, const struct name_style *style, const char *name,
                     size_t width);

/* For the name of a symbol, which may be mangled. */
void write_symbol_name(struct writer *out, const struct name_style *style, struct string name);

/* The same for a name that is likely to come again, as those of an archive's members do. Each
   thread remembers its recent results, so STYLE must be the same in every call. HASH is from
   recurring_name_hash, or zero for a name that is not to be remembered. */
void write_recurring_symbol_name(struct writer *out, const struct name_style *style,
                                 struct string name, uint64_t hash);
uint64_t recurring_name_hash(const struct name_style *style, struct string name);

/* Prefetches for two names that are yet to be written: the slot of the hash LATER, and the text
   that the slot of the hash SOON points to. So each hash should come first as LATER. */
void prefetch_recurring_names(uint64_t soon, uint64_t later);

/* NAME less the underscore that 32-bit Windows adds, if names are being demangled. */
static inline struct string without_symbol_prefix(const struct name_style *style,
                                                  const struct object *object, struct string name) {
  bool drops = object && object->symbol_prefix && name.length &&
               name.data[0] == object->symbol_prefix && style->demangle->style != DEMANGLE_NONE;
  return (struct string){name.data + drops, name.length - drops};
}

/* "@@NAME" for the version that a definition has by default, and "@NAME" for any other. */
void write_version_suffix(struct writer *out, const struct name_style *style,
                          const struct object_symbol *symbol, struct object_version version);

#endif
