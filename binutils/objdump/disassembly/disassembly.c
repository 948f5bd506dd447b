/* The disassembly of one object, from the choice of a machine to the sharing out of the work. */
#include "binutils/objdump/disassembly/disassembly.h"

#include "binutils/objdump/disassembly/source.h"
#include "support/diagnostics.h"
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

/* A memory image has addresses as wide as those of the machine that the user names. */
static void adopt_address_size(struct object *object, const char *architecture) {
  for (size_t i = 0; !object->elf && target_at(i); i++)
    if (target_at(i)->encoding.is_64 && starts_with(architecture, target_at(i)->architecture))
      object->address_bits = 64;
}

static bool choose_machine(const struct view *view, struct disassembler *machine) {
  const char *architecture =
      options.architecture ? options.architecture : view->object->target->architecture;
  if (!disassembler_open(machine, architecture)) {
    report_error("%s: can't disassemble for architecture %s; -m names a machine", view->file->name,
                 architecture);
    return false;
  }
  adopt_address_size(view->object, architecture);
  for (size_t i = 0; i < options.machine_options.count; i++) {
    struct string rest = string_of(options.machine_options.items[i]);
    for (struct string option; string_next_field(&rest, ',', &option);)
      if (option.length && !disassembler_set_option(machine, option))
        report_warning("%s: unrecognised disassembler option: %.*s", view->file->name,
                       STRING_ARGUMENTS(option));
  }
  return true;
}

/* With -j, the user's choice holds whatever a section contains. */
static bool is_disassembled(const struct object_section *section) {
  uint32_t code = OBJECT_SECTION_CODE | OBJECT_SECTION_CONTENTS;
  return (options.disassemble_all || options.sections.count || (section->flags & code) == code) &&
         section_is_chosen(section);
}

struct listing_job {
  const struct disassembly *disassembly;
  struct VECTOR(size_t) task_ends; /* Indexes of stretches. */
};

static void list_stretches(const struct disassembly *disassembly, size_t first, size_t end,
                           struct writer *out) {
  struct json json = {.out = out, .follows_value = first > 0};
  for (size_t i = first; i < end; i++) {
    if (options.json)
      json_stretch(&json, disassembly, &disassembly->stretches.items[i]);
    else
      write_stretch(out, disassembly, &disassembly->stretches.items[i]);
  }
}

static void run_task(void *context, size_t task, struct writer *out) {
  const struct listing_job *job = context;
  list_stretches(job->disassembly, task ? job->task_ends.items[task - 1] : 0,
                 job->task_ends.items[task], out);
}

static void list_on_all_cores(const struct disassembly *disassembly) {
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
  parallel_write(disassembly->view->out, job.task_ends.count, run_task, &job);
  VECTOR_RELEASE(&job.task_ends);
}

/* What is shown of the source depends on all that came before, so one thread lists it. */
static void list_with_source(struct disassembly *disassembly) {
  disassembly->source = source_listing_open(disassembly->view);
  list_stretches(disassembly, 0, disassembly->stretches.count, disassembly->view->out);
  source_listing_close(disassembly->source);
}

void show_disassembly(const struct view *view) {
  struct disassembly disassembly = {.view = view, .object = view->object};
  if (!choose_machine(view, &disassembly.machine) ||
      (options.dynamic_relocations &&
       !read_dynamic_relocations(view, &disassembly.dynamic_relocations)))
    return;
  object_sort_relocations(view->object, &disassembly.dynamic_relocations);
  disassembly.labels = read_labels(view, !options.only_symbol && !options.has_stop);
  disassembly.data_runs = read_data_runs(view);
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
