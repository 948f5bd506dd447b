/* Going through the command line's inputs in order. */
#include "ld/input/loader.h"
#include "ld/input/search.h"
#include "ld/output/output.h"
#include "ld/report/messages.h"
#include "ld/script/parser.h"
#include "ld/symbols/symbols.h"
#include "support/input_search.h"
#include "support/memory.h"
#include "support/program.h"

void queue_object(struct link *link, struct input *input) {
  VECTOR_PUSH(&link->loader->queue, input);
  link->loader->queued_size += input->elf.bytes.size;
}

static void parse_queued(void *context, size_t index) {
  struct link *link = context;
  parse_object(link, link->loader->queue.items[index]);
}

static void add_queued(void *context, size_t index) {
  struct link *link = context;
  add_object(link, link->loader->queue.items[index]);
}

void flush_queue(struct link *link) {
  struct loader *loader = link->loader;
  queue_whole_archives(link);
  if (loader->queued_size >= SMALLEST_SHARED_WORK) {
    parallel_in_turn(loader->queue.count, parse_queued, add_queued, link);
  } else {
    for (size_t i = 0; i < loader->queue.count; i++) {
      parse_queued(link, i);
      add_queued(link, i);
    }
  }
  loader->queue.count = 0;
  loader->queued_size = 0;
}

bool search_candidate(struct link *link, struct candidate candidate) {
  flush_queue(link);
  return candidate.collection ? search_collection(link, candidate.collection)
                              : add_library_if_needed(link, candidate.library);
}

static void add_candidate(struct link *link, struct candidate candidate) {
  struct loader *loader = link->loader;
  flush_queue(link);
  loader->searched_candidates = loader->candidates.count;
  VECTOR_PUSH(&loader->candidates, candidate);
  search_candidate(link, candidate);
  loader->searched_candidates = loader->candidates.count;
  VECTOR_PUSH(&loader->steps, (struct step){.candidate = candidate});
}

void search_candidates(struct link *link, size_t first) {
  const struct loader *loader = link->loader;
  size_t count = loader->candidates.count - first;
  for (size_t i = 0, fruitless = 0; fruitless < count; i = (i + 1) % count)
    fruitless = search_candidate(link, loader->candidates.items[first + i]) ? 1 : fruitless + 1;
}

static void load_object(struct link *link, const struct request *request, const char *path,
                        struct span bytes) {
  struct input *input = new_input(link, INPUT_OBJECT, path, bytes);
  input->is_symbols_only = request->kind == REQUEST_SYMBOLS_ONLY;
  input->is_made_as_elf = request->mode.is_binary;
  if (link->loader->open_collection && !request->mode.whole_archive) {
    VECTOR_PUSH(&link->loader->open_collection->objects, input);
    return;
  }
  queue_whole_archives(link);
  queue_object(link, input);
}

void load_archive(struct link *link, const char *path, struct span bytes) {
  add_candidate(link, (struct candidate){.collection = open_archive(link, path, bytes)});
}

static void load_library(struct link *link, const struct request *request,
                         const struct found_file *found) {
  if (request->mode.is_static || is_relocatable(link))
    fatal("attempted static link of dynamic object `%s'", found->path);
  const char *name = request->kind == REQUEST_LIBRARY ? path_base_name(found->path) : found->path;
  struct input *input = open_library(link, found->path, name, found->file.bytes);
  input->library->copies_needed = request->mode.copies_needed;
  flush_queue(link);
  if (request->mode.as_needed)
    add_candidate(link, (struct candidate){.library = input});
  else
    add_library(link, input);
}

static void load_script(struct link *link, const struct request *request, const char *path) {
  if (++link->loader->script_depth > SCRIPT_NESTING_LIMIT)
    fatal("%s: scripts are nested deeper than the limit of %d", path, SCRIPT_NESTING_LIMIT);
  struct request_list requests = {0};
  read_script_file(link, path, request->mode, &requests);
  flush_queue(link);
  enter_script_names(link);
  load_requests(link, requests.items, requests.count);
  VECTOR_RELEASE(&requests);
  link->loader->script_depth--;
}

static bool is_shared_library(struct span bytes) {
  struct elf_file elf;
  return elf_read_header(&elf, bytes, NULL) && elf.header.type == ET_DYN;
}

