/* Windows resources, as one flat list. A .rsrc section stores the list as a tree whose levels are
   type, name and language, and a .res file stores it as a row of records. Names and data are views
   of what they were read from. */
#ifndef BINLITE_BFDLITE_COFF_RESOURCE_H
#define BINLITE_BFDLITE_COFF_RESOURCE_H

#include "bfdlite/coff/file.h"
#include "support/arena.h"
#include "support/buffer.h"
#include "support/cursor.h"
#include "support/vector.h"

enum resource_type {
  RT_CURSOR = 1,
  RT_BITMAP,
  RT_ICON,
  RT_MENU,
  RT_DIALOG,
  RT_STRING,
  RT_FONTDIR,
  RT_FONT,
  RT_ACCELERATOR,
  RT_RCDATA,
  RT_MESSAGETABLE,
  RT_GROUP_CURSOR,
  RT_GROUP_ICON = 14,
  RT_VERSION = 16,
  RT_DLGINCLUDE,
  RT_PLUGPLAY = 19,
  RT_VXD,
  RT_ANICURSOR,
  RT_ANIICON,
  RT_HTML,
  RT_MANIFEST,
  RT_DLGINIT = 240,
  RT_TOOLBAR,
};

/* An RT_STRING resource holds this many strings, each a count and then as many UTF-16 units. */
enum { STRINGS_PER_BLOCK = 16 };

enum { RESOURCE_DATA_ALIGNMENT = 8 };

struct resource_id {
  struct span name; /* In UTF-16LE, with no NUL. Null data means that `number` is the id. */
  uint16_t number;
};

struct resource {
  struct resource_id type, name;
  uint16_t language;
  uint16_t memory_flags;             /* This and the next two are only in .res files. */
  uint32_t version, characteristics; /* They are for the user's own tools. */
  uint32_t code_page;                /* This is only in sections. */
  struct span data;
  const char *origin; /* For messages. The readers set it to their ORIGIN. */
};

struct resource_list VECTOR(struct resource);
struct resource_fields VECTOR(uint32_t);

static inline bool resource_id_is(struct resource_id id, uint16_t number) {
  return !id.name.data && id.number == number;
}

/* An id as records and templates hold it: 0xffff and a number, or a name that ends in NUL. */
struct resource_id resource_take_id(struct cursor *cursor);
void resource_append_id(struct buffer *out, struct resource_id id);

/* UTF-16LE up to a NUL, which is taken too. */
struct span resource_take_text(struct cursor *cursor);

/* Adds the resources of an image or an object, if it has any. An object's may be in one section, or
   in .rsrc$01 and .rsrc$02 as Microsoft's tools write them. */
bool resources_read_coff(struct resource_list *list, const struct coff_file *file,
                         const char *origin, struct error *error);

bool is_res_file(struct span bytes);
bool resources_read_res(struct resource_list *list, struct span bytes, const char *origin,
                        struct error *error);

int resource_id_compare(struct resource_id a, struct resource_id b);

/* By type, name and language. */
int resource_compare(const struct resource *a, const struct resource *b);

/* Sorts the list, and keeps the order of resources that compare equal. */
void resources_sort(struct resource_list *list);

/* Sorts the list for a link and leaves no two resources equal. A copy is dropped, blocks of strings
   are joined, and a manifest with no language gives way to one that has a language. Any other
   pair is an error that names both origins. */
bool resources_merge(struct resource_list *list, struct arena *arena, struct error *error);

/* "type 16, name 1, language 0x409", for messages. */
const char *resource_description(const struct resource *resource, struct arena *arena);

/* Writes a section's contents to OUT, which is empty. LIST is sorted and has no equal resources.
   FIELDS gets the offset of each 32-bit field to which the section's address must be added. */
bool resources_write_section(const struct resource_list *list, struct buffer *out,
                             struct resource_fields *fields, struct error *error);

/* The same less the data, for a caller that would rather not copy it. Each resource's data is to
   follow in turn, padded to a multiple of RESOURCE_DATA_ALIGNMENT. */
bool resources_write_directory(const struct resource_list *list, struct buffer *out,
                               struct resource_fields *fields, struct error *error);

/* A .res file, as COUNT pieces for output_write. They refer to the resources' own data. */
struct span *resources_res_pieces(const struct resource_list *list, struct arena *arena,
                                  size_t *count);

#endif
