/* The linker plugin interface, through which a compiler's plugin reads and compiles its own
   link-time-optimisation objects. The numbers and layouts here are that interface's ABI. */
#ifndef BINLITE_BFDLITE_PLUGIN_INTERFACE_H
#define BINLITE_BFDLITE_PLUGIN_INTERFACE_H

#include <stdint.h>
#include <sys/types.h>

enum { PLUGIN_API_VERSION = 1 };

/* The function that a plugin exports, of type plugin_onload. */
#define PLUGIN_ENTRY_NAME "onload"

enum plugin_status { PLUGIN_OK, PLUGIN_NO_SYMBOLS, PLUGIN_BAD_HANDLE, PLUGIN_ERROR };

enum plugin_output {
  PLUGIN_OUTPUT_RELOCATABLE,
  PLUGIN_OUTPUT_EXECUTABLE,
  PLUGIN_OUTPUT_SHARED,
  PLUGIN_OUTPUT_PIE,
};

enum plugin_level {
  PLUGIN_LEVEL_INFO,
  PLUGIN_LEVEL_WARNING,
  PLUGIN_LEVEL_ERROR,
  PLUGIN_LEVEL_FATAL,
};

/* A file that the plugin may claim. An archive member is the archive's name and an offset. */
struct plugin_input {
  const char *name;
  int descriptor;
  off_t offset, size;
  void *handle; /* The host's own, which the plugin passes back. */
};

enum plugin_symbol_kind {
  PLUGIN_DEFINED,
  PLUGIN_WEAK_DEFINED,
  PLUGIN_UNDEFINED,
  PLUGIN_WEAK_UNDEFINED,
  PLUGIN_COMMON,
};

enum plugin_symbol_type { PLUGIN_TYPE_UNKNOWN, PLUGIN_TYPE_FUNCTION, PLUGIN_TYPE_VARIABLE };

enum plugin_section_kind { PLUGIN_SECTION_DEFAULT, PLUGIN_SECTION_BSS };

/* The order is not ELF's. */
enum plugin_visibility {
  PLUGIN_VISIBILITY_DEFAULT,
  PLUGIN_VISIBILITY_PROTECTED,
  PLUGIN_VISIBILITY_INTERNAL,
  PLUGIN_VISIBILITY_HIDDEN,
};

/* What the link made of a symbol. "IR" is the plugin's own kind of object. */
enum plugin_resolution {
  PLUGIN_RESOLUTION_UNKNOWN,
  PLUGIN_UNRESOLVED,
  PLUGIN_PREVAILS,                  /* This definition wins, and ordinary code uses it. */
  PLUGIN_PREVAILS_IR_ONLY,          /* It wins, and only IR uses it. */
  PLUGIN_PREEMPTED_BY_OBJECT,       /* An ordinary object's definition wins over this one. */
  PLUGIN_PREEMPTED_BY_IR,           /* Another IR definition wins over this one. */
  PLUGIN_RESOLVED_IN_IR,            /* This reference is to a definition in IR, */
  PLUGIN_RESOLVED_IN_OBJECT,        /* in an ordinary object, */
  PLUGIN_RESOLVED_IN_LIBRARY,       /* or in a shared library. */
  PLUGIN_PREVAILS_IR_ONLY_EXPORTED, /* Only IR uses it here, but it is visible from outside. */
};

struct plugin_symbol {
  char *name, *version;
  /* From the lowest byte up: the kind and, with PLUGIN_TAG_ADD_SYMBOLS_V2, the type and the
     section kind. */
  uint32_t description;
  int visibility;
  uint64_t size;
  char *comdat_key;
  int resolution;
};

static inline enum plugin_symbol_kind plugin_kind_of(const struct plugin_symbol *symbol) {
  return (enum plugin_symbol_kind)(symbol->description & 0xff);
}

static inline enum plugin_symbol_type plugin_type_of(const struct plugin_symbol *symbol) {
  return (enum plugin_symbol_type)(symbol->description >> 8 & 0xff);
}

static inline enum plugin_section_kind plugin_section_of(const struct plugin_symbol *symbol) {
  return (enum plugin_section_kind)(symbol->description >> 16 & 0xff);
}

/* The plugin's hooks. */
typedef enum plugin_status plugin_claim_hook(const struct plugin_input *input, int *claimed);
typedef enum plugin_status plugin_hook(void);

enum plugin_tag {
  PLUGIN_TAG_END = 0,
  PLUGIN_TAG_API_VERSION = 1,
  PLUGIN_TAG_LINKER_OUTPUT = 3,
  PLUGIN_TAG_OPTION = 4,
  PLUGIN_TAG_REGISTER_CLAIM_FILE = 5,
  PLUGIN_TAG_REGISTER_ALL_SYMBOLS_READ = 6,
  PLUGIN_TAG_REGISTER_CLEANUP = 7,
  PLUGIN_TAG_ADD_SYMBOLS = 8,
  PLUGIN_TAG_GET_SYMBOLS = 9,
  PLUGIN_TAG_ADD_INPUT_FILE = 10,
  PLUGIN_TAG_MESSAGE = 11,
  PLUGIN_TAG_GET_INPUT_FILE = 12,
  PLUGIN_TAG_RELEASE_INPUT_FILE = 13,
  PLUGIN_TAG_ADD_INPUT_LIBRARY = 14,
  PLUGIN_TAG_OUTPUT_NAME = 15,
  PLUGIN_TAG_SET_EXTRA_LIBRARY_PATH = 16,
  PLUGIN_TAG_GNU_LD_VERSION = 17, /* 100 * major + minor. */
  PLUGIN_TAG_GET_VIEW = 18,
  PLUGIN_TAG_GET_SYMBOLS_V2 = 25, /* May give PLUGIN_PREVAILS_IR_ONLY_EXPORTED. */
  PLUGIN_TAG_GET_SYMBOLS_V3 = 28, /* Also PLUGIN_NO_SYMBOLS, for a file left out of the link. */
  PLUGIN_TAG_ADD_SYMBOLS_V2 = 33,
};

/* An entry of the transfer vector, in which the host hands a plugin its settings and callbacks. The
   vector ends with PLUGIN_TAG_END. */
struct plugin_transfer_entry {
  enum plugin_tag tag;
  union {
    int number;
    const char *text;
    enum plugin_status (*register_claim_hook)(plugin_claim_hook *hook);
    enum plugin_status (*register_hook)(plugin_hook *hook);
    enum plugin_status (*add_symbols)(void *handle, int count, const struct plugin_symbol *symbols);
    enum plugin_status (*get_symbols)(const void *handle, int count, struct plugin_symbol *symbols);
    enum plugin_status (*add_path)(const char *path); /* A file, a library or a search folder. */
    enum plugin_status (*message)(int level, const char *format, ...);
    enum plugin_status (*get_input_file)(const void *handle, struct plugin_input *input);
    enum plugin_status (*release_input_file)(const void *handle);
    enum plugin_status (*get_view)(const void *handle, const void **view);
  };
};

typedef enum plugin_status plugin_onload(struct plugin_transfer_entry *transfer_vector);

#endif
