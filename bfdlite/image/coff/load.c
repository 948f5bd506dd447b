/* Loading a COFF object or a PE image. Section contents are not touched. */
#include "bfdlite/image/coff/load.h"

#include "bfdlite/image/coff/sections.h"
#include "support/bits.h"

struct loader {
  struct image *image;
  const struct coff_file *file;
  uint32_t *symbol_indexes; /* By record. Zero for an auxiliary one. */
  struct error *error;
};

/* A name in the string table ends in NUL. One in a record need not. */
static const char *terminated(const struct loader *loader, struct string name) {
  struct span strings = loader->file->strings;
  bool is_long = (uintptr_t)name.data - (uintptr_t)strings.data < strings.size;
  return is_long ? name.data : arena_copy_string(&loader->image->arena, name);
}

static uint64_t stated_alignment(uint32_t characteristics) {
  unsigned field = (characteristics & COFF_SECTION_ALIGNMENT) >> COFF_ALIGNMENT_SHIFT;
  return field ? min_u64(UINT64_C(1) << (field - 1), COFF_LARGEST_ALIGNMENT) : 0;
}

static bool load_section(const struct loader *loader, uint32_t index) {
  const struct coff_file *file = loader->file;
  struct coff_section header = coff_section_at(file, index);
  const char *name = terminated(loader, header.name);
  uint32_t size = coff_section_size(file, &header);
  bool has_contents = header.offset && header.file_size;
  if (!has_contents && file->is_image)
    size = (uint32_t)max_u64(size, header.memory_size);
  struct span bytes = {0};
  if (has_contents && !span_slice(file->bytes, header.offset, size, &bytes))
    return FAIL(loader->error, "file truncated: section '%s' runs past its end", name);
  uint32_t left_to_writer = file->is_image ? 0 : COFF_WRITER_FLAGS;
  uint64_t address = file->header.image_base + header.address;
  struct image_section section = {
      .name = name,
      .type =
          !has_contents && (size || header.flags & COFF_SECTION_ZEROS) ? SHT_NOBITS : SHT_PROGBITS,
      .flags = elf_flags_for_coff(header.flags, name),
      .address = address,
      .alignment = stated_alignment(header.flags),
      .size = size,
      .data = bytes.data,
      .coff = {.characteristics = header.flags & ~left_to_writer},
      .offset = header.offset,
      .load_address = address,
      .stored_load_address = address,
  };
  /* A loader maps whatever the file does not let it discard. */
  if (file->is_image && !(header.flags & COFF_SECTION_DISCARDABLE))
    section.flags |= SHF_ALLOC;
  image_add_section(loader->image, &section);
  return true;
}

static uint8_t binding_of(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_EXTERNAL ? STB_GLOBAL
         : symbol->storage_class == COFF_CLASS_WEAK   ? STB_WEAK
                                                      : STB_LOCAL;
}

static void place_symbol(const struct loader *loader, const struct coff_symbol *stored,
                         struct image_symbol *symbol) {
  if (stored->section > 0) {
    symbol->section = (uint32_t)stored->section;
    if (loader->file->is_image)
      symbol->value += loader->image->sections.items[symbol->section].address;
  } else if (stored->section < 0) {
    symbol->special_section =
        stored->section == COFF_SYMBOL_ABSOLUTE ? SHN_ABS : IMAGE_SECTION_DEBUG;
  } else if (stored->storage_class == COFF_CLASS_EXTERNAL && stored->value) {
    symbol->special_section = SHN_COMMON;
    symbol->size = stored->value;
    symbol->value = 0;
  }
}

static bool is_comdat(const struct loader *loader, int32_t number) {
  return coff_section_flags(loader->file, (uint32_t)number - 1) & COFF_SECTION_COMDAT;
}

