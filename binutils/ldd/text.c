/* The listings in text. */
#include "binutils/ldd/listing.h"

const char *origin_name(enum origin origin) {
  static const char *const names[] = {
      [ORIGIN_NAME] = "named by path",
      [ORIGIN_INTERPRETER] = "interpreter",
      [ORIGIN_RPATH] = "RPATH",
      [ORIGIN_ENVIRONMENT] = "LD_LIBRARY_PATH",
      [ORIGIN_RUNPATH] = "RUNPATH",
      [ORIGIN_CACHE] = "ld.so.cache",
      [ORIGIN_DEFAULT] = "default folder",
  };
  return names[origin];
}

/* Writes BEFORE, then a name that comes from a file. */
static void write_name(struct writer *out, const char *before, const char *name) {
  write_text(out, before);
  write_printable(out, string_of(name));
}

static void write_resolution(struct writer *out, const struct module *module) {
  write_name(out, "", module->name);
  if (!module->path)
    write_text(out, " => not found");
  else if (!same_text(module->name, module->path))
    write_name(out, " => ", module->path);
}

void write_library_list(struct writer *out, const struct process *process) {
  if (process->modules.count == 1) {
    write_text(out, "\tstatically linked\n");
    return;
  }
  if (process->platform->kernel_library && !process->uses_musl)
    write_format(out, "\t%s\n", process->platform->kernel_library);
  for (size_t i = 1; i < process->modules.count; i++) {
    write_char(out, '\t');
    write_resolution(out, process->modules.items[i]);
    write_char(out, '\n');
  }
}

static void write_reason(struct writer *out, const struct module *module) {
  if (!module->path)
    return;
  write_format(out, "  [%s%s", module->is_preloaded ? "preloaded, " : "",
               origin_name(module->origin));
  if (module->path_owner)
    write_name(out, " of ", module->path_owner->name);
  write_char(out, ']');
}

/* A library's own needs appear once, under the module that brought it in. */
static void write_branches(struct writer *out, const struct module *parent, struct writer *indent) {
  for (size_t i = 0; i < parent->needs.count; i++) {
    const struct module *module = parent->needs.items[i];
    bool is_last = i + 1 == parent->needs.count;
    write_string(out, writer_text(indent));
    write_text(out, is_last ? "`-- " : "|-- ");
    if (module->loader != parent) {
      write_name(out, "", module->name);
      write_text(out, "  [already loaded]\n");
      continue;
    }
    write_resolution(out, module);
    write_reason(out, module);
    write_char(out, '\n');
    write_text(indent, is_last ? "    " : "|   ");
    write_branches(out, module, indent);
    writer_commit(indent, indent->pos - 4);
  }
}

void write_library_tree(struct writer *out, const struct process *process) {
  struct writer indent = {0};
  write_name(out, "", program_of(process)->name);
  write_char(out, '\n');
  write_branches(out, program_of(process), &indent);
  writer_release(&indent);
}

void write_version_problems(struct writer *out, const struct process *process,
                            const struct findings *findings) {
  for (size_t i = 0; i < findings->versions.count; i++) {
    const struct version_need *need = &findings->versions.items[i];
    if (need->state == VERSION_FOUND || need->state == VERSION_LIBRARY_MISSING)
      continue;
    write_name(out, "", program_of(process)->path);
    write_name(out, ": ", need->provider->path);
    if (need->state == VERSION_MISSING) {
      write_name(out, need->is_weak ? ": weak version `" : ": version `", need->version);
      write_text(out, "' not found");
    } else {
      write_text(out, ": no version information available");
    }
    write_name(out, " (required by ", need->user->path);
    write_text(out, ")\n");
  }
}

void write_version_list(struct writer *out, const struct findings *findings) {
  if (findings->versions.count)
    write_text(out, "\n\tVersion information:\n");
  for (size_t i = 0; i < findings->versions.count; i++) {
    const struct version_need *need = &findings->versions.items[i];
    if (i == 0 || need->user != need[-1].user) {
      write_name(out, "\t", need->user->path);
      write_text(out, ":\n");
    }
    write_name(out, "\t\t", need->library);
    write_name(out, " (", need->version);
    write_name(out, need->is_weak ? ") [WEAK] => " : ") => ",
               need->state == VERSION_FOUND ? need->provider->path : "not found");
    write_char(out, '\n');
  }
}

void write_undefined_symbols(struct writer *out, const struct findings *findings) {
  for (size_t i = 0; i < findings->undefined.count; i++) {
    const struct undefined_symbol *symbol = &findings->undefined.items[i];
    write_name(out, "undefined symbol: ", symbol->name);
    if (symbol->version)
      write_name(out, ", version ", symbol->version);
    write_name(out, "\t(", symbol->user->path);
    write_text(out, ")\n");
  }
}

void write_unused_libraries(struct writer *out, const struct findings *findings) {
  if (findings->unused.count)
    write_text(out, "Unused direct dependencies:\n");
  for (size_t i = 0; i < findings->unused.count; i++) {
    const struct module *library = findings->unused.items[i];
    write_name(out, "\t", library->path ? library->path : library->name);
    write_char(out, '\n');
  }
}
