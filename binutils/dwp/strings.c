/* The package's one table of strings, in which each string of the inputs stands once. */
#include "binutils/dwp/package.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/name_groups.h"
#include "support/parallel.h"

/* A string of an input. */
struct piece {
  uint32_t offset, new_offset;
};

struct piece_table VECTOR(struct piece);

struct merge {
  struct package *package;
  struct piece_table *tables;    /* For each input, by offset. */
  struct mention_list *mentions; /* The same. A value is an input's index, above a piece's. */
  struct name_groups strings;
  uint32_t *offsets; /* Of each of those in the new table. */
  uint8_t *bytes;
};

static void split_strings(void *context, size_t index) {
  const struct merge *merge = context;
  struct span strings = merge->package->inputs[index].strings;
  struct piece_table table = {0};
  struct mention_list mentions = {0};
  /* A .dwo file has an offset for each string, which is a good guess at how many there are. */
  size_t expected =
      merge->package->inputs[index].sections[COLUMN_STR_OFFSETS].size / sizeof(uint32_t);
  VECTOR_RESERVE(&table, min_u64(expected, strings.size));
  VECTOR_RESERVE(&mentions, min_u64(expected, strings.size));
  for (size_t at = 0; at < strings.size;) {
    struct string text = string_in_field(strings.data + at, strings.size - at);
    VECTOR_PUSH(&mentions, mention_of(text, (uint64_t)index << 32 | table.count));
    VECTOR_PUSH(&table, (struct piece){(uint32_t)at, 0});
    at += text.length + 1;
  }
  merge->tables[index] = table;
  merge->mentions[index] = mentions;
}

static void place_string(void *context, size_t index) {
  const struct merge *merge = context;
  const struct name_group *group = &merge->strings.items[index];
  memcpy(merge->bytes + merge->offsets[index], group->name.data, group->name.length);
  for (size_t i = 0; i < group->count; i++)
    merge->tables[group->values[i] >> 32].items[(uint32_t)group->values[i]].new_offset =
        merge->offsets[index];
}

static void make_table(struct merge *merge) {
  merge->offsets = ARENA_ARRAY(&merge->package->arena, uint32_t, merge->strings.count);
  uint64_t size = 0;
  for (size_t i = 0; i < merge->strings.count; i++) {
    merge->offsets[i] = (uint32_t)size;
    size += merge->strings.items[i].name.length + 1;
  }
  if (size > UINT32_MAX)
    fatal("the strings pass the limit of 4 GiB that their offsets set");
  merge->bytes = arena_allocate(&merge->package->arena, size);
  merge->package->strings = (struct span){merge->bytes, size};
  for_each_name_group(merge->strings, place_string, merge);
}

/* The piece that holds OFFSET, which is within the table. Offsets mostly come in order, so GUESS,
   the index of the piece after the last one found, is tried first. */
static const struct piece *find_piece(const struct piece_table *table, uint64_t offset,
                                      size_t *guess) {
  const struct piece *pieces = table->items;
  size_t low = *guess;
  if (low >= table->count || pieces[low].offset != offset) {
    low = 0;
    for (size_t high = table->count; high - low > 1;) {
      size_t middle = low + (high - low) / 2;
      *(pieces[middle].offset <= offset ? &low : &high) = middle;
    }
  }
  *guess = low + 1;
  return &pieces[low];
}

/* ENTRIES is a cursor over a copy that may be written. */
static bool rewrite_entries(const struct merge *merge, size_t index, struct cursor entries,
                            unsigned size) {
  size_t guess = 0;
  while (!cursor_at_end(&entries)) {
    uint8_t *field = (uint8_t *)entries.pos;
    uint64_t offset = cursor_uint(&entries, size);
    if (entries.failed || offset >= merge->package->inputs[index].strings.size)
      return false;
    const struct piece *piece = find_piece(&merge->tables[index], offset, &guess);
    store_uint(field, piece->new_offset + offset - piece->offset, size, entries.big_endian);
  }
  return !entries.failed;
}

/* In DWARF 5 the offsets come in tables with headers. */
static void rewrite_offsets(void *context, size_t index) {
  const struct merge *merge = context;
  struct input *input = &merge->package->inputs[index];
  struct span *section = &input->sections[COLUMN_STR_OFFSETS];
  section->data = arena_copy(&input->file->arena, section->data, section->size);
  struct cursor rest = dwarf_cursor_at(input->file, *section, 0);
  bool is_sound =
      input->version != GNU_INDEX || rewrite_entries(merge, index, rest, input->offset_size);
  while (input->version == STANDARD_INDEX && is_sound && !cursor_at_end(&rest)) {
    uint8_t size;
    struct cursor entries = cursor_split(&rest, dwarf_read_length(&rest, &size));
    cursor_u32(&entries); /* The version, and padding. */
    is_sound = rewrite_entries(merge, index, entries, size);
  }
  if (!is_sound)
    error_set(&input->error, "%s is damaged", columns[COLUMN_STR_OFFSETS].section);
}

void merge_strings(struct package *package) {
  struct merge merge = {.package = package};
  merge.tables = ARENA_ARRAY(&package->arena, struct piece_table, package->input_count);
  merge.mentions = ARENA_ARRAY(&package->arena, struct mention_list, package->input_count);
  parallel_for(package->input_count, split_strings, &merge);
  merge.strings = group_names(merge.mentions, package->input_count);
  make_table(&merge);
  parallel_for(package->input_count, rewrite_offsets, &merge);
}
