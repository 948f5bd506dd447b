/* readelf --audit: how a file is hardened, and which versions of its libraries it needs. */
#ifndef BINLITE_BINUTILS_READELF_AUDIT_AUDIT_H
#define BINLITE_BINUTILS_READELF_AUDIT_AUDIT_H

#include "binutils/readelf/readelf.h"

/* A fact is unknown where the file cannot show it. */
enum fact { FACT_UNKNOWN, FACT_NO, FACT_YES };

static inline enum fact fact_of(bool holds) { return holds ? FACT_YES : FACT_NO; }

enum fact_name {
  FACT_PIE,
  FACT_RELRO,
  FACT_FULL_RELRO,
  FACT_BIND_NOW,
  FACT_EXECUTABLE_STACK,
  FACT_WRITABLE_CODE,
  FACT_TEXT_RELOCATIONS,
  FACT_STACK_PROTECTOR,
  FACT_FORTIFIED,
  FACT_RUN_PATH,
  FACT_COUNT,
};

/* A version that the file needs of a library. */
struct version_need {
  const struct elf_version *version;
  struct string_list symbols; /* Those that need it. */
};

enum file_kind { KIND_OTHER, KIND_OBJECT, KIND_LIBRARY, KIND_PROGRAM, KIND_STATIC_PROGRAM };

struct audit {
  enum file_kind kind;
  enum fact facts[FACT_COUNT];
  const char *run_path;                                  /* Null if there is none. */
  struct string_list fortified_calls, unfortified_calls; /* By the functions' plain names. */
  struct string_list control_flow;                       /* "IBT", "BTI" and the like. */
  struct version_need *needs;                            /* By version index. */
  uint32_t need_count;
  bool knows_needs; /* False for an object, and for a separate debug file. */
};

struct audit audit_file(const struct view *view);
void audit_release(struct audit *audit);

/* "GLIBC_" of "GLIBC_2.34". A name that has no number, such as GLIBC_PRIVATE, is its own family. */
struct string version_family(const char *name);

/* Whether NAME has the family of OTHER, and a higher number. */
bool is_newer_version(const char *name, const char *other);

/* Symbols' names, with commas between them. */
void write_names(struct writer *out, struct string_list names);

/* Reports each requirement of --require that the file does not meet. */
void check_requirements(const struct view *view, const struct audit *audit);

#endif
