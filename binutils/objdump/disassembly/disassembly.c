/* The disassembly of one object, and the sharing out of its work. */
#include "binutils/objdump/disassembly/disassembly.h"

#include "binutils/objdump/disassembly/source.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"

enum { ZERO_SKIP_UNIT = 4, HEADING_COST_BYTES = 8 };

size_t skipped_zeros(struct span rest) {
  if (options.disassemble_zeros)
    return 0;
  size_t count = 0;
  while (count < rest.size && !rest.data[count])
    count++;
  if (count == rest.size)
    return count >= FEWEST_SKIPPED_ZEROS || count <= MOST_PADDING_ZEROS ? count : 0;
  /* The last zeros may be the start of an instruction. */
  return count >= FEWEST_SKIPPED_ZEROS ? count - count % ZERO_SKIP_UNIT : 0;
}

struct line_reader start_reading(const struct stretch *stretch, struct address_parts *parts) {
  const struct code_section *code = stretch->code;
  struct line_reader reader = {stretch, parts, 0};
  struct mode_run run = mode_run_at(code->modes, stretch->start, stretch->machine);
  if (run.machine->set->find_state && stretch->start < stretch->stop) {
    uint64_t start = max_u64(run.start, stretch->code_start);
    reader.state = run.machine->set->find_state(
        run.machine, (struct span){code->bytes.data + start, stretch->start - start});
  }
  return reader;
}

struct pending_relocations relocations_from(const struct code_section *code, uint64_t offset) {
  size_t first = object_first_relocation_from(code->relocations, code->relocation_base + offset);
  size_t count = code->relocations.count - first;
  return (struct pending_relocations){count ? code->relocations.items + first : NULL, count};
}

struct label_list other_labels(const struct disassembly *disassembly,
                               const struct stretch *stretch) {
  const struct object_section *section = stretch->code->section;
  struct label_list own = disassembly->labels.by_section[section->index];
  if (!options.all_symbols || !stretch->label ||
      stretch->label->address != section->address + stretch->start)
    return (struct label_list){0};
  size_t first = (size_t)(stretch->label - own.items) + 1;
  size_t end = first;
  while (end < own.count && own.items[end].address == stretch->label->address)
    end++;
  return (struct label_list){own.items + first, end - first};
}

/* With -j, the user's choice holds whatever a section contains. */
static bool is_disassembled(const struct object_section *section) {
  uint32_t needed = OBJECT_SECTION_CONTENTS | (options.disassemble_all ? 0 : OBJECT_SECTION_CODE);
  return (options.sections.count || (section->flags & needed) == needed) &&
         section_is_chosen(section);
}

struct listing_job {
  const struct disassembly *disassembly;
  struct VECTOR(size_t) task_ends; /* Indexes of stretches. */
  struct address_parts *parts;     /* At the start of each task, or null if none are known. */
};

static void list_stretches(const struct disassembly *disassembly, size_t first, size_t end,
                           struct address_parts parts, struct writer *out) {
  struct json json = {.out = out, .follows_value = first > 0};
  for (size_t i = first; i < end; i++) {
    if (options.json)
      json_stretch(&json, disassembly, &disassembly->stretches.items[i], &parts);
    else
      write_stretch(out, disassembly, &disassembly->stretches.items[i], &parts);
  }
}

static void run_task(void *context, size_t task, struct writer *out) {
  const struct listing_job *job = context;
  list_stretches(job->disassembly, task ? job->task_ends.items[task - 1] : 0,
                 job->task_ends.items[task],
                 job->parts ? job->parts[task] : (struct address_parts){0}, out);
}

/* Notes for the next task what this one does to the parts of addresses. */
static void survey_task(void *context, size_t task) {
  const struct listing_job *job = context;
  for (size_t i = task ? job->task_ends.items[task - 1] : 0; i < job->task_ends.items[task]; i++) {
    const struct stretch *stretch = &job->disassembly->stretches.items[i];
    struct line_reader reader = start_reading(stretch, &job->parts[task + 1]);
    struct line line;
    for (uint64_t offset = stretch->start; offset < stretch->stop; offset += line.bytes.size)
      read_next_line(&reader, offset, &line);
  }
}

/* The parts of an address may be any distance apart, and so in different tasks. */
static void find_address_parts(struct listing_job *job) {
  job->parts = allocate_zeroed(job->task_ends.count, sizeof *job->parts);
  parallel_for(job->task_ends.count - 1, survey_task, job);
  for (size_t task = 1; task < job->task_ends.count; task++) {
    struct address_parts *parts = &job->parts[task];
    uint32_t inherited = parts[-1].known & ~parts->changed;
    parts->known |= inherited;
    for (; inherited; inherited &= inherited - 1)
      parts->values[lowest_set_bit(inherited)] = parts[-1].values[lowest_set_bit(inherited)];
  }
}

static void list_on_all_cores(struct disassembly *disassembly) {
  struct listing_job job = {.disassembly = disassembly};
  uint64_t size = 0;
  for (size_t i = 0; i < disassembly->stretches.count; i++) {
    const struct stretch *stretch = &disassembly->stretches.items[i];
    size += stretch->stop - stretch->start + HEADING_COST_BYTES;
    if (size < STRETCH_BYTES && i + 1 < disassembly->stretches.count)
      continue;
    VECTOR_PUSH(&job.task_ends, i + 1);
    size = 0;
  }
  if (disassembly->machine.set->follow_addresses && job.task_ends.count > 1)
    find_address_parts(&job);
  parallel_write(disassembly->view->out, job.task_ends.count, run_task, &job);
  free(job.parts);
  VECTOR_RELEASE(&job.task_ends);
}

/* What is shown of the source depends on all that came before, so one thread lists it. */
static void list_with_source(struct disassembly *disassembly) {
  disassembly->source = source_listing_open(disassembly->view);
  list_stretches(disassembly, 0, disassembly->stretches.count, (struct address_parts){0},
                 disassembly->view->out);
  source_listing_close(disassembly->source);
}

void show_disassembly(const struct view *view) {
  struct disassembly disassembly = {.view = view, .object = view->object};
  if (!choose_machine(&disassembly))
    return;
  if (options.dynamic_relocations)
    disassembly.dynamic_relocations = read_dynamic_relocations(view);
  object_sort_relocations(view->object, &disassembly.dynamic_relocations);
  disassembly.labels = read_labels(view, !options.only_symbols.count && !options.has_stop);
  disassembly.data_runs = read_data_runs(view);
  disassembly.mode_runs = read_mode_runs(view, &disassembly.machine);
  for (uint32_t i = 0; i < view->object->section_count; i++)
    if (is_disassembled(&view->object->sections[i]))
      plan_section(&disassembly, &view->object->sections[i]);
  if (view->json)
    json_begin_array(view->json, "disassembly");
  if (options.line_numbers || options.source)
    list_with_source(&disassembly);
  else
    list_on_all_cores(&disassembly);
  if (view->json)
    json_end_array(view->json);
  VECTOR_RELEASE(&disassembly.stretches);
}
