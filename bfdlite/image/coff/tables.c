#include "bfdlite/image/coff/tables.h"

#include "bfdlite/image/string_table.h"
#include "support/bits.h"

void coff_tables_start(struct coff_tables *tables) {
  const struct image *image = tables->image;
  tables->section_numbers = ARENA_ARRAY(&tables->scratch, uint32_t, image->sections.count);
  tables->symbol_numbers = ARENA_ARRAY(&tables->scratch, uint32_t, image->symbols.count);
  tables->name_offsets =
      ARENA_ARRAY(&tables->scratch, uint32_t, image->sections.count + image->symbols.count);
}

static size_t record_size(const struct coff_tables *tables) {
  return tables->kind == COFF_BIG_OBJECT ? COFF_BIG_SYMBOL_SIZE : COFF_SYMBOL_SIZE;
}

static uint8_t auxiliary_count(const struct image *image, const struct image_symbol *symbol) {
  const struct image_auxiliary *auxiliary = image_auxiliary_of(image, symbol);
  return auxiliary ? auxiliary->count : symbol->type == STT_SECTION || symbol->type == STT_FILE;
}

static uint64_t value_of(const struct image *image, const struct image_symbol *symbol) {
  if (!symbol->section)
    return symbol->special_section == SHN_COMMON ? symbol->size : symbol->value;
  bool is_address = image->header.type != ET_REL;
  return symbol->value - (is_address ? image->sections.items[symbol->section].address : 0);
}

/* Nothing needs the symbols of an image, so one that COFF cannot express is just left out. */
static bool number_symbols(struct coff_tables *tables) {
  const struct image *image = tables->image;
  uint64_t count = 0;
  tables->symbol_numbers[0] = COFF_NO_SYMBOL;
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    bool has_place = !symbol->section || tables->section_numbers[symbol->section];
    tables->symbol_numbers[i] = COFF_NO_SYMBOL;
    if (symbol->is_removed)
      continue;
    if (has_place && fits_either_way(value_of(image, symbol), 32)) {
      tables->symbol_numbers[i] = (uint32_t)count;
      count += 1U + auxiliary_count(image, symbol);
    } else if (tables->kind != COFF_IMAGE) {
      return FAIL(tables->error, "symbol '%s' %s", symbol->name,
                  has_place ? "has a value too large for COFF" : "is in a removed section");
    }
  }
  tables->record_count = (uint32_t)count;
  return count < COFF_NO_SYMBOL || FAIL(tables->error, "too many symbols for COFF");
}

/* How long a name may be and still stand in the symbol's own records. */
static size_t room_for_name(const struct coff_tables *tables, const struct image_symbol *symbol) {
  size_t count = symbol->type == STT_FILE ? auxiliary_count(tables->image, symbol) : 0;
  return count ? count * record_size(tables) : COFF_SHORT_NAME_SIZE;
}

/* The sections' names go first, since few readers know the form for a large offset. */
static bool store_long_names(struct coff_tables *tables) {
  const struct image *image = tables->image;
  size_t section_count = image->sections.count;
  const char **names =
      ARENA_ARRAY(&tables->scratch, const char *, section_count + image->symbols.count);
  for (size_t i = 1; i < section_count; i++) {
    const char *name = image->sections.items[i].name;
    /* A short name that starts with a slash would be read as an offset. */
    if (tables->section_numbers[i] && (strlen(name) > COFF_SHORT_NAME_SIZE || name[0] == '/'))
      names[i] = name;
  }
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    size_t room = room_for_name(tables, symbol);
    if (tables->symbol_numbers[i] != COFF_NO_SYMBOL && symbol->type != STT_SECTION &&
        strnlen(symbol->name, room + 1) > room)
      names[section_count + i] = symbol->name;
  }
  struct string_table table = {0};
  coff_start_strings(&table.bytes);
  string_table_append_all(&table, names, section_count + image->symbols.count,
                          image->stored_symbol_names, tables->name_offsets);
  struct span bytes = coff_finish_strings(&table.bytes);
  tables->strings = (struct span){arena_copy(tables->arena, bytes.data, bytes.size), bytes.size};
  string_table_release(&table);
  return tables->strings.size <= UINT32_MAX ||
         FAIL(tables->error, "symbol names exceed COFF's limit of 4 GiB");
}

static int32_t section_field(const struct coff_tables *tables, const struct image_symbol *symbol) {
  if (symbol->section)
    return (int32_t)tables->section_numbers[symbol->section];
  if (symbol->type == STT_FILE || symbol->special_section == IMAGE_SECTION_DEBUG)
    return COFF_SYMBOL_DEBUG;
  return symbol->special_section == SHN_ABS ? COFF_SYMBOL_ABSOLUTE : COFF_SYMBOL_UNDEFINED;
}

static uint8_t storage_class_of(const struct image_symbol *symbol) {
  if (symbol->coff_class)
    return symbol->coff_class;
  if (symbol->binding == STB_LOCAL)
    return symbol->type == STT_FILE ? COFF_CLASS_FILE : COFF_CLASS_STATIC;
  return symbol->binding == STB_WEAK && symbol->coff_auxiliary ? COFF_CLASS_WEAK
                                                               : COFF_CLASS_EXTERNAL;
}

