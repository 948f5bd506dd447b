/* Linker scripts as a tree. Layout works on this tree, and keeps its results in it. */
#ifndef BINLITE_LD_SCRIPT_SCRIPT_H
#define BINLITE_LD_SCRIPT_SCRIPT_H

#include "ld/input/input.h"
#include "ld/options/settings.h"
#include "ld/script/pattern_index.h"
#include "support/name_map.h"

struct location {
  const char *file;
  unsigned line;
};

enum operation {
  /* Leaves. */
  OP_NUMBER,
  OP_SYMBOL,
  OP_DOT,
  OP_SIZEOF_HEADERS,
  /* Functions of a name. The evaluator and the printer rely on the order of these groups. */
  OP_ADDR,
  OP_LOADADDR,
  OP_SIZEOF,
  OP_ALIGNOF,
  OP_ORIGIN,
  OP_LENGTH,
  OP_DEFINED,
  OP_CONSTANT,
  OP_SEGMENT_START,
  /* Functions of values. */
  OP_ABSOLUTE,
  OP_ALIGN,
  OP_NEXT,
  OP_LOG2CEIL,
  OP_ASSERT,
  OP_DATA_SEGMENT_ALIGN,
  OP_DATA_SEGMENT_RELRO_END,
  OP_DATA_SEGMENT_END,
  OP_NEGATE,
  OP_COMPLEMENT,
  OP_NOT,
  OP_CONDITIONAL,
  /* Binary operators, with those that give a truth value last. */
  OP_MAX,
  OP_MIN,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_ADD,
  OP_SUBTRACT,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_AND,
  OP_XOR,
  OP_OR,
  OP_LESS,
  OP_LESS_OR_EQUAL,
  OP_GREATER,
  OP_GREATER_OR_EQUAL,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_BOTH,
  OP_EITHER,
};

struct expression {
  enum operation operation;
  unsigned depth;
  bool is_constant; /* It is made of literals, and counts as one. */
  uint64_t number;  /* Also the last value of an ASSERT statement, for the map. */
  const char *name; /* Of a symbol, section, region or segment; or an assertion's message. */
  struct expression *operands[3];
  struct location location;
};

struct assignment {
  const char *name; /* Null for the location counter. */
  struct expression *value;
  bool is_provided, is_hidden;
  size_t first_use, end_use; /* The names in its value, among the script's `uses`. */

  bool is_needed;        /* False for a PROVIDE until something lacks the symbol. */
  struct symbol *symbol; /* Null for a PROVIDE that nothing needs. */
  /* The definition from an object that this overrides, and that the value may refer to. */
  const struct symbol *overridden;
  uint64_t result;
  /* The section that the symbol joins after layout, if it was taken from `.` outside any. */
  struct output_section *home;
};

enum name_role {
  NAME_USED,
  NAME_USED_IN_BRANCH, /* Of a `?:`, so it may not be evaluated. */
  NAME_TESTED,         /* In DEFINED, or in a branch whose condition has that. */
};

/* A symbol's name in an expression. */
struct name_use {
  const char *name;
  enum name_role role;
  const struct assignment *assignment; /* Null unless this is in the value of a symbol. */
};

/* FILE, ARCHIVE:FILE, ARCHIVE: or :FILE. */
struct file_pattern {
  const char *text;
  struct pattern archive, file; /* Either has null text if it asks for nothing. */
  bool forbids_archive;
};

/* The list of an EXCLUDE_FILE. */
struct exclusions {
  struct VECTOR(struct file_pattern) files;
  struct pattern_index index;
};

struct section_pattern {
  struct pattern name;
  const struct exclusions *exclusions; /* May be null. */
  enum sorting sorting[2];             /* The outer and the inner key. */
  bool is_reversed;
};

struct section_pattern_list VECTOR(struct section_pattern);

/* A line such as `KEEP(*crt.o(.init .init.*))`. */
struct input_rule {
  struct output_section *output;
  struct file_pattern files; /* Its text is null for the rule that takes an output's orphans. */
  bool sorts_files, reverses_files, is_kept;
  const struct exclusions *exclusions; /* May be null. */
  struct section_pattern_list patterns;
  uint64_t required_flags, forbidden_flags;

