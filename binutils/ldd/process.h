/* What the loader would put in a process, worked out by reading files. Nothing is executed. */
#ifndef BINLITE_BINUTILS_LDD_PROCESS_H
#define BINLITE_BINUTILS_LDD_PROCESS_H

#include "bfdlite/elf/lookup.h"
#include "bfdlite/elf/versions.h"
#include "binutils/ldd/cache.h"
#include "binutils/ldd/rules.h"
#include "support/input_file.h"
#include "support/name_map.h"

/* Why a library's path was chosen. */
enum origin {
  ORIGIN_NONE,
  ORIGIN_NAME, /* The name has a slash. */
  ORIGIN_INTERPRETER,
  ORIGIN_RPATH,
  ORIGIN_ENVIRONMENT,
  ORIGIN_RUNPATH,
  ORIGIN_CACHE,
  ORIGIN_DEFAULT,
};

struct module;
struct module_list VECTOR(struct module *);

/* The program, or a library that it needs. */
struct module {
  const char *name; /* As it was first asked for. */
  const char *path; /* Null if it was not found. */
  enum origin origin;
  const struct module *path_owner; /* Whose RPATH or RUNPATH found it. */
  const struct module *loader;     /* The first to need it. Null for the program. */
  struct module_list needs;        /* In the order of its dynamic section. */
  bool is_listed;                  /* It is in the process's modules. */
  bool is_preloaded;
  bool has_loaded_needs;
  bool is_used; /* One of the program's relocations is bound to it. Only -u sets this. */

  const char *rpath, *runpath; /* Null if it has none. A RUNPATH hides an RPATH. */
  bool shuns_default_folders;
  /* The nearest of its loader, that one's loader and so on whose run path serves it. */
  const struct module *path_giver;

  struct input_file file;
  struct elf_file elf;
  struct elf_dynamic dynamic;
  struct elf_versions versions;
  struct name_map defined_versions;
  struct elf_lookup_table lookup;
};

/* The machine that the program is to run on. */
struct system {
  const char *root; /* See sysroot.h. */
  const char *library_path;
  const char *preloads, *listed_preloads; /* LD_PRELOAD, and the text of /etc/ld.so.preload. */
  struct library_cache cache;
};

struct process {
  const struct system *system;
  const struct platform *platform;
  struct loader_rules rules;
  bool uses_musl;             /* Its loader is musl's, and not glibc's. */
  const char *program_origin; /* The path whose folder is the program's $ORIGIN. */
  struct module_list modules; /* The program, then the rest in the loader's order. */
  struct module *interpreter;
  struct name_map by_name;    /* Every name of every module that was found. */
  struct name_map by_file;    /* From a device and an inode to the module. */
  struct name_map subfolders; /* From a searched folder to the set of its subfolders that exist. */
  struct arena arena;
};

static inline struct module *program_of(const struct process *process) {
  return process->modules.items[0];
}

/* module.c */

enum module_verdict {
  MODULE_OPENED,
  MODULE_ABSENT,  /* No such file, or one for another machine: the search goes on. */
  MODULE_INVALID, /* The loader would stop here. */
};

/* Opens PATH, and sets the module's path if that works. ERROR has the cause otherwise. */
enum module_verdict open_module(struct process *process, struct module *module, const char *path,
                                struct error *error);

void close_module(struct module *module);

/* search.c */

/* TEXT with the loader's variables as they are for OWNER. */
const char *expand_variables(struct process *process, const struct module *owner, const char *text);

/* Looks for MODULE on behalf of its loader, which calls it STORED_NAME before variables are
   expanded. A module that is not found is no failure. */
bool search_for_module(struct process *process, struct module *module, const char *stored_name,
                       struct error *error);

/* load.c */

/* Opens the program at PATH. If it is dynamic, load_libraries can follow. */
enum module_verdict load_program(struct process *process, const char *path, struct error *error);
bool load_libraries(struct process *process, struct error *error);
void release_process(struct process *process);

#endif
