/* On some machines, a mapping symbol says how the code after it is to be decoded. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_MODES_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_MODES_H

#include "binutils/objdump/objdump.h"
#include "opcodes/disassembler.h"

struct mode_run {
  uint64_t start; /* An offset in the section. */
  const struct disassembler *machine;
};

/* In order. Before the first, the disassembler of the block serves. */
struct mode_runs {
  struct mode_run *items;
  size_t count;
};

/* The runs of every section, by its index, or null if MACHINE serves everywhere. */
struct mode_runs *read_mode_runs(const struct view *view, const struct disassembler *machine);

static inline struct mode_run mode_run_at(struct mode_runs runs, uint64_t offset,
                                          const struct disassembler *usual) {
  if (LIKELY(!runs.count) || offset < runs.items->start)
    return (struct mode_run){0, usual};
  const struct mode_run *run = runs.items;
  for (size_t count = runs.count; count > 1; count -= count / 2)
    run = run[count / 2].start <= offset ? run + count / 2 : run;
  return *run;
}

static inline const struct disassembler *machine_at(struct mode_runs runs, uint64_t offset,
                                                    const struct disassembler *usual) {
  return mode_run_at(runs, offset, usual).machine;
}

#endif
