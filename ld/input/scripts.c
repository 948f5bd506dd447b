/* Reading the scripts that the command line gives or implies, and taking the files they name. */
#include "bfdlite/archive/archive.h"
#include "ld/input/inputs.h"
#include "ld/input/search.h"
#include "support/input_search.h"

/* Why a file is among the requests. The index of a rule's request is added to FROM_RULE. */
enum file_origin { FROM_COMMAND_LINE = 1, FROM_RULE };

struct file_list {
  struct name_map origins;
  size_t listed_requests, listed_names;
};

/* A file that a rule spells out, as in `start.o(.text)`, is an input where the script stands. */
static void request_named_files(struct link *link, struct file_list *files) {
  const struct string_list *names = &link->script.named_files;
  if (files->listed_names == names->count)
    return;
  for (; files->listed_requests < link->requests.count; files->listed_requests++) {
    const struct request *request = &link->requests.items[files->listed_requests];
    struct name_entry *entry = request->kind == REQUEST_FILE
                                   ? name_map_insert(&files->origins, string_of(request->name))
                                   : NULL;
    if (entry && !entry->number)
      entry->number = FROM_COMMAND_LINE;
  }
  for (; files->listed_names < names->count; files->listed_names++) {
    const char *name = names->items[files->listed_names];
    if (name_map_find(&files->origins, string_of(name)) ||
        !stat_if_present(name, &(struct stat){0}))
      continue;
    name_map_insert(&files->origins, string_of(name))->number = FROM_RULE + link->requests.count;
    VECTOR_PUSH(&link->requests, (struct request){.kind = REQUEST_FILE, .name = name});
  }
}

/* A file that a rule has named keeps that place, but options such as --whole-archive and -b binary
   still apply to it. */
static void add_request(struct link *link, const struct file_list *files,
                        const struct request *request) {
  const struct name_entry *entry = request->kind == REQUEST_FILE && files->origins.count
                                       ? name_map_find(&files->origins, string_of(request->name))
                                       : NULL;
  if (!entry || entry->number < FROM_RULE) {
    VECTOR_PUSH(&link->requests, *request);
    return;
  }
  struct request *named = &link->requests.items[entry->number - FROM_RULE];
  if (!named->mode.whole_archive)
    named->mode = request->mode;
}

void read_given_scripts(struct link *link) {
  struct file_list files = {0};
  const struct request_list *given = &link->settings->requests;
  for (size_t i = 0; i < given->count; i++) {
    const struct request *request = &given->items[i];
    if (request->kind == REQUEST_SCRIPT) {
      read_script_file(link, find_script(link, request->name), request->mode, &link->requests);
      request_named_files(link, &files);
    } else if (request->kind == REQUEST_ASSIGNMENT) {
      read_script_text(link, "--defsym", request->name, &link->requests);
    } else {
      add_request(link, &files, request);
    }
  }
  name_map_release(&files.origins);
}

static bool has_given_script(const struct settings *settings) {
  for (size_t i = 0; i < settings->requests.count; i++)
    if (settings->requests.items[i].kind == REQUEST_SCRIPT)
      return true;
  return false;
}

static void read_built_in_script(struct link *link) {
  struct script *script = &link->script;
  const char *given_entry = script->entry;
  script->default_text = link->format->default_script_text(link);
  read_script_text(link, "built-in script", script->default_text, &link->requests);
  if (given_entry)
    script->entry = given_entry;
}

/* A script with INSERT adds to the next: one of -T to that of -dT, and that to the built-in one. */
void read_default_script(struct link *link) {
  const struct settings *settings = link->settings;
  size_t insertion_count = link->script.insertions.count;
  bool lacks_layout = !has_given_script(settings) || insertion_count;
  link->format->list_default_folders(link);
  if (lacks_layout && settings->default_script) {
    read_script_file(link, find_script(link, settings->default_script), (struct input_mode){0},
                     &link->requests);
    lacks_layout = link->script.insertions.count > insertion_count;
  }
  if (lacks_layout)
    read_built_in_script(link);
  if (settings->ordering_file)
    read_ordering_file(link, find_script(link, settings->ordering_file));
}

/* The scripts of STM32Cube name libc.a, libm.a and libgcc.a, without a folder, under /DISCARD/. GNU
   ld finds those in the search path, and takes them for other files than the ones of -l. So the
   rules match nothing. */
static bool is_archive_in_search_path(struct link *link, const char *name) {
  struct request request = {.kind = REQUEST_FILE, .name = name, .script = ""};
  struct found_file found;
  if (!look_for_input(link, &request, &found))
    return false;
  bool is_archive = archive_has_magic(found.file.bytes);
  input_close(&found.file);
  return is_archive;
}

/* A rule for a file that is not in the link is a slip, which would leave its sections elsewhere. */
void check_named_files(struct link *link) {
  const struct string_list *names = &link->script.named_files;
  if (!names->count)
    return;
  struct name_map known = {0};
  for (size_t i = 0; i < link->opened_files.count; i++)
    name_map_insert(&known, string_of(link->opened_files.items[i]));
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->member)
      name_map_insert(&known, string_of(link->objects.items[i]->member));
  for (size_t i = 0; i < names->count; i++) {
    size_t count = known.count;
    name_map_insert(&known, string_of(names->items[i]));
    if (known.count > count && !is_archive_in_search_path(link, names->items[i]))
      report_error("cannot find %s, which a rule of the script names", names->items[i]);
  }
  name_map_release(&known);
}
