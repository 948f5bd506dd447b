/* C's types, with the sizes and layout of the System V ABI for x86-64. */
#ifndef BINLITE_CC_TREE_TYPE_H
#define BINLITE_CC_TREE_TYPE_H

#include "cc/source/unit.h"

/* Arithmetic types are in order of rank, and from short on each signed type comes just before its
   unsigned partner. An enumeration has the kind of its underlying type. */
enum type_kind {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_CHAR,
  TYPE_SIGNED_CHAR,
  TYPE_UNSIGNED_CHAR,
  TYPE_SHORT,
  TYPE_UNSIGNED_SHORT,
  TYPE_INT,
  TYPE_UNSIGNED,
  TYPE_LONG,
  TYPE_UNSIGNED_LONG,
  TYPE_LONG_LONG,
  TYPE_UNSIGNED_LONG_LONG,
  TYPE_INT128,
  TYPE_UNSIGNED_INT128,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_LONG_DOUBLE,
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_FUNCTION,
  TYPE_STRUCT,
  TYPE_UNION,
};

enum { BASIC_TYPE_COUNT = TYPE_POINTER, POINTER_SIZE = 8, LARGEST_BASIC_ALIGNMENT = 16 };

enum qualifier {
  QUALIFIER_CONST = 1,
  QUALIFIER_VOLATILE = 2,
  QUALIFIER_RESTRICT = 4,
  QUALIFIER_ATOMIC = 8,
};

/* A member of a structure or union, or a constant of an enumeration. */
struct member {
  struct member *next;
  struct name *name; /* Null for padding bits and for an anonymous structure or union. */
  struct type *type;
  struct location location;
  int64_t offset;     /* Of the first byte that it touches. For an enumeration, the value. */
  uint32_t alignment; /* What was asked for, or zero. Layout replaces it with what it gave. */
  uint8_t bit_offset, bit_width;
  bool is_bit_field, is_packed;
};

/* What all the variants of one structure, union or enumeration share. */
struct record {
  struct name *tag;
  struct location location;
  struct member *members;
  struct name_map by_name; /* What find_member gives. Empty if there are only a few members. */
  struct type *last_copy;  /* Variants made before the definition, which must learn the size. */
  bool is_being_defined, has_const_member, is_transparent;
  bool is_classified;
  uint8_t classes[2]; /* Of its eightbytes, in a call. */
  bool is_vector;     /* Made by vector_size. It can be stored and copied, and no more. */
};

struct type {
  uint8_t kind, qualifiers;
  bool is_unsigned, is_complete;
  bool is_variably_modified;
  bool has_prototype, is_variadic;
  uint32_t alignment;
  uint32_t depth; /* How many types it is built on, one inside the other. */
  uint32_t debug_label;
  uint64_t size;
  uint64_t count;    /* Of elements or parameters. */
  struct type *base; /* What is pointed to, the element, or the result. */
  union {
    struct type **parameters;
    struct symbol *size_variable; /* A variable-length array's size in bytes. */
  };
  struct record *record;
  struct name *typedef_name;
  struct type *aliased; /* What the typedef name stands for. */

  struct type *unqualified;
  struct type *pointer, *next_qualified; /* These are made once and kept. */
  struct type *earlier_copy;
};

static inline bool is_integer(const struct type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_UNSIGNED_INT128;
}

static inline bool is_int128(const struct type *type) {
  return type->kind == TYPE_INT128 || type->kind == TYPE_UNSIGNED_INT128;
}

static inline bool is_floating(const struct type *type) {
  return type->kind >= TYPE_FLOAT && type->kind <= TYPE_LONG_DOUBLE;
}

static inline bool is_arithmetic(const struct type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_LONG_DOUBLE;
}

static inline bool is_scalar(const struct type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_POINTER;
}

static inline bool is_pointer(const struct type *type) { return type->kind == TYPE_POINTER; }

/* An integer or a pointer that fits one register. */
static inline bool is_word(const struct type *type) {
  return (type->kind >= TYPE_BOOL && type->kind < TYPE_INT128) || is_pointer(type);
}

static inline bool is_record(const struct type *type) { return type->kind >= TYPE_STRUCT; }

static inline bool is_variable_array(const struct type *type) {
  return type->kind == TYPE_ARRAY && type->size_variable;
}

void make_basic_types(struct type types[BASIC_TYPE_COUNT], bool char_is_unsigned);
const char *basic_type_name(enum type_kind kind);

struct type *new_type(struct arena *arena, enum type_kind kind, struct type *base);
struct type *new_record_type(struct arena *arena, enum type_kind kind, struct name *tag);

/* A variant that the caller may give a typedef name or another alignment. */
struct type *copy_type(struct arena *arena, struct type *type);

/* Adds QUALIFIERS to TYPE, or to the elements of an array. */
struct type *qualified(struct arena *arena, struct type *type, unsigned qualifiers);
struct type *pointer_to(struct arena *arena, struct type *base);
struct type *array_of(struct arena *arena, struct type *element, uint64_t count);
struct type *unsized_array_of(struct arena *arena, struct type *element);

/* Passes the kind, size and alignment of a newly defined TYPE on to its variants. */
void complete_record(struct type *type);

/* C11 6.2.7. */
bool are_compatible(const struct type *a, const struct type *b);
struct type *composite_type(struct arena *arena, struct type *earlier, struct type *later);

/* The member called NAME, or the anonymous member that holds it. Null if there is none. */
struct member *find_member(const struct type *type, const struct name *name);

/* layout.c. MEMBER_ALIGNMENT_CAP is what #pragma pack asks for, or zero. */
void lay_out_record(struct type *type, uint32_t least_alignment, uint32_t member_alignment_cap);

/* type_name.c. The type as C spells it, for messages. */
const char *type_name(struct arena *arena, const struct type *type);

#endif