static void encode_section_definition(const struct coff_tables *tables,
                                      const struct image_section *section, uint8_t *at) {
  struct coff_section_definition definition = {
      .size = (uint32_t)(section->size - min_u64(section->size, section->coff.padding)),
      .checksum = section->coff.checksum,
      .associate = tables->section_numbers[section->coff.associate],
      .relocation_count = (uint16_t)min_u64(coff_relocation_count(section), UINT16_MAX),
      .selection = section->coff.selection,
  };
  coff_encode_section_definition(&definition, at);
}

static void encode_reference(const struct coff_tables *tables, uint32_t index, uint8_t *at) {
  uint32_t number = tables->symbol_numbers[index];
  if (index)
    store_le32(at, number == COFF_NO_SYMBOL ? 0 : number);
}

static void encode_auxiliary(const struct coff_tables *tables,
                             const struct image_auxiliary *auxiliary, uint8_t *at) {
  size_t stored_size = auxiliary->records.size / auxiliary->count;
  for (size_t i = 0; stored_size && i < auxiliary->count; i++)
    memcpy(at + i * record_size(tables), auxiliary->records.data + i * stored_size,
           min_u64(stored_size, record_size(tables)));
  encode_reference(tables, auxiliary->tag, at + COFF_AUXILIARY_TAG);
  encode_reference(tables, auxiliary->next, at + COFF_AUXILIARY_NEXT);
  if (auxiliary->weak_search)
    store_le32(at + COFF_AUXILIARY_SEARCH, auxiliary->weak_search);
}

/* FIELD is zeroed, and has room for a name that is not in the string table. */
static void encode_name(const char *name, uint32_t offset, uint8_t *field) {
  if (offset)
    coff_encode_long_symbol_name(offset, field);
  else
    for (; *name; name++)
      *field++ = (uint8_t)*name;
}

static void encode_symbol(const struct coff_tables *tables, size_t index, uint8_t *at) {
  const struct image *image = tables->image;
  const struct image_symbol *symbol = &image->symbols.items[index];
  const struct image_section *section = &image->sections.items[symbol->section];
  const struct image_auxiliary *auxiliary = image_auxiliary_of(image, symbol);
  struct coff_symbol record = {
      .value = (uint32_t)value_of(image, symbol),
      .section = section_field(tables, symbol),
      .type = auxiliary && auxiliary->symbol_type ? auxiliary->symbol_type
              : symbol->type == STT_FUNC          ? COFF_TYPE_FUNCTION
                                                  : 0,
      .storage_class = storage_class_of(symbol),
      .extra_count = auxiliary_count(image, symbol),
  };
  coff_encode_symbol(&record, tables->kind, NULL, at);
  uint8_t *extra = at + record_size(tables);
  uint32_t name_offset = tables->name_offsets[image->sections.count + index];
  if (symbol->type == STT_SECTION) {
    encode_name(section->name, tables->name_offsets[symbol->section], at);
    if (record.extra_count)
      encode_section_definition(tables, section, extra);
  } else if (symbol->type == STT_FILE && record.extra_count) {
    encode_name(".file", 0, at);
    encode_name(symbol->name, name_offset, extra);
  } else {
    encode_name(symbol->name, name_offset, at);
    if (record.extra_count)
      encode_auxiliary(tables, auxiliary, extra);
  }
}

/* Where the symbol of a source file has a value, that is the number of the next such symbol. */
static void chain_files(const struct coff_tables *tables, uint8_t *records) {
  const struct image_symbol_list *symbols = &tables->image->symbols;
  uint32_t next = 0;
  for (size_t i = symbols->count; i-- > 1;) {
    const struct image_symbol *symbol = &symbols->items[i];
    uint32_t number = tables->symbol_numbers[i];
    if (symbol->type != STT_FILE || number == COFF_NO_SYMBOL)
      continue;
    if (symbol->value && (next || symbol->value > tables->record_count))
      store_le32(records + number * record_size(tables) + COFF_SHORT_NAME_SIZE, next);
    next = number;
  }
}

bool coff_tables_make(struct coff_tables *tables) {
  if (!number_symbols(tables) || !store_long_names(tables))
    return false;
  size_t size = record_size(tables);
  uint8_t *records = arena_allocate_array(tables->arena, tables->record_count, size);
  for (size_t i = 1; i < tables->image->symbols.count; i++)
    if (tables->symbol_numbers[i] != COFF_NO_SYMBOL)
      encode_symbol(tables, i, records + tables->symbol_numbers[i] * size);
  chain_files(tables, records);
  tables->symbols = (struct span){records, tables->record_count * size};
  return true;
}

void coff_tables_encode_section(const struct coff_tables *tables, uint32_t index,
                                struct coff_section header, uint8_t *at) {
  uint32_t name_offset = tables->name_offsets[index];
  header.name = string_of(name_offset ? "" : tables->image->sections.items[index].name);
  coff_encode_section(&header, NULL, at);
  if (name_offset)
    coff_encode_long_section_name(name_offset, at);
}
