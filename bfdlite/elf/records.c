/* Each record's fields are listed once, in file order, by a function that moves them either way. */
#include "bfdlite/elf/records.h"

#include <string.h>

/* Exactly one of `from` and `to` is set. */
struct transfer {
  struct elf_encoding encoding;
  const uint8_t *from;
  uint8_t *to;
};

static ALWAYS_INLINE struct transfer decoding(struct elf_encoding encoding, const uint8_t *from) {
  return (struct transfer){encoding, from, NULL};
}

static ALWAYS_INLINE struct transfer encoding_to(struct elf_encoding encoding, uint8_t *to) {
  return (struct transfer){encoding, NULL, to};
}

/* Returns the field's value: the one that was read, or else VALUE, which was written. */
static ALWAYS_INLINE uint64_t move(struct transfer *transfer, uint64_t value, unsigned size) {
  if (transfer->to) {
    store_uint(transfer->to, value, size, transfer->encoding.big_endian);
    transfer->to += size;
    return value;
  }
  transfer->from += size;
  return load_uint(transfer->from - size, size, transfer->encoding.big_endian);
}

static ALWAYS_INLINE void move_u16(struct transfer *transfer, uint16_t *field) {
  *field = (uint16_t)move(transfer, *field, 2);
}

static ALWAYS_INLINE void move_u32(struct transfer *transfer, uint32_t *field) {
  *field = (uint32_t)move(transfer, *field, 4);
}

static ALWAYS_INLINE void move_word(struct transfer *transfer, uint64_t *field) {
  *field = transfer->encoding.is_64 ? move(transfer, *field, 8) : move(transfer, *field, 4);
}

/* All but e_ident. */
static struct elf_header move_header(struct transfer transfer, struct elf_header header) {
  move_u16(&transfer, &header.type);
  move_u16(&transfer, &header.machine);
  move_u32(&transfer, &header.version);
  move_word(&transfer, &header.entry);
  move_word(&transfer, &header.segments_offset);
  move_word(&transfer, &header.sections_offset);
  move_u32(&transfer, &header.flags);
  move_u16(&transfer, &header.header_size);
  move_u16(&transfer, &header.segment_entry_size);
  move_u16(&transfer, &header.segment_count);
  move_u16(&transfer, &header.section_entry_size);
  move_u16(&transfer, &header.section_count);
  move_u16(&transfer, &header.section_names_index);
  return header;
}

static ALWAYS_INLINE struct elf_section move_section(struct transfer transfer,
                                                     struct elf_section section) {
  move_u32(&transfer, &section.name_offset);
  move_u32(&transfer, &section.type);
  move_word(&transfer, &section.flags);
  move_word(&transfer, &section.address);
  move_word(&transfer, &section.offset);
  move_word(&transfer, &section.size);
  move_u32(&transfer, &section.link);
  move_u32(&transfer, &section.info);
  move_word(&transfer, &section.alignment);
  move_word(&transfer, &section.entry_size);
  return section;
}

static struct elf_segment move_segment(struct transfer transfer, struct elf_segment segment) {
  move_u32(&transfer, &segment.type);
  if (transfer.encoding.is_64)
    move_u32(&transfer, &segment.flags);
  move_word(&transfer, &segment.offset);
  move_word(&transfer, &segment.address);
  move_word(&transfer, &segment.load_address);
  move_word(&transfer, &segment.file_size);
  move_word(&transfer, &segment.memory_size);
  if (!transfer.encoding.is_64)
    move_u32(&transfer, &segment.flags);
  move_word(&transfer, &segment.alignment);
  return segment;
}

static struct elf_dynamic_entry move_dynamic_entry(struct transfer transfer,
                                                   struct elf_dynamic_entry entry) {
  move_word(&transfer, &entry.tag);
  move_word(&transfer, &entry.value);
  return entry;
}

static struct elf_compression_header move_compression_header(struct transfer transfer,
                                                             struct elf_compression_header header) {
  uint32_t reserved = 0;
  move_u32(&transfer, &header.type);
  if (transfer.encoding.is_64)
    move_u32(&transfer, &reserved);
  move_word(&transfer, &header.size);
  move_word(&transfer, &header.alignment);
  return header;
}

struct elf_header elf_new_header(struct elf_encoding encoding, uint16_t type, uint16_t machine) {
  return (struct elf_header){
      .ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, encoding.is_64 ? ELFCLASS64 : ELFCLASS32,
                encoding.big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
      .type = type,
      .machine = machine,
      .version = EV_CURRENT,
      .header_size = (uint16_t)elf_header_size(encoding),
      .segment_entry_size = type == ET_REL ? 0 : (uint16_t)elf_segment_entry_size(encoding),
      .section_entry_size = (uint16_t)elf_section_entry_size(encoding),
  };
}

