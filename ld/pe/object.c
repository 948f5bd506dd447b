/* The view of a COFF object: its sections and its symbols. */
#include "bfdlite/coff/import.h"
#include "ld/pe/view.h"
#include "ld/report/messages.h"
#include "ld/sections/sections.h"
#include "support/memory.h"

enum { USUAL_ALIGNMENT = 16 };

/* Marks a number as an index among the globals, until it is known how many locals precede them. */
#define GLOBAL_MARK (UINT32_C(1) << 31)

#define MEMORY_CHARACTERISTICS                                                                     \
  (COFF_SECTION_DISCARDABLE | COFF_SECTION_NOT_CACHED | COFF_SECTION_NOT_PAGED |                   \
   COFF_SECTION_SHARED)

static void note_directives(struct view *view, const struct coff_section *section) {
  struct span bytes;
  if (!span_slice(view->input->elf.bytes, section->offset, section->file_size, &bytes))
    bad_input(view->link, view->input, "file truncated: .drectve runs past its end");
  char *text = arena_copy_string(link_arena(view->link),
                                 (struct string){(const char *)bytes.data, bytes.size});
  for (size_t i = 0; i < bytes.size; i++)
    if (!text[i])
      text[i] = ' ';
  VECTOR_PUSH(&view->input->coff->directives, text);
}

/* Nearly all sections are of these kinds, which mean nothing special to the linker. */
static bool is_ordinary(struct string name) {
  static const char *const kinds[] = {".text", ".xdat", ".pdat", ".rdat", ".data"};
  for (size_t i = 0; name.length >= strlen(".text") && i < COUNT_OF(kinds); i++)
    if (memcmp(name.data, kinds[i], strlen(".text")) == 0)
      return true;
  return false;
}

static void note_special_section(struct view *view, const struct coff_section *section,
                                 const char *name) {
  struct coff_input *coff = view->input->coff;
  view->input->has_ir |= starts_with(name, ".gnu.lto_");
  coff->has_import_tables |= starts_with(name, ".idata$") || starts_with(name, ".didat$");
  coff->has_import_descriptor |= same_text(name, ".idata$2");
  coff->has_resources |= starts_with(name, ".rsrc");
  coff->has_export_table |= same_text(name, ".edata");
  if (section->offset && same_text(name, ".drectve"))
    note_directives(view, section);
}

static uint64_t flags_of(uint32_t stored) {
  if (stored & (COFF_SECTION_REMOVE | COFF_SECTION_INFO))
    return SHF_EXCLUDE;
  return SHF_ALLOC | (stored & COFF_SECTION_WRITE ? SHF_WRITE : 0) |
         (stored & (COFF_SECTION_CODE | COFF_SECTION_EXECUTE) ? SHF_EXECINSTR : 0) |
         (uint64_t)(stored & MEMORY_CHARACTERISTICS) << CHARACTERISTICS_SHIFT;
}

/* Windows maps every section, but debug information takes no part in the script's addresses.
   CodeView's is only for a PDB file. */
static uint64_t flags_by_name(const char *name, uint64_t flags) {
  if (same_text(name, ".drectve") || starts_with(name, ".debug$") || starts_with(name, ".gnu.lto_"))
    return SHF_EXCLUDE;
  return is_debug_name(name) ? flags & SHF_EXCLUDE : flags;
}

static void add_section_header(struct view *view, const struct coff_section *section) {
  uint32_t name_offset = add_view_name(view, &view->section_names, "", section->name);
  const char *name = name_at(&view->section_names, name_offset);
  unsigned power = (section->flags & COFF_SECTION_ALIGNMENT) >> COFF_ALIGNMENT_SHIFT;
  bool is_zeros = section->flags & COFF_SECTION_ZEROS || (!section->offset && section->file_size);
  uint64_t flags = flags_of(section->flags);
  if (!is_ordinary(section->name)) {
    note_special_section(view, section, name);
    flags = flags_by_name(name, flags);
  }
  VECTOR_PUSH(&view->sections,
              (struct elf_section){
                  .name_offset = name_offset,
                  .type = is_zeros ? SHT_NOBITS : SHT_PROGBITS,
                  .flags = flags,
                  .address = section->address,
                  .offset = section->offset,
                  .size = section->file_size,
                  .alignment = power ? UINT64_C(1) << (power - 1) : USUAL_ALIGNMENT,
              });
}

static struct coff_symbol checked_symbol(const struct view *view, uint32_t index) {
  const struct coff_file *file = &view->input->coff->file;
  struct coff_symbol symbol =
      index < file->symbol_count ? coff_symbol_at(file, index) : (struct coff_symbol){0};
  if (!symbol.name.data || symbol.section > (int64_t)file->section_count)
    bad_input(view->link, view->input, "symbol %u has a name or a section that is out of range",
              index);
  return symbol;
}

