/* What the parts of load_inputs share. */
#ifndef BINLITE_LD_INPUT_LOADER_H
#define BINLITE_LD_INPUT_LOADER_H

#include "bfdlite/archive/archive.h"
#include "bfdlite/image/image.h"
#include "ld/input/inputs.h"

/* Below this many bytes of objects, a second thread costs more than it saves. */
enum { SMALLEST_SHARED_WORK = 1 << 20 };

/* An entry of an archive's index: a name that a member would define. */
struct lazy_symbol {
  const char *name;
  uint32_t length, hash;
  uint64_t member;         /* Its offset in the archive, or its index among `objects`. */
  uint32_t next_in_bucket; /* One more than the index of the next entry there, or zero. */
};

/* An archive, or the objects between --start-lib and --end-lib. */
struct collection {
  struct archive archive;
  struct input_list objects;     /* Used if there is no index. */
  struct input_list all_members; /* For --whole-archive. */
  struct name_map members;       /* Those that have been opened, by their offset. */
  struct VECTOR(struct lazy_symbol) lazy_symbols;
  uint32_t *buckets; /* By the hash of a name: one more than the index of a lazy symbol, or zero. */
  size_t seen_demands; /* How many of the link's demanded symbols it has answered. */
  bool is_indexed, is_searched, is_excluded, is_taken_whole;
};

struct collection_list VECTOR(struct collection *);

/* What a group looks through again. One of the two is null. */
struct candidate {
  struct collection *collection;
  struct input *library;
};

/* One thing that resolution has done: it has entered an input, or searched a candidate. */
struct step {
  struct input *input; /* Null for a search. */
  struct candidate candidate;
};

struct loader {
  struct input_list queue; /* Objects that are sure to be linked, and wait to be parsed together. */
  uint64_t queued_size, opened_size;     /* In bytes: of `queue`, and of all files so far. */
  struct collection_list whole_archives; /* Their members are next to join the queue. */
  struct VECTOR(struct candidate) candidates;
  struct VECTOR(size_t) group_starts;
  struct VECTOR(struct step) steps;   /* To be repeated after link-time optimisation. */
  struct collection *open_collection; /* Since --start-lib. */
  struct name_map archives;           /* By path. */
  struct name_map needed_names;       /* How many linked libraries depend on each. */
  struct name_map sought_names;       /* The dependencies that have been looked for. */
  struct input_mode last_mode;        /* That of the last file on the command line. */
  unsigned script_depth;
  size_t searched_candidates;    /* How many have had their first search. */
  size_t first_candidate_for_ir; /* The candidates that come after the first intermediate code. */
  bool has_ir;
  bool has_compiled; /* What the plugins have made is not offered to them again. */
};

void load_requests(struct link *link, const struct request *requests, size_t count);

/* Resolves the symbols of the objects that are queued. */
void flush_queue(struct link *link);

/* Asks every archive for the symbols that were demanded after the first KNOWN. The earlier demands
   are not answered, so that a library named too early stays an error. */
void answer_demands_since(struct link *link, size_t known);

/* Searches an archive, here and at the end of any group that is open. */
void load_archive(struct link *link, const char *path, struct span bytes);

/* What follows the last input of a round of resolution. */
void finish_loading(struct link *link);

/* Returns whether it has added anything to the link. */
bool search_candidate(struct link *link, struct candidate candidate);

/* Searches the candidates from FIRST on, again and again, until none adds anything. */
void search_candidates(struct link *link, size_t first);

struct input *new_input(struct link *link, enum input_kind kind, const char *path,
                        struct span bytes);

/* Whether BYTES are an object or a library for the link's machine, or are no object at all. */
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

/* Whether BYTES are an object or a library in any format, or bitcode. */
bool is_object(struct span bytes);
bool is_bitcode(struct span bytes);

/* Offers INPUT to the plugins. If one claims it, it becomes a stand-in with the same symbols. */
void offer_to_plugins(struct link *link, struct input *input);

/* Whether it is bitcode or one of GCC's slim objects, which only a plugin can make code of. */
bool has_only_ir(const struct input *input);

/* The machine code that `ld -r` has put with the intermediate code of INPUT, as an object of its
   own, or null. */
struct input *code_beside_ir(struct link *link, const struct input *input);

/* For -r: fat objects keep their intermediate code only if it stands for all of the output. */
void drop_redundant_ir(struct link *link);

/* Adds to NAMES what a parsed member, of machine code or of intermediate code, defines in a way
   that would replace a common symbol. */
void list_object_variables(const struct input *input, struct name_map *names);
void list_ir_variables(struct link *link, struct input *input, struct name_map *names);

/* Tells the plugins what became of each symbol, and has them compile. Returns what they ask to
   have linked. */
const struct request_list *run_plugins(struct link *link);

/* Lets the plugins remove their temporary files. */
void finish_plugins(void);

struct collection *open_archive(struct link *link, const char *path, struct span bytes);
void take_whole_archive(struct link *link, struct collection *collection);

/* Opens the members of the archives that have been taken whole, and queues them. To keep the order
   of the command line, it comes before any other object is queued. */
void queue_whole_archives(struct link *link);
void queue_object(struct link *link, struct input *input);

/* Reads the index, or makes one. A second call does nothing. */
void list_lazy_symbols(struct link *link, struct collection *collection);

/* MEMBER is as in a lazy symbol. Each member is opened once. */
struct input *member_of(struct link *link, struct collection *collection, uint64_t member);
void take_member(struct link *link, struct input *input);

/* Links the members that define a symbol that is wanted. Returns whether there were any. */
bool search_collection(struct link *link, struct collection *collection);

/* The same, but only for the symbols that have been demanded since its `seen_demands`. */
bool answer_new_demands(struct link *link, struct collection *collection);

/* NAME is what the output calls the library if it has no soname. */
struct input *open_library(struct link *link, const char *path, const char *name,
                           struct span bytes);
void add_library(struct link *link, struct input *input);

/* For --as-needed. Returns whether it has been added now. */
bool add_library_if_needed(struct link *link, struct input *input);

/* After LTO: leaves out the --as-needed libraries whose only users have been optimised away. */
void drop_unused_libraries(struct link *link);

/* --copy-dt-needed-entries: links those of the libraries' dependencies that are needed. */
void copy_needed_libraries(struct link *link);

/* The library that NEEDER depends on by NAME, or null. */
struct input *find_dependency(struct link *link, const struct input *needer, const char *name);

#endif
