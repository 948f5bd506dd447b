/* SFrame, the format of .sframe: for each function, rows that say where the caller's stack pointer,
   frame pointer and return address are. Versions 1 to 3 are read and written. They differ in how
   functions are listed, and encode rows alike. */
#ifndef BINLITE_BFDLITE_SFRAME_SFRAME_H
#define BINLITE_BFDLITE_SFRAME_SFRAME_H

#include "bfdlite/elf/records.h"
#include "support/buffer.h"
#include "support/cursor.h"
#include "support/error.h"

enum { SFRAME_VERSION = 3, SFRAME_ALIGNMENT = 8 };

enum sframe_flag {
  SFRAME_SORTED = 1 << 0,
  SFRAME_KEEPS_FRAME_POINTER = 1 << 1,
  SFRAME_PC_RELATIVE = 1 << 2, /* A function's start counts from its field, not from the section. */
};

struct sframe_abi {
  uint8_t id;
  uint16_t machine;
  bool big_endian;
  uint8_t stack_pointer, frame_pointer; /* As DWARF numbers them. */
  int8_t fixed_return_offset;           /* Zero if each row says where the return address is. */
  uint8_t cfa_factor, cfa_bias;         /* A row holds (offset - bias) / factor. */
  bool signs_return_addresses;
};

/* Null if SFrame does not serve the machine. */
const struct sframe_abi *sframe_abi_for(uint16_t machine, struct elf_encoding encoding);

struct sframe_header {
  const struct sframe_abi *abi;
  uint8_t version, flags;
  int8_t fixed_frame_offset, fixed_return_offset; /* From the CFA. Zero for none. */
};

struct sframe_function {
  uint64_t start; /* An address. */
  uint32_t size, row_count;
  uint8_t row_start_size; /* 1, 2 or 4. */
  bool repeats;           /* The rows describe each block of `block_size` bytes, as in a PLT. */
  uint8_t block_size;
  bool is_flexible; /* Its rules may use any register. Only version 3 has this, and the next. */
  bool is_signal_frame;
  bool uses_b_key;
  struct span rows;
};

/* How to find a value. A zeroed rule says nothing: the register is as it was, or at the header's
   fixed offset. */
struct sframe_rule {
  bool from_register; /* Otherwise the base is the CFA. */
  bool is_in_memory;  /* The value is at base + offset. Otherwise it is that sum. */
  uint32_t base_register;
  int32_t offset;
};

struct sframe_row {
  uint32_t start; /* In the function. */
  struct sframe_rule cfa, return_address, frame_pointer;
  bool is_outermost; /* There is no caller, and there are no rules. */
  bool return_address_is_signed;
};

static inline bool sframe_has_rule(struct sframe_rule rule) {
  return rule.from_register || rule.is_in_memory;
}

/* Reading. */

struct sframe_table {
  struct sframe_header header;
  uint32_t function_count, row_count;
  uint64_t address;
  size_t functions_offset;
  struct span functions, rows;
};

/* BYTES is a section at ADDRESS. */
bool sframe_open(struct sframe_table *table, struct span bytes, uint64_t address,
                 struct error *error);

/* Checks the function's rows too, so reading them cannot fail. */
bool sframe_function_at(const struct sframe_table *table, uint32_t index,
                        struct sframe_function *function, struct error *error);

/* Where in the section the start of function INDEX is stored. An object has a relocation there. */
uint64_t sframe_start_field(const struct sframe_table *table, uint32_t index);

struct sframe_row sframe_read_row(struct cursor *rows, const struct sframe_header *header,
                                  const struct sframe_function *function);

/* Writing. */

/* The smallest `row_start_size` for a function of SIZE bytes. */
static inline uint8_t sframe_row_start_size(uint64_t size) {
  return size <= UINT8_MAX ? 1 : size <= UINT16_MAX ? 2 : 4;
}

/* Whether only a flexible function can have ROW. */
bool sframe_needs_flexible(const struct sframe_header *header, const struct sframe_row *row);

void sframe_append_row(struct buffer *rows, const struct sframe_header *header,
                       const struct sframe_function *function, const struct sframe_row *row);

/* The header that a new table for ABI starts with. */
struct sframe_header sframe_new_header(const struct sframe_abi *abi, uint8_t version);

/* The size of a table of COUNT functions, whose rows take ROWS_SIZE bytes. */
uint64_t sframe_size(uint8_t version, size_t count, uint64_t rows_size);

/* In a table that sframe_write makes, the place and the size of the start of function INDEX. */
uint64_t sframe_written_start_field(uint8_t version, size_t index);
static inline unsigned sframe_start_size(uint8_t version) { return version < 3 ? 4 : 8; }

/* The offset in that table from which the start counts. In an object, a function that starts
   there is stored as zero, and a relocation gives the rest. */
static inline uint64_t sframe_start_base(const struct sframe_header *header, size_t index) {
  return header->flags & SFRAME_PC_RELATIVE ? sframe_written_start_field(header->version, index)
                                            : 0;
}

/* Fills sframe_size bytes at AT, for a section at ADDRESS. Fails if a function does not fit the
   version. */
bool sframe_write(uint8_t *at, uint64_t address, const struct sframe_header *header,
                  const struct sframe_function *functions, size_t count, struct error *error);

#endif
