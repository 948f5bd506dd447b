#include "bfdlite/elf/file.h"

#include "support/string.h"

#include <inttypes.h>

bool elf_has_magic(struct span bytes) { return span_starts_with(bytes, ELFMAG, SELFMAG); }

bool elf_read_header(struct elf_file *file, struct span bytes, struct error *error) {
  *file = (struct elf_file){.bytes = bytes};
  if (!elf_has_magic(bytes))
    return FAIL(error, "file format not recognized%s", bytes.size ? "" : ": the file is empty");
  if (bytes.size < EI_NIDENT)
    return FAIL(error, "file truncated: it ends inside the ELF header");
  uint8_t class = bytes.data[EI_CLASS];
  uint8_t order = bytes.data[EI_DATA];
  if ((class != ELFCLASS32 && class != ELFCLASS64) ||
      (order != ELFDATA2LSB && order != ELFDATA2MSB))
    return FAIL(error, "file format not recognized: ELF class %u with byte order %u", class, order);
  file->encoding = (struct elf_encoding){class == ELFCLASS64, order == ELFDATA2MSB};
  if (bytes.size < elf_header_size(file->encoding))
    return FAIL(error, "file truncated: it ends inside the ELF header");
  file->header = elf_decode_header(file->encoding, bytes.data);
  return true;
}

static bool check_table(const struct elf_file *file, const char *what, uint64_t offset,
                        uint64_t count, size_t entry_size, struct error *error) {
  struct span table;
  if (span_table(file->bytes, offset, count, entry_size, &table) && count <= UINT32_MAX)
    return true;
  return FAIL(error, "file truncated: the %s at offset %#" PRIx64 " extend past its end at %#zx",
              what, offset, file->bytes.size);
}

bool elf_locate_sections(struct elf_file *file, struct error *error) {
  const struct elf_header *header = &file->header;
  if (header->sections_offset == 0)
    return true;
  size_t entry_size = header->section_entry_size;
  if (entry_size != elf_section_entry_size(file->encoding))
    return FAIL(error, "section headers have the wrong size, %zu bytes", entry_size);
  if (!check_table(file, "section headers", header->sections_offset, 1, entry_size, error))
    return false;

  struct elf_section first =
      elf_decode_section(file->encoding, file->bytes.data + header->sections_offset);
  uint64_t count = header->section_count ? header->section_count : first.size;
  if (!check_table(file, "section headers", header->sections_offset, count, entry_size, error))
    return false;
  file->section_table = file->bytes.data + header->sections_offset;
  file->section_count = (uint32_t)count;
  file->section_names_index =
      header->section_names_index == SHN_XINDEX ? first.link : header->section_names_index;
  if (file->section_names_index)
    file->section_names = elf_string_table(file, file->section_names_index);
  file->has_large_indexes = elf_find_section_of_type(file, SHT_SYMTAB_SHNDX);
  return true;
}

bool elf_locate_segments(struct elf_file *file, struct error *error) {
  const struct elf_header *header = &file->header;
  uint32_t count = header->segment_count;
  if (count == PN_XNUM && elf_section_at(file, 0).info)
    count = elf_section_at(file, 0).info;
  if (count == 0)
    return true;
  size_t entry_size = header->segment_entry_size;
  if (entry_size != elf_segment_entry_size(file->encoding))
    return FAIL(error, "program headers have the wrong size, %zu bytes", entry_size);
  if (!check_table(file, "program headers", header->segments_offset, count, entry_size, error))
    return false;
  file->segment_count = count;
  return true;
}

bool elf_open(struct elf_file *file, struct span bytes, struct error *error) {
  return elf_read_header(file, bytes, error) && elf_locate_sections(file, error) &&
         elf_locate_segments(file, error);
}

struct elf_section elf_section_at(const struct elf_file *file, uint32_t index) {
  if (index >= file->section_count)
    return (struct elf_section){0};
  return elf_decode_section(file->encoding,
                            file->section_table + (size_t)index * file->header.section_entry_size);
}

struct elf_segment elf_segment_at(const struct elf_file *file, uint32_t index) {
  if (index >= file->segment_count)
    return (struct elf_segment){0};
  const uint8_t *table = file->bytes.data + file->header.segments_offset;
  return elf_decode_segment(file->encoding,
                            table + (size_t)index * file->header.segment_entry_size);
}

uint32_t elf_find_section(const struct elf_file *file, const char *name) {
  for (uint32_t index = 1; index < file->section_count; index++) {
    const char *section_name = elf_section_name_at(file, index);
    if (section_name && same_text(section_name, name))
      return index;
  }
  return 0;
}

uint32_t elf_find_section_of_type(const struct elf_file *file, uint32_t type) {
  for (uint32_t index = 1; index < file->section_count; index++)
    if (elf_section_type_at(file, index) == type)
      return index;
  return 0;
}

bool elf_find_segment(const struct elf_file *file, uint32_t type, struct elf_segment *segment) {
  for (uint32_t index = 0; index < file->segment_count; index++) {
    *segment = elf_segment_at(file, index);
    if (segment->type == type)
      return true;
  }
  return false;
}

