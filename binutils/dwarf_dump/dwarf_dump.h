/* The dumps of DWARF sections that `readelf --debug-dump` and `objdump --dwarf` share.
   Text goes to standard output, and damage is reported as it is met. */
#ifndef BINLITE_BINUTILS_DWARF_DUMP_DWARF_DUMP_H
#define BINLITE_BINUTILS_DWARF_DUMP_DWARF_DUMP_H

#include "support/options.h"
#include "support/span.h"

/* For a program's option table to include: -w and --debug-dump, or -W and --dwarf.
   Both have --dwarf-depth, --dwarf-start and --dwarf-check. */
extern const struct option_row readelf_dwarf_options[];
extern const struct option_row objdump_dwarf_options[];

/* For objdump -g: every dump, with the file's name in each heading. */
void dwarf_dump_choose_debugging(void);

/* Whether the options ask for any dump. */
bool dwarf_dump_requested(void);

/* Whether links to separate debug files are followed, as they are unless an option forbids it. */
bool dwarf_dump_follows_links(void);

struct dwarf_dump_style {
  bool objdump;       /* The two programs differ in small ways. */
  bool wide;          /* The program's --wide. */
  bool process_links; /* The program's --process-links. */
};

/* BYTES are a whole object file. This also opens the separate debug files that it links to. */
struct dwarf_dump *dwarf_dump_open(struct span bytes, const char *path,
                                   struct dwarf_dump_style style);
void dwarf_dump_close(struct dwarf_dump *dump);

/* The object itself is file 0, and those that it links to follow. Returns false past the last. */
bool dwarf_dump_file_at(const struct dwarf_dump *dump, size_t file, struct span *bytes,
                        const char **path);

/* Dumps the section that has number SECTION in FILE, if the options select it. */
void dwarf_dump_section(struct dwarf_dump *dump, size_t file, uint32_t section);

/* Dumps every section of FILE that the options select. */
void dwarf_dump_file(struct dwarf_dump *dump, size_t file);

#endif
