/* What the parts of load_inputs share. */
#ifndef BINLITE_LD_INPUT_LOADER_H
#define BINLITE_LD_INPUT_LOADER_H

#include "bfdlite/archive/archive.h"
#include "bfdlite/image/image.h"
#include "ld/input/inputs.h"

/* A name that an archive offers. */
struct offer {
  const char *name;
  uint32_t length, hash;
  struct symbol *symbol; /* Null until the link has one by that name. */
  uint64_t member;       /* Its offset in the archive, or its index among `objects`. */
};

/* An archive, or the objects between --start-lib and --end-lib. */
struct collection {
  struct archive archive;
  struct input_list objects; /* Used if there is no index. */
  struct offer *offers;      /* Those that may yet be wanted. */
  size_t offer_count;
  struct name_map taken; /* The members that are in the link. */
  bool is_indexed, is_excluded;
};

/* What a group looks through again. One of the two is null. */
struct candidate {
  struct collection *collection;
  struct input *library;
};

struct loader {
  struct input_list queue; /* Objects that are sure to be linked, and wait to be parsed together. */
  uint64_t queued_size;
  struct VECTOR(struct candidate) candidates;
  struct VECTOR(size_t) group_starts;
  struct collection *open_collection;  /* Since --start-lib. */
  struct name_map archives, libraries; /* By path, and by soname. */
  struct name_map needed_names;        /* What the linked libraries depend on. */
  unsigned script_depth;
  bool has_compiled; /* What the plugins have made is not offered to them again. */
};

void load_requests(struct link *link, const struct request *requests, size_t count);

/* Resolves the symbols of the objects that are queued. */
void flush_queue(struct link *link);

/* Searches the candidates from FIRST on, again and again, until none adds anything. */
void search_candidates(struct link *link, size_t first);

struct input *new_input(struct link *link, enum input_kind kind, const char *path,
                        struct span bytes);

/* Whether BYTES are an object or a library for the link's machine, or are not ELF at all. */
bool suits_target(const struct link *link, struct span bytes);

/* Opens the file and its symbol table, of type TABLE_TYPE. */
void open_elf_input(struct link *link, struct input *input, uint32_t table_type);

/* Reads what resolution needs. Any thread may call this, and a second call does nothing. */
void parse_object(struct link *link, struct input *input);

/* Adds a parsed object to the link. */
void add_object(struct link *link, struct input *input);

/* The bytes of an object file that holds what IMAGE describes. Releases the image. */
struct span object_from_image(struct link *link, struct image *image);

/* An object that holds the bytes of the file at PATH, for -b binary. */
struct span object_from_binary(struct link *link, const char *path, struct span bytes);

bool is_bitcode(struct span bytes);

/* Offers INPUT to the plugins. If one claims it, it becomes a stand-in with the same symbols. */
void offer_to_plugins(struct link *link, struct input *input);

struct collection *open_archive(struct link *link, const char *path, struct span bytes);
void queue_all_members(struct link *link, struct collection *collection);
void queue_object(struct link *link, struct input *input);

/* Links the members that define a symbol that is wanted. Returns whether there were any. */
bool search_collection(struct link *link, struct collection *collection);

/* NAME is what the output calls the library if it has no soname. */
struct input *open_library(struct link *link, const char *path, const char *name,
                           struct span bytes);
void add_library(struct link *link, struct input *input);

/* For --as-needed. Returns whether it has been added now. */
bool add_library_if_needed(struct link *link, struct input *input);

/* Binds the references to "NAME@VERSION" that a library can satisfy. */
void bind_versioned_references(struct link *link, struct input *input);

/* The library that NEEDER depends on by NAME, or null. */
struct input *find_dependency(struct link *link, const struct input *needer, const char *name);

#endif
