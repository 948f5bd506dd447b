/* The ways to show a process: ldd's own lines, a tree, and JSON. */
#ifndef BINLITE_BINUTILS_LDD_LISTING_H
#define BINLITE_BINUTILS_LDD_LISTING_H

#include "binutils/ldd/findings.h"
#include "support/writer.h"

void write_library_list(struct writer *out, const struct process *process);
void write_library_tree(struct writer *out, const struct process *process);
void write_version_problems(struct writer *out, const struct process *process,
                            const struct findings *findings);
void write_version_list(struct writer *out, const struct findings *findings);
void write_undefined_symbols(struct writer *out, const struct findings *findings);
void write_unused_libraries(struct writer *out, const struct findings *findings);

/* FILE is the program's name as the user gave it. */
void write_json_listing(struct writer *out, const char *file, const struct process *process,
                        const struct findings *findings);

/* "RUNPATH", "ld.so.cache" and so on. Null for a module that was not found. */
const char *origin_name(enum origin origin);

#endif