  struct section_list sections;
  /* From the last pass of layout, which the next can reuse if nothing has moved. */
  struct {
    uint64_t start, end, address, alignment;
    bool is_valid;
  } placed;
};

/* A pattern of bytes for gaps. */
struct fill {
  struct expression *value; /* Null if the bytes were spelled out. */
  uint8_t *bytes;
  size_t size;
};

enum statement_kind {
  STATEMENT_ASSIGNMENT,
  STATEMENT_ASSERTION,
  STATEMENT_OUTPUT,
  STATEMENT_RULE,
  STATEMENT_DATA,
  STATEMENT_FILL,
};

struct statement {
  enum statement_kind kind;
  struct statement *next;
  union {
    struct assignment assignment;
    struct expression *assertion;
    struct output_section *output;
    struct input_rule *rule;
    struct fill *fill;
    struct {
      struct expression *value; /* Null for a string. */
      struct input_section *section;
    } data;
  };
};

struct statement_list {
  struct statement *first, *last;
};

struct region {
  const char *name, *attributes;
  struct expression *origin_value, *length_value;
  uint64_t origin, length, current;
  const struct output_section *last_section;
  bool has_overflowed;
};

struct region_list VECTOR(struct region *);

enum section_constraint { CONSTRAINT_NONE, CONSTRAINT_READ_ONLY, CONSTRAINT_WRITABLE };

enum taken_kind { TAKEN_READ_ONLY = 1, TAKEN_WRITABLE = 2 };

/* What the script says about an output section. Any pointer may be null. */
struct section_description {
  struct location location;
  struct expression *address, *load_address, *alignment, *input_alignment, *type;
  const char *region_name, *load_region_name;
  struct string_list segment_names;
  struct fill *fill;
  enum section_constraint constraint;
  bool is_noload, is_unallocated, is_read_only, aligns_with_input;
  /* The first section of the OVERLAY that this one belongs to. */
  const struct output_section *overlay;
  bool ends_overlay;
};

/* From this offset on, gaps get this pattern. */
struct fill_change {
  uint64_t offset;
  const struct fill *fill;
};

struct fill_change_list VECTOR(struct fill_change);

/* What a section is like, as far as the attributes of regions and the placing of orphans go. */
enum trait {
  TRAIT_ALLOCATED = 1 << 0,
  TRAIT_LOADED = 1 << 1,   /* It has bytes to load. An INFO section keeps this, unallocated. */
  TRAIT_CONTENTS = 1 << 2, /* It has bytes in the file. */
  TRAIT_WRITABLE = 1 << 3,
  TRAIT_CODE = 1 << 4,
  TRAIT_DATA = 1 << 5, /* Some of what it loads is not code. */
  TRAIT_THREAD = 1 << 6,
};

struct output_section {
  uint64_t address, load_address, size;
  const char *name;
  struct section_description description;
  struct statement_list body;
  struct statement *statement;
  const uint64_t *given_address;   /* By --section-start or its like, or null. */
  struct output_section *namesake; /* The next section with the same name. */
  bool is_discard;                 /* It is /DISCARD/. */
  bool is_disabled;                /* Its constraint does not hold. */
  bool is_orphan, is_apart;        /* One that is apart holds a single input section. */
  bool has_inputs, has_data, has_frames, defines_symbols, has_file_offset;
  bool has_linked_inputs; /* Some have SHF_LINK_ORDER. */
  bool is_in_use;         /* It has inputs, data or assignments, or an expression names it. */
  bool follows_end;       /* The symbol `end` or `_end` is assigned before it. */
  atomic_uint taken;      /* For its constraint: a set of enum taken_kind. */
  bool is_present;        /* It is in the output file. */
  unsigned traits;        /* A set of enum trait. */

  uint32_t type;
  uint64_t flags, alignment, entry_size, file_offset;
  uint64_t input_size; /* The most that its inputs can take, which the preview goes by. */
  uint64_t preview_start, preview_end; /* Where it was before the linker's tables had sizes. */
  uint64_t natural_alignment;          /* What its inputs ask for. */
  uint32_t index, info;
  const struct output_section *linked_to, *described; /* For sh_link and sh_info. */
  const struct output_section *stand_in; /* If it is absent, the one that holds its symbols. */
  /* These choose a section for symbols that are assigned between sections: the first present one
     from here on, and the last one up to here that takes addresses. */
  struct output_section *next_present, *last_home;
  struct output_section *relocations; /* The section that keeps its relocations, if any. */
  uint32_t name_offset;
  uint32_t symbol_index;
  struct region *region, *load_region;
  struct section_list members; /* Once layout is done, all that it holds, in order. */
  struct fill_change_list fills;

