/* The files of a dump: the object, and those that it links to. */
#include "binutils/dwarf_dump/dump.h"

#include "support/memory.h"

struct dwarf_dump *dwarf_dump_open(struct span bytes, const char *path,
                                   struct dwarf_dump_style style) {
  struct dwarf_dump *dump = allocate_zeroed(1, sizeof *dump);
  dump->style = style;
  guard_terminal();
  struct dwarf_file *object = dwarf_file_open(bytes, path);
  if (object)
    VECTOR_PUSH(&dump->files, (struct dump_file){.dwarf = object});
  return dump;
}

void dwarf_dump_close(struct dwarf_dump *dump) {
  for (size_t i = 0; i < dump->files.count; i++)
    dwarf_file_close(dump->files.items[i].dwarf);
  VECTOR_RELEASE(&dump->files);
  free(dump);
}

bool dwarf_dump_file_at(const struct dwarf_dump *dump, size_t file, struct span *bytes,
                        const char **path) {
  if (file >= dump->files.count)
    return false;
  *bytes = dump->files.items[file].dwarf->object.bytes;
  *path = dump->files.items[file].dwarf->path;
  return true;
}
