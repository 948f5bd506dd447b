#include "ld/elf/sframe.h"

#include "bfdlite/sframe/sframe.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "support/memory.h"
#include "support/sort.h"

/* A function whose `start` is an offset in `code`. */
struct traced_function {
  struct sframe_function function;
  const struct input_section *code; /* Null if its group has lost. */
};

/* The functions of one object, or of the output. */
struct sframe_list {
  struct sframe_header header;
  uint32_t relocation_type; /* For a function's start, in this version. */
  struct VECTOR(struct traced_function) functions;
};

/* A global symbol may be defined by another file, so this goes by the file's own table. */
static void find_code(const struct input *input, struct elf_relocation relocation,
                      struct traced_function *traced) {
  struct elf_symbol stored = stored_symbol(input, relocation.symbol);
  uint32_t index = elf_symbol_section(&input->table, relocation.symbol, &stored);
  traced->code = index < input->section_count ? input->sections[index] : NULL;
  traced->function.start = stored.value + (uint64_t)relocation.addend;
}

/* Relocation N is that of function N's start. */
static bool read_functions(const struct input_section *section, const struct sframe_table *table,
                           struct sframe_list *list, struct error *error) {
  if (section->relocation_count < table->function_count)
    return FAIL(error, "a function has no relocation");
  for (uint32_t i = 0; i < table->function_count; i++) {
    struct traced_function traced;
    struct elf_relocation relocation = relocation_of(section, i);
    if (!sframe_function_at(table, i, &traced.function, error))
      return false;
    if (relocation.offset != sframe_start_field(table, i) ||
        relocation.symbol >= section->file->table.count)
      return FAIL(error, "the relocation of function %u is damaged", i);
    find_code(section->file, relocation, &traced);
    VECTOR_PUSH(&list->functions, traced);
    if (traced.code)
      list->relocation_type = relocation.type;
  }
  return true;
}

static bool read_section(struct link *link, const struct input_section *section,
                         struct error *error) {
  struct sframe_table table;
  if (!sframe_open(&table, (struct span){section->data, section->size}, 0, error))
    return false;
  const struct sframe_abi *abi = sframe_abi_for(link->machine->machine, link->encoding);
  if (table.header.abi != abi || table.header.fixed_frame_offset ||
      table.header.fixed_return_offset != abi->fixed_return_offset)
    return FAIL(error, "it is for another ABI");
  struct input *input = section->file;
  if (!input->sframe)
    input->sframe = ARENA_NEW(link_arena(link), struct sframe_list);
  if (table.header.version > input->sframe->header.version)
    input->sframe->header = table.header;
  return read_functions(section, &table, input->sframe, error);
}

/* Before version 2, the section had no type of its own. */
static bool is_sframe(const struct input_section *section) {
  return section->type == SHT_GNU_SFRAME ||
         (section->type == SHT_PROGBITS && section->name[0] && section->name[1] == 's' &&
          same_text(section->name, ".sframe"));
}

void read_sframe(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (!section || !is_sframe(section))
      continue;
    struct error error;
    if (!link->settings->discards_sframe && section->data && section->size &&
        !read_section(link, section, &error))
      link_warning(link, "error in %s(%s): %s; its functions are left out", input_name(link, input),
                   section->name, error.message);
    section->is_discarded = true;
    set_live(section, false);
  }
}

static void write_sframe(struct link *link, const struct input_section *section, uint8_t *out);

/* The output has the newest version of the inputs, which can hold all of them. Tools that are as
   old as the inputs can then read it too. */
void create_sframe(struct link *link) {
  const struct sframe_list *newest = NULL;
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct sframe_list *list = link->objects.items[i]->sframe;
    if (list && list->relocation_type && (!newest || list->header.version > newest->header.version))
      newest = list;
  }
  if (!newest)
    return;
  struct sframe_list *merged = link->internal->sframe =
      ARENA_NEW(link_arena(link), struct sframe_list);
  merged->header = sframe_new_header(newest->header.abi, newest->header.version);
  merged->header.flags |= is_relocatable(link) ? 0 : SFRAME_SORTED;
  merged->relocation_type = newest->relocation_type;
  link->synthetic.sframe = add_synthetic_section(
      link, ".sframe", merged->header.version > 1 ? SHT_GNU_SFRAME : SHT_PROGBITS, SHF_ALLOC,
      SFRAME_ALIGNMENT, write_sframe);
}

/* A stretch of stubs. Each finds `depth` words on the stack, and may push one more. */
struct stubs {
  const struct input_section *code;
  uint64_t start, size;
  unsigned stub_size, depth, push_end;
};

