/* Directives for what only an ELF symbol has: a type, a size, a visibility and versions. */
#include "gas/directives/directives.h"
#include "gas/format/elf/elf.h"
#include "gas/lexer.h"
#include "gas/messages.h"

static void directive_visibility(struct assembler *as, int visibility) {
  for (struct symbol *symbol = NULL; (symbol = next_listed_symbol(as, symbol));)
    symbol->other = (uint8_t)(symbol->other - ELF64_ST_VISIBILITY(symbol->other) + visibility);
}

static const struct symbol_type {
  const char *word, *constant, *number;
  uint8_t type;
  bool is_unique;
} symbol_types[] = {
    {"function", "STT_FUNC", "2", STT_FUNC, false},
    {"object", "STT_OBJECT", "1", STT_OBJECT, false},
    {"tls_object", "STT_TLS", "6", STT_TLS, false},
    {"notype", "STT_NOTYPE", "0", STT_NOTYPE, false},
    {"common", "STT_COMMON", "5", STT_OBJECT, false},
    {"gnu_indirect_function", "STT_GNU_IFUNC", "10", STT_GNU_IFUNC, false},
    {"gnu_unique_object", "gnu_unique_object", "gnu_unique_object", STT_OBJECT, true},
};

static void set_type(struct assembler *as, struct symbol *symbol, uint8_t type) {
  /* An indirect function is a function, and a thread's variable is an object. */
  if ((symbol->type == STT_GNU_IFUNC && type == STT_FUNC) ||
      (symbol->type == STT_TLS && type == STT_OBJECT))
    return;
  bool was_code = symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
  bool is_code = type == STT_FUNC || type == STT_GNU_IFUNC;
  if (symbol->type != STT_NOTYPE && type != STT_NOTYPE && was_code != is_code)
    warn_in_statement(as, "symbol `%.*s' already has its type set", STRING_ARGUMENTS(symbol->name));
  symbol->type = type;
}

/* .type NAME[,] [@%#"]TYPE */
static void directive_type(struct assembler *as, int unused) {
  (void)unused;
  struct symbol *symbol = expect_symbol(as);
  if (!symbol)
    return;
  take(as, ',');
  bool is_quoted = take(as, '"');
  if (!is_quoted && !take(as, '@') && !take(as, '%') && !at_statement_end(as))
    take(as, '#');
  struct string word = take_word(as);
  if (is_quoted)
    expect(as, '"');
  for (const struct symbol_type *row = symbol_types; row < symbol_types + COUNT_OF(symbol_types);
       row++) {
    if (!string_is(word, row->word) && !string_is(word, row->constant) &&
        !string_is(word, row->number))
      continue;
    set_type(as, symbol, row->type);
    if (row->is_unique)
      symbol->binding = STB_GNU_UNIQUE;
    return;
  }
  error_at_text(as, word.data, "unrecognized symbol type \"%.*s\"", STRING_ARGUMENTS(word));
}

static void directive_size(struct assembler *as, int unused) {
  (void)unused;
  struct symbol *symbol = expect_symbol(as);
  struct expression size;
  if (symbol && expect(as, ',') && parse_expression(as, &size))
    symbol->size = symbol_for_expression(as, &size);
}

/* .symver NAME, NAME@VERSION[, local | hidden | remove] */
static void directive_symver(struct assembler *as, int unused) {
  (void)unused;
  struct symbol_version version = {.symbol = expect_symbol(as), .location = statement_location(as)};
  if (!version.symbol || !expect(as, ','))
    return;
  /* Here @ starts no comment, and the preprocessor may have put blanks around it. */
  uint8_t classes = as->character_classes['@'];
  as->character_classes['@'] = 0;
  const char *rest = take_tidied_text(as);
  as->character_classes['@'] = classes;
  size_t is_quoted = *rest == '"';
  struct string name = {rest + is_quoted, strcspn(rest + is_quoted, is_quoted ? "\"" : ",")};
  version.name = string_of(arena_copy_string(&as->arena, name));
  rest = strchrnul(name.data + name.length, ',');
  static const char *const endings[] = {"", ",local", ",hidden", ",remove"};
  while (version.original < ORIGINAL_REMOVED && !same_text(rest, endings[version.original]))
    version.original++;
  if (!same_text(rest, endings[version.original]))
    error_in_statement(as, "expected local, hidden or remove after the version");
  else if (!strchr(version.name.data, '@'))
    error_in_statement(as, "missing version name in `%s'", version.name.data);
  else
    VECTOR_PUSH(&as->symbols.versions, version);
}

static void directive_tls_common(struct assembler *as, int unused) {
  (void)unused;
  struct symbol *symbol = read_common(as, as->sections.bss);
  if (symbol)
    symbol->type = STT_TLS;
}

const struct directive elf_symbol_directives[] = {
    {".local", directive_binding, STB_LOCAL},
    {".hidden", directive_visibility, STV_HIDDEN},
    {".internal", directive_visibility, STV_INTERNAL},
    {".protected", directive_visibility, STV_PROTECTED},
    {".type", directive_type, 0},
    {".size", directive_size, 0},
    {".symver", directive_symver, 0},
    {".tls_common", directive_tls_common, 0},
    {0},
};