  /* An empty section at its start, for symbols that are relative to it. */
  struct input_section anchor;
};

struct output_list VECTOR(struct output_section *);

/* A line of PHDRS. */
struct segment_description {
  const char *name;
  uint32_t type;
  bool has_file_header, has_program_headers;
  struct expression *load_address, *flags;
};

struct segment_description_list VECTOR(struct segment_description);

struct version_pattern {
  struct pattern name;
  bool is_cxx, is_local;
};

struct version_pattern_list VECTOR(struct version_pattern);

struct version_node {
  const char *name; /* Null for the anonymous version. */
  struct version_pattern_list patterns;
  struct string_list parents;
  uint16_t index; /* In the output's version table. */
};

struct version_node_list VECTOR(struct version_node);

/* NOCROSSREFS, or NOCROSSREFS_TO, which forbids only references to the first section. */
struct reference_ban {
  struct string_list sections;
  bool only_to_first;
};

struct reference_ban_list VECTOR(struct reference_ban);

/* Statements that go into the default script. */
struct insertion {
  struct statement_list statements;
  const char *section;
  bool is_after;
  struct location location;
};

struct insertion_list VECTOR(struct insertion);

/* All the scripts of a link together. */
struct script {
  struct statement_list statements;
  struct output_list outputs; /* In the order in which they take input sections. */
  struct name_map outputs_by_name;
  struct insertion_list insertions;
  struct region_list regions;
  struct name_map regions_by_name;
  struct segment_description_list segments;
  struct name_map segments_by_name; /* To their indexes. */
  struct version_node_list versions;
  struct reference_ban_list bans;
  struct VECTOR(struct name_use) uses;
  struct VECTOR(struct assignment *) assignments; /* Those to symbols. */
  struct string_list files, search_folders, externs;
  struct string_list named_files;      /* Those that rules spell out, without a wildcard. */
  struct string_list located_sections; /* Those that ADDR or LOADADDR names. */
  const char *entry, *output, *output_format, *architecture, *startup;
  const char *default_text; /* The built-in script, if it is in use. */
  bool has_segments, uses_header_size, has_sane_expressions;
  bool forces_commons, inhibits_commons, dissolves_groups;
};

/* Adds the script at PATH to the link's. The inputs that it names go to REQUESTS, in MODE.
   A mistake in any script ends the program. */
void read_script_file(struct link *link, const char *path, struct input_mode mode,
                      struct request_list *requests);

/* The same for TEXT, which ends in NUL and which messages call NAME. */
void read_script_text(struct link *link, const char *name, const char *text,
                      struct request_list *requests);

/* For --section-ordering-file: puts the file's rules at the start of the sections that it names. */
void read_ordering_file(struct link *link, const char *path);

/* Whether BYTES could be a script, and not some binary file. */
bool looks_like_script(struct span bytes);

/* A version script, or a dynamic list, which is one with a single anonymous version. */
void read_version_file(struct link *link, const char *path, struct version_node_list *nodes);

/* A new output section, with its statement, which is not yet in any list. */
struct output_section *new_output_section(struct link *link, const char *name, bool is_apart);

/* The first enabled output section with that name, or null. */
struct output_section *find_output_section(const struct link *link, const char *name);

typedef void statement_visitor(struct link *link, struct statement *statement, void *context);

/* Visits every statement in order, and those in each enabled output section after it. */
void visit_statements(struct link *link, statement_visitor *visit, void *context);

_Noreturn void script_error(struct location location, const char *format, ...) PRINTF_LIKE(2, 3);

struct statement *append_statement(struct link *link, struct statement_list *list,
                                   enum statement_kind kind);

/* Puts the statements of ADDED after PREVIOUS or, if that is null, at the start of LIST. */
void splice_statements(struct statement_list *list, struct statement *previous,
                       struct statement_list added);

#endif