static void add_stubs(struct link *link, struct sframe_list *merged, struct stubs stubs) {
  struct sframe_function function = {.start = stubs.start,
                                     .size = (uint32_t)stubs.size,
                                     .row_count = stubs.push_end ? 2 : 1,
                                     .row_start_size = sframe_row_start_size(stubs.size),
                                     .repeats = stubs.stub_size,
                                     .block_size = (uint8_t)stubs.stub_size};
  struct buffer rows = {0};
  for (unsigned i = 0; i < function.row_count; i++) {
    const struct sframe_row row = {
        .start = i * stubs.push_end,
        .cfa = {.from_register = true,
                .base_register = merged->header.abi->stack_pointer,
                .offset = (int32_t)((stubs.depth + i) * link->word_size)}};
    sframe_append_row(&rows, &merged->header, &function, &row);
  }
  function.rows = (struct span){arena_copy(link_arena(link), rows.data, rows.size), rows.size};
  buffer_release(&rows);
  VECTOR_PUSH(&merged->functions, (struct traced_function){function, stubs.code});
}

/* An entry has the return address on the stack, and the header has the entry's number too. */
static void add_plt(struct link *link, struct sframe_list *merged) {
  const struct plt_form *form = link->tables.plt_form;
  const struct input_section *plt = link->synthetic.plt;
  const struct input_section *second = link->synthetic.second_plt;
  if (!form->entry_push_end || !section_is_used(plt))
    return;
  add_stubs(link, merged, (struct stubs){plt, 0, form->header_size, 0, 2, form->header_push_end});
  add_stubs(link, merged,
            (struct stubs){plt, form->header_size, plt->size - form->header_size, form->entry_size,
                           1, form->entry_push_end});
  if (section_is_used(second))
    add_stubs(link, merged, (struct stubs){second, 0, second->size, form->second_entry_size, 1, 0});
}

void size_sframe(struct link *link) {
  struct input_section *section = link->synthetic.sframe;
  if (!section || !section->output)
    return;
  struct sframe_list *merged = link->internal->sframe;
  if (!is_relocatable(link) && link->is_dynamic && link->settings->plt_frames)
    add_plt(link, merged);
  for (size_t i = 0; i < link->objects.count; i++) {
    struct sframe_list *list = link->objects.items[i]->sframe;
    for (size_t j = 0; list && list != merged && j < list->functions.count; j++)
      if (list->functions.items[j].code && list->functions.items[j].code->output)
        VECTOR_PUSH(&merged->functions, list->functions.items[j]);
  }
  uint64_t rows_size = 0;
  for (size_t i = 0; i < merged->functions.count; i++)
    rows_size += merged->functions.items[i].function.rows.size;
  if (merged->functions.count)
    section->size = sframe_size(merged->header.version, merged->functions.count, rows_size);
}

static uint64_t start_of(const struct traced_function *traced) {
  return address_in(traced->code, traced->function.start);
}

/* With -r, the functions stay in order, and each start is left as zero for its relocation. */
static void write_sframe(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct sframe_list *merged = link->internal->sframe;
  size_t count = merged->functions.count;
  uint64_t address = section_address(section);
  struct sort_key *keys = allocate(count, sizeof *keys);
  for (size_t i = 0; i < count; i++)
    keys[i] =
        (struct sort_key){is_relocatable(link) ? address + sframe_start_base(&merged->header, i)
                                               : start_of(&merged->functions.items[i]),
                          i};
  sort_keys(keys, count);
  struct sframe_function *functions = allocate(count, sizeof *functions);
  for (size_t i = 0; i < count; i++) {
    functions[i] = merged->functions.items[keys[i].item].function;
    functions[i].start = keys[i].key;
  }
  struct error error;
  if (!sframe_write(out, address, &merged->header, functions, count, &error))
    report_error(".sframe: %s", error.message);
  free(functions);
  free(keys);
}

size_t sframe_function_count(const struct link *link) {
  return link->internal->sframe->functions.count;
}

void write_sframe_relocations(struct link *link, const struct input_section *table, uint8_t *out) {
  const struct input_section *section = table->subject;
  const struct sframe_list *merged = link->internal->sframe;
  for (size_t i = 0; i < merged->functions.count; i++) {
    const struct traced_function *traced = &merged->functions.items[i];
    const struct output_section *holder = holder_of(traced->code->output);
    const struct elf_relocation relocation = {
        section->offset + sframe_written_start_field(merged->header.version, i),
        merged->relocation_type, holder->symbol_index,
        (int64_t)(start_of(traced) - holder->address)};
    elf_encode_relocation(link->encoding, &relocation, true,
                          out + i * elf_relocation_entry_size(link->encoding, true));
  }
}
