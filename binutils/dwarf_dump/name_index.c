/* The dump of .debug_names, DWARF 5's index of names. */
#include "binutils/dwarf_dump/attributes.h"
#include "binutils/dwarf_dump/names.h"
#include "support/bits.h"

enum { HASH_SIZE = 4, SIGNATURE_SIZE = 8, ABBREVIATION_LIMIT = 4096 };

struct index_abbreviation {
  uint64_t code, tag;
  struct cursor attributes;
};

struct name_index {
  struct unit_printer values;
  struct dwarf_unit unit; /* A stand-in, for the sizes of values and for strings. */
  struct cursor hashes, names, entry_offsets, entries;
  struct index_abbreviations VECTOR(struct index_abbreviation) abbreviations;
};

static void write_augmentation(struct writer *out, struct span text) {
  bool is_printable = true;
  write_text(out, "Augmentation string:");
  for (size_t i = 0; i < text.size; i++) {
    WRITE_NUMBERS(out, " %02x", text.data[i]);
    is_printable &= !text.data[i] || (text.data[i] >= ' ' && text.data[i] <= '~');
  }
  if (is_printable)
    write_format(out, "  (\"%.*s\")", (int)text.size, (const char *)text.data);
  write_char(out, '\n');
}

static void write_unit_table(struct writer *out, const char *title, const char *pattern,
                             struct cursor table, unsigned size) {
  write_text(out, title);
  for (uint64_t i = 0; !cursor_at_end(&table); i++)
    WRITE_NUMBERS(out, pattern, i, cursor_uint(&table, size));
  write_char(out, '\n');
}

static void write_statistics(struct writer *out, struct cursor buckets, struct cursor hashes) {
  uint64_t bucket_count = cursor_remaining(&buckets) / HASH_SIZE;
  uint64_t name_count = cursor_remaining(&hashes) / HASH_SIZE;
  uint64_t used = 0;
  while (!cursor_at_end(&buckets))
    used += cursor_u32(&buckets) != 0;
  WRITE_NUMBERS(out, bucket_count == 1 ? "Used %u of %u bucket.\n" : "Used %u of %u buckets.\n",
                used, bucket_count);
  if (!bucket_count)
    return;
  uint64_t clashes = 0;
  uint64_t run = 0;
  uint64_t longest = 0;
  for (uint64_t previous = UINT64_MAX; !cursor_at_end(&hashes);) {
    uint64_t bucket = cursor_u32(&hashes) % bucket_count;
    run = bucket == previous ? run + 1 : 0;
    clashes += run != 0;
    longest = max_u64(longest, run);
    previous = bucket;
  }
  WRITE_NUMBERS(out, "Out of %u items there are %u bucket clashes (longest of %u entries).\n",
                name_count, clashes, longest);
}

static void read_abbreviations(struct name_index *index, struct cursor table) {
  for (uint64_t code;
       index->abbreviations.count < ABBREVIATION_LIMIT && (code = cursor_uleb(&table));) {
    uint64_t tag = cursor_uleb(&table);
    VECTOR_PUSH(&index->abbreviations, (struct index_abbreviation){code, tag, table});
    for (uint64_t name = 1; name; cursor_uleb(&table))
      name = cursor_uleb(&table);
  }
}

static void write_index_attribute(struct writer *out, uint64_t attribute) {
  enum { FIRST_USER_ATTRIBUTE = 0x2000 };
  static const char *const standard[] = {"compile_unit", "type_unit", "die_offset", "parent",
                                         "type_hash"};
  static const char *const gnu[] = {"GNU_internal", "GNU_external", "GNU_main", "GNU_language",
                                    "GNU_linkage_name"};
  if (attribute - 1 < COUNT_OF(standard) || attribute - FIRST_USER_ATTRIBUTE < COUNT_OF(gnu)) {
    write_text(out, " DW_IDX_");
    write_text(out, attribute < FIRST_USER_ATTRIBUTE ? standard[attribute - 1]
                                                     : gnu[attribute - FIRST_USER_ATTRIBUTE]);
  } else {
    WRITE_NUMBERS(out, " Unknown IDX value: %x", attribute);
  }
}

/* Steps over the entry at ENTRIES, and writes it after LEAD unless that is null. Returns false at
   the end of a name's entries. */
