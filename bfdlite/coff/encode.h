/* Encoding the records of COFF objects and PE images, for the image writer and for ld. */
#ifndef BINLITE_BFDLITE_COFF_ENCODE_H
#define BINLITE_BFDLITE_COFF_ENCODE_H

#include "bfdlite/coff/file.h"
#include "support/buffer.h"

struct coff_header {
  const struct target *target;
  enum coff_kind kind;
  uint16_t flags;
  uint32_t time, section_count, symbols_offset, symbol_count;
};

/* The size of all that precedes the section table of an object. */
static inline size_t coff_header_size(enum coff_kind kind) {
  return kind == COFF_BIG_OBJECT ? COFF_BIG_HEADER_SIZE : COFF_HEADER_SIZE;
}

/* An object's header. */
void coff_encode_header(const struct coff_header *header, uint8_t *at);

/* The DOS header and the program that says that the file is for Windows. */
struct span pe_usual_dos_program(void);

/* The size of all that precedes the section table of an image. */
size_t pe_headers_size(const struct target *target, struct span dos_program);

/* The same for an image that may have fewer directories than PE_DIRECTORY_COUNT. */
size_t pe_section_table_offset(const struct target *target, struct span dos_program,
                               const struct pe_header *optional);

/* The DOS program, the signature and both headers. The magic number follows from the target, and
   a `directory_count` of zero stands for PE_DIRECTORY_COUNT. */
void pe_encode_headers(struct span dos_program, const struct coff_header *header,
                       const struct pe_header *optional, uint8_t *at);

/* What BYTES, at OFFSET in a file, add to its checksum. The parts may be summed in any order, while
   the checksum's own field is zero. */
uint64_t pe_checksum_part(struct span bytes, uint64_t offset);

/* Stores the checksum in HEADERS, the start of a file of SIZE bytes whose parts add up to SUM. */
void pe_set_checksum(uint8_t *headers, uint64_t sum, uint64_t size);

/* The string table starts with its own size. A zeroed buffer is an empty table. */
void coff_start_strings(struct buffer *strings);
struct span coff_finish_strings(struct buffer *strings);

/* These put a name of more than COFF_SHORT_NAME_SIZE bytes in STRINGS. A count of relocations above
   UINT16_MAX is stored as that number. */
void coff_encode_section(const struct coff_section *section, struct buffer *strings, uint8_t *at);

/* Only the symbol's own record: `extra` is left to the caller. */
void coff_encode_symbol(const struct coff_symbol *symbol, enum coff_kind kind,
                        struct buffer *strings, uint8_t *at);

/* These make the record at AT refer to a name that is in the string table already. */
void coff_encode_long_section_name(uint32_t offset, uint8_t *at);

static inline void coff_encode_long_symbol_name(uint32_t offset, uint8_t *at) {
  store_le64(at, (uint64_t)offset << 32);
}

/* AT has room for a symbol, and is zeroed. */
void coff_encode_section_definition(const struct coff_section_definition *definition, uint8_t *at);

static inline void coff_encode_relocation(const struct coff_relocation *relocation, uint8_t *at) {
  store_le32(at, relocation->address);
  store_le32(at + 4, relocation->symbol);
  store_le16(at + 8, relocation->type);
}

#endif
