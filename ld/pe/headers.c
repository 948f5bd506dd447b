/* The headers of a Windows image: its section table, its totals, and the directories that tell the
   loader where each table is. */
#include "bfdlite/coff/encode.h"
#include "ld/layout/layout.h"
#include "ld/pe/pe.h"
#include "ld/relocate/address.h"
#include "ld/sections/sections.h"

enum { TLS_DIRECTORY_SIZE = 40, TLS_FLAGS_OFFSET = 36 };

uint32_t characteristics_of(const struct link *link, const struct output_section *output) {
  const uint32_t permissions =
      COFF_SECTION_READ | COFF_SECTION_WRITE | COFF_SECTION_EXECUTE | COFF_SECTION_SHARED;
  uint32_t flags = (uint32_t)(output->flags >> CHARACTERISTICS_SHIFT) | COFF_SECTION_READ;
  flags |= output->flags & SHF_WRITE ? COFF_SECTION_WRITE : 0;
  flags |= is_loaded(output) ? 0 : COFF_SECTION_DISCARDABLE;
  flags |= output->flags & SHF_EXECINSTR ? COFF_SECTION_CODE | COFF_SECTION_EXECUTE
           : output->type == SHT_NOBITS  ? COFF_SECTION_ZEROS
                                         : COFF_SECTION_DATA;
  const struct def_section_list *stated = &link->pe->def.sections;
  for (size_t i = 0; i < stated->count; i++)
    if (same_text(stated->items[i].name, output->name))
      flags = (stated->items[i].flags & ~COFF_SECTION_SHARED ? flags & ~permissions : flags) |
              stated->items[i].flags;
  return flags;
}

static bool has_debug_sections(const struct link *link) {
  for (size_t i = 0; i < link->pe->sections.count; i++)
    if (is_debug_name(link->pe->sections.items[i]->name))
      return true;
  return false;
}

/* Windows wants no gaps between sections, so one that is followed by a gap covers it. */
static uint32_t memory_size_of(const struct link *link, const struct output_section *output) {
  const struct output_list *sections = &link->pe->sections;
  uint64_t room = output->index < sections->count
                      ? sections->items[output->index]->address - output->address
                      : 0;
  return (uint32_t)(room > align_up(output->size, link->pe->header.section_alignment)
                        ? room
                        : output->size);
}

static void add_to_totals(struct pe_header *header, const struct coff_section *section) {
  uint32_t size = (uint32_t)align_up(section->memory_size, header->file_alignment);
  if (section->flags & COFF_SECTION_CODE && !header->code_size)
    header->code_base = section->address;
  if (section->flags & COFF_SECTION_CODE)
    header->code_size += size;
  else if (section->flags & COFF_SECTION_ZEROS)
    header->zeros_size += size;
  else if (!(section->flags & COFF_SECTION_DISCARDABLE))
    header->data_size += size;
}

/* The loader reads only 8 bytes of a name. Debuggers need the rest, so they stay with those. */
void encode_section_table(struct link *link, struct buffer *strings) {
  struct pe_link *pe = link->pe;
  int choice = pe_settings.long_section_names;
  bool has_long_names = choice == CHOICE_DEFAULT ? has_debug_sections(link) : choice == CHOICE_YES;
  buffer_fill(&pe->headers, 0, pe_headers_size(link->machine, pe_usual_dos_program()));
  for (size_t i = 0; i < pe->sections.count; i++) {
    const struct output_section *output = pe->sections.items[i];
    struct coff_section section = {
        .name = has_long_names
                    ? string_of(output->name)
                    : (struct string){output->name, strnlen(output->name, COFF_SHORT_NAME_SIZE)},
        .memory_size = memory_size_of(link, output),
        .address = relative_address(link, output->address),
        .file_size = output->has_file_offset
                         ? (uint32_t)align_up(output->size, pe->header.file_alignment)
                         : 0,
        .offset = (uint32_t)output->file_offset,
        .flags = characteristics_of(link, output),
    };
    add_to_totals(&pe->header, &section);
    coff_encode_section(&section, strings, buffer_extend(&pe->headers, COFF_SECTION_SIZE));
  }
}

static struct pe_extent extent_of_output(const struct link *link, const char *name) {
  const struct output_section *output = find_output_section(link, name);
  if (!output || !output->index)
    return (struct pe_extent){0};
  return (struct pe_extent){relative_address(link, output->address), (uint32_t)output->size};
}

/* From the first input section named NAME to the last that is named so or END_NAME. A script may
   have put them in any output section. */
