/* The sections and the symbols that the linker adds to a Windows image. */
#include "ld/input/inputs.h"
#include "ld/output/output.h"
#include "ld/pe/pe.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

enum { IMPORT_DESCRIPTOR_SIZE = 20, DELAYED_DESCRIPTOR_SIZE = 32, GUID_SIZE = 16 };

static struct input_section *add_table(struct link *link, const char *name, uint64_t alignment,
                                       section_writer *write) {
  return add_synthetic_section(link, name, SHT_PROGBITS, SHF_ALLOC, alignment, write);
}

/* The directory's one entry leads to a CodeView record: "RSDS", the ID, an age and no file name. */
static void write_debug_directory(struct link *link, const struct input_section *section,
                                  uint8_t *out) {
  enum { TYPE = 12, SIZE = 16, ADDRESS = 20, OFFSET = 24, CODEVIEW = 2, RECORD_SIZE = 25 };
  uint64_t record = section->offset + DEBUG_ENTRY_SIZE;
  store_le32(out + TYPE, CODEVIEW);
  store_le32(out + SIZE, RECORD_SIZE);
  store_le32(out + ADDRESS, relative_address(link, section->output->address + record));
  store_le32(out + OFFSET, (uint32_t)(section->output->file_offset + record));
  store_le32(out + DEBUG_ENTRY_SIZE, load_le32((const uint8_t *)"RSDS"));
}

/* Tools show the first three fields of a GUID as numbers, so a given ID reads back as it was given
   only if those are stored in reverse. */
static void add_build_id(struct link *link) {
  static const uint8_t order[GUID_SIZE] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
  static const uint8_t age_and_name[] = {1, 0, 0, 0, 0};
  struct buffer id = initial_build_id(link);
  uint8_t *guid = arena_allocate(link_arena(link), GUID_SIZE);
  for (size_t i = 0; i < min_u64(id.size, GUID_SIZE); i++)
    guid[order[i]] = id.data[i];
  buffer_release(&id);
  link->pe->made.debug_directory =
      add_table(link, ".buildid", sizeof(uint32_t), write_debug_directory);
  link->pe->made.debug_directory->size = DEBUG_ENTRY_SIZE + strlen("RSDS");
  link->synthetic.build_id = add_table(link, ".buildid", 1, NULL);
  set_contents(link->synthetic.build_id, (struct span){guid, GUID_SIZE});
  set_contents(add_table(link, ".buildid", 1, NULL),
               (struct span){age_and_name, sizeof age_and_name});
}

void add_section_address(const struct link *link, const struct input_section *section, uint8_t *out,
                         const uint32_t *fields, size_t count) {
  uint32_t start = relative_address(link, section_address(section));
  for (size_t i = 0; i < count; i++)
    store_le32(out + fields[i], load_le32(out + fields[i]) + start);
}

void create_pe_sections(struct link *link) {
  struct pe_link *pe = link->pe;
  pe->made.exports = add_table(link, ".edata", sizeof(uint32_t), write_export_table);
  pe->made.import_end = add_table(link, ".idata$3", sizeof(uint32_t), NULL);
  pe->made.delayed_import_end = add_table(link, ".didat$3", sizeof(uint32_t), NULL);
  pe->made.local_imports = add_table(link, ".rdata", sizeof(uint64_t), NULL);
  pe->made.pseudo_relocations =
      add_table(link, ".rdata_runtime_pseudo_reloc", sizeof(uint32_t), write_pseudo_relocations);
  /* Like debug information, they follow everything else, and no orphan follows them. */
  if (is_shared(link) || !pe_settings.omits_base_relocations)
    pe->made.base_relocations = add_synthetic_section(link, ".reloc", SHT_PROGBITS, 0,
                                                      sizeof(uint32_t), write_base_relocations);
  if (link->settings->build_id != BUILD_ID_NONE)
    add_build_id(link);
  merge_resources(link);
}

static void define_header_symbols(struct link *link) {
  const struct pe_header *header = &link->pe->header;
  const struct {
    const char *name;
    uint64_t value;
  } fields[] = {
      {"__image_base__", header->image_base},
      {"__ImageBase", header->image_base},
      {"___ImageBase", header->image_base},
      {"__dll__", is_shared(link)},
      {"__section_alignment__", header->section_alignment},
      {"__file_alignment__", header->file_alignment},
      {"__major_os_version__", header->system.major},
      {"__minor_os_version__", header->system.minor},
      {"__major_image_version__", header->image.major},
      {"__minor_image_version__", header->image.minor},
      {"__major_subsystem_version__", header->subsystem_version.major},
      {"__minor_subsystem_version__", header->subsystem_version.minor},
      {"__subsystem__", header->subsystem},
      {"__size_of_stack_reserve__", header->stack_reserve},
      {"__size_of_stack_commit__", header->stack_commit},
      {"__size_of_heap_reserve__", header->heap_reserve},
      {"__size_of_heap_commit__", header->heap_commit},
      {"__loader_flags__", header->loader_flags},
      {"__dll_characteristics__", header->dll_flags},
  };
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    struct symbol *symbol = find_symbol(link, string_of(fields[i].name));
    if (lacks_definition(symbol) && define_in_linker(link, symbol, RANK_PROVIDED, STV_DEFAULT)) {
      symbol->value = fields[i].value;
      symbol->is_script_number = fields[i].value != header->image_base;
    }
  }
}

/* A script or --defsym may move the image by assigning its base. */
void follow_assigned_base(struct link *link) {
  static const char *const aliases[] = {"__ImageBase", "___ImageBase"};
  struct symbol *base = find_symbol(link, string_of("__image_base__"));
  if (!base || !base->is_assigned)
    return;
  base->is_script_number = false;
  link->pe->header.image_base = symbol_address(base);
  for (size_t i = 0; i < COUNT_OF(aliases); i++) {
    struct symbol *alias = find_symbol(link, string_of(aliases[i]));
    if (alias && alias->file == link->internal && !alias->is_assigned)
      alias->value = link->pe->header.image_base;
  }
}

void define_pe_symbols(struct link *link) {
  define_header_symbols(link);
  find_boundaries(link);
  bind_fallbacks(link);
  define_local_imports(link);
}

/* A list of descriptors ends in an empty one. */
static void end_descriptors(struct input_section *end, const char *name, size_t size) {
  for (const struct statement *at = end->output ? end->output->body.first : NULL; at; at = at->next)
    for (size_t i = 0; at->kind == STATEMENT_RULE && !end->size && i < at->rule->sections.count;
         i++)
      if (same_text(at->rule->sections.items[i]->name, name))
        end->size = size;
}

static bool has_base_relocations(const struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->relative_relocations.count)
      return true;
  return false;
}

void size_pe_sections(struct link *link) {
  struct pe_link *pe = link->pe;
  end_descriptors(pe->made.import_end, ".idata$2", IMPORT_DESCRIPTOR_SIZE);
  end_descriptors(pe->made.delayed_import_end, ".didat$2", DELAYED_DESCRIPTOR_SIZE);
  size_pseudo_relocations(link);
  /* This only gets the section into the layout. Its true size depends on the addresses. */
  if (pe->made.base_relocations && has_base_relocations(link))
    pe->made.base_relocations->size = 1;
  exit_if_errors(link);
}
