/* Build attributes, which say what a compiler assumed of the processor and the ABI. A section has a
   part for each vendor. This is their one parser and writer; bfdlite/target/attributes.h has each
   machine's table of tags. */
#ifndef BINLITE_BFDLITE_ELF_ATTRIBUTES_H
#define BINLITE_BFDLITE_ELF_ATTRIBUTES_H

#include "support/buffer.h"
#include "support/cursor.h"
#include "support/named_value.h"
#include "support/string.h"
#include "support/vector.h"

enum attribute_form {
  ATTRIBUTE_NUMBER,
  ATTRIBUTE_BYTE_COUNT,
  ATTRIBUTE_STRING,
  ATTRIBUTE_NUMBER_AND_STRING,
};

/* How a linker combines two values of a tag. One that a file leaves out is zero. */
enum attribute_merge {
  ATTRIBUTE_MERGED_BY_TARGET,
  ATTRIBUTE_GREATEST,
  ATTRIBUTE_LEAST,
  ATTRIBUTE_FIRST,      /* The first file that has attributes decides. */
  ATTRIBUTE_ANY_BITS,   /* A bit is set if any file has it. */
  ATTRIBUTE_IF_SAME,    /* It is left out unless all files agree. */
  ATTRIBUTE_MUST_AGREE, /* Zero agrees with anything, and so does the tag's `neutral` value. */
  ATTRIBUTE_CONTINUES,  /* It is a less significant part of the value of the row before. */
};

/* A table ends with {0}. */
struct attribute_tag {
  uint64_t tag;
  const char *name; /* Without "Tag_". */
  enum attribute_form form;
  const struct named_value *values; /* May be null. */
  enum attribute_merge merge;
  uint64_t neutral;
  bool is_listed_by_number; /* GNU readelf has no name for it. */
  bool is_written_first;    /* It says how to read the others. */
  bool is_flag;             /* It counts by being there, whatever its value. */
  bool holds_attribute;     /* Its string is another tag and a value. */
};

/* What follows the name in a vendor's part. */
enum attribute_layout {
  /* Lists, each for the file or for some sections or symbols. An unknown tag that is odd has a
     string. */
  ATTRIBUTES_IN_SCOPES,
  /* AArch64's subsections: a header, and values of only one form. */
  ATTRIBUTES_ALL_NUMBERS,
  ATTRIBUTES_ALL_STRINGS,
};

struct attribute_vendor {
  const char *name;
  const struct attribute_tag *tags; /* May be null. */
  enum attribute_layout layout;
  bool is_optional; /* Of a subsection: a tool may ignore what it does not know. */
};

/* A machine's attributes. */
struct attribute_scheme {
  const char *section_name;
  uint32_t section_type;
  bool has_subsections;
  const struct attribute_vendor *vendors;
  size_t vendor_count;
};

/* Each gives null if there is none. VENDOR may be null. */
const struct attribute_vendor *attribute_vendor_named(const struct attribute_scheme *scheme,
                                                      struct string name);
const struct attribute_tag *attribute_tag_numbered(const struct attribute_vendor *vendor,
                                                   uint64_t tag);
const struct attribute_tag *attribute_tag_named(const struct attribute_vendor *vendor,
                                                struct string name);

/* A subsection with this name is the ABI's. Only its maker knows the form of any other. */
static inline bool attribute_vendor_is_public(const char *name) {
  return starts_with(name, "aeabi");
}

struct elf_attribute {
  uint64_t tag, number;
  const char *text; /* Null for a number. */
};

/* Reading, step by step. Each step gives false at the end, and marks its cursor if that is damaged.
 */
struct attribute_part {
  const char *vendor;
  uint32_t size;
  struct cursor lists;
};

enum attribute_scope { ATTRIBUTES_OF_FILE = 1, ATTRIBUTES_OF_SECTIONS, ATTRIBUTES_OF_SYMBOLS };

struct attribute_list {
  enum attribute_layout layout;
  enum attribute_scope scope;
  bool is_optional;
  struct cursor indexes; /* Of the sections or symbols, in ULEB128. */
  struct cursor attributes;
};

struct cursor elf_attribute_parts(struct span section, bool big_endian);
bool elf_next_attribute_part(struct cursor *parts, struct attribute_part *part);
bool elf_next_attribute_list(struct attribute_part *part, bool is_subsection,
                             struct attribute_list *list);
bool elf_next_attribute(struct attribute_list *list, const struct attribute_vendor *vendor,
                        struct elf_attribute *attribute);

/* One vendor's attributes of a whole file, by rising tag. */
struct elf_attributes VECTOR(struct elf_attribute);

/* A file with more than this many tags of one vendor counts as damaged. */
enum { MAX_ATTRIBUTES = 4096 };

/* The attribute with TAG, which is added, without a value, if it is not there. */
struct elf_attribute *elf_attribute_for(struct elf_attributes *attributes, uint64_t tag);

/* The same, but nothing is added: one that is not there is zero. */
struct elf_attribute elf_attribute_value(const struct elf_attributes *attributes, uint64_t tag);

/* Adds those of VENDOR in the contents of a section. Fails if it is damaged. */
bool elf_read_attributes(struct span section, bool big_endian,
                         const struct attribute_vendor *vendor, struct elf_attributes *attributes);

/* Appends VENDOR's part to the contents of a section, which start as an empty buffer. A list of
   ATTRIBUTES_IN_SCOPES leaves out those without a value. */
void elf_write_attributes(struct buffer *out, bool big_endian,
                          const struct attribute_vendor *vendor,
                          const struct elf_attributes *attributes);

#endif