static struct pe_extent extent_of_inputs(const struct link *link, const char *name,
                                         const char *end_name) {
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    const struct coff_input *coff = input->coff;
    bool has_tables =
        !coff || coff->has_import_tables || coff->has_export_table || coff->has_resources;
    for (uint32_t j = 1; has_tables && j < input->section_count; j++) {
      const struct input_section *section = input->sections[j];
      if (!section_is_used(section) ||
          !(is_in_group(section, name) || same_text(section->name, end_name)))
        continue;
      start = min_u64(start, section_address(section));
      end = max_u64(end, section_address(section) + section->size);
    }
  }
  return end ? (struct pe_extent){relative_address(link, start), (uint32_t)(end - start)}
             : (struct pe_extent){0};
}

/* The bytes of the input from SYMBOL on, if it is defined and there are SIZE of them. */
static const uint8_t *bytes_at(const struct symbol *symbol, size_t size) {
  const struct input_section *section = symbol->state == SYMBOL_DEFINED ? symbol->section : NULL;
  return section && section->data &&
                 span_holds((struct span){section->data, section->size}, symbol->value, size)
             ? section->data + symbol->value
             : NULL;
}

static void find_directories(struct link *link) {
  struct pe_link *pe = link->pe;
  struct pe_extent *directories = pe->header.directories;
  directories[PE_DIRECTORY_EXPORTS] = extent_of_inputs(link, ".edata", "");
  directories[PE_DIRECTORY_IMPORTS] = extent_of_inputs(link, ".idata$2", ".idata$3");
  directories[PE_DIRECTORY_IMPORT_ADDRESSES] = extent_of_inputs(link, ".idata$5", "");
  directories[PE_DIRECTORY_DELAY_IMPORTS] = extent_of_inputs(link, ".didat$2", ".didat$3");
  directories[PE_DIRECTORY_RESOURCES] = extent_of_inputs(link, ".rsrc", "");
  directories[PE_DIRECTORY_EXCEPTIONS] = extent_of_output(link, ".pdata");
  directories[PE_DIRECTORY_BASE_RELOCATIONS] = extent_of_output(link, ".reloc");
  if (!directories[PE_DIRECTORY_IMPORTS].size)
    directories[PE_DIRECTORY_IMPORTS] = extent_of_output(link, ".idata");
  if (section_is_used(pe->made.debug_directory))
    directories[PE_DIRECTORY_DEBUG] = (struct pe_extent){
        relative_address(link, section_address(pe->made.debug_directory)), DEBUG_ENTRY_SIZE};
  if (bytes_at(pe->tls_directory, TLS_DIRECTORY_SIZE))
    directories[PE_DIRECTORY_TLS] = (struct pe_extent){
        relative_address(link, symbol_address(pe->tls_directory)), TLS_DIRECTORY_SIZE};
  /* The load configuration starts with its own size. */
  const uint8_t *load_config = bytes_at(pe->load_config, sizeof(uint32_t));
  if (load_config)
    directories[PE_DIRECTORY_LOAD_CONFIG] = (struct pe_extent){
        relative_address(link, symbol_address(pe->load_config)), load_le32(load_config)};
}

/* The loader aligns each thread's variables as the directory says. */
void patch_tls_directory(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct symbol *directory = link->pe->tls_directory;
  if (LIKELY(section != directory->section) || !bytes_at(directory, TLS_DIRECTORY_SIZE))
    return;
  const struct output_section *variables = find_output_section(link, ".tls");
  uint32_t power = 0;
  for (size_t i = 0; variables && i < variables->members.count; i++)
    power = (uint32_t)max_u64(power, variables->members.items[i]->alignment_log);
  uint8_t *flags = out + directory->value + TLS_FLAGS_OFFSET;
  store_le32(flags, (load_le32(flags) & ~COFF_SECTION_ALIGNMENT) | (power + 1)
                                                                       << COFF_ALIGNMENT_SHIFT);
}

void encode_image_headers(struct link *link, uint32_t symbols_offset, uint32_t symbol_count) {
  struct pe_link *pe = link->pe;
  unsigned flags =
      COFF_FILE_EXECUTABLE | COFF_FILE_LINE_NUMBERS_STRIPPED | COFF_FILE_LARGE_ADDRESSES;
  flags |= is_shared(link) ? COFF_FILE_DLL : 0;
  flags |= pe->made.base_relocations && pe->made.base_relocations->output
               ? 0
               : COFF_FILE_RELOCATIONS_STRIPPED;
  flags |= symbol_count ? 0 : COFF_FILE_SYMBOLS_STRIPPED;
  flags |= has_debug_sections(link) ? 0 : COFF_FILE_DEBUG_STRIPPED;
  struct coff_header header = {
      link->machine,  COFF_IMAGE,  (uint16_t)flags, pe->time, (uint32_t)pe->sections.count,
      symbols_offset, symbol_count};
  pe->header.entry = link->addresses.entry ? relative_address(link, link->addresses.entry) : 0;
  find_directories(link);
  pe_encode_headers(pe_usual_dos_program(), &header, &pe->header, pe->headers.data);
}
