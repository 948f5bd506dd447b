/* The parts of elfedit. An edit changes a private copy of the file's bytes, which is then saved. */
#ifndef BINLITE_BINUTILS_ELFEDIT_ELFEDIT_H
#define BINLITE_BINUTILS_ELFEDIT_ELFEDIT_H

#include "bfdlite/elf/file.h"
#include "bfdlite/image/pieces.h"
#include "binutils/elfedit/request.h"
#include "support/arena.h"
#include "support/input_file.h"
#include "support/options.h"

#define NO_DYNAMIC_SECTION "no dynamic section: the file is not dynamically linked"
#define NO_INTERPRETER "no interpreter: the file is not a dynamically linked program"

struct edit {
  const char *name;       /* Of the file or the archive's member, for messages. */
  struct input_file copy; /* Its bytes may be written. */
  bool is_changed;
  struct piece_list output; /* Empty unless the new file is more than the copy. */
  struct arena arena;
  struct error error;
};

/* Stores SIZE bytes at PLACE, which is in the copy. */
static inline void edit_bytes(struct edit *edit, const uint8_t *place, const void *bytes,
                              size_t size) {
  if (size && memcmp(place, bytes, size) != 0) {
    memcpy((uint8_t *)place, bytes, size);
    edit->is_changed = true;
  }
}

static inline void edit_number(struct edit *edit, const uint8_t *place, uint64_t value,
                               unsigned size, bool big_endian) {
  uint8_t bytes[sizeof value];
  store_uint(bytes, value, size, big_endian);
  edit_bytes(edit, place, bytes, size);
}

/* The names of the values of EI_OSABI. */
extern const struct option_keyword os_abi_names[];

/* BYTES are an ELF file within the copy. */
bool edit_header(struct edit *edit, struct span bytes, const struct header_request *request);

bool has_loader_edits(const struct loader_request *request);
bool edit_loader_tables(struct edit *edit, const struct loader_request *request);

/* PATH is an ELF file or an archive of them. It changes whole or, after an error, not at all.
   Of a thin archive, the files that it refers to change. */
void edit_file(const struct request *request, const char *path);

/* Reports its own failure. */
bool print_file(const struct print_request *request, const char *path);

#endif
