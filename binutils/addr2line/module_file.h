/* Finding the file of a module, a program or a library that a core or a log names. */
#ifndef BINLITE_BINUTILS_ADDR2LINE_MODULE_FILE_H
#define BINLITE_BINUTILS_ADDR2LINE_MODULE_FILE_H

#include "bfdlite/dwarf/file.h"
#include "binutils/addr2line/addr2line.h"

/* What lies at the module's path. Without a build id to compare, a file is unverified. */
enum file_state { FILE_MISSING, FILE_DIFFERS, FILE_UNVERIFIED, FILE_MATCHES };

struct module_file {
  enum file_state state;
  struct dwarf_file *file; /* Linked ELF, or null. It may have been found by the build id. */
  struct subject subject;  /* Open if there is a file. */
};

/* Where the file is that the process knew as PATH. */
const char *path_in_sysroot(const struct module_search *search, const char *path,
                            struct arena *arena);

/* BUILD_ID is empty if it is not known. A file that has another one is never used. */
void find_module_file(struct module_file *module, const char *path, struct span build_id);

/* For a module whose FILE is at hand. FILE may be null. */
void use_module_file(struct module_file *module, struct dwarf_file *file);

/* The bytes from ADDRESS, one of the file's own, to the end of their segment. */
struct span module_bytes_at(const struct module_file *module, uint64_t address);

#endif
