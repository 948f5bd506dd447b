/* Writing an archive in GNU's form, plain or thin, with its long names and its symbol index. */
#ifndef BINLITE_BFDLITE_ARCHIVE_WRITE_H
#define BINLITE_BFDLITE_ARCHIVE_WRITE_H

#include "bfdlite/archive/archive.h"
#include "bfdlite/image/pieces.h"

/* What a member adds to the index. */
struct archive_definitions {
  struct span names; /* One after another, each with its NUL. */
  size_t count;
  bool is_object; /* An archive without any object gets no index. */
};

struct archive_entry {
  struct string name; /* In a thin archive, a path from the archive's folder. */
  struct archive_attributes attributes;
  uint64_t size;
  const struct span *pieces; /* The contents, which a thin archive leaves out. */
  size_t piece_count;
  uint64_t nested_offset; /* As in struct archive_member. */
  struct archive_definitions definitions;
  size_t plain_name_length; /* In a thin archive, of the name that a plain one would give it. */
};

struct archive_description {
  const struct archive_entry *entries;
  size_t count;
  bool is_thin, has_index;
  int64_t index_time;
};

/* What a member has in a deterministic archive. */
#define ARCHIVE_FIXED_ATTRIBUTES ((struct archive_attributes){.mode = 0644})

/* The longest name that fits in a member's header. */
enum { ARCHIVE_SHORT_NAME_LIMIT = 15 };

/* Appends the archive to PIECES, which starts empty. Headers and tables are made in ARENA. */
bool archive_write(const struct archive_description *archive, struct arena *arena,
                   struct piece_list *pieces, struct error *error);

#endif
