/* The linker's command line: the start files, the user's inputs in their order, and libc. */
#include "cc/driver/process.h"
#include "cc/driver/stages.h"
#include "cc/driver/toolchain.h"

enum link_kind { LINK_PIE, LINK_FIXED, LINK_STATIC, LINK_STATIC_PIE, LINK_SHARED, LINK_PARTIAL };

#define DYNAMIC "-dynamic-linker", "/lib64/ld-linux-x86-64.so.2"

static const struct link_recipe {
  const char *options[6];
  const char *entry, *profiled_entry, *begin, *end;
  bool is_static;
} recipes[] = {
    [LINK_PIE] = {{DYNAMIC, "-pie"}, "Scrt1.o", "gcrt1.o", "crtbeginS.o", "crtendS.o", false},
    [LINK_FIXED] = {{DYNAMIC}, "crt1.o", "gcrt1.o", "crtbegin.o", "crtend.o", false},
    [LINK_STATIC] = {{"-static"}, "crt1.o", "gcrt1.o", "crtbeginT.o", "crtend.o", true},
    [LINK_STATIC_PIE] = {{"-static", "-pie", "--no-dynamic-linker", "-z", "text"},
                         "rcrt1.o",
                         "grcrt1.o",
                         "crtbeginS.o",
                         "crtendS.o",
                         true},
    [LINK_SHARED] = {{"-shared"}, NULL, NULL, "crtbeginS.o", "crtendS.o", false},
    [LINK_PARTIAL] = {.options = {"-r"}},
};

static enum link_kind choose_kind(const struct request *request) {
  if (request->is_relocatable)
    return LINK_PARTIAL;
  if (request->is_shared)
    return LINK_SHARED;
  if (request->is_static_pie)
    return LINK_STATIC_PIE;
  if (request->is_static)
    return LINK_STATIC;
  return request->has_fixed_address ? LINK_FIXED : LINK_PIE;
}

static void add_folders(struct request *request, struct string_list *command,
                        const struct string_list *folders) {
  for (size_t i = 0; i < folders->count; i++)
    ADD_WORDS(command, arena_printf(&request->arena, "-L%s", folders->items[i]));
}

static void add_search_path(struct request *request, struct string_list *command) {
  add_folders(request, command, &request->library_folders);
  const char *variable = getenv("LIBRARY_PATH");
  struct string rest = string_of(variable ? variable : "");
  for (struct string folder; string_next_field(&rest, ':', &folder);)
    if (folder.length)
      ADD_WORDS(command, arena_printf(&request->arena, "-L%.*s", STRING_ARGUMENTS(folder)));
  add_folders(request, command, system_library_folders(request));
}

static void add_libraries(const struct request *request, struct string_list *command,
                          bool is_static) {
  if (request->settings.uses_threads)
    ADD_WORDS(command, "-lpthread");
  if (is_static || request->has_static_libgcc)
    ADD_WORDS(command, "--start-group", "-lgcc", "-lgcc_eh", "-lc", "--end-group");
  else
    ADD_WORDS(command, "-lgcc", "-lc", "-lgcc", "--as-needed", "-lgcc_s");
}

void link_program(struct request *request) {
  const struct link_recipe *recipe = &recipes[choose_kind(request)];
  bool has_start_files = recipe->begin && !request->omits_start_files;
  const char *entry = request->settings.is_profiled ? recipe->profiled_entry : recipe->entry;
  struct string_list command = {0};
  ADD_WORDS(&command, find_program(request, "ld"), "-m", "elf_x86_64");
  if (*request->sysroot)
    ADD_WORDS(&command, arena_printf(&request->arena, "--sysroot=%s", request->sysroot));
  if (!request->is_relocatable)
    ADD_WORDS(&command, "--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed");
  add_words(&command, recipe->options);
  ADD_WORDS(&command, "-o", request->output ? request->output : "a.out");
  if (has_start_files && entry)
    ADD_WORDS(&command, find_library_file(request, entry));
  if (has_start_files)
    ADD_WORDS(&command, find_library_file(request, "crti.o"),
              find_library_file(request, recipe->begin));
  add_search_path(request, &command);
  for (size_t i = 0; i < request->inputs.count; i++)
    ADD_WORDS(&command, request->inputs.items[i].word);
  if (!request->omits_libraries && !request->is_relocatable)
    add_libraries(request, &command, recipe->is_static);
  if (has_start_files)
    ADD_WORDS(&command, find_library_file(request, recipe->end),
              find_library_file(request, "crtn.o"));
  run_command(request, &command);
}
