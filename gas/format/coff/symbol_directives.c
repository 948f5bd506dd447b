/* Directives that describe a COFF symbol: its storage class, its type, and a common one's room. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/format/coff/coff.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "support/bits.h"

static void make_global(struct assembler *as, struct symbol *symbol) {
  symbol_list(as, symbol);
  if (symbol->binding == STB_WEAK)
    return;
  symbol->binding = STB_GLOBAL;
  if (!coff_state(as)->first_global)
    coff_state(as)->first_global = symbol;
}

static void directive_global(struct assembler *as, int unused) {
  (void)unused;
  for (struct symbol *symbol = NULL; (symbol = next_listed_symbol(as, symbol));)
    make_global(as, symbol);
}

static void directive_def(struct assembler *as, int unused) {
  (void)unused;
  if (coff_state(as)->described)
    warn_in_statement(as, "the .def before this one has no .endef");
  coff_state(as)->described = expect_symbol(as);
}

/* Null after an error. */
static struct symbol *described_symbol(struct assembler *as) {
  if (!coff_state(as)->described) {
    error_in_statement(as, "in a COFF object, this belongs between .def and .endef");
    skip_statement(as);
  }
  return coff_state(as)->described;
}

static void directive_storage_class(struct assembler *as, int unused) {
  (void)unused;
  struct symbol *symbol = described_symbol(as);
  int64_t class;
  if (!symbol || !parse_constant(as, &class))
    return;
  if (class != COFF_CLASS_EXTERNAL && class != COFF_CLASS_STATIC && class != COFF_CLASS_LABEL)
    error_in_statement(as, "storage class %lld is not supported: want 2, 3 or 6", (long long)class);
  else if (class != COFF_CLASS_EXTERNAL)
    symbol->coff_class = (uint8_t) class;
  else if (symbol->binding == STB_LOCAL)
    symbol->binding = STB_GLOBAL;
}

static void directive_type(struct assembler *as, int unused) {
  (void)unused;
  struct symbol *symbol = described_symbol(as);
  int64_t type;
  if (!symbol || !parse_constant(as, &type))
    return;
  symbol->coff_type = (uint16_t)type;
  symbol->type = (type & COFF_TYPE_DERIVED_MASK) == COFF_TYPE_FUNCTION ? STT_FUNC : STT_NOTYPE;
}

/* Only a debugger would read the size, and it does so from DWARF. */
static void directive_size(struct assembler *as, int unused) {
  if (described_symbol(as))
    directive_ignore(as, unused);
}

static void directive_endef(struct assembler *as, int unused) {
  (void)unused;
  struct symbol *symbol = described_symbol(as);
  if (!symbol)
    return;
  /* This marks the last mention, by which the symbol table is ordered. */
  symbol->flags &= ~SYMBOL_LISTED;
  if (symbol->binding != STB_LOCAL || !is_temporary_name(symbol->name))
    symbol_list(as, symbol);
  coff_state(as)->described = NULL;
}

/* A COFF symbol has no room for an alignment, so the linker gets it as an option. */
static void request_alignment(struct assembler *as, const struct storage *storage) {
  struct subsection *home = as->subsection;
  subsection_enter(as,
                   section_named(as, ".drectve", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE)->subsections);
  struct string option = string_of(arena_printf(&as->arena, " -aligncomm:\"%.*s\",%u",
                                                STRING_ARGUMENTS(storage->symbol->name),
                                                lowest_set_bit((uint64_t)storage->alignment)));
  emit_bytes(as, option.data, option.length);
  subsection_enter(as, home);
}

/* .comm NAME, SIZE[, POWER] */
static void directive_common(struct assembler *as, int unused) {
  (void)unused;
  struct storage storage;
  if (!read_storage(as, &storage, ALIGNMENT_AS_POWER))
    return;
  declare_common(as, &storage);
  make_global(as, storage.symbol);
  if (storage.alignment > 1)
    request_alignment(as, &storage);
}

const struct directive coff_symbol_directives[] = {
    {".globl", directive_global, 0},
    {".global", directive_global, 0},
    {".def", directive_def, 0},
    {".scl", directive_storage_class, 0},
    {".type", directive_type, 0},
    {".size", directive_size, 0},
    {".endef", directive_endef, 0},
    {".comm", directive_common, 0},
    {".common", directive_common, 0},
    {".common.s", directive_common, 0},
    {0},
};
