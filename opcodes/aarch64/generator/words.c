#include "opcodes/aarch64/generator/words.h"

#include "opcodes/aarch64/form.h"
#include "opcodes/generator/names.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_SETS = 16, MAX_LITERALS = 32, MAX_WORDS = 2048 };

static struct { uint16_t name, start; } sets[MAX_SETS];
static size_t set_count = 1;
static struct aarch64_word words[MAX_WORDS];
static size_t word_count = MAX_LITERALS;
static struct name_slot word_index[AARCH64_WORD_SLOTS];

/* A number, or the last of op0.op1.CRn.CRm.op2. */
static uint16_t read_value(const char *text) {
  static const uint8_t widths[] = {3, 4, 4, 3, 2};
  size_t dots = 0;
  for (const char *at = text; *at; at++)
    dots += *at == '.';
  table_check_room(dots + 1, COUNT_OF(widths), "parts of a value");
  char *end;
  unsigned long value = strtoul(text, &end, 10);
  while (*end == '.')
    value = value << widths[--dots] | strtoul(end + 1, &end, 10);
  if (*end)
    table_fail("%s is not a value", text);
  return (uint16_t)value;
}

void words_add_row(const struct table_row *row) {
  uint16_t set_name = names_intern(string_of(row->fields[1]));
  if (sets[set_count - 1].name != set_name) {
    table_check_room(set_count + 1, MAX_SETS, "sets of words");
    sets[set_count].name = set_name;
    sets[set_count++].start = (uint16_t)word_count;
  }
  for (size_t i = 2; i < row->field_count; i++) {
    struct string rest = string_of(row->fields[i]);
    struct string name;
    string_next_field(&rest, '=', &name);
    if (!rest.length)
      table_fail("%s has no value", row->fields[i]);
    table_check_room(word_count + 1, MAX_WORDS, "words");
    words[word_count++] = (struct aarch64_word){names_intern(name), read_value(rest.data)};
    names_claim_slot(word_index, AARCH64_WORD_SLOTS, name)->value = names_intern(name);
  }
}

int16_t words_add_literal(struct string name) {
  uint16_t pooled = names_intern(name);
  uint16_t value = 0;
  while (words[value].name && words[value].name != pooled)
    table_check_room(++value + 1U, MAX_LITERALS, "literal words");
  words[value] = (struct aarch64_word){pooled, value};
  names_claim_slot(word_index, AARCH64_WORD_SLOTS, name)->value = pooled;
  return (int16_t)value;
}

uint8_t words_find_set(struct string name) {
  for (size_t i = 0; i < set_count; i++)
    if (string_equal(names_text(sets[i].name), name))
      return (uint8_t)i;
  table_fail("%.*s is neither a kind of operand nor a set of words", STRING_ARGUMENTS(name));
}

void words_print(void) {
  printf("const struct aarch64_word aarch64_words[] = {\n");
  for (size_t i = 0; i < word_count; i++)
    printf("  {%u,%u},\n", words[i].name, words[i].value);
  printf("};\n\nconst uint16_t aarch64_set_starts[] = {");
  for (size_t i = 0; i < set_count; i++)
    printf("%u,", sets[i].start);
  printf("%zu};\n\n", word_count);
  names_print_index("aarch64_word_index", word_index, AARCH64_WORD_SLOTS);
}
