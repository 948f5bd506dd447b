/* An ELF object's symbols, with their versions. */
#include "gas/format/elf/elf.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "gas/output/output.h"

static void describe_common(const struct assembler *as, const struct symbol *symbol,
                            struct image_symbol *entry) {
  entry->special_section =
      symbol->flags & SYMBOL_LARGE_COMMON ? as->machine->large_common_section : SHN_COMMON;
  if (options.types_commons && entry->type == STT_OBJECT)
    entry->type = STT_COMMON;
}

static struct image_symbol describe(struct assembler *as, const struct symbol *symbol) {
  struct image_symbol entry = {
      .name = output_name(as, symbol),
      .value = (uint64_t)symbol->value,
      .size = symbol_size(as, symbol),
      .binding = symbol->binding,
      .type = symbol->type,
      .other = symbol->other,
  };
  if (symbol->kind == SYMBOL_LABEL) {
    entry.value = label_address(symbol);
    entry.section = symbol->fragment->section->output_index;
    if (symbol->fragment->section->flags & SHF_TLS)
      entry.type = STT_TLS;
  } else if (symbol->kind == SYMBOL_CONSTANT) {
    entry.special_section = SHN_ABS;
  } else if (symbol->kind == SYMBOL_COMMON) {
    describe_common(as, symbol, &entry);
  } else if (entry.binding == STB_LOCAL) {
    entry.binding = symbol->flags & SYMBOL_WEAK_TARGET ? STB_WEAK : STB_GLOBAL;
  }
  entry.value |= has_mode_bit(symbol);
  return entry;
}

/* "name@@@version" is the default version of a definition, and a plain one of a reference. */
static struct string versioned_name(struct assembler *as, const struct symbol_version *version) {
  const char *name = version->name.data;
  const char *mark = strstr(name, "@@@");
  if (!mark)
    return version->name;
  size_t dropped = version->symbol->kind == SYMBOL_UNDEFINED ? 2 : 1;
  return string_of(arena_printf(&as->arena, "%.*s%s", (int)(mark - name), name, mark + dropped));
}

/* Relocations cannot refer to a name that is removed, so the first version takes its place. */
static bool is_replaced_in_relocations(const struct symbol_version *version) {
  const struct symbol *symbol = version->symbol;
  return version->original == ORIGINAL_REMOVED && (symbol->flags & SYMBOL_RELOCATED) &&
         !memchr(symbol->name.data, '@', symbol->name.length);
}

/* A reference takes the versioned name. A definition gets it as a second name. */
static void apply_version(struct assembler *as, const struct symbol_version *version) {
  struct symbol *symbol = version->symbol;
  struct string name = versioned_name(as, version);
  if (symbol->kind == SYMBOL_COMMON) {
    error_at(as, version->location, "a common symbol can't be versioned");
  } else if (symbol->kind == SYMBOL_UNDEFINED) {
    if (strstr(name.data, "@@"))
      error_at(as, version->location,
               "invalid attempt to declare external version name as default");
    else if (memchr(symbol->name.data, '@', symbol->name.length) &&
             !string_equal(symbol->name, name))
      error_at(as, version->location, "multiple versions for the undefined symbol `%.*s'",
               STRING_ARGUMENTS(symbol->name));
    symbol->name = name;
    if (!(symbol->flags & SYMBOL_CAPTURED))
      symbol->flags |= SYMBOL_OMITTED;
  } else if (name.data != version->name.data || is_replaced_in_relocations(version)) {
    symbol->name = name;
  } else if (!symbol_find(as, name)) {
    struct symbol *alias = symbol_named(as, name);
    *alias = *symbol;
    alias->name = name;
    alias->flags = SYMBOL_LISTED | (symbol->flags & SYMBOL_SECOND_MODE);
  }
}

static void change_original(const struct symbol_version *version) {
  struct symbol *symbol = version->symbol;
  if (symbol->kind == SYMBOL_UNDEFINED)
    return;
  if (version->original == ORIGINAL_LOCAL)
    symbol->binding = STB_LOCAL;
  else if (version->original == ORIGINAL_HIDDEN)
    symbol->other = (uint8_t)(symbol->other - ELF64_ST_VISIBILITY(symbol->other) + STV_HIDDEN);
  else if (version->original == ORIGINAL_REMOVED)
    symbol->flags |= SYMBOL_OMITTED;
}

static void add_symbol(struct assembler *as, struct symbol *symbol) {
  struct image_symbol entry = describe(as, symbol);
  if (entry.type == STT_GNU_IFUNC || entry.binding == STB_GNU_UNIQUE)
    as->image.header.ident[EI_OSABI] = ELFOSABI_GNU;
  symbol->output_index = image_add_symbol(&as->image, &entry);
}

void add_elf_symbols(struct assembler *as) {
  const struct symbol_table *table = &as->symbols;
  for (size_t i = 0; i < table->versions.count; i++)
    apply_version(as, &table->versions.items[i]);
  for (size_t i = 0; i < table->versions.count; i++)
    change_original(&table->versions.items[i]);

  /* A file's symbol comes before the local symbols that belong to it. */
  for (size_t i = 0; i < table->listed.count && as->image.symbols.count == 1; i++)
    if (table->listed.items[i]->type == STT_FILE)
      add_symbol(as, table->listed.items[i]);
  for (size_t i = 0; i < as->sections.all.count; i++) {
    struct section *section = as->sections.all.items[i];
    if ((section->symbol->flags & SYMBOL_RELOCATED) || as->target->writes_all_section_symbols)
      section->symbol->output_index = image_section_symbol(&as->image, section->output_index);
  }
  for (size_t i = 0; i < table->listed.count; i++) {
    struct symbol *symbol = table->listed.items[i];
    if (!symbol->output_index && is_output_symbol(as, symbol))
      add_symbol(as, symbol);
  }
}
