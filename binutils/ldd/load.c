/* The breadth-first walk from a program to all that it needs. */
#include "binutils/ldd/process.h"
#include "binutils/ldd/sysroot.h"

/* The first module to claim a name keeps it. */
static void add_name(struct process *process, const char *name, struct module *module) {
  if (!name)
    return;
  struct name_entry *entry = name_map_insert(&process->by_name, string_of(name));
  if (!entry->pointer)
    entry->pointer = module;
}

static void add_names(struct process *process, struct module *module) {
  add_name(process, module->name, module);
  add_name(process, module->path, module);
  add_name(process, module_string(module, DT_SONAME), module);
}

static struct module *new_module(struct process *process, const char *name,
                                 const struct module *loader) {
  struct module *module = ARENA_NEW(&process->arena, struct module);
  module->name = name;
  module->loader = loader;
  return module;
}

static void list_module(struct process *process, struct module *module) {
  if (module->is_listed)
    return;
  module->is_listed = true;
  VECTOR_PUSH(&process->modules, module);
  if (module != process->interpreter)
    return;
  /* ldd shows the interpreter straight after the last library that it found. */
  struct module **place = &VECTOR_LAST(&process->modules);
  for (; !place[-1]->path; place--)
    place[0] = place[-1];
  *place = module;
}

static bool is_same_file(const struct module *a, const struct module *b) {
  return a->path && b->path && a->file.status.st_dev == b->file.status.st_dev &&
         a->file.status.st_ino == b->file.status.st_ino;
}

/* MODULE, or the one that is already loaded from the same file under another name. */
static struct module *first_copy(const struct process *process, struct module *module) {
  for (size_t i = 0; module->path && i < process->modules.count; i++) {
    if (is_same_file(process->modules.items[i], module)) {
      input_close(&module->file);
      return process->modules.items[i];
    }
  }
  return module;
}

/* Null on failure. */
static struct module *require(struct process *process, struct module *loader, const char *name,
                              struct error *error) {
  const struct name_entry *known = name_map_find(&process->by_name, string_of(name));
  struct module *module = known ? known->pointer : new_module(process, name, loader);
  if (!known && !search_for_module(process, module, error))
    return NULL;
  if (!known && module->path) {
    module = first_copy(process, module);
    add_name(process, name, module);
    add_names(process, module);
  }
  if (module->is_listed && module->loader == loader)
    return module;
  if (module == process->interpreter && !module->loader)
    module->loader = loader;
  list_module(process, module);
  VECTOR_PUSH(&loader->needs, module);
  return module;
}

static bool require_needs(struct process *process, struct module *module, struct error *error) {
  for (size_t i = 0; module->path && i < module->dynamic.count; i++) {
    struct elf_dynamic_entry entry = elf_dynamic_at(&module->dynamic, i);
    if (entry.tag != DT_NEEDED && entry.tag != DT_FILTER)
      continue;
    const char *name = span_string(module->dynamic.strings, entry.value);
    if (!name)
      return FAIL(error, "%s: the name of a needed library is out of bounds", module->path);
    if (!require(process, module, name, error))
      return false;
  }
  return true;
}

static bool require_preloads(struct process *process, struct error *error) {
  static const char separators[] = ": \t\r\n";
  const char *list = process->system->preloads;
  for (size_t length; *(list += strspn(list, separators)); list += length) {
    length = strcspn(list, separators);
    const char *name = arena_copy_string(&process->arena, (struct string){list, length});
    struct module *module = require(process, program_of(process), name, error);
    if (!module)
      return false;
    module->is_preloaded = true;
  }
  return true;
}

/* The interpreter is in the process from the start, so no search is made for its name. */
static void load_interpreter(struct process *process) {
  struct module *program = program_of(process);
  struct elf_segment segment;
  struct span bytes = {0};
  if (elf_find_segment(&program->elf, PT_INTERP, &segment))
    elf_segment_bytes(&program->elf, &segment, &bytes, NULL);
  const char *named = span_string(bytes, 0);
  struct module *module = new_module(process, named ? named : process->platform->interpreter, NULL);
  const char *path = path_in_sysroot(process->system->root, module->name, &process->arena);
  if (open_module(process, module, path, NULL) == MODULE_OPENED) {
    module->origin = ORIGIN_INTERPRETER;
    process->interpreter = module;
    add_names(process, module);
  } else if (named) {
    module->loader = program;
    list_module(process, module);
    VECTOR_PUSH(&program->needs, module);
  }
}

enum module_verdict load_program(struct process *process, const char *path, struct error *error) {
  struct module *program = new_module(process, path, NULL);
  enum module_verdict verdict = open_module(process, program, path, error);
  if (verdict != MODULE_OPENED)
    return verdict;
  list_module(process, program);
  add_names(process, program);
  process->platform = platform_of(&program->elf);
  if (!*process->system->root)
    process->hardware_levels = supported_hardware_levels(process->platform);
  return verdict;
}

bool load_libraries(struct process *process, struct error *error) {
  load_interpreter(process);
  if (!require_preloads(process, error))
    return false;
  for (size_t i = 0; i < process->modules.count; i++)
    if (!require_needs(process, process->modules.items[i], error))
      return false;
  return true;
}

void release_process(struct process *process) {
  if (process->interpreter)
    list_module(process, process->interpreter);
  for (size_t i = 0; i < process->modules.count; i++) {
    struct module *module = process->modules.items[i];
    if (module->path)
      input_close(&module->file);
    VECTOR_RELEASE(&module->needs);
  }
  VECTOR_RELEASE(&process->modules);
  VECTOR_RELEASE(&process->hardware_levels);
  name_map_release(&process->by_name);
  arena_release(&process->arena);
}
