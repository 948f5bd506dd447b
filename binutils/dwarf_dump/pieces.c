/* Cutting a section into pieces that threads can write side by side. */
#include "binutils/dwarf_dump/dump.h"

#include "support/bits.h"

#include <inttypes.h>

/* A byte of DWARF makes some twenty of text. */
enum { INPUT_PER_TASK = 8 << 10 };

struct pieces {
  size_t count, per_task;
  parallel_writing_task *write;
  void *context;
};

static void write_task(void *context, size_t task, struct writer *out) {
  const struct pieces *pieces = context;
  size_t end = min_u64((task + 1) * pieces->per_task, pieces->count);
  for (size_t i = task * pieces->per_task; i < end; i++)
    pieces->write(pieces->context, i, out);
}

void write_pieces(struct writer *out, size_t count, uint64_t size, parallel_writing_task *write,
                  void *context) {
  if (!count)
    return;
  size_t wanted_tasks = size < LEAST_SHARED_INPUT ? 1 : size / INPUT_PER_TASK;
  struct pieces pieces = {count, max_u64(count / wanted_tasks, 1), write, context};
  parallel_write(out, (count + pieces.per_task - 1) / pieces.per_task, write_task, &pieces);
}

struct offset_list table_offsets(const struct dump_section *section) {
  struct offset_list offsets = {0};
  for (struct cursor rest = section_cursor(section, 0); !cursor_at_end(&rest);) {
    VECTOR_PUSH(&offsets, section_offset(section, &rest));
    uint8_t offset_size;
    uint64_t length = dwarf_read_length(&rest, &offset_size);
    cursor_take(&rest, length);
    /* Zeros are padding, which one table of length zero stands for. */
    while (!length && !cursor_at_end(&rest) && !*rest.pos)
      rest.pos++;
  }
  return offsets;
}

struct tables {
  const struct dump_section *section;
  table_writer *write;
  const void *context;
  struct offset_list offsets;
};

void write_table_at(struct writer *out, const struct dump_section *section, uint64_t offset,
                    table_writer *write, const void *context) {
  struct dump_table table = {section, context, .offset = offset};
  struct cursor rest = section_cursor(section, offset);
  table.length = dwarf_read_length(&rest, &table.offset_size);
  table.contents = cursor_split(&rest, table.length);
  if (!table.contents.failed)
    write(out, &table);
  if (table.contents.failed)
    report_damage(section, "the table at offset %#" PRIx64 " is damaged", offset);
}

static void write_table(void *context, size_t index, struct writer *out) {
  const struct tables *tables = context;
  write_table_at(out, tables->section, tables->offsets.items[index], tables->write,
                 tables->context);
}

void write_tables(struct writer *out, const struct dump_section *section, table_writer *write,
                  const void *context) {
  struct tables tables = {section, write, context, table_offsets(section)};
  write_pieces(out, tables.offsets.count, section->bytes.size, write_table, &tables);
  VECTOR_RELEASE(&tables.offsets);
}
