#include "ld/sections/frames.h"

#include "ld/relocate/site.h"
#include "ld/sections/sections.h"

enum { LENGTH_SIZE = 4 };

static uint32_t load_field(const struct input_section *section, uint64_t offset) {
  return (uint32_t)load_uint(section->data + offset, LENGTH_SIZE,
                             section->file->elf.encoding.big_endian);
}

static void store_field(const struct input_section *section, uint8_t *at, uint64_t value) {
  store_uint(at, value, LENGTH_SIZE, section->file->elf.encoding.big_endian);
}

/* Zero if the section is not a series of whole records. */
static uint32_t count_records(const struct input_section *section) {
  uint32_t count = 0;
  for (uint64_t at = 0; at < section->size; count++) {
    if (section->size - at < LENGTH_SIZE)
      return 0;
    uint32_t length = load_field(section, at);
    at += LENGTH_SIZE + (uint64_t)length;
    if (at > section->size || (length && length < LENGTH_SIZE))
      return 0;
  }
  return count;
}

/* The last of the first COUNT records that starts at OFFSET or before. */
static struct frame_record *record_at(const struct frame_table *table, uint32_t count,
                                      uint64_t offset) {
  uint32_t low = 0;
  while (count - low > 1) {
    uint32_t middle = low + (count - low) / 2;
    if (table->records[middle].start <= offset)
      low = middle;
    else
      count = middle;
  }
  return &table->records[low];
}

/* A global symbol may be defined by another file, so this goes by the file's own table. */
static struct input_section *described_code(const struct frame_record *record) {
  const struct input_section *section = record->table->section;
  const struct input *input = section->file;
  if (record->first_relocation == record->end_relocation)
    return NULL;
  struct elf_relocation relocation = relocation_of(section, record->first_relocation);
  if (relocation.offset != record->start + FRAME_CODE_OFFSET ||
      relocation.symbol >= input->table.count)
    return NULL;
  struct elf_symbol stored = stored_symbol(input, relocation.symbol);
  uint32_t index = elf_symbol_section(&input->table, relocation.symbol, &stored);
  return index < input->section_count ? input->sections[index] : NULL;
}

/* A function that compiles to nothing has a record of no length. The unwinder's search could find
   that in place of the next function's, which starts at the same address. Where the linker moves
   code, the length is the difference of two relocations. */
static bool covers_nothing(const struct link *link, const struct frame_record *record) {
  const struct input_section *section = record->table->section;
  const struct input *input = section->file;
  uint32_t first = record->first_relocation;
  uint32_t type = relocation_of(section, first).type;
  unsigned size = type < link->machine->relocation_count ? link->rules[type].size : 0;
  uint64_t length_offset = record->start + FRAME_CODE_OFFSET + size;
  if (!size || FRAME_CODE_OFFSET + 2 * size > record->size ||
      load_uint(section->data + length_offset, size, false))
    return false;
  if (first + 1 == record->end_relocation ||
      relocation_of(section, first + 1).offset != length_offset)
    return true;
  if (first + 2 == record->end_relocation)
    return false;
  struct elf_relocation end = relocation_of(section, first + 1);
  struct elf_relocation start = relocation_of(section, first + 2);
  return start.offset == length_offset && max_u64(end.symbol, start.symbol) < input->table.count &&
         stored_symbol(input, end.symbol).value + (uint64_t)end.addend ==
             stored_symbol(input, start.symbol).value + (uint64_t)start.addend;
}

/* Fails if a relocation is out of order, or on a field that the linker rewrites. */
static bool take_relocations(struct frame_record *record, uint32_t *next) {
  const struct input_section *section = record->table->section;
  record->first_relocation = *next;
  for (; *next < section->relocation_count; ++*next) {
    struct elf_relocation relocation = relocation_of(section, *next);
    if (relocation.type && relocation.offset >= (uint64_t)record->start + record->size)
      break;
    if (relocation.type && relocation.offset < record->start + FRAME_CODE_OFFSET)
      return false;
  }
  record->end_relocation = *next;
  return true;
}

static bool split_records(struct frame_table *table) {
  const struct input_section *section = table->section;
  uint32_t next_relocation = 0;
  struct frame_record *common = table->records;
  for (uint32_t i = 0, start = 0; i < table->count; start += table->records[i++].size) {
    struct frame_record *record = &table->records[i];
    record->table = table;
    record->start = start;
    record->size = LENGTH_SIZE + load_field(section, start);
    if (!take_relocations(record, &next_relocation))
      return false;
    if (record->size == LENGTH_SIZE) {
      record->kind = FRAME_END;
      continue;
    }
    uint32_t distance = load_field(section, start + FRAME_POINTER_OFFSET);
    record->kind = distance ? FRAME_FUNCTION : FRAME_COMMON;
    if (!distance)
      continue;
    uint32_t wanted = start + FRAME_POINTER_OFFSET - distance;
    if (common->start != wanted)
      common = record_at(table, i, wanted);
    if (common->start != wanted || common->kind != FRAME_COMMON)
      return false;
    record->common = common;
  }
  return next_relocation == section->relocation_count;
}

static void read_table(struct link *link, struct input_section *section) {
  struct frame_table *table = ARENA_NEW(link_arena(link), struct frame_table);
  table->section = section;
  table->count = section->size <= INT32_MAX ? count_records(section) : 0;
  table->records = ARENA_ARRAY(link_arena(link), struct frame_record, table->count);
  if (!table->count || !split_records(table)) {
    link->frames.has_unread = true;
    if (link->settings->frame_index)
      link_warning(link, "error in %s(.eh_frame); no .eh_frame_hdr table will be created",
                   input_name(link, section->file));
    return;
  }
  for (struct frame_record *record = table->records; record < table->records + table->count;
       record++) {
    struct input_section *code = record->kind == FRAME_FUNCTION ? described_code(record) : NULL;
    if (!code || covers_nothing(link, record))
      continue;
    record->code = code;
    record->next_for_section = code->first_frame;
    code->first_frame = record;
  }
  section->form = FORM_FRAMES;
  section->frames = table;
  table->next = section->file->frames;
  section->file->frames = table;
}

