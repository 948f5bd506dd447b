/* A COFF object's symbols. They come in GNU's order: the file, what is local or a function, the
   sections, global data, and then what is undefined. The order matters in a COMDAT section, which
   linkers know by the first symbol after the section's own. */
#include "gas/emit.h"
#include "gas/format/coff/coff.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "gas/output/output.h"
#include "support/bits.h"
#include "support/hash.h"

enum rank { RANK_FILE, RANK_LOCAL_OR_FUNCTION, RANK_GLOBAL_DATA, RANK_UNDEFINED };

struct symbol_writer {
  struct assembler *as;
  struct symbol_list chosen;
  bool has_function;
  /* What makes the names of weak externals' defaults differ from those in other objects. */
  const char *reference_suffix, *definition_suffix;
};

static bool is_weak_external(const struct symbol *symbol) {
  return symbol->binding == STB_WEAK ||
         (symbol->kind == SYMBOL_UNDEFINED && (symbol->flags & SYMBOL_WEAK_TARGET));
}

void settle_weak_aliases(struct assembler *as) {
  for (size_t i = 0; i < as->symbols.equates.count; i++) {
    struct symbol *symbol = as->symbols.equates.items[i];
    struct value value;
    if (symbol->kind != SYMBOL_EQUATE || symbol->binding != STB_WEAK ||
        !evaluate(as, &symbol->equate->expression, &value) || !value.plus || value.minus ||
        value.addend || value.plus->kind != SYMBOL_UNDEFINED)
      continue;
    name_map_insert(&coff_state(as)->weak_aliases, symbol->name)->pointer = value.plus;
    value.plus->flags |= SYMBOL_RELOCATED;
    symbol_list(as, value.plus);
    symbol->kind = SYMBOL_UNDEFINED;
  }
  forget_evaluations(as);
}

/* Beside ".L", a plain "L" starts the name of a label that is not to be written. */
static bool is_temporary(const struct symbol *symbol) {
  return symbol->kind == SYMBOL_LABEL && symbol->binding == STB_LOCAL && !options.keeps_locals &&
         !(symbol->flags & SYMBOL_RELOCATED) && string_starts_with(symbol->name, "L");
}

/* .endef lists a symbol again, and it takes the later place. */
static void choose_symbols(struct symbol_writer *writer) {
  const struct symbol_list *listed = &writer->as->symbols.listed;
  for (size_t i = listed->count; i-- > 0;) {
    struct symbol *symbol = listed->items[i];
    if (!(symbol->flags & SYMBOL_LISTED))
      continue;
    symbol->flags &= ~SYMBOL_LISTED;
    if ((is_output_symbol(writer->as, symbol) && !is_temporary(symbol)) ||
        (symbol->kind == SYMBOL_UNDEFINED && symbol->binding == STB_WEAK))
      VECTOR_PUSH(&writer->chosen, symbol);
  }
  for (size_t first = 0, last = writer->chosen.count; first + 1 < last; first++, last--) {
    struct symbol *moved = writer->chosen.items[first];
    writer->chosen.items[first] = writer->chosen.items[last - 1];
    writer->chosen.items[last - 1] = moved;
  }
}

/* Whether no other object of a program can define the symbol too. */
static bool is_unique_definition(const struct symbol *symbol) {
  return symbol && symbol->kind == SYMBOL_LABEL && symbol->binding == STB_GLOBAL &&
         !symbol->fragment->section->is_comdat;
}

/* A weak definition's default is a global symbol, so its name must be this object's alone. */
static const char *definition_suffix(const struct symbol_writer *writer) {
  struct assembler *as = writer->as;
  if (is_unique_definition(coff_state(as)->first_global))
    return writer->reference_suffix;
  for (size_t i = 0; i < writer->chosen.count; i++)
    if (is_unique_definition(writer->chosen.items[i]))
      return arena_printf(&as->arena, ".%.*s", STRING_ARGUMENTS(writer->chosen.items[i]->name));
  uint64_t hash = 0;
  for (size_t i = 0; i < writer->chosen.count; i++)
    hash = hash * HASH_GOLDEN + hash_string(writer->chosen.items[i]->name);
  for (size_t i = 0; i < as->sections.all.count; i++) {
    const struct section *section = as->sections.all.items[i];
    if (section->contents)
      hash = hash * HASH_GOLDEN +
             hash_string((struct string){(const char *)section->contents, section->size});
  }
  return arena_printf(&as->arena, ".%016llx", (unsigned long long)hash);
}

