/* A plugin is loaded the first time that an input needs it, and then stays loaded. */
#include "bfdlite/plugin/symbols.h"

#include "bfdlite/coff/file.h"
#include "bfdlite/plugin/interface.h"
#include "support/descriptor.h"
#include "support/memory.h"
#include "support/vector.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define INSTALLED_PLUGINS "/usr/lib/bfd-plugins/*"
#define GCC_SECTION_PREFIX ".gnu.lto_"
#define BITCODE_MAGIC "BC\xc0\xde"

struct plugin {
  const char *path;
  bool was_tried;
  plugin_claim_hook *claim; /* Null if it did not load. */
};

/* The plugin's callbacks carry no context, and plugins are not thread-safe. So the library has
   this one piece of global state, behind a lock. */
static struct {
  pthread_mutex_t lock;
  struct VECTOR(struct plugin) plugins;
  bool has_listed;
  struct plugin *loading;
  struct error complaint; /* The last error that a plugin sent. */
} host = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* What a claim adds its symbols to. */
struct claim {
  struct arena *arena;
  struct object_symbols *symbols;
};

static const struct object_section text_section = {.name = "", .flags = OBJECT_SECTION_CODE};
static const struct object_section data_section = {.name = "", .flags = OBJECT_SECTION_DATA};
static const struct object_section bss_section = {.name = "", .flags = OBJECT_SECTION_ALLOC};

static bool is_gcc_section(const char *name) {
  return name && name[0] == '.' && name[1] == 'g' && starts_with(name, GCC_SECTION_PREFIX);
}

static bool is_gcc_coff_object(struct span bytes) {
  struct coff_file file;
  if (!coff_open(&file, bytes, NULL) || file.is_image)
    return false;
  for (uint32_t i = 0; i < file.section_count; i++)
    if (string_starts_with(coff_section_at(&file, i).name, GCC_SECTION_PREFIX))
      return true;
  return false;
}

bool plugin_is_needed(struct span bytes) {
  struct elf_file file;
  if (!elf_has_magic(bytes))
    return span_starts_with(bytes, BITCODE_MAGIC, strlen(BITCODE_MAGIC)) ||
           is_gcc_coff_object(bytes);
  if (!elf_open(&file, bytes, NULL) || file.header.type != ET_REL)
    return false;
  for (uint32_t i = 1; i < file.section_count; i++) {
    struct elf_section section = elf_section_at(&file, i);
    if (is_gcc_section(elf_section_name(&file, &section)))
      return true;
  }
  return false;
}

bool plugin_is_needed_for(const struct object *object) {
  if (object->coff)
    return is_gcc_coff_object(object->bytes);
  if (!object->elf || object->elf->header.type != ET_REL)
    return false;
  for (uint32_t i = 0; i < object->section_count; i++)
    if (is_gcc_section(object->sections[i].name))
      return true;
  return false;
}

static const struct object_section *section_of(const struct plugin_symbol *symbol) {
  enum plugin_symbol_kind kind = plugin_kind_of(symbol);
  if (kind == PLUGIN_UNDEFINED || kind == PLUGIN_WEAK_UNDEFINED)
    return &object_undefined_section;
  if (kind == PLUGIN_COMMON)
    return &object_common_section;
  if (plugin_type_of(symbol) != PLUGIN_TYPE_VARIABLE)
    return &text_section;
  return plugin_section_of(symbol) == PLUGIN_SECTION_BSS ? &bss_section : &data_section;
}

static uint16_t flags_of(const struct plugin_symbol *symbol) {
  enum plugin_symbol_kind kind = plugin_kind_of(symbol);
  if (kind == PLUGIN_WEAK_DEFINED || kind == PLUGIN_WEAK_UNDEFINED)
    return OBJECT_SYMBOL_WEAK;
  return kind == PLUGIN_DEFINED ? OBJECT_SYMBOL_GLOBAL : 0;
}

