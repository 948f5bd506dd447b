/* A section of code that is being made shorter, with everything that has to move when it is. */
#ifndef BINLITE_LD_TARGET_RISCV_SHRINK_H
#define BINLITE_LD_TARGET_RISCV_SHRINK_H

#include "ld/link.h"

struct cut {
  uint64_t offset, size;
  uint64_t before; /* How many bytes the earlier cuts remove. */
};

/* A symbol of the section, and what it was in the input. */
struct moving_symbol {
  struct symbol *symbol;
  uint64_t value, size;
};

/* A relocation that the loader applies within the section, and its offset in the input. */
struct moving_relocation {
  struct dynamic_relocation *relocation;
  uint64_t offset;
};

struct shrinkable {
  struct input_section *section;
  uint8_t *code, *relocations; /* Copies of the section's own, if it can shrink at all. */
  struct span input_code;
  const uint8_t *input_relocations;
  struct VECTOR(struct moving_symbol) symbols;
  struct VECTOR(struct moving_relocation) text_relocations;
  struct VECTOR(struct cut) cuts;
  uint32_t *relaxable; /* The relocations that R_RISCV_RELAX follows. */
  uint32_t relaxable_count;
  struct VECTOR(uint32_t) relaxed; /* The relocations whose reach has been made shorter. */
  bool has_alignments;
  bool is_exhausted;       /* No instruction is left that could be shorter. */
  bool is_compressed;      /* Some instruction has been replaced by one of two bytes. */
  bool avoids_compression; /* Its R_RISCV_ALIGN padding assumes four-byte instructions. */
};

/* The input sections of every executable output section, in the order of the script. */
struct shrinkable_list VECTOR(struct shrinkable);
void find_shrinkables(struct link *link, struct shrinkable_list *list);

/* Takes back every change to the sections and their symbols. */
void restore_shrinkables(const struct link *link, const struct shrinkable_list *list);

/* Whether an R_RISCV_RELAX goes with relocation INDEX. */
bool allows_relaxation(const struct input_section *section, uint32_t index);

void rewrite_relocation(const struct link *link, struct shrinkable *shrinkable, uint32_t index,
                        struct elf_relocation relocation);

/* How many bytes the cuts so far will remove. */
static inline uint64_t planned_saving(const struct shrinkable *shrinkable) {
  if (!shrinkable->cuts.count)
    return 0;
  return VECTOR_LAST(&shrinkable->cuts).before + VECTOR_LAST(&shrinkable->cuts).size;
}

/* Cuts must come in order, and lie in the section. Fails if this one overlaps the last. */
bool plan_cut(struct shrinkable *shrinkable, uint64_t offset, uint64_t size);

/* Removes the bytes, and moves the relocations and the symbols. Returns how many have gone. */
uint64_t make_cuts(const struct link *link, struct shrinkable *shrinkable);

#endif
