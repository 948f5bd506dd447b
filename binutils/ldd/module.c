/* Opening one file as the loader does: by its segments, whatever its sections say. */
#include "binutils/ldd/process.h"
#include "binutils/ldd/sysroot.h"

static bool suits_process(const struct process *process, const struct elf_file *file) {
  if (process->modules.count == 0)
    return true;
  const struct elf_file *program = &program_of(process)->elf;
  return file->header.machine == program->header.machine &&
         file->encoding.is_64 == program->encoding.is_64;
}

static bool is_library(const struct process *process, const struct module *module,
                       struct error *error) {
  const struct elf_file *file = &module->elf;
  if (file->encoding.big_endian != program_of(process)->elf.encoding.big_endian)
    return FAIL(error, "ELF file data encoding is not the program's");
  if (file->header.type == ET_EXEC)
    return FAIL(error, "cannot dynamically load executable");
  if (file->header.type != ET_DYN)
    return FAIL(error, "only ET_DYN and ET_EXEC can be loaded");
  if (!module->dynamic.count)
    return FAIL(error, "object file has no dynamic section");
  if ((elf_dynamic_value(&module->dynamic, DT_FLAGS_1) & DF_1_PIE) && !process->uses_musl)
    return FAIL(error, "cannot dynamically load position-independent executable");
  return true;
}

static void read_tables(struct process *process, struct module *module) {
  module->runpath = elf_dynamic_string(&module->dynamic, DT_RUNPATH);
  module->rpath = module->runpath ? NULL : elf_dynamic_string(&module->dynamic, DT_RPATH);
  module->shuns_default_folders = elf_dynamic_value(&module->dynamic, DT_FLAGS_1) & DF_1_NODEFLIB;
  module->lookup = elf_open_lookup_table(&module->elf, &module->dynamic);
  module->versions = elf_read_versions(&module->elf, &process->arena);
  for (uint32_t i = 0; i < module->versions.count; i++) {
    const struct elf_version *version = &module->versions.by_index[i];
    if (version->name && !version->library)
      name_map_insert(&module->defined_versions, string_of(version->name));
  }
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
  if (module->loader && !is_library(process, module, error))
    return MODULE_INVALID;
  read_tables(process, module);
  return MODULE_OPENED;
}

enum module_verdict open_module(struct process *process, struct module *module, const char *path,
                                struct error *error) {
  const char *real_path = follow_links_in_sysroot(process->system->root, path, &process->arena);
  /* Opening a pipe or a device could block, or have effects. */
  struct stat status;
  if (stat(real_path, &status) == 0 && !S_ISREG(status.st_mode)) {
    error_set(error, "not regular file");
    return module->loader ? MODULE_INVALID : MODULE_ABSENT;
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

void close_module(struct module *module) {
  if (module->path)
    input_close(&module->file);
  name_map_release(&module->defined_versions);
  VECTOR_RELEASE(&module->needs);
}
