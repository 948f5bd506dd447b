/* The source files that objdump -S quotes. Each is looked for and read once. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_SOURCE_FILES_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_SOURCE_FILES_H

#include "support/arena.h"
#include "support/input_file.h"
#include "support/name_map.h"
#include "support/vector.h"

struct source_file {
  struct input_file input;
  struct VECTOR(struct string) lines;
  uint32_t last_asked, furthest_shown; /* Line numbers; zero at first. */
};

/* Start with the object's path, and the rest zeroed. */
struct source_files {
  const char *object_path;
  struct arena arena;
  struct name_map by_path;
};

/* Null if there is no such file, at PATH or in the folders of -I. */
struct source_file *find_source_file(struct source_files *files, const char *path);

void release_source_files(struct source_files *files);

#endif
