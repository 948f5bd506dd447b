/* The accounts of one object. Its regions, which are its sections and headers, cover the file.
   Symbols and source files then claim bytes in them, and what nobody claims stays with its region.
   Regions are laid end to end in one space of positions, so a claim is a pair of numbers. */
#ifndef BINLITE_BINUTILS_SIZE_BREAKDOWN_LEDGER_H
#define BINLITE_BINUTILS_SIZE_BREAKDOWN_LEDGER_H

#include "bfdlite/dwarf/range_index.h"
#include "binutils/size/breakdown/tree.h"

struct region {
  const char *name; /* In brackets, unless it is a section. */
  uint64_t file_offset;
  struct cost cost;
  uint64_t position, length; /* A compressed section has the length of what it holds. */
};

struct owner {
  const struct object_symbol *symbol; /* Null for a source file's debugging information. */
  const char *source;                 /* Null if it is not known. */
  struct string name;                 /* Demangled, once it is needed. */
};

struct claim {
  uint64_t position, length;
  struct owner *owner;
};

struct ledger {
  const struct inspected_file *file;
  struct object *object;
  struct VECTOR(struct region) regions; /* The first are the object's sections, in their order. */
  uint32_t *native_regions;             /* For ELF, the region of each of its sections. */
  struct range_index loaded;            /* From addresses to regions, in a linked file. */
  struct VECTOR(struct claim) claims;   /* Where they overlap, the one that starts first wins. */
  size_t symbol_claim_count;  /* The first claims are for the symbols' own bytes, in order. */
  struct source_map *sources; /* Null unless a level needs them. */
  struct name_map units_by_base_name; /* To the full name, or to null if several have it. */
  const char *only_source;            /* If the object was compiled from one file. */
};

static inline bool is_linked(const struct object *object) {
  return object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC);
}

void find_regions(struct ledger *ledger);

/* These give false for a place that lies in no region. */
bool position_in(const struct region *region, uint64_t offset, uint64_t *position);
bool position_of_address(const struct ledger *ledger, uint64_t address, uint64_t *position);
bool position_of_symbol(const struct ledger *ledger, const struct object_symbol *symbol,
                        uint64_t *position);

/* The part of the claim that lies outside REGION is dropped. */
void add_claim(struct ledger *ledger, const struct region *region, uint64_t offset, uint64_t length,
               struct owner *owner);

/* An owner for each of SYMBOLS, with its source if the ledger has any. */
struct owner *owners_of(struct ledger *ledger, struct object_symbols symbols);

/* Claims the code and data of symbols. Call this once, before any other claim. */
void claim_contents(struct ledger *ledger, struct owner *owners, size_t count);

/* The owner of the code or data at POSITION, or null. */
struct owner *owner_at(const struct ledger *ledger, uint64_t position);

/* For ELF. Each symbol claims its entry and its name in TABLE, of which OWNERS are the owners. */
void claim_symbol_entries(struct ledger *ledger, enum object_table table, struct owner *owners);

/* For ELF. Code and data claim their relocations and their unwinding information. */
void claim_relocations_and_frames(struct ledger *ledger);

/* Reads the debugging information on all cores, ahead of the questions about it. */
void read_units(struct ledger *ledger);

/* Each source file claims its units of debugging information, and all that they point to. */
void claim_units(struct ledger *ledger);

/* Draws up the accounts of OBJECT, and adds them to the tree. */
void charge_object(struct tree *tree, const struct inspected_file *file, struct object *object);

#endif
