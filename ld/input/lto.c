/* The second round of resolution, after link-time optimisation.

   The first round has chosen the files, with stand-ins for the intermediate code. Everything that
   it learnt of the symbols is now forgotten, and its steps are repeated with the compiled objects
   in the place of the first stand-in. The compiler may have added calls, as to memcpy. Each archive
   is asked for those at its own place on the command line, as it would have been without LTO. */
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

/* A plugin also hands back the compiler's own libraries, by name or by path. */
static bool is_compiled_object(const struct request *request) {
  return request->kind == REQUEST_FILE && !ends_with(request->name, ".a");
}

static void load_results(struct link *link, const struct request_list *results, bool are_objects) {
  for (size_t i = 0; i < results->count; i++)
    if (is_compiled_object(&results->items[i]) == are_objects)
      load_requests(link, &results->items[i], 1);
  flush_queue(link);
}

static void repeat_input(struct link *link, struct input *input) {
  if (input->kind == INPUT_LIBRARY) {
    resolve_library(link, input);
  } else {
    VECTOR_PUSH(&link->objects, input);
    resolve_object(link, input);
  }
}

/* Makes the next search of each archive a whole one. */
static void reset_searches(const struct loader *loader) {
  for (size_t i = 0; i < loader->candidates.count; i++)
    if (loader->candidates.items[i].collection)
      loader->candidates.items[i].collection->is_searched = false;
}

static void repeat_steps(struct link *link, const struct request_list *results) {
  struct loader *loader = link->loader;
  bool has_results = false;
  link->objects.count = 1; /* The linker's own. */
  for (size_t i = 0, count = loader->steps.count; i < count; i++) {
    struct step step = loader->steps.items[i];
    if (!step.input) {
      search_candidate(link, step.candidate);
    } else if (step.input->kind != INPUT_IR) {
      repeat_input(link, step.input);
    } else if (!has_results) {
      load_results(link, results, true);
      has_results = true;
    }
  }
}

/* GCC merges a weak and a strong declaration into a weak one. If the compiled code still uses the
   symbol, it is needed as it would have been without LTO. */
static void keep_references_strong(struct link *link, const struct input *stand_in) {
  for (uint32_t i = stand_in->first_global; i < stand_in->symbol_count; i++) {
    const struct symbol_key *key = &stand_in->keys[i - stand_in->first_global];
    if (key->rank == RANK_NONE && key->binding != STB_WEAK && stand_in->symbols[i]->is_referenced)
      demand_symbol(link, stand_in->symbols[i]);
  }
}

static void unsettle(struct link *link, struct symbol *symbol, void *context) {
  (void)link, (void)context;
  symbol->is_settled = false;
}

void compile_claimed_inputs(struct link *link) {
  struct loader *loader = link->loader;
  if (!loader->has_ir)
    return;
  const struct request_list *results = run_plugins(link);
  exit_if_errors(link);
  loader->has_compiled = true;
  size_t opened_count = link->opened_files.count;

  forget_resolution(link);
  reset_searches(loader);
  enter_given_references(link);
  repeat_steps(link, results);
  for (size_t i = 0; i < loader->steps.count; i++)
    if (loader->steps.items[i].input && loader->steps.items[i].input->kind == INPUT_IR)
      keep_references_strong(link, loader->steps.items[i].input);

  for_each_symbol(link, &link->symbols, unsettle, NULL);
  reset_searches(loader);
  if (!is_relocatable(link)) /* The compiler's libraries are left for the final link. */
    load_results(link, results, false);
  search_candidates(link, loader->first_candidate_for_ir);
  finish_loading(link);
  load_dependencies(link);
  drop_unused_libraries(link);
  link->opened_files.count = opened_count; /* Make must not depend on temporary files. */
  finish_plugins();
}
