/* The state of one link, which each pass reads and adds to. */
#ifndef BINLITE_LD_LINK_H
#define BINLITE_LD_LINK_H

#include "bfdlite/raw/raw.h"
#include "ld/format.h"
#include "ld/script/script.h"
#include "ld/symbols/symbol.h"
#include "ld/target/target.h"
#include "support/bits.h"
#include "support/buffer.h"
#include "support/diagnostics.h"
#include "support/parallel.h"
#include "support/thread_arena.h"

#include <sys/stat.h>

/* The sections that the linker makes. One that the link has no use for is null or stays empty. */
struct synthetic_sections {
  struct input_section *interpreter, *properties, *build_id, *signature;
  struct input_section *sysv_hash, *gnu_hash, *dynamic_symbols, *dynamic_names;
  struct input_section *symbol_versions, *version_definitions, *version_needs;
  struct input_section *dynamic_relocations, *plt_relocations, *packed_relocations;
  struct input_section *plt, *second_plt, *got, *plt_got, *dynamic;
  struct input_section *copies, *read_only_copies, *frame_index, *plt_frames, *sframe;
};

/* A symbol such as __start_NAME, which marks an end of an output section. */
struct boundary {
  struct symbol *symbol;
  const char *section_name;
  bool is_end;
};

struct segment {
  struct elf_segment header;
  struct output_list sections;
  bool has_file_header, has_program_headers;
  const struct segment_description *description; /* Null unless it comes from PHDRS. */
};

/* One program property of the output. */
struct property {
  uint32_t type;
  uint64_t value;
};

struct dynamic_relocation_pointers VECTOR(const struct dynamic_relocation *);
struct slot_list VECTOR(struct symbol_slots);
struct boundary_list VECTOR(struct boundary);
struct segment_list VECTOR(struct segment);
struct property_list VECTOR(struct property);

/* Owned by ld/symbols/table.c. */
struct symbol_table {
  struct symbol_slot *slots;
  size_t capacity;
};

/* How far the resolution of symbols has come. */
struct resolution {
  /* Each symbol that an archive may be asked for, from the moment that it came to be. */
  struct symbol_list demanded;
  size_t entered_uses, entered_assignments, entered_externs; /* Of the scripts' lists. */
  bool uses_versions;                                        /* See start_using_versions. */
  bool is_repeated;                                          /* This is the round after LTO. */
};

/* Owned by ld/symbols/synthetic.c. */
struct linker_symbols {
  struct boundary_list boundaries;
  struct symbol *header, *tls_base; /* Null unless they are in use. */
};

/* Owned by ld/sections/frames.c. */
struct frame_summary {
  size_t count;           /* Of the functions' unwind records that are kept. */
  atomic_bool has_unread; /* Some .eh_frame could not be parsed. */
};

/* What scan_relocations finds of the output as a whole. */
struct scan_findings {
  atomic_bool uses_tls_module, uses_got_base, uses_static_tls, has_text_relocations;
  unsigned static_uses; /* From uses_needing_nothing. */
};

/* What create_synthetic_sections and size_synthetic_sections put in the GOT, the PLT and the
 * loader's relocations. */
struct linkage_tables {
  struct slot_list slots;
  struct symbol_list plt_symbols;
  const struct plt_form *plt_form;
  const struct input_section *called_plt;  /* .plt or, if there is one, .plt.sec. */
  uint32_t first_call_offset, call_stride; /* Its first entry's offset, and an entry's size. */
  uint32_t tls_module_slot;
  struct dynamic_relocation_list plt_relocations;
  struct dynamic_relocation_pointers other_relocations; /* Sorted. The inputs hold them. */
  struct buffer packed_relocations;
  size_t relative_count;
};

/* From assign_addresses and choose_entry. */
struct key_addresses {
  uint64_t tls_address, thread_pointer, relro_start, relro_end, entry;
};

/* From plan_file. */
struct file_plan {
  uint64_t section_table_offset, size;
  struct output_section *symbol_table, *section_names;
  struct output_list loose_parts;  /* Headers and tables that are no sections. */
  atomic_bool uses_gnu_extensions; /* Indirect functions, unique symbols or retained sections. */
};

/* For --separate-debug-file. Its plan takes the place of the output's while it is being written. */
struct debug_file {
  const char *path; /* Null if there is to be none. */
  struct output_list outputs;
  struct segment_list segments;
  struct file_plan file;
  const struct output_section *link_section; /* In the output. It ends with the file's CRC. */
};

struct link {
  const struct settings *settings;
  const struct link_format *format;
  const struct link_target *target;
  const struct target *machine;
  struct elf_encoding encoding;
  unsigned word_size;
  struct relocation_rule *rules; /* By relocation type. */
  struct script script;
  const char *output_path;
  enum raw_format raw_format; /* RAW_NONE for ELF. */
  uint64_t max_page_size, common_page_size;

  /* Inputs. */
  struct request_list requests;
  struct input_list objects;           /* In link order, with the linker's own first. */
  struct input_list libraries;         /* Those that the output will depend on. */
  struct input_list dependencies;      /* Those that only other libraries depend on. */
  struct name_map libraries_by_soname; /* Every library that has been opened. */
  struct input *internal;
  struct string_list opened_files, default_folders;
  struct loader *loader;
  uint64_t input_size;

