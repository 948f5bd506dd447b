/* A translation unit: its names, its source texts, and the way back from a token to its line. */
#ifndef BINLITE_CC_SOURCE_UNIT_H
#define BINLITE_CC_SOURCE_UNIT_H

#include "cc/source/settings.h"
#include "support/arena.h"
#include "support/name_map.h"

/* An identifier. There is one record per spelling, and it points straight at each meaning. */
struct name {
  struct string text; /* Followed by a NUL. */
  struct macro *macro;
  struct binding *ordinary, *tag;
  struct symbol *global; /* What the name links to, whether or not it is in scope. */
  struct named_label *label;
  uint16_t keyword;   /* A token kind, or zero. */
  uint16_t parameter; /* While a macro is being defined, its position counted from one. */
  bool is_poisoned;
  bool is_weak; /* By a pragma, which may come before any declaration. */
};

/* Where a token was spelled. Each reading of a file gets a range of offsets of its own. */
struct location {
  uint32_t offset;    /* Zero for nowhere. */
  uint32_t expansion; /* The macro expansion that delivered it, counted from one. */
};

struct expansion {
  const struct name *macro;
  struct location site;
};

struct offset_list VECTOR(uint32_t);

/* The contents of a file, with its continued lines joined. */
struct source_text {
  struct string text;
  struct offset_list splices;     /* Where a backslash and a line break were removed. */
  struct offset_list line_starts; /* Made when first needed. */
};

/* From OFFSET on, #line or a line marker has renamed and renumbered the lines. */
struct line_mark {
  uint32_t offset, line;
  const char *path;
  bool is_system;
};

/* One reading of a file. */
struct source {
  struct source_text *content;
  const char *path;
  uint32_t base;
  bool is_system;
  struct location included_at;
  struct VECTOR(struct line_mark) marks;
};

struct position {
  const struct source *source;
  const char *path;
  uint32_t line, column;
  bool is_system;
  struct string line_text;
};

struct unit {
  struct settings settings;
  const char *path;
  struct arena arena;
  struct name_map names;
  struct VECTOR(struct source *) sources;
  struct VECTOR(struct expansion) expansions;
  uint32_t last_offset;
  bool has_errors;

  /* Called when an error ends the compilation, to stop whatever is reading the output. */
  void (*abandon)(void *context);
  void *abandon_context;
};

struct name *intern(struct unit *unit, struct string text);
struct name *intern_text(struct unit *unit, const char *text);

/* Joins continued lines and replaces trigraphs. RAW must be followed by TEXT_INPUT_PADDING zeros.
 */
struct source_text *prepare_text(struct unit *unit, struct string raw);

/* The same for text that the compiler has made up, which is copied. */
struct source_text *prepare_made_text(struct unit *unit, struct string text);

struct source *add_source(struct unit *unit, struct source_text *content, const char *path,
                          struct location included_at);

/* The outermost macro call that LOCATION came from, or LOCATION itself. */
struct location outermost_site(const struct unit *unit, struct location location);

/* Where LOCATION is spelled. Its offset must not be zero. */
struct position position_of(const struct unit *unit, struct location location);

/* The unit's path, or for preprocessed text the file that its first line marker names. */
const char *main_source_path(const struct unit *unit);

/* PATH with the last OLD=NEW rule in MAPS that fits it applied. */
const char *remap_path(struct unit *unit, const struct string_list *maps, const char *path);

#endif