/* A linked image keeps such symbols from all its objects, and none stands for a whole section. */
static bool is_own_symbol_of_section(const struct loader *loader,
                                     const struct coff_symbol *symbol) {
  if (symbol->storage_class != COFF_CLASS_STATIC || symbol->section <= 0 || symbol->value ||
      symbol->type || loader->file->is_image)
    return false;
  const struct image_section *section = &loader->image->sections.items[symbol->section];
  return !section->symbol && (string_is(symbol->name, section->name) ||
                              (symbol->extra_count && is_comdat(loader, symbol->section)));
}

static bool define_section(const struct loader *loader, const struct coff_symbol *symbol) {
  struct image_section *section = &loader->image->sections.items[symbol->section];
  struct coff_section_definition definition = coff_decode_section_definition(symbol->extra);
  section->symbol = (uint32_t)loader->image->symbols.count;
  section->coff.checksum = definition.checksum;
  section->coff.padding = (uint32_t)(section->size - min_u64(section->size, definition.size));
  if (!is_comdat(loader, symbol->section))
    return true;
  section->coff.selection = definition.selection ? definition.selection : COFF_SELECT_ANY;
  if (definition.selection != COFF_SELECT_ASSOCIATED)
    return true;
  section->coff.associate = definition.associate;
  return definition.associate <= loader->file->section_count ||
         FAIL(loader->error, "section '%s' goes with a section that does not exist", section->name);
}

/* Whether the writer would make the same records without being told. */
static bool is_usual(const struct coff_symbol *stored, const struct image_symbol *symbol) {
  bool has_record = symbol->type == STT_SECTION || symbol->type == STT_FILE;
  return stored->extra_count == has_record && (!stored->type || stored->type == COFF_TYPE_FUNCTION);
}

/* The symbols that the records name stay as numbers of records until link_auxiliaries. */
static uint32_t add_auxiliary(struct image *image, const struct coff_symbol *stored) {
  struct image_auxiliary auxiliary = {stored->type, stored->extra_count, .records = stored->extra};
  bool is_scope = stored->storage_class == COFF_CLASS_BLOCK ||
                  stored->storage_class == COFF_CLASS_FUNCTION || coff_symbol_is_function(stored);
  if (stored->extra_count && stored->storage_class == COFF_CLASS_WEAK) {
    auxiliary.tag = load_le32(stored->extra.data + COFF_AUXILIARY_TAG);
    auxiliary.weak_search = stored->extra.data[COFF_AUXILIARY_SEARCH];
    auxiliary.weak_search += !auxiliary.weak_search;
  } else if (stored->extra_count && is_scope) {
    auxiliary.tag = load_le32(stored->extra.data + COFF_AUXILIARY_TAG);
    auxiliary.next = load_le32(stored->extra.data + COFF_AUXILIARY_NEXT);
  }
  return image_add_auxiliary(image, &auxiliary);
}

static bool load_symbol(const struct loader *loader, const struct coff_symbol *stored,
                        uint32_t record) {
  if (!stored->name.data)
    return FAIL(loader->error, "the name of symbol %u is out of bounds", record);
  if (stored->section > 0 && (uint32_t)stored->section > loader->file->section_count)
    return FAIL(loader->error, "symbol '%.*s' is in a section that does not exist",
                STRING_ARGUMENTS(stored->name));
  bool is_section = is_own_symbol_of_section(loader, stored);
  if (is_section && !define_section(loader, stored))
    return false;
  struct image_symbol symbol = {
      .name = is_section ? "" : terminated(loader, stored->name),
      .value = stored->value,
      .binding = binding_of(stored),
      .type = is_section                                 ? STT_SECTION
              : stored->storage_class == COFF_CLASS_FILE ? STT_FILE
              : coff_symbol_is_function(stored)          ? STT_FUNC
                                                         : STT_NOTYPE,
      .coff_class = stored->storage_class,
  };
  place_symbol(loader, stored, &symbol);
  if (!is_usual(stored, &symbol))
    symbol.coff_auxiliary = add_auxiliary(loader->image, stored);
  loader->symbol_indexes[record] = image_add_symbol(loader->image, &symbol);
  return true;
}

