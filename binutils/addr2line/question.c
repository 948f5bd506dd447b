/* Reading one question: an address, or a symbol and an offset. */
#include "binutils/addr2line/addr2line.h"

#include "bfdlite/demangle/demangle.h"
#include "support/bits.h"

#include <ctype.h>

static const char *skip_spaces(const char *at, const char *end) {
  while (at < end && (*at == ' ' || *at == '\t' || *at == '\r'))
    at++;
  return at;
}

/* With no branch, since digits and letters come in no order. Only a letter has bit 6. */
static unsigned hex_value(char digit) { return (digit & 0xfU) + 9 * (digit >> 6 & 1U); }

/* The number that starts at AT. A prefix "0x" overrides BASE, and a number too large saturates. */
static uint64_t leading_number(const char *at, const char *end, unsigned base) {
  if (end - at >= 2 && at[0] == '0' && (at[1] == 'x' || at[1] == 'X')) {
    at += 2;
    base = 16;
  }
  uint64_t value = 0;
  for (; at < end && isxdigit((unsigned char)*at) && hex_value(*at) < base; at++)
    value = value > UINT64_MAX / 16 ? UINT64_MAX : value * base + hex_value(*at);
  return value;
}

static void add_first(struct name_map *map, struct string name,
                      const struct object_symbol *symbol) {
  size_t count = map->count;
  struct name_entry *entry = name_map_insert(map, name);
  if (map->count > count)
    entry->number = symbol->address;
}

static struct object_symbols symbols_of(struct object *object) {
  struct object_symbols symbols = {0};
  if (object_read_symbols(object, OBJECT_SYMBOL_TABLE, &symbols, NULL) && !symbols.count)
    object_read_symbols(object, OBJECT_DYNAMIC_TABLE, &symbols, NULL);
  return symbols;
}

static void index_symbols(struct subject *subject) {
  struct object_symbols symbols = symbols_of(&subject->object);
  for (size_t i = 0; i < symbols.count; i++)
    add_first(&subject->symbols, string_of(symbols.items[i].name), &symbols.items[i]);
}

static void index_demangled_symbols(struct subject *subject) {
  struct object_symbols symbols = symbols_of(&subject->object);
  struct demangle_options options = {.style = DEMANGLE_AUTO};
  struct writer name = {0};
  for (size_t i = 0; i < symbols.count; i++) {
    writer_clear(&name);
    write_demangled(&name, string_of(symbols.items[i].name), &options);
    add_first(&subject->demangled_symbols,
              string_of(arena_copy_string(&subject->arena, writer_text(&name))), &symbols.items[i]);
  }
  writer_release(&name);
}

static const struct name_entry *find_symbol(struct subject *subject, struct string name) {
  if (!subject->symbols.count)
    index_symbols(subject);
  const struct name_entry *entry = name_map_find(&subject->symbols, name);
  if (entry)
    return entry;
  if (!subject->demangled_symbols.count)
    index_demangled_symbols(subject);
  return name_map_find(&subject->demangled_symbols, name);
}

static uint64_t parse_symbol_and_offset(struct subject *subject, const char *at, const char *end) {
  const char *start = at;
  while (at < end && *at != '+' && !isspace((unsigned char)*at))
    at++;
  /* perf follows each address with a comma, which should not cost a search of the symbols. */
  if (at - start == 1 && *start == ',')
    return 0;
  const struct name_entry *symbol = find_symbol(subject, string_between(start, at));
  if (!symbol)
    return 0;
  at = skip_spaces(at, end);
  if (at == end || *at != '+')
    return symbol->number;
  at = skip_spaces(at + 1, end);
  return symbol->number + leading_number(at, end, at < end && *at == '0' ? 8 : 10);
}

uint64_t parse_question(struct subject *subject, struct string text) {
  const char *end = text.data + text.length;
  const char *at = skip_spaces(text.data, end);
  /* A word such as "add" could be either, and is a symbol only if an offset follows. */
  bool is_number = at == end || digit_value(*at) < 10 ||
                   (digit_value(*at) < 16 && !memchr(at, '+', (size_t)(end - at)));
  uint64_t address =
      is_number ? leading_number(at, end, 16) : parse_symbol_and_offset(subject, at, end);
  return address & low_bits(subject->object.address_bits);
}