static void add_section_symbol(struct assembler *as, const struct section *section) {
  section->symbol->output_index = image_section_symbol(&as->image, section->output_index);
}

static bool needs_section_symbol(const struct assembler *as, const struct section *section) {
  const struct section_table *table = &as->sections;
  return section->size || (section->symbol->flags & SYMBOL_RELOCATED) || section == table->text ||
         section == table->data || section == table->bss;
}

static uint8_t local_class(const struct assembler *as, const struct symbol *symbol) {
  if (symbol->type == STT_FILE)
    return COFF_CLASS_FILE;
  if (symbol->coff_class)
    return symbol->coff_class;
  return is_label_in(symbol, as->sections.text) ? COFF_CLASS_LABEL : COFF_CLASS_STATIC;
}

static struct image_symbol describe(struct assembler *as, const struct symbol *symbol) {
  bool is_local = symbol->binding == STB_LOCAL && symbol->kind != SYMBOL_UNDEFINED;
  struct image_symbol entry = {
      .name = output_name(as, symbol),
      .binding = is_local ? STB_LOCAL : STB_GLOBAL,
      .type = symbol->type,
      .coff_class = is_local ? local_class(as, symbol) : COFF_CLASS_EXTERNAL,
  };
  if (symbol->kind == SYMBOL_LABEL) {
    entry.value = label_address(symbol);
    entry.section = symbol->fragment->section->output_index;
  } else if (symbol->kind == SYMBOL_CONSTANT) {
    entry.value = (uint32_t)symbol->value;
    entry.special_section = SHN_ABS;
  } else if (symbol->kind == SYMBOL_COMMON) {
    entry.size = max_u64(symbol_size(as, symbol), 1); /* Without a size, it would be undefined. */
    entry.special_section = SHN_COMMON;
  }
  bool is_whole = symbol->kind == SYMBOL_CONSTANT ? fits_field(symbol->value, sizeof(uint32_t))
                                                  : entry.size <= UINT32_MAX;
  if (!is_whole && !is_local)
    error_at(as, NO_LOCATION, "the value of `%s' does not fit a COFF symbol's 32 bits", entry.name);
  return entry;
}

static void add_symbol(struct symbol_writer *writer, struct symbol *symbol) {
  struct image *image = &writer->as->image;
  struct image_symbol entry = describe(writer->as, symbol);
  /* GNU gives the first function an empty auxiliary record. */
  bool is_first_function = entry.section && entry.type == STT_FUNC && !writer->has_function;
  writer->has_function |= is_first_function;
  if (is_first_function || (symbol->coff_type && symbol->coff_type != COFF_TYPE_FUNCTION))
    entry.coff_auxiliary =
        image_add_auxiliary(image, &(struct image_auxiliary){.symbol_type = symbol->coff_type,
                                                             .count = is_first_function});
  symbol->output_index = image_add_symbol(image, &entry);
}

/* A section's symbol, and then the one that .section has named, lead those of a COMDAT section. */
static void open_comdat(struct symbol_writer *writer, const struct section *section) {
  if (!section->is_comdat || section->symbol->output_index)
    return;
  add_section_symbol(writer->as, section);
  struct symbol *key =
      section->identity.group.length ? symbol_find(writer->as, section->identity.group) : NULL;
  if (is_label_in(key, section) && !is_weak_external(key))
    add_symbol(writer, key);
}

/* What a weak external stands for if no other object defines it: its own definition, or zero. Until
   the weak external itself is added, its `output_index` is the default's. */
static void add_default(struct symbol_writer *writer, struct symbol *symbol) {
  struct assembler *as = writer->as;
  struct image_symbol entry = describe(as, symbol);
  const char *suffix = writer->reference_suffix;
  if (symbol->kind == SYMBOL_UNDEFINED) {
    entry.special_section = SHN_ABS;
  } else {
    if (!writer->definition_suffix)
      writer->definition_suffix = definition_suffix(writer);
    suffix = writer->definition_suffix;
  }
  entry.name = arena_printf(&as->arena, ".weak.%s%s", entry.name, suffix);
  entry.type = STT_NOTYPE;
  symbol->output_index = image_add_symbol(&as->image, &entry);
}

