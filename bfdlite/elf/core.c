#include "bfdlite/elf/core.h"

#include "support/bits.h"

/* The offsets of pr_pid and pr_reg in NT_PRSTATUS, for 32 and for 64 bits. One word, pr_fpvalid,
   follows the registers. NT_PRPSINFO ends with the command line, pr_psargs. */
static const struct { size_t thread, registers; } status_layouts[] = {{24, 72}, {32, 112}};
enum { SIGNAL_OFFSET = 12, COMMAND_LINE_SIZE = 80, WORDS_PER_MAPPING = 3 };

bool elf_read_thread_status(struct elf_encoding encoding, struct span note,
                            struct elf_thread_status *status) {
  size_t registers = status_layouts[encoding.is_64].registers;
  if (note.size < registers + elf_word_size(encoding))
    return false;
  const uint8_t *id = note.data + status_layouts[encoding.is_64].thread;
  status->id = (uint32_t)load_uint(id, sizeof status->id, encoding.big_endian);
  status->signal =
      (uint16_t)load_uint(note.data + SIGNAL_OFFSET, sizeof status->signal, encoding.big_endian);
  note.size -= elf_word_size(encoding);
  status->registers = span_from(note, registers);
  return true;
}

struct string elf_core_command(struct span note) {
  if (note.size < COMMAND_LINE_SIZE)
    return (struct string){0};
  struct string command =
      string_in_field(note.data + note.size - COMMAND_LINE_SIZE, COMMAND_LINE_SIZE);
  if (command.length && command.data[command.length - 1] == ' ')
    command.length--;
  return command;
}

struct elf_mapped_files elf_read_mapped_files(struct elf_encoding encoding, struct span note) {
  struct elf_mapped_files files = {.word_size = elf_word_size(encoding),
                                   .paths = cursor_over(note, encoding.big_endian)};
  uint64_t count = min_u64(cursor_uint(&files.paths, files.word_size), UINT32_MAX);
  files.page_size = cursor_uint(&files.paths, files.word_size);
  files.ranges = cursor_split(&files.paths, count * WORDS_PER_MAPPING * files.word_size);
  return files;
}

bool elf_next_mapped_file(struct elf_mapped_files *files, struct elf_mapped_file *file) {
  if (cursor_at_end(&files->ranges))
    return false;
  file->start = cursor_uint(&files->ranges, files->word_size);
  file->end = cursor_uint(&files->ranges, files->word_size);
  file->first_page = cursor_uint(&files->ranges, files->word_size);
  file->path = cursor_string(&files->paths);
  return true;
}
