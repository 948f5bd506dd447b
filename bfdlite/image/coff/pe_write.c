/* The PE writer's steps, its headers, and the file as pieces. */
#include "bfdlite/image/coff/pe_plan.h"

#include "support/bits.h"

#include <inttypes.h>

enum {
  USUAL_SECTION_ALIGNMENT = 4096,
  USUAL_FILE_ALIGNMENT = 512,
  LINKER_MAJOR = 2,
  LINKER_MINOR = 40
};

static uint64_t stated_or(uint64_t stated, uint64_t otherwise) {
  return stated ? stated : otherwise;
}

static bool choose_header(struct pe_plan *plan) {
  const struct pe_header *stated = &plan->style->header;
  const struct coff_file *original = plan->original;
  struct pe_header *header = &plan->header;
  *header = (struct pe_header){.linker = {LINKER_MAJOR, LINKER_MINOR},
                               .image_base = stated->image_base,
                               .section_alignment = USUAL_SECTION_ALIGNMENT,
                               .file_alignment = USUAL_FILE_ALIGNMENT};
  plan->dos_program = pe_usual_dos_program();
  if (original) {
    *header = original->header;
    plan->dos_program = (struct span){original->bytes.data,
                                      load_le32(original->bytes.data + PE_DOS_HEADER_SIZE - 4)};
  }
  if (stated->image_base && stated->image_base != header->image_base)
    return FAIL(plan->error, "--image-base is not supported for a PE image: link it again");
  header->section_alignment =
      (uint32_t)stated_or(stated->section_alignment, header->section_alignment);
  header->file_alignment = (uint32_t)stated_or(stated->file_alignment, header->file_alignment);
  header->subsystem = (uint16_t)stated_or(stated->subsystem, header->subsystem);
  if (stated->subsystem_version.major || stated->subsystem_version.minor)
    header->subsystem_version = stated->subsystem_version;
  header->stack_reserve = stated_or(stated->stack_reserve, header->stack_reserve);
  header->stack_commit = stated_or(stated->stack_commit, header->stack_commit);
  header->heap_reserve = stated_or(stated->heap_reserve, header->heap_reserve);
  header->heap_commit = stated_or(stated->heap_commit, header->heap_commit);
  if (plan->dos_program.size < PE_DOS_HEADER_SIZE)
    return FAIL(plan->error, "its DOS and PE headers overlap, so it cannot be edited");
  return (is_power_of_two(header->section_alignment) && is_power_of_two(header->file_alignment)) ||
         FAIL(plan->error, "its alignment is not a power of two");
}

static bool set_entry(struct pe_plan *plan) {
  uint64_t entry = plan->image->header.entry, base = plan->header.image_base;
  uint64_t offset = entry ? entry - base : 0;
  plan->header.entry = (uint32_t)offset;
  return offset <= UINT32_MAX ||
         FAIL(plan->error,
              "the entry point %#" PRIx64 " is not within 4 GiB above the image base %#" PRIx64,
              entry, base);
}

static bool check_pe32_fields(const struct pe_plan *plan) {
  const struct pe_header *header = &plan->header;
  uint64_t bits = header->image_base | header->stack_reserve | header->stack_commit |
                  header->heap_reserve | header->heap_commit;
  return plan->image->coff.target->encoding.is_64 || bits <= UINT32_MAX ||
         FAIL(plan->error, "the base, stack and heap of a 32-bit image must be below 4 GiB");
}

static uint32_t first_address(const struct pe_plan *plan, uint32_t flag) {
  for (size_t i = 0; i < plan->section_count; i++)
    if (plan->sections[i].flags & flag)
      return (uint32_t)plan->sections[i].address;
  return 0;
}

/* Linkers disagree on what these totals count, so an edit only adds its own difference. */
static void update_total(const struct pe_plan *plan, uint32_t *field, uint32_t flag) {
  uint64_t total = *field, old_total = 0;
  for (size_t i = 0; i < plan->section_count; i++)
    if (plan->sections[i].flags & flag &&
        !coff_section_is_debugging(plan->sections[i].source->name))
      total += align_up(plan->sections[i].memory_size, plan->header.file_alignment);
  for (uint32_t i = 0; plan->original && i < plan->original->section_count; i++) {
    struct coff_section old = coff_section_at(plan->original, i);
    if (old.flags & flag && !coff_section_is_debugging(plan->image->sections.items[i + 1].name))
      old_total += align_up(pe_old_memory_size(&old), plan->original->header.file_alignment);
  }
  *field = (uint32_t)(total - min_u64(total, old_total));
}

static void summarise_sections(struct pe_plan *plan) {
  struct pe_header *header = &plan->header;
  update_total(plan, &header->code_size, COFF_SECTION_CODE);
  update_total(plan, &header->data_size, COFF_SECTION_DATA);
  update_total(plan, &header->zeros_size, COFF_SECTION_ZEROS);
  if (!plan->original) {
    header->code_base = first_address(plan, COFF_SECTION_CODE);
    header->data_base = first_address(plan, COFF_SECTION_DATA);
  }
}

static bool is_dwarf_left(const struct pe_plan *plan) {
  return image_find_section(plan->image, ".debug_info") ||
         image_find_section(plan->image, ".zdebug_info");
}