void read_frames(struct link *link, struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (section && (section->flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC && section->data &&
        section->size && same_text(section->name, ".eh_frame"))
      read_table(link, section);
  }
}

static void keep_live_records(struct link *link, struct input *input) {
  (void)link;
  for (struct frame_table *table = input->frames; table; table = table->next) {
    for (uint32_t i = 0; table->section->output && i < table->count; i++) {
      struct frame_record *record = &table->records[i];
      if (record->kind == FRAME_FUNCTION && record->code && record->code->output) {
        record->is_kept = record->common->is_kept = true;
        table->kept_functions++;
      }
    }
  }
}

/* A CIE's bytes, and the handler that it names. */
static struct string identity_of(struct link *link, const struct frame_record *record) {
  const struct input_section *section = record->table->section;
  struct string bytes = {(const char *)section->data + record->start, record->size};
  if (record->first_relocation == record->end_relocation)
    return bytes;
  uint64_t count = record->end_relocation - record->first_relocation;
  size_t size = bytes.length + count * 2 * sizeof(uint64_t);
  uint8_t *identity = arena_allocate(link_arena(link), size);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t index = record->first_relocation + i;
    uint64_t target[] = {(uintptr_t)symbol_of_relocation(link, section, index),
                         (uint64_t)relocation_of(section, index).addend};
    memcpy(identity + i * sizeof target, target, sizeof target);
  }
  memcpy(identity + size - bytes.length, bytes.data, bytes.length);
  return (struct string){(const char *)identity, size};
}

struct frame_walk {
  struct name_map commons;
  struct input_section *last;
};

/* A gap between two sections would read as the end, so the last record of each takes it in. */
static void size_section(struct link *link, struct frame_walk *walk,
                         struct input_section *section) {
  const struct frame_table *table = section->frames;
  uint32_t size = 0;
  for (uint32_t i = 0; i < table->count; i++) {
    struct frame_record *record = &table->records[i];
    if (record->kind == FRAME_COMMON && record->is_kept && !is_relocatable(link)) {
      struct name_entry *entry = name_map_insert(&walk->commons, identity_of(link, record));
      record->common = entry->pointer;
      record->is_kept = !entry->pointer;
      if (record->is_kept)
        entry->pointer = record;
    }
    record->offset = size;
    size += record->is_kept ? record->size : 0;
  }
  if (walk->last && size)
    walk->last->size = align_up(walk->last->size, section->output->alignment);
  section->size = size;
  if (size)
    walk->last = section;
  else
    section->alignment_log = 0;
  link->frames.count += table->kept_functions;
}

/* Of the records that mark the end, only the very last stays. */
static void size_output(struct link *link, struct statement *statement, void *context) {
  (void)context;
  if (statement->kind != STATEMENT_OUTPUT || !statement->output->has_frames)
    return;
  struct frame_walk walk = {0};
  struct input_section *final = NULL;
  for (struct statement *at = statement->output->body.first; at; at = at->next) {
    for (size_t i = 0; at->kind == STATEMENT_RULE && i < at->rule->sections.count; i++) {
      struct input_section *section = at->rule->sections.items[i];
      if (section->form == FORM_FRAMES)
        size_section(link, &walk, final = section);
      else if (!section->size && walk.last && same_text(section->name, ".eh_frame"))
        walk.last->size = align_up(walk.last->size, section->output->alignment);
    }
  }
  struct frame_record *end = final ? &final->frames->records[final->frames->count - 1] : NULL;
  if (end && end->kind == FRAME_END) {
    end->is_kept = true;
    end->offset = (uint32_t) final->size;
    final->size += end->size;
  }
  name_map_release(&walk.commons);
}

void choose_frames(struct link *link) {
  for_each_object(link, keep_live_records);
  for (size_t i = 0; i < link->objects.count; i++)
    for (struct frame_table *table = link->objects.items[i]->frames; table; table = table->next)
      if (table->section->output)
        table->section->output->has_frames = true;
  visit_statements(link, size_output, NULL);
}

uint64_t frame_offset(const struct input_section *section, uint64_t offset) {
  if (offset >= section->input_size)
    return section->size;
  const struct frame_record *record = record_at(section->frames, section->frames->count, offset);
  return record->offset + (record->is_kept ? offset - record->start : 0);
}

void copy_frames(const struct input_section *section, uint8_t *out) {
  const struct frame_table *table = section->frames;
  const struct frame_record *last = NULL;
  uint64_t end = section->size;
  for (const struct frame_record *record = table->records; record < table->records + table->count;
       record++) {
    if (!record->is_kept)
      continue;
    memcpy(out + record->offset, section->data + record->start, record->size);
    if (record->kind == FRAME_END)
      end = record->offset;
    if (record->kind != FRAME_FUNCTION)
      continue;
    const struct frame_record *common =
        record->common->is_kept ? record->common : record->common->common;
    uint64_t pointer = section->offset + record->offset + FRAME_POINTER_OFFSET;
    store_field(section, out + record->offset + FRAME_POINTER_OFFSET,
                pointer - common->table->section->offset - common->offset);
    last = record;
  }
  if (last)
    store_field(section, out + last->offset, end - last->offset - LENGTH_SIZE);
}
