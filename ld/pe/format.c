/* The tables of hooks for Windows, and the start of such a link. */
#include "bfdlite/coff/encode.h"
#include "bfdlite/coff/import.h"
#include "bfdlite/coff/resource.h"
#include "bfdlite/elf/compression.h"
#include "ld/pe/pe.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/target/targets.h"
#include "ld/target/x86/x86.h"
#include "support/output_file.h"

#include <time.h>

#define PROGRAM_BASE UINT64_C(0x140000000)
#define DLL_BASE UINT64_C(0x180000000)

static const struct target *machine_of(struct span bytes) {
  if (!coff_is_import(bytes))
    return coff_target_of(bytes);
  struct coff_import import;
  coff_read_import(&import, bytes, NULL);
  return import.target;
}

static const struct library_name *library_names(struct link *link) {
  const struct library_name names[] = {
      {"lib", ".dll.a", true},
      {"", ".dll.a", true},
      {"lib", ".a", false},
      {"", ".lib", false},
      {"lib", ".lib", false},
      {pe_settings.dll_prefix ? pe_settings.dll_prefix : "lib", ".dll", true},
      {"lib", ".dll", true},
      {"", ".dll", true},
      {0},
  };
  return arena_copy(link_arena(link), names, sizeof names);
}

static void list_folders(struct link *link) {
  VECTOR_PUSH(&link->default_folders,
              arena_printf(link_arena(link), "=/usr/%s/lib", link->machine->triple));
}

static const char *usual_entry(const struct link *link) {
  uint16_t subsystem = link->pe->header.subsystem;
  return is_shared(link)                     ? "DllMainCRTStartup"
         : subsystem == PE_SUBSYSTEM_WINDOWS ? "WinMainCRTStartup"
         : subsystem == PE_SUBSYSTEM_NATIVE  ? "NtProcessStartup"
                                             : "mainCRTStartup";
}

static uint32_t link_time(void) {
  const char *fixed = getenv("SOURCE_DATE_EPOCH");
  uint64_t seconds = (uint64_t)time(NULL);
  if (fixed && !parse_number(fixed, 10, &seconds))
    fatal("SOURCE_DATE_EPOCH is not a number: %s", fixed);
  return (uint32_t)seconds;
}

static void start(struct link *link) {
  struct pe_link *pe = link->pe = ARENA_NEW(link_arena(link), struct pe_link);
  if (link->settings->compression == ELF_COMPRESSION_ZSTD)
    fatal("a Windows image can have its debug sections compressed only with zlib");
  pe->header = pe_settings.header;
  pe->header.file_alignment =
      (uint32_t)min_u64(pe->header.file_alignment, pe->header.section_alignment);
  pe->time = pe_settings.inserts_timestamp ? link_time() : 0;
  link->import_prefix = pe_settings.forbids_auto_import ? NULL : IMPORT_PREFIX;
  if (!link->script.entry)
    link->script.entry = usual_entry(link);
}

static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

static bool load_other_file(struct link *link, const char *path, struct span bytes) {
  if (has_extension(path, ".def"))
    read_def_file(link, path);
  else if (is_res_file(bytes))
    VECTOR_PUSH(&link->pe->resource_files, (struct resource_file){path, bytes});
  else
    return false;
  return true;
}

/* Link-time optimisation must keep what the headers point to, and what may be exported. */
static void finish_loading(struct link *link) {
  follow_directives(link);
  link->pe->tls_directory = add_root(link, "_tls_used");
  link->pe->load_config = add_root(link, "_load_config_used");
  for (size_t i = 0; pe_settings.exports_all && i < link->symbols.count; i++)
    link->symbols.items[i]->is_seen_outside_ir = true;
}

/* DLLs at different bases need no moving where the system does not choose addresses at random. */
static uint64_t choose_image_base(const struct link *link) {
  enum { SPREAD_BITS = 17, GRANULE_LOG = 16 };
  if (link->pe->def.has_image_base)
    return link->pe->def.image_base;
  if (pe_settings.has_image_base)
    return pe_settings.header.image_base;
  if (!is_shared(link) || !pe_settings.spreads_image_base)
    return is_shared(link) ? DLL_BASE : PROGRAM_BASE;
  uint64_t hash = hash_string(string_of(path_base_name(link->output_path)));
  return DLL_BASE + ((hash & low_bits(SPREAD_BITS)) << GRANULE_LOG);
}