/* The _STRIPPED flags of the file header. An edit sets one only if it has removed the thing. */
static uint16_t file_flags(const struct pe_plan *plan) {
  const struct coff_file *original = plan->original;
  bool has_relocations = plan->header.directories[PE_DIRECTORY_BASE_RELOCATIONS].size;
  unsigned gone = (has_relocations ? 0 : COFF_FILE_RELOCATIONS_STRIPPED) |
                  (is_dwarf_left(plan) ? 0 : COFF_FILE_DEBUG_STRIPPED) |
                  (plan->tables.record_count ? 0 : COFF_FILE_SYMBOLS_STRIPPED);
  if (!original)
    return (uint16_t)(gone | COFF_FILE_EXECUTABLE | COFF_FILE_LINE_NUMBERS_STRIPPED |
                      (plan->image->coff.target->encoding.is_64 ? 0 : COFF_FILE_32_BIT));
  unsigned had = (original->header.directories[PE_DIRECTORY_BASE_RELOCATIONS].size
                      ? COFF_FILE_RELOCATIONS_STRIPPED
                      : 0) |
                 (original->symbol_count ? COFF_FILE_SYMBOLS_STRIPPED : 0);
  for (uint32_t i = 0; i < original->section_count; i++)
    if (ends_with(plan->image->sections.items[i + 1].name, "debug_info"))
      had |= COFF_FILE_DEBUG_STRIPPED;
  return (uint16_t)(original->flags | (gone & had));
}

static uint32_t symbols_offset(const struct pe_plan *plan) {
  for (size_t i = 0; i < plan->parts.count; i++)
    if (plan->parts.items[i].kind == PART_SYMBOLS && plan->parts.items[i].size)
      return (uint32_t)plan->parts.items[i].offset;
  return 0;
}

static void encode_section(const struct pe_plan *plan, const struct pe_section *section,
                           uint8_t *at) {
  struct coff_section header = {
      .memory_size = (uint32_t)section->memory_size,
      .address = (uint32_t)section->address,
      .file_size = (uint32_t)section->file_size,
      .offset = (uint32_t)section->offset,
      .flags = section->flags,
  };
  coff_tables_encode_section(&plan->tables, section->index, header, at);
}

static uint8_t *append_headers(const struct pe_plan *plan, struct piece_list *pieces) {
  const struct image *image = plan->image;
  uint8_t *headers = arena_allocate(plan->tables.arena, plan->table_end);
  struct coff_header header = {image->coff.target,
                               COFF_IMAGE,
                               file_flags(plan),
                               image->coff.time,
                               (uint32_t)plan->section_count,
                               symbols_offset(plan),
                               plan->tables.record_count};
  pe_encode_headers(plan->dos_program, &header, &plan->header, headers);
  for (size_t i = 0; i < plan->section_count; i++)
    encode_section(plan, &plan->sections[i], headers + plan->table_offset + i * COFF_SECTION_SIZE);
  pieces_append(pieces, headers, plan->table_end);
  if (plan->header_data.size) {
    pieces_pad_to(pieces, (uint64_t)(plan->header_data.data - plan->original->bytes.data));
    pieces_append(pieces, plan->header_data.data, plan->header_data.size);
  }
  pieces_pad_to(pieces, plan->headers_end);
  return headers;
}

/* A section that is unchanged keeps its padding, which a loader maps too. */
static void append_section(const struct pe_plan *plan, const struct pe_part *part,
                           struct piece_list *pieces) {
  const struct image_section *source = part->section->source;
  struct span bytes = {source->data, source->size};
  if (part->section->has_old_contents)
    bytes.size = min_u64(part->old.size, part->size);
  if (plan->patch.section == part->section) {
    pieces_append(pieces, bytes.data, plan->patch.offset);
    pieces_append(pieces, plan->patch.bytes.data, plan->patch.bytes.size);
    bytes = span_from(bytes, plan->patch.offset + plan->patch.bytes.size);
  }
  if (source->piece_count)
    append_section_contents(pieces, source);
  else
    pieces_append(pieces, bytes.data, bytes.size);
}

static void append_part(const struct pe_plan *plan, const struct pe_part *part,
                        struct piece_list *pieces) {
  pieces_pad_to(pieces, part->offset);
  if (part->kind == PART_SECTION) {
    append_section(plan, part, pieces);
  } else if (part->kind == PART_OVERLAY) {
    pieces_append(pieces, part->old.data, part->old.size);
  } else if (part->size) {
    pieces_append(pieces, plan->tables.symbols.data, plan->tables.symbols.size);
    pieces_append(pieces, plan->tables.strings.data, plan->tables.strings.size);
  }
  pieces_pad_to(pieces, part->offset + part->size);
}

static void append_file(const struct pe_plan *plan, struct piece_list *pieces) {
  uint8_t *headers = append_headers(plan, pieces);
  for (size_t i = 0; i < plan->parts.count; i++)
    append_part(plan, &plan->parts.items[i], pieces);
  uint64_t sum = 0;
  for (size_t i = 0, offset = 0; i < pieces->count; offset += pieces->items[i++].size)
    if (pieces->items[i].data)
      sum += pe_checksum_part(pieces->items[i], offset);
  pe_set_checksum(headers, sum, pieces->size);
}

bool image_write_pe(const struct image *image, const struct coff_file *original,
                    const struct pe_style *style, struct arena *arena, struct piece_list *pieces,
                    struct error *error) {
  struct pe_plan plan = {image, original, style, error,
                         .tables = {image, COFF_IMAGE, arena, .error = error}};
  coff_tables_start(&plan.tables);
  bool is_planned = choose_header(&plan) && check_pe32_fields(&plan) && pe_place_in_memory(&plan) &&
                    set_entry(&plan) && coff_tables_make(&plan.tables) && pe_place_in_file(&plan);
  if (is_planned) {
    pe_set_directories(&plan);
    summarise_sections(&plan);
    append_file(&plan, pieces);
  }
  VECTOR_RELEASE(&plan.parts);
  arena_release(&plan.tables.scratch);
  return is_planned;
}
