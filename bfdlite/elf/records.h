/* ELF's records in one in-memory form, whatever the file's class and byte order, and their
   translation from and to a file's bytes. The caller has checked that the bytes are there. */
#ifndef BINLITE_BFDLITE_ELF_RECORDS_H
#define BINLITE_BFDLITE_ELF_RECORDS_H

#include "bfdlite/elf/constants.h"
#include "support/byte_order.h"

#include <stddef.h>

struct elf_encoding {
  bool is_64, big_endian;
};

/* The counts and the index are as the header stores them. struct elf_file has the true ones. */
struct elf_header {
  uint8_t ident[EI_NIDENT];
  uint16_t type, machine;
  uint32_t version, flags;
  uint64_t entry, segments_offset, sections_offset;
  uint16_t header_size, segment_entry_size, segment_count;
  uint16_t section_entry_size, section_count, section_names_index;
};

struct elf_section {
  uint32_t name_offset, type;
  uint64_t flags, address, offset, size;
  uint32_t link, info;
  uint64_t alignment, entry_size;
};

struct elf_segment {
  uint32_t type, flags;
  uint64_t offset, address, load_address, file_size, memory_size, alignment;
};

struct elf_symbol {
  uint32_t name_offset;
  uint8_t binding, type, other;
  /* As stored: a section's index, or a value from SHN_LORESERVE up. See elf_symbol_section. */
  uint16_t section_field;
  uint64_t value, size;
};

struct elf_relocation {
  uint64_t offset;
  uint32_t type, symbol;
  int64_t addend; /* Zero in an SHT_REL table, where the addend is in the section's bytes. */
};

struct elf_dynamic_entry {
  uint64_t tag, value;
};

/* Starts the contents of a section that has SHF_COMPRESSED. */
struct elf_compression_header {
  uint32_t type;
  uint64_t size, alignment;
};

static inline unsigned elf_word_size(struct elf_encoding encoding) {
  return encoding.is_64 ? 8 : 4;
}

static inline size_t elf_header_size(struct elf_encoding encoding) {
  return encoding.is_64 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
}

static inline size_t elf_section_entry_size(struct elf_encoding encoding) {
  return encoding.is_64 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
}

static inline size_t elf_segment_entry_size(struct elf_encoding encoding) {
  return encoding.is_64 ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr);
}

static inline size_t elf_symbol_entry_size(struct elf_encoding encoding) {
  return encoding.is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

static inline size_t elf_relocation_entry_size(struct elf_encoding encoding, bool has_addend) {
  return (size_t)elf_word_size(encoding) * (has_addend ? 3 : 2);
}

static inline size_t elf_dynamic_entry_size(struct elf_encoding encoding) {
  return (size_t)elf_word_size(encoding) * 2;
}

static inline size_t elf_compression_header_size(struct elf_encoding encoding) {
  return encoding.is_64 ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr);
}

/* The r_info field, which packs the symbol and the type. */
static inline uint64_t elf_relocation_info(struct elf_encoding encoding,
                                           const struct elf_relocation *relocation) {
  return encoding.is_64 ? ELF64_R_INFO(relocation->symbol, relocation->type)
                        : ELF32_R_INFO(relocation->symbol, relocation->type);
}

/* A header with its identification, version and entry sizes filled in. */
struct elf_header elf_new_header(struct elf_encoding encoding, uint16_t type, uint16_t machine);

/* Stores the counts in HEADER, and in the null section those that are too large for it. */
void elf_set_counts(struct elf_header *header, struct elf_section *null_section,
                    uint32_t section_count, uint32_t section_names_index, uint32_t segment_count);

struct elf_header elf_decode_header(struct elf_encoding encoding, const uint8_t *at);
struct elf_section elf_decode_section(struct elf_encoding encoding, const uint8_t *at);
struct elf_segment elf_decode_segment(struct elf_encoding encoding, const uint8_t *at);
struct elf_dynamic_entry elf_decode_dynamic_entry(struct elf_encoding encoding, const uint8_t *at);
struct elf_compression_header elf_decode_compression_header(struct elf_encoding encoding,
                                                            const uint8_t *at);

void elf_encode_header(struct elf_encoding encoding, const struct elf_header *header, uint8_t *at);
void elf_encode_section(struct elf_encoding encoding, const struct elf_section *section,
                        uint8_t *at);
void elf_encode_segment(struct elf_encoding encoding, const struct elf_segment *segment,
                        uint8_t *at);
void elf_encode_symbol(struct elf_encoding encoding, const struct elf_symbol *symbol, uint8_t *at);
void elf_encode_relocation(struct elf_encoding encoding, const struct elf_relocation *relocation,
                           bool has_addend, uint8_t *at);
void elf_encode_dynamic_entry(struct elf_encoding encoding, struct elf_dynamic_entry entry,
                              uint8_t *at);
void elf_encode_compression_header(struct elf_encoding encoding,
                                   const struct elf_compression_header *header, uint8_t *at);

/* Symbols and relocations come by the million, so their decoders are inline. */

static ALWAYS_INLINE struct elf_symbol elf_decode_symbol(struct elf_encoding encoding,
                                                         const uint8_t *at) {
  bool big = encoding.big_endian;
  const uint8_t *small_fields = at + (encoding.is_64 ? 4 : 12);
  return (struct elf_symbol){
      .name_offset = (uint32_t)load_uint(at, 4, big),
      .binding = ELF64_ST_BIND(small_fields[0]),
      .type = ELF64_ST_TYPE(small_fields[0]),
      .other = small_fields[1],
      .section_field = (uint16_t)load_uint(small_fields + 2, 2, big),
      .value = encoding.is_64 ? load_uint(at + 8, 8, big) : load_uint(at + 4, 4, big),
      .size = encoding.is_64 ? load_uint(at + 16, 8, big) : load_uint(at + 8, 4, big),
  };
}

static ALWAYS_INLINE struct elf_relocation
elf_decode_relocation(struct elf_encoding encoding, bool has_addend, const uint8_t *at) {
  bool big = encoding.big_endian;
  if (encoding.is_64) {
    uint64_t info = load_uint(at + 8, 8, big);
    return (struct elf_relocation){load_uint(at, 8, big), (uint32_t)ELF64_R_TYPE(info),
                                   (uint32_t)ELF64_R_SYM(info),
                                   has_addend ? (int64_t)load_uint(at + 16, 8, big) : 0};
  }
  uint32_t info = (uint32_t)load_uint(at + 4, 4, big);
  return (struct elf_relocation){load_uint(at, 4, big), ELF32_R_TYPE(info), ELF32_R_SYM(info),
                                 has_addend ? (int32_t)load_uint(at + 8, 4, big) : 0};
}

#endif
