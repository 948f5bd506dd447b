/* The variables and functions of a translation unit. */
#ifndef BINLITE_CC_TREE_PROGRAM_H
#define BINLITE_CC_TREE_PROGRAM_H

#include "cc/tree/node.h"
#include "support/span.h"

enum attribute_flag {
  ATTRIBUTE_PACKED = 1 << 0,
  ATTRIBUTE_WEAK = 1 << 1,
  ATTRIBUTE_WEAKREF = 1 << 2,
  ATTRIBUTE_USED = 1 << 3,
  ATTRIBUTE_CONSTRUCTOR = 1 << 4,
  ATTRIBUTE_DESTRUCTOR = 1 << 5,
  ATTRIBUTE_GNU_INLINE = 1 << 6,
  ATTRIBUTE_TRANSPARENT = 1 << 7,
  ATTRIBUTE_COMMON = 1 << 8,
  ATTRIBUTE_NOT_COMMON = 1 << 9,
  ATTRIBUTE_RETURNS_TWICE = 1 << 10,
  ATTRIBUTE_INDIRECT_FUNCTION = 1 << 11,
  ATTRIBUTE_NOT_PROFILED = 1 << 12,
  ATTRIBUTE_INITIAL_EXEC = 1 << 13,
  ATTRIBUTE_NOT_GUARDED = 1 << 14,
};

struct attributes {
  uint32_t flags, alignment;
  uint32_t vector_size;
  uint32_t constructor_priority, destructor_priority; /* One more than is asked for, or zero. */
  uint8_t visibility, mode_size;
  const char *section;
  struct name *alias;
  struct symbol *cleanup;
};

/* A field of static data that the linker fills: an address, less another label's if there is one.
 */
struct data_address {
  uint64_t offset;
  int64_t addend;
  struct symbol *symbol;
  uint32_t label, subtracted_label;
  uint8_t size;
};

struct static_data {
  struct span bytes; /* Zeros follow, up to `size`. */
  uint64_t size;
  struct data_address *addresses; /* In rising order. */
  size_t address_count;
};

enum storage { STORAGE_AUTOMATIC, STORAGE_INTERNAL, STORAGE_EXTERNAL };

struct symbol {
  struct name *name; /* Null for what the compiler made up. */
  struct type *type;
  struct location location;
  struct symbol *next_in_block;
  uint8_t storage;
  bool is_addressed, is_register, is_parameter;
  bool is_thread_local, is_defined, is_tentative, is_implicit, is_string, is_in_function;
  bool is_optional;         /* It is left out unless something refers to it. */
  bool has_external_demand; /* A declaration says that an inline body is the external one. */
  bool was_used_as_strong;  /* Code was generated for it before it became weak. */
  bool is_needed;           /* The generated code refers to it. */

  /* For automatic variables. */
  bool is_indirect; /* Its slot in the frame holds its address. */
  uint8_t home_register;
  uint32_t weight; /* A guess at how often it is used. */
  int32_t frame_offset;
  struct symbol *outer_array; /* For a variable-length array, the last one still in scope. */

  struct string link_name; /* For an automatic variable, the register that asm() names. */
  struct attributes attributes;
  struct static_data *data;
  struct function *body;      /* If it waits to see whether it is needed. */
  struct symbol *inline_copy; /* Serves direct calls, where the definition is elsewhere. */
};

struct program {
  struct unit *unit;
  struct type basic_types[BASIC_TYPE_COUNT];
  struct VECTOR(struct symbol *) symbols; /* Those of file scope or with linkage. */
  struct string_list assembly;            /* From asm() outside functions. */
  uint32_t last_label;
};

static inline uint32_t symbol_alignment(const struct symbol *symbol) {
  const struct type *type = symbol->type;
  if (symbol->attributes.alignment)
    return symbol->attributes.alignment;
  /* The ABI promises this of arrays, so that other compilers' code may use vector moves. */
  bool is_large_array =
      type->kind == TYPE_ARRAY && !symbol->is_string && type->size >= LARGEST_BASIC_ALIGNMENT;
  return is_large_array && type->alignment < LARGEST_BASIC_ALIGNMENT ? LARGEST_BASIC_ALIGNMENT
                                                                     : type->alignment;
}

#endif
