/* What the loader would find on checking versions and binding symbols. Text and JSON show these. */
#ifndef BINLITE_BINUTILS_LDD_FINDINGS_H
#define BINLITE_BINUTILS_LDD_FINDINGS_H

#include "binutils/ldd/process.h"

enum version_state {
  VERSION_FOUND,
  VERSION_MISSING,
  VERSION_LIBRARY_HAS_NONE,
  VERSION_LIBRARY_MISSING,
};

struct version_need {
  const struct module *user, *provider;
  const char *library, *version;
  bool is_weak;
  enum version_state state;
};

struct undefined_symbol {
  const struct module *user;
  const char *name, *version; /* The version may be null. */
};

struct findings {
  struct version_needs VECTOR(struct version_need) versions;
  struct undefined_symbols VECTOR(struct undefined_symbol) undefined;
  struct module_list unused;
};

void check_versions(const struct process *process, struct findings *findings);

/* Without CALLS_TOO, a call that the loader binds lazily is not checked. */
void find_undefined_symbols(const struct process *process, bool calls_too,
                            struct findings *findings);

/* The program's own needs that none of its relocations is bound to. */
void find_unused_libraries(const struct process *process, struct findings *findings);

void release_findings(struct findings *findings);

#endif