static enum plugin_status add_symbols(void *handle, int count,
                                      const struct plugin_symbol *symbols) {
  struct claim *claim = handle;
  struct object_symbol *items = ARENA_ARRAY(claim->arena, struct object_symbol, (size_t)count);
  for (int i = 0; i < count; i++)
    items[i] = (struct object_symbol){
        .name = arena_copy_string(claim->arena, string_of(symbols[i].name)),
        .section = section_of(&symbols[i]),
        .flags = flags_of(&symbols[i]),
    };
  *claim->symbols = (struct object_symbols){items, (size_t)count};
  return PLUGIN_OK;
}

static enum plugin_status register_claim_hook(plugin_claim_hook *hook) {
  host.loading->claim = hook;
  return PLUGIN_OK;
}

static enum plugin_status take_message(int level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (level >= PLUGIN_LEVEL_ERROR)
    vsnprintf(host.complaint.message, sizeof host.complaint.message, format, arguments);
  va_end(arguments);
  return PLUGIN_OK;
}

static void load(struct plugin *plugin) {
  struct plugin_transfer_entry transfer_vector[] = {
      {PLUGIN_TAG_MESSAGE, .message = take_message},
      {PLUGIN_TAG_REGISTER_CLAIM_FILE, .register_claim_hook = register_claim_hook},
      {PLUGIN_TAG_ADD_SYMBOLS, .add_symbols = add_symbols},
      {PLUGIN_TAG_ADD_SYMBOLS_V2, .add_symbols = add_symbols},
      {.tag = PLUGIN_TAG_END},
  };
  plugin->was_tried = true;
  void *library = dlopen(plugin->path, RTLD_NOW);
  plugin_onload *onload = library ? (plugin_onload *)dlsym(library, PLUGIN_ENTRY_NAME) : NULL;
  host.loading = plugin;
  if (!onload)
    error_set(&host.complaint, "%s", dlerror());
  else if (onload(transfer_vector) != PLUGIN_OK)
    plugin->claim = NULL;
}

/* The list is never freed, so neither are the paths in it. */
static void list_plugins(const char *chosen_path) {
  host.has_listed = true;
  if (chosen_path)
    VECTOR_PUSH(&host.plugins, (struct plugin){.path = chosen_path});
  glob_t installed;
  if (glob(INSTALLED_PLUGINS, 0, NULL, &installed) != 0)
    return;
  /* Backwards, GCC's small plugin comes before LLVM's, which is slow to load. */
  for (size_t i = installed.gl_pathc; i-- > 0;)
    VECTOR_PUSH(&host.plugins, (struct plugin){.path = installed.gl_pathv[i]});
}

static bool offer_to_plugins(const char *plugin_path, const struct plugin_input *input,
                             struct error *error) {
  int claimed = false;
  pthread_mutex_lock(&host.lock);
  if (!host.has_listed)
    list_plugins(plugin_path);
  error_set(&host.complaint, "no plugin can read it");
  for (size_t i = 0; i < host.plugins.count && !claimed; i++) {
    struct plugin *plugin = &host.plugins.items[i];
    if (!plugin->was_tried)
      load(plugin);
    if (plugin->claim && plugin->claim(input, &claimed) != PLUGIN_OK)
      claimed = false;
  }
  if (!claimed)
    error_set(error, "%s", host.complaint.message);
  pthread_mutex_unlock(&host.lock);
  return claimed;
}

bool plugin_read_symbols(const char *plugin_path, struct span bytes, struct arena *arena,
                         struct object_symbols *symbols, struct error *error) {
  *symbols = (struct object_symbols){0};
  struct claim claim = {arena, symbols};
  /* A plugin reads from a descriptor, and the bytes may be in no file, or deep inside one. */
  struct plugin_input input = {
      .name = "object",
      .descriptor = memfd_create("object", MFD_CLOEXEC),
      .size = (off_t)bytes.size,
      .handle = &claim,
  };
  if (input.descriptor < 0 || !write_fully_at(input.descriptor, 0, bytes))
    out_of_memory();
  bool succeeded = offer_to_plugins(plugin_path, &input, error);
  close(input.descriptor);
  return succeeded;
}
