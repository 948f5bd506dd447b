/* The PE writer. The file is the headers, the sections by address, the symbols and long names. */
#include "bfdlite/image/pe.h"

#include "bfdlite/coff/format.h"
#include "support/bits.h"
#include "support/buffer.h"
#include "support/format.h"
#include "support/sort.h"

#include <inttypes.h>

enum {
  USUAL_SECTION_ALIGNMENT = 4096,
  USUAL_FILE_ALIGNMENT = 512,
  /* Where other tools put it, after a DOS program. Some readers look nowhere else. */
  SIGNATURE_OFFSET = 128,
  OPTIONAL_HEADER_OFFSET = SIGNATURE_OFFSET + sizeof PE_SIGNATURE + COFF_HEADER_SIZE,
  CHECKSUM_OFFSET = OPTIONAL_HEADER_OFFSET + 64,
  LINKER_MAJOR = 2,
  LINKER_MINOR = 40,
  /* A section's header has seven digits for the offset of a long name. */
  LARGEST_NAME_OFFSET = 9999999,
};

static const struct pe_format formats[] = {
    {"pei-x86-64", "x86_64", COFF_MACHINE_AMD64, true},
    {"pei-i386", "ia32", COFF_MACHINE_I386, false},
    {"pei-aarch64-little", "aarch64", COFF_MACHINE_ARM64, true},
    {"pei-riscv64-little", "riscv64", COFF_MACHINE_RISCV64, true},
};

