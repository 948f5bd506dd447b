/* The COFF object writer. The file is the headers, all contents, all relocations, the symbols and
   the long names. */
#include "bfdlite/image/coff/write.h"

#include "bfdlite/image/coff/tables.h"
#include "support/bits.h"

struct object_writer {
  struct coff_tables tables;
  struct coff_section *headers; /* By index in the image. */
  uint32_t section_count;
  struct piece_list *pieces;
};

static void number_sections(struct object_writer *writer) {
  const struct image *image = writer->tables.image;
  for (size_t i = 1; i < image->sections.count; i++)
    if (!image->sections.items[i].is_removed)
      writer->tables.section_numbers[i] = ++writer->section_count;
  bool is_big =
      image->coff.kind == COFF_BIG_OBJECT || writer->section_count > COFF_MOST_SMALL_SECTIONS;
  writer->tables.kind = is_big ? COFF_BIG_OBJECT : COFF_OBJECT;
}

static uint32_t flags_of(const struct image_section *section) {
  uint32_t flags = coff_characteristics_of(section) & ~COFF_WRITER_FLAGS;
  for (uint64_t left = min_u64(section->alignment, COFF_LARGEST_ALIGNMENT); left; left /= 2)
    flags += UINT32_C(1) << COFF_ALIGNMENT_SHIFT;
  return flags | (section->coff.selection ? COFF_SECTION_COMDAT : 0);
}

static bool find_symbol_number(const struct coff_tables *tables,
                               const struct image_section *section, uint32_t index,
                               uint32_t *number) {
  const struct image *image = tables->image;
  *number = tables->symbol_numbers[index];
  if (*number != COFF_NO_SYMBOL || !index)
    return true;
  const struct image_symbol *symbol = &image->symbols.items[index];
  return FAIL(tables->error, "symbol `%s' required but not present: a relocation in '%s' names it",
              *symbol->name ? symbol->name : image->sections.items[symbol->section].name,
              section->name);
}

static bool append_symbol_numbers(struct object_writer *writer,
                                  const struct image_section *section) {
  uint8_t *contents = arena_copy(writer->tables.arena, section->data, section->size);
  for (size_t i = 0; i < section->relocation_count; i++) {
    uint32_t number;
    if (!find_symbol_number(&writer->tables, section, section->relocations[i].symbol, &number))
      return false;
    if (section->relocations[i].offset + sizeof number <= section->size)
      store_le32(contents + section->relocations[i].offset, number);
  }
  pieces_append(writer->pieces, contents, section->size);
  return true;
}

static bool append_contents(struct object_writer *writer, uint32_t index) {
  const struct image_section *section = &writer->tables.image->sections.items[index];
  if (section->size > UINT32_MAX || section->address > UINT32_MAX)
    return FAIL(writer->tables.error, "the size or address of '%s' is too large for COFF",
                section->name);
  bool is_stored = image_section_has_contents(section) && section->size;
  writer->headers[index] = (struct coff_section){
      .address = (uint32_t)section->address,
      .file_size = (uint32_t)section->size,
      .offset = is_stored ? (uint32_t)writer->pieces->size : 0,
      .flags = flags_of(section),
  };
  if (is_stored && section->coff.lists_symbols)
    return append_symbol_numbers(writer, section);
  if (is_stored)
    append_section_contents(writer->pieces, section);
  return true;
}

/* A count that outgrows the header goes in a first, dummy relocation, which it includes. */
static bool append_relocations(struct object_writer *writer, uint32_t index) {
  const struct image_section *section = &writer->tables.image->sections.items[index];
  size_t count = coff_relocation_count(section);
  if (count == 0)
    return true;
  bool overflows = count >= UINT16_MAX;
  struct coff_section *header = &writer->headers[index];
  header->relocations_offset = (uint32_t)writer->pieces->size;
  header->relocation_count = (uint32_t)(count + overflows);
  header->flags |= overflows ? COFF_SECTION_MANY_RELOCATIONS : 0;
  uint8_t *at = arena_allocate_array(writer->tables.arena, count + overflows, COFF_RELOCATION_SIZE);
  pieces_append(writer->pieces, at, (count + overflows) * COFF_RELOCATION_SIZE);
  if (overflows) {
    store_le32(at, header->relocation_count);
    at += COFF_RELOCATION_SIZE;
  }
  for (size_t i = 0; i < count; i++, at += COFF_RELOCATION_SIZE) {
    const struct elf_relocation *relocation = &section->relocations[i];
    struct coff_relocation record = {(uint32_t)(relocation->offset + section->address),
                                     .type = (uint16_t)relocation->type};
    if (!find_symbol_number(&writer->tables, section, relocation->symbol, &record.symbol))
      return false;
    coff_encode_relocation(&record, at);
  }
  return true;
}

static bool for_each_section(struct object_writer *writer,
                             bool (*append)(struct object_writer *writer, uint32_t index)) {
  for (uint32_t i = 1; i < writer->tables.image->sections.count; i++)
    if (writer->tables.section_numbers[i] && !append(writer, i))
      return false;
  return true;
}

static void encode_headers(const struct object_writer *writer, uint32_t symbols_offset,
                           uint8_t *at) {
  const struct coff_tables *tables = &writer->tables;
  const struct image *image = tables->image;
  struct coff_header header = {image->coff.target,  tables->kind,          image->coff.flags,
                               image->coff.time,    writer->section_count, symbols_offset,
                               tables->record_count};
  coff_encode_header(&header, at);
  at += coff_header_size(tables->kind);
  for (uint32_t i = 1; i < image->sections.count; i++)
    if (tables->section_numbers[i])
      coff_tables_encode_section(tables, i, writer->headers[i],
                                 at + (size_t)(tables->section_numbers[i] - 1) * COFF_SECTION_SIZE);
}

static bool write_object(struct object_writer *writer) {
  struct coff_tables *tables = &writer->tables;
  number_sections(writer);
  size_t size = coff_header_size(tables->kind) + (size_t)writer->section_count * COFF_SECTION_SIZE;
  uint8_t *headers = arena_allocate(tables->arena, size);
  pieces_append(writer->pieces, headers, size);
  if (!coff_tables_make(tables) || !for_each_section(writer, append_contents) ||
      !for_each_section(writer, append_relocations))
    return false;
  if (writer->pieces->size > UINT32_MAX)
    return FAIL(tables->error, "the object would exceed COFF's limit of 4 GiB");
  encode_headers(writer, (uint32_t)writer->pieces->size, headers);
  pieces_append(writer->pieces, tables->symbols.data, tables->symbols.size);
  pieces_append(writer->pieces, tables->strings.data, tables->strings.size);
  return true;
}

bool image_write_coff(const struct image *image, struct arena *arena, struct piece_list *pieces,
                      struct error *error) {
  struct object_writer writer = {{.image = image, .arena = arena, .error = error},
                                 .pieces = pieces};
  coff_tables_start(&writer.tables);
  writer.headers = ARENA_ARRAY(&writer.tables.scratch, struct coff_section, image->sections.count);
  bool written = write_object(&writer);
  arena_release(&writer.tables.scratch);
  return written;
}
