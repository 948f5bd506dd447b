/* The rules of a program's loader that differ between systems. They are built into the loader, and
   are found here by reading its file. */
#ifndef BINLITE_BINUTILS_LDD_RULES_H
#define BINLITE_BINUTILS_LDD_RULES_H

#include "binutils/ldd/platform.h"
#include "support/arena.h"

struct loader_rules {
  const char *platform_name;          /* What $PLATFORM stands for. */
  const char *library_folder;         /* What $LIB stands for. */
  struct string_list default_folders; /* Each ends in a slash. */
  /* The folders that are tried inside each one that is searched, the best first. Each ends in a
     slash, but for the last, which is empty and stands for the folder itself. */
  struct string_list subfolders;
};

/* LOADER is the file of glibc's loader, or empty if it is missing. IS_NATIVE says that the program
   is to run on this computer's processor. */
struct loader_rules read_glibc_rules(struct span loader, const struct platform *platform,
                                     bool is_native, struct arena *arena);

/* The same for musl's loader. PATH_FILE is the text of /etc/ld-musl-*.path, if there is one. */
struct loader_rules read_musl_rules(struct span path_file, struct arena *arena);

void release_loader_rules(struct loader_rules *rules);

#endif