const struct pe_format *pe_format_at(size_t index) {
  return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

const struct pe_format *pe_format_named(const char *name, uint16_t *subsystem) {
  static const struct {
    const char *prefix;
    uint16_t subsystem;
  } kinds[] = {
      {"efi-app-", PE_SUBSYSTEM_EFI_APPLICATION},
      {"efi-bsdrv-", PE_SUBSYSTEM_EFI_BOOT_DRIVER},
      {"efi-rtdrv-", PE_SUBSYSTEM_EFI_RUNTIME_DRIVER},
  };
  *subsystem = 0;
  for (size_t i = 0; i < COUNT_OF(kinds) && !*subsystem; i++) {
    if (starts_with(name, kinds[i].prefix)) {
      name += strlen(kinds[i].prefix);
      *subsystem = kinds[i].subsystem;
    }
  }
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (same_text(name, *subsystem ? formats[i].efi_machine : formats[i].name))
      return &formats[i];
  return NULL;
}

struct pe_section {
  const struct image_section *source;
  uint64_t address; /* From the image's base. */
  uint64_t offset, stored_size;
  uint32_t flags;
};

struct pe_plan {
  const struct image *image;
  const struct pe_format *format;
  struct pe_style style;
  struct arena *arena;
  struct error *error;

  struct pe_section *sections;
  size_t section_count;
  uint16_t *section_numbers; /* By index in the image, from 1. Zero for what is left out. */
  uint64_t headers_size, image_size, symbols_offset;
  struct buffer headers, symbols, names;
};

static void put(struct buffer *out, uint64_t value, unsigned size) {
  buffer_append_uint(out, value, size, false);
}

static size_t optional_header_size(const struct pe_plan *plan) {
  return plan->format->is_64 ? PE64_OPTIONAL_HEADER_SIZE : PE32_OPTIONAL_HEADER_SIZE;
}

static uint32_t section_flags(const struct image_section *section) {
  uint32_t flags = COFF_SECTION_READ | (section->flags & SHF_WRITE ? COFF_SECTION_WRITE : 0);
  if (!(section->flags & SHF_ALLOC) || same_text(section->name, ".reloc"))
    flags |= COFF_SECTION_DISCARDABLE;
  if (!image_section_has_contents(section))
    return flags | COFF_SECTION_ZEROS;
  return flags | (section->flags & SHF_EXECINSTR ? COFF_SECTION_CODE | COFF_SECTION_EXECUTE
                                                 : COFF_SECTION_DATA);
}

/* Every section of a PE file needs an address, so those that ELF does not load come last. */
static bool order_sections(struct pe_plan *plan) {
  const struct image_section_list *sections = &plan->image->sections;
  struct sort_key *order = ARENA_ARRAY(plan->arena, struct sort_key, sections->count);
  size_t count = 0;
  for (size_t i = 1; i < sections->count; i++) {
    const struct image_section *section = &sections->items[i];
    if (section->is_removed || section->size == 0 || section->type == SHT_GROUP)
      continue;
    if (section->relocation_count)
      return FAIL(plan->error, "section '%s' has relocations: link the file first", section->name);
    order[count++] =
        (struct sort_key){section->flags & SHF_ALLOC ? section->address : UINT64_MAX, i};
  }
  if (count > INT16_MAX)
    return FAIL(plan->error, "more sections than PE's limit of %d", INT16_MAX);
  sort_keys(order, count);
  plan->sections = ARENA_ARRAY(plan->arena, struct pe_section, count);
  plan->section_numbers = ARENA_ARRAY(plan->arena, uint16_t, sections->count);
  plan->section_count = count;
  for (size_t i = 0; i < count; i++) {
    plan->sections[i].source = &sections->items[order[i].item];
    plan->section_numbers[order[i].item] = (uint16_t)(i + 1);
  }
  return true;
}

static bool place_sections(struct pe_plan *plan) {
  const struct pe_style *style = &plan->style;
  plan->headers_size = align_up(OPTIONAL_HEADER_OFFSET + optional_header_size(plan) +
                                    plan->section_count * COFF_SECTION_SIZE,
                                style->file_alignment);
  plan->image_size = align_up(plan->headers_size, style->section_alignment);
  uint64_t offset = plan->headers_size;
  for (size_t i = 0; i < plan->section_count; i++) {
    struct pe_section *section = &plan->sections[i];
    const struct image_section *source = section->source;
    section->address =
        source->flags & SHF_ALLOC ? source->address - style->image_base : plan->image_size;
    uint64_t end = align_up(section->address + source->size, style->section_alignment);
    if ((section->address | source->size | end) > UINT32_MAX)
      return FAIL(plan->error, "section '%s' is not within 4 GiB above the image base %#" PRIx64,
                  source->name, style->image_base);
    plan->image_size = max_u64(plan->image_size, end);
    section->flags = section_flags(source);
    section->offset = image_section_has_contents(source) ? offset : 0;
    section->stored_size = section->offset ? align_up(source->size, style->file_alignment) : 0;
    offset += section->stored_size;
  }
  plan->symbols_offset = offset;
  return offset <= UINT32_MAX || FAIL(plan->error, "the file would exceed PE's limit of 4 GiB");
}

/* The table of long names starts with its own size. */
static size_t add_long_name(struct pe_plan *plan, const char *name) {
  if (plan->names.size == 0)
    put(&plan->names, 0, 4);
  size_t offset = plan->names.size;
  buffer_append_string(&plan->names, name);
  return offset;
}

static void put_short_name(struct buffer *out, const char *name, size_t length) {
  buffer_append(out, name, length);
  buffer_fill(out, 0, COFF_SHORT_NAME_SIZE - length);
}

static bool put_section_header(struct pe_plan *plan, const struct pe_section *section,
                               struct buffer *out) {
  const char *name = section->source->name;
  char reference[1 + FORMAT_NUMBER_ROOM] = "/";
  if (strlen(name) > COFF_SHORT_NAME_SIZE) {
    size_t offset = add_long_name(plan, name);
    if (offset > LARGEST_NAME_OFFSET)
      return FAIL(plan->error, "the names of the sections exceed PE's limit of 10 MB");
    *format_decimal(reference + 1, offset) = '\0';
    name = reference;
  }
  put_short_name(out, name, strlen(name));
  put(out, section->source->size, 4);
  put(out, section->address, 4);
  put(out, section->stored_size, 4);
  put(out, section->offset, 4);
  buffer_fill(out, 0, 12); /* No relocations and no line numbers. */
  put(out, section->flags, 4);
  return true;
}

/* COFF has no way to say where a symbol of an empty section is, nor a value of 64 bits. */
static void put_symbol(struct pe_plan *plan, const struct image_symbol *symbol) {
  int number = symbol->section ? plan->section_numbers[symbol->section] : COFF_SYMBOL_ABSOLUTE;
  uint64_t value = symbol->value;
  if (plan->image->header.type != ET_REL)
    value -= plan->image->sections.items[symbol->section].address;
  if (symbol->is_removed || symbol->type == STT_SECTION || symbol->type == STT_FILE || !number ||
      (!symbol->section && symbol->special_section != SHN_ABS) || value > UINT32_MAX)
    return;
  struct buffer *out = &plan->symbols;
  if (strlen(symbol->name) > COFF_SHORT_NAME_SIZE) {
    put(out, 0, 4);
    put(out, add_long_name(plan, symbol->name), 4);
  } else {
    put_short_name(out, symbol->name, strlen(symbol->name));
  }
  put(out, value, 4);
  put(out, (uint16_t)number, 2);
  put(out, symbol->type == STT_FUNC ? COFF_TYPE_FUNCTION : 0, 2);
  put(out, symbol->binding == STB_LOCAL ? COFF_CLASS_STATIC : COFF_CLASS_EXTERNAL, 1);
  put(out, 0, 1); /* No auxiliary records. */
}

static struct pe_section section_named(const struct pe_plan *plan, const char *name) {
  uint16_t number = plan->section_numbers[image_find_section(plan->image, name)];
  return number ? plan->sections[number - 1] : (struct pe_section){0};
}

static uint64_t first_address(const struct pe_plan *plan, uint32_t flag) {
  for (size_t i = 0; i < plan->section_count; i++)
    if (plan->sections[i].flags & flag)
      return plan->sections[i].address;
  return 0;
}

static uint64_t total_size(const struct pe_plan *plan, uint32_t flag) {
  uint64_t total = 0;
  for (size_t i = 0; i < plan->section_count; i++)
    if (plan->sections[i].flags & flag)
      total += align_up(plan->sections[i].source->size, plan->style.file_alignment);
  return total;
}

static void put_file_header(struct pe_plan *plan) {
  struct buffer *out = &plan->headers;
  buffer_append(out, PE_DOS_MAGIC, strlen(PE_DOS_MAGIC));
  buffer_fill(out, 0, PE_DOS_HEADER_SIZE - 4 - out->size);
  put(out, SIGNATURE_OFFSET, 4);
  buffer_fill(out, 0, SIGNATURE_OFFSET - out->size);
  buffer_append(out, PE_SIGNATURE, sizeof PE_SIGNATURE);

  unsigned flags = COFF_FILE_EXECUTABLE | COFF_FILE_LINE_NUMBERS_STRIPPED;
  flags |= section_named(plan, ".reloc").source ? 0 : COFF_FILE_RELOCATIONS_STRIPPED;
  flags |= section_named(plan, ".debug_info").source ? 0 : COFF_FILE_DEBUG_STRIPPED;
  flags |= plan->symbols.size ? 0 : COFF_FILE_SYMBOLS_STRIPPED;
  flags |= plan->format->is_64 ? 0 : COFF_FILE_32_BIT;
  put(out, plan->format->machine, 2);
  put(out, plan->section_count, 2);
  put(out, 0, 4); /* No date. */
  put(out, plan->names.size ? plan->symbols_offset : 0, 4);
  put(out, plan->symbols.size / COFF_SYMBOL_SIZE, 4);
  put(out, optional_header_size(plan), 2);
  put(out, flags, 2);
}

static void put_optional_header(struct pe_plan *plan) {
  struct buffer *out = &plan->headers;
  const struct pe_style *style = &plan->style;
  unsigned word_size = plan->format->is_64 ? 8 : 4;
  uint64_t entry = plan->image->header.entry;
  put(out, plan->format->is_64 ? PE64_MAGIC : PE32_MAGIC, 2);
  put(out, LINKER_MAJOR, 1);
  put(out, LINKER_MINOR, 1);
  put(out, total_size(plan, COFF_SECTION_CODE), 4);
  put(out, total_size(plan, COFF_SECTION_DATA), 4);
  put(out, total_size(plan, COFF_SECTION_ZEROS), 4);
  put(out, entry ? entry - style->image_base : 0, 4);
  put(out, first_address(plan, COFF_SECTION_CODE), 4);
  if (!plan->format->is_64)
    put(out, first_address(plan, COFF_SECTION_DATA), 4);
  put(out, style->image_base, word_size);
  put(out, style->section_alignment, 4);
  put(out, style->file_alignment, 4);
  put(out, 0, 8); /* The versions of the system and of the image. */
  put(out, style->subsystem_major, 2);
  put(out, style->subsystem_minor, 2);
  put(out, 0, 4); /* Reserved. */
  put(out, plan->image_size, 4);
  put(out, plan->headers_size, 4);
  put(out, 0, 4); /* The checksum, for now. */
  put(out, style->subsystem, 2);
  put(out, 0, 2); /* No characteristics of a DLL. */
  put(out, style->stack.reserved, word_size);
  put(out, style->stack.committed, word_size);
  put(out, style->heap.reserved, word_size);
  put(out, style->heap.committed, word_size);
  put(out, 0, 4); /* Reserved. */
}

static void put_directories(struct pe_plan *plan) {
  static const char *const names[PE_DIRECTORY_COUNT] = {
      [PE_DIRECTORY_EXPORTS] = ".edata",          [PE_DIRECTORY_IMPORTS] = ".idata",
      [PE_DIRECTORY_RESOURCES] = ".rsrc",         [PE_DIRECTORY_EXCEPTIONS] = ".pdata",
      [PE_DIRECTORY_BASE_RELOCATIONS] = ".reloc",
  };
  put(&plan->headers, PE_DIRECTORY_COUNT, 4);
  for (size_t i = 0; i < PE_DIRECTORY_COUNT; i++) {
    struct pe_section section = names[i] ? section_named(plan, names[i]) : (struct pe_section){0};
    put(&plan->headers, section.address, 4);
    put(&plan->headers, section.source ? section.source->size : 0, 4);
  }
}

/* The names of sections go first among the long ones, since their offsets must be small. */
static bool make_tables(struct pe_plan *plan) {
  struct buffer section_table = {0};
  bool made = true;
  for (size_t i = 0; made && i < plan->section_count; i++)
    made = put_section_header(plan, &plan->sections[i], &section_table);
  for (size_t i = 1; i < plan->image->symbols.count; i++)
    put_symbol(plan, &plan->image->symbols.items[i]);
  if (plan->symbols.size && plan->names.size == 0)
    put(&plan->names, 0, 4);
  if (plan->names.size)
    store_uint(plan->names.data, plan->names.size, 4, false);
  put_file_header(plan);
  put_optional_header(plan);
  put_directories(plan);
  buffer_append(&plan->headers, section_table.data, section_table.size);
  buffer_release(&section_table);
  return made;
}

/* The sum of all 16-bit words with the carries added back in, plus the size of the file. */
static uint32_t checksum(const struct piece_list *pieces) {
  uint64_t sum = 0;
  uint64_t offset = 0;
  for (size_t i = 0; i < pieces->count; i++) {
    struct span piece = pieces->items[i];
    for (size_t byte = 0; piece.data && byte < piece.size; byte++)
      sum += (uint64_t)piece.data[byte] << (offset + byte) % 2 * 8;
    offset += piece.size;
  }
  while (sum > UINT16_MAX)
    sum = (sum & UINT16_MAX) + (sum >> 16);
  return (uint32_t)(sum + pieces->size);
}

static uint8_t *append_copy(const struct pe_plan *plan, const struct buffer *table,
                            struct piece_list *pieces) {
  uint8_t *copy = arena_copy(plan->arena, table->data, table->size);
  pieces_append(pieces, copy, table->size);
  return copy;
}

static void append_file(const struct pe_plan *plan, struct piece_list *pieces) {
  uint8_t *headers = append_copy(plan, &plan->headers, pieces);
  for (size_t i = 0; i < plan->section_count; i++) {
    const struct image_section *source = plan->sections[i].source;
    if (!image_section_has_contents(source))
      continue;
    pieces_pad_to(pieces, plan->sections[i].offset);
    pieces_append(pieces, source->data, source->piece_count ? 0 : source->size);
    for (size_t piece = 0; piece < source->piece_count; piece++)
      pieces_append(pieces, source->pieces[piece].data, source->pieces[piece].size);
  }
  pieces_pad_to(pieces, plan->symbols_offset);
  append_copy(plan, &plan->symbols, pieces);
  append_copy(plan, &plan->names, pieces);
  store_uint(headers + CHECKSUM_OFFSET, checksum(pieces), 4, false);
}

bool image_write_pe(const struct image *image, const struct pe_format *format,
                    const struct pe_style *style, struct arena *arena, struct piece_list *pieces,
                    struct error *error) {
  struct pe_plan plan = {image, format, *style, arena, .error = error};
  if (!style->section_alignment)
    plan.style.section_alignment = USUAL_SECTION_ALIGNMENT;
  if (!style->file_alignment)
    plan.style.file_alignment = USUAL_FILE_ALIGNMENT;
  bool written = order_sections(&plan) && place_sections(&plan) && make_tables(&plan);
  if (written)
    append_file(&plan, pieces);
  buffer_release(&plan.headers);
  buffer_release(&plan.symbols);
  buffer_release(&plan.names);
  return written;
}