static void load_file(struct link *link, const struct request *request) {
  struct found_file found;
  if (!find_input(link, request, &found))
    return;
  struct span bytes = found.file.bytes;
  VECTOR_PUSH(&link->opened_files, found.path);
  link->loader->opened_size += bytes.size;
  if (link->loader->opened_size >= SMALLEST_SHARED_WORK)
    expect_large_heap(SIZE_MAX);
  if (link->settings->trace_level)
    write_format(standard_output(), "%s\n", found.path);
  if (request->mode.is_binary) {
    load_object(link, request, found.path, object_from_binary(link, found.path, bytes));
  } else if (archive_has_magic(bytes)) {
    if (request->mode.whole_archive)
      take_whole_archive(link, open_archive(link, found.path, bytes));
    else
      load_archive(link, found.path, bytes);
  } else if (is_shared_library(bytes) && request->kind != REQUEST_SYMBOLS_ONLY) {
    load_library(link, request, &found);
  } else if (is_object(bytes)) {
    load_object(link, request, found.path, bytes);
  } else if (link->format->load_other_file &&
             link->format->load_other_file(link, found.path, bytes)) {
    return;
  } else if (looks_like_script(bytes)) {
    load_script(link, request, found.path);
  } else {
    fatal("%s: file format not recognized", found.path);
  }
}

static void end_group(struct link *link) {
  struct loader *loader = link->loader;
  if (!loader->group_starts.count)
    fatal("--end-group without a --start-group before it");
  search_candidates(link, loader->group_starts.items[--loader->group_starts.count]);
}

static void end_collection(struct link *link) {
  struct collection *collection = link->loader->open_collection;
  if (!collection)
    fatal("--end-lib without a --start-lib before it");
  link->loader->open_collection = NULL;
  add_candidate(link, (struct candidate){.collection = collection});
}

void load_requests(struct link *link, const struct request *requests, size_t count) {
  struct loader *loader = link->loader;
  for (size_t i = 0; i < count; i++) {
    switch (requests[i].kind) {
    case REQUEST_GROUP_START:
      VECTOR_PUSH(&loader->group_starts, loader->candidates.count);
      break;
    case REQUEST_GROUP_END:
      end_group(link);
      break;
    case REQUEST_LAZY_START:
      if (loader->open_collection)
        fatal("--start-lib may not be nested");
      loader->open_collection = ARENA_NEW(link_arena(link), struct collection);
      break;
    case REQUEST_LAZY_END:
      end_collection(link);
      break;
    default:
      load_file(link, &requests[i]);
      loader->last_mode = requests[i].mode;
    }
  }
}

void answer_demands_since(struct link *link, size_t known) {
  const struct loader *loader = link->loader;
  while (known < link->resolution.demanded.count) {
    for (size_t i = 0; i < loader->candidates.count; i++)
      if (loader->candidates.items[i].collection)
        loader->candidates.items[i].collection->seen_demands = known;
    known = link->resolution.demanded.count;
    for (size_t i = 0; i < loader->candidates.count; i++)
      if (loader->candidates.items[i].collection)
        answer_new_demands(link, loader->candidates.items[i].collection);
  }
}

/* Whether a PROVIDE is needed is known only once all inputs are read. */
static void load_provided_operands(struct link *link) {
  size_t known;
  do {
    known = link->resolution.demanded.count;
    enter_provided_names(link);
    answer_demands_since(link, known);
  } while (known < link->resolution.demanded.count);
}

void finish_loading(struct link *link) {
  flush_queue(link);
  if (link->format->finish_loading)
    link->format->finish_loading(link);
  load_provided_operands(link);
  copy_needed_libraries(link);
  if (is_relocatable(link))
    drop_redundant_ir(link);
  exit_if_errors(link);
  link->is_dynamic = link->libraries.count || is_position_independent(link);
}

void load_inputs(struct link *link) {
  struct loader *loader = link->loader = ARENA_NEW(link_arena(link), struct loader);
  mark_given_symbols(link);
  enter_given_references(link);
  if (link->script.startup)
    load_file(link, &(struct request){.name = link->script.startup, .script = ""});
  load_requests(link, link->requests.items, link->requests.count);
  if (loader->open_collection)
    end_collection(link);
  if (loader->group_starts.count)
    link_warning(link, "missing --end-group; added as last command line option");
  while (loader->group_starts.count)
    end_group(link);
  finish_loading(link);
}

void limit_threads(struct link *link) {
  if (link->input_size < SMALLEST_SHARED_WORK)
    parallel_limit(1);
}
