/* Where the loader looks for a library, and in what order. ld.so(8) has the rules. */
#include "binutils/ldd/process.h"
#include "binutils/ldd/sysroot.h"
#include "support/bits.h"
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

static const char *origin_of(struct process *process, const struct module *module) {
  struct arena *arena = &process->arena;
  const char *path = module == program_of(process) ? process->program_origin : module->path;
  struct string folder = path_folder(path);
  folder.length -= folder.length > 1;
  char current[PATH_MAX];
  if (path[0] == '/' || !getcwd(current, sizeof current))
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

const char *expand_variables(struct process *process, const struct module *owner,
                             const char *text) {
  if (!strchr(text, '$'))
    return text;
  struct writer path = {0};
  for (size_t length; *text; text += length ? length : 1) {
    if ((length = token_length(text, "ORIGIN")))
      write_text(&path, origin_of(process, owner));
    else if ((length = token_length(text, "PLATFORM")))
      write_text(&path, process->rules.platform_name);
    else if ((length = token_length(text, "LIB")))
      write_text(&path, process->rules.library_folder);
    else
      write_char(&path, *text);
  }
  const char *expanded = arena_copy_string(&process->arena, string_of(writer_c_string(&path)));
  writer_release(&path);
  return expanded;
}

/* TEXT as a path on this machine. One that starts with $ORIGIN is in the sysroot already. */
static const char *expand_path(struct process *process, const struct module *owner,
                               const char *text) {
  const char *path = expand_variables(process, owner, text);
  return *text == '/' ? path_in_sysroot(process->system->root, path, &process->arena) : path;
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

/* A bit for each of the loader's subfolders that FOLDER has. Like the loader, this looks once. */
static uint64_t existing_subfolders(struct process *process, const char *folder) {
  size_t known = process->subfolders.count;
  struct name_entry *entry = name_map_insert(&process->subfolders, string_of(folder));
  struct string_list subfolders = process->rules.subfolders;
  for (size_t i = 0; process->subfolders.count > known && i < subfolders.count; i++) {
    const char *path = arena_printf(&process->arena, "%s%s.", folder, subfolders.items[i]);
    if (access(follow_links_in_sysroot(process->system->root, path, &process->arena), F_OK) == 0)
      entry->number |= (uint64_t)1 << i;
  }
  return entry->number;
}

/* An empty FOLDER is the current one. */
static void try_folder(struct search *search, const char *folder, enum origin origin) {
  struct process *process = search->process;
  int length = (int)strlen(folder);
  while (length && folder[length - 1] == '/')
    length--;
  if (*folder)
    folder = arena_printf(&process->arena, "%.*s/", length, folder);
  for (uint64_t left = existing_subfolders(process, folder); left; left &= left - 1) {
    const char *subfolder = process->rules.subfolders.items[lowest_set_bit(left)];
    try_path(search,
             arena_printf(&process->arena, "%s%s%s", folder, subfolder, search->module->name),
             origin);
  }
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

/* For glibc an RPATH serves everything that its owner brings in. For musl a RUNPATH does too. */
static void try_inherited_paths(struct search *search) {
  for (const struct module *owner = search->module->path_giver; owner; owner = owner->path_giver)
    try_folders(search, owner->rpath ? owner->rpath : owner->runpath, owner,
                owner->rpath ? ORIGIN_RPATH : ORIGIN_RUNPATH);
}

static void try_environment(struct search *search) {
  struct process *process = search->process;
  try_folders(search, process->system->library_path, program_of(process), ORIGIN_ENVIRONMENT);
}

static bool is_in_default_folder(const struct process *process, const char *path) {
  for (size_t i = 0; i < process->rules.default_folders.count; i++)
    if (starts_with(path, process->rules.default_folders.items[i]))
      return true;
  return false;
}

static void try_cache(struct search *search) {
  struct process *process = search->process;
  const char *path = find_in_cache(&process->system->cache, search->module->name,
                                   process->platform->cache_flags, process->rules.subfolders);
  if (path &&
      !(search->module->loader->shuns_default_folders && is_in_default_folder(process, path)))
    try_path(search, path_in_sysroot(process->system->root, path, &process->arena), ORIGIN_CACHE);
}

static void try_default_folders(struct search *search) {
  struct process *process = search->process;
  struct string_list folders = process->rules.default_folders;
  for (size_t i = 0; i < folders.count && search->verdict == MODULE_ABSENT; i++)
    try_folder(search, path_in_sysroot(process->system->root, folders.items[i], &process->arena),
               ORIGIN_DEFAULT);
}

static void search_as_glibc(struct search *search) {
  const struct module *loader = search->module->loader;
  if (!loader->runpath)
    try_inherited_paths(search);
  try_environment(search);
  try_folders(search, loader->runpath, loader, ORIGIN_RUNPATH);
  try_cache(search);
  if (!loader->shuns_default_folders)
    try_default_folders(search);
}

static void search_as_musl(struct search *search) {
  try_environment(search);
  try_inherited_paths(search);
  try_default_folders(search);
}

bool search_for_module(struct process *process, struct module *module, const char *stored_name,
                       struct error *error) {
  struct search search = {process, module, MODULE_ABSENT, error};
  const struct module *loader = module->loader;
  bool gives_path = loader->rpath || (process->uses_musl && loader->runpath);
  module->path_giver = gives_path ? loader : loader->path_giver;
  if (strchr(module->name, '/'))
    try_path(&search, expand_path(process, loader, stored_name), ORIGIN_NAME);
  else if (process->uses_musl)
    search_as_musl(&search);
  else
    search_as_glibc(&search);
  return search.verdict != MODULE_INVALID;
}
