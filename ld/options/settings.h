/* What the command line asks of a link. */
#ifndef BINLITE_LD_OPTIONS_SETTINGS_H
#define BINLITE_LD_OPTIONS_SETTINGS_H

#include "support/options.h"

enum output_type { TYPE_FIXED, TYPE_PIE, TYPE_SHARED, TYPE_RELOCATABLE };

/* The options that apply to the inputs after them, and that --push-state saves. */
struct input_mode {
  bool is_static, as_needed, whole_archive, copies_needed, is_binary;
};

enum request_kind {
  REQUEST_FILE,
  REQUEST_LIBRARY,      /* -l */
  REQUEST_SYMBOLS_ONLY, /* --just-symbols */
  REQUEST_SCRIPT,       /* -T */
  REQUEST_ASSIGNMENT,   /* --defsym */
  REQUEST_GROUP_START,
  REQUEST_GROUP_END,
  REQUEST_LAZY_START, /* --start-lib */
  REQUEST_LAZY_END,
};

/* One item of the command line, or of a script's INPUT or GROUP, whose position matters. */
struct request {
  enum request_kind kind;
  const char *name;
  struct input_mode mode;
  const char *script; /* The script that names the file, or null. */
};

struct request_list VECTOR(struct request);

struct named_address {
  const char *name;
  uint64_t address;
};

struct named_address_list VECTOR(struct named_address);

/* The last that was given for NAME counts. */
bool find_named_address(const struct named_address_list *list, const char *name, uint64_t *address);

struct remapping {
  const char *pattern, *path;
};

struct remapping_list VECTOR(struct remapping);

struct plugin_request {
  const char *path;
  struct string_list options;
};

struct plugin_request_list VECTOR(struct plugin_request);

/* An option with a default that depends on the rest of the link. */
enum choice { CHOICE_DEFAULT, CHOICE_YES, CHOICE_NO };

enum reaction { REACT_DEFAULT, REACT_IGNORE, REACT_WARN, REACT_ERROR };
enum strip { STRIP_NOTHING, STRIP_DEBUG, STRIP_ALL };
enum discard { DISCARD_MERGED_TEMPORARIES, DISCARD_NOTHING, DISCARD_TEMPORARIES, DISCARD_LOCALS };
enum symbolic { SYMBOLIC_NONE, SYMBOLIC_FUNCTIONS, SYMBOLIC_ALL };
enum paging { PAGING_NORMAL, PAGING_NONE, PAGING_NONE_WRITABLE };
enum hash_style { HASH_STYLE_SYSV = 1, HASH_STYLE_GNU = 2 };
enum folding { FOLD_NOTHING, FOLD_SAFE, FOLD_ALL };
enum orphan_handling { ORPHANS_PLACE, ORPHANS_WARN, ORPHANS_ERROR, ORPHANS_DISCARD };
enum common_order { COMMONS_UNSORTED, COMMONS_DESCENDING, COMMONS_ASCENDING };
enum sorting { SORT_UNSPECIFIED, SORT_NEVER, SORT_NAME, SORT_ALIGNMENT, SORT_PRIORITY };

enum build_id_style {
  BUILD_ID_NONE,
  BUILD_ID_FAST,
  BUILD_ID_SHORT, /* The first 128 bits of the fast one. */
  BUILD_ID_SHA1,
  BUILD_ID_MD5,
  BUILD_ID_RANDOM,
  BUILD_ID_GIVEN,
};

/* An int here holds the enum that is named beside it, since the option parser stores ints. */
struct settings {
  /* Inputs. */
  struct request_list requests;
  struct string_list search_folders, dependency_folders;
  struct plugin_request_list plugins;
  struct remapping_list remappings;
  const char *sysroot, *emulation, *default_script, *ordering_file;
  bool keeps_plugin_files, is_little_endian, is_big_endian, only_given_folders,
      quiet_search_mismatch, allows_mismatch;

  /* The output. */
  const char *output, *output_format, *entry, *import_library;
  int type;        /* enum output_type */
  int strip;       /* enum strip */
  int discard;     /* enum discard */
  int compression; /* enum elf_compression */
  int build_id;    /* enum build_id_style */
  const char *build_id_digits, *package_metadata, *retained_symbols_file;
  bool emits_relocations, keeps_failed_output, forces_exe_suffix, unique_local_names;
  bool gdb_index, merges_debug_names;
  const char *debug_file; /* Empty for the default name, and null for none. */
  bool writes_version, omits_section_table, seals_memory, frame_index, plt_frames, discards_sframe;

  /* Symbols. */
  struct string_list undefined, required, wrapped, traced, ignored_undefined;
  int undefined_in_objects, undefined_in_libraries; /* enum choice: whether to report them. */
  int defines_commons;                              /* enum choice */
  int common_order;                                 /* enum common_order */
  int boundary_visibility;
  bool allows_duplicates, rejects_absolute_duplicates, keeps_common_type;

  /* Dynamic linking. */
  const char *soname, *interpreter, *init_function, *fini_function;
  struct string_list run_paths, auxiliaries, filters, audits, dependency_audits;
  struct string_list version_scripts, dynamic_lists, exported_lists, exported, excluded_archives;
  struct string_list listed_cxx_names;
  int symbolic;               /* enum symbolic */
  int hash_style;             /* A set of enum hash_style. */
  int dynamic_undefined_weak; /* enum choice */
  int text_relocations;       /* enum reaction */
  uint64_t flags, flags_1, spare_dynamic_tags;
  bool no_interpreter, exports_all, lists_data, new_tags, binds_now, loads_once;
  bool no_copy_relocations, packs_relative, rejects_undefined_version, default_version;
  int indirect_extern_access; /* enum choice */

  /* Sections and layout. */
  struct named_address_list section_starts, segment_starts;
  struct string_list unique_sections;
  const char *symbol_order_file;
  bool orders_quietly;
  int paging;           /* enum paging */
  int folding;          /* enum folding */
  int orphans;          /* enum orphan_handling */
  int sorting;          /* enum sorting */
  int executable_stack; /* enum choice */
  int separate_code;    /* enum choice */
  uint64_t max_page_size, common_page_size, stack_size, optimization;
  bool collects_garbage, keeps_exported, collects_bounded, dissolves_groups, unique_orphans;
  bool relro, joins_constants, relaxes, checks_overflow;
  int checks_sections; /* enum choice. By default, all but relocatable outputs are checked. */

  /* Reports. */
  const char *map_file, *dependency_file, *error_script, *extraction_file;
  const char *statistics_file; /* Empty for standard error, and null for none. */
  struct string_list explained_symbols;
  int demangling;     /* enum demangle_style */
  int warns_of_stack; /* enum choice. By default, only if an object makes the stack executable. */
  bool fails_on_stack, accepts_writable_code, fails_on_writable_code;
  unsigned trace_level;
  bool prints_version, prints_emulations, prints_format, prints_sysroot, verbose;
  bool prints_garbage, prints_folds, prints_memory, prints_relative;
  bool cross_references, maps_discarded, maps_locals, maps_as_json;
  bool fatal_warnings, no_warnings, warns_common, warns_once, warns_alignment, undefined_warns;
};

/* The file that stands for NAME under --remap-inputs, or null if it is to be left out. */
const char *remapped_input(const struct settings *settings, const char *name);

/* A mistake, --help and --version end the program. */
const struct settings *parse_settings(int argc, char **argv);

#endif
