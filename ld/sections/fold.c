/* --icf: sections of code are the same if their bytes are, and all that they refer to is the same
   too. The sections that could be folded form a graph, with their references to each other. */
#include "bfdlite/demangle/demangle.h"
#include "ld/relocate/site.h"
#include "ld/sections/frames.h"
#include "ld/sections/merge.h"
#include "ld/sections/partition.h"
#include "ld/sections/sections.h"
#include "support/cursor.h"
#include "support/memory.h"

enum { CANDIDATES_PER_TASK = 512 };

/* A section's fold_class is one more than its index here, or zero if it cannot be folded. */
struct folding_state {
  struct link *link;
  struct section_list candidates;
  struct graph_node *nodes;
};

/* The candidates that one section refers to, in the order of its relocations. */
struct edge_list {
  struct link *link;
  struct VECTOR(uint32_t) targets;
};

/* Unwind indexes can be compared along with their code. Nothing is known of other descriptions. */
static bool has_other_dependents(const struct link *link, const struct input_section *section) {
  struct input_section *const *all = section->file->sections;
  for (uint32_t i = section->first_dependent; i; i = all[i]->next_dependent)
    if (all[i]->type != link->target->unwind_index_type)
      return true;
  return false;
}

/* Start-up code runs on from one piece into the next, and a name without a dot has symbols that
   mark its ends. */
static bool could_fold(const struct link *link, const struct input_section *section) {
  return section_is_live(section) && section->form == FORM_PLAIN && section->data &&
         (section->flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_WRITE | SHF_GNU_RETAIN)) ==
             (SHF_ALLOC | SHF_EXECINSTR) &&
         section->size && !section->is_kept && !has_other_dependents(link, section) &&
         section->name[0] == '.' && !same_text(section->name, ".init") &&
         !same_text(section->name, ".fini");
}

static void mark_candidates(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++)
    if (could_fold(link, input->sections[i]))
      input->sections[i]->fold_class = 1;
}

/* No C++ program can take the address of a destructor. */
static bool is_destructor(const struct symbol *symbol) {
  if (!starts_with(symbol->name, "_ZN"))
    return false;
  struct writer text = {0};
  write_demangled(&text, symbol_name(symbol), &(struct demangle_options){.style = DEMANGLE_AUTO});
  bool has_tilde = strstr(writer_c_string(&text), "::~");
  writer_release(&text);
  return has_tilde;
}

static void protect(const struct symbol *symbol) {
  if (symbol->section && symbol->section->fold_class && !is_destructor(symbol))
    symbol->section->fold_class = 0;
}

static void protect_pointed_to(struct link *link, const struct input_section *section) {
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    struct site site;
    read_site(link, section, i, &site);
    bool is_branch = site.rule.kind == RELOCATION_PLT ||
                     (site.rule.kind == RELOCATION_PC_RELATIVE && link->target->is_branch &&
                      link->target->is_branch(&site));
    bool is_inner_label =
        site.symbol->section == section && site.symbol->type == STT_NOTYPE && site.symbol->value;
    if (!is_branch && site.rule.kind != RELOCATION_NONE && !is_inner_label)
      protect(site.symbol);
  }
}

/* Clang lists the symbols whose addresses matter. A tool that has renumbered the symbols since
   leaves the list without its link. */
static bool protect_listed(const struct input *input) {
  struct elf_section header = elf_section_at(
      &input->elf, elf_find_section_of_type(&input->elf, SHT_LLVM_ADDRESS_SIGNIFICANCE));
  struct span bytes;
  if (header.type != SHT_LLVM_ADDRESS_SIGNIFICANCE || !header.link ||
      !elf_section_bytes(&input->elf, &header, &bytes, NULL))
    return false;
  for (struct cursor list = cursor_over(bytes, false); !cursor_at_end(&list);) {
    uint64_t index = cursor_uleb(&list);
    if (index < input->symbol_count)
      protect(input->symbols[index]);
  }
  return true;
}

/* --icf=safe keeps apart whatever the program, or another module, could compare. */
static void protect_significant(struct link *link) {
  for (size_t i = 0; i < link->symbols.count; i++)
    if (link->symbols.items[i]->is_exported)
      protect(link->symbols.items[i]);
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (input->kind != INPUT_OBJECT || protect_listed(input))
      continue;
    for (uint32_t j = 1; j < input->section_count; j++) {
      const struct input_section *section = input->sections[j];
      if (section_is_live(section) && section->flags & SHF_ALLOC && section->form == FORM_PLAIN &&
          section->type != link->target->unwind_index_type)
        protect_pointed_to(link, section);
    }
  }
}

/* Equal strings and constants will be merged, wherever they come from. */
static uint64_t hash_of_destination(struct edge_list *edges, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  const struct input_section *section = symbol->section;
  if (symbol == site->section->file->symbols[0])
    return (uint64_t)site->addend;
  if (!section || symbol->is_preemptible || symbol->type == STT_GNU_IFUNC || symbol->is_assigned)
    return hash_combine((uintptr_t)symbol, (uint64_t)site->addend);
  if (section->fold_class) {
    VECTOR_PUSH(&edges->targets, section->fold_class - 1);
    return hash_combine(hash_combine(0, symbol->value), (uint64_t)site->addend);
  }
  bool is_own = symbol->type == STT_SECTION;
  uint64_t offset = symbol->value + (is_own ? (uint64_t)site->addend : 0);
  uint64_t addend = is_own ? 0 : (uint64_t)site->addend;
  if (section->flags & SHF_MERGE && is_mergeable(edges->link, section) && offset < section->size &&
      offset % section->entry_size == 0)
    return hash_combine(hash_bytes(section->data + offset, piece_size_at(section, offset)), addend);
  return hash_combine(hash_combine((uintptr_t)section, offset), addend);
}

