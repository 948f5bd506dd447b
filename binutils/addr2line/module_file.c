/* A module's file is looked for at its path, and then by its build id. */
#include "binutils/addr2line/module_file.h"

#include "bfdlite/dwarf/links.h"
#include "bfdlite/elf/notes.h"

const char *path_in_sysroot(const struct module_search *search, const char *path,
                            struct arena *arena) {
  if (!search->sysroot || path[0] != '/')
    return path;
  const char *rooted = arena_printf(arena, "%s%s", search->sysroot, path);
  struct stat status;
  return stat(rooted, &status) == 0 ? rooted : path;
}

static struct dwarf_file *if_linked(struct dwarf_file *file) {
  if (file && file->object.elf && file->object.flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC))
    return file;
  dwarf_file_close(file);
  return NULL;
}

static enum file_state state_of(const struct dwarf_file *file, struct span build_id) {
  if (!file)
    return FILE_MISSING;
  if (!build_id.size)
    return FILE_UNVERIFIED;
  struct span own = elf_build_id(file->object.elf);
  return own.size == build_id.size && span_starts_with(own, build_id.data, build_id.size)
             ? FILE_MATCHES
             : FILE_DIFFERS;
}

void use_module_file(struct module_file *module, struct dwarf_file *file) {
  module->file = if_linked(file);
  if (!module->file)
    return;
  module->subject.path = file->path;
  open_subject(&module->subject, file->object.bytes, NULL, NULL);
  source_map_trust_symbol_sizes(module->subject.map);
}

/* A debug file has no code or .eh_frame, so it is the last choice. */
void find_module_file(struct module_file *module, const char *path, struct span build_id) {
  struct dwarf_file *file = if_linked(dwarf_file_open_path(path));
  module->state = state_of(file, build_id);
  if (module->state == FILE_MISSING || module->state == FILE_DIFFERS) {
    dwarf_file_close(file);
    file = dwarf_find_cached_program(build_id);
    file = file ? file : dwarf_find_debug_file(build_id);
  }
  use_module_file(module, file);
}

struct span module_bytes_at(const struct module_file *module, uint64_t address) {
  struct span bytes = {0};
  if (module->file)
    elf_bytes_at_address(module->file->object.elf, address, &bytes);
  return bytes;
}