/* An undefined symbol with a value is a common one of that size. */
static void place_like(struct view_symbol *symbol, const struct coff_symbol *stored) {
  enum { LARGEST_COMMON_ALIGNMENT = 32 };
  symbol->stored.value = stored->value;
  if (stored->section > 0) {
    symbol->section = (uint32_t)stored->section;
  } else if (stored->section == COFF_SYMBOL_ABSOLUTE) {
    symbol->stored.section_field = SHN_ABS;
  } else if (stored->value) {
    symbol->stored.section_field = SHN_COMMON;
    symbol->stored.size = stored->value;
    symbol->stored.value =
        min_u64(UINT64_C(1) << (bit_width(stored->value) - 1), LARGEST_COMMON_ALIGNMENT);
  }
}

/* A weak external names a default. That is how compilers spell a weak definition, and with a
   default of absolute zero a weak reference. A default that is undefined makes it a fallback. */
static void place_weak(struct view *view, struct view_symbol *symbol,
                       const struct coff_symbol *stored) {
  struct arena *arena = link_arena(view->link);
  symbol->stored.binding = STB_WEAK;
  if (stored->section != COFF_SYMBOL_UNDEFINED || !stored->extra_count) {
    place_like(symbol, stored);
    return;
  }
  struct coff_symbol tag = checked_symbol(view, load_le32(stored->extra.data));
  if (tag.section > 0 || (tag.section == COFF_SYMBOL_ABSOLUTE && tag.value)) {
    place_like(symbol, &tag);
  } else if (tag.section == COFF_SYMBOL_UNDEFINED) {
    if (load_le32(stored->extra.data + sizeof(uint32_t)) != COFF_WEAK_NO_LIBRARY)
      symbol->stored.binding = STB_GLOBAL;
    VECTOR_PUSH(&view->input->coff->fallbacks,
                (struct fallback){arena_copy_string(arena, stored->name),
                                  arena_copy_string(arena, tag.name)});
  }
}

/* Microsoft's import descriptors refer to where their tables start by an undefined section symbol.
   An empty section of that name marks the place. */
static uint32_t add_empty_section(struct view *view, struct string name) {
  uint32_t name_offset = add_view_name(view, &view->section_names, "", name);
  VECTOR_PUSH(&view->sections, (struct elf_section){name_offset, SHT_PROGBITS, SHF_ALLOC,
                                                    .alignment = sizeof(uint64_t)});
  return (uint32_t)view->sections.count - 1;
}

static struct view_symbol named_symbol(struct view *view, const struct coff_symbol *stored) {
  return (struct view_symbol){
      .stored = {.name_offset = add_view_name(view, &view->symbol_names, "", stored->name),
                 .type = coff_symbol_is_function(stored) ? STT_FUNC : STT_NOTYPE}};
}

/* The symbols of an import library's sections have no definitions, and are known by their names. */
static bool is_section_symbol(const struct view *view, const struct coff_symbol *stored) {
  if (stored->storage_class == COFF_CLASS_SECTION)
    return true;
  return stored->section > 0 && !stored->value && !stored->type &&
         (stored->extra_count ||
          string_is(stored->name, view_section_name(view, (uint32_t)stored->section)));
}

static uint32_t add_local(struct view *view, struct section_facts *facts,
                          const struct coff_symbol *stored) {
  struct view_symbol symbol = {.stored = {.type = STT_SECTION, .section_field = SHN_ABS}};
  if (!is_section_symbol(view, stored)) {
    if (stored->section == COFF_SYMBOL_UNDEFINED)
      return NO_SYMBOL;
    symbol = named_symbol(view, stored);
    place_like(&symbol, stored);
    facts[symbol.section].has_named_local = true;
  } else if (stored->section == COFF_SYMBOL_UNDEFINED) {
    symbol.section = add_empty_section(view, stored->name);
  } else if (stored->section > 0) {
    symbol.section = (uint32_t)stored->section;
    if (stored->extra_count && !facts[symbol.section].definition.selection)
      facts[symbol.section].definition = coff_decode_section_definition(stored->extra);
  }
  VECTOR_PUSH(&view->locals, symbol);
  return (uint32_t)view->locals.count - 1;
}

/* A weak definition of the plain name, for the case that the import has no stub. */
static void offer_auto_import(struct view *view, struct view_symbol slot) {
  if (!view->link->import_prefix ||
      !starts_with(name_at(&view->symbol_names, slot.stored.name_offset), IMPORT_PREFIX) ||
      !same_text(view_section_name(view, slot.section), ".idata$5"))
    return;
  slot.stored.name_offset += strlen(IMPORT_PREFIX);
  slot.stored.binding = STB_WEAK;
  slot.stored.other = SYMBOL_AUTO_IMPORTED;
  VECTOR_PUSH(&view->globals, slot);
}

/* GNU as lists a section's symbols in no fixed order, but ".text$f" is for `f`. */
static bool is_named_for(const struct view *view, uint32_t section, struct string symbol) {
  const char *dollar = strchr(view_section_name(view, section), '$');
  return dollar && string_is(symbol, dollar + 1);
}