static void add_weak_external(struct symbol_writer *writer, struct symbol *symbol) {
  struct image *image = &writer->as->image;
  const struct image_auxiliary auxiliary = {.symbol_type = symbol->coff_type,
                                            .count = 1,
                                            .tag = symbol->output_index,
                                            .weak_search = COFF_WEAK_NO_LIBRARY};
  symbol->output_index = image_add_symbol(
      image, &(struct image_symbol){.name = output_name(writer->as, symbol),
                                    .binding = STB_WEAK,
                                    .type = symbol->type,
                                    .coff_class = COFF_CLASS_WEAK,
                                    .coff_auxiliary = image_add_auxiliary(image, &auxiliary)});
}

static const struct symbol *aliased_by(const struct assembler *as, const struct symbol *weak) {
  const struct name_entry *entry = name_map_find(&coff_state(as)->weak_aliases, weak->name);
  return entry ? entry->pointer : NULL;
}

static enum rank rank_of(const struct symbol *symbol) {
  if (symbol->type == STT_FILE)
    return RANK_FILE;
  if (symbol->kind == SYMBOL_UNDEFINED || is_weak_external(symbol))
    return RANK_UNDEFINED;
  return symbol->binding == STB_LOCAL || symbol->type == STT_FUNC ? RANK_LOCAL_OR_FUNCTION
                                                                  : RANK_GLOBAL_DATA;
}

static void add_rank(struct symbol_writer *writer, enum rank rank) {
  for (size_t i = 0; i < writer->chosen.count; i++) {
    struct symbol *symbol = writer->chosen.items[i];
    if (rank == RANK_LOCAL_OR_FUNCTION && symbol->kind == SYMBOL_LABEL)
      open_comdat(writer, symbol->fragment->section);
    if (!is_weak_external(symbol)) {
      if (rank_of(symbol) == rank && !symbol->output_index)
        add_symbol(writer, symbol);
    } else if (rank == RANK_GLOBAL_DATA && !aliased_by(writer->as, symbol)) {
      add_default(writer, symbol);
    } else if (rank == RANK_UNDEFINED) {
      add_weak_external(writer, symbol);
    }
  }
}

/* An alias may come before the symbol that it names, so this waits until all have their indexes. */
static void link_weak_aliases(const struct symbol_writer *writer) {
  struct image *image = &writer->as->image;
  for (size_t i = 0; i < writer->chosen.count; i++) {
    const struct symbol *symbol = writer->chosen.items[i];
    const struct symbol *named = is_weak_external(symbol) ? aliased_by(writer->as, symbol) : NULL;
    if (named)
      image->coff.auxiliaries.items[image->symbols.items[symbol->output_index].coff_auxiliary - 1]
          .tag = named->output_index;
  }
}

/* Every relocation needs a symbol, even that of a call to a fixed address. */
static void name_absolute_targets(struct assembler *as) {
  struct symbol *zero = NULL;
  for (size_t i = 0; i < as->sections.all.count; i++) {
    struct section *section = as->sections.all.items[i];
    for (size_t j = 0; j < section->relocations.count; j++) {
      if (section->relocations.items[j].symbol)
        continue;
      if (!zero) {
        zero = symbol_new(as, string_of(".absolute"));
        zero->kind = SYMBOL_CONSTANT;
        zero->flags |= SYMBOL_RELOCATED;
      }
      section->relocations.items[j].symbol = zero;
    }
  }
}

void add_coff_symbols(struct assembler *as) {
  const struct symbol *first = coff_state(as)->first_global;
  struct symbol_writer writer = {
      as, .reference_suffix =
              first ? arena_printf(&as->arena, ".%.*s", STRING_ARGUMENTS(first->name)) : ""};
  name_absolute_targets(as);
  choose_symbols(&writer);
  add_rank(&writer, RANK_FILE);
  if (as->image.symbols.count == 1) /* GNU's name for a source that gives none. */
    add_symbol(&writer, &(struct symbol){
                            .name = string_of("fake"), .kind = SYMBOL_CONSTANT, .type = STT_FILE});
  add_rank(&writer, RANK_LOCAL_OR_FUNCTION);
  for (size_t i = 0; i < as->sections.all.count; i++) {
    const struct section *section = as->sections.all.items[i];
    open_comdat(&writer, section);
    if (needs_section_symbol(as, section))
      add_section_symbol(as, section);
  }
  add_rank(&writer, RANK_GLOBAL_DATA);
  add_rank(&writer, RANK_UNDEFINED);
  link_weak_aliases(&writer);
  VECTOR_RELEASE(&writer.chosen);
}