  /* Symbols. */
  struct symbol_table symbols_by_name;
  struct symbol_list symbols; /* The global ones, in order of first mention. */
  struct arena symbol_arena;
  const char *import_prefix; /* "__imp_" if a DLL's variable may be used by its plain name. */
  struct resolution resolution;
  struct symbol_list commons;
  struct linker_symbols linker_symbols;
  struct export_rules *export_rules;
  struct version_node_list defined_versions; /* From FIRST_NAMED_VERSION on. */
  struct name_map warnings;  /* From a symbol's name to the text of its .gnu.warning section. */
  struct symbol_list labels; /* Local symbols for code that the linker makes. */
  struct symbol_list roots;  /* The symbols that the command line and the scripts use. */

  /* Sections. */
  struct rule_index *rule_index, *keeping_rules;
  struct pattern_list unique_sections;
  struct section_list mergeable_sections;
  struct frame_summary frames;
  struct name_map keepers; /* For --why-live: from a section's address to its struct keeper. */

  /* What the linker makes. */
  bool is_dynamic; /* The output has a dynamic section. */
  struct synthetic_sections synthetic;
  struct property_list properties;
  bool forbids_copies; /* -z nocopyreloc, or code that needs indirect extern access. */
  struct scan_findings scan;
  struct linkage_tables tables;
  bool has_executable_stack, has_stack_segment;
  struct dynamic_tables *dynamic;
  struct pe_link *pe; /* Null unless the output is a Windows image. */

  /* Layout. */
  struct layout *layout;
  struct output_list outputs; /* Those that are present, in the order of the section table. */
  struct segment_list segments;
  struct key_addresses addresses;
  struct file_plan file;
  struct debug_file debug_file;

  struct statistics *statistics; /* Null without --stats. */
  struct thread_arena arenas[PARALLEL_MAX_THREADS];
};

/* The calling thread's arena. What is in it lasts as long as the program. */
static inline struct arena *link_arena(struct link *link) {
  return &link->arenas[parallel_thread_index()].arena;
}

static inline bool is_shared(const struct link *link) {
  return link->settings->type == TYPE_SHARED;
}

static inline bool is_relocatable(const struct link *link) {
  return link->settings->type == TYPE_RELOCATABLE;
}

static inline bool is_executable(const struct link *link) {
  return link->settings->type == TYPE_FIXED || link->settings->type == TYPE_PIE;
}

/* Whether the output may be loaded at any address. */
static inline bool is_position_independent(const struct link *link) {
  return link->settings->type == TYPE_PIE || link->settings->type == TYPE_SHARED;
}

static inline bool separates_code(const struct link *link) {
  int choice = link->settings->separate_code;
  return link->settings->paging == PAGING_NORMAL &&
         (choice == CHOICE_DEFAULT ? link->target->separates_code : choice == CHOICE_YES);
}

/* Whether a library's undefined symbols are errors, and so its own dependencies are read. */
static inline bool checks_library_needs(const struct link *link) {
  int choice = link->settings->undefined_in_libraries;
  return choice == CHOICE_DEFAULT ? is_executable(link) : choice == CHOICE_YES;
}

static inline bool keeps_relocations(const struct link *link) {
  return is_relocatable(link) || link->settings->emits_relocations;
}

static inline bool keeps_groups(const struct link *link) {
  return is_relocatable(link) && !link->settings->dissolves_groups &&
         !link->script.dissolves_groups;
}

/* A 32-bit number in the byte order of the link. */
static inline uint32_t load_u32(const struct link *link, const uint8_t *at) {
  return (uint32_t)load_uint(at, sizeof(uint32_t), link->encoding.big_endian);
}

static inline void store_u32(const struct link *link, uint8_t *at, uint32_t value) {
  store_uint(at, value, sizeof value, link->encoding.big_endian);
}

/* 1 for a Thumb function, whose value is its address plus that. Otherwise 0. */
static inline unsigned mode_bit_of(const struct link *link, const struct symbol *symbol) {
  return link->machine->has_mode_bit && symbol_is_function(symbol) && symbol->value & 1;
}

static inline struct symbol_slots *slots_of(const struct link *link, const struct symbol *symbol) {
  return &link->tables.slots.items[symbol->slots - 1];
}

/* The section must have been placed. */
static inline uint64_t section_address(const struct input_section *section) {
  return section->output->address + section->offset;
}

/* For one of the linker's tables, which may be missing, or thrown away by a script. */
static inline uint64_t table_address(const struct input_section *section) {
  return section && section->output ? section_address(section) : 0;
}

/* Whether SECTION exists and has bytes in the output. */
static inline bool section_is_used(const struct input_section *section) {
  return section && section->size && section->output;
}

typedef void input_task(struct link *link, struct input *input);

/* Runs TASK for each object, on all cores. */
void for_each_object(struct link *link, input_task *task);

typedef void symbol_task(struct link *link, struct symbol *symbol, void *context);

/* Runs TASK for each symbol of LIST, on all cores. */
void for_each_symbol(struct link *link, const struct symbol_list *list, symbol_task *task,
                     void *context);

#endif
