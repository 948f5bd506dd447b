/* Talking to the compiler's plugin for link-time optimisation. A file that the plugin claims takes
   part in resolution as a stand-in with the same symbols. The plugin is then told what became of
   each, compiles, and hands back real objects. It is loaded only if an input needs it. */
#include "bfdlite/plugin/gcc_symbols.h"
#include "bfdlite/plugin/interface.h"
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { COMPATIBLE_LINKER_VERSION = 246 };

struct claim {
  struct input *input;
  struct plugin_input file;
  struct span bytes;
  struct image stand_in;
  struct string_list comdat_keys; /* For each of its symbols. Null for one in no group. */
};

struct hook_list VECTOR(plugin_hook *);

/* The plugin's callbacks carry no context. */
static struct {
  struct link *link;
  struct VECTOR(plugin_claim_hook *) claim_hooks;
  struct hook_list compile_hooks, cleanup_hooks;
  struct request_list results;
  struct name_map descriptors; /* By path. Some plugins go on using one after the claim. */
} host;

static enum plugin_status register_claim(plugin_claim_hook *hook) {
  VECTOR_PUSH(&host.claim_hooks, hook);
  return PLUGIN_OK;
}

static enum plugin_status register_compile(plugin_hook *hook) {
  VECTOR_PUSH(&host.compile_hooks, hook);
  return PLUGIN_OK;
}

static enum plugin_status register_cleanup(plugin_hook *hook) {
  VECTOR_PUSH(&host.cleanup_hooks, hook);
  return PLUGIN_OK;
}

static const char *copy_text(const char *text) {
  return arena_copy_string(link_arena(host.link), string_of(text));
}

static struct image_symbol stand_in_for(const struct plugin_symbol *symbol) {
  static const uint8_t visibilities[] = {STV_DEFAULT, STV_PROTECTED, STV_INTERNAL, STV_HIDDEN};
  static const uint8_t types[] = {STT_NOTYPE, STT_FUNC, STT_OBJECT};
  enum plugin_symbol_kind kind = plugin_kind_of(symbol);
  bool is_defined = kind == PLUGIN_DEFINED || kind == PLUGIN_WEAK_DEFINED;
  bool is_weak = kind == PLUGIN_WEAK_DEFINED || kind == PLUGIN_WEAK_UNDEFINED;
  return (struct image_symbol){
      .name = copy_text(symbol->name),
      .value = kind == PLUGIN_COMMON,
      .size = symbol->size,
      .special_section = is_defined              ? SHN_ABS
                         : kind == PLUGIN_COMMON ? SHN_COMMON
                                                 : SHN_UNDEF,
      .binding = is_weak ? STB_WEAK : STB_GLOBAL,
      .type = types[plugin_type_of(symbol) % COUNT_OF(types)],
      .other = visibilities[(unsigned)symbol->visibility % COUNT_OF(visibilities)],
  };
}

static enum plugin_status add_symbols(void *handle, int count,
                                      const struct plugin_symbol *symbols) {
  struct claim *claim = handle;
  for (int i = 0; i < count; i++) {
    struct image_symbol symbol = stand_in_for(&symbols[i]);
    const char *key = symbol.special_section == SHN_ABS ? symbols[i].comdat_key : NULL;
    image_add_symbol(&claim->stand_in, &symbol);
    VECTOR_PUSH(&claim->comdat_keys, key && *key ? copy_text(key) : NULL);
  }
  return PLUGIN_OK;
}

/* The export rule looks at a symbol's type, which is otherwise read along with its section. */
static bool is_exported_from_ir(struct link *link, struct symbol *symbol) {
  symbol->type = stored_symbol(symbol->file, symbol->index).type;
  return decide_export(link, symbol).is_exported;
}

