/* The steps of describing an object that are the same in every format. */
#include "gas/messages.h"
#include "gas/options.h"
#include "gas/output/output.h"

struct image_section describe_section(struct assembler *as, const struct section *section) {
  return (struct image_section){
      .name = arena_copy_string(&as->arena, section->identity.name),
      .type = section->type,
      .flags = section->flags,
      .alignment = section->alignment,
      .entry_size = section->entry_size,
      .size = section->size,
      .data = section->contents,
      .info = section->identity.info,
      .relocations_have_addends = as->machine->uses_addends,
  };
}

void compress_section(struct assembler *as, struct image_section *entry,
                      enum elf_compression method) {
  enum { SMALLEST_WORTH_PACKING = 32 };
  if (!starts_with(entry->name, ".debug_") || !entry->data || entry->size < SMALLEST_WORTH_PACKING)
    return;
  struct buffer packed = {0};
  if (elf_pack_section(as->machine->encoding, method, (struct span){entry->data, entry->size},
                       entry->alignment, &packed)) {
    entry->data = arena_copy(&as->arena, packed.data, packed.size);
    entry->size = packed.size;
    if (method == ELF_COMPRESSION_ZDEBUG) {
      entry->name = arena_printf(&as->arena, ".z%s", entry->name + 1);
    } else {
      entry->flags |= SHF_COMPRESSED;
      entry->alignment = address_size(as);
    }
  }
  buffer_release(&packed);
}

/* A numbered label, or one of the assembler's own, gets a name that no source can have. */
static const char *written_name(struct assembler *as, const struct symbol *symbol) {
  if (symbol->flags & SYMBOL_NUMBERED)
    return arena_printf(&as->arena, ".L%.*s\002%u", STRING_ARGUMENTS(symbol->name),
                        (unsigned)((const struct numbered_symbol *)symbol)->instance);
  if (symbol->name.length || symbol->type == STT_FILE)
    return arena_copy_string(&as->arena, symbol->name);
  return ".L0 ";
}

static void check_for_multibyte_name(struct assembler *as, const char *name) {
  for (const char *text = name; *text; text++) {
    if ((unsigned char)*text > SCHAR_MAX) {
      warn_at(as, NO_LOCATION, "symbol '%s' contains multibyte characters", name);
      return;
    }
  }
}

const char *output_name(struct assembler *as, const struct symbol *symbol) {
  const char *name = written_name(as, symbol);
  if (options.multibyte == MULTIBYTE_WARNS_IN_SYMBOLS)
    check_for_multibyte_name(as, name);
  return name;
}

/* An equate that is left stands for something that another file defines, and is not written. */
static void check_equate(struct assembler *as, const struct symbol *symbol) {
  struct value value;
  uint32_t location = symbol->equate->location;
  if (!evaluate(as, &symbol->equate->expression, &value))
    error_at(as, location, "can't resolve value for symbol `%.*s': %s",
             STRING_ARGUMENTS(symbol->name), as->expressions.problem);
  else if (symbol->binding != STB_LOCAL && value.plus && value.plus->kind == SYMBOL_COMMON)
    error_at(as, location, "`%.*s' can't be equated to a common symbol",
             STRING_ARGUMENTS(symbol->name));
  else if (symbol->binding != STB_LOCAL && value.minus)
    error_at(as, location, "can't resolve value for symbol `%.*s'", STRING_ARGUMENTS(symbol->name));
}

bool is_output_symbol(struct assembler *as, const struct symbol *symbol) {
  if (symbol->kind == SYMBOL_EQUATE) {
    check_equate(as, symbol);
    return false;
  }
  if (symbol->flags & SYMBOL_RELOCATED)
    return true;
  if (symbol->flags & (SYMBOL_OMITTED | SYMBOL_WEAK_TARGET))
    return symbol->kind != SYMBOL_UNDEFINED && !(symbol->flags & SYMBOL_OMITTED);
  if (symbol->kind == SYMBOL_UNDEFINED)
    return symbol->binding != STB_WEAK || (symbol->flags & SYMBOL_CAPTURED);
  if (symbol->kind == SYMBOL_CONSTANT)
    return symbol->binding != STB_LOCAL || !options.strips_local_constants;
  return symbol->kind == SYMBOL_LABEL || symbol->kind == SYMBOL_COMMON;
}

void add_output_relocations(struct assembler *as, const struct section *section) {
  size_t count = section->relocations.count;
  if (count == 0)
    return;
  struct elf_relocation *entries = ARENA_ARRAY(&as->arena, struct elf_relocation, count);
  for (size_t i = 0; i < count; i++) {
    const struct relocation *relocation = &section->relocations.items[i];
    entries[i] = (struct elf_relocation){relocation->offset, relocation->type,
                                         relocation->symbol ? relocation->symbol->output_index : 0,
                                         relocation->addend};
  }
  as->image.sections.items[section->output_index].relocations = entries;
  as->image.sections.items[section->output_index].relocation_count = count;
}
