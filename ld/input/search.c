#include "ld/input/search.h"

#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "support/input_search.h"
#include "support/program.h"

#include <errno.h>

const char *expand_sysroot(struct link *link, const char *path) {
  size_t skipped = path[0] == '=' ? 1 : starts_with(path, "$SYSROOT") ? strlen("$SYSROOT") : 0;
  const char *root = link->settings->sysroot;
  if (!skipped || !root || same_text(root, "/"))
    return path + skipped;
  return arena_printf(link_arena(link), "%s%s", root, path + skipped);
}

const char *search_folder(struct link *link, size_t index) {
  const struct string_list *given = &link->settings->search_folders;
  const struct string_list *scripted = &link->script.search_folders;
  if (index < given->count)
    return expand_sysroot(link, given->items[index]);
  index -= given->count;
  if (link->settings->only_given_folders || index >= scripted->count)
    return NULL;
  return expand_sysroot(link, scripted->items[index]);
}

static bool try_path(struct link *link, const char *path, struct found_file *found) {
  found->path = path;
  bool opened = input_open_if_present(&found->file, path);
  int cause = errno;
  if (link->settings->verbose)
    write_format(standard_output(), "attempt to open %s %s\n", path,
                 opened ? "succeeded" : "failed");
  errno = cause;
  return opened;
}

/* An index this short has room for nothing but its count. */
static bool defines_nothing(const struct archive *archive) {
  return archive->index.size && archive->index.size <= sizeof(uint64_t);
}

/* An archive is judged by its first member. One that defines nothing suits any target: picolibc's
   libm.a is such a stub, compiled for another processor. */
static bool is_compatible(const struct link *link, const struct found_file *found) {
  struct span bytes = found->file.bytes;
  struct archive archive;
  struct archive_member member;
  if (archive_has_magic(bytes) && archive_open(&archive, found->path, bytes, NULL) &&
      !archive_ends_at(&archive, archive.first_offset) && !defines_nothing(&archive) &&
      archive_member_at(&archive, archive.first_offset, &member, NULL))
    bytes = member.bytes;
  return suits_target(link, bytes);
}

static bool try_candidate(struct link *link, const struct request *request, const char *path,
                          struct found_file *found) {
  if (!try_path(link, path, found))
    return false;
  if (is_compatible(link, found))
    return true;
  if (!link->settings->quiet_search_mismatch)
    report_note("skipping incompatible %s when searching for %s%s", path,
                request->kind == REQUEST_LIBRARY ? "-l" : "", request->name);
  input_close(&found->file);
  return false;
}

static bool search_for_name(struct link *link, const struct request *request, const char *name,
                            struct found_file *found) {
  const char *folder;
  for (size_t i = 0; (folder = search_folder(link, i)); i++)
    if (try_candidate(link, request, arena_printf(link_arena(link), "%s/%s", folder, name), found))
      return true;
  errno = ENOENT;
  return false;
}

static bool search_for_library(struct link *link, const struct request *request,
                               struct found_file *found) {
  if (request->name[0] == ':')
    return search_for_name(link, request, request->name + 1, found);
  bool is_static = request->mode.is_static || is_relocatable(link);
  const struct library_name *names = link->format->library_names(link);
  const char *folder;
  for (size_t i = 0; (folder = search_folder(link, i)); i++) {
    for (const struct library_name *name = names; name->suffix; name++) {
      if (is_static && name->is_shared)
        continue;
      const char *path = arena_printf(link_arena(link), "%s/%s%s%s", folder, name->prefix,
                                      request->name, name->suffix);
      if (try_candidate(link, request, path, found))
        return true;
    }
  }
  errno = ENOENT;
  return false;
}

static bool is_under_sysroot(const struct link *link, const char *path) {
  if (!link->settings->sysroot)
    return false;
  char *root = realpath(link->settings->sysroot, NULL);
  if (!root)
    require_absence(link->settings->sysroot);
  char *real = realpath(path, NULL);
  if (!real)
    require_absence(path);
  bool is_under = root && real && starts_with(real, root) && real[strlen(root)] == '/';
  free(root);
  free(real);
  return is_under;
}

/* A script's relative names are tried beside it, then here, then in the search folders. */
static bool search_for_scripted(struct link *link, const struct request *request,
                                struct found_file *found) {
  struct arena *arena = link_arena(link);
  const char *name = expand_sysroot(link, request->name);
  if (name[0] == '/') {
    if (name == request->name && is_under_sysroot(link, request->script))
      name = arena_printf(arena, "%s%s", link->settings->sysroot, name);
    return try_path(link, name, found);
  }
  struct string folder = path_folder(request->script);
  const char *beside = arena_printf(arena, "%.*s%s", STRING_ARGUMENTS(folder), name);
  return try_candidate(link, request, beside, found) ||
         (folder.length && try_candidate(link, request, name, found)) ||
         search_for_name(link, request, name, found);
}

bool look_for_input(struct link *link, const struct request *request, struct found_file *found) {
  if (request->kind == REQUEST_LIBRARY)
    return search_for_library(link, request, found);
  return request->script ? search_for_scripted(link, request, found)
                         : try_path(link, expand_sysroot(link, request->name), found);
}

bool find_input(struct link *link, const struct request *request, struct found_file *found) {
  if (look_for_input(link, request, found))
    return true;
  bool is_library = request->kind == REQUEST_LIBRARY;
  report_error("cannot find %s%s: %s", is_library ? "-l" : "", request->name, strerror(errno));
  if (is_library) {
    report_library_hint(link, request);
    run_error_script(link, "missing-lib", request->name);
  }
  return false;
}

const char *find_script(struct link *link, const char *name) {
  name = expand_sysroot(link, name);
  struct stat status;
  if (name[0] == '/' || stat_if_present(name, &status))
    return name;
  const char *folder;
  for (size_t i = 0; (folder = search_folder(link, i)); i++) {
    const char *path = arena_printf(link_arena(link), "%s/%s", folder, name);
    if (stat_if_present(path, &status))
      return path;
  }
  return name;
}
