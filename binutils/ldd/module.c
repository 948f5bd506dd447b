/* Opening one file as the loader does: by its segments, whatever its sections say. */
#include "binutils/ldd/process.h"
#include "binutils/ldd/sysroot.h"

const char *module_string(const struct module *module, uint64_t tag) {
  uint64_t offset = elf_dynamic_value(&module->dynamic, tag);
  return offset ? span_string(module->dynamic.strings, offset) : NULL;
}

static bool suits_process(const struct process *process, const struct elf_file *file) {
  if (process->modules.count == 0)
    return true;
  const struct elf_file *program = &program_of(process)->elf;
  return file->header.machine == program->header.machine &&
         file->encoding.is_64 == program->encoding.is_64;
}

static enum module_verdict read_module(struct process *process, struct module *module,
                                       struct error *error) {
  if (!elf_read_header(&module->elf, module->file.bytes, error))
    return MODULE_INVALID;
  if (!suits_process(process, &module->elf))
    return MODULE_ABSENT;
  if (!elf_locate_segments(&module->elf, error) ||
      !elf_open_dynamic(&module->elf, &module->dynamic, error))
    return MODULE_INVALID;
  module->versions = elf_read_versions(&module->elf, &process->arena);
  module->lookup = elf_open_lookup_table(&module->elf, &module->dynamic);
  return MODULE_OPENED;
}

enum module_verdict open_module(struct process *process, struct module *module, const char *path,
                                struct error *error) {
  const char *real_path = follow_links_in_sysroot(process->system->root, path, &process->arena);
  /* Opening a pipe or a device could block, or have effects. */
  struct stat status;
  if (stat(real_path, &status) == 0 && !S_ISREG(status.st_mode)) {
    error_set(error, "not regular file");
    return MODULE_ABSENT;
  }
  if (!input_open(&module->file, real_path, error))
    return MODULE_ABSENT;
  enum module_verdict verdict = read_module(process, module, error);
  if (verdict == MODULE_OPENED)
    module->path = path;
  else
    input_close(&module->file);
  return verdict;
}
