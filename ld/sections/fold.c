/* --icf: sections of code are the same if their bytes are, and all that they refer to is the same
   too. They start in classes by their bytes, and classes split until their members agree. */
#include "bfdlite/demangle/demangle.h"
#include "ld/relocate/site.h"
#include "ld/sections/frames.h"
#include "ld/sections/merge.h"
#include "ld/sections/sections.h"
#include "support/cursor.h"
#include "support/memory.h"
#include "support/sort.h"

enum { CANDIDATES_PER_TASK = 512 };

/* A section's fold_class is one more than its index here, or zero if it cannot be folded. */
struct folding_state {
  struct link *link;
  struct section_list candidates;
  uint64_t *classes, *next_classes;
  bool is_first_round;
};

/* Start-up code runs on from one piece into the next, and a name without a dot has symbols that
   mark its ends. */
static bool could_fold(const struct input_section *section) {
  return section_is_live(section) && section->form == FORM_PLAIN && section->data &&
         (section->flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_WRITE | SHF_GNU_RETAIN)) ==
             (SHF_ALLOC | SHF_EXECINSTR) &&
         section->size && !section->is_kept && !section->first_dependent &&
         section->name[0] == '.' && !same_text(section->name, ".init") &&
         !same_text(section->name, ".fini");
}

static void mark_candidates(struct link *link, struct input *input) {
  (void)link;
  for (uint32_t i = 1; i < input->section_count; i++)
    if (could_fold(input->sections[i]))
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
      if (section_is_live(section) && section->flags & SHF_ALLOC && section->form == FORM_PLAIN)
        protect_pointed_to(link, section);
    }
  }
}

/* Equal strings and constants will be merged, wherever they come from. */
static uint64_t hash_of_destination(const struct folding_state *state, const struct site *site) {
  const struct symbol *symbol = site->symbol;
  const struct input_section *section = symbol->section;
  if (symbol == site->section->file->symbols[0])
    return (uint64_t)site->addend;
  if (!section || symbol->is_preemptible || symbol->type == STT_GNU_IFUNC || symbol->is_assigned)
    return hash_combine((uintptr_t)symbol, (uint64_t)site->addend);
  if (section->fold_class)
    return hash_combine(hash_combine(state->classes[section->fold_class - 1], symbol->value),
                        (uint64_t)site->addend);
  bool is_own = symbol->type == STT_SECTION;
  uint64_t offset = symbol->value + (is_own ? (uint64_t)site->addend : 0);
  uint64_t addend = is_own ? 0 : (uint64_t)site->addend;
  if (section->flags & SHF_MERGE && is_mergeable(state->link, section) && offset < section->size &&
      offset % section->entry_size == 0)
    return hash_combine(hash_bytes(section->data + offset, piece_size_at(section, offset)), addend);
  return hash_combine(hash_combine((uintptr_t)section, offset), addend);
}

static uint64_t hash_relocations(const struct folding_state *state,
                                 const struct input_section *section, uint32_t first, uint32_t end,
                                 uint64_t base) {
  uint64_t hash = 0;
  for (uint32_t i = first; i < end; i++) {
    struct site site;
    read_site(state->link, section, i, &site);
    hash = hash_combine(hash_combine(hash, (site.offset - base) << 16 ^ site.type),
                        hash_of_destination(state, &site));
  }
  return hash;
}

/* The length and the pointer to the CIE depend on where a record is, so they are left out. */
static uint64_t hash_record(const struct folding_state *state, const struct frame_record *record) {
  const struct input_section *frames = record->table->section;
  size_t size = record->size - FRAME_CODE_OFFSET;
  const uint8_t *bytes = frames->data + record->start + FRAME_CODE_OFFSET;
  while (size && !bytes[size - 1])
    size--;
  return hash_combine(hash_bytes(bytes, size),
                      hash_relocations(state, frames, record->first_relocation,
                                       record->end_relocation, record->start));
}

static uint64_t next_class(const struct folding_state *state, size_t index) {
  const struct input_section *section = state->candidates.items[index];
  uint64_t hash = state->classes[index];
  if (state->is_first_round)
    hash = hash_combine(hash_bytes(section->data, section->size),
                        section->rule ? (uintptr_t)section->rule->output
                                      : hash_string(string_of(section->name)));
  hash = hash_combine(hash, hash_relocations(state, section, 0, section->relocation_count, 0));
  for (const struct frame_record *at = section->first_frame; at; at = at->next_for_section)
    hash = hash_combine(hash_combine(hash, hash_record(state, at)), hash_record(state, at->common));
  return hash;
}

static void refine_classes(void *context, size_t index) {
  const struct folding_state *state = context;
  size_t end = min_u64((index + 1) * CANDIDATES_PER_TASK, state->candidates.count);
  for (size_t i = index * CANDIDATES_PER_TASK; i < end; i++)
    state->next_classes[i] = next_class(state, i);
}

/* Leaves KEYS sorted by class, and returns how many classes there are. */
static size_t run_round(struct folding_state *state, struct sort_key *keys) {
  size_t count = state->candidates.count;
  parallel_for((count + CANDIDATES_PER_TASK - 1) / CANDIDATES_PER_TASK, refine_classes, state);
  state->is_first_round = false;
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){state->classes[i] = state->next_classes[i], i};
  sort_keys(keys, count);
  size_t distinct = 0;
  for (size_t i = 0; i < count; i++)
    distinct += !i || keys[i].key != keys[i - 1].key;
  return distinct;
}

static void fold_classes(const struct folding_state *state, const struct sort_key *keys) {
  for (size_t i = 1, first = 0; i < state->candidates.count; i++) {
    struct input_section *kept = state->candidates.items[keys[first].item];
    struct input_section *twin = state->candidates.items[keys[i].item];
    if (keys[i].key != keys[first].key) {
      first = i;
    } else if (twin->size == kept->size && memcmp(twin->data, kept->data, kept->size) == 0) {
      twin->folded_into = kept;
      raise_alignment(kept, section_alignment(twin));
      set_live(twin, false);
    }
  }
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
  struct folding_state state = {.link = link, .is_first_round = true};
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
  state.classes = ARENA_ARRAY(link_arena(link), uint64_t, state.candidates.count);
  state.next_classes = ARENA_ARRAY(link_arena(link), uint64_t, state.candidates.count);
  struct sort_key *keys = allocate(state.candidates.count, sizeof *keys);
  for (size_t known = 0, found; (found = run_round(&state, keys)) > known;)
    known = found;
  fold_classes(&state, keys);
  if (link->settings->prints_folds)
    list_folds(link, &state.candidates);
  free(keys);
  VECTOR_RELEASE(&state.candidates);
}