static bool take_entry(const struct name_index *index, struct cursor *entries, const char *lead) {
  struct writer *out = index->values.out;
  uint64_t offset = (uint64_t)(entries->pos - index->entries.pos);
  uint64_t code = cursor_uleb(entries);
  const struct index_abbreviation *found = NULL;
  for (size_t i = 0; !found && i < index->abbreviations.count; i++)
    if (index->abbreviations.items[i].code == code)
      found = &index->abbreviations.items[i];
  if (!found) {
    if (code)
      cursor_fail(entries);
    return false;
  }
  if (lead) {
    write_text(out, lead);
    WRITE_NUMBERS(out, "<%#x><%u> ", offset, code);
    write_tag_name(out, found->tag, 0);
  }
  struct cursor attributes = found->attributes;
  for (uint64_t name; (name = cursor_uleb(&attributes));) {
    struct dwarf_value value =
        dwarf_read_value(entries, cursor_uleb(&attributes), index->unit.encoding);
    if (lead && !entries->failed) {
      write_index_attribute(out, name);
      write_value_with_form(&index->values, &value, '=');
    }
  }
  return true;
}

static bool write_name(struct name_index *index, uint64_t number) {
  struct writer *out = index->values.out;
  unsigned size = index->unit.encoding.offset_size;
  const char *name = span_string(index->unit.tables->strings, cursor_uint(&index->names, size));
  WRITE_NUMBERS(out, "\n[%3u] #%08x ", number, cursor_u32(&index->hashes));
  write_file_text(out, name ? name : "<offset is too big>");
  write_char(out, ':');
  struct cursor entries = index->entries;
  cursor_take(&entries, cursor_uint(&index->entry_offsets, size));
  struct cursor ahead = entries;
  if (!take_entry(index, &ahead, NULL))
    write_text(out, " <no entries>");
  const char *lead = take_entry(index, &ahead, NULL) ? "\n\t" : " ";
  while (take_entry(index, &entries, lead))
    continue;
  return !entries.failed;
}

static void write_index(struct writer *out, struct dump_table *table) {
  enum { UNITS, TYPES, FOREIGN_TYPES, BUCKETS, NAMES, ABBREVIATION_BYTES, COUNT_COUNT };
  struct cursor *rest = &table->contents;
  unsigned size = table->offset_size;
  WRITE_NUMBERS(out, "Version %u\n", cursor_u16(rest));
  cursor_u16(rest); /* Padding. */
  uint64_t counts[COUNT_COUNT];
  for (size_t i = 0; i < COUNT_COUNT; i++)
    counts[i] = cursor_u32(rest);
  write_augmentation(out, cursor_span(rest, align_up(cursor_u32(rest), 4)));
  write_unit_table(out, "CU table:\n", "[%3u] %#x\n", cursor_split(rest, counts[UNITS] * size),
                   size);
  write_unit_table(out, "TU table:\n", "[%3u] %#x\n", cursor_split(rest, counts[TYPES] * size),
                   size);
  write_unit_table(out, "Foreign TU table:\n", "[%3u] %016x\n",
                   cursor_split(rest, counts[FOREIGN_TYPES] * SIGNATURE_SIZE), SIGNATURE_SIZE);

  struct name_index index = {
      .values = {out, table->section, .unit = &index.unit},
      .unit = {.encoding = {5, sizeof(uint64_t), size}, .entries = *rest, .tables = table->context},
  };
  struct cursor buckets = cursor_split(rest, counts[BUCKETS] * HASH_SIZE);
  index.hashes = cursor_split(rest, counts[BUCKETS] ? counts[NAMES] * HASH_SIZE : 0);
  index.names = cursor_split(rest, counts[NAMES] * size);
  index.entry_offsets = cursor_split(rest, counts[NAMES] * size);
  read_abbreviations(&index, cursor_split(rest, counts[ABBREVIATION_BYTES]));
  index.entries = *rest;
  write_statistics(out, buckets, index.hashes);
  write_text(out, "\nSymbol table:");
  for (uint64_t i = 0; i < counts[NAMES] && !rest->failed; i++)
    if (!write_name(&index, i + 1))
      cursor_fail(rest);
  write_char(out, '\n');
  VECTOR_RELEASE(&index.abbreviations);
}

void dump_name_index(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  write_tables(out, section, write_index, tables_of(section->file, false));
}
