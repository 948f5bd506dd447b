/* Where the parts of a PE file lie in the file. Those of an edited file keep their order and, up to
   the first that changes its size, their offsets. Bytes that no header accounts for, the overlay,
   are parts too: installers and self-extracting archives keep their payload there. */
#include "bfdlite/image/coff/pe_plan.h"

#include "support/bits.h"

enum { SECTOR_SIZE = 512, PAGE_SIZE_OF_WINDOWS = 4096, CERTIFICATE_ALIGNMENT = 8 };

/* BYTES less the zeros at both ends. */
static struct span without_padding(struct span bytes) {
  while (bytes.size && !bytes.data[bytes.size - 1])
    bytes.size--;
  while (bytes.size && !bytes.data[0])
    bytes = span_from(bytes, 1);
  return bytes;
}

/* As much of the range as the original has. */
static struct span old_bytes(const struct pe_plan *plan, uint64_t offset, uint64_t size) {
  struct span bytes = span_from(plan->original->bytes, offset);
  bytes.size = min_u64(bytes.size, size);
  return bytes;
}

static struct pe_section *kept_section(const struct pe_plan *plan, uint32_t index) {
  uint32_t number = plan->tables.section_numbers[index];
  return number ? &plan->sections[number - 1] : NULL;
}

static bool is_stored(const struct pe_section *section) {
  return image_section_has_contents(section->source) && section->source->size;
}

static bool was_stored(const struct coff_section *section) {
  return section->offset && section->file_size;
}

static int compare_old_offsets(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct pe_part *)a)->old_offset,
                     ((const struct pe_part *)b)->old_offset);
}

static void add_old_part(const struct pe_plan *plan, struct pe_part_list *parts,
                         enum pe_part_kind kind, uint64_t offset, uint64_t size,
                         struct pe_section *section) {
  VECTOR_PUSH(parts, (struct pe_part){kind, section, offset, .old = old_bytes(plan, offset, size)});
}

/* What the original's headers account for, by offset. */
static struct pe_part_list list_claims(const struct pe_plan *plan) {
  const struct coff_file *file = plan->original;
  struct pe_part_list claims = {0};
  for (uint32_t i = 0; i < file->section_count; i++) {
    struct coff_section old = coff_section_at(file, i);
    struct pe_section *section = kept_section(plan, i + 1);
    if (was_stored(&old))
      add_old_part(plan, &claims, section && is_stored(section) ? PART_SECTION : PART_DROPPED,
                   old.offset, old.file_size, section);
  }
  if (file->symbols.data)
    add_old_part(plan, &claims, PART_SYMBOLS, (uint64_t)(file->symbols.data - file->bytes.data),
                 file->symbols.size + file->strings.size, NULL);
  struct pe_extent signature = file->header.directories[PE_DIRECTORY_CERTIFICATES];
  if (signature.size)
    add_old_part(plan, &claims, PART_SIGNATURE, signature.address, signature.size, NULL);
  sort_stable(claims.items, claims.count, sizeof *claims.items, compare_old_offsets, NULL);
  return claims;
}

/* Zeros between two parts are padding. Those at the end of the file may be data. */
static void add_overlay(struct pe_plan *plan, uint64_t start, const struct pe_part *next) {
  uint64_t end = next ? next->old_offset : plan->original->bytes.size;
  struct span bytes = old_bytes(plan, start, end - min_u64(start, end));
  bool is_at_end = !next || (next->kind == PART_SIGNATURE && bytes.size >= CERTIFICATE_ALIGNMENT);
  if (bytes.size && !plan->style->drops_overlay && (is_at_end || without_padding(bytes).size))
    add_old_part(plan, &plan->parts, PART_OVERLAY, start, bytes.size, NULL);
}

/* These follow the old sections, and so come before any payload. */
static void add_new_parts(struct pe_plan *plan) {
  for (size_t i = 0; i < plan->section_count; i++) {
    struct pe_section *section = &plan->sections[i];
    if (is_stored(section) && !was_stored(&section->old))
      VECTOR_PUSH(&plan->parts, (struct pe_part){PART_SECTION, .section = section});
  }
  if (!plan->original || !plan->original->symbols.data)
    VECTOR_PUSH(&plan->parts, (struct pe_part){.kind = PART_SYMBOLS});
}

/* What follows the section table is mapped with it, so it stays where it is. Bound imports, which
   only save the loader time, can make way. */