void elf_set_counts(struct elf_header *header, struct elf_section *null_section,
                    uint32_t section_count, uint32_t section_names_index, uint32_t segment_count) {
  bool many_sections = section_count >= SHN_LORESERVE;
  header->section_count = many_sections ? 0 : (uint16_t)section_count;
  null_section->size = many_sections ? section_count : 0;

  bool far_names = section_names_index >= SHN_LORESERVE;
  header->section_names_index = far_names ? SHN_XINDEX : (uint16_t)section_names_index;
  null_section->link = far_names ? section_names_index : 0;

  bool many_segments = segment_count >= PN_XNUM;
  header->segment_count = many_segments ? PN_XNUM : (uint16_t)segment_count;
  null_section->info = many_segments ? segment_count : 0;
}

struct elf_header elf_decode_header(struct elf_encoding encoding, const uint8_t *at) {
  struct elf_header header = {0};
  memcpy(header.ident, at, EI_NIDENT);
  return move_header(decoding(encoding, at + EI_NIDENT), header);
}

struct elf_section elf_decode_section(struct elf_encoding encoding, const uint8_t *at) {
  /* A large link decodes a million section headers. With a constant encoding, each takes ten moves.
   */
  if (encoding.is_64 && !encoding.big_endian)
    return move_section(decoding((struct elf_encoding){.is_64 = true}, at),
                        (struct elf_section){0});
  if (!encoding.big_endian)
    return move_section(decoding((struct elf_encoding){0}, at), (struct elf_section){0});
  return move_section(decoding(encoding, at), (struct elf_section){0});
}

struct elf_segment elf_decode_segment(struct elf_encoding encoding, const uint8_t *at) {
  return move_segment(decoding(encoding, at), (struct elf_segment){0});
}

struct elf_dynamic_entry elf_decode_dynamic_entry(struct elf_encoding encoding, const uint8_t *at) {
  return move_dynamic_entry(decoding(encoding, at), (struct elf_dynamic_entry){0});
}

struct elf_compression_header elf_decode_compression_header(struct elf_encoding encoding,
                                                            const uint8_t *at) {
  return move_compression_header(decoding(encoding, at), (struct elf_compression_header){0});
}

void elf_encode_header(struct elf_encoding encoding, const struct elf_header *header, uint8_t *at) {
  memcpy(at, header->ident, EI_NIDENT);
  move_header(encoding_to(encoding, at + EI_NIDENT), *header);
}

void elf_encode_section(struct elf_encoding encoding, const struct elf_section *section,
                        uint8_t *at) {
  move_section(encoding_to(encoding, at), *section);
}

void elf_encode_segment(struct elf_encoding encoding, const struct elf_segment *segment,
                        uint8_t *at) {
  move_segment(encoding_to(encoding, at), *segment);
}

void elf_encode_dynamic_entry(struct elf_encoding encoding, struct elf_dynamic_entry entry,
                              uint8_t *at) {
  move_dynamic_entry(encoding_to(encoding, at), entry);
}

void elf_encode_compression_header(struct elf_encoding encoding,
                                   const struct elf_compression_header *header, uint8_t *at) {
  move_compression_header(encoding_to(encoding, at), *header);
}

void elf_encode_symbol(struct elf_encoding encoding, const struct elf_symbol *symbol, uint8_t *at) {
  bool big = encoding.big_endian;
  uint8_t *small_fields = at + (encoding.is_64 ? 4 : 12);
  store_uint(at, symbol->name_offset, 4, big);
  small_fields[0] = (uint8_t)ELF64_ST_INFO(symbol->binding, symbol->type);
  small_fields[1] = symbol->other;
  store_uint(small_fields + 2, symbol->section_field, 2, big);
  if (encoding.is_64) {
    store_uint(at + 8, symbol->value, 8, big);
    store_uint(at + 16, symbol->size, 8, big);
  } else {
    store_uint(at + 4, symbol->value, 4, big);
    store_uint(at + 8, symbol->size, 4, big);
  }
}

void elf_encode_relocation(struct elf_encoding encoding, const struct elf_relocation *relocation,
                           bool has_addend, uint8_t *at) {
  unsigned word = elf_word_size(encoding);
  store_uint(at, relocation->offset, word, encoding.big_endian);
  store_uint(at + word, elf_relocation_info(encoding, relocation), word, encoding.big_endian);
  if (has_addend)
    store_uint(at + 2 * word, (uint64_t)relocation->addend, word, encoding.big_endian);
}