static uint32_t index_of_record(const struct loader *loader, uint32_t record) {
  return record < loader->file->symbol_count ? loader->symbol_indexes[record] : 0;
}

/* Only a weak external can name the first record. Elsewhere zero means none. */
static bool link_auxiliaries(const struct loader *loader) {
  const struct image_auxiliary_list *list = &loader->image->coff.auxiliaries;
  for (size_t i = 0; i < list->count; i++) {
    struct image_auxiliary *auxiliary = &list->items[i];
    if (auxiliary->tag || auxiliary->weak_search)
      auxiliary->tag = index_of_record(loader, auxiliary->tag);
    if (auxiliary->next)
      auxiliary->next = index_of_record(loader, auxiliary->next);
    if (auxiliary->weak_search && !auxiliary->tag && !loader->file->is_image)
      return FAIL(loader->error, "the default of a weak symbol does not exist");
  }
  return true;
}

static bool load_symbols(const struct loader *loader) {
  VECTOR_RESERVE(&loader->image->symbols, loader->file->symbol_count);
  struct coff_symbol symbol;
  for (uint32_t i = 0; i < loader->file->symbol_count; i += 1U + symbol.extra_count) {
    symbol = coff_symbol_at(loader->file, i);
    if (!load_symbol(loader, &symbol, i))
      return false;
  }
  return link_auxiliaries(loader);
}

/* BUDGET counts down the bytes of the file, since tables that overlap could ask for any amount. */
static bool load_relocations(const struct loader *loader, uint32_t index, size_t *budget) {
  struct coff_section header = coff_section_at(loader->file, index);
  struct image_section *section = &loader->image->sections.items[index + 1];
  struct span table;
  if (header.relocation_count == 0)
    return true;
  if (!coff_relocation_table(loader->file, &header, &table, loader->error))
    return false;
  if (table.size > *budget)
    return FAIL(loader->error, "the relocations of '%s' overlap those of others", section->name);
  *budget -= table.size;
  section->relocation_count = table.size / COFF_RELOCATION_SIZE;
  struct elf_relocation *relocations =
      ARENA_ARRAY(&loader->image->arena, struct elf_relocation, section->relocation_count);
  section->relocations = relocations;
  for (size_t i = 0; i < section->relocation_count; i++) {
    struct coff_relocation stored = coff_relocation_at(table, i);
    relocations[i] = (struct elf_relocation){.offset = stored.address - header.address,
                                             .type = stored.type,
                                             .symbol = index_of_record(loader, stored.symbol)};
    if (!relocations[i].symbol && stored.symbol != COFF_NO_SYMBOL)
      return FAIL(loader->error, "a relocation in '%s' has the bad symbol index %u", section->name,
                  stored.symbol);
  }
  return true;
}

bool image_load_coff(struct image *image, const struct coff_file *file, struct error *error) {
  image_init_object(image, file->target);
  image->coff.kind = coff_kind_of(file);
  image->coff.flags = file->flags;
  image->coff.time = file->time;
  image->header.type = file->is_image ? ET_EXEC : ET_REL;
  image->header.entry = file->header.entry ? file->header.image_base + file->header.entry : 0;
  image->stored_symbol_names = file->strings;

  struct loader loader = {image, file, ARENA_ARRAY(&image->arena, uint32_t, file->symbol_count),
                          error};
  image->coff.indexes_of_records = loader.symbol_indexes;
  VECTOR_RESERVE(&image->sections, file->section_count);
  for (uint32_t i = 0; i < file->section_count; i++)
    if (!load_section(&loader, i))
      return false;
  if (!load_symbols(&loader))
    return false;
  size_t budget = file->bytes.size;
  for (uint32_t i = 0; !file->is_image && i < file->section_count; i++)
    if (!load_relocations(&loader, i, &budget))
      return false;
  return true;
}
