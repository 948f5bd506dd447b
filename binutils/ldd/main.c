/* ldd: the shared libraries that a program would load, found without running anything. */
#include "binutils/ldd/listing.h"
#include "binutils/ldd/sysroot.h"
#include "support/diagnostics.h"
#include "support/options.h"
#include "support/program.h"

#include <errno.h>

static struct {
  bool binds_data, binds_calls, finds_unused, is_verbose, draws_tree, writes_json;
  const char *sysroot;
} options;

static const struct option_row option_rows[] = {
    {"d", "data-relocs", NULL, "Name the undefined symbols that would stop the program starting",
     .set = &options.binds_data},
    {"r", "function-relocs", NULL, "Name all undefined symbols", .set = &options.binds_calls},
    {"u", "unused", NULL, "List only the direct needs that are not used, and fail if there are any",
     .set = &options.finds_unused},
    {"v", "verbose", NULL, "Also list the symbol versions that are needed",
     .set = &options.is_verbose},
    {NULL, "tree", NULL, "Show what needs each library, and why its path was chosen",
     .set = &options.draws_tree},
    {NULL, "sysroot", "FOLDER", "Look in FOLDER as if it were the root of another machine",
     .value = &options.sysroot},
    {NULL, "json", NULL, "Write a line of JSON for each file", .set = &options.writes_json},
    {NULL, "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {NULL, "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "ldd lists the shared libraries that a program would load, and where the loader would "
        "find them. It only reads files and runs nothing, so it is safe on a download, and "
        "works on the programs of another machine.",
    .examples =
        {
            {"List the libraries of a program", "bl-ldd app"},
            {"Show what needs each one, and why its path was chosen", "bl-ldd --tree app"},
            {"Check that every symbol is defined", "bl-ldd -r app"},
        },
    .failure = "A file could not be read or is not dynamic, or -u has found a library that is not "
               "used. A missing library is named in the listing, and is no failure.",
};

static const struct command command = {
    .usage = "[OPTION]... FILE...",
    .summary = "List the shared libraries that each FILE would load, without running it.",
    .manual = &manual,
    .options = option_rows,
};

static const char *resolved_root(void) {
  if (!options.sysroot)
    return "";
  const char *root = realpath(options.sysroot, NULL);
  if (!root)
    fatal("%s: %s", options.sysroot, strerror(errno));
  return same_text(root, "/") ? "" : root;
}

static struct system describe_system(struct arena *arena) {
  const char *root = resolved_root();
  /* Our own loader has obeyed LD_PRELOAD too, so it cannot be meant for another machine. */
  const char *preloads = *root ? NULL : getenv("LD_PRELOAD");
  struct span listed = read_system_file(root, "/etc/ld.so.preload", arena);
  return (struct system){
      .root = root,
      .library_path = getenv("LD_LIBRARY_PATH"),
      .preloads = preloads ? preloads : "",
      .listed_preloads =
          arena_copy_string(arena, (struct string){(const char *)listed.data, listed.size}),
      .cache = open_library_cache(read_system_file(root, "/etc/ld.so.cache", arena)),
  };
}

/* $ORIGIN comes from this path, so under a sysroot it must be one that is seen to lie there. */
static const char *program_path(struct process *process, const char *file) {
  struct arena *arena = &process->arena;
  const char *path = strchr(file, '/') ? file : arena_printf(arena, "./%s", file);
  char *folder =
      *process->system->root ? realpath(arena_copy_string(arena, path_folder(path)), NULL) : NULL;
  if (folder)
    path = arena_printf(arena, "%s/%s", folder, path_base_name(path));
  free(folder);
  return path;
}

static bool load(struct process *process, const char *file) {
  struct error error;
  const char *path = program_path(process, file);
  enum module_verdict verdict = load_program(process, path, &error);
  if (verdict == MODULE_ABSENT) {
    report_error("%s: %s", path, error.message);
    return false;
  }
  if (verdict == MODULE_INVALID || program_of(process)->dynamic.count == 0) {
    report_text(SEVERITY_ERROR, string_of("\tnot a dynamic executable\n"));
    return false;
  }
  if (!load_libraries(process, &error)) {
    report_error("%s: error while loading shared libraries: %s", path, error.message);
    return false;
  }
  return true;
}

static void write_text_listing(struct writer *out, const struct process *process,
                               const struct findings *findings) {
  write_version_problems(out, process, findings);
  if (options.finds_unused) {
    write_unused_libraries(out, findings);
    return;
  }
  if (options.draws_tree)
    write_library_tree(out, process);
  else
    write_library_list(out, process);
  write_undefined_symbols(out, findings);
  if (options.is_verbose)
    write_version_list(out, findings);
}

/* Returns false if -u found anything. */
static bool list_libraries(const struct process *process, const char *file) {
  struct findings findings = {0};
  check_versions(process, &findings);
  if (options.binds_data || options.binds_calls)
    find_undefined_symbols(process, options.binds_calls, &findings);
  if (options.finds_unused)
    find_unused_libraries(process, &findings);
  if (options.writes_json)
    write_json_listing(standard_output(), file, process, &findings);
  else
    write_text_listing(standard_output(), process, &findings);
  bool all_are_used = findings.unused.count == 0;
  release_findings(&findings);
  return all_are_used;
}

int main(int argc, char **argv) {
  program_start("ldd", argv);
  struct string_list files = parse_command_line(&command, argc, argv);
  if (files.count == 0)
    usage_error("missing file arguments");
  struct arena arena = {0};
  struct system system = describe_system(&arena);

  bool all_are_used = true;
  for (size_t i = 0; i < files.count; i++) {
    if (files.count > 1 && !options.writes_json && !options.draws_tree) {
      write_printable(standard_output(), string_of(files.items[i]));
      write_text(standard_output(), ":\n");
    }
    struct process process = {.system = &system};
    if (load(&process, files.items[i]))
      all_are_used &= list_libraries(&process, files.items[i]);
    release_process(&process);
  }
  int status = program_finish();
  return all_are_used ? status : EXIT_FAILURE;
}
