/* Where the loader looks for a library, and in what order. ld.so(8) has the rules. */
#include "binutils/ldd/process.h"
#include "binutils/ldd/sysroot.h"
#include "support/writer.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

struct search {
  struct process *process;
  struct module *module;
  enum module_verdict verdict; /* The search is over once this is not MODULE_ABSENT. */
  struct error *error;
};

static const char *folder_of(const struct module *module, struct arena *arena) {
  struct string folder = path_folder(module->path);
  folder.length -= folder.length > 1;
  char current[PATH_MAX];
  if (module->path[0] == '/' || !getcwd(current, sizeof current))
    return arena_copy_string(arena, folder);
  return arena_printf(arena, "%s%s%.*s", current, folder.length ? "/" : "",
                      STRING_ARGUMENTS(folder));
}

/* The length of $NAME or ${NAME} at the start of TEXT, or 0. */
static size_t token_length(const char *text, const char *name) {
  size_t length = strlen(name);
  if (starts_with(text, "${") && starts_with(text + 2, name) && text[length + 2] == '}')
    return length + 3;
  if (text[0] != '$' || !starts_with(text + 1, name))
    return 0;
  return isalnum((unsigned char)text[length + 1]) || text[length + 1] == '_' ? 0 : length + 1;
}

/* TEXT as a path on this machine, with the loader's variables as they are for OWNER. */
static const char *expand_path(struct process *process, const struct module *owner,
                               const char *text) {
  struct arena *arena = &process->arena;
  struct writer path = {0};
  write_text(&path, *text == '/' ? process->system->root : "");
  for (size_t length; *text; text += length ? length : 1) {
    if ((length = token_length(text, "ORIGIN")))
      write_text(&path, folder_of(owner, arena));
    else if ((length = token_length(text, "PLATFORM")))
      write_text(&path, process->platform->name);
    else if ((length = token_length(text, "LIB")))
      write_format(&path, "lib/%s", process->platform->multiarch);
    else
      write_char(&path, *text);
  }
  const char *expanded = arena_copy_string(arena, string_of(writer_c_string(&path)));
  writer_release(&path);
  return expanded;
}

static void try_path(struct search *search, const char *path, enum origin origin) {
  if (search->verdict != MODULE_ABSENT)
    return;
  search->verdict = open_module(search->process, search->module, path, search->error);
  if (search->verdict == MODULE_OPENED)
    search->module->origin = origin;
  else if (search->verdict == MODULE_INVALID)
    error_add_context(search->error, "%s", path);
}

/* An empty FOLDER is the current one. */
static void try_folder(struct search *search, const char *folder, enum origin origin) {
  struct arena *arena = &search->process->arena;
  const char *name = search->module->name;
  if (*folder && !ends_with(folder, "/"))
    folder = arena_printf(arena, "%s/", folder);
  struct string_list levels = search->process->hardware_levels;
  for (size_t i = 0; i < levels.count; i++)
    try_path(search, arena_printf(arena, "%sglibc-hwcaps/%s/%s", folder, levels.items[i], name),
             origin);
  try_path(search, arena_printf(arena, "%s%s", folder, name), origin);
}

static void try_folders(struct search *search, const char *list, const struct module *owner,
                        enum origin origin) {
  const char *separators = origin == ORIGIN_ENVIRONMENT ? ":;" : ":";
  if (!list || !*list)
    return;
  for (size_t length; search->verdict == MODULE_ABSENT; list += length + 1) {
    length = strcspn(list, separators);
    const char *folder = arena_copy_string(&search->process->arena, (struct string){list, length});
    try_folder(search, expand_path(search->process, owner, folder), origin);
    if (search->verdict == MODULE_OPENED && origin != ORIGIN_ENVIRONMENT)
      search->module->path_owner = owner;
    if (!list[length])
      return;
  }
}

/* An RPATH serves everything that its owner brings in, but a RUNPATH turns it off. */
static void try_inherited_rpaths(struct search *search) {
  if (module_string(search->module->loader, DT_RUNPATH))
    return;
  for (const struct module *owner = search->module->loader; owner; owner = owner->loader)
    if (!module_string(owner, DT_RUNPATH))
      try_folders(search, module_string(owner, DT_RPATH), owner, ORIGIN_RPATH);
}

static void try_cache(struct search *search, bool shuns_defaults) {
  struct process *process = search->process;
  const char *path = find_in_cache(&process->system->cache, search->module->name,
                                   process->platform->cache_flags, process->hardware_levels);
  if (path && !(shuns_defaults && (starts_with(path, "/lib") || starts_with(path, "/usr/lib"))))
    try_path(search, path_in_sysroot(process->system->root, path, &process->arena), ORIGIN_CACHE);
}

/* Debian's folders, then those of the systems that have no multiarch. */
static void try_default_folders(struct search *search) {
  const struct module *program = program_of(search->process);
  const char *list = program->elf.encoding.is_64
                         ? "/$LIB:/usr/$LIB:/lib64:/usr/lib64:/lib:/usr/lib"
                         : "/$LIB:/usr/$LIB:/lib32:/usr/lib32:/lib:/usr/lib";
  try_folders(search, list, NULL, ORIGIN_DEFAULT);
}

bool search_for_module(struct process *process, struct module *module, struct error *error) {
  struct search search = {process, module, MODULE_ABSENT, error};
  const struct module *loader = module->loader;
  if (strchr(module->name, '/')) {
    try_path(&search, expand_path(process, loader, module->name), ORIGIN_NAME);
    return search.verdict != MODULE_INVALID;
  }
  bool shuns_defaults = elf_dynamic_value(&loader->dynamic, DT_FLAGS_1) & DF_1_NODEFLIB;
  try_inherited_rpaths(&search);
  try_folders(&search, process->system->library_path, program_of(process), ORIGIN_ENVIRONMENT);
  try_folders(&search, module_string(loader, DT_RUNPATH), loader, ORIGIN_RUNPATH);
  try_cache(&search, shuns_defaults);
  if (!shuns_defaults)
    try_default_folders(&search);
  return search.verdict != MODULE_INVALID;
}