static enum plugin_resolution resolution_of(const struct input *input, uint32_t index) {
  struct link *link = host.link;
  struct symbol *symbol = input->symbols[index];
  bool is_reference = input->keys[index - input->first_global].rank == RANK_NONE;
  if (symbol->is_assigned)
    return is_reference ? PLUGIN_RESOLVED_IN_OBJECT : PLUGIN_PREEMPTED_BY_OBJECT;
  if (symbol->state == SYMBOL_UNDEFINED)
    return is_reference ? PLUGIN_UNRESOLVED : PLUGIN_PREEMPTED_BY_OBJECT;
  bool is_in_ir = symbol->file->kind == INPUT_IR;
  if (is_reference)
    return symbol->state == SYMBOL_SHARED    ? PLUGIN_RESOLVED_IN_LIBRARY
           : is_in_ir && !symbol->is_wrapped ? PLUGIN_RESOLVED_IN_IR
                                             : PLUGIN_RESOLVED_IN_OBJECT;
  if (symbol->file != input || symbol->index != index)
    return is_in_ir ? PLUGIN_PREEMPTED_BY_IR : PLUGIN_PREEMPTED_BY_OBJECT;
  if (symbol->is_seen_outside_ir || symbol->has_version_suffix || is_relocatable(link))
    return PLUGIN_PREVAILS;
  return is_exported_from_ir(link, symbol) ? PLUGIN_PREVAILS_IR_ONLY_EXPORTED
                                           : PLUGIN_PREVAILS_IR_ONLY;
}

static enum plugin_status get_symbols(const void *handle, int count,
                                      struct plugin_symbol *symbols) {
  const struct input *input = ((const struct claim *)handle)->input;
  if (!input->is_resolved)
    return PLUGIN_NO_SYMBOLS;
  if ((uint32_t)count > input->symbol_count - input->first_global)
    return PLUGIN_BAD_HANDLE;
  for (int i = 0; i < count; i++)
    symbols[i].resolution = (int)resolution_of(input, input->first_global + (uint32_t)i);
  return PLUGIN_OK;
}

/* The first version of the call has no word for a symbol that only the dynamic table needs. */
static enum plugin_status get_symbols_v1(const void *handle, int count,
                                         struct plugin_symbol *symbols) {
  enum plugin_status status = get_symbols(handle, count, symbols);
  for (int i = 0; i < count; i++)
    if (symbols[i].resolution == PLUGIN_PREVAILS_IR_ONLY_EXPORTED)
      symbols[i].resolution = PLUGIN_PREVAILS;
  return status;
}

static enum plugin_status add_result(enum request_kind kind, const char *name) {
  struct input_mode mode = {.is_static = host.link->loader->last_mode.is_static, .as_needed = true};
  VECTOR_PUSH(&host.results, (struct request){kind, copy_text(name), mode, NULL});
  return PLUGIN_OK;
}

static enum plugin_status add_file(const char *path) { return add_result(REQUEST_FILE, path); }

static enum plugin_status add_named_library(const char *name) {
  return add_result(REQUEST_LIBRARY, name);
}

static enum plugin_status add_folder(const char *path) {
  VECTOR_PUSH(&host.link->script.search_folders, copy_text(path));
  return PLUGIN_OK;
}

static enum plugin_status take_message(int level, const char *format, ...) {
  struct writer text = {0};
  va_list arguments;
  va_start(arguments, format);
  write_vformat(&text, format, arguments);
  va_end(arguments);
  if (level == PLUGIN_LEVEL_FATAL)
    fatal("%s", writer_c_string(&text));
  if (level == PLUGIN_LEVEL_INFO)
    report_note("%s", writer_c_string(&text));
  else
    react(host.link, level == PLUGIN_LEVEL_ERROR ? REACT_ERROR : REACT_WARN, "%s",
          writer_c_string(&text));
  writer_release(&text);
  return PLUGIN_OK;
}

static enum plugin_status get_input_file(const void *handle, struct plugin_input *file) {
  *file = ((const struct claim *)handle)->file;
  return PLUGIN_OK;
}

static enum plugin_status release_input_file(const void *handle) {
  (void)handle;
  return PLUGIN_OK;
}

static enum plugin_status get_view(const void *handle, const void **view) {
  *view = ((const struct claim *)handle)->bytes.data;
  return PLUGIN_OK;
}