static bool keep_header_data(struct pe_plan *plan, uint64_t headers_end) {
  const struct coff_file *file = plan->original;
  uint64_t start = (uint64_t)(file->sections.data - file->bytes.data) + file->sections.size;
  struct span data =
      without_padding(old_bytes(plan, start, headers_end - min_u64(start, headers_end)));
  uint64_t offset = (uint64_t)(data.data - file->bytes.data);
  struct pe_extent *bound = &plan->header.directories[PE_DIRECTORY_BOUND_IMPORTS];
  if (data.size == 0 || offset >= plan->table_end) {
    plan->header_data = data;
    return true;
  }
  if (offset < bound->address || offset + data.size > (uint64_t)bound->address + bound->size)
    return FAIL(plan->error, "no room for another section header: data follows the section table");
  *bound = (struct pe_extent){0};
  return true;
}

/* Returns where the original's headers end in the file. */
static uint64_t list_old_parts(struct pe_plan *plan) {
  struct pe_part_list claims = list_claims(plan);
  uint64_t headers_end = plan->original->header.headers_size;
  size_t section_end = 0;
  for (size_t i = 0; i < claims.count; i++) {
    headers_end = min_u64(headers_end, claims.items[i].old_offset);
    if (claims.items[i].kind == PART_SECTION || claims.items[i].kind == PART_DROPPED)
      section_end = i + 1;
  }
  uint64_t end = headers_end;
  for (size_t i = 0; i <= claims.count; i++) {
    const struct pe_part *claim = i < claims.count ? &claims.items[i] : NULL;
    if (i == section_end)
      add_new_parts(plan);
    add_overlay(plan, end, claim);
    if (claim) {
      VECTOR_PUSH(&plan->parts, *claim);
      end = max_u64(end, claim->old_offset + claim->old.size);
    }
  }
  VECTOR_RELEASE(&claims);
  return headers_end;
}

static uint64_t size_of(const struct pe_plan *plan, const struct pe_part *part) {
  const struct pe_section *section = part->section;
  if (part->kind == PART_SECTION)
    return section->has_old_contents && !pe_changes_file_alignment(plan)
               ? part->old.size
               : align_up(section->source->size, plan->header.file_alignment);
  if (part->kind == PART_SYMBOLS)
    return pe_has_symbol_table(plan) ? plan->tables.symbols.size + plan->tables.strings.size : 0;
  return part->kind == PART_OVERLAY ? part->old.size : 0;
}

/* Windows maps a file as it is if its sections are aligned to less than a page. An installer may
   look for its payload only at the start of each sector, so an overlay moves by whole sectors. */
static uint64_t first_offset_for(const struct pe_plan *plan, const struct pe_part *part,
                                 uint64_t end) {
  if (part->kind == PART_OVERLAY)
    return end + (part->old_offset - end) % SECTOR_SIZE;
  if (part->kind != PART_SECTION)
    return end;
  bool is_flat = pe_is_for_windows(plan) && plan->header.section_alignment < PAGE_SIZE_OF_WINDOWS;
  return align_up(max_u64(end, is_flat ? part->section->address : 0), plan->header.file_alignment);
}

static uint64_t assign_offsets(const struct pe_plan *plan, uint64_t end) {
  bool keeps_offsets = !pe_changes_file_alignment(plan) &&
                       plan->header.headers_size >= plan->original->header.headers_size;
  for (size_t i = 0; i < plan->parts.count; i++) {
    struct pe_part *part = &plan->parts.items[i];
    part->size = size_of(plan, part);
    bool stays = keeps_offsets && part->old.size && part->old_offset >= end;
    part->offset = !part->size ? end : stays ? part->old_offset : first_offset_for(plan, part, end);
    keeps_offsets &= part->size == part->old.size && (stays || !part->size);
    end = part->offset + part->size;
    if (part->kind == PART_SECTION) {
      part->section->offset = part->offset;
      part->section->file_size = part->size;
    }
  }
  return end;
}

/* Firmware may count on the offsets of a file, but Windows reads them from the headers. */
static void shrink_headers(struct pe_plan *plan) {
  if (pe_is_for_windows(plan) && plan->section_count < plan->original->section_count &&
      !plan->header_data.size)
    plan->header.headers_size = (uint32_t)min_u64(
        plan->header.headers_size, align_up(plan->table_end, plan->header.file_alignment));
}

bool pe_place_in_file(struct pe_plan *plan) {
  uint64_t start = plan->header.headers_size;
  if (plan->original) {
    uint64_t headers_end = list_old_parts(plan);
    if (!keep_header_data(plan, headers_end))
      return false;
    shrink_headers(plan);
    start = plan->header.headers_size;
    /* A packer may start its first section within what it calls the headers. */
    if (start == plan->original->header.headers_size)
      start = max_u64(headers_end, plan->table_end);
  } else {
    add_new_parts(plan);
  }
  plan->headers_end = start;
  return assign_offsets(plan, start) <= UINT32_MAX ||
         FAIL(plan->error, "the file would exceed PE's limit of 4 GiB");
}