static uint64_t hash_relocations(struct edge_list *edges, const struct input_section *section,
                                 uint32_t first, uint32_t end, uint64_t base) {
  uint64_t hash = 0;
  for (uint32_t i = first; i < end; i++) {
    struct site site;
    read_site(edges->link, section, i, &site);
    hash = hash_combine(hash_combine(hash, (site.offset - base) << 16 ^ site.type),
                        hash_of_destination(edges, &site));
  }
  return hash;
}

/* The length and the pointer to the CIE depend on where a record is, so they are left out. */
static uint64_t hash_record(struct edge_list *edges, const struct frame_record *record) {
  const struct input_section *frames = record->table->section;
  size_t size = record->size - FRAME_CODE_OFFSET;
  const uint8_t *bytes = frames->data + record->start + FRAME_CODE_OFFSET;
  while (size && !bytes[size - 1])
    size--;
  return hash_combine(hash_bytes(bytes, size),
                      hash_relocations(edges, frames, record->first_relocation,
                                       record->end_relocation, record->start));
}

static struct graph_node describe(struct edge_list *edges, const struct input_section *section) {
  edges->targets.count = 0;
  uint64_t hash = hash_combine(hash_bytes(section->data, section->size),
                               section->rule ? (uintptr_t)section->rule->output
                                             : hash_string(string_of(section->name)));
  hash = hash_combine(hash, hash_relocations(edges, section, 0, section->relocation_count, 0));
  for (const struct frame_record *at = section->first_frame; at; at = at->next_for_section) {
    hash = hash_combine(hash, hash_record(edges, at));
    hash = hash_combine(hash, hash_record(edges, at->common));
  }
  struct input_section *const *all = section->file->sections;
  for (uint32_t i = section->first_dependent; i; i = all[i]->next_dependent) {
    hash = hash_combine(hash, hash_bytes(all[i]->data, all[i]->size));
    hash = hash_combine(hash, hash_relocations(edges, all[i], 0, all[i]->relocation_count, 0));
  }
  size_t count = edges->targets.count;
  const uint32_t *targets =
      count ? arena_copy(link_arena(edges->link), edges->targets.items, count * sizeof *targets)
            : NULL;
  return (struct graph_node){hash, targets, (uint32_t)count};
}

static void describe_candidates(void *context, size_t index) {
  const struct folding_state *state = context;
  struct edge_list edges = {.link = state->link};
  size_t end = min_u64((index + 1) * CANDIDATES_PER_TASK, state->candidates.count);
  for (size_t i = index * CANDIDATES_PER_TASK; i < end; i++)
    state->nodes[i] = describe(&edges, state->candidates.items[i]);
  VECTOR_RELEASE(&edges.targets);
}

/* The first section of each class stands in for the others. */
static void fold_classes(const struct section_list *candidates, const uint32_t *classes) {
  struct input_section **firsts = allocate_zeroed(candidates->count, sizeof *firsts);
  for (size_t i = 0; i < candidates->count; i++) {
    struct input_section *kept = firsts[classes[i]];
    struct input_section *twin = candidates->items[i];
    if (!kept) {
      firsts[classes[i]] = twin;
    } else if (twin->size == kept->size && memcmp(twin->data, kept->data, kept->size) == 0) {
      twin->folded_into = kept;
      raise_alignment(kept, section_alignment(twin));
      set_live(twin, false);
      struct input_section *const *all = twin->file->sections;
      for (uint32_t j = twin->first_dependent; j; j = all[j]->next_dependent)
        set_live(all[j], false);
    }
  }
  free((void *)firsts);
}

static void list_folds(struct link *link, const struct section_list *candidates) {
  for (size_t i = 0; i < candidates->count; i++) {
    const struct input_section *twin = candidates->items[i];
    if (twin->folded_into)
      report_note("ICF folding section '%s' in file '%s' into '%s' in file '%s'", twin->name,
                  input_name(link, twin->file), twin->folded_into->name,
                  input_name(link, twin->folded_into->file));
  }
}

void fold_identical_code(struct link *link) {
  struct folding_state state = {.link = link};
  for_each_object(link, mark_candidates);
  if (link->settings->folding == FOLD_SAFE)
    protect_significant(link);
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    for (uint32_t j = 1; j < input->section_count; j++) {
      if (!input->sections[j] || !input->sections[j]->fold_class)
        continue;
      VECTOR_PUSH(&state.candidates, input->sections[j]);
      input->sections[j]->fold_class = (uint32_t)state.candidates.count;
    }
  }
  size_t count = state.candidates.count;
  if (!count)
    return;
  state.nodes = allocate(count, sizeof *state.nodes);
  parallel_for((count + CANDIDATES_PER_TASK - 1) / CANDIDATES_PER_TASK, describe_candidates,
               &state);
  uint32_t *classes = partition_graph(state.nodes, (uint32_t)count);
  fold_classes(&state.candidates, classes);
  if (link->settings->prints_folds)
    list_folds(link, &state.candidates);
  free(classes);
  free(state.nodes);
  VECTOR_RELEASE(&state.candidates);
}
