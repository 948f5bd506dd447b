/* The breadth-first walk from a program to all that it needs. */
#include "binutils/ldd/process.h"
#include "binutils/ldd/sysroot.h"
#include "support/diagnostics.h"

#include <limits.h>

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
  add_name(process, elf_dynamic_string(&module->dynamic, DT_SONAME), module);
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

/* MODULE, or the one that is already loaded from the same file under another name. */
static struct module *first_copy(struct process *process, struct module *module) {
  uint64_t identity[] = {module->file.status.st_dev, module->file.status.st_ino};
  struct string key = {arena_copy(&process->arena, identity, sizeof identity), sizeof identity};
  struct name_entry *entry = name_map_insert(&process->by_file, key);
  if (entry->pointer)
    close_module(module);
  else
    entry->pointer = module;
  return entry->pointer;
}

/* musl's loader is its whole C library, and answers to the names of all the parts of one. */
static bool is_part_of_musl(const char *name) {
  static const char *const parts[] = {"libc.",  "libpthread.", "librt.",  "libm.",
                                      "libdl.", "libutil.",    "libxnet."};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (starts_with(name, parts[i]))
      return true;
  return false;
}

/* The module that LOADER gets for STORED_NAME, which has no path if it is missing. Null if the
   search ends at a file that cannot be loaded. */
static struct module *find_module(struct process *process, struct module *loader,
                                  const char *stored_name, struct error *error) {
  const char *name =
      process->uses_musl ? stored_name : expand_variables(process, loader, stored_name);
  if (process->uses_musl && process->interpreter && is_part_of_musl(name))
    add_name(process, name, process->interpreter);
  const struct name_entry *known = name_map_find(&process->by_name, string_of(name));
  if (known)
    return known->pointer;
  struct module *module = new_module(process, name, loader);
  if (!search_for_module(process, module, stored_name, error))
    return NULL;
  if (module->path) {
    module = first_copy(process, module);
    add_name(process, name, module);
    add_names(process, module);
  }
  return module;
}

static void add_need(struct process *process, struct module *loader, struct module *module) {
  if (module->is_listed && module->loader == loader)
    return;
  if (module == process->interpreter && !module->loader)
    module->loader = loader;
  list_module(process, module);
  VECTOR_PUSH(&loader->needs, module);
}

/* A library that FILTER stands in for is searched for symbols before FILTER. It is moved there
   unless it comes earlier already. FIRST is where to start looking for FILTER. */
static void move_before_filter(struct module_list *modules, size_t first,
                               const struct module *filter, struct module *filtee) {
  size_t place = first;
  while (place < modules->count && modules->items[place] != filter)
    place++;
  size_t from = modules->count - 1;
  while (from > place && modules->items[from] != filtee)
    from--;
  for (; from > place; from--) {
    modules->items[from] = modules->items[from - 1];
    modules->items[from - 1] = filtee;
  }
}

static bool load_needs(struct process *process, size_t index, struct error *error) {
  struct module *module = process->modules.items[index];
  const char *kernel_library = process->platform->kernel_library;
  module->has_loaded_needs = true;
  for (size_t i = 0; module->path && i < module->dynamic.count; i++) {
    struct elf_dynamic_entry entry = elf_dynamic_at(&module->dynamic, i);
    bool is_filtee = !process->uses_musl && (entry.tag == DT_FILTER || entry.tag == DT_AUXILIARY);
    if (entry.tag != DT_NEEDED && !is_filtee)
      continue;
    const char *name = span_string(module->dynamic.strings, entry.value);
    if (!name)
      return FAIL(error, "%s: the name of a needed library is out of bounds", module->path);
    if (kernel_library && same_text(name, kernel_library))
      continue;
    struct module *need = find_module(process, module, name, error);
    if (!need && entry.tag != DT_AUXILIARY)
      return false;
    if (need)
      add_need(process, module, need);
    if (need && is_filtee && index)
      move_before_filter(&process->modules, index, module, need);
  }
  return true;
}

/* The loader goes on without a library that it cannot preload. */
static void preload(struct process *process, const char *name) {
  struct error error;
  struct module *module = find_module(process, program_of(process), name, &error);
  if (!module || !module->path) {
    report_warning("object '%s' cannot be preloaded (%s): ignored", name,
                   module ? "cannot open shared object file" : error.message);
    return;
  }
  add_need(process, program_of(process), module);
  module->is_preloaded = true;
}

static void preload_all(struct process *process, const char *list, bool has_comments) {
  const char *ends = has_comments ? ": \t\r\n#" : ": ";
  for (size_t length; *list; list += length ? length : 1) {
    bool is_comment = has_comments && *list == '#';
    length = strcspn(list, is_comment ? "\n" : ends);
    if (length && !is_comment)
      preload(process, arena_copy_string(&process->arena, (struct string){list, length}));
  }
}

static void read_rules(struct process *process, const struct module *interpreter) {
  const char *root = process->system->root;
  const char *name = path_base_name(interpreter->name);
  process->uses_musl = starts_with(name, "ld-musl-");
  if (process->uses_musl) {
    const char *path =
        arena_printf(&process->arena, "/etc/%.*s.path", (int)strcspn(name, "."), name);
    process->rules =
        read_musl_rules(read_system_file(root, path, &process->arena), &process->arena);
  } else {
    struct span bytes = interpreter->path ? interpreter->file.bytes : (struct span){0};
    process->rules = read_glibc_rules(bytes, process->platform, !*root, &process->arena);
  }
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
  read_rules(process, module);
}

/* When a program runs, the loader learns its path from the kernel, which has followed any link. A
   library is known by the path that it was found at. */
static const char *origin_path(struct process *process, const struct module *program) {
  const char *root = process->system->root;
  struct elf_segment segment;
  struct stat status;
  if (!elf_find_segment(&program->elf, PT_INTERP, &segment) ||
      elf_dynamic_string(&program->dynamic, DT_SONAME) || lstat(program->path, &status) != 0 ||
      !S_ISLNK(status.st_mode))
    return program->path;
  if (*root)
    return follow_links_in_sysroot(root, program->path, &process->arena);
  char target[PATH_MAX];
  return realpath(program->path, target) ? arena_copy_string(&process->arena, string_of(target))
                                         : program->path;
}

enum module_verdict load_program(struct process *process, const char *path, struct error *error) {
  struct module *program = new_module(process, path, NULL);
  enum module_verdict verdict = open_module(process, program, path, error);
  if (verdict != MODULE_OPENED)
    return verdict;
  list_module(process, program);
  add_names(process, program);
  process->platform = platform_of(&program->elf);
  process->program_origin = origin_path(process, program);
  first_copy(process, program);
  return verdict;
}

bool load_libraries(struct process *process, struct error *error) {
  load_interpreter(process);
  preload_all(process, process->system->preloads, false);
  if (!process->uses_musl)
    preload_all(process, process->system->listed_preloads, true);
  /* A filter puts new modules at its own place, so a place is left only when it is done. */
  for (size_t i = 0; i < process->modules.count;) {
    if (process->modules.items[i]->has_loaded_needs)
      i++;
    else if (!load_needs(process, i, error))
      return false;
  }
  return true;
}

void release_process(struct process *process) {
  if (process->interpreter)
    list_module(process, process->interpreter);
  for (size_t i = 0; i < process->modules.count; i++)
    close_module(process->modules.items[i]);
  VECTOR_RELEASE(&process->modules);
  release_loader_rules(&process->rules);
  name_map_release(&process->subfolders);
  name_map_release(&process->by_file);
  name_map_release(&process->by_name);
  arena_release(&process->arena);
}
