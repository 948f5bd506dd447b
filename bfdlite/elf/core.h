/* The notes in which a Linux core file describes its process. */
#ifndef BINLITE_BFDLITE_ELF_CORE_H
#define BINLITE_BFDLITE_ELF_CORE_H

#include "bfdlite/elf/notes.h"

/* From NT_PRSTATUS. */
struct elf_thread_status {
  uint32_t id;
  uint16_t signal;
  struct span registers; /* In the order of the machine's `struct user_regs_struct`. */
};

bool elf_read_thread_status(struct elf_encoding encoding, struct span note,
                            struct elf_thread_status *status);

/* From NT_PRPSINFO: the start of the command line. Its data is null if the note is too short. */
struct string elf_core_command(struct span note);

/* The list in NT_FILE. */
struct elf_mapped_files {
  unsigned word_size;
  uint64_t page_size;
  struct cursor ranges;
  struct cursor paths; /* It has failed if the note is cut short. */
};

struct elf_mapped_file {
  uint64_t start, end;
  uint64_t first_page; /* The page of the file that is mapped at `start`. */
  const char *path;
};

struct elf_mapped_files elf_read_mapped_files(struct elf_encoding encoding, struct span note);
bool elf_next_mapped_file(struct elf_mapped_files *files, struct elf_mapped_file *file);

#endif