static void load_plugin(const struct link *link, const struct plugin_request *request) {
  static const int outputs[] = {[TYPE_FIXED] = PLUGIN_OUTPUT_EXECUTABLE,
                                [TYPE_PIE] = PLUGIN_OUTPUT_PIE,
                                [TYPE_SHARED] = PLUGIN_OUTPUT_SHARED,
                                [TYPE_RELOCATABLE] = PLUGIN_OUTPUT_RELOCATABLE};
  const struct plugin_transfer_entry fixed[] = {
      {PLUGIN_TAG_MESSAGE, .message = take_message},
      {PLUGIN_TAG_API_VERSION, .number = PLUGIN_API_VERSION},
      {PLUGIN_TAG_GNU_LD_VERSION, .number = COMPATIBLE_LINKER_VERSION},
      {PLUGIN_TAG_LINKER_OUTPUT, .number = outputs[link->settings->type]},
      {PLUGIN_TAG_OUTPUT_NAME, .text = link->output_path},
      {PLUGIN_TAG_REGISTER_CLAIM_FILE, .register_claim_hook = register_claim},
      {PLUGIN_TAG_REGISTER_ALL_SYMBOLS_READ, .register_hook = register_compile},
      {PLUGIN_TAG_REGISTER_CLEANUP, .register_hook = register_cleanup},
      {PLUGIN_TAG_ADD_SYMBOLS, .add_symbols = add_symbols},
      {PLUGIN_TAG_ADD_SYMBOLS_V2, .add_symbols = add_symbols},
      {PLUGIN_TAG_GET_SYMBOLS, .get_symbols = get_symbols_v1},
      {PLUGIN_TAG_GET_SYMBOLS_V2, .get_symbols = get_symbols},
      {PLUGIN_TAG_GET_SYMBOLS_V3, .get_symbols = get_symbols},
      {PLUGIN_TAG_ADD_INPUT_FILE, .add_path = add_file},
      {PLUGIN_TAG_ADD_INPUT_LIBRARY, .add_path = add_named_library},
      {PLUGIN_TAG_SET_EXTRA_LIBRARY_PATH, .add_path = add_folder},
      {PLUGIN_TAG_GET_INPUT_FILE, .get_input_file = get_input_file},
      {PLUGIN_TAG_RELEASE_INPUT_FILE, .release_input_file = release_input_file},
      {PLUGIN_TAG_GET_VIEW, .get_view = get_view},
  };
  struct plugin_transfer_entry *transfer_vector =
      ARENA_ARRAY(link_arena(host.link), struct plugin_transfer_entry,
                  COUNT_OF(fixed) + request->options.count + 1);
  memcpy(transfer_vector, fixed, sizeof fixed);
  for (size_t i = 0; i < request->options.count; i++)
    transfer_vector[COUNT_OF(fixed) + i] =
        (struct plugin_transfer_entry){PLUGIN_TAG_OPTION, .text = request->options.items[i]};
  void *library = dlopen(request->path, RTLD_NOW);
  plugin_onload *onload = library ? (plugin_onload *)dlsym(library, PLUGIN_ENTRY_NAME) : NULL;
  if (!onload)
    fatal("%s: error loading plugin: %s", request->path, dlerror());
  if (onload(transfer_vector) != PLUGIN_OK)
    fatal("%s: the plugin did not start", request->path);
}

static void run_hooks(struct hook_list *hooks) {
  struct hook_list taken = *hooks;
  *hooks = (struct hook_list){0};
  for (size_t i = 0; i < taken.count; i++)
    if (taken.items[i]() != PLUGIN_OK)
      report_error("the plugin for link-time optimisation has failed");
  VECTOR_RELEASE(&taken);
}

void finish_plugins(void) {
  if (host.link && !host.link->settings->keeps_plugin_files)
    run_hooks(&host.cleanup_hooks);
}

/* Each file that a plugin is offered stays open. */
static void allow_many_files(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static void load_plugins(struct link *link) {
  host.link = link;
  allow_many_files();
  for (size_t i = 0; i < link->settings->plugins.count; i++)
    load_plugin(link, &link->settings->plugins.items[i]);
  atexit(finish_plugins); /* Their temporary files go even if the link fails. */
}

static int descriptor_of(const char *path) {
  struct name_entry *entry = name_map_insert(&host.descriptors, string_of(path));
  if (!entry->number) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
      fatal("%s: %s", path, strerror(errno));
    entry->number = (uint64_t)descriptor + 1;
  }
  return (int)(entry->number - 1);
}

