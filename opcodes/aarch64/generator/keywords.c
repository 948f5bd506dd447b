#include "opcodes/aarch64/generator/keywords.h"

#include "opcodes/aarch64/generator/forms.h"
#include "opcodes/generator/names.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_SETS = 32, MAX_KEYWORDS = AARCH64_KEYWORD_SLOTS / 2 };

static uint16_t set_names[MAX_SETS];
static size_t set_count = 1;
static struct aarch64_keyword keywords[MAX_KEYWORDS];
static size_t keyword_count = 1, literal_count;

/* A number, or the fields op0.op1.CRn.CRm.op2, of which the first ones may be left out. */
static uint16_t read_value(const char *text, char **end) {
  static const uint8_t widths[] = {3, 4, 4, 3, 2};
  size_t dots = 0;
  for (const char *at = text; *at; at++)
    dots += *at == '.';
  table_check_room(dots + 1, COUNT_OF(widths), "parts of a value");
  unsigned long value = strtoul(text, end, 0);
  while (**end == '.')
    value = value << widths[--dots] | strtoul(*end + 1, end, 10);
  return (uint16_t)value;
}

/* TEXT is what follows a value. The marks are in the order of enum aarch64_keyword_flag. */
static uint8_t read_marks(const char *text) {
  static const char marks[] = "rwp+";
  uint8_t flags = 0;
  for (const char *at = text + (*text == '/'); *at; at++) {
    if (!strchr(marks, *at))
      table_fail("%s cannot follow a value", text);
    flags |= 1U << (strchr(marks, *at) - marks);
  }
  return flags;
}

static size_t find_set(uint16_t name) {
  size_t set = 0;
  while (set < set_count && set_names[set] != name)
    set++;
  return set;
}

static bool is_before(const struct aarch64_keyword *a, const struct aarch64_keyword *b) {
  return a->set != b->set ? a->set < b->set : a->value < b->value;
}

/* Keeps the keywords sorted, with equal values in the table's order. A {a,b} list repeats its whole
   row, so a keyword outside the list comes more than once, and is kept once. */
static void insert_keyword(struct aarch64_keyword keyword) {
  size_t at = keyword_count;
  while (is_before(&keyword, &keywords[at - 1]))
    at--;
  for (size_t i = at - 1; i > 0 && !is_before(&keywords[i], &keyword); i--)
    if (keywords[i].name == keyword.name)
      return;
  table_check_room(keyword_count + 1, MAX_KEYWORDS, "keywords");
  memmove(&keywords[at + 1], &keywords[at], (keyword_count++ - at) * sizeof keyword);
  keywords[at] = keyword;
}

void keywords_add_row(const struct table_row *row, uint16_t requirement) {
  uint16_t set_name = names_intern(string_of(row->fields[1]));
  size_t set = find_set(set_name);
  if (set == set_count) {
    table_check_room(set_count + 1, MAX_SETS, "sets of keywords");
    set_names[set_count++] = set_name;
  }
  bool has_registers = same_text(row->fields[1], "SYSREG") || same_text(row->fields[1], "PSTATE");
  for (size_t i = 2; i < row->field_count; i++) {
    const char *field = row->fields[i];
    const char *equals = strchr(field, '=');
    if (*field == ':') {
      requirement = forms_read_requirement(field + 1);
      continue;
    }
    if (!equals)
      table_fail("%s has no value", field);
    char *end;
    uint16_t value = read_value(equals + 1, &end);
    insert_keyword((struct aarch64_keyword){
        .name = names_intern(string_between(field, equals)),
        .value = value,
        .requirement = requirement,
        .set = (uint8_t)set,
        .flags = read_marks(end) | (has_registers ? AARCH64_KEYWORD_IS_REGISTER : 0)});
  }
}

int16_t keywords_add_literal(struct string name) {
  struct aarch64_keyword keyword = {.name = names_intern(name)};
  while (keyword.value < literal_count && keywords[1 + keyword.value].name != keyword.name)
    keyword.value++;
  literal_count += keyword.value == literal_count;
  insert_keyword(keyword);
  return (int16_t)keyword.value;
}

uint8_t keywords_find_set(struct string name) {
  size_t set = find_set(names_intern(name));
  if (set == set_count)
    table_fail("%.*s is neither a kind of operand nor a set of keywords", STRING_ARGUMENTS(name));
  return (uint8_t)set;
}

void keywords_print(void) {
  static struct name_slot index[AARCH64_KEYWORD_SLOTS];
  uint16_t set_starts[MAX_SETS + 1];
  set_starts[set_count] = (uint16_t)keyword_count;
  for (size_t i = keyword_count; --i > 0;) {
    struct name_slot *slot = names_claim_slot(index, COUNT_OF(index), names_text(keywords[i].name));
    keywords[i].next_namesake = slot->value;
    set_starts[keywords[i].set] = slot->value = (uint16_t)i;
  }
  printf("const struct aarch64_keyword aarch64_keywords[] = {\n");
  for (const struct aarch64_keyword *it = keywords; it < keywords + keyword_count; it++)
    printf("  {%u,%u,%u,%u,%u,%u},\n", it->name, it->value, it->next_namesake, it->requirement,
           it->set, it->flags);
  printf("};\n\n");
  table_print_numbers("aarch64_set_starts", set_starts, set_count + 1);
  names_print_index("aarch64_keyword_index", index, COUNT_OF(index));
}
