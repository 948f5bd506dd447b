#include "cc/driver/toolchain.h"

#include "support/program.h"

#include <glob.h>
#include <unistd.h>

static const char *join(struct request *request, const char *folder, const char *name) {
  return arena_printf(&request->arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

static const char *search(struct request *request, const struct string_list *folders,
                          const char *name, int mode) {
  for (size_t i = 0; i < folders->count; i++) {
    const char *path = join(request, folders->items[i], name);
    if (access(path, mode) == 0)
      return path;
  }
  return NULL;
}

static const char *beside_program(struct request *request, const char *name) {
  return join(request, program_folder(&request->arena), name);
}

const char *find_program(struct request *request, const char *name) {
  const char *path = search(request, &request->tool_folders, name, X_OK);
  return path ? path : beside_program(request, name);
}

static const char *in_sysroot(struct request *request, const char *path) {
  return arena_printf(&request->arena, "%s%s", request->sysroot, path);
}

/* Each release of libgcc has a folder of its own. The newest serves. */
static void add_libgcc_folder(struct request *request, struct string_list *folders) {
  glob_t found;
  if (glob(in_sysroot(request, "/usr/lib/gcc/x86_64-*linux*/*/libgcc.a"), 0, NULL, &found) != 0)
    return;
  const char *newest = found.gl_pathv[0];
  for (size_t i = 1; i < found.gl_pathc; i++)
    if (strverscmp(found.gl_pathv[i], newest) > 0)
      newest = found.gl_pathv[i];
  struct string folder = path_folder(newest);
  folder.length--;
  VECTOR_PUSH(folders, arena_copy_string(&request->arena, folder));
  globfree(&found);
}

const struct string_list *system_library_folders(struct request *request) {
  static const char *const usual[] = {"/usr/lib/" TARGET_TRIPLE, "/lib/" TARGET_TRIPLE,
                                      "/usr/lib64", "/usr/lib", "/lib"};
  static struct string_list folders;
  if (folders.count)
    return &folders;
  add_libgcc_folder(request, &folders);
  for (size_t i = 0; i < COUNT_OF(usual); i++) {
    const char *path = in_sysroot(request, usual[i]);
    if (access(path, F_OK) == 0)
      VECTOR_PUSH(&folders, path);
  }
  return &folders;
}

const char *find_library_file(struct request *request, const char *name) {
  const char *path = search(request, &request->tool_folders, name, R_OK);
  path = path ? path : search(request, system_library_folders(request), name, R_OK);
  return path ? path : name;
}

void add_standard_header_folders(struct request *request) {
  static const char *const usual[] = {"/usr/local/include", ("/usr/include/" TARGET_TRIPLE),
                                      "/usr/include"};
  struct string_list *folders = &request->settings.system_folders;
  /* Not "include", which gcc would search when -B names this folder for the sake of as and ld. */
  VECTOR_PUSH(folders, beside_program(request, "cc-headers"));
  for (size_t i = 0; i < COUNT_OF(usual); i++)
    VECTOR_PUSH(folders, in_sysroot(request, usual[i]));
}