static bool is_claimed(struct claim *claim) {
  int claimed = false;
  for (size_t i = 0; i < host.claim_hooks.count && !claimed; i++)
    if (host.claim_hooks.items[i](&claim->file, &claimed) != PLUGIN_OK)
      bad_input(host.link, claim->input, "the plugin cannot read it");
  return claimed;
}

/* Each COMDAT key is a group, so that a real object's group and this one exclude each other. */
static void make_groups(struct link *link, struct input *input, const struct string_list *keys) {
  struct name_map numbers = {0};
  input->groups = ARENA_ARRAY(link_arena(link), struct group, keys->count);
  for (size_t i = 0; i < keys->count; i++) {
    if (!keys->items[i])
      continue;
    struct string signature = string_of(keys->items[i]);
    struct name_entry *entry = name_map_insert(&numbers, signature);
    if (!entry->number) {
      input->groups[input->group_count] =
          (struct group){.file = input, .signature = signature, .is_comdat = true};
      entry->number = ++input->group_count;
    }
    input->keys[i].group = (uint32_t)entry->number;
  }
  name_map_release(&numbers);
}

void offer_to_plugins(struct link *link, struct input *input) {
  if (link->loader->has_compiled && is_relocatable(link))
    return;
  if (!host.link)
    load_plugins(link);
  struct claim *claim = ARENA_NEW(link_arena(link), struct claim);
  claim->input = input;
  claim->bytes = input->elf.bytes;
  claim->file = (struct plugin_input){input->stored_path, descriptor_of(input->stored_path),
                                      (off_t)input->stored_offset, (off_t)claim->bytes.size, claim};
  image_init(&claim->stand_in, link->encoding, ET_REL, link->machine->machine, false);
  if (link->loader->has_compiled || !is_claimed(claim)) {
    image_release(&claim->stand_in);
    if (has_only_ir(input) && !(is_relocatable(link) && input->table.count))
      bad_input(link, input, "plugin needed to handle lto object");
    return;
  }
  input->kind = INPUT_IR;
  input->elf.bytes = object_from_image(link, &claim->stand_in);
  input->is_made_as_elf = true;
  input->coff = NULL;
  input->is_parsed = false;
  input->group_count = 0;
  input->group_of_section = NULL;
  parse_object(link, input);
  make_groups(link, input, &claim->comdat_keys);
  VECTOR_RELEASE(&claim->comdat_keys);
}

static void list_gcc_definitions(struct span bytes, struct name_map *names) {
  for (struct cursor table = cursor_over(bytes, false); !cursor_at_end(&table) && !table.failed;) {
    struct gcc_symbol symbol = gcc_read_symbol(&table);
    if (!table.failed && symbol.kind == PLUGIN_DEFINED)
      name_map_insert(names, string_of(symbol.name));
  }
}

/* GCC's plugin compiles every file that it has claimed, so its symbols are read without it. LLVM's
   leaves out a file that it is later told has no symbols. */
void list_ir_variables(struct link *link, struct input *input, struct name_map *names) {
  if (is_bitcode(input->elf.bytes)) {
    offer_to_plugins(link, input);
    list_object_variables(input, names);
    return;
  }
  for (uint32_t i = 1; i < input->elf.section_count; i++) {
    struct elf_section header = section_header(input, i);
    const char *section = elf_section_name(&input->elf, &header);
    struct span bytes;
    if (section && starts_with(section, GCC_SYMBOLS_PREFIX) &&
        elf_section_bytes(&input->elf, &header, &bytes, NULL))
      list_gcc_definitions(bytes, names);
  }
}

/* With -r, GCC writes intermediate code again unless it has been offered a file of machine code.
   Other linkers would take an output with both for intermediate code alone, and lose the rest. */
static void show_machine_code(struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++) {
    struct input *input = link->objects.items[i];
    if (input->kind == INPUT_OBJECT && !input->has_ir && !input->drops_ir) {
      offer_to_plugins(link, input);
      return;
    }
  }
}

const struct request_list *run_plugins(struct link *link) {
  if (is_relocatable(link))
    show_machine_code(link);
  run_hooks(&host.compile_hooks);
  return &host.results;
}