static uint32_t add_global(struct view *view, struct section_facts *facts,
                           const struct coff_symbol *stored) {
  struct view_symbol symbol = named_symbol(view, stored);
  symbol.stored.binding = STB_GLOBAL;
  if (stored->storage_class == COFF_CLASS_WEAK)
    place_weak(view, &symbol, stored);
  else
    place_like(&symbol, stored);
  uint32_t index = (uint32_t)view->globals.count;
  VECTOR_PUSH(&view->globals, symbol);
  if (!facts[symbol.section].leader ||
      (facts[symbol.section].is_comdat && is_named_for(view, symbol.section, stored->name)))
    facts[symbol.section].leader = index + 1;
  if (view->input->coff->has_import_tables)
    offer_auto_import(view, symbol);
  return index | GLOBAL_MARK;
}

/* The default of a weak external is global only in form. Two objects may give it the same name. */
static bool is_global(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_WEAK ||
         (symbol->storage_class == COFF_CLASS_EXTERNAL &&
          !(symbol->section && string_starts_with(symbol->name, ".weak.")));
}

/* Returns its number in the view. */
static uint32_t add_symbol(struct view *view, struct section_facts *facts,
                           const struct coff_symbol *stored) {
  if (stored->section < COFF_SYMBOL_ABSOLUTE || stored->storage_class == COFF_CLASS_FUNCTION ||
      stored->storage_class == COFF_CLASS_BLOCK)
    return NO_SYMBOL;
  return (is_global(stored) ? add_global : add_local)(view, facts, stored);
}

static void add_symbols(struct view *view, struct section_facts *facts) {
  struct coff_input *coff = view->input->coff;
  uint32_t count = coff->file.symbol_count;
  uint32_t *numbers = coff->symbol_numbers = ARENA_ARRAY(link_arena(view->link), uint32_t, count);
  memset(numbers, UINT8_MAX, count * sizeof *numbers);
  for (uint32_t i = 0; i < count; i++) {
    struct coff_symbol stored = checked_symbol(view, i);
    numbers[i] = add_symbol(view, facts, &stored);
    i += stored.extra_count;
  }
  for (uint32_t i = 0; i < count; i++)
    if (numbers[i] != NO_SYMBOL && numbers[i] & GLOBAL_MARK)
      numbers[i] += (uint32_t)view->locals.count - GLOBAL_MARK;
}

/* How many bytes of the file a section's contents and relocations take. Those that lie outside it
   are reported later. */
static uint64_t stored_size(const struct coff_file *file, const struct coff_section *section) {
  struct span relocations = {0};
  if (section->relocation_count > 0 && !coff_relocation_table(file, section, &relocations, NULL))
    return 0;
  bool has_contents = section->offset && !(section->flags & COFF_SECTION_ZEROS) &&
                      span_holds(file->bytes, section->offset, section->file_size);
  return relocations.size + (has_contents ? section->file_size : 0);
}

static void describe_object(struct link *link, struct input *input) {
  const struct coff_file *file = &input->coff->file;
  struct view view = start_view(link, input);
  view.section_names.stored =
      (struct span){file->bytes.data, min_u64(file->bytes.size, UINT32_MAX)};
  view.symbol_names.stored = (struct span){
      file->symbols.data, min_u64(file->symbols.size + file->strings.size, UINT32_MAX)};
  struct section_facts *facts = allocate_zeroed((size_t)file->section_count + 1, sizeof *facts);
  VECTOR_RESERVE(&view.sections, file->section_count);
  VECTOR_RESERVE(&view.locals, file->section_count);
  uint64_t total_size = 0;
  for (uint32_t i = 0; i < file->section_count; i++) {
    struct coff_section section = coff_section_at(file, i);
    /* Sections that shared their bytes could make a small file into any amount of work. */
    if ((total_size += stored_size(file, &section)) > file->bytes.size)
      bad_input(link, input, "its sections overlap in the file");
    add_section_header(&view, &section);
    facts[i + 1].is_comdat = section.flags & COFF_SECTION_COMDAT;
  }
  add_symbols(&view, facts);
  make_comdat_groups(&view, facts);
  finish_view(&view);
  free(facts);
}

void describe_coff_object(struct link *link, struct input *input) {
  if (input->coff) /* The stand-in for a .def file comes with its view. */
    return;
  input->coff = ARENA_NEW(link_arena(link), struct coff_input);
  struct error error;
  if (input->is_symbols_only)
    bad_input(link, input, "--just-symbols takes only ELF files");
  if (coff_is_import(input->elf.bytes))
    describe_short_import(link, input);
  else if (!coff_open(&input->coff->file, input->elf.bytes, &error))
    bad_input(link, input, "%s", error.message);
  else if (input->coff->file.is_image)
    describe_dll(link, input);
  else
    describe_object(link, input);
}