static void take_memory_size(struct def_memory_size stated, uint64_t *reserve, uint64_t *commit) {
  *reserve = stated.has_reserve ? stated.reserve : *reserve;
  *commit = stated.has_commit ? stated.commit : *commit;
}

static void settle_header(struct link *link) {
  const struct def_file *def = &link->pe->def;
  struct pe_header *header = &link->pe->header;
  header->image_base = choose_image_base(link);
  if (def->has_version && !header->image.major && !header->image.minor)
    header->image = def->version;
  if (!pe_settings.has_stack)
    take_memory_size(def->stack, &header->stack_reserve, &header->stack_commit);
  if (!pe_settings.has_heap)
    take_memory_size(def->heap, &header->heap_reserve, &header->heap_commit);
}

static void complete_inputs(struct link *link) {
  make_import_libraries(link);
  follow_directives(link);
  settle_comdats(link);
  align_commons(link);
  settle_header(link);
  exit_if_errors(link);
}

static void add_to_checksum(struct link *link, uint64_t offset, struct span bytes) {
  atomic_fetch_add(&link->pe->checksum, pe_checksum_part(bytes, offset));
}

/* --force-exe-suffix writes the file twice, so the headers are left as they were. */
static bool write_checksum(struct link *link, struct output_file *file, struct error *error) {
  const struct buffer *headers = &link->pe->headers;
  uint8_t *copy = arena_copy(link_arena(link), headers->data, headers->size);
  pe_set_checksum(copy, atomic_exchange(&link->pe->checksum, 0), link->file.size);
  return output_write_at(file, 0, (struct span){copy, headers->size}, error);
}

static void start_object(struct link *link) {
  link->pe = ARENA_NEW(link_arena(link), struct pe_link);
}

static void complete_object_inputs(struct link *link) {
  make_import_libraries(link);
  settle_comdats(link);
}

static uint64_t object_headers_size(const struct link *link) {
  (void)link;
  return 0;
}

#define COFF_INPUT_HOOKS                                                                           \
  .default_output = "a.exe", .installed_library_suffix = ".a", .machine_of = machine_of,           \
  .library_names = library_names, .list_default_folders = list_folders,                            \
  .describe_object = describe_coff_object, .attach_relocations = attach_coff_relocations

/* Directives are passed on to the final link, and nothing is made for the loader. */
static const struct link_format coff_object_format = {
    COFF_INPUT_HOOKS,
    .default_script_text = coff_object_script_text,
    .plan_file = plan_coff_object,
    .headers_size = object_headers_size,
    .start = start_object,
    .complete_inputs = complete_object_inputs,
    .adjust_outputs = order_import_tables,
};

const struct link_format pe_format = {
    COFF_INPUT_HOOKS,
    .relocatable_format = &coff_object_format,
    .main_substitute = "WinMain",
    .has_only_zdebug = true,
    .groups_by_dollar = true,
    .default_script_text = pe_script_text,
    .create_synthetic_sections = create_pe_sections,
    .define_linker_symbols = define_pe_symbols,
    .choose_exports = choose_pe_exports,
    .scan_relocations = scan_pe_relocations,
    .size_synthetic_sections = size_pe_sections,
    .plan_file = plan_pe_file,
    .write_import_library = write_pe_import_library,
    .headers_size = pe_headers_room,
    .make_segments = place_unloaded_sections,
    .pack_relocations = pack_base_relocations,
    .start = start,
    .load_other_file = load_other_file,
    .finish_loading = finish_loading,
    .complete_inputs = complete_inputs,
    .adjust_outputs = adjust_pe_outputs,
    .observe_output = add_to_checksum,
    .finish_output = write_checksum,
};

static void adjust_rule(const struct link *link, uint32_t type, struct relocation_rule *rule) {
  (void)link, (void)type;
  rule->is_special = !relocation_is_plain(rule->kind);
}

const struct link_target windows_x86_64_link_target = {
    .emulations = {"i386pep"},
    .format_name = "pe-x86-64",
    .common_page_size = 0x1000,
    .private_options = pe_options,
    .overriding_options = pe_overriding_options,
    .adjust_rule = adjust_rule,
    .store = store_pe_field,
    .fill_code = x86_fill_code,
    .patch_section = patch_tls_directory,
};
