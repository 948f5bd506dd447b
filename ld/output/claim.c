/* The output's name. A link that fails leaves no file under it, which make would take for a
   good one, unless that file is also an input. */
#include "ld/output/output.h"
#include "support/input_search.h"
#include "support/links.h"
#include "support/memory.h"
#include "support/output_file.h"

#include <stdlib.h>

static const char *unfinished;

static void remove_old_output(void) {
  if (unfinished)
    output_remove_stale(unfinished);
}

static bool leads_to(const char *path, const struct stat *file) {
  struct stat status;
  return stat_if_present(path, &status) && is_same_file(&status, file);
}

static bool is_requested(const struct link *link, const struct stat *file) {
  const struct settings *settings = link->settings;
  const struct string_list *lists[] = {&settings->version_scripts, &settings->dynamic_lists,
                                       &settings->exported_lists};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t j = 0; j < lists[i]->count; j++)
      if (leads_to(lists[i]->items[j], file))
        return true;
  for (size_t i = 0; i < settings->requests.count; i++) {
    const struct request *request = &settings->requests.items[i];
    if (request->name && request->kind != REQUEST_LIBRARY && leads_to(request->name, file))
      return true;
  }
  return false;
}

/* An input may be named after the one that fails, so all that have the output's name are
   looked for now. */
void claim_output(struct link *link) {
  const char *scripted = link->script.output;
  link->output_path = link->settings->output ? link->settings->output
                      : scripted             ? scripted
                                             : link->format->default_output;
  struct stat old;
  if (!stat_if_present(link->output_path, &old) || !S_ISREG(old.st_mode) ||
      !is_requested(link, &old))
    unfinished = link->output_path;
  else if (!is_relocatable(link))
    fatal("input file '%s' is the same as output file", link->output_path);
  if (atexit(remove_old_output) != 0)
    out_of_memory();
}

void release_output(void) { unfinished = NULL; }

/* A device such as /dev/null, which configure scripts link to, gets no file beside it. */
void name_debug_file(struct link *link) {
  const struct settings *settings = link->settings;
  const char *path = settings->debug_file;
  if ((path || settings->gdb_index || settings->merges_debug_names) &&
      !link->format->serves_debuggers)
    fatal("--gdb-index, --debug-names and --separate-debug-file are not supported for %s",
          link->target->format_name);
  if (path && link->raw_format)
    fatal("--separate-debug-file is not supported for a raw image; link to ELF, and use objcopy");
  struct stat old;
  if (path && !*path && (!stat_if_present(link->output_path, &old) || S_ISREG(old.st_mode)))
    path = arena_printf(link_arena(link), "%s.dbg", link->output_path);
  link->debug_file.path = path && *path ? path : NULL;
}

/* Neither file need exist yet, so their folders are compared. */
static bool have_same_name(struct link *link, const char *first, const char *second) {
  struct stat folder;
  return same_text(path_base_name(first), path_base_name(second)) &&
         stat_if_present(
             arena_printf(link_arena(link), "%.*s.", STRING_ARGUMENTS(path_folder(first))),
             &folder) &&
         leads_to(arena_printf(link_arena(link), "%.*s.", STRING_ARGUMENTS(path_folder(second))),
                  &folder);
}

void check_debug_file_name(struct link *link) {
  const char *path = link->debug_file.path;
  struct stat old;
  if (have_same_name(link, path, link->output_path))
    fatal("the debug file '%s' is the same as the output file", path);
  if (stat_if_present(path, &old) && S_ISREG(old.st_mode) && input_was_opened(&old))
    fatal("input file '%s' is the same as the debug file", path);
}