bool elf_section_bytes(const struct elf_file *file, const struct elf_section *section,
                       struct span *bytes, struct error *error) {
  if (section->type == SHT_NOBITS || section->type == SHT_NULL || section->size == 0)
    return span_slice(file->bytes, 0, 0, bytes);
  if (span_slice(file->bytes, section->offset, section->size, bytes))
    return true;
  const char *name = elf_section_name(file, section);
  return FAIL(error, "file truncated: section '%s' extends past its end", name ? name : "");
}

bool elf_segment_bytes(const struct elf_file *file, const struct elf_segment *segment,
                       struct span *bytes, struct error *error) {
  if (span_slice(file->bytes, segment->file_size ? segment->offset : 0, segment->file_size, bytes))
    return true;
  return FAIL(error, "file truncated: the segment at offset %#" PRIx64 " extends past its end",
              segment->offset);
}

struct span elf_string_table(const struct elf_file *file, uint32_t index) {
  struct elf_section section = elf_section_at(file, index);
  struct span strings;
  elf_section_bytes(file, &section, &strings, NULL);
  return strings;
}

bool elf_bytes_at_address(const struct elf_file *file, uint64_t address, struct span *bytes) {
  for (uint32_t index = 0; index < file->segment_count; index++) {
    struct elf_segment segment = elf_segment_at(file, index);
    if (segment.type == PT_LOAD && address - segment.address < segment.file_size &&
        elf_segment_bytes(file, &segment, bytes, NULL)) {
      *bytes = span_from(*bytes, address - segment.address);
      return true;
    }
  }
  span_slice(file->bytes, 0, 0, bytes);
  return false;
}

/* Whether a segment of this type describes memory, and so holds only allocated sections. */
static bool describes_memory(uint32_t type) {
  return type == PT_LOAD || type == PT_DYNAMIC || type == PT_GNU_EH_FRAME || type == PT_GNU_STACK ||
         type == PT_GNU_RELRO || type == PT_GNU_SFRAME;
}

static bool kinds_agree(const struct elf_segment *segment, const struct elf_section *section) {
  if (!(section->flags & SHF_ALLOC) && describes_memory(segment->type))
    return false;
  if (section->flags & SHF_TLS)
    return segment->type == PT_TLS || segment->type == PT_LOAD || segment->type == PT_GNU_RELRO;
  return segment->type != PT_TLS && segment->type != PT_PHDR;
}

/* An empty section at the very end of a range belongs to whatever follows. With INTERIOR, one at
   the very start belongs to whatever came before. */
static bool range_holds(uint64_t range_start, uint64_t range_size, uint64_t start, uint64_t size,
                        bool interior) {
  uint64_t offset = start - range_start;
  if (start < range_start || offset > range_size || size > range_size - offset)
    return false;
  return range_size == 0 || (offset < range_size && !(interior && offset == 0));
}

/* .tbss takes room in each thread, and none in the loadable segment around it. */
static bool is_tbss(const struct elf_section *section) {
  return section->flags & SHF_TLS && section->type == SHT_NOBITS;
}

bool elf_segment_holds_section(const struct elf_segment *segment,
                               const struct elf_section *section) {
  if (!kinds_agree(segment, section) || (is_tbss(section) && segment->type != PT_TLS))
    return false;
  bool interior = section->size == 0 && (segment->type == PT_DYNAMIC || segment->type == PT_NOTE);
  if (section->type != SHT_NOBITS &&
      !range_holds(segment->offset, segment->file_size, section->offset, section->size, interior))
    return false;
  return !(section->flags & SHF_ALLOC) || range_holds(segment->address, segment->memory_size,
                                                      section->address, section->size, interior);
}

bool elf_has_load_addresses(const struct elf_file *file) {
  unsigned loads = 0;
  for (uint32_t index = 0; index < file->segment_count; index++) {
    struct elf_segment segment = elf_segment_at(file, index);
    if (segment.load_address)
      return true;
    loads += segment.type == PT_LOAD && segment.memory_size;
  }
  return loads <= 1;
}

bool elf_segment_loads_section(struct elf_segment segment, const struct elf_section *section,
                               uint64_t *load_address) {
  /* Here an empty section at the end of a segment is loaded with it. */
  segment.file_size += section->size == 0;
  segment.memory_size += section->size == 0;
  if (!(section->flags & SHF_ALLOC) ||
      segment.type != (section->flags & SHF_TLS ? PT_TLS : PT_LOAD) ||
      !elf_segment_holds_section(&segment, section))
    return false;
  *load_address =
      segment.load_address + (section->type == SHT_NOBITS ? section->address - segment.address
                                                          : section->offset - segment.offset);
  return true;
}

uint64_t elf_section_load_address(const struct elf_file *file, const struct elf_section *section) {
  if (!(section->flags & SHF_ALLOC) || !elf_has_load_addresses(file))
    return section->address;
  uint64_t load_address;
  for (uint32_t index = 0; index < file->segment_count; index++)
    if (elf_segment_loads_section(elf_segment_at(file, index), section, &load_address))
      return load_address;
  return section->address;
}
